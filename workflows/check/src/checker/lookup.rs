//! The passages that bear on a statement: those with its words, and those with its figures and days.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{BlockKind, Evidence, SourceId, Span};
use briefwire_evidence::{Entry, Library, Reading};
use briefwire_text::period::{self, Period};
use briefwire_text::prose::{self, stems, within};
use briefwire_text::quantity::{self, Quantity};

use super::memo::Sentence;

/// Of the passages that are found by a statement's words.
const SEARCH_TOKENS: usize = 1_200;
/// How many of those a judge is shown.
const JUDGED_PASSAGES: usize = 3;
const LINES_PER_FIGURE: usize = 4;
/// A figure with fewer digits turns up in any long text, so its line must share a word too.
const TELLING_DIGITS: usize = 3;

pub struct Lookup<'a> {
    library: &'a Library,
    entries: BTreeMap<&'a SourceId, &'a Entry>,
    /// Each sentence or row that has a figure or a day.
    lines: Vec<Line<'a>>,
    /// Sorted, with the place of its line.
    figures: Vec<(f64, usize)>,
    days: BTreeMap<String, Vec<usize>>,
}

struct Line<'a> {
    entry: &'a Entry,
    span: Span,
    stems: BTreeSet<String>,
}

pub struct Found {
    /// Sentences and rows, the likeliest first.
    pub lines: Vec<Evidence>,
    passages: Vec<Evidence>,
}

impl<'a> Lookup<'a> {
    pub fn new(library: &'a Library, quoted: Vec<Evidence>) -> Self {
        let entries = BTreeMap::from_iter(library.entries().iter().map(|it| (&it.source.id, it)));
        let headings = library.entries().iter().flat_map(|entry| {
            let blocks = entry
                .document
                .blocks
                .iter()
                .filter(|it| matches!(it.kind, BlockKind::Heading { .. }));
            blocks.map(|block| (entry.source.id.clone(), block.span))
        });
        let passages = library.passages().into_iter().map(|it| (it.source, it.span));
        let stretches =
            passages.chain(headings).chain(quoted.into_iter().map(|it| (it.source, it.span)));
        let (lines, figures, days) = Default::default();
        let (mut lookup, mut seen) =
            (Self { library, entries, lines, figures, days }, BTreeSet::new());
        for (source, stretch) in stretches {
            let Some(&entry) = lookup.entries.get(&source) else { continue };
            lines_in(entry, stretch)
                .filter(|span| seen.insert((&entry.source.id, *span)))
                .for_each(|span| lookup.add(entry, span));
        }
        lookup.figures.sort_by(|a, b| a.0.total_cmp(&b.0));
        lookup
    }

    fn add(&mut self, entry: &'a Entry, span: Span) {
        let (text, place) = (span.of(&entry.document.text), self.lines.len());
        let (figures, days) = (quantity::find(text), days_in(text));
        if !figures.is_empty() || !days.is_empty() {
            self.figures.extend(figures.iter().map(|it| (it.value.abs() / thousands(it), place)));
            days.into_iter().for_each(|day| self.days.entry(day).or_default().push(place));
            self.lines.push(Line { entry, span, stems: stems(text).into_iter().collect() });
        }
    }

    pub fn find(&self, Sentence { reads_as, context, .. }: &Sentence) -> Found {
        let words = BTreeSet::from_iter(
            stems(reads_as).into_iter().filter(|it| it.starts_with(char::is_alphabetic)),
        );
        let shared = |stems: &BTreeSet<String>| words.intersection(stems).count();
        let best = |places: Vec<usize>, least_shared: usize| {
            let lines =
                BTreeSet::from_iter(places).into_iter().filter_map(|place| self.lines.get(place));
            let mut lines = Vec::from_iter(
                lines.map(|line| (shared(&line.stems), line)).filter(|it| it.0 >= least_shared),
            );
            lines.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
            lines
                .into_iter()
                .take(LINES_PER_FIGURE)
                .map(|(shared, line)| (shared, line.entry, line.span))
        };
        let mut lines = Vec::new();
        for figure in quantity::find(reads_as) {
            let digits =
                figure.span.of(reads_as).chars().filter(|it| ('1'..='9').contains(it)).count();
            lines.extend(best(self.lines_with(&figure), usize::from(digits < TELLING_DIGITS)));
        }
        for day in days_in(reads_as) {
            lines.extend(best(self.days.get(&day).cloned().unwrap_or_default(), 0));
        }
        let queries = [reads_as.clone(), format!("{context} {reads_as}")];
        let hits =
            self.library.search(&queries[..if context.is_empty() { 1 } else { 2 }], SEARCH_TOKENS);
        let hits = Vec::from_iter(
            hits.iter().filter_map(|it| Some((*self.entries.get(&it.source)?, it.span))),
        );
        for &(entry, stretch) in &hits {
            let line = |span: Span| {
                (shared(&stems(span.of(&entry.document.text)).into_iter().collect()), entry, span)
            };
            lines.extend(lines_in(entry, stretch).map(line));
        }
        lines.sort_by_key(|(shared, ..)| std::cmp::Reverse(*shared));
        let mut seen = BTreeSet::new();
        lines.retain(|(_, entry, span)| seen.insert((&entry.source.id, *span)));
        Found {
            lines: lines.into_iter().map(|(_, entry, span)| entry.evidence(span)).collect(),
            passages: hits
                .into_iter()
                .take(JUDGED_PASSAGES)
                .map(|(entry, span)| entry.evidence(span))
                .collect(),
        }
    }

    /// Those with a figure that rounds to this one, whether in units, thousands or millions.
    fn lines_with(&self, figure: &Quantity) -> Vec<usize> {
        let (size, reach) =
            (figure.value.abs() / thousands(figure), figure.precision / thousands(figure) * 0.51);
        let from = self.figures.partition_point(|it| it.0 < size - reach);
        self.figures
            .iter()
            .skip(from)
            .take_while(|it| it.0 <= size + reach)
            .map(|it| it.1)
            .collect()
    }
}

impl Found {
    /// The best passages, and the lines outside them in which code found something.
    pub fn for_the_judge(&self, reading: &Reading) -> Vec<&Evidence> {
        let is_new = |line: &&Evidence| {
            !self.passages.iter().any(|it| it.source == line.source && it.span.holds(line.span))
        };
        let lines = reading.places().iter().chain(&[0]).filter_map(|place| self.lines.get(*place));
        self.passages.iter().chain(lines.filter(is_new)).collect()
    }
}

fn lines_in(entry: &Entry, stretch: Span) -> impl Iterator<Item = Span> {
    prose::sentences(stretch.of(&entry.document.text))
        .into_iter()
        .map(move |it| within(stretch, it))
}

/// The power of 1,000 that a figure is written in, at most.
fn thousands(figure: &Quantity) -> f64 {
    if figure.value == 0.0 { 1.0 } else { 1e3_f64.powf((figure.value.abs().log10() / 3.0).floor()) }
}

fn days_in(text: &str) -> Vec<String> {
    let days =
        period::find(text).into_iter().filter(|(period, _)| matches!(period, Period::Date(_)));
    days.map(|(day, _)| day.to_string()).collect()
}
