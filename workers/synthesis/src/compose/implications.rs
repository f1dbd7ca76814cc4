//! Implications by general rules. Each is a conclusion, its evidence and an action.

mod reader;
mod target;

use briefwire_schemas::{ClaimId, Paragraph, Part, Sentence};

use super::{Page, changes, cited, inference, threat};
use crate::notes::UNKNOWN;
use crate::wording::list;

const MOST: usize = 4;
const FEWEST: usize = 3;

type Rule = fn(&mut Page) -> Option<Paragraph>;

/// What bears on the reader's own offer comes first, then openings.
const SHARP: [Rule; 10] = [
    reader::price_gap,
    reader::our_strength,
    reader::our_gap,
    reader::approaching_launch,
    reader::shared_ground,
    target::price_rise,
    target::red_flag,
    target::growth_engine,
    target::complaint,
    target::weak_line,
];
/// Context, for a brief that would otherwise have too little to advise.
const BROAD: [Rule; 5] = [
    target::momentum,
    target::staying_power,
    target::entry_price,
    target::war_chest,
    target::rivals,
];

pub fn items(page: &mut Page) -> Vec<Paragraph> {
    let mut items: Vec<_> = SHARP.iter().filter_map(|rule| rule(page)).take(MOST).collect();
    let wanted = FEWEST.saturating_sub(items.len());
    items.extend(BROAD.iter().filter_map(|rule| rule(page)).take(wanted));
    items
}

pub fn write(page: &mut Page) -> Vec<Part> {
    let items = items(page);
    if items.is_empty() {
        return Vec::new();
    }
    let unknown = unknown(page, &items);
    let list = Part::List { ordered: true, items };
    changes::write(page).into_iter().chain([list]).chain(unknown).collect()
}

/// What the verdict and the advice could not take into account.
fn unknown(page: &Page, items: &[Paragraph]) -> Option<Part> {
    let untested = threat::untested(page.material);
    let prices = page.material.prices();
    let mut cited = items.iter().flat_map(|item| &item.sentences).flat_map(|s| &s.claims);
    let mut notes = vec![Sentence::note(UNKNOWN).strong()];
    if !untested.is_empty() {
        let text = format!("The verdict leaves out {}, for want of figures.", list(&untested));
        notes.push(Sentence::note(text));
    }
    if cited.any(|id| prices.iter().any(|plan| &plan.now.fact.claim == id)) {
        notes.push(Sentence::note("These are list prices, and its customers may pay less."));
    }
    (notes.len() > 1).then(|| Part::paragraph(notes))
}

fn item(conclusion: impl Into<String>, evidence: Vec<Sentence>, action: &str) -> Paragraph {
    let claims = cited(&evidence);
    resting_on(claims, conclusion, evidence, action)
}

fn resting_on(
    claims: Vec<ClaimId>,
    conclusion: impl Into<String>,
    evidence: impl IntoIterator<Item = Sentence>,
    action: &str,
) -> Paragraph {
    let conclusion = inference(conclusion, claims.clone()).strong();
    let sentences = [conclusion].into_iter().chain(evidence).chain([inference(action, claims)]);
    Paragraph { sentences: sentences.collect() }
}
