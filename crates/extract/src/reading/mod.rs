//! The library as extractors see it: documents newest first, cut into sentences whose voice is known.

mod document;
mod subject;
mod terms;

use std::cmp::Reverse;

use briefwire_domain::{SourceType, Span, Target};
use briefwire_evidence::speaker::Turn;
use briefwire_evidence::{Entry, Library, is_target, names_target};
use briefwire_text::period;
use briefwire_text::phrases::Words;
use briefwire_text::prose::before;
use chrono::{Datelike, NaiveDate};
pub(crate) use subject::without_brackets;
pub(crate) use terms::{NOUNS, defined_terms};

use crate::calendar::Cover;

/// An undated page ranks behind the last year's documents and before older ones.
const UNDATED_AGE: i64 = 400;

pub(crate) struct Corpus<'a> {
    pub library: &'a Library,
    pub target: &'a Target,
    pub documents: Vec<Reading<'a>>,
    /// The year of the company's newest document.
    pub year: Option<i32>,
}

pub(crate) struct Reading<'a> {
    pub entry: &'a Entry,
    pub text: &'a str,
    pub kind: SourceType,
    pub date: Option<NaiveDate>,
    /// Days older than the company's newest document.
    pub age: i64,
    /// The company wrote it.
    pub own: bool,
    /// The company is its subject, so that "the company" and bare labels mean the target.
    pub about: bool,
    /// An annual report that a newer one has replaced.
    pub superseded: bool,
    pub is_annual_report: bool,
    /// The last day of the year that an annual report covers.
    pub year_end: Option<NaiveDate>,
    pub cover: Cover,
    /// Of day and month, in its dates with slashes.
    pub order: period::Order,
    /// The nouns that mean the whole group here, as in "the Bank".
    pub terms: Vec<&'static str>,
    pub turns: Vec<Turn<'a>>,
    pub sentences: Vec<Sentence<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Sentence<'a> {
    pub span: Span,
    pub text: &'a str,
    /// The nearest heading above it.
    pub heading: &'a str,
    pub speaker: Option<&'a str>,
    /// The company says it: not an analyst, the operator or a summary of a call.
    pub own: bool,
}

impl<'a> Corpus<'a> {
    pub fn new(library: &'a Library) -> Self {
        let target = library.target();
        let entries = library.entries().iter().filter(|entry| !entry.source.our_company);
        let mut documents = Vec::from_iter(entries.map(|entry| Reading::new(target, entry)));
        let newest_of =
            |own: bool| documents.iter().filter(|d| d.own || !own).filter_map(|d| d.date).max();
        let newest = newest_of(true).or_else(|| newest_of(false));
        for document in &mut documents {
            if let Some((newest, date)) = newest.zip(document.date) {
                document.age = (newest - date).num_days().max(0);
            }
        }
        documents.sort_by_key(|d| (d.age, Reverse(d.date), &d.entry.source.sha256));
        // A report may come in parts, such as a form and its exhibit.
        let edition = |it: &Reading| (it.year_end, it.date);
        let latest = documents.iter().map(edition).min_by_key(|(end, _)| Reverse(*end));
        for report in documents.iter_mut().filter(|document| document.is_annual_report) {
            report.superseded = Some(edition(report)) != latest;
        }
        let year = newest.map(|date| date.year()).or_else(|| {
            documents.iter().filter(|d| d.about).filter_map(|d| latest_year(d.text)).max()
        });
        Self { library, target, documents, year }
    }

    pub fn name(&self) -> &'a str {
        &self.target.name
    }

    /// "Acme’s", "Acme Tools’".
    pub fn possessive(&self) -> String {
        format!("{}’{}", self.name(), if self.name().ends_with('s') { "" } else { "s" })
    }

    pub fn names(&self, text: &str) -> bool {
        names_target(self.target, text)
    }

    /// Whether `name` is the company's, with nothing but a legal form or "Labs" added.
    pub fn is(&self, name: &str) -> bool {
        is_target(self.target, name)
    }

    pub fn sentences(&self) -> impl Iterator<Item = (&Reading<'a>, &Sentence<'a>)> {
        self.documents.iter().flat_map(|d| d.sentences.iter().map(move |sentence| (d, sentence)))
    }

    pub fn own(&self) -> impl Iterator<Item = &Reading<'a>> {
        self.documents.iter().filter(|document| document.own)
    }

    /// Whether its shares are traded.
    pub fn is_listed(&self) -> bool {
        const TRADED: &str = "traded as|publicly traded|went public|initial public offering";
        let is_profile = |it: &Reading| it.about && it.kind == SourceType::Encyclopedia;
        let shows_it = |it: &Reading| it.is_annual_report || is_profile(it) && it.text.has(TRADED);
        self.target.ticker.is_some() || self.documents.iter().any(shows_it)
    }
}

/// The last year in which an undated text says that something happened.
fn latest_year(text: &str) -> Option<i32> {
    let is_told = |(_, date): &(_, Span)| matches!(before(text, date.0, 3), "In " | "On ");
    period::find(text).into_iter().filter(is_told).map(|(date, _)| date.year()).max()
}
