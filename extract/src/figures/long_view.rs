//! What the SEC's whole record shows beyond the last year's totals.

use briefwire_schemas::Topic;
use briefwire_text::period::Period;
use briefwire_text::quantity::format_money;

use super::{Figure, company_facts};
use crate::draft::{Draft, list};
use crate::reading::Corpus;

/// How many years before the last one are told, for the shape of a trend.
const EARLIER_YEARS: usize = 4;
const SPENDING: [(&str, &str); 2] = [
    ("ResearchAndDevelopmentExpense", "research and development"),
    ("SellingAndMarketingExpense", "selling and marketing"),
];

/// The figures come newest first.
pub(super) fn drafts(corpus: &Corpus, revenue: &[&Figure], results: &[&Figure]) -> Vec<Draft> {
    let (revenue, results) = (years(revenue), years(results));
    let Some(last) = revenue.first() else { return Vec::new() };
    let losses: Vec<_> = results.into_iter().take_while(|year| year.value < 0.0).collect();
    // A brief always sets the last year's revenue against the one before.
    let earlier = revenue.get(2..).unwrap_or_default();
    let drafts = [
        series(Topic::Revenue, "Earlier, revenue was", earlier),
        backlog(corpus, last),
        losses
            .get(1)
            .and_then(|_| series(Topic::FinancialHealthSignals, "The net loss was", &losses)),
        spending(corpus, last),
    ];
    drafts.into_iter().flatten().collect()
}

fn years<'f>(figures: &[&'f Figure]) -> Vec<&'f Figure> {
    let mut years = figures.to_vec();
    years.retain(|figure| matches!(figure.period, Period::FiscalYear(_)));
    years.dedup_by_key(|figure| figure.period);
    years
}

fn series(topic: Topic, opening: &str, years: &[&Figure]) -> Option<Draft> {
    let years: Vec<_> = years.iter().take(EARLIER_YEARS).rev().collect();
    let told = |year: &&&Figure| {
        format!("{} in {}", format_money(year.value.abs(), &year.currency), year.period.words())
    };
    let text = format!("{opening} {}.", list(&years.iter().map(told).collect::<Vec<_>>()));
    let evidence = years.iter().map(|year| year.evidence.clone()).collect();
    (!years.is_empty()).then(|| Draft::citing(topic, text, evidence))
}

fn backlog(corpus: &Corpus, year: &Figure) -> Option<Draft> {
    let (value, evidence) =
        company_facts::beside(corpus, year, "RevenueRemainingPerformanceObligation")?;
    let (amount, day) = (format_money(value, &year.currency), year.end?.format("%-d %B %Y"));
    let text = format!("Remaining performance obligations were {amount} on {day}.");
    Some(Draft::new(Topic::Revenue, text, evidence).dated(year.end))
}

fn spending(corpus: &Corpus, year: &Figure) -> Option<Draft> {
    let line = |(concept, words): (&str, &str)| {
        let (value, evidence) = company_facts::beside(corpus, year, concept)?;
        Some((format!("{words} expense was {}", format_money(value, &year.currency)), evidence))
    };
    let (lines, evidence): (Vec<_>, Vec<_>) = SPENDING.into_iter().filter_map(line).unzip();
    let text = format!("In {}, {}.", year.period.words(), list(&lines));
    let draft = Draft::citing(Topic::FinancialHealthSignals, text, evidence).dated(year.end);
    (!lines.is_empty()).then_some(draft)
}
