//! A quantity with what its sentence, row or record says about it.

use briefwire_schemas::{CELL_SEPARATOR, Span};
use briefwire_text::currency;
use briefwire_text::period::{self, Period};
use briefwire_text::prose::{self, after, before};
use briefwire_text::quantity::{self, Quantity, Unit, table_scale};

use super::timing::{self, When};
use super::{columns, direction};

#[derive(Debug, Clone)]
pub(super) struct Figure {
    /// With its table's scale applied. Its span is within `line`.
    pub quantity: Quantity,
    /// The value as printed, where the table's scale may not apply to it.
    pub unscaled: Option<f64>,
    pub when: Option<When>,
    /// The period that its sentence or document reports on.
    pub latest: Option<Period>,
    /// Whether words or a sign show a gain or rise (true), or a loss or fall (false).
    pub rises: Option<bool>,
    pub is_forecast: bool,
    pub setting: Setting,
    /// The sentence, row or record.
    pub line: String,
    /// Whether a claim's own text states it, and not just a quote.
    pub is_stated: bool,
    /// The sentences before and after a quoted one.
    pub nearby: [String; 2],
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Setting {
    Prose,
    /// In a table or in data, where a bare number takes its meaning from what stands over it.
    Labelled {
        label: String,
        headings: String,
        currency: Option<String>,
        /// The segment that the table or the column is for.
        segment: Option<String>,
    },
}

/// What stands over a quote.
#[derive(Default, Clone)]
pub(super) struct Frame<'a> {
    pub headers: Vec<&'a str>,
    pub headings: Vec<&'a str>,
    pub scales: Vec<&'a str>,
    pub latest: Option<Period>,
    /// The source's reporting currency.
    pub currency: Option<&'a str>,
}

impl Frame<'_> {
    fn currency(&self, line: &str) -> Option<String> {
        let places = self.scales.iter().chain([&line]).chain(&self.headers).chain(&self.headings);
        let in_note = |text: &str| quantity::scale_note(text)?.currency;
        let mut shown =
            places.filter_map(|text| Some(in_note(text).or(currency::find(text).next())?.of(text)));
        shown.find_map(|written| currency::code(written, self.currency)).map(str::to_owned)
    }

    fn is_forecast(&self) -> bool {
        let outlook = pattern!(r"(?i)\b(?:guidance|outlook|forecast|projections)\b");
        let results = pattern!(r"(?i)\b(?:results|report(?:s|ed)|actuals?|raises|announces)\b");
        self.headings
            .last()
            .is_some_and(|h| h.len() <= 60 && outlook.is_match(h) && !results.is_match(h))
    }
}

impl Figure {
    fn new(quantity: Quantity, line: &str, setting: Setting) -> Self {
        Self {
            rises: (quantity.value < 0.0).then_some(false),
            quantity,
            unscaled: None,
            when: None,
            latest: None,
            is_forecast: false,
            setting,
            line: line.to_owned(),
            is_stated: false,
            nearby: Default::default(),
        }
    }

    pub fn written(&self) -> &str {
        self.quantity.span.of(&self.line)
    }

    pub fn left(&self) -> &str {
        before(&self.line, self.quantity.span.0, 240)
    }

    pub fn right(&self) -> &str {
        after(&self.line, self.quantity.span.1, 80)
    }

    /// Negative for a loss, however that is shown.
    pub fn signed(&self) -> f64 {
        let size = self.quantity.value.abs();
        if self.rises == Some(false) { -size } else { size }
    }
}

/// The figures of running text.
pub(super) fn in_text(text: &str) -> Vec<Figure> {
    let sentences = prose::sentences(text);
    sentences.into_iter().flat_map(|span| in_sentence(span.of(text), &Frame::default())).collect()
}

pub(super) fn in_sentence(sentence: &str, frame: &Frame) -> Vec<Figure> {
    let quantities = quantity::find_in(sentence, frame.currency);
    if quantities.is_empty() {
        return Vec::new();
    }
    let marks = timing::marks(sentence);
    let latest = marks.iter().find_map(|(when, _)| when.period()).or(frame.latest);
    let scale = frame.scales.iter().chain([&sentence]).find_map(|note| table_scale(note));
    let read = |(index, quantity): (usize, &Quantity)| {
        let mut figure = Figure::new(quantity.clone(), sentence, Setting::Prose);
        if let Some(scale) = scale.filter(|_| takes_scale(quantity)) {
            figure.unscaled = Some(quantity.value);
            figure.quantity = quantity.times(scale);
        }
        figure.when = timing::period_of(sentence, &marks, &quantities, index);
        figure.latest = latest;
        figure.rises = figure.rises.or_else(|| direction::around(figure.left(), figure.right()));
        figure.is_forecast = frame.is_forecast() || is_forecast(figure.left(), figure.right());
        figure
    };
    quantities.iter().enumerate().map(read).collect()
}

fn takes_scale(quantity: &Quantity) -> bool {
    !quantity.scaled && matches!(quantity.unit, Unit::Currency(_) | Unit::Plain)
}

pub(super) fn in_row(row: &str, frame: &Frame) -> Vec<Figure> {
    let periods = columns::periods(&frame.headers);
    let quantities = with_lookalike_years(row, frame);
    let label = columns::label(row, &quantities);
    let places = columns::place(row, &quantities, &frame.headers, periods.len());
    let whole_table = frame.scales.iter().chain([&label]).find_map(|note| table_scale(note));
    let some_column = frame.headers.iter().find_map(|header| table_scale(header));
    let is_exempt = pattern!(
        r"(?i)per[\s-]share|\b(?:eps|basic|diluted|employees|headcount|stores|number of|count)\b"
    )
    .is_match(label);
    // Some tables date a row, or a group of rows, and not a column.
    let group = frame
        .headings
        .iter()
        .rev()
        .take(2)
        .chain(frame.headers.last())
        .filter(|_| periods.len() <= 1);
    let own_period =
        [&label].into_iter().chain(group).find_map(|words| match timing::marks(words).as_slice() {
            [(when, span)] if *words == label || words.len() <= span.1 - span.0 + 8 => Some(*when),
            _ => None,
        });

    let read = |(quantity, place): (&Quantity, Option<usize>)| {
        let column = columns::header_over(row, quantity.span, &frame.headers);
        let setting = Setting::Labelled {
            label: label.to_owned(),
            headings: frame
                .headings
                .iter()
                .copied()
                .chain(column.map_or(frame.headers.clone(), |cell| vec![cell]))
                .collect::<Vec<_>>()
                .join("\n"),
            currency: frame.currency(row),
            segment: columns::segment(row, quantity.span, &frame.headers),
        };
        let mut figure = Figure::new(quantity.clone(), row, setting);
        let scale = whole_table.or(column.map_or(some_column, table_scale));
        if let Some(scale) = scale.filter(|_| takes_scale(quantity)) {
            let may_be_percent =
                quantity.unit == Unit::Plain && place.is_none() && !periods.is_empty();
            let is_sure =
                (whole_table.is_some() || column.is_some()) && !is_exempt && !may_be_percent;
            figure.unscaled = (!is_sure).then_some(quantity.value);
            figure.quantity = quantity.times(scale);
        }
        let headed = place.and_then(|index| periods.get(index)).copied();
        let beside = pattern!(r"^ \(([^()]+)\)")
            .captures(figure.right())
            .and_then(|note| note[1].parse().ok());
        figure.when = beside.map(|period| When::Named(period, None)).or(headed).or(own_period);
        if place.is_none() && quantity.unit == Unit::Percent && columns::has_changes(&frame.headers)
        {
            figure.rises = Some(quantity.value >= 0.0);
        }
        if figure.when.is_none()
            && !periods.is_empty()
            && quantity.unit != Unit::Percent
            && quantity.span.0 >= label.len()
        {
            // A change between periods is the amount of none of them.
            figure.when = Some(When::Unnamed { months: 0, part: None });
        }
        figure.rises = figure.rises.or_else(|| direction::result_in(label));
        figure.is_forecast = frame.is_forecast()
            || column.into_iter().chain([label]).any(|cell| {
                pattern!(r"(?i)\b(?:guidance|outlook|forecast|projected)\b|[0-9]{{2}}[EF]\b")
                    .is_match(cell)
            });
        figure
    };
    let (short, long): (Vec<_>, Vec<_>) =
        quantities.iter().zip(places).partition(|(quantity, _)| !in_long_cell(row, quantity.span));
    let mut figures: Vec<Figure> = short.into_iter().map(read).collect();
    if !long.is_empty() {
        let in_prose = |figure: &Figure| {
            long.iter().any(|(quantity, _)| quantity.span == figure.quantity.span)
        };
        let undated = |figure| Figure { when: None, ..figure };
        figures
            .extend(in_sentence(row, &Frame::default()).into_iter().filter(in_prose).map(undated));
    }
    figures
}

/// A cell that holds sentences, such as a review, is prose.
fn in_long_cell(row: &str, span: Span) -> bool {
    let left = Span(0, span.0).of(row).rsplit(CELL_SEPARATOR).next().unwrap_or_default();
    let right = Span(span.1, row.len()).of(row).split(CELL_SEPARATOR).next().unwrap_or_default();
    row.contains(CELL_SEPARATOR) && left.len() + right.len() > 120
}

/// A cell or a value such as 2015 may be a year or an amount.
fn with_lookalike_years(line: &str, frame: &Frame) -> Vec<Quantity> {
    let mut quantities = quantity::find_in(line, frame.currency);
    for (period, span) in period::find(line) {
        let stands_alone = before(line, span.0, 3).trim_end().ends_with(['|', ':'])
            && !after(line, span.1, 3).trim_start().starts_with(char::is_alphabetic);
        if let (Period::Year(year), true) = (period, stands_alone) {
            quantities.push(Quantity {
                value: year.into(),
                unit: Unit::Plain,
                span,
                precision: 1.0,
                scaled: false,
            });
        }
    }
    quantities.sort_by_key(|quantity| quantity.span);
    quantities
}

/// The figures of raw JSON or YAML.
pub(super) fn in_data(data: &str, frame: &Frame) -> Vec<Figure> {
    let read = |quantity: Quantity| {
        let key =
            pattern!(r#"([A-Za-z_]+)"?:\s*["']?$"#).captures(before(data, quantity.span.0, 80));
        let setting = Setting::Labelled {
            label: frame
                .headings
                .iter()
                .copied()
                .chain(key.as_ref().map(|key| &key[1]))
                .collect::<Vec<_>>()
                .join(" "),
            headings: String::new(),
            currency: frame.currency(data),
            segment: None,
        };
        let when = timing::record_period(data, quantity.span.0);
        Figure { when, ..Figure::new(quantity, data, setting) }
    };
    with_lookalike_years(data, frame).into_iter().map(read).collect()
}

pub(crate) const FORECAST: &str = r"expect(?:s|ed|ing)?|anticipat(?:e|es|ed|ing)|guid(?:ance|ing|es?|ed)|forecast(?:s|ed|ing)?|outlook|project(?:s|ed|ing|ions?) (?:to|that|at|revenue)|projected|targeting|targets (?:revenue|sales)|aims? (?:to|for)|on track|will (?:be|reach|grow)|(?:revenue|sales) (?:target|goal)";

fn is_forecast(left: &str, right: &str) -> bool {
    let clause = left.rsplit(';').next().unwrap_or_default();
    let looks_back = pattern!(
        r"(?i)\b(?:exceed[a-z]*|beat[a-z]*|above|below|ahead of|than|as|line with|within|end of|(?:buyer|user)(?:['’]s|s['’]))(?: [a-z'’]+){{0,2}} $"
    );
    let ahead = |cue: regex::Match| !looks_back.is_match(before(clause, cue.start(), 40));
    pattern!(r"(?i)\b(?:{FORECAST})\b").find_iter(clause).any(ahead)
        || pattern!(r"(?i)^(?: in)?(?: revenue)? (?:target|goal|forecast|guidance|is expected)\b")
            .is_match(right)
}
