//! One page on one competitor, for someone who is about to meet it in a deal.

use briefwire_domain::comparison::Metric;
use briefwire_domain::{Part, SectionId, Sentence};
use briefwire_writing::compose::{CHANGES, CHECKS, COMPARISON};
use briefwire_writing::section::SectionBuilder;
use briefwire_writing::wording::UNRATED;

use super::overview::Overview;

/// These keep it to a page.
const MOST_POINTS: usize = 3;
const MOST_CELLS: usize = 8;
const IMPLICATION_WORDS: usize = 220;
const FIGURES: [Metric; 5] =
    [Metric::Scale, Metric::Growth, Metric::Headcount, Metric::Funding, Metric::Pricing];

/// `matrices` are the report's tables with a column for each company.
pub fn parts(overview: &Overview, matrices: &[(SectionId, String, Vec<Part>)]) -> Vec<Part> {
    let mut out = SectionBuilder::new(SectionId::ExecutiveSummary);
    let unrated = overview.verdict.is_empty().then(|| Sentence::note(UNRATED));
    out.paragraph(overview.verdict.iter().cloned().chain(unrated));
    out.paragraph(overview.corrected.iter().map(Sentence::note));
    out.heading("Who they are");
    let pitch = overview.entries.get(&Metric::Positioning).map(|it| it.prose.clone());
    out.paragraph(pitch.into_iter().chain(overview.buyers.iter().take(1).cloned()));
    let figure = |metric: &Metric| {
        Some(vec![
            Sentence::note(format!("{}:", metric.label())).strong(),
            overview.entries.get(metric)?.cell.sentence.clone(),
        ])
    };
    out.list(false, FIGURES.iter().filter_map(figure));
    for (heading, points) in [
        ("Where they are strong", &overview.strengths),
        ("Where they are exposed", &overview.weaknesses),
    ] {
        out.heading(heading);
        out.list(false, points.iter().take(MOST_POINTS).map(|it| vec![it.clone()]));
    }
    for (_, title, parts) in matrices {
        out.heading(title);
        out.list(
            false,
            parts.iter().flat_map(|table| own_cells(table, &overview.name)).take(MOST_CELLS),
        );
    }
    if overview.implications.is_empty() {
        for (heading, items) in [
            (CHANGES, &overview.changes),
            (COMPARISON, &overview.comparisons),
            (CHECKS, &overview.checks),
        ] {
            // The plan that is nearest ours may be the one that was corrected.
            if heading == COMPARISON && overview.corrected.is_some() {
                continue;
            }
            out.heading(heading);
            out.list(heading == CHANGES, items.iter().take(MOST_POINTS).cloned());
        }
        return out.parts();
    }
    out.heading("What changed lately");
    out.paragraph(overview.news.iter().take(2).cloned());

    out.heading("How to meet them");
    let mut words = 0;
    let fitting = overview.implications.iter().take(MOST_POINTS).take_while(|item| {
        let had_room = words < IMPLICATION_WORDS * 2 / 3;
        words += item.iter().map(|it| it.text.split_whitespace().count()).sum::<usize>();
        had_room
    });
    out.list(true, fitting.cloned());
    out.parts()
}

/// What a table says of one company, each after its row's label.
fn own_cells(table: &Part, company: &str) -> Vec<Vec<Sentence>> {
    let Part::Table { columns, rows } = table else { return Vec::new() };
    let at = columns.iter().skip(1).position(|it| it == company);
    let item = |row: &Vec<Sentence>| {
        let (label, cell) = (&row.first()?.text, row.get(at? + 1).filter(|it| it.is_statement())?);
        let end = if label.ends_with('?') { "" } else { ":" };
        Some(vec![Sentence::note(format!("{label}{end}")).strong(), cell.clone()])
    };
    rows.iter().filter_map(item).collect()
}
