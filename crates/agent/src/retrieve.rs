//! Which passages are worth a model's tokens. A match of words is not enough: filings match almost
//! any query with accounting policy and legal boilerplate, and old documents with what is no longer so.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use briefwire_domain::{Source, SourceType};
use briefwire_evidence::{Library, Passage};
use briefwire_text::quantity;
use regex::Regex;

/// How much of each query's matches is considered.
const POOL_TOKENS: usize = 9_000;
/// Reciprocal rank fusion: the larger this is, the less a first place counts against a tenth.
const RANK_OFFSET: f64 = 10.0;
/// What a source keeps of its weight for each year that it is older than the newest.
const KEPT_PER_YEAR: f64 = 0.55;
/// What a source keeps when a later one of its type is there, by over a year.
const SUPERSEDED: f64 = 0.4;
/// What each passage taken from a source costs that source's next one.
const CROWDING: f64 = 0.96;

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i-u){source}")).expect("the pattern is valid")
}

static BOILERPLATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:forward-looking|safe harbor|incorporated (?:herein )?by reference|risks and uncertainties|adversely (?:affect|impact)|could harm|no assurance|fair value|amortiz|stock-based compensation|deferred tax|consists? primarily of|accounting (?:standards?|polic)|consolidated (?:financial statements|balance sheets?)|code of (?:conduct|ethics)|exhibit \d|reconciliation|(?:may|could|might) (?:not|be|result|cause|fluctuate|decline|increase)\b|risk factors|risks?\n|risks related|press star|raise hand|one question)",
    )
});
static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:up \d|down \d|grew|increased|decreased|declined|doubled|tripled|driven by|offset by|weakness|launched|introduced|announced|acquired|appointed|resigned|raised|lowered|won|lacks|switched)",
    )
});

/// The passages that the queries find, the most worthwhile first.
pub fn ranked(
    library: &Library,
    fit: impl Fn(SourceType) -> f64,
    queries: &[String],
) -> Vec<Passage> {
    let mut pool = BTreeMap::new();
    for query in queries {
        for (rank, passage) in
            library.search(std::slice::from_ref(query), POOL_TOKENS).into_iter().enumerate()
        {
            let (_, relevance) =
                pool.entry((passage.source.clone(), passage.span)).or_insert((passage, 0.0));
            *relevance += 1.0 / (RANK_OFFSET + rank as f64);
        }
    }
    let sources = library.entries().iter().map(|entry| &entry.source);
    let sources: Vec<&Source> = sources.filter(|source| !source.our_company).collect();
    let weights: BTreeMap<_, f64> = sources
        .iter()
        .map(|source| (&source.id, fit(source.source_type) * freshness(source, &sources)))
        .collect();
    let score = |(passage, relevance): (Passage, f64)| {
        (
            relevance * substance(&passage.text) * weights.get(&passage.source).unwrap_or(&0.0),
            passage,
        )
    };
    let mut scored: Vec<(f64, Passage)> = pool.into_values().map(score).collect();
    let best_first = |scored: &mut Vec<(f64, Passage)>| scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    best_first(&mut scored);
    let mut room = BTreeMap::new();
    for (score, passage) in &mut scored {
        let left = room.entry(passage.source.clone()).or_insert(1.0);
        *score *= *left;
        *left *= CROWDING;
    }
    best_first(&mut scored);
    scored.into_iter().map(|(_, passage)| passage).collect()
}

/// An undated page is taken to be a year old.
fn freshness(source: &Source, all: &[&Source]) -> f64 {
    let Some(date) = source.published else { return KEPT_PER_YEAR };
    let years_behind = |others: &mut dyn Iterator<Item = &&Source>| {
        others
            .filter_map(|other| other.published)
            .max()
            .map_or(0.0, |newest| (newest - date).num_days() as f64 / 365.0)
    };
    let reports = matches!(
        source.source_type,
        SourceType::Filing | SourceType::Transcript | SourceType::PressRelease
    );
    let superseded = reports
        && years_behind(&mut all.iter().filter(|other| other.source_type == source.source_type))
            > 1.0;
    KEPT_PER_YEAR.powf(years_behind(&mut all.iter())) * if superseded { SUPERSEDED } else { 1.0 }
}

/// Higher for figures and events; lower for boilerplate, scraps and markup.
fn substance(text: &str) -> f64 {
    let up_to = |count: usize, most: usize| count.min(most) as f64;
    let figures =
        quantity::find(text).iter().filter(|figure| figure.unit != quantity::Unit::Plain).count();
    let content = 1.0 + 0.15 * up_to(figures, 4) + 0.2 * up_to(CHANGE.find_iter(text).count(), 3);
    let boilerplate = 0.35f64.powf(up_to(BOILERPLATE.find_iter(text).count(), 3));
    let is_scrap = text.len() < 120 && figures == 0;
    content * boilerplate * if is_scrap || text.contains("\"@type\"") { 0.3 } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use briefwire_domain::SourceId;

    use super::*;

    #[test]
    fn results_count_for_more_than_accounting_policy() {
        let results = "Recurring revenue reached $80 million, up 40%, driven by larger customers and partly offset by weakness in retail.";
        let policy = "Restructuring consists primarily of severance, and is recorded at fair value in the consolidated financial statements when incurred.";
        assert!(substance(results) > 10.0 * substance(policy));
    }

    #[test]
    fn a_report_that_a_later_one_replaces_counts_for_little() {
        let source = |source_type, date: &str| Source {
            id: SourceId::new(1),
            name: String::new(),
            url: None,
            title: String::new(),
            source_type,
            published: date.parse().ok(),
            sha256: String::new(),
            original_sha256: String::new(),
            fetched: None,
            our_company: false,
            currency: None,
        };
        let (new, old) =
            (source(SourceType::Filing, "2025-03-01"), source(SourceType::Filing, "2023-03-01"));
        let article = source(SourceType::News, "2023-03-01");
        let all = [&new, &old, &article];
        assert_eq!(freshness(&new, &all), 1.0);
        assert!(freshness(&old, &all) < freshness(&article, &all) / 2.0);
    }
}
