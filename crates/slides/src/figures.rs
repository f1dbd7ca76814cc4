//! What a company's figures show, each as a conclusion with its chart. Code works out every title.

use std::collections::BTreeSet;

use briefwire_domain::{ClaimId, Draft, Field, SectionId};
use briefwire_render::chart::{self, Year, Yearly, number};
use briefwire_text::quantity::format_money;
use briefwire_text::wording::capitalised;

use crate::{Exhibit, Item, Kind, Plot};

const SCALES: [(f64, &str); 4] =
    [(1e12, " trillion"), (1e9, " billion"), (1e6, " million"), (1e3, " thousand")];
/// Segments that miss their total by more overlap, or are not all there.
const SUM_TOLERANCE: f64 = 0.03;
const MOST_SEGMENTS: usize = 7;
const MARGINS: [(Field, &str); 3] = [
    (Field::OperatingIncome, "operating margin"),
    (Field::NetIncome, "net margin"),
    (Field::GrossProfit, "gross margin"),
];

pub struct Figures<'a> {
    draft: &'a Draft,
    top_line: Option<Yearly>,
}

/// The divisor for values up to `largest`, its word, and how many decimals they then need.
pub fn scale_for(largest: f64) -> (f64, &'static str, usize) {
    let (scale, word) = SCALES.into_iter().find(|it| largest >= 2.0 * it.0).unwrap_or((1.0, ""));
    (
        scale,
        word,
        if largest / scale >= 1_000.0 {
            0
        } else if largest / scale >= 10.0 {
            1
        } else {
            2
        },
    )
}

fn percent(share: f64) -> String {
    format!("{}%", number(share * 100.0, usize::from(share.abs() < 0.0995)))
}

fn claims_of<'y>(years: impl IntoIterator<Item = &'y Year>) -> Vec<ClaimId> {
    years.into_iter().map(|it| it.claim.clone()).collect()
}

/// The last year, and the one before it that has a figure.
fn last_two(series: &Yearly) -> Option<[(u16, &Year); 2]> {
    let mut years = series.years.iter().rev().map(|(year, it)| (*year, it));
    let (last, before) = (years.next()?, years.next()?);
    Some([before, last])
}

fn in_money(
    kind: Kind,
    what: &str,
    currency: &str,
    claims: Vec<ClaimId>,
    series: &[&str],
    mut groups: Vec<(String, Vec<Option<f64>>)>,
) -> Plot {
    let largest =
        groups.iter().flat_map(|it| it.1.iter().flatten()).fold(0.0, |most, it| it.abs().max(most));
    let (scale, word, decimals) = scale_for(largest);
    groups.iter_mut().flat_map(|it| it.1.iter_mut().flatten()).for_each(|it| *it /= scale);
    let caption =
        Item { lead: format!("{what},"), ..Item::fact(&format!("{currency}{word}"), claims) };
    Plot {
        kind,
        caption,
        series: series.iter().map(|it| it.to_string()).collect(),
        groups,
        decimals,
        is_percent: false,
        marked: None,
    }
}

/// A year without a figure keeps its place, or the slope would mislead.
fn over_the_years(what: &str, all: &[(&str, &Yearly)]) -> Option<Plot> {
    let first = all.first()?.1;
    let span = *first.years.keys().next()?..=*first.years.keys().next_back()?;
    let of = |year| all.iter().map(move |it| it.1.years.get(&year));
    let groups = Vec::from_iter(
        span.clone()
            .map(|year| (format!("FY{year}"), of(year).map(|it| Some(it?.value)).collect())),
    );
    let (names, marked) =
        (Vec::from_iter(all.iter().map(|it| it.0)), (all.len() == 1).then(|| groups.len() - 1));
    Some(Plot {
        marked,
        ..in_money(
            Kind::Trend,
            what,
            &first.currency,
            claims_of(span.flat_map(of).flatten()),
            &names,
            groups,
        )
    })
}

fn trend(name: &str, series: &Yearly) -> Option<Exhibit> {
    let [(earlier, before), (year, now)] = last_two(series)?;
    let (money, change) =
        (|it: &Year| format_money(it.value, &series.currency), now.value / before.value - 1.0);
    let words = match earlier + 1 == year && before.value > 0.0 && now.value > 0.0 {
        true if change.abs() < 0.005 => format!("{name} was level at {} in FY{year}", money(now)),
        true => format!(
            "{name} {} {} to {} in FY{year}",
            if change > 0.0 { "rose" } else { "fell" },
            percent(change.abs()),
            money(now)
        ),
        false => format!(
            "{name} went from {} in FY{earlier} to {} in FY{year}",
            money(before),
            money(now)
        ),
    };
    Some(Exhibit {
        title: Item::fact(&words, claims_of([before, now])),
        plot: over_the_years(name, &[(name, series)])?,
    })
}

impl<'a> Figures<'a> {
    pub fn of(draft: &'a Draft) -> Self {
        // A bank may print no total.
        let interest = || {
            Some(Yearly {
                top_line_name: "Net interest income".to_owned(),
                ..Yearly::of(draft, Field::NetInterestIncome, None)?
            })
        };
        Self { draft, top_line: Yearly::of(draft, Field::Revenue, None).or_else(interest) }
    }

    /// In the top line's currency.
    fn series(&self, field: Field, part: Option<&str>) -> Option<Yearly> {
        Yearly::of(self.draft, field, part)
            .filter(|it| self.top_line.as_ref().is_none_or(|top| top.currency == it.currency))
    }

    pub fn top_line(&self) -> Option<Exhibit> {
        self.top_line.as_ref().and_then(|it| trend(&it.top_line_name, it))
    }

    pub fn segment_names(&self) -> BTreeSet<&'a str> {
        self.draft
            .facts
            .iter()
            .filter(|it| it.field == Field::SegmentRevenue)
            .filter_map(|it| it.qualifier.as_deref())
            .collect()
    }

    pub fn segment(&self, name: &str) -> Option<Exhibit> {
        trend(&format!("Revenue from {name}"), &self.series(Field::SegmentRevenue, Some(name))?)
    }

    /// Two on one scale, so that they can be compared.
    pub fn segments(&self, names: [&str; 2]) -> Option<Exhibit> {
        let [one, other] = names.map(|it| self.series(Field::SegmentRevenue, Some(it)));
        let both = [(names[0], &one?), (names[1], &other?)];
        let year = both[0].1.years.keys().next_back()?;
        let moved = |(name, series): (&str, &Yearly)| {
            let (before, now) = (series.years.get(&(year - 1))?, series.years.get(year)?);
            let verb = if now.value >= before.value { "gained" } else { "lost" };
            let amount = format_money((now.value - before.value).abs(), &series.currency);
            Some(format!("{name} {verb} {amount}"))
        };
        let words = format!("{} of revenue in FY{year}, and {}", moved(both[0])?, moved(both[1])?);
        let plot = over_the_years("Revenue by segment", &both)?;
        Some(Exhibit { title: Item::fact(&words, plot.caption.claims.clone()), plot })
    }

    /// The one that `words` name, or else the first that the sources give.
    pub fn margin(&self, words: &str) -> Option<Exhibit> {
        let mut margins = MARGINS;
        margins.sort_by_key(|it| !words.to_lowercase().contains(it.1));
        margins
            .into_iter()
            .find_map(|(field, name)| self.share_of_revenue(field, &capitalised(name)))
    }

    fn share_of_revenue(&self, field: Field, name: &str) -> Option<Exhibit> {
        let (whole, mut shares) =
            (Yearly::of(self.draft, Field::Revenue, None)?, self.series(field, None)?);
        shares.years.retain(|year, _| whole.years.get(year).is_some_and(|it| it.value > 0.0));
        let claims = claims_of(shares.years.iter().flat_map(|(year, it)| [it, &whole.years[year]]));
        shares.years.iter_mut().for_each(|(year, it)| it.value *= 100.0 / whole.years[year].value);
        let [(earlier, before), (year, now)] = last_two(&shares)?;
        let [from, to] = [before, now].map(|it| number(it.value, 1));
        let words = match from == to {
            true => format!("{name} held at {to}% in FY{year}"),
            false => format!(
                "{name} {} to {to}% in FY{year}, from {from}% in FY{earlier}",
                if now.value > before.value { "rose" } else { "fell" }
            ),
        };
        let span = *shares.years.keys().next()?..=year;
        let groups =
            Vec::from_iter(span.map(|year| {
                (format!("FY{year}"), vec![shares.years.get(&year).map(|it| it.value)])
            }));
        let caption = Item {
            lead: format!("{name},"),
            ..Item::fact(
                &format!("calculated as a share of {}", whole.top_line_name.to_lowercase()),
                claims.clone(),
            )
        };
        let marked = Some(groups.len() - 1);
        let plot = Plot {
            kind: Kind::Trend,
            caption,
            series: vec![name.to_owned()],
            groups,
            decimals: 1,
            is_percent: true,
            marked,
        };
        Some(Exhibit { title: Item::fact(&words, claims), plot })
    }

    /// Those of one year, the largest first. None unless they add up to the top line.
    fn segments_in(&self, year: u16) -> Option<Vec<(&'a str, Year)>> {
        let of = |name| {
            Some((name, self.series(Field::SegmentRevenue, Some(name))?.years.remove(&year)?))
        };
        let mut all = Vec::from_iter(self.segment_names().into_iter().filter_map(of));
        all.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        let (sum, total) = (
            all.iter().map(|it| it.1.value).sum::<f64>(),
            self.top_line.as_ref()?.years.get(&year)?.value,
        );
        (all.len() > 1 && (sum / total - 1.0).abs() <= SUM_TOLERANCE).then_some(all)
    }

    pub fn bridge(&self) -> Option<Exhibit> {
        let top = self.top_line.as_ref()?;
        let [(earlier, before), (year, now)] = last_two(top)?;
        let (old, new, change) =
            (self.segments_in(earlier)?, self.segments_in(year)?, now.value - before.value);
        let step = |(name, it): &(&'a str, Year)| {
            Some((*name, it.value - old.iter().find(|it| it.0 == *name)?.1.value))
        };
        let mut steps: Vec<_> = new
            .iter()
            .map(step)
            .collect::<Option<_>>()
            .filter(|_| old.len() == new.len() && change != 0.0)?;
        steps.sort_by(|a, b| (b.1 * change.signum()).total_cmp(&(a.1 * change.signum())));
        let (&(mover, moved), money) =
            (steps.first().filter(|it| it.1 * change > 0.0)?, |it: f64| {
                format_money(three_digits(it.abs()), &top.currency)
            });
        let (verb, noun) = if change > 0.0 { ("added", "rise") } else { ("lost", "fall") };
        let words = format!(
            "{mover} {verb} the most in FY{year}: {}, against a {noun} of {} in all",
            money(moved),
            money(change)
        );
        let mut sizes = Vec::from_iter(steps.iter().map(|it| it.1.abs()));
        sizes.sort_by(|a, b| b.total_cmp(a));
        let least = sizes.get(MOST_SEGMENTS - 1).copied().unwrap_or_default();
        steps.retain(|it| it.1.abs() >= least || it.0 == mover);
        let rest = change - steps.iter().map(|it| it.1).sum::<f64>();
        steps.extend((rest.abs() > 0.0005 * now.value).then_some(("All else", rest)));
        let total = |year, it: &Year| (format!("FY{year}"), vec![Some(it.value)]);
        let between = steps.into_iter().map(|(name, it)| (name.to_owned(), vec![Some(it)]));
        let groups =
            [total(earlier, before)].into_iter().chain(between).chain([total(year, now)]).collect();
        let claims = claims_of(old.iter().chain(&new).map(|it| &it.1).chain([before, now]));
        let plot = in_money(
            Kind::Bridge,
            &format!("{} and its change by segment", top.top_line_name),
            &top.currency,
            claims.clone(),
            &[&top.top_line_name],
            groups,
        );
        Some(Exhibit { title: Item::fact(&words, claims), plot })
    }

    pub fn mix(&self) -> Option<Exhibit> {
        let top = self.top_line.as_ref()?;
        let (year, total) = top.years.last_key_value()?;
        let all = self.segments_in(*year)?;
        let ((name, largest), line) = (all.first()?, top.top_line_name.to_lowercase());
        let words = format!(
            "{name} is the largest segment, with {} of {line} in FY{year}",
            percent(largest.value / total.value)
        );
        let groups =
            all.iter().map(|(name, it)| (name.to_string(), vec![Some(it.value)])).collect();
        let plot = in_money(
            Kind::Ranking,
            &format!("{} by segment in FY{year}", top.top_line_name),
            &top.currency,
            claims_of(all.iter().map(|it| &it.1)),
            &[&top.top_line_name],
            groups,
        );
        Some(Exhibit {
            title: Item::fact(&words, claims_of([largest, total])),
            plot: Plot { marked: Some(0), ..plot },
        })
    }

    pub fn cash(&self) -> Option<Exhibit> {
        const NAME: &str = "Operating cash flow";
        let cash = self.series(Field::OperatingCashFlow, None)?;
        let [_, (year, made)] = last_two(&cash)?;
        let Some(mut spent) = self
            .series(Field::CapitalExpenditure, None)
            .filter(|it| it.years.contains_key(&year) && made.value > 0.0)
        else {
            return trend(NAME, &cash);
        };
        spent.years.values_mut().for_each(|it| it.value = it.value.abs());
        let (invested, money) =
            (&spent.years[&year], |it: &Year| format_money(it.value, &cash.currency));
        let verb = if made.value >= invested.value { "covered" } else { "fell short of" };
        let words = format!(
            "{NAME} of {} {verb} capital expenditure of {} in FY{year}",
            money(made),
            money(invested)
        );
        let plot = over_the_years(
            "Cash made and invested",
            &[(NAME, &cash), ("Capital expenditure", &spent)],
        )?;
        Some(Exhibit { title: Item::fact(&words, claims_of([made, invested])), plot })
    }

    pub fn prices(&self) -> Option<Exhibit> {
        let chart = chart::of(SectionId::Product, self.draft)?;
        let points = Vec::from_iter(
            chart.groups.iter().filter_map(|it| Some((&it.name, it.points.first()?.as_ref()?))),
        );
        let ((cheapest, low), (dearest, high)) = (points.first()?, points.last()?);
        let claims = Vec::from_iter(
            chart.caption.iter().flat_map(|it| &it.marks.claims).map(|it| it.id.clone()),
        );
        let words =
            format!("{dearest} lists at {}, against {} for {cheapest}", high.label, low.label);
        let unit = String::from_iter(chart.caption.iter().map(|it| it.text.as_str()));
        let plot = Plot {
            kind: Kind::Ranking,
            caption: Item { lead: "List price,".to_owned(), ..Item::fact(&unit, claims.clone()) },
            series: chart.series.clone(),
            groups: points
                .iter()
                .rev()
                .map(|(name, it)| (name.to_string(), vec![Some(it.value)]))
                .collect(),
            decimals: points
                .iter()
                .map(|it| it.1.label.split_once('.').map_or(0, |it| it.1.len()))
                .max()?,
            is_percent: false,
            marked: None,
        };
        Some(Exhibit { title: Item::fact(&words, claims), plot })
    }

    /// The newest year's top line and result, in one sentence.
    pub fn in_a_line(&self, company: &str) -> Option<Item> {
        let top = self.top_line.as_ref()?;
        let (year, now) = top.years.last_key_value()?;
        let (income, money) = (
            self.series(Field::NetIncome, None).and_then(|mut it| it.years.remove(year)),
            |it: f64| format_money(it, &top.currency),
        );
        let line =
            format!("{} of {} in FY{year}", top.top_line_name.to_lowercase(), money(now.value));
        let words = match &income {
            Some(it) => format!(
                "{company} {} {} on {line}",
                if it.value < 0.0 { "lost" } else { "earned" },
                money(it.value.abs())
            ),
            None => format!("{company} had {line}"),
        };
        Some(Item::fact(&words, claims_of(income.iter().chain([now]))))
    }

    /// The newest year's headline figures, for [`crate::Slide::tiles`].
    pub fn headlines(&self) -> Vec<Item> {
        let last = self.top_line.as_ref().and_then(|it| it.years.keys().next_back());
        let tile = |name: &str, series: Option<Yearly>| {
            let series = series?;
            let (year, now) =
                series.years.last_key_value().filter(|it| last.is_none_or(|last| it.0 == last))?;
            let before = series
                .years
                .get(&year.checked_sub(1)?)
                .filter(|it| it.value > 0.0 && now.value > 0.0);
            let change = before.map(|it| now.value / it.value - 1.0).map(|it| {
                format!(", {} {}", if it < 0.0 { "down" } else { "up" }, percent(it.abs()))
            });
            let words = format!("{name} in FY{year}{}", change.unwrap_or_default());
            Some(Item {
                lead: format_money(now.value, &series.currency),
                ..Item::fact(&words, claims_of(before.into_iter().chain([now])))
            })
        };
        let top = self.top_line.as_ref().and_then(|it| tile(&it.top_line_name, Some(it.clone())));
        let others = [
            (Field::OperatingIncome, "Operating income"),
            (Field::NetIncome, "Net income"),
            (Field::OperatingCashFlow, "Operating cash flow"),
        ];
        top.into_iter()
            .chain(
                others.into_iter().filter_map(|(field, name)| tile(name, self.series(field, None))),
            )
            .collect()
    }
}

/// A difference of two rounded figures is no more exact than this.
fn three_digits(value: f64) -> f64 {
    let unit = 10f64.powf(value.max(1.0).log10().floor() - 2.0);
    (value / unit).round() * unit
}
