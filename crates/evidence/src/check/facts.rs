//! A finding's facts, which programs compare and which therefore must be exact.

use briefwire_domain::Field::*;
use briefwire_domain::{Claim, ClaimKind, Fact, FactValue, Field, Span};
use briefwire_text::period::{self, Period};
use briefwire_text::prose::before;
use briefwire_text::quantity::{Unit, format_count};

use super::figure::{self, Figure};
use super::ground::Ground;
use super::parts::{cadence, free_of_charge, phrase, whole_name, words_of};
use super::statement::{self};
use super::timing::When;
use super::vocabulary::meanings;
use super::{Verdict, basis, dating, measure, subject};

pub(super) fn check(fact: &Fact, claim: &Claim, ground: &Ground) -> Verdict {
    let (id, named) = (&claim.id, &fact.claim);
    require!(id == named, Ungrounded, "a fact of {id} names {named} as its claim")?;
    let period = fact.period.as_deref().map(str::parse::<Period>).transpose();
    let period = period.map_err(|error| fault!(Period, "{error}"))?;
    if let Some(period) = period {
        let is_known = ground.states(period) || ground.is_source_date(period);
        require!(is_known, Period, "the fact's period, {period}, is not a period of {ground}")?;
    }
    if let (Some(qualifier), SegmentRevenue | Price) = (&fact.qualifier, fact.field) {
        words_of(qualifier, ground)?;
    }
    basis::check_fact(fact, ground)?;
    match (&fact.value, fact.field) {
        (FactValue::Number(year), Founded) => founding(&year.to_string(), ground),
        (FactValue::Text(date), Founded) => founding(date, ground),
        (FactValue::Number(0.0), Price) => free_of_charge(ground),
        (FactValue::Number(value), _) => number(fact, *value, claim, ground),
        (FactValue::Text(name), Ceo | Cfo) => {
            whole_name(name, ground).and_then(|()| office(fact.field, name, claim, ground))
        }
        (FactValue::Text(name), Founder | Executive | Director) => whole_name(name, ground),
        (FactValue::Text(name), Investor | Competitor | Product | Headquarters | Acquisition) => {
            words_of(name, ground)
        }
        // The claim's text has the words, such as "expects", that make a bare figure right.
        (FactValue::Text(words), _) if claim.text.contains(words.as_str()) => Ok(()),
        (FactValue::Text(words), _) => phrase(words, ground),
    }
}

fn founding(written: &str, ground: &Ground) -> Verdict {
    let mut stated = ground.sentences.iter().flat_map(|sentence| {
        period::Order::BOTH.into_iter().flat_map(|order| period::find_in(sentence, order))
    });
    let is_quoted = |claimed| stated.any(|(stated, _)| ground.calendar.implies(stated, claimed));
    let holds = written.parse().is_ok_and(is_quoted);
    require!(holds, Value, "the founding date {written} is not in {ground}")
}

fn number(fact: &Fact, value: f64, claim: &Claim, ground: &Ground) -> Verdict {
    let is_close = |stated: f64| (stated.abs() - value.abs()).abs() <= value.abs() * 0.005;
    // An estimate's own figure was checked as a calculation, with its text.
    let derived = figure::in_text(if claim.kind == ClaimKind::Estimate { &claim.text } else { "" });
    let shown = format!("the fact's value, {},", format_count(value));
    let compare = |stated: &Figure| compare(fact, value, stated, claim, ground);
    let figures = ground.figures.iter().chain(&derived);
    statement::first_to_pass(figures, &shown, is_close, compare, ground).map(drop)
}

fn compare(fact: &Fact, value: f64, stated: &Figure, claim: &Claim, ground: &Ground) -> Verdict {
    let (currency, heading) = (fact.currency(), stated.currency());
    let is_count = matches!(fact.field, Employees | Customers | Users);
    let fits_unit = match &stated.quantity.unit {
        Unit::Percent => currency.is_none() && !is_count,
        Unit::Currency(_) if is_count => false,
        _ if currency.is_none() || currency == heading => true,
        Unit::Currency(shown) => currency == Some(shown),
        _ => heading.is_none() && !stated.is_prose(),
    };
    require!(fits_unit, Value, "{stated} in {ground} is not in the fact's unit")?;
    let can_be_negative =
        matches!(fact.field, NetIncome | OperatingIncome | GrossProfit | OperatingCashFlow);
    let is_opposite = (can_be_negative || value < 0.0) && (value < 0.0) != (stated.signed() < 0.0);
    require!(!is_opposite, Sign, "the fact's value has the opposite sign of {stated} in {ground}")?;
    let is_result = can_be_negative || matches!(fact.field, Revenue | SegmentRevenue | Arr);
    let is_ahead = is_result && stated.is_forecast;
    require!(!is_ahead, Period, "{stated} is a forecast in {ground}: its field is guidance")?;
    // A price or a round is dated by its source, whatever other date its sentence holds.
    let period = fact.period.as_deref().and_then(|period| period.parse().ok());
    if let Some(period) = period.filter(|it| is_result || is_count || !ground.is_source_date(*it)) {
        let is_balance = is_count || matches!(fact.field, Cash | Arr);
        dating::agrees(stated, stated, When::Named(period, None), is_balance, ground)?;
    }
    if let (Price, Some(unit)) = (fact.field, fact.full_unit()) {
        cadence(&unit, ground)?;
    }
    subject::owner_of(stated, &claim.text, ground)?;
    measure::is_of(fact.field, stated, ground)
}

/// Whether the ground gives `name` the office, and not somebody who is named next to them.
fn office(field: Field, name: &str, claim: &Claim, ground: &Ground) -> Verdict {
    let ceo = pattern!(
        r"(?i)ceos?\b|(?:chief|principal)\s+executive|managing director|\bmd\b|representative director|chair[a-z]* of the (?:board of )?(?:executive|manag)"
    );
    let cfo = pattern!(
        r"(?i)cfos?\b|(?:chief|principal)\s+(?:[a-z]+\s+(?:and|&)\s+)?financ|financ(?:e|ial) (?:director|chief)"
    );
    let (title, cue) =
        if field == Ceo { ("chief executive", ceo) } else { ("chief financial officer", cfo) };
    let words = ground.wording.to_ascii_lowercase();
    let surname = name.split([' ', ',']).rfind(|part| part.len() > 3).or(name.rsplit(' ').next());
    let surname = surname.unwrap_or(name).to_ascii_lowercase();
    let job_words = meanings(
        "chief executive officer financial operating president chair chairman board director founder vice senior principal managing group finance co inc corporation interim secretary",
    );
    let is_person = |found: regex::Match| {
        let own = |word: &str| {
            name.contains(word)
                || ground.background.contains(word)
                || meanings(word).is_subset(&job_words)
        };
        !found.as_str().split(' ').any(own)
    };
    let holds = |at: usize, cue: regex::Match| {
        let gap = Span(at.min(cue.end()), at.max(cue.start())).of(&ground.wording);
        let is_past = pattern!(r"(?i)\b(?:former|ex-) ?$").is_match(before(&words, cue.start(), 8))
            && !pattern!(r"(?i)\b(?:former|was|until)\b").is_match(&claim.text);
        let is_plural = cue.as_str().ends_with('s')
            || words.get(..cue.start()).is_some_and(|left| left.ends_with("co-"));
        let is_next_in_list = cue.end() <= at
            && pattern!(r"^(?: [Oo]fficer)?(?:,? and|;) \p{{Lu}}[\pL.]* $").is_match(gap);
        let mut between = pattern!(r"\p{{Lu}}\p{{Ll}}+ \p{{Lu}}\p{{Ll}}+").find_iter(gap);
        !is_past && (is_plural || !is_next_in_list && !between.any(is_person))
    };
    let mut places = words.match_indices(&surname);
    let is_shown = places.any(|(at, _)| cue.find_iter(&words).any(|cue| holds(at, cue)));
    require!(is_shown, Unsupported, "nothing in {ground} shows that {name} is {title}")
}
