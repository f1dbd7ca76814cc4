//! Whether a director can read the brief: its length, its form and its polish.

use std::collections::BTreeSet;

use briefwire_domain::{Area, Draft, Part, Section, Sentence, SentenceKind};
use briefwire_gate::measure::{Fault, Measure, body, excerpt, is_statement, paragraphs};

use super::missing;

/// Ten minutes at 230 words a minute.
pub const MOST_WORDS: usize = 2_300;
const LONG_SENTENCE: usize = 55;
const LONG_PARAGRAPH: usize = 170;
const QUOTED_PERCENT: usize = 20;
const LONG_TABLE: usize = 12;
/// What is left of tables, templates and markup when source text is pasted in.
pub const DEBRIS: [&str; 6] = [" | ", "{{", "</", "**", "&amp;", "\u{fffd}"];

pub fn readiness(draft: &Draft) -> Measure {
    let mut measure = Measure::of(10);
    for id in missing(draft) {
        measure.deduct(4, Fault::writer(format!("The section {} is missing.", id.title())));
    }

    // Tables are looked up, not read.
    let prose = || body(draft).flat_map(|section| paragraphs(&section.parts));
    let length = word_count(prose().flat_map(|paragraph| &paragraph.sentences));
    if length > MOST_WORDS {
        let text = format!("The brief has {length} words. Cut it to {MOST_WORDS}: ten minutes.");
        measure.deduct(if length > MOST_WORDS * 3 / 2 { 6 } else { 3 }, Fault::writer(text));
    }

    let sections = Area::ALL.iter().filter_map(|area| draft.section(area.section()));
    for section in sections.clone() {
        if let Some((points, problem)) = data_dump(section) {
            measure.deduct(points, Fault::writer(format!("{}: {problem}", section.title)));
        }
    }
    let labelled: Vec<_> =
        sections.filter(|s| data_dump(s).is_none() && is_filed_under_labels(s)).collect();
    measure.deduct(u8::from(labelled.len() > 1), None);
    measure.faults.extend(labelled.iter().map(|Section { title, .. }| {
        Fault::writer(format!(
            "{title}: most paragraphs are facts under a label. Make a point in each."
        ))
    }));

    let statements = || prose().flat_map(|p| &p.sentences).filter(|s| is_statement(s));
    let quoted = word_count(statements().filter(|sentence| sentence.text.contains(['“', '"'])));
    if let Some(percent @ QUOTED_PERCENT..) = (quoted * 100).checked_div(word_count(statements())) {
        let text = format!("{percent}% of the text is quotation. Say what the sources mean.");
        measure.deduct(if percent >= 2 * QUOTED_PERCENT { 2 } else { 1 }, Fault::writer(text));
    }
    let mut said = BTreeSet::new();
    let mut blemish = |found: Vec<&Sentence>, remedy: &str| {
        // Each kind costs a point, or two if it is a habit.
        measure.deduct(u8::from(!found.is_empty()) + u8::from(found.len() > 3), None);
        let faults = found.iter().take(2).map(|s| format!("{} {remedy}", excerpt(&s.text)));
        measure.faults.extend(faults.map(Fault::writer));
    };
    blemish(
        statements().filter(|s| word_count([*s]) > LONG_SENTENCE).collect(),
        "is too long. Split it.",
    );
    let openings = prose()
        .filter(|p| word_count(&p.sentences) > LONG_PARAGRAPH)
        .filter_map(|p| p.sentences.first());
    blemish(openings.collect(), "opens a paragraph that is too long. Split it.");
    blemish(
        statements().filter(|s| DEBRIS.iter().any(|mark| s.text.contains(mark))).collect(),
        "holds markup or table debris. Say it in plain words.",
    );
    blemish(
        statements().filter(|s| !said.insert(&s.text)).collect(),
        "appears more than once. Say it once, or say what follows from it.",
    );
    blemish(
        prose().flat_map(|p| p.sentences.windows(2)).filter_map(echo).collect(),
        "opens like the sentence before it. Join the two.",
    );
    measure
}

fn echo(pair: &[Sentence]) -> Option<&Sentence> {
    const OPENING_WORDS: usize = 3;
    let [first, second] = pair else { return None };
    let [a, b] = [first, second].map(|sentence| sentence.text.split(' ').take(OPENING_WORDS));
    (is_statement(second) && a.eq(b)).then_some(second)
}

/// Whether most paragraphs open with a heading and conclude nothing.
fn is_filed_under_labels(section: &Section) -> bool {
    let told: Vec<_> =
        paragraphs(&section.parts).filter(|p| p.sentences.iter().any(is_statement)).collect();
    let labelled = told.iter().filter(|paragraph| {
        paragraph.sentences.first().is_some_and(|first| !is_statement(first))
            && paragraph.sentences.iter().all(|s| s.kind != SentenceKind::Inference)
    });
    labelled.count() * 2 > told.len()
}

fn data_dump(section: &Section) -> Option<(u8, &'static str)> {
    let of = |wanted: fn(&Part) -> bool| {
        word_count(section.parts.iter().filter(|part| wanted(part)).flat_map(Part::sentences))
    };
    let is_long = |part: &Part| matches!(part, Part::Table { rows, .. } if rows.len() > LONG_TABLE);
    let statements = || section.sentences().filter(|sentence| is_statement(sentence));
    if of(|part| matches!(part, Part::List { .. })) > of(|part| matches!(part, Part::Paragraph(_)))
    {
        Some((2, "it is mostly a list. Write paragraphs that connect the facts."))
    } else if section.parts.iter().any(is_long) {
        Some((1, "a table is too long. Keep the rows that matter."))
    } else if statements().count() > 1 && statements().all(|s| s.kind != SentenceKind::Inference) {
        Some((1, "it recites facts and draws no conclusion. Open with what they add up to."))
    } else {
        None
    }
}

pub fn word_count<'a>(sentences: impl IntoIterator<Item = &'a Sentence>) -> usize {
    sentences.into_iter().map(|sentence| sentence.text.split_whitespace().count()).sum()
}
