//! One round of funding.

use briefwire_schemas::{Detail, Field, Round, Topic};
use briefwire_text::quantity::format_money;

use super::{Clause, captured, total_raised, valuation};
use crate::draft::{Draft, Value, month};
use crate::names;
use crate::pattern::pattern;
use crate::reading::Corpus;

/// The round's year and amount, by which rounds are ordered and told apart, and its claim.
pub(super) fn read(corpus: &Corpus, said: &Clause) -> Option<(Option<i32>, String, Draft)> {
    let Clause { text, date, year, .. } = *said;
    let (value, currency) = captured(
        pattern!(
            r"(?i)\b(?:raised|raises|closed|secured|announced|announces|completed",
            r"|received) (?:(?:that )?(?:it|we) ha(?:s|ve) (?:raised|closed|secured) |the clos(?:e|ing) of )?",
            r"(?:an? |its |our |another |an additional )?(?:over |more than )?(<MONEY>)"
        ),
        text,
    )?;
    let stage = pattern!(r"\b[Ss]eries [A-K]\b|\b(?:pre-)?[Ss]eed\b")
        .find(text)
        .map(|stage| stage.as_str());
    let is_round =
        stage.is_some() || pattern!(r"(?i)\b(?:round|funding|financing|led by)\b").is_match(text);
    if !is_round
        || total_raised(text).is_some_and(|(total, _)| total == value)
        || pattern!(r"(?i)\bfund\b|\bIPO\b|public offering").is_match(text)
    {
        return None;
    }

    let amount = format_money(value, &currency);
    let lead = text
        .split_once("led by ")
        .and_then(|(_, rest)| names::leading_names(rest).into_iter().next());
    let worth = valuation(corpus, text).map(|(value, currency)| format_money(value, &currency));
    let dated = date.map(month).or(year.map(|year| year.to_string()));
    let clause = |before: &str, part: Option<&str>, after: &str| {
        part.map(|part| format!("{before}{part}{after}")).unwrap_or_default()
    };
    let words = format!(
        "{} raised {amount}{}{}{}{}.",
        corpus.name(),
        clause(" in a ", stage, " round"),
        clause(" in ", dated.as_deref(), ""),
        clause(", led by ", lead.as_deref(), ""),
        clause(", at a valuation of ", worth.as_deref(), ""),
    );
    let period =
        date.map(|date| date.format("%Y-%m").to_string()).or(year.map(|year| year.to_string()));
    let fact = Value::money(Field::FundingRound, value, &currency).period(period);
    let detail = Round {
        round: stage.map(str::to_owned),
        amount: amount.clone(),
        date: dated,
        lead_investor: lead,
        valuation: worth,
    };
    let draft = Draft::new(Topic::FundingRounds, words, said.evidence.clone())
        .fact(match stage {
            Some(stage) => fact.qualifier(stage),
            None => fact,
        })
        .detail(Detail::Round(detail))
        .dated(date);
    Some((year, amount, draft))
}
