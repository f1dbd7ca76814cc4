//! A quantity with what its sentence, row or record says about it.

use std::fmt;

use briefwire_domain::{CELL_SEPARATOR, Span};
use briefwire_text::currency;
use briefwire_text::period::{self, Period};
use briefwire_text::prose::{self, after, before};
use briefwire_text::quantity::{self, Quantity, Unit, table_scale};

use super::columns;
use super::timing::{self, When};

#[derive(Debug, Clone)]
pub(super) struct Figure {
    /// With its table's scale applied. Its span is within `line`.
    pub quantity: Quantity,
    /// The value as printed, where the table's scale may not apply to it.
    pub unscaled: Option<f64>,
    /// Whether it may be in thousands or millions though nothing says so.
    pub has_unknown_scale: bool,
    pub when: Option<When>,
    /// The period that its sentence or document reports on.
    pub latest: Option<Period>,
    /// None in prose.
    pub cell: Option<Cell>,
    /// The sentence, row or record.
    pub line: String,
    /// Whether a claim's own text states it, and not just a quote.
    pub is_stated: bool,
}

/// In a table or in data, a bare number takes its meaning from what stands over it.
#[derive(Debug, Clone)]
pub(super) struct Cell {
    pub label: String,
    pub headings: String,
    pub currency: Option<String>,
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
    pub order: period::Order,
}

impl Frame<'_> {
    fn currency(&self, line: &str) -> Option<String> {
        let places = self.scales.iter().chain([&line]).chain(&self.headers).chain(&self.headings);
        let in_note = |text: &str| quantity::scale_note(text)?.currency;
        let mut shown =
            places.filter_map(|text| Some(in_note(text).or(currency::find(text).next())?.of(text)));
        shown.find_map(|written| currency::code(written, self.currency)).map(str::to_owned)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.written())
    }
}

impl Figure {
    fn new(mut quantity: Quantity, line: &str, cell: Option<Cell>) -> Self {
        // 190 basis points are 1.9 points, and points are a percentage's unit.
        let points = pattern!(r"(?i)^[ -]?(?:(basis[ -]points?|bps?)|points?|pp)\b");
        let found = points.captures(after(line, quantity.span.1, 16));
        if let Some(found) = found.filter(|_| quantity.unit == Unit::Plain && !quantity.scaled) {
            let scale = if found.get(1).is_some() { 0.01 } else { 1.0 };
            quantity = Quantity { unit: Unit::Percent, ..quantity.times(scale) };
        }
        let (unscaled, has_unknown_scale, when, latest, is_stated) = Default::default();
        Self {
            quantity,
            unscaled,
            has_unknown_scale,
            when,
            latest,
            cell,
            line: line.to_owned(),
            is_stated,
        }
    }

    /// Each value that it may stand for.
    pub fn readings(&self) -> impl Iterator<Item = f64> {
        let scales = [1e3, 1e6].into_iter().filter(|_| self.has_unknown_scale);
        [self.quantity.value]
            .into_iter()
            .chain(self.unscaled)
            .chain(scales.map(|it| it * self.quantity.value))
    }

    /// Before its table's scale.
    pub fn printed(&self) -> Option<f64> {
        quantity::find(self.written()).pop().map(|it| it.value)
    }

    pub fn is_prose(&self) -> bool {
        self.cell.is_none()
    }

    pub fn label(&self) -> Option<&str> {
        Some(&self.cell.as_ref()?.label)
    }

    /// The currency that stands over it.
    pub fn currency(&self) -> Option<&str> {
        self.cell.as_ref()?.currency.as_deref()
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
        if self.quantity.value < 0.0 || super::sign::of(self) == Some(false) { -size } else { size }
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
    let marks = timing::marks_in(sentence, frame.order);
    let latest = marks.iter().find_map(|(when, _)| when.period()).or(frame.latest);
    let scale = frame.scales.iter().chain([&sentence]).find_map(|note| table_scale(note));
    let read = |(index, quantity): (usize, &Quantity)| {
        let mut figure = Figure::new(quantity.clone(), sentence, None);
        if let Some(scale) = scale.filter(|_| takes_scale(&figure.quantity)) {
            figure.unscaled = Some(quantity.value);
            figure.quantity = quantity.times(scale);
        }
        figure.when = timing::period_of(sentence, &marks, &quantities, index);
        figure.latest = latest;
        figure
    };
    quantities.iter().enumerate().map(read).collect()
}

fn takes_scale(quantity: &Quantity) -> bool {
    !quantity.scaled && matches!(quantity.unit, Unit::Currency(_) | Unit::Plain)
}

pub(super) fn in_row(row: &str, frame: &Frame) -> Vec<Figure> {
    let periods = columns::periods(&frame.headers, frame.order);
    let quantities = with_lookalike_years(row, frame);
    let label = columns::label(row, &quantities);
    let places = columns::place(row, &quantities, &frame.headers, periods.len());
    let whole_table = frame.scales.iter().chain([&label]).find_map(|note| table_scale(note));
    let some_column = frame.headers.iter().find_map(|header| table_scale(header));
    let exempt = pattern!(
        r"(?i)per[\s-]share|\b(?:eps|basic|diluted|employees|headcount|stores|number of|count)\b"
    );
    let is_exempt = exempt.is_match(label);
    // Some tables date a row, or a group of rows, and not a column.
    let group = frame.headings.iter().rev().take(2).chain(frame.headers.last());
    let group = group.filter(|_| periods.len() <= 1);
    let own_period = [&label].into_iter().chain(group).find_map(|words| {
        match timing::marks_in(words, frame.order).as_slice() {
            [(when, span)] if *words == label || words.len() <= span.1 - span.0 + 8 => Some(*when),
            _ => None,
        }
    });

    let read = |(quantity, place): (&Quantity, Option<usize>)| {
        let column = columns::header_over(row, quantity.span, &frame.headers);
        let heads = column.as_ref().map_or(&frame.headers[..], std::slice::from_ref);
        let cell = Cell {
            label: label.to_owned(),
            headings: [&frame.headings, heads].concat().join("\n"),
            currency: frame.currency(row),
        };
        let mut figure = Figure::new(quantity.clone(), row, Some(cell));
        let scale = whole_table.or(column.map_or(some_column, table_scale));
        if let Some(scale) = scale.filter(|_| takes_scale(&figure.quantity)) {
            let may_be_percent =
                quantity.unit == Unit::Plain && place.is_none() && !periods.is_empty();
            // Under "Shares | Value (in thousands)", a bare number may be in the first column.
            let may_be_a_count = quantity.unit == Unit::Plain
                && column.is_none_or(|it| table_scale(it).is_none())
                && frame
                    .headers
                    .iter()
                    .filter_map(|it| it.split_once(CELL_SEPARATOR))
                    .any(|(_, rest)| table_scale(rest).is_some());
            // A table in thousands prints no cents, except in a price.
            let may_be_a_price =
                scale == 1e3 && pattern!(r"\.[0-9][0-9]\b").is_match(figure.written());
            let is_sure = !may_be_a_price
                && (whole_table.is_some() || column.is_some())
                && !is_exempt
                && !may_be_percent
                && !may_be_a_count;
            figure.unscaled = (!is_sure).then_some(quantity.value);
            figure.quantity = quantity.times(scale);
        }
        let headed = place.and_then(|index| periods.get(index)).copied();
        let beside = pattern!(r"^ \(([^()]+)\)").captures(figure.right());
        let beside = beside.and_then(|note| Some(When::Named(note[1].parse().ok()?, None)));
        let is_percent = quantity.unit == Unit::Percent;
        let is_change = !periods.is_empty() && !is_percent && quantity.span.0 >= label.len();
        figure.when = beside.or(headed).or(own_period).or(is_change.then_some(When::CHANGE));
        figure
    };
    let (short, long): (Vec<_>, Vec<_>) =
        quantities.iter().zip(places).partition(|(quantity, _)| !in_long_cell(row, quantity.span));
    let mut prose = in_sentence(if long.is_empty() { "" } else { row }, &Frame::default());
    prose.retain(|it| long.iter().any(|(quantity, _)| quantity.span == it.quantity.span));
    let undated = prose.into_iter().map(|figure| Figure { when: None, ..figure });
    short.into_iter().map(read).chain(undated).collect()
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
        if let (Period::Year(year), true) = (period, stands_alone && !span.of(line).contains('/')) {
            let (value, unit) = (year.into(), Unit::Plain);
            quantities.push(Quantity { value, unit, span, precision: 1.0, scaled: false });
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
        let label =
            [&frame.headings, key.as_ref().map(|key| &key[1]).as_slice()].concat().join(" ");
        let (headings, currency) = (String::new(), frame.currency(data));
        let when = timing::record_period(data, quantity.span.0);
        let cell = Cell { label, headings, currency };
        Figure { when, ..Figure::new(quantity, data, Some(cell)) }
    };
    with_lookalike_years(data, frame).into_iter().map(read).collect()
}

/// What a value is off by when its scale is misread.
pub(super) const MISREADINGS: [f64; 6] = [1e3, 1e6, 1e9, 1e-3, 1e-6, 1e-9];

/// Whether `claimed` is a fair way to write `exact`.
pub(super) fn rounds_to(exact: f64, claimed: &Figure) -> bool {
    let size = claimed.quantity.value.abs();
    let error = (size - exact).abs();
    let within = |step: f64, share: f64| error <= step + exact * 1e-12 && error <= exact * share;
    let mut round_step = claimed.quantity.precision;
    while size > 0.0 && round_step < size && (size / (round_step * 10.0)).fract() == 0.0 {
        round_step *= 10.0;
    }
    let hedge = pattern!(
        r"(?i)(?:\b(?:(over|more than|above|at least)|(nearly|almost|under|less than)|about|around|roughly|approximately|some) |~)$"
    );
    let hedged =
        hedge.captures(claimed.left()).is_some_and(|found| match (found.get(1), found.get(2)) {
            (Some(_), _) => exact >= size && within(round_step, 0.15),
            (_, Some(_)) => exact <= size && within(round_step, 0.15),
            _ => within(round_step / 2.0, 0.1),
        });
    let share = if claimed.quantity.unit == Unit::Percent { 1.0 } else { 0.05 };
    hedged || within(claimed.quantity.precision / 2.0, share)
}
