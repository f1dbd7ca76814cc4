//! One measure over the fiscal years, where no source puts its values in doubt.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{ClaimId, Draft, Field};

use super::revenue::REPORTED;
use super::{Figure, agreed, figures};

const MAX_YEARS: u16 = 5;

#[derive(Clone)]
pub struct Yearly {
    /// As the company calls its top line.
    pub top_line_name: String,
    pub currency: String,
    pub years: BTreeMap<u16, Year>,
}

#[derive(Clone)]
pub struct Year {
    pub value: f64,
    pub claim: ClaimId,
}

impl Yearly {
    /// `part` is a segment's name, or none for the group. The currency is the one that reaches furthest.
    pub fn of(draft: &Draft, field: Field, part: Option<&str>) -> Option<Self> {
        let year_of =
            |it: &Figure| it.fact.period.as_ref()?.strip_prefix("FY")?.parse::<u16>().ok();
        let mut all = figures(draft, field, &REPORTED);
        all.retain(|it| {
            it.fact.qualifier.as_deref() == part
                && year_of(it).is_some()
                && it.fact.currency().is_some()
        });
        let in_currency = |unit: &str| {
            let own = || all.iter().copied().filter(|it| it.unit == unit);
            let last = own().filter_map(|it| year_of(&it)).max()?;
            let years = (last.saturating_sub(MAX_YEARS - 1)..=last).filter_map(|year| {
                let found = agreed(own().filter(|it| year_of(it) == Some(year)))?;
                Some((year, Year { value: found.value, claim: found.fact.claim.clone() }))
            });
            let named = own().max_by_key(|it| (it.fact.label.is_some(), year_of(it)))?;
            let yearly = Self {
                top_line_name: named.fact.top_line_name(),
                currency: unit.to_owned(),
                years: years.collect(),
            };
            (!yearly.years.is_empty()).then_some(yearly)
        };
        let units = BTreeSet::from_iter(all.iter().map(|it| it.unit));
        units
            .into_iter()
            .filter_map(in_currency)
            .max_by_key(|it| (it.years.keys().next_back().copied(), it.years.len()))
    }
}
