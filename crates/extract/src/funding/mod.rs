//! Funding rounds, the total raised, valuation, investors and recurring revenue.

mod amounts;
mod clauses;
mod investors;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_domain::{Detail, Field, Round, SourceType, Topic};
use briefwire_text::pattern;
use briefwire_text::period::Period;
use briefwire_text::phrases::Words;
use clauses::Clause;

use crate::draft::{Draft, Value, list};
use crate::reading::Corpus;
use crate::stated::{self, Money};
use crate::{firms, records};

const NAMES_IN_A_LIST: usize = 8;
/// How many of each are shown, newest first.
const SHOWN: [(Field, usize); 4] =
    [(Field::FundingRound, 5), (Field::TotalFunding, 2), (Field::Valuation, 2), (Field::Arr, 2)];

struct Sum<'c> {
    field: Field,
    money: Money,
    /// Such as "over $5 million".
    words: String,
    clause: Clause<'c>,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let documents = corpus.documents.iter().filter(|document| document.kind != SourceType::Filing);
    let mut clauses: Vec<_> = documents.flat_map(|it| clauses::of(corpus, it)).collect();
    let (mut labelled, mut backers) = (Vec::new(), Vec::new());
    for value in records::labelled(corpus) {
        let (document, item) = (value.document, &value.item);
        let period = stated::period(&item.value, document.order).or(value.date.map(Period::Date));
        let text = item.span.of(document.text);
        let clause = Clause { document, text, period, evidence: value.evidence() };
        if item.key == "fundinground" {
            clauses.push(Clause { period: stated::period(text, document.order), ..clause });
        } else if item.key.is("investors|selectinvestors|keyinvestors|leadinvestors|topinvestors") {
            let names = item.value.split([',', ';']).map(|name| name.trim().to_owned());
            backers.push((names.filter(|name| (2..50).contains(&name.len())).collect(), clause));
        } else if let Some(field) = amounts::labelled(&item.key) {
            // So small a sum has lost its scale.
            let money = stated::money(&item.value, &item.label, document.currency());
            let money = money.filter(|money| money.value >= 1e4);
            labelled.extend(money.map(|money| Sum { field, words: money.words(), money, clause }));
        }
    }
    let is_listed = corpus.is_listed();
    // A listed company's financing is no funding round, unless it is one of its early years.
    clauses.retain(|clause| !is_listed || (!clause.document.own && stage(clause.text).is_some()));
    let mut sums: Vec<Sum> =
        clauses.iter().flat_map(|it| sums(corpus, it)).chain(labelled).collect();
    // A listed company's old private valuation would pass for its worth today.
    sums.retain(|sum| sum.field != Field::Valuation || !is_listed);
    // A data set's row may be years old, where a page is kept up to date.
    sums.sort_by_key(|Sum { clause, .. }| {
        let when = clause.period.map(|period| (period.year(), period.day()));
        (Reverse(when), clause.document.kind == SourceType::Dataset)
    });
    let mut drafts = Vec::new();
    for (field, limit) in SHOWN {
        let mut seen = BTreeSet::new();
        let values = sums.iter().filter(|sum| sum.field == field && seen.insert(sum.money.words()));
        drafts.extend(values.take(limit).map(|sum| draft(corpus, sum)));
    }
    let told = clauses.into_iter().map(|clause| (investors::named(clause.text), clause));
    let mut seen = BTreeSet::new();
    let lists = told.chain(backers).filter_map(|(mut names, clause)| {
        names.retain(|name| !corpus.names(name) && seen.insert(name.to_lowercase()));
        names.truncate(NAMES_IN_A_LIST);
        let (all, when) = (list(&names), stated::when(clause.period));
        let text = format!("{} investors include {all}{when}.", corpus.possessive());
        let facts = names.iter().map(|name| Value::text(Field::Investor, name));
        let draft = Draft::new(Topic::KeyInvestors, text, clause.evidence).facts(facts);
        (!names.is_empty()).then(|| draft.dated(clause.period.and_then(Period::day)))
    });
    drafts.into_iter().chain(lists.take(3)).collect()
}

fn sums<'c>(corpus: &Corpus, clause: &Clause<'c>) -> Vec<Sum<'c>> {
    let sum = |amount: stated::Amount| {
        let field = amounts::field(corpus, clause, &amount)?;
        let words = stated::hedge(amount.before) + &amount.money.words();
        Some(Sum { field, money: amount.money, words, clause: clause.clone() })
    };
    let amounts = stated::amounts(clause.text, clause.document.currency());
    let mut sums: Vec<Sum> = amounts.into_iter().filter_map(sum).collect();
    // A second round in one clause would be given the first one's stage and lead.
    let mut rounds = 0;
    sums.retain(|sum| sum.field != Field::FundingRound || std::mem::replace(&mut rounds, 1) == 0);
    sums
}

fn stage(text: &str) -> Option<&str> {
    Some(pattern!(r"\b(?:[Ss]eries [A-K]|(?:[Pp]re-)?[Ss]eed)\b").find(text)?.as_str())
}

fn draft(corpus: &Corpus, Sum { field, money, words, clause }: &Sum) -> Draft {
    let (name, when) = (corpus.name(), stated::when(clause.period));
    let month = clause.period.map(stated::to_month);
    let fact = Value::money(*field, money.value, &money.currency).period(month);
    let claim = |topic, text: String| {
        Draft::new(topic, text, clause.evidence.clone()).dated(clause.period.and_then(Period::day))
    };
    let (topic, says) = match field {
        Field::TotalFunding if month.is_none() => (Topic::TotalRaised, " has raised a total of"),
        Field::TotalFunding => (Topic::TotalRaised, " had raised a total of"),
        Field::Valuation => (Topic::LastValuation, " was valued at"),
        Field::Arr => (Topic::Revenue, "’s annual recurring revenue was"),
        _ => {
            let (round, text) = round(corpus, clause, money);
            let fact = round.round.iter().fold(fact, Value::qualifier);
            let draft = claim(Topic::FundingRounds, format!("{name} raised {words}{text}."));
            return draft.fact(fact).detail(Detail::Round(round));
        }
    };
    claim(topic, format!("{name}{says} {words}{when}.")).fact(fact)
}

/// A round's particulars, and the words that give them after its amount.
fn round(corpus: &Corpus, clause: &Clause, raised: &Money) -> (Round, String) {
    let worth = sums(corpus, clause).into_iter().find(|sum| sum.field == Field::Valuation);
    let lead = clause.text.cut("led by").map(|(_, rest)| firms::leading(rest));
    let round = Round {
        round: stage(clause.text).map(str::to_owned),
        amount: raised.words(),
        date: clause.period.map(|period| stated::to_month(period).words()),
        lead_investor: lead.and_then(|names| names.into_iter().next()),
        valuation: worth.map(|sum| sum.words),
    };
    let is_reported = clause.period == clause.document.date.map(Period::Date);
    let dated = if is_reported { "as reported in" } else { "in" };
    let parts = [
        round.round.as_ref().map(|stage| format!(" in a {stage} round")),
        round.lead_investor.as_ref().map(|lead| format!(", led by {lead}")),
        round.valuation.as_ref().map(|worth| format!(", at a valuation of {worth}")),
        Some(round.date.as_ref().map_or(stated::when(None), |date| format!(", {dated} {date}"))),
    ];
    (round, parts.into_iter().flatten().collect())
}
