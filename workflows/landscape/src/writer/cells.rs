//! One company's row of the comparison table.

use std::collections::BTreeMap;

use briefwire_domain::comparison::{Cell, Metric};
use briefwire_domain::{Field, Sentence, Topic};
use briefwire_evidence::Checker;
use briefwire_text::period::Period;
use briefwire_text::prose::has_word;
use briefwire_writing::compose::{AMBITIONS, points, restate};
use briefwire_writing::fact_base::{FactBase, month_and_year, period};
use briefwire_writing::figures::{Figure, percent};
use briefwire_writing::wording::uncapitalised;
use chrono::{Months, NaiveDate};

pub const REVENUE: &str = "yearly revenue";

/// A cell, and the same as a sentence that names the company.
pub struct Entry {
    pub cell: Cell,
    pub prose: Sentence,
}

pub fn row(fact_base: &FactBase, checker: &Checker) -> BTreeMap<Metric, Entry> {
    let builder = RowBuilder { fact_base, checker };
    let entry = |metric: &Metric| match metric {
        Metric::Scale => builder.scale(),
        Metric::Growth => builder.growth(),
        Metric::Margin => builder.margin(),
        Metric::Headcount => {
            builder.amount("employees", fact_base.figure(Field::Employees)?, " employees", "had")
        }
        Metric::Funding => builder.funding(),
        Metric::Pricing => builder.pricing(),
        Metric::Positioning => builder.positioning(),
    };
    Metric::ALL.iter().filter_map(|metric| Some((*metric, entry(metric)?))).collect()
}

struct RowBuilder<'a> {
    fact_base: &'a FactBase<'a>,
    checker: &'a Checker<'a>,
}

impl RowBuilder<'_> {
    fn scale(&self) -> Option<Entry> {
        let fact_base = self.fact_base;
        let yearly = |field| fact_base.year(field).map(|year| year.now);
        let newest = |field| fact_base.figure(field);
        let sizes = [
            (REVENUE, yearly(Field::Revenue), " of revenue"),
            ("net interest income", yearly(Field::NetInterestIncome), " of net interest income"),
            ("annual recurring revenue", newest(Field::Arr), " of annual recurring revenue"),
            ("revenue for no full year", newest(Field::Revenue), " of revenue"),
            ("users", newest(Field::Users), " users"),
            ("customers", newest(Field::Customers), " customers"),
        ];
        sizes
            .into_iter()
            .find_map(|(measure, figure, words)| self.amount(measure, figure?, words, "had"))
    }

    fn funding(&self) -> Option<Entry> {
        let of = |measure, field, words| {
            self.amount(measure, self.fact_base.figure(field)?, words, "has")
        };
        of("funding raised", Field::TotalFunding, " raised")
            .or_else(|| of("the last round", Field::FundingRound, " in its last round"))
            .or_else(|| of("valuation", Field::Valuation, " in valuation"))
    }

    fn growth(&self) -> Option<Entry> {
        let top = self.fact_base.top_line();
        let year = self.fact_base.year(top).filter(|year| year.change().is_some());
        let trend = year.or_else(|| self.fact_base.interim(top))?;
        let subject = self.fact_base.measure(top);
        let (change, rate) = trend.change().zip(trend.rate())?;
        // A chart must show the rate that the cell does.
        let change =
            rate.trim_end_matches('%').parse::<f64>().map_or(change, |it| it.copysign(change));
        let (short, verb) = if change < 0.0 { ("Down", "fell") } else { ("Up", "rose") };
        let cited = self.fact_base.retold(&subject, trend, String::new());
        let texts = (
            format!("{short} {rate}"),
            format!("{}’s {} {verb} {rate}", self.fact_base.name(), uncapitalised(&subject)),
        );
        let measure = match trend.now.fiscal_period()?.months {
            _ if top != Field::Revenue => "growth in net interest income",
            3 => "a quarter's growth on the year",
            6 => "a half's growth on the year",
            _ => "a year's growth",
        };
        self.entry(measure, trend.now, (change, Some("%")), cited, texts)
    }

    fn margin(&self) -> Option<Entry> {
        let (fact_base, name) = (self.fact_base, self.fact_base.name());
        let net = fact_base.year(Field::NetIncome)?.now;
        let (margin, cited) = fact_base.stated_margin(net)?;
        let share = percent(margin);
        let texts = if margin < 0.0 {
            (
                format!("Loss of {share} of revenue"),
                format!("{name}’s net loss was {share} of revenue"),
            )
        } else {
            (share.clone(), format!("{name}’s net margin was {share}"))
        };
        self.entry("net margin", net, (margin, Some("%")), cited, texts)
    }

    fn pricing(&self) -> Option<Entry> {
        let plans = self.fact_base.prices().into_iter().map(|plan| plan.now);
        let paid = Vec::from_iter(plans.filter(|plan| plan.value > 0.0));
        let low = *paid.first()?;
        let high = paid
            .iter()
            .rfind(|plan| plan.fact.full_unit() == low.fact.full_unit() && plan.value > low.value);
        let mut cited = restate(self.fact_base.claim(&low.fact.claim)?);
        cited.claims.extend(high.map(|it| it.claim()));
        let entry = format!("{}{} for {}", low.amount(), low.cadence(), low.qualifier());
        let top = high
            .map(|it| format!(", and {} for {}", it.amount(), it.qualifier()))
            .unwrap_or_default();
        let texts = (format!("{entry}{top}"), format!("{} listed {entry}", self.fact_base.name()));
        let measure = format!("the cheapest paid plan{}", low.cadence());
        self.entry(&measure, low, (low.value, low.fact.full_unit().as_deref()), cited, texts)
    }

    fn positioning(&self) -> Option<Entry> {
        let topics = [Topic::PositioningStatement, Topic::ProductOverview, Topic::TargetMarket]
            .map(|topic| (topic, 1));
        let [mut stated] = points(self.fact_base, [&topics]);
        stated.sort_by_key(|it| has_word(&it.text, AMBITIONS));
        let sentence =
            stated.into_iter().find(|it| self.fact_base.check(it, self.checker).is_ok())?;
        let as_of = self.fact_base.date(self.fact_base.claim(sentence.claims.first()?)?);
        let (measure, period) = ("positioning".to_owned(), as_of.map(month_and_year));
        let cell =
            Cell { sentence, measure, value: None, unit: None, period, as_of, flags: Vec::new() };
        Some(Entry { prose: cell.sentence.clone(), cell })
    }

    fn amount(&self, measure: &str, figure: Figure, words: &str, verb: &str) -> Option<Entry> {
        let cited = restate(self.fact_base.claim(&figure.fact.claim)?);
        let text = format!("{}{words}", figure.amount());
        let prose = format!("{} {verb} {text}", self.fact_base.name());
        let amount = (figure.value, figure.fact.unit.as_deref());
        self.entry(measure, figure, amount, cited, (text, prose))
    }

    /// Dates the texts by the figure's period, or else by its source, as far as the check allows.
    fn entry(
        &self,
        measure: &str,
        figure: Figure,
        (value, unit): (f64, Option<&str>),
        cited: Sentence,
        (short, prose): (String, String),
    ) -> Option<Entry> {
        let published = self.fact_base.date_of(figure);
        let own = figure
            .when()
            .map(|when| (figure.during(), Some(when), self.end_of(figure).or(published)));
        let of_source = published.map(|date| {
            (format!(" as of {}", month_and_year(date)), Some(month_and_year(date)), published)
        });
        let mut datings = own.into_iter().chain(of_source).chain([(String::new(), None, None)]);
        datings.find_map(|(during, period, as_of)| {
            let sentence = Sentence { text: format!("{short}{during}"), ..cited.clone() };
            let prose = Sentence { text: format!("{prose}{during}."), ..cited.clone() };
            self.fact_base.check(&sentence, self.checker).ok()?;
            let (measure, value, unit) = (measure.to_owned(), Some(value), unit.map(str::to_owned));
            let cell = Cell { sentence, measure, value, unit, period, as_of, flags: Vec::new() };
            Some(Entry { prose, cell })
        })
    }

    /// None for a fiscal period of a company whose calendar is unknown.
    fn end_of(&self, figure: Figure) -> Option<NaiveDate> {
        let target = self.fact_base.target;
        let month_end = |year, month, months_early| {
            let first =
                NaiveDate::from_ymd_opt(year, month, 1)?.checked_add_months(Months::new(1))?;
            first.checked_sub_months(Months::new(months_early))?.pred_opt()
        };
        let shift = i32::from(target.names_fiscal_year_by_start);
        let fiscal =
            |year: i32, early| month_end(year + shift, target.fiscal_year_end_month?, early);
        match period(figure.fact)? {
            Period::Date(date) => Some(date),
            Period::Month(year, month) => month_end(year, month, 0),
            Period::Year(year) => month_end(year, 12, 0),
            Period::FiscalYear(year) => fiscal(year, 0),
            Period::Half(year, half) => fiscal(year, 6 * 2_u32.saturating_sub(half.into())),
            Period::Quarter(year, quarter) => {
                fiscal(year, 3 * 4_u32.saturating_sub(quarter.into()))
            }
        }
    }
}
