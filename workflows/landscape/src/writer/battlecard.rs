//! One page on one competitor, for someone who is about to meet it in a deal.

use briefwire_domain::comparison::Metric;
use briefwire_domain::{Part, SectionId, Sentence};
use briefwire_writing::compose::{CHANGES, CHECKS, COMPARISON};
use briefwire_writing::notes::UNRATED;
use briefwire_writing::pages::Pages;

use super::portrait::Portrait;

/// These keep it to a page.
const MOST_POINTS: usize = 3;
const IMPLICATION_WORDS: usize = 220;
const FIGURES: [Metric; 5] =
    [Metric::Scale, Metric::Growth, Metric::Headcount, Metric::Funding, Metric::Pricing];

pub fn parts(portrait: &Portrait) -> Vec<Part> {
    let mut pages = Pages::new(SectionId::ExecutiveSummary);
    let unrated = portrait.verdict.is_empty().then(|| Sentence::note(UNRATED));
    pages.paragraph(portrait.verdict.iter().cloned().chain(unrated));
    pages.heading("Who they are");
    let pitch = portrait.entries.get(&Metric::Positioning).map(|it| it.prose.clone());
    pages.paragraph(pitch.into_iter().chain(portrait.buyers.iter().take(1).cloned()));
    let figure = |metric: &Metric| {
        Some(vec![
            Sentence::note(format!("{}:", metric.label())).strong(),
            portrait.entries.get(metric)?.cell.sentence.clone(),
        ])
    };
    pages.list(false, FIGURES.iter().filter_map(figure));
    for (heading, points) in [
        ("Where they are strong", &portrait.strengths),
        ("Where they are exposed", &portrait.weaknesses),
    ] {
        pages.heading(heading);
        pages.list(false, points.iter().take(MOST_POINTS).map(|it| vec![it.clone()]));
    }
    if portrait.implications.is_empty() {
        for (heading, items) in [
            (CHANGES, &portrait.changes),
            (COMPARISON, &portrait.comparisons),
            (CHECKS, &portrait.checks),
        ] {
            pages.heading(heading);
            pages.list(heading == CHANGES, items.iter().take(MOST_POINTS).cloned());
        }
        return pages.parts();
    }
    pages.heading("What changed lately");
    pages.paragraph(portrait.news.iter().take(2).cloned());

    pages.heading("How to meet them");
    let mut words = 0;
    let fitting = portrait.implications.iter().take(MOST_POINTS).take_while(|item| {
        let had_room = words < IMPLICATION_WORDS * 2 / 3;
        words += item.iter().map(|it| it.text.split_whitespace().count()).sum::<usize>();
        had_room
    });
    pages.list(true, fitting.cloned());
    pages.parts()
}
