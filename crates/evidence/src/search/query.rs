//! What a question asks for: its own terms, those that documents print for the same things, and
//! the financial statements that hold them.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::Target;
use briefwire_tables::StatementKind;
use briefwire_text::phrases::{Phrases, Words};

use super::glossary::{GLOSSARY, STATEMENT_NAMES};
use super::index::DocumentIndex;
use super::terms::{Stemmer, Term, pairs};

/// Against one of the query's own words.
const PAIR: f32 = 0.5;
const PRINTED_FORM: f32 = 0.6;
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
    let score = |text| {
        let terms = stemmer.terms(text);
        let terms = BTreeSet::from_iter(pairs(&terms).chain(terms.iter().copied()));
        let sum = |query: &Query| terms.iter().filter_map(|it| query.terms.get(it)).sum::<f32>();
        if sum(&wording) >= PRINTED_FORM { sum(&all) } else { 0.0 }
    };
    texts.map(score).collect()
}

impl Query {
    pub fn read(text: &str, target: &Target) -> Self {
        let mut stemmer = Stemmer::default();
        let incidental = stemmer.terms(&format!("{WORDS_OF_ASKING} {}", target.name));
        let mut query = Self { terms: BTreeMap::new(), statements: Vec::new() };
        let own = stemmer.terms(text);
        for run in own.split(|term| incidental.contains(term)) {
            query.add(run, 1.0);
        }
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
