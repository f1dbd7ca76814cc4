//! All that a landscape says of one company.

use std::collections::BTreeMap;

use briefwire_domain::comparison::Metric;
use briefwire_domain::{Claim, ClaimId, Field, Part, SectionId, Sentence, SentenceKind, Topic};
use briefwire_evidence::Checker;
use briefwire_writing::compose::{CHANGES, CHECKS, COMPARISON, news, points, restate};
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::figures::steepest;
use briefwire_writing::unknowns;

use super::cells::{self, Entry};
use super::rival::Rival;

const STRENGTHS: [(Topic, usize); 3] =
    [(Topic::Differentiators, 2), (Topic::PositiveThemes, 1), (Topic::KeyFeatures, 1)];
const WEAKNESSES: [(Topic, usize); 3] =
    [(Topic::ProductGaps, 2), (Topic::NegativeThemes, 2), (Topic::RedFlags, 1)];
const BUYERS: [(Topic, usize); 2] = [(Topic::TargetMarket, 1), (Topic::IcpDescription, 1)];

pub struct Overview {
    pub name: String,
    /// Its brief's rating of the threat, and the rest of that summary.
    pub verdict: Vec<Sentence>,
    pub summary: Vec<Sentence>,
    pub entries: BTreeMap<Metric, Entry>,
    pub buyers: Vec<Sentence>,
    pub strengths: Vec<Sentence>,
    pub weaknesses: Vec<Sentence>,
    pub news: Vec<Sentence>,
    pub price_rise: Vec<Sentence>,
    /// Each competitor that it names, with the claim.
    pub rivals: Vec<(String, Sentence)>,
    /// A model's advice. Each ends with its action.
    pub implications: Vec<Vec<Sentence>>,
    /// What an evidence-only brief has in place of advice.
    pub changes: Vec<Vec<Sentence>>,
    pub comparisons: Vec<Vec<Sentence>>,
    pub checks: Vec<Vec<Sentence>>,
    /// What people have corrected in its figures.
    pub corrected: Option<String>,
    /// What its documents did not give.
    pub not_found: Option<String>,
    /// The calculations that were made for the landscape.
    pub calculated: Vec<Claim>,
}

impl Overview {
    pub fn of(rival: &Rival, checker: &Checker) -> Self {
        let fact_base = rival.fact_base();
        let is_statement = |sentence: &Sentence| sentence.kind != SentenceKind::Note;
        let opening =
            rival.parts(SectionId::ExecutiveSummary).iter().map_while(|part| match part {
                Part::Paragraph(it) if it.sentences.iter().any(is_statement) => {
                    Some(it.sentences.clone())
                }
                _ => None,
            });
        let mut summary = Vec::from_iter(opening.flatten());
        let verdict = summary
            .drain(..usize::from(summary.first().is_some_and(|it| it.strong)))
            .filter(is_statement)
            .collect();
        let advice = rival.parts(SectionId::Implications);
        let implications = advice.iter().find_map(|part| match part {
            Part::List { ordered: true, items } => {
                Some(items.iter().map(|it| it.sentences.clone()).collect())
            }
            _ => None,
        });
        let listed = |heading: &str| {
            let found = advice.windows(2).find_map(|pair| match pair {
                [Part::Heading { text }, Part::List { items, .. }] if text == heading => {
                    Some(items)
                }
                _ => None,
            });
            Vec::from_iter(found.into_iter().flatten().map(|item| item.sentences.clone()))
        };
        let changes = listed(CHANGES);
        let named = fact_base.facts(Field::Competitor).into_iter();
        let [buyers, strengths, weaknesses] =
            points(&fact_base, [&BUYERS, &STRENGTHS, &WEAKNESSES]).map(|it| dated(it, &fact_base));
        let mut overview = Self {
            name: rival.name().to_owned(),
            corrected: rival.corrected.clone(),
            verdict,
            summary,
            entries: cells::row(&fact_base, checker),
            buyers,
            strengths,
            weaknesses,
            news: news(&fact_base),
            price_rise: price_rise(&fact_base),
            rivals: named
                .filter_map(|it| {
                    Some((it.value.text()?.to_owned(), restate(fact_base.claim(&it.claim)?)))
                })
                .collect(),
            implications: implications.filter(|_| changes.is_empty()).unwrap_or_default(),
            changes,
            comparisons: listed(COMPARISON),
            checks: listed(CHECKS),
            not_found: unknowns::missing(&fact_base),
            calculated: Vec::new(),
        };
        overview.settle(&fact_base, rival.number);
        overview
    }

    /// Gives the new calculations ids that neither the brief nor another company has.
    fn settle(&mut self, fact_base: &FactBase, number: usize) {
        let entries =
            self.entries.values_mut().flat_map(|it| [&mut it.cell.sentence, &mut it.prose]);
        let mut sentences = Vec::from_iter(entries.chain(&mut self.price_rise));
        self.calculated = fact_base.settle(sentences.iter_mut().map(|it| &mut **it));
        for (claim, count) in self.calculated.iter_mut().zip(1..) {
            let id = ClaimId::prefixed("wl", count).of_company(number);
            let cited = sentences.iter_mut().flat_map(|it| &mut it.claims);
            cited.filter(|it| **it == claim.id).for_each(|it| *it = id.clone());
            claim.id = id;
        }
    }
}

/// A point stands alone in a list, so one that is old is left out unless it says when.
fn dated(mut sentences: Vec<Sentence>, fact_base: &FactBase) -> Vec<Sentence> {
    sentences.retain(|sentence| {
        let mut cited = sentence.claims.iter().filter_map(|id| fact_base.claim(id));
        let is_old = cited.any(|claim| fact_base.is_old(claim));
        !is_old || !briefwire_text::period::find(&sentence.text).is_empty()
    });
    sentences
}

fn price_rise(fact_base: &FactBase) -> Vec<Sentence> {
    let Some((plan, _)) = steepest(&fact_base.prices(), 1.0) else { return Vec::new() };
    let text = format!("{} has raised prices.", fact_base.name());
    let lead = Sentence::new(SentenceKind::Inference, text, plan.claims());
    vec![
        lead.strong(),
        fact_base.movement(&format!("The list price of {}", plan.now.qualifier()), plan),
    ]
}
