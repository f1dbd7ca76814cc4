//! What follows by arithmetic from the reader's profile, in one currency and cadence.

use briefwire_domain::{Claim, Field, Sentence};
use briefwire_text::prose::has_word;
use briefwire_text::quantity::{self, Unit, format_count, format_money};
use briefwire_writing::compose::fact;
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::figures::{Figure, percent};
use briefwire_writing::wording::uncapitalised;

/// With one of these, an amount is not a whole year's revenue that was earned.
const NO_RESULT: &str = "target goal aim plan expect forecast will recurring month monthly quarter \
    quarterly half per by from under over below above customers clients";

pub fn items(fact_base: &FactBase) -> Vec<Vec<Sentence>> {
    [price(fact_base), revenue(fact_base)].into_iter().flatten().collect()
}

/// Code cannot tell which plans are alike, so it takes the two that are nearest in price.
fn price(fact_base: &FactBase) -> Option<Vec<Sentence>> {
    let facts = fact_base.ours().iter().flat_map(|finding| &finding.facts);
    let ours = facts.filter(|fact| fact.field == Field::Price).filter_map(Figure::of);
    let prices = fact_base.prices();
    let distance = |(ours, theirs): &(Figure, Figure)| (theirs.value / ours.value).ln().abs();
    let (ours, theirs) = ours
        .flat_map(|ours| prices.iter().map(move |plan| (ours, plan.now)))
        .filter(|(a, b)| a.fact.full_unit() == b.fact.full_unit() && a.value > 0.0 && b.value > 0.0)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;

    let (plan, amount) = (theirs.qualifier(), theirs.amount());
    let price = format!("{amount}{}{}", theirs.cadence(), theirs.during());
    let opening = format!("{plan}, its plan nearest ours in price, listed at {price}");
    let (claims, gap) = (vec![theirs.claim(), ours.claim()], theirs.value / ours.value - 1.0);
    let sentence = if gap.abs() < 0.001 {
        fact(format!("{opening}, against our {}.", ours.amount()), claims)
    } else {
        let side = if gap > 0.0 { "above" } else { "below" };
        let text = format!("{opening}, {} {side} our {}.", percent(gap * 100.0), ours.amount());
        fact_base.calculated(text, claims, format!("({} / {} - 1) * 100", theirs.value, ours.value))
    };
    Some(vec![sentence, Sentence::note("The two may not include the same things.")])
}

fn revenue(fact_base: &FactBase) -> Option<Vec<Sentence>> {
    let theirs = fact_base.year(Field::Revenue)?.now;
    let currency = theirs.currency().filter(|_| theirs.value > 0.0 && !theirs.is_third_party())?;
    let mut stated = fact_base.ours().iter().map(|finding| &finding.claim);
    let (claim, ours) = stated.find_map(|it| Some((it, our_revenue(it, currency)?)))?;
    let ratio = theirs.value / ours;
    let (size, scale) = match ratio {
        100.0.. => (format!("{} times", format_count(ratio.round())), ""),
        2.0.. => (format!("{} times", format_count((ratio * 10.0).round() / 10.0)), ""),
        _ => (format!("{} of", percent(ratio * 100.0)), " * 100"),
    };
    let measure = uncapitalised(&fact_base.measure(Field::Revenue));
    let (amount, during, own) = (theirs.amount(), theirs.during(), format_money(ours, currency));
    let text = format!("Its {measure} of {amount}{during} came to {size} our {own}.");
    let formula = format!("{} / {ours}{scale}", theirs.value);
    Some(vec![fact_base.calculated(text, vec![theirs.claim(), claim.id.clone()], formula)])
}

/// The amount of a plain statement of the reader's revenue.
fn our_revenue(claim: &Claim, currency: &str) -> Option<f64> {
    if !has_word(&claim.text, "revenue revenues turnover") || has_word(&claim.text, NO_RESULT) {
        return None;
    }
    let mut amounts = quantity::find(&claim.text);
    amounts.retain(|amount| matches!(amount.unit, Unit::Currency(_)));
    match amounts.as_slice() {
        [only] if only.unit == Unit::Currency(currency.to_owned()) && only.value > 0.0 => {
            Some(only.value)
        }
        _ => None,
    }
}
