//! What a price is paid for, and how often.

use briefwire_domain::Field;
use briefwire_text::phrases::{Phrases, Words};

use crate::draft::Value;
use crate::stated::Money;

const PEOPLE: Phrases = "user|seat|member|person|agent|editor|licence|license";
const MONTHS: Phrases = "mo|mth|month|monthly|monthlyprice|pricepermonth|pricemonthly";
const YEARS: Phrases = "yr|year|yearly|annum|annual|annually|annualprice";
const BILLING: Phrases = "billed|paid|paying";

#[derive(Default)]
pub(super) struct Cadence {
    /// Such as `["user", "month"]`.
    pub per: Vec<String>,
    /// "for 5 users", where the price covers several.
    covers: Option<String>,
    billed_annually: bool,
}

impl Cadence {
    pub fn read(text: &str) -> Self {
        let text = text.replace('_', " ");
        let billing = text.cut(BILLING);
        let billed_annually = billing.is_some_and(|(_, how)| how.opens_with(YEARS));
        let text = billing.map_or(text.clone(), |(before, how)| {
            format!("{before} {}", how.after(YEARS).or(how.after(MONTHS)).unwrap_or(how))
        });
        // Any other unit is kept as it stands: without it the price would read as a flat fee.
        let mut units = text.places("per|/").filter_map(|per| {
            let unit = text.around(per).1.until("per|/|,|.|(|when|for|and|with");
            let words =
                unit.split(' ').take(if unit.starts_with(char::is_numeric) { 2 } else { 1 });
            let is_other = !unit.is_empty() && !unit.opens_with(MONTHS) && !unit.opens_with(YEARS);
            is_other.then(|| words.collect::<Vec<_>>().join(" "))
        });
        let who = text.has(PEOPLE).then(|| "user".to_owned()).or_else(|| units.next());
        let first = |words| text.places(words).next();
        let when = [(first(MONTHS), "month"), (first(YEARS), "year")];
        let when =
            when.into_iter().filter(|(at, _)| at.is_some()).min().map(|(_, unit)| unit.to_owned());
        let covers = text.cut("for").and_then(|(_, rest)| {
            let (count, _) = rest.cut("users|seats")?;
            let is_count = count.past("up to").parse::<u32>().is_ok();
            is_count.then(|| format!("for {count} users"))
        });
        Self { per: who.into_iter().chain(when).collect(), covers, billed_annually }
    }

    /// "per user per month, billed annually".
    pub fn words(&self) -> String {
        let per = self.per.iter().map(|unit| format!("per {unit}"));
        let words: Vec<String> = per.chain(self.covers.clone()).collect();
        words.join(" ") + if self.billed_annually { ", billed annually" } else { "" }
    }

    pub fn fact(&self, money: &Money) -> Value {
        let unit = self.per.iter().fold(money.currency.clone(), |unit, per| unit + "/" + per);
        Value::money(Field::Price, money.value, &unit).basis("list price")
    }
}
