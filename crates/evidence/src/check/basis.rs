//! The terms on which a figure is true: its basis, and the date that it was true of.

use briefwire_domain::{Claim, Fact};
use briefwire_text::period::{self, Period};
use briefwire_text::prose::after;
use briefwire_text::quantity::{self, Quantity, Unit};
use regex::{Match, Regex};

use super::figure::Figure;
use super::{Cited, Verdict};

const CURRENCY: &str = r"(?i:constant[\s-](?:currenc|exchange|dollar)|(?:currency|fx)[\s-]neutral|(?:excluding|before|without) (?:[a-z]+ ){0,4}(?:currency|exchange|fx))|\bCC\b";
const ORGANIC: &str = r"(?i:\borganic|(?:excluding|before|without) (?:[a-z]+ ){0,3}acquisitions?)";

/// A rate of growth keeps the basis that its source gives it, and gains none.
pub(super) fn check_growth(
    claimed: &Figure,
    text: &str,
    stated: &Figure,
    cited: &Cited,
) -> Verdict {
    let is_growth = pattern!(r"(?i)\b(?:up|down|gr[eo]w|rose|fell|increas|decreas|declin)")
        .is_match(&stated.line);
    if stated.quantity.unit != Unit::Percent || !stated.is_prose() || !is_growth {
        return Ok(());
    }
    let is_also_reported =
        pattern!(r"(?i)\b(?:nominal|reported|both)\b").is_match(own_words(stated).1);
    let bases =
        [("in constant currency", pattern!("{CURRENCY}")), ("organic", pattern!("{ORGANIC}"))];
    for (basis, words) in bases {
        let is_kept = !is_on(words, stated) || is_also_reported || words.is_match(text);
        require!(is_kept, Unsupported, "{stated} is {basis} in {cited}; say so")?;
        let is_given = words.is_match(&stated.line) || words.is_match(&stated.nearby[1]);
        let is_added = is_on(words, claimed) && !is_given;
        require!(!is_added, Unsupported, "{stated} is not {basis} in {cited}")?;
    }
    let Some(deal) = acquisition(stated, cited) else { return Ok(()) };
    let names_deal = pattern!(r"(?i)acqui|bought|purchase|takeover|inorganic").is_match(text);
    require!(
        stated.rises != Some(true) || text.contains(deal) || names_deal,
        Unsupported,
        "the growth of {stated} includes an acquisition (\"{deal}\"); quote that and say so"
    )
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

fn is_on(basis: &Regex, figure: &Figure) -> bool {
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
fn acquisition<'a>(stated: &'a Figure, cited: &Cited) -> Option<&'a str> {
    let [previous, next] = &stated.nearby;
    let repeats = |it: &Quantity| it.scaled && previous.contains(it.span.of(&stated.line));
    let sentences = [
        Some(&stated.line),
        Some(next).filter(|next| refers_back(next)),
        Some(previous).filter(|_| quantity::find(&stated.line).iter().any(repeats)),
    ];
    let included = pattern!(
        r"\b[Ii]nclu(?:des?|ded|ding|sive of) (?:[^.;]{{0,60}}?(acquisitions?|acquired)|(?:[^.;]{{0,50}}? from )?(\p{{Lu}}\pL+))"
    );
    let was_bought = |name: &Match| {
        let deals = ["acquisition of {}", "acquired {}", "{} acquisition"];
        let deals = deals.map(|deal| deal.replace("{}", name.as_str()));
        cited.checker.sources.values().any(|it| deals.iter().any(|deal| it.text.contains(deal)))
    };
    let mut found = sentences.into_iter().flatten().flat_map(|it| included.captures_iter(it));
    found.find_map(|it| Some(it.get(1).or(it.get(2).filter(was_bought))?.as_str()))
}

/// A fact's basis, where it makes the figure another than the reported one, is its source's.
pub(super) fn check_fact(fact: &Fact, cited: &Cited) -> Verdict {
    let Some(basis) = &fact.basis else { return Ok(()) };
    let kinds = [
        pattern!("{CURRENCY}"),
        pattern!("{ORGANIC}"),
        pattern!(r"(?i)non[\s-]?(?:gaap|ifrs)|adjusted|underlying"),
        pattern!(r"(?i)pro[\s-]?forma"),
        pattern!(r"(?i)run[\s-]rate|annuali[sz]ed"),
    ];
    let is_given = |kind: &Regex| {
        cited.sentences.iter().chain([&cited.wording]).any(|words| kind.is_match(words))
    };
    let is_added = kinds.into_iter().any(|kind| kind.is_match(basis) && !is_given(kind));
    require!(!is_added, Unsupported, "\"{basis}\" is not a basis of {cited}")
}

/// A claim's date is its source's, or lies in a period of its evidence.
pub(super) fn check_date(claim: &Claim, cited: &Cited) -> Verdict {
    let Some(date) = claim.as_of else { return Ok(()) };
    let day = Period::Date(date);
    let lies_in = |period| cited.calendar.implies(day, period);
    let holds = |period: &Period| match *period {
        // A year of 52 weeks ends within a week of the month's end.
        Period::Date(stated) => (stated - date).num_days().abs() <= 7,
        Period::Month(..) | Period::Year(_) => lies_in(*period),
        _ => lies_in(*period) || lies_in(Period::FiscalYear(period.year())),
    };
    // A source without a date of its own is dated by its opening.
    let quoted = claim.evidence.iter().filter_map(|it| cited.checker.sources.get(&it.source));
    let mut openings = quoted.flat_map(|it| period::dates_in(after(it.text, 0, 8_000), it.order()));
    let is_dated = cited.published.contains(&date)
        || cited.periods.iter().any(holds)
        || openings.any(|opening| opening == date);
    require!(is_dated, Period, "the claim's date, {date}, is not a date of {cited}")
}
