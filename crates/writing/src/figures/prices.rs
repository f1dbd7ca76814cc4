//! List prices, each with its last earlier one.

use briefwire_domain::Field;

use super::{Figure, Trend, distinct};
use crate::fact_base::FactBase;

impl<'a> FactBase<'a> {
    /// The plans of the newest price list, cheapest first, each with its last earlier price.
    pub fn prices(&self) -> Vec<Trend<'a>> {
        let mut all = self.figures(Field::Price);
        all.retain(|price| !price.qualifier().is_empty() && price.currency().is_some());
        let source =
            |price: &Figure| Some(&self.claim(&price.fact.claim)?.evidence.first()?.source);
        let plans = |of: &Figure| all.iter().filter(|price| source(price) == source(of)).count();
        // A plan that a newer list dropped is still the newest of its name, so go by the list.
        let current = || all.iter().rev().filter(|price| price.fact.current);
        let Some(list) = current().max_by_key(|p| (plans(p) > 1, self.date_of(**p), plans(p)))
        else {
            return Vec::new();
        };
        let mut listed = distinct(current().rev().copied().filter(|p| source(p) == source(list)));
        listed.sort_by(|a, b| a.value.total_cmp(&b.value));
        let earlier = |now: Figure<'a>| {
            let is_earlier =
                |p: &Figure| self.date_of(*p).is_some_and(|d| Some(d) < self.date_of(now));
            let same_plan = all.iter().copied().filter(|price| price.is_like(now));
            same_plan.filter(is_earlier).max_by_key(|price| self.date_of(*price))
        };
        listed.into_iter().map(|now| Trend { now, before: earlier(now) }).collect()
    }
}
