//! The terms on which a figure is true: its basis, and the date that it was true of.

use briefwire_schemas::{Claim, Fact, RejectionReason as Reason};
use briefwire_text::period::{self, Period};
use briefwire_text::prose::after;
use briefwire_text::quantity::{self, Unit};

use super::figure::{Figure, Setting};
use super::ground::Ground;
use super::{Verdict, fault};

const CURRENCY: &str = r"(?i:constant[\s-](?:currenc|exchange|dollar)|(?:currency|fx)[\s-]neutral|(?:excluding|before|without) (?:[a-z]+ ){0,4}(?:currency|exchange|fx))|\bCC\b";
const ORGANIC: &str = r"(?i:\borganic|(?:excluding|before|without) (?:[a-z]+ ){0,3}acquisitions?)";

/// A rate of growth keeps the basis that its source gives it, and gains none.
pub(super) fn check_growth(
    claimed: &Figure,
    text: &str,
    stated: &Figure,
    ground: &Ground,
) -> Verdict {
    let is_growth = pattern!(r"(?i)\b(?:up|down|gr[eo]w|rose|fell|increas|decreas|declin)")
        .is_match(&stated.line);
    if stated.quantity.unit != Unit::Percent || stated.setting != Setting::Prose || !is_growth {
        return Ok(());
    }
    let (written, name) = (stated.written(), ground.name);
    for (basis, words) in
        [("in constant currency", pattern!("{CURRENCY}")), ("organic", pattern!("{ORGANIC}"))]
    {
        let is_also_reported =
            pattern!(r"(?i)\b(?:nominal|reported|both)\b").is_match(own_words(stated).1);
        if is_on(words, stated) && !is_also_reported && !words.is_match(text) {
            return fault(Reason::Unsupported, format!("{written} is {basis} in {name}; say so"));
        }
        let is_given =
            [&stated.line, &stated.nearby[1]].into_iter().any(|line| words.is_match(line));
        if is_on(words, claimed) && !is_given {
            return fault(Reason::Unsupported, format!("{written} is not {basis} in {name}"));
        }
    }
    match acquisition(stated, ground) {
        Some(deal)
            if stated.rises == Some(true)
                && !text.contains(deal)
                && !pattern!(r"(?i)acqui|bought|purchase|takeover|inorganic").is_match(text) =>
        {
            let detail = format!(
                "the growth of {written} includes an acquisition (\"{deal}\"); quote that and say so"
            );
            fault(Reason::Unsupported, detail)
        }
        _ => Ok(()),
    }
}

/// The words before and after a percentage, up to the next clause or figure.
fn own_words(figure: &Figure) -> (&str, &str) {
    let left = pattern!(r"%|percent|;|\b(?:and|or|while|but)\b").split(figure.left()).last();
    let right =
        pattern!(r"[0-9;]|\b(?:or|while|but|with)\b|, (?:and|up|down)\b| and (?:up|down|o)")
            .split(figure.right())
            .next();
    (left.unwrap_or_default(), right.unwrap_or_default())
}

fn is_on(basis: &regex::Regex, figure: &Figure) -> bool {
    let (left, right) = own_words(figure);
    // In "9% in constant currency, 10% as reported" the words belong to the figure before them.
    let trails_another = left.len() < figure.left().len() && left.starts_with(" in ");
    let next = &figure.nearby[1];
    basis.is_match(right)
        || (basis.is_match(left) && !trails_another)
        || (refers_back(next) && basis.is_match(next) && quantity::find(next).is_empty())
}

fn refers_back(sentence: &str) -> bool {
    pattern!(r"^(?:This|That|These|Those|It|Growth|The (?:growth|increase|figures?|rate))\b")
        .is_match(sentence)
}

/// The words for an acquisition that `stated` is said to include.
fn acquisition<'a>(stated: &'a Figure, ground: &Ground) -> Option<&'a str> {
    let [previous, next] = &stated.nearby;
    let repeats = || {
        quantity::find(&stated.line)
            .iter()
            .any(|q| q.scaled && previous.contains(q.span.of(&stated.line)))
    };
    let sentences = [
        Some(&stated.line),
        Some(next).filter(|next| refers_back(next)),
        Some(previous).filter(|_| repeats()),
    ];
    let included = pattern!(
        r"\b[Ii]nclu(?:des?|ded|ding|sive of) (?:[^.;]{{0,60}}?(acquisitions?|acquired)|(?:[^.;]{{0,50}}? from )?(\p{{Lu}}\pL+))"
    );
    let was_bought = |name: &&str| {
        let deals = [
            format!("acquisition of {name}"),
            format!("acquired {name}"),
            format!("{name} acquisition"),
        ];
        ground
            .checker
            .sources
            .values()
            .any(|stored| deals.iter().any(|deal| stored.text.contains(deal)))
    };
    sentences.into_iter().flatten().flat_map(|sentence| included.captures_iter(sentence)).find_map(
        |found| {
            found
                .get(1)
                .map(|word| word.as_str())
                .or(found.get(2).map(|name| name.as_str()).filter(was_bought))
        },
    )
}

/// A fact's basis, where it makes the figure another than the reported one, is its source's.
pub(super) fn check_fact(fact: &Fact, ground: &Ground) -> Verdict {
    let Some(basis) = &fact.basis else { return Ok(()) };
    let kinds = [
        pattern!("{CURRENCY}"),
        pattern!("{ORGANIC}"),
        pattern!(r"(?i)non[\s-]?(?:gaap|ifrs)|adjusted|underlying"),
        pattern!(r"(?i)pro[\s-]?forma"),
        pattern!(r"(?i)run[\s-]rate|annuali[sz]ed"),
    ];
    let is_given = |kind: &regex::Regex| {
        ground.sentences.iter().chain([&ground.wording]).any(|words| kind.is_match(words))
    };
    if kinds.into_iter().any(|kind| kind.is_match(basis) && !is_given(kind)) {
        return fault(
            Reason::Unsupported,
            format!("\"{basis}\" is not a basis of {}", ground.name),
        );
    }
    Ok(())
}

/// A claim's date is its source's, or lies in a period of its evidence.
pub(super) fn check_date(claim: &Claim, ground: &Ground) -> Verdict {
    let Some(date) = claim.as_of else { return Ok(()) };
    let day = Period::Date(date);
    let holds = |period: &Period| match *period {
        // A year of 52 weeks ends within a week of the month's end.
        Period::Date(stated) => (stated - date).num_days().abs() <= 7,
        Period::Month(..) | Period::Year(_) => ground.calendar.implies(day, *period),
        _ => {
            ground.calendar.implies(day, *period)
                || ground.calendar.implies(day, Period::FiscalYear(period.year()))
        }
    };
    // A source without a date of its own is dated by its opening.
    let mut quoted =
        claim.evidence.iter().filter_map(|quote| ground.checker.sources.get(&quote.source));
    if ground.published.contains(&date)
        || ground.periods.iter().any(holds)
        || quoted.any(|stored| {
            period::find(after(stored.text, 0, 8_000)).iter().any(|(period, _)| *period == day)
        })
    {
        return Ok(());
    }
    fault(Reason::Period, format!("the claim's date, {date}, is not a date of {}", ground.name))
}
