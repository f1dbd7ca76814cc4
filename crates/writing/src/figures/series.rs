//! The group's own figures over time.

use std::cmp::Reverse;

use briefwire_domain::Field;

use super::{Figure, Trend};
use crate::fact_base::FactBase;

impl<'a> FactBase<'a> {
    fn of_group(&self, field: Field) -> Vec<Figure<'a>> {
        let mut figures = self.figures(field);
        figures.retain(|figure| figure.qualifier().is_empty());
        figures
    }

    /// The newest value, whatever its period.
    pub fn figure(&self, field: Field) -> Option<Figure<'a>> {
        let current = self.of_group(field).into_iter().filter(|figure| figure.fact.current);
        current.rev().max_by_key(|figure| self.date_of(*figure))
    }

    /// A result for each period of so many months, newest first.
    pub fn results(&self, field: Field, months: u8) -> Vec<Trend<'a>> {
        let all = self.of_group(field);
        let mut wanted = all.clone();
        wanted.retain(|figure| {
            figure.fiscal_period().is_some_and(|fiscal_period| fiscal_period.months == months)
        });
        wanted.sort_by_key(|figure| Reverse(figure.fiscal_period()));
        wanted.dedup_by_key(|figure| figure.fiscal_period());
        wanted.into_iter().map(|now| self.year_on_year(now, &all)).collect()
    }

    /// A balance for each day, newest first; or for each period, if the newest bear no day.
    pub fn balances(&self, field: Field) -> Vec<Trend<'a>> {
        let (dated, other): (Vec<_>, Vec<_>) =
            self.of_group(field).into_iter().partition(|figure| figure.day().is_some());
        let newest = |all: &[Figure]| all.iter().filter_map(|it| Some(it.period?.year())).max();
        let mut all = if newest(&other) > newest(&dated) { other } else { dated };
        let time = |figure: &Figure| (figure.day(), figure.fiscal_period());
        all.retain(|figure| time(figure) != (None, None));
        all.sort_by_key(|figure| Reverse(time(figure)));
        all.dedup_by_key(|figure| time(figure));
        all.iter().map(|now| self.year_on_year(*now, &all)).collect()
    }

    /// The latest full year.
    pub fn year(&self, field: Field) -> Option<Trend<'a>> {
        self.results(field, 12).first().copied()
    }

    /// The latest quarter or half, if it came after the latest full year.
    pub fn since_year(&self, field: Field, months: u8) -> Option<Trend<'a>> {
        let year = |trend: Trend| trend.now.fiscal_period().map(|fiscal_period| fiscal_period.year);
        let latest = self.results(field, months).first().copied();
        latest.filter(|latest| year(*latest) > self.year(field).and_then(year))
    }

    /// The later of those two; the quarter if they end together.
    pub fn interim(&self, field: Field) -> Option<Trend<'a>> {
        let both = [6, 3].into_iter().filter_map(|months| self.since_year(field, months));
        both.max_by_key(|trend| trend.now.fiscal_period().map(|it| (it.year, it.last_month)))
    }

    /// The newest balance, or the result of the latest year, or else of a part of one.
    pub fn latest(&self, field: Field) -> Option<Trend<'a>> {
        let dated = match field {
            _ if field.is_flow() => self.year(field).or_else(|| self.interim(field)),
            _ if field.is_balance() => self.balances(field).first().copied(),
            _ => None,
        };
        dated.or_else(|| self.figure(field).map(Trend::alone))
    }

    /// Revenue, or what stands for it at a bank that prints no total.
    pub fn top_line(&self) -> Field {
        let has = |field| !self.facts(field).iter().all(|fact| fact.qualifier.is_some());
        if !has(Field::Revenue) && has(Field::NetInterestIncome) {
            Field::NetInterestIncome
        } else {
            Field::Revenue
        }
    }

    /// A profit as a percentage of the same period's revenue, with that revenue. A profit above
    /// revenue comes from gains outside it, and is no margin.
    pub fn margin(&self, profit: Figure) -> Option<(f64, Figure<'a>)> {
        let revenue = self
            .of_group(Field::Revenue)
            .into_iter()
            .find(|revenue| revenue.is_like(profit) && revenue.period == profit.period)?;
        (revenue.value > 0.0 && profit.value <= revenue.value)
            .then(|| (profit.value / revenue.value * 100.0, revenue))
    }
}
