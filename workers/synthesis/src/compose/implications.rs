//! Implications by general rules. Each is a conclusion, its evidence and an action.

mod reader;
mod target;

use briefwire_schemas::{ClaimId, Paragraph, Part, Sentence};

use super::{Page, cited, inference};

const MOST: usize = 5;

type Rule = fn(&mut Page) -> Option<Paragraph>;

/// What bears on the reader's own offer comes first, then openings, then context.
const RULES: [Rule; 15] = [
    reader::shared_ground,
    reader::price_gap,
    reader::our_strength,
    reader::our_gap,
    reader::approaching_launch,
    target::momentum,
    target::price_rise,
    target::complaint,
    target::red_flag,
    target::launch,
    target::weak_line,
    target::leadership_change,
    target::entry_price,
    target::staying_power,
    target::war_chest,
];

pub fn write(page: &mut Page) -> Vec<Part> {
    let mut items: Vec<_> = RULES.iter().filter_map(|rule| rule(page)).take(MOST).collect();
    if items.len() < 3 {
        items.extend(target::rivals(page));
    }
    if items.is_empty() { Vec::new() } else { vec![Part::List { ordered: true, items }] }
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
