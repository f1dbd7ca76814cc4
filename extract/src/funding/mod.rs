//! Funding rounds, the total raised, valuation, investors and recurring revenue.

mod clauses;
mod investors;
mod rounds;

use briefwire_schemas::{Evidence, Field, SourceType, Topic};
use briefwire_text::quantity::{format_money, table_scale};
use chrono::NaiveDate;

use crate::draft::{Draft, Value, as_of};
use crate::money::{self, first_amount};
use crate::pattern::pattern;
use crate::reading::Corpus;
use crate::records::{self, Labelled};
use clauses::Clause;

const ROUNDS_SHOWN: usize = 5;

/// An amount that is true of a time: the total raised, a valuation, recurring revenue.
struct Amount {
    field: Field,
    money: (f64, String),
    date: Option<NaiveDate>,
    year: Option<i32>,
    /// A row that may be years old, where a page is kept up to date.
    in_data_set: bool,
    evidence: Evidence,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut rounds = Vec::new();
    let mut amounts = Vec::new();
    let mut investors = Vec::new();
    for clause in clauses::all(corpus) {
        rounds.extend(rounds::read(corpus, &clause));
        amounts.extend(said_amounts(corpus, &clause));
        investors
            .extend(investors::named(clause.text).map(|names| (names, clause.evidence.clone())));
    }
    for value in records::labelled(corpus) {
        amounts.extend(labelled_amount(&value));
        if let Some(clause) = clauses::labelled(&value) {
            rounds.extend(rounds::read(corpus, &clause));
            amounts.extend(said_amounts(corpus, &clause));
        }
        if value.is(&[
            "investors",
            "selectinvestors",
            "keyinvestors",
            "leadinvestors",
            "topinvestors",
        ]) {
            let names = value.item.value.split([',', ';']).map(|name| name.trim().to_owned());
            investors.push((
                names.filter(|name| (2..50).contains(&name.len())).collect(),
                value.evidence(),
            ));
        }
    }
    rounds.sort_by_key(|(year, ..)| std::cmp::Reverse(*year));
    let mut seen = std::collections::BTreeSet::new();
    rounds.retain(|(_, amount, _)| seen.insert(amount.clone()));
    let mut drafts: Vec<Draft> =
        rounds.into_iter().take(ROUNDS_SHOWN).map(|(.., draft)| draft).collect();
    let is_listed = corpus.is_listed();
    // A listed company's old private valuation would pass for its worth today.
    amounts.retain(|amount| amount.field != Field::Valuation || !is_listed);
    amounts
        .sort_by_key(|amount| (std::cmp::Reverse((amount.year, amount.date)), amount.in_data_set));
    for field in [Field::TotalFunding, Field::Valuation, Field::Arr] {
        let mut kept: Vec<&Amount> = Vec::new();
        for amount in amounts.iter().filter(|amount| amount.field == field) {
            if kept.len() < 2 && kept.iter().all(|known| known.money != amount.money) {
                kept.push(amount);
            }
        }
        drafts.extend(kept.into_iter().map(|amount| amount.draft(corpus.name())));
    }
    drafts.extend(investors::drafts(corpus, investors));
    drafts
}

fn captured(pattern: &regex::Regex, text: &str) -> Option<(f64, String)> {
    first_amount(pattern.captures(text)?.iter().skip(1).flatten().next()?.as_str())
}

fn total_raised(text: &str) -> Option<(f64, String)> {
    const ABOUT: &str = r"(?:(?:over|more than|about|nearly|approximately|around) )?";
    captured(
        pattern!(
            "(?i)raised a total of ",
            ABOUT,
            "(<MONEY>)|total (?:funding|raised|capital raised|amount raised|investment)",
            "(?: raised)?(?: to date)? (?:to|of|is|at) ",
            ABOUT,
            "(<MONEY>)|raised ",
            ABOUT,
            "(<MONEY>)(?: in (?:funding|venture capital))? ",
            "(?:in total|to date|so far|since|over [a-z\\d]+ rounds)|(<MONEY>) in total funding"
        ),
        text,
    )
    .or_else(|| {
        // "Has raised", with no round named, sums up all of them.
        let one_round = pattern!(
            r"(?i)\b(?:series|seed|round|new|fresh|additional|another|led by|today",
            r"|just|announc\w+)\b"
        );
        captured(pattern!(r"\b(?:has|have|['’]ve) raised ", ABOUT, "(<MONEY>)"), text)
            .filter(|_| !one_round.is_match(text))
    })
}

fn valuation(corpus: &Corpus, text: &str) -> Option<(f64, String)> {
    let named = pattern!(r"valu(?:ing|es|ed) ([A-Z][^,]{1,40}?) at ")
        .captures(text)
        .and_then(|parts| parts.get(1));
    named.is_none_or(|name| corpus.is(name.as_str())).then_some(())?;
    captured(
        pattern!(
            r"(?i)(?:(?:^|\b(?:is|was|are|were|been|now|last|recently|currently) )valued at",
            r"|valu(?:ing|es|ed) (?:it|us|the [a-z]+|(?-i:[A-Z])[^ ,]*(?: (?-i:[A-Z])[^ ,]*)?) at|valuation ",
            r"(?:of|to|is|was|at|reached)) (?:(?:over|more than|about|nearly",
            r"|approximately|around) )?(<MONEY>)|(<MONEY>)(?: (?:post",
            r"|pre)-money)?[ -]valu(?:ation|ed)"
        ),
        text,
    )
}

fn said_amounts(corpus: &Corpus, clause: &Clause) -> Vec<Amount> {
    let recurring = pattern!(
        r"(?:reached|surpassed|crossed|hit|has|had) (?:(?:over|more than",
        r"|about) )?(<MONEY>) (?:in|of) (?:ARR|annual",
        r"(?:ized)? recurring revenue)(?:[.,]| in | as )|(?:^Our|['’]s) ",
        r"(?:total )?(?:ARR|annual recurring revenue) (?:is|was|reached",
        r"|grew to) (<MONEY>)"
    );
    let Clause { text, date, year, .. } = *clause;
    let found = [
        (Field::TotalFunding, total_raised(text)),
        (Field::Valuation, valuation(corpus, text)),
        (Field::Arr, captured(recurring, text)),
    ];
    found
        .into_iter()
        .filter_map(|(field, money)| {
            Some(Amount {
                field,
                money: money?,
                date,
                year,
                in_data_set: false,
                evidence: clause.evidence.clone(),
            })
        })
        .collect()
}

fn labelled_amount(value: &Labelled) -> Option<Amount> {
    let field = match value.item.key.as_str() {
        "valuation" | "lastvaluation" | "latestvaluation" => Field::Valuation,
        "totalfunding" | "totalraised" | "funding" | "fundingtotal" | "totalfundingamount" => {
            Field::TotalFunding
        }
        "arr" => Field::Arr,
        _ => return None,
    };
    let (text, label) = (&value.item.value, &value.item.label);
    let (amount, currency) = first_amount(text)
        .or_else(|| Some((money::count(text)?, money::currency(label)?.to_owned())))?;
    let amount = if amount < 100_000.0 { amount * table_scale(label)? } else { amount };
    let year = value.date.map(|date| chrono::Datelike::year(&date));
    Some(Amount {
        field,
        money: (amount, currency),
        date: value.date,
        year,
        in_data_set: value.document.kind == SourceType::Dataset,
        evidence: value.evidence(),
    })
}

impl Amount {
    fn draft(&self, name: &str) -> Draft {
        let amount = format_money(self.money.0, &self.money.1);
        let when = match (self.date, self.year) {
            (None, Some(year)) => format!(" in {year}"),
            _ => as_of(self.date),
        };
        let (topic, text) = match self.field {
            Field::TotalFunding if when.is_empty() => {
                (Topic::TotalRaised, format!("{name} has raised a total of {amount}."))
            }
            Field::TotalFunding => {
                (Topic::TotalRaised, format!("{name} had raised a total of {amount}{when}."))
            }
            Field::Valuation if when.is_empty() => {
                (Topic::LastValuation, format!("An undated source values {name} at {amount}."))
            }
            Field::Valuation => {
                (Topic::LastValuation, format!("{name} was valued at {amount}{when}."))
            }
            _ => (Topic::Revenue, format!("Annual recurring revenue was {amount}{when}.")),
        };
        let period = self
            .date
            .map(|date| date.format("%Y-%m").to_string())
            .or(self.year.map(|year| year.to_string()));
        Draft::new(topic, text, self.evidence.clone())
            .fact(Value::money(self.field, self.money.0, &self.money.1).period(period))
            .dated(self.date)
    }
}
