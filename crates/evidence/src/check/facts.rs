//! A finding's facts, which programs compare and which therefore must be exact.

use briefwire_domain::Field::*;
use briefwire_domain::{Claim, ClaimKind, Fact, FactValue, Field, Span};
use briefwire_text::period::{self, Period};
use briefwire_text::prose::before;
use briefwire_text::quantity::{Unit, format_count};

use super::figure::{self, Figure};
use super::statement::{self, TextKind};
use super::timing::When;
use super::vocabulary::meanings;
use super::{Cited, Verdict, basis, dating, measure, names, subject};

pub(super) fn check(fact: &Fact, claim: &Claim, cited: &Cited) -> Verdict {
    let (id, named) = (&claim.id, &fact.claim);
    require!(id == named, Ungrounded, "a fact of {id} names {named} as its claim")?;
    let period = fact.period.as_deref().map(str::parse::<Period>).transpose();
    let period = period.map_err(|error| fault!(Period, "{error}"))?;
    if let Some(period) = period {
        let is_known = cited.states(period) || cited.is_source_date(period);
        require!(is_known, Period, "the fact's period, {period}, is not a period of {cited}")?;
    }
    if let (Some(qualifier), SegmentRevenue | Price) = (&fact.qualifier, fact.field) {
        words_of(qualifier, cited)?;
    }
    basis::check_fact(fact, cited)?;
    match (&fact.value, fact.field) {
        (FactValue::Number(year), Founded) => founding(&year.to_string(), cited),
        (FactValue::Text(date), Founded) => founding(date, cited),
        (FactValue::Number(0.0), Price) => free_of_charge(cited),
        (FactValue::Number(value), _) => number(fact, *value, claim, cited),
        (FactValue::Text(name), Ceo | Cfo) => {
            whole_name(name, cited).and_then(|()| office(fact.field, name, claim, cited))
        }
        (FactValue::Text(name), Founder | Executive | Director) => whole_name(name, cited),
        (FactValue::Text(name), Investor | Competitor | Product | Headquarters | Acquisition) => {
            words_of(name, cited)
        }
        // The claim's text has the words, such as "expects", that make a bare figure right.
        (FactValue::Text(words), _) if claim.text.contains(words.as_str()) => Ok(()),
        (FactValue::Text(words), _) => phrase(words, cited),
    }
}

fn founding(written: &str, cited: &Cited) -> Verdict {
    let mut stated = cited.sentences.iter().flat_map(|sentence| {
        period::Order::BOTH.into_iter().flat_map(|order| period::find_in(sentence, order))
    });
    let is_quoted = |claimed| stated.any(|(stated, _)| cited.calendar.implies(stated, claimed));
    let holds = written.parse().is_ok_and(is_quoted);
    require!(holds, Value, "the founding date {written} is not in {cited}")
}

fn number(fact: &Fact, value: f64, claim: &Claim, cited: &Cited) -> Verdict {
    let is_close = |stated: f64| (stated.abs() - value.abs()).abs() <= value.abs() * 0.005;
    // An estimate's own figure was checked as a calculation, with its text.
    let derived = figure::in_text(if claim.kind == ClaimKind::Estimate { &claim.text } else { "" });
    let shown = format!("the fact's value, {},", format_count(value));
    let compare = |stated: &Figure| compare(fact, value, stated, claim, cited);
    let figures = cited.figures.iter().chain(&derived);
    statement::first_to_pass(figures, &shown, is_close, compare, cited).map(drop)
}

fn compare(fact: &Fact, value: f64, stated: &Figure, claim: &Claim, cited: &Cited) -> Verdict {
    let (currency, heading) = (fact.currency(), stated.currency());
    let is_count = matches!(fact.field, Employees | Customers | Users);
    let fits_unit = match &stated.quantity.unit {
        Unit::Percent => currency.is_none() && !is_count,
        Unit::Currency(_) if is_count => false,
        _ if currency.is_none() || currency == heading => true,
        Unit::Currency(shown) => currency == Some(shown),
        _ => heading.is_none() && !stated.is_prose(),
    };
    require!(fits_unit, Value, "{stated} in {cited} is not in the fact's unit")?;
    let can_be_negative =
        matches!(fact.field, NetIncome | OperatingIncome | GrossProfit | OperatingCashFlow);
    let is_opposite = (can_be_negative || value < 0.0) && (value < 0.0) != (stated.signed() < 0.0);
    require!(!is_opposite, Sign, "the fact's value has the opposite sign of {stated} in {cited}")?;
    let is_result = can_be_negative || matches!(fact.field, Revenue | SegmentRevenue | Arr);
    let is_ahead = is_result && stated.is_forecast;
    require!(!is_ahead, Period, "{stated} is a forecast in {cited}: its field is guidance")?;
    // A price or a round is dated by its source, whatever other date its sentence holds.
    let period = fact.period.as_deref().and_then(|period| period.parse().ok());
    if let Some(period) = period.filter(|it| is_result || is_count || !cited.is_source_date(*it)) {
        let is_balance = is_count || matches!(fact.field, Cash | Arr);
        dating::agrees(stated, stated, When::Named(period, None), is_balance, cited)?;
    }
    if let (Price, Some(unit)) = (fact.field, fact.full_unit()) {
        cadence(&unit, cited)?;
    }
    subject::owner_of(stated, &claim.text, cited)?;
    measure::is_of(fact.field, stated, cited)
}

/// Whether the evidence gives `name` the office, and not somebody who is named next to them.
fn office(field: Field, name: &str, claim: &Claim, cited: &Cited) -> Verdict {
    let ceo = pattern!(
        r"(?i)ceos?\b|(?:chief|principal)\s+executive|managing director|\bmd\b|representative director|chair[a-z]* of the (?:board of )?(?:executive|manag)"
    );
    let cfo = pattern!(
        r"(?i)cfos?\b|(?:chief|principal)\s+(?:[a-z]+\s+(?:and|&)\s+)?financ|financ(?:e|ial) (?:director|chief)"
    );
    let (title, cue) =
        if field == Ceo { ("chief executive", ceo) } else { ("chief financial officer", cfo) };
    let words = cited.wording.to_ascii_lowercase();
    let surname = name.split([' ', ',']).rfind(|part| part.len() > 3).or(name.rsplit(' ').next());
    let surname = surname.unwrap_or(name).to_ascii_lowercase();
    let job_words = meanings(
        "chief executive officer financial operating president chair chairman board director founder vice senior principal managing group finance co inc corporation interim secretary",
    );
    let is_person = |found: regex::Match| {
        let own = |word: &str| {
            name.contains(word)
                || cited.background.contains(word)
                || meanings(word).is_subset(&job_words)
        };
        !found.as_str().split(' ').any(own)
    };
    let holds = |at: usize, cue: regex::Match| {
        let gap = Span(at.min(cue.end()), at.max(cue.start())).of(&cited.wording);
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
    require!(is_shown, Unsupported, "nothing in {cited} shows that {name} is {title}")
}

/// Words that are no sentence, so that a capital at their start shows no name.
pub(super) fn phrase(words: &str, cited: &Cited) -> Verdict {
    let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
    statement::check(&format!("as {} {rest}", first.to_lowercase()), cited, TextKind::Judges)
}

pub(super) fn words_of(phrase: &str, cited: &Cited) -> Verdict {
    let Some(word) = names::missing_word(phrase, cited) else { return Ok(()) };
    Err(fault!(Name, "\"{word}\" of \"{phrase}\" is not in {cited}"))
}

pub(super) fn whole_name(name: &str, cited: &Cited) -> Verdict {
    require!(names::has_name(name, cited), Name, "\"{name}\" is not in {cited}")
}

pub(super) fn free_of_charge(cited: &Cited) -> Verdict {
    let says_free = pattern!(r"(?i)\bfree\b|no (?:cost|charge)").is_match(&cited.wording);
    let has_zero = cited.figures.iter().any(|figure| figure.quantity.value == 0.0);
    require!(says_free || has_zero, Value, "nothing in {cited} is free")
}

/// A monthly price must not become a yearly one, nor the reverse.
pub(super) fn cadence(claimed: &str, cited: &Cited) -> Verdict {
    let per = |words: &str| {
        let yearly = pattern!(r"(?i)year|annu|/ ?yr\b").is_match(words);
        (pattern!(r"(?i)month|/ ?mo\b").is_match(words), yearly)
    };
    let is_changed = match (per(claimed), per(&cited.wording)) {
        ((true, false), (false, _)) => per(&cited.sentences.join(" ")) == (false, true),
        (ours, theirs) => (ours, theirs) == ((false, true), (true, false)),
    };
    require!(!is_changed, Period, "the price in {cited} is not \"{claimed}\"")
}
