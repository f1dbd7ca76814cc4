//! What a question asks for: its own terms, those that documents print for the same things, and
//! the financial statements that hold them.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{CELL_SEPARATOR, Span, Target};
use briefwire_tables::StatementKind;
use briefwire_text::phrases::{Phrases, Words};

use briefwire_text::prose::span_in;

use super::glossary::{GLOSSARY, STATEMENT_NAMES};
use super::index::DocumentIndex;
use super::terms::{Stemmer, Term, pairs};
use crate::{Outline, Statement};

/// Against one of the query's own words.
const PAIR: f32 = 0.5;
const PRINTED_FORM: f32 = 0.6;
/// Every table is headed by the years that a question names.
const YEAR: f32 = 0.4;
/// The company's name, and words that say how to answer, tell passages apart least.
const INCIDENTAL: f32 = 0.1;
const WORDS_OF_ASKING: &str = "please tell show give find list state explain describe answer response question \
    asked calculate compute extract round decimal places units using utilize based information details \
    provided primarily shown defined useful relevant meaningful metric analyst company like why";
/// Where a statement's best passage ranks against the document's best, if the query names the
/// statement, and if it names only one of its lines.
const NAMED_STATEMENT: f32 = 1.6;
const IMPLIED_STATEMENT: f32 = 1.05;
/// A statement has amounts, and no reasons.
const ASKS_FOR_REASONS: Phrases =
    "drove|driven|driver|drivers|caused|reason|reasons|due to|because";

pub(super) struct Query {
    pub terms: BTreeMap<Term, f32>,
    statements: Vec<(StatementKind, f32)>,
}

pub(crate) fn relevance<'t>(
    query: &str,
    target: &Target,
    texts: impl Iterator<Item = &'t str>,
) -> Vec<f32> {
    let without_figures = query.replace(|c: char| c.is_ascii_digit(), " ");
    let [all, wording] = [query, &without_figures].map(|it| Query::read(it, target));
    let mut stemmer = Stemmer::default();
    let terms_of = |text| {
        let terms = stemmer.terms(text);
        let asked =
            pairs(&terms).chain(terms.iter().copied()).filter(|it| all.terms.contains_key(it));
        BTreeSet::from_iter(asked)
    };
    let (texts, mut having) = (Vec::from_iter(texts.map(terms_of)), BTreeMap::<_, f32>::new());
    texts.iter().flatten().for_each(|term| *having.entry(*term).or_default() += 1.0);
    // A word that many of the texts have, such as "total", tells them apart less.
    let score = |terms: &BTreeSet<Term>| {
        let is_worded =
            terms.iter().filter_map(|it| wording.terms.get(it)).sum::<f32>() >= PRINTED_FORM;
        terms
            .iter()
            .filter(|_| is_worded)
            .map(|it| all.terms[it] / (1.0 + having[it].ln() / 2.0))
            .sum()
    };
    texts.iter().map(score).collect()
}

/// Of each financial statement that `query` asks for, the row that it names best.
pub(crate) fn line_items(query: &str, target: &Target, text: &str, outline: &Outline) -> Vec<Span> {
    let wanted = Query::read(query, target).statements;
    let best_row = |statement: &Statement| {
        let rows = Vec::from_iter(
            statement.span.of(text).lines().filter(|it| it.contains(CELL_SEPARATOR)),
        );
        let labels = || rows.iter().map(|row| row.split(CELL_SEPARATOR).next().unwrap_or_default());
        // A long label has more chances to share a word.
        let scores = relevance(query, target, labels()).into_iter().zip(labels());
        let scores = scores.map(|(score, label)| score / (label.word_count() as f32 + 3.0).sqrt());
        let (_, row) =
            scores.zip(&rows).filter(|it| it.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(span_in(text, row))
    };
    outline
        .statements
        .iter()
        .filter(|it| wanted.iter().any(|(kind, _)| *kind == it.kind))
        .filter_map(best_row)
        .collect()
}

impl Query {
    pub fn read(text: &str, target: &Target) -> Self {
        let mut stemmer = Stemmer::default();
        let incidental = stemmer.terms(&format!("{WORDS_OF_ASKING} {}", target.name));
        let mut query = Self { terms: BTreeMap::new(), statements: Vec::new() };
        let own = stemmer.terms(text);
        let years =
            pattern!(r"(?i)\b(?:fy ?)?(?:19|20)[0-9][0-9]\b|\bfy ?[0-9][0-9]\b").find_iter(text);
        let years = Vec::from_iter(years.flat_map(|it| stemmer.terms(it.as_str())));
        for run in own.split(|term| incidental.contains(term) || years.contains(term)) {
            query.add(run, 1.0);
        }
        query.terms.extend(years.into_iter().map(|year| (year, YEAR)));
        for term in own {
            query.terms.entry(term).or_insert(INCIDENTAL);
        }
        let named = STATEMENT_NAMES.iter().filter(|(_, names)| text.has(names));
        query.statements.extend(named.map(|(kind, _)| (*kind, NAMED_STATEMENT)));
        for (_, printed, statements) in GLOSSARY.iter().filter(|it| text.has(it.0)) {
            for form in printed.split('|') {
                query.add(&stemmer.terms(form), PRINTED_FORM);
            }
            if !text.has(ASKS_FOR_REASONS) {
                query.statements.extend(statements.iter().map(|kind| (*kind, IMPLIED_STATEMENT)));
            }
        }
        query
    }

    fn add(&mut self, terms: &[Term], weight: f32) {
        let weighted = terms.iter().map(|it| (*it, weight));
        for (term, weight) in weighted.chain(pairs(terms).map(|it| (it, weight * PAIR))) {
            let known = self.terms.entry(term).or_default();
            *known = known.max(weight);
        }
    }

    /// Lifts the passages of the statements that it asks for. They keep their order among themselves.
    pub fn raise_statements(&self, scores: &mut [f32], index: &DocumentIndex) {
        let best = |scores: &[f32]| scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let top = best(scores).max(1.0);
        for (kind, rank) in &self.statements {
            let of_kind = || index.statements().iter().filter(|it| it.kind == *kind);
            let places = || of_kind().flat_map(|it| index.within(it.span));
            let own_best = best(&Vec::from_iter(places().map(|place| scores[place])));
            if own_best < top * rank {
                places()
                    .for_each(|at| scores[at] = top * rank * (0.3 + 0.7 * scores[at] / own_best));
            }
        }
    }
}
