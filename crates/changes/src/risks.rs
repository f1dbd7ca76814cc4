//! The risk factors that a new report has added or dropped.

use std::collections::BTreeSet;

use briefwire_domain::{Span, Target};
use briefwire_evidence::{Entry, Library};
use briefwire_extract::Risks;
use briefwire_protocol::{Category, Change, Matter};
use briefwire_text::prose::{sentences, stems};

use crate::stated::{quoted, shortened};

/// With fewer, the chapter only points to another report.
const FEWEST: usize = 5;
/// A risk is still there if two neighbouring sentences have this share of its telling words.
const COVERED: f64 = 0.6;
/// A word that stands in more than this share of the sentences tells no risk from another.
const COMMON: f64 = 0.06;

struct Chapter<'a> {
    entry: &'a Entry,
    risks: Risks,
    sentences: Vec<BTreeSet<String>>,
}

impl<'a> Chapter<'a> {
    fn of(target: &Target, entry: &'a Entry) -> Option<Self> {
        let risks = briefwire_extract::risks(&Library::new(target.clone(), vec![entry.clone()]))?;
        let blocks = risks.blocks.iter().map(|it| it.of(&entry.document.text));
        let sentences = blocks.flat_map(|text| {
            sentences(text).into_iter().map(|it| BTreeSet::from_iter(stems(it.of(text))))
        });
        let sentences = sentences.collect();
        (risks.headings.len() >= FEWEST).then_some(Self { entry, risks, sentences })
    }

    /// Its risks of which the `other` says nothing.
    fn beyond(&self, other: &Self) -> Vec<Span> {
        let is_common = |stem: &String| {
            other.sentences.iter().filter(|it| it.contains(stem)).count() as f64
                > (COMMON * other.sentences.len() as f64).max(2.0)
        };
        let is_beyond = |heading: &Span| {
            let mut words = BTreeSet::from_iter(stems(heading.of(&self.entry.document.text)));
            words.retain(|it| !is_common(it));
            let found = |pair: &[BTreeSet<String>]| {
                words.iter().filter(|it| pair.iter().any(|all| all.contains(*it))).count()
            };
            other
                .sentences
                .windows(2)
                .all(|pair| (found(pair) as f64) < COVERED * words.len() as f64)
        };
        self.risks.headings.iter().copied().filter(is_beyond).collect()
    }
}

/// `new` is compared with the newest annual report among the `earlier` filings. What a quarterly one has added since is not new.
pub fn in_filing(target: &Target, earlier: &[&Entry], new: &Entry) -> Vec<Change> {
    let Some(later) = Chapter::of(target, new) else { return Vec::new() };
    let mut earlier =
        Vec::from_iter(earlier.iter().filter(|it| it.source.published <= new.source.published));
    earlier.sort_by_key(|it| std::cmp::Reverse(it.source.published));
    let mut chapters = earlier.into_iter().filter_map(|it| Chapter::of(target, it));
    let mut quarters = Vec::new();
    let old = loop {
        match chapters.next() {
            Some(chapter) if chapter.risks.is_annual => break chapter,
            Some(chapter) => quarters.push(later.beyond(&chapter)),
            None => return Vec::new(),
        }
    };
    let told = |entry: &Entry, span: Span, is_new: bool| {
        let (verb, side) = (if is_new { "added" } else { "dropped" }, Some(quoted(entry, span)));
        let summary =
            format!("Risk factor, {verb}: “{}”", shortened(span.of(&entry.document.text), 240));
        let (before, after) = if is_new { (None, side) } else { (side, None) };
        Change {
            material: is_new,
            ..Change::new(
                &target.name,
                (Matter::RiskFactor, Category::Risk),
                summary,
                before,
                after,
            )
        }
    };
    // A quarterly report repeats only the risks that have changed.
    let dropped = old.beyond(&later).into_iter().filter(|_| later.risks.is_annual);
    let added = later
        .beyond(&old)
        .into_iter()
        .filter(|it| quarters.iter().all(|new| new.contains(it)))
        .map(|it| told(new, it, true));
    added.chain(dropped.map(|it| told(old.entry, it, false))).collect()
}
