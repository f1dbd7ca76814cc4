//! Key findings and action items by general rules. Each is a bold lead and its evidence.

use briefwire_domain::comparison::{Flag, Metric, Row};
use briefwire_domain::{Sentence, SentenceKind, in_turns};
use briefwire_protocol::slug;
use briefwire_writing::section::label;
use briefwire_writing::wording::list;

use super::overview::Overview;

pub type Item = Vec<Sentence>;

/// More verdicts than this would bury the findings. They then stay with their companies.
pub const MOST_VERDICTS: usize = 5;
const THREATS: &str = "The threat from each";
const MOST_FINDINGS: usize = 7;
const MOST_ACTIONS: usize = 6;
const CHANGES_OF_A_COMPANY: usize = 2;
const RANKED: usize = 3;
/// Values this close have no leader.
const LEVEL: f64 = 0.03;

pub fn key_findings(overviews: &[Overview], rows: &[Row]) -> Vec<Item> {
    let rank = |metric, lead| ranking(overviews, rows, metric, lead);
    let rankings = [
        rank(Metric::Scale, ["is larger than", "is the largest"]),
        rank(Metric::Growth, ["has better growth than", "has the best growth"]),
        rank(Metric::Margin, ["has a better net margin than", "has the best net margin"]),
        rank(Metric::Pricing, ["has a lower entry price than", "has the lowest entry price"]),
    ];
    let rises =
        overviews.iter().map(|it| it.price_rise.clone()).filter(|it| !it.is_empty()).take(2);
    let further = [
        rivalry(overviews),
        rank(Metric::Funding, ["is better funded than", "is the best funded"]),
        rank(Metric::Headcount, ["employs more people than", "employs the most people"]),
    ];
    let all = verdicts(overviews)
        .into_iter()
        .chain(rankings.into_iter().flatten())
        .chain(rises)
        .chain(further.into_iter().flatten());
    let mut findings: Vec<_> = all.take(MOST_FINDINGS).collect();
    if overviews.iter().all(|it| it.verdict.is_empty()) {
        findings.push(vec![
            Sentence::note(format!("{THREATS} is not rated without a model.")).strong(),
        ]);
    }
    findings
}

fn verdicts(overviews: &[Overview]) -> Option<Item> {
    let verdicts = overviews.iter().flat_map(|it| &it.verdict);
    let verdicts = Vec::from_iter(verdicts.map(|it| Sentence { strong: false, ..it.clone() }));
    (!verdicts.is_empty() && overviews.len() <= MOST_VERDICTS)
        .then(|| [vec![label(THREATS)], verdicts].concat())
}

fn ranking(
    overviews: &[Overview],
    rows: &[Row],
    metric: Metric,
    [beats, leads]: [&str; 2],
) -> Option<Item> {
    let sign = if metric == Metric::Pricing { -1.0 } else { 1.0 };
    let (mut ranked, mut unranked) = (Vec::new(), Vec::new());
    for (overview, row) in overviews.iter().zip(rows) {
        let cell = row.cells.get(&metric).filter(|cell| cell.is_comparable());
        match cell.zip(overview.entries.get(&metric)) {
            Some((cell, entry)) => {
                ranked.push((cell.value? * sign, &overview.name, cell, &entry.prose))
            }
            None => unranked.push(&overview.name),
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(best, first, ..), (next, second, ..), ..] = ranked[..] else { return None };
    let among = if unranked.is_empty() { "" } else { " of those that can be compared" };
    let text = match best - next <= LEVEL * best.abs() {
        true => {
            format!("{first} and {second} are about level on {}.", metric.label().to_lowercase())
        }
        false if ranked.len() == 2 => format!("{first} {beats} {}.", second.trim_end_matches('.')),
        false => format!("{first} {leads}{among}."),
    };
    let shown = Vec::from_iter(ranked.iter().take(RANKED).map(|(.., prose)| (*prose).clone()));
    let claims = shown.iter().flat_map(|it| it.claims.clone()).collect();
    let is_unlike = ranked.iter().any(|(_, _, cell, _)| {
        cell.flags.iter().any(|it| matches!(it, Flag::Period | Flag::Undated))
    });
    let limits = [
        is_unlike.then(|| "These are not for the same period.".to_owned()),
        (metric == Metric::Pricing).then(|| "The plans do not include the same things.".to_owned()),
        (1..=RANKED).contains(&unranked.len()).then(|| {
            format!("There is no like figure for {}.", list(&unranked).trim_end_matches('.'))
        }),
    ];
    let lead = Sentence::new(SentenceKind::Inference, text, claims).strong();
    let limits = limits.into_iter().flatten().map(Sentence::note);
    Some([lead].into_iter().chain(shown).chain(limits).collect())
}

fn rivalry(overviews: &[Overview]) -> Option<Item> {
    let names_another = |own: &Overview| {
        let is_another = |name: &str| {
            let mut others = overviews.iter().filter(|it| it.name != own.name);
            others.any(|it| format!("{}-", slug(name)).starts_with(&format!("{}-", slug(&it.name))))
        };
        own.rivals.iter().find(|(name, _)| is_another(name)).map(|(_, stated)| stated.clone())
    };
    let stated = Vec::from_iter(overviews.iter().filter_map(names_another).take(2));
    (!stated.is_empty())
        .then(|| [vec![label("Sources set them against each other")], stated].concat())
}

/// The first implication of each brief, then the second of each. A brief that has none gives its
/// largest changes, and what to verify.
pub fn actions(overviews: &[Overview]) -> Vec<Item> {
    let of = |overview: &Overview| {
        let item = |sentences: &Vec<Sentence>| {
            let last = sentences.iter().rposition(|it| it.kind != SentenceKind::Note);
            let own = sentences
                .iter()
                .enumerate()
                .map(|(at, it)| Sentence { strong: Some(at) == last, ..it.clone() });
            Vec::from_iter([label(&overview.name)].into_iter().chain(own))
        };
        let change = |it: &Item| {
            [vec![label(&format!("Note this change at {}", overview.name))], it.clone()].concat()
        };
        let changes = overview.changes.iter().take(CHANGES_OF_A_COMPANY).map(change);
        Vec::from_iter(overview.implications.iter().map(item).chain(changes))
    };
    let check = |it: &Overview| {
        let lead = label(&format!("Verify for {}", it.name));
        (!it.checks.is_empty()).then(|| [vec![lead], it.checks.concat()].concat())
    };
    let actions = in_turns(overviews.iter().map(of)).into_iter().take(MOST_ACTIONS);
    actions.chain(overviews.iter().filter_map(check).take(MOST_ACTIONS)).collect()
}
