//! Funding rounds, the total raised, valuation, investors and recurring revenue.

mod amounts;
mod clauses;
mod investors;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_schemas::{Detail, Field, Round, Topic};
use briefwire_text::pattern;
use briefwire_text::period::Period;

use crate::draft::{Draft, Value};
use crate::phrases::Words;
use crate::reading::Corpus;
use crate::{firms, records, stated};
use amounts::Sum;
use clauses::Clause;

const ROUNDS_SHOWN: usize = 5;
/// The newest value of a sum, and the one before it.
const VALUES_SHOWN: usize = 2;

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let labelled = records::labelled(corpus);
    let mut clauses = clauses::all(corpus);
    // A profile's line on one round names no company, as the whole page is about one.
    clauses.extend(labelled.iter().filter(|value| value.is(&["fundinground"])).map(|value| {
        let (document, text) = (value.document, value.item.span.of(value.document.text));
        Clause { document, text, period: stated::period(text), evidence: value.evidence() }
    }));
    let is_listed = corpus.is_listed();
    // A listed company's financing is no funding round, unless it is one of its early years.
    clauses.retain(|clause| !is_listed || (!clause.document.own && stage(clause.text).is_some()));
    let (mut rounds, mut sums, mut backers) = (Vec::new(), Vec::new(), Vec::new());
    for clause in &clauses {
        let found = amounts::in_clause(corpus, clause);
        backers.push(investors::in_clause(clause));
        if let Some(raised) = found.iter().find(|sum| sum.field == Field::FundingRound) {
            let worth = found.iter().find(|sum| sum.field == Field::Valuation);
            if rounds.iter().all(|(_, money, _)| *money != raised.money) {
                let draft = round(corpus, clause, raised, worth);
                rounds.push((recency(clause.period), raised.money.clone(), draft));
                backers.extend(investors::welcomed(clause));
            }
        }
        sums.extend(found);
    }
    sums.extend(labelled.iter().filter_map(amounts::labelled));
    backers.extend(labelled.iter().filter_map(investors::labelled));
    rounds.sort_by_key(|(recency, ..)| *recency);
    let mut drafts: Vec<_> =
        rounds.into_iter().take(ROUNDS_SHOWN).map(|(.., draft)| draft).collect();
    // A listed company's old private valuation would pass for its worth today.
    sums.retain(|sum| sum.field != Field::Valuation || !is_listed);
    sums.sort_by_key(|sum| (recency(sum.period), sum.in_data_set));
    for field in [Field::TotalFunding, Field::Valuation, Field::Arr] {
        let mut seen = BTreeSet::new();
        let values = sums.iter().filter(|sum| sum.field == field && seen.insert(sum.money.words()));
        drafts.extend(values.take(VALUES_SHOWN).map(|sum| total(corpus.name(), sum)));
    }
    drafts.extend(investors::drafts(corpus, backers));
    drafts
}

/// Sorts the newest first, and the undated last.
fn recency(period: Option<Period>) -> impl Ord + Copy {
    Reverse(period.map(|period| (period.year(), stated::day(period))))
}

fn stage(text: &str) -> Option<&str> {
    Some(pattern!(r"\b(?:[Ss]eries [A-K]|(?:[Pp]re-)?[Ss]eed)\b").find(text)?.as_str())
}

fn fact(sum: &Sum) -> Value {
    Value::money(sum.field, sum.money.value, &sum.money.currency)
        .period(sum.period.map(stated::to_month))
}

fn round(corpus: &Corpus, clause: &Clause, raised: &Sum, worth: Option<&Sum>) -> Draft {
    let lead = clause.text.cut("led by").map(|(_, rest)| firms::leading(rest));
    let round = Round {
        round: stage(clause.text).map(str::to_owned),
        amount: raised.money.words(),
        date: clause.period.map(|period| stated::to_month(period).words()),
        lead_investor: lead.and_then(|names| names.into_iter().next()),
        valuation: worth.map(|sum| format!("{}{}", sum.hedge, sum.money.words())),
    };
    let part = |before: &str, part: &Option<String>, after: &str| {
        part.as_ref().map(|part| format!("{before}{part}{after}")).unwrap_or_default()
    };
    let when = match (&round.date, clause.period == clause.document.date.map(Period::Date)) {
        (Some(date), true) => format!(", as reported in {date}"),
        (Some(date), false) => format!(", in {date}"),
        (None, _) => stated::when(None),
    };
    let text = format!(
        "{} raised {}{}{}{}{}{}.",
        corpus.name(),
        raised.hedge,
        round.amount,
        part(" in a ", &round.round, " round"),
        part(", led by ", &round.lead_investor, ""),
        part(", at a valuation of ", &round.valuation, ""),
        when,
    );
    let fact = round.round.iter().fold(fact(raised), Value::qualifier);
    Draft::new(Topic::FundingRounds, text, clause.evidence.clone())
        .fact(fact)
        .detail(Detail::Round(round))
        .dated(clause.period.and_then(stated::day))
}

fn total(name: &str, sum: &Sum) -> Draft {
    let (topic, says) = match sum.field {
        Field::TotalFunding if sum.period.is_none() => {
            (Topic::TotalRaised, " has raised a total of")
        }
        Field::TotalFunding => (Topic::TotalRaised, " had raised a total of"),
        Field::Valuation => (Topic::LastValuation, " was valued at"),
        _ => (Topic::Revenue, "’s annual recurring revenue was"),
    };
    let text =
        format!("{name}{says} {}{}{}.", sum.hedge, sum.money.words(), stated::when(sum.period));
    Draft::new(topic, text, sum.evidence.clone())
        .fact(fact(sum))
        .dated(sum.period.and_then(stated::day))
}
