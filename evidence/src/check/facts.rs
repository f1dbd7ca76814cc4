//! A finding's facts, which programs compare and which therefore must be exact.

use briefwire_schemas::{
    Claim, ClaimKind, Fact, FactValue, Field, RejectionReason as Reason, Span,
};
use briefwire_text::period::Period;
use briefwire_text::prose::before;
use briefwire_text::quantity::{Unit, format_count};

use super::figure::{self, Figure, Setting};
use super::ground::Ground;
use super::parts::{cadence, free_of_charge, lower_first, whole_name, words_of};
use super::statement::{self, Latitude};
use super::timing::When;
use super::vocabulary::meanings;
use super::{Fault, Verdict, balance, basis, dating, fault, measure, subject};

pub(super) fn check(fact: &Fact, claim: &Claim, ground: &Ground) -> Verdict {
    if fact.claim != claim.id {
        return fault(
            Reason::Ungrounded,
            format!("a fact of {} names {} as its claim", claim.id, fact.claim),
        );
    }
    let period = fact.period.as_deref().map(str::parse::<Period>).transpose();
    let period = period.map_err(|error| Fault(Reason::Period, error.to_string()))?;
    if let Some(period) =
        period.filter(|period| !ground.states(*period) && !ground.is_source_date(*period))
    {
        return fault(
            Reason::Period,
            format!("the fact's period, {period}, is not a period of {}", ground.name),
        );
    }
    if let (Some(qualifier), Field::SegmentRevenue | Field::Price) = (&fact.qualifier, fact.field) {
        words_of(qualifier, ground)?;
    }
    basis::check_fact(fact, ground)?;
    match (&fact.value, fact.field) {
        (value, Field::Founded) => founding(value, ground),
        (FactValue::Number(value), Field::Price) if *value == 0.0 => free_of_charge(ground),
        (FactValue::Number(value), _) => number(fact, *value, period, claim, ground),
        (FactValue::Text(name), Field::Ceo | Field::Cfo) => {
            whole_name(name, ground).and_then(|()| office(fact.field, name, claim, ground))
        }
        (FactValue::Text(name), Field::Founder | Field::Executive | Field::Director) => {
            whole_name(name, ground)
        }
        (
            FactValue::Text(name),
            Field::Investor
            | Field::Competitor
            | Field::Product
            | Field::Headquarters
            | Field::Acquisition,
        ) => words_of(name, ground),
        (FactValue::Text(words), _) => {
            statement::check(&format!("as {}", lower_first(words)), ground, Latitude::Judges)
                .or_else(|fault| {
                    // The claim's text has the words, such as "expects", that make a bare figure right.
                    if claim.text.contains(words.as_str()) { Ok(()) } else { Err(fault) }
                })
        }
    }
}

fn founding(value: &FactValue, ground: &Ground) -> Verdict {
    let written = match value {
        FactValue::Number(year) => year.to_string(),
        FactValue::Text(date) => date.clone(),
    };
    let in_quote = |claimed| {
        let stated =
            ground.sentences.iter().flat_map(|sentence| briefwire_text::period::find(sentence));
        stated.into_iter().any(|(stated, _)| ground.calendar.implies(stated, claimed))
    };
    if written.parse().is_ok_and(in_quote) {
        return Ok(());
    }
    fault(Reason::Value, format!("the founding date {written} is not in {}", ground.name))
}

fn number(
    fact: &Fact,
    value: f64,
    period: Option<Period>,
    claim: &Claim,
    ground: &Ground,
) -> Verdict {
    let shown = format_count(value);
    let is_close = |stated: f64| (stated.abs() - value.abs()).abs() <= value.abs() * 0.005;
    // An estimate's own figure was checked as a calculation, with its text.
    let derived =
        if claim.kind == ClaimKind::Estimate { figure::in_text(&claim.text) } else { Vec::new() };
    let figures = || ground.figures.iter().chain(&derived);
    let mut closest = None;
    for stated in
        figures().filter(|f| is_close(f.quantity.value) || f.unscaled.is_some_and(is_close))
    {
        match compare(fact, value, period, stated, claim, ground) {
            Ok(()) => return Ok(()),
            Err(fault) => closest = closest.or(Some(fault)),
        }
    }
    let misread = figures().any(|f| {
        [1e3, 1e6, 1e9, 1e-3, 1e-6, 1e-9].iter().any(|scale| is_close(f.quantity.value * scale))
    });
    Err(closest.unwrap_or_else(|| match misread {
        true => Fault(
            Reason::Scale,
            format!("the fact's value, {shown}, has another scale in {}", ground.name),
        ),
        false => {
            Fault(Reason::Value, format!("the fact's value, {shown}, is not in {}", ground.name))
        }
    }))
}

fn compare(
    fact: &Fact,
    value: f64,
    period: Option<Period>,
    stated: &Figure,
    claim: &Claim,
    ground: &Ground,
) -> Verdict {
    use Field::*;
    let written = stated.written();
    let currency = fact.currency();
    let is_count = matches!(fact.field, Employees | Customers | Users);
    let fits_unit = match (&stated.quantity.unit, &stated.setting) {
        (Unit::Percent, _) => currency.is_none() && !is_count,
        (Unit::Currency(_), _) if is_count => false,
        (_, Setting::Labelled { currency: Some(shown), .. }) if currency == Some(shown) => true,
        (Unit::Currency(shown), _) | (_, Setting::Labelled { currency: Some(shown), .. }) => {
            currency.is_none_or(|code| code == shown)
        }
        (_, Setting::Prose) => currency.is_none(),
        _ => true,
    };
    if !fits_unit {
        return fault(
            Reason::Value,
            format!("{written} in {} is not in the fact's unit", ground.name),
        );
    }
    let can_be_negative =
        matches!(fact.field, NetIncome | OperatingIncome | GrossProfit | OperatingCashFlow);
    if (can_be_negative || value < 0.0) && (value < 0.0) != (stated.signed() < 0.0) {
        return fault(
            Reason::Sign,
            format!("the fact's value has the opposite sign of {written} in {}", ground.name),
        );
    }
    let is_result = can_be_negative || matches!(fact.field, Revenue | SegmentRevenue | Arr);
    if is_result && stated.is_forecast {
        return fault(
            Reason::Period,
            format!("{written} is a forecast in {}: its field is guidance", ground.name),
        );
    }
    if let (Some(period), Some(theirs)) = (period, stated.when) {
        let ours = When::Named(period, None);
        // A price or a round is dated by its source, whatever other date its sentence holds.
        let is_as_published = !is_result && !is_count && ground.is_source_date(period);
        let is_same_day = (is_count || matches!(fact.field, Cash | Arr))
            && balance::closes_with(stated, ours, ground.calendar);
        if !is_as_published && !is_same_day && !ground.calendar.agree(theirs, ours, stated.latest) {
            return Err(dating::wrong_period(written, theirs, ours, ground));
        }
    }
    if let (Price, Some(unit)) = (fact.field, fact.full_unit()) {
        cadence(&unit, ground)?;
    }
    subject::owner_of(stated, &claim.text, ground)?;
    measure::is_of(fact.field, stated, ground)
}

/// Whether the ground gives `name` the office, and not somebody who is named next to them.
fn office(field: Field, name: &str, claim: &Claim, ground: &Ground) -> Verdict {
    let (title, cue) = match field {
        Field::Ceo => (
            "chief executive",
            pattern!(
                r"(?i)ceos?\b|(?:chief|principal)\s+executive|managing director|\bmd\b|representative director|chair[a-z]* of the (?:board of )?(?:executive|manag)"
            ),
        ),
        _ => (
            "chief financial officer",
            pattern!(
                r"(?i)cfos?\b|(?:chief|principal)\s+(?:[a-z]+\s+(?:and|&)\s+)?financ|financ(?:e|ial) (?:director|chief)"
            ),
        ),
    };
    let words = ground.wording.to_ascii_lowercase();
    let surname = name
        .split([' ', ','])
        .rfind(|part| part.len() > 3)
        .or(name.split(' ').next_back())
        .unwrap_or(name);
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
        !is_past
            && (is_plural
                || !is_next_in_list
                    && !pattern!(r"\p{{Lu}}\p{{Ll}}+ \p{{Lu}}\p{{Ll}}+")
                        .find_iter(gap)
                        .any(is_person))
    };
    if words
        .match_indices(&surname.to_ascii_lowercase())
        .any(|(at, _)| cue.find_iter(&words).any(|cue| holds(at, cue)))
    {
        return Ok(());
    }
    fault(Reason::Unsupported, format!("nothing in {} shows that {name} is {title}", ground.name))
}
