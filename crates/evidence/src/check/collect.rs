//! Adds a quote or a cited claim to a [`Cited`]: its figures and periods.

use briefwire_domain::{CELL_SEPARATOR, Claim, ContextRole, Evidence, Span};
use briefwire_text::period::{self, Order, Period};
use briefwire_text::prose::{line_around, overlap, sentences_at, within};
use briefwire_text::quantity::{Unit, nearest, table_scale};

use super::cited::{Cited, is_data};
use super::figure::{self, Figure, Frame, rounds_to};
use super::timing::{self, When};
use super::{Stored, columns, rows};
use crate::entry::names_periods;
use crate::outlook;

impl Cited<'_> {
    pub fn add_claim(&mut self, claim: &Claim) {
        let earlier = self.figures.len();
        for evidence in &claim.evidence {
            if let Some(stored) = self.checker.sources.get(&evidence.source) {
                self.add_evidence(evidence, stored);
            }
        }
        // A claim that leaves a figure undated does not free it from the period of its quote.
        let quoted = self.figures.get(earlier..).unwrap_or_default();
        let stated = |figure: Figure| {
            let is_origin = |exact: &&Figure| {
                exact.quantity.unit != Unit::Percent
                    && rounds_to(exact.quantity.value.abs(), &figure)
            };
            let when = figure.when.or_else(|| quoted.iter().find(is_origin)?.when);
            Figure { is_stated: true, when, ..figure }
        };
        let mut stated: Vec<Figure> =
            figure::in_text(&claim.text).into_iter().map(stated).collect();
        if let Some(read) = &claim.figure {
            // The rest of its row is other periods', and its text gives it rounded.
            self.figures.truncate(earlier);
            stated.retain(|figure| figure.quantity.unit == Unit::Currency(read.currency.clone()));
            let mut exact = stated.clone();
            for Figure { quantity, .. } in &mut exact {
                (quantity.value, quantity.precision) = (nearest(read.value.abs()), 1.0);
            }
            self.figures.extend(exact);
            self.periods.extend(read.end.map(Period::Date));
        }
        self.figures.extend(stated);
        self.add_periods(&claim.text, Order::Open);
    }

    /// Where the source does not show whether day or month comes first, either reading is its word.
    pub fn add_evidence(&mut self, evidence: &Evidence, stored: &Stored) {
        let line = line_around(stored.text, evidence.span, 1_500).of(stored.text);
        let mut words = evidence.context.iter().map(|it| &*it.quote).chain([line]);
        match words.any(Order::matters_in).then(|| stored.order()) {
            Some(Order::Open) => Order::BOTH.iter().for_each(|it| self.read(evidence, stored, *it)),
            order => self.read(evidence, stored, order.unwrap_or_default()),
        }
    }

    fn read(&mut self, evidence: &Evidence, stored: &Stored, order: Order) {
        let source = stored.source;
        let of =
            |role| evidence.context.iter().filter(move |it| it.role == role).map(|it| &*it.quote);
        let reported = of(ContextRole::Period)
            .filter(|words| !outlook::is_opening(words))
            .chain([source.title.as_str()])
            .flat_map(|words| self.reported_in(words, order));
        let reported: Vec<Period> = reported.collect();
        let mut frame = Frame {
            headers: of(ContextRole::Header).collect(),
            headings: of(ContextRole::Heading).collect(),
            scales: of(ContextRole::Scale).collect(),
            latest: reported.first().copied(),
            currency: source.currency.as_deref(),
            order,
        };
        self.periods.extend(&reported);
        self.reported.extend(reported);
        self.published.extend(source.published);
        evidence.context.iter().for_each(|part| self.add_periods(&part.quote, order));
        // A count or a size in a heading or a column's name can be repeated, as in "Up to 10 users".
        for words in frame.headings.iter().chain(&frame.headers) {
            self.figures.extend(figure::in_text(words));
        }
        if is_data(evidence) {
            self.add_periods(&evidence.quote, order);
            return self.figures.extend(figure::in_data(&evidence.quote, &frame));
        }
        // A quote is read within its sentence or row, so that cutting off "million" or the first
        // column changes nothing.
        for piece in sentences_at(stored.text, evidence.span) {
            let line = piece.of(stored.text);
            let is_row = line.contains(CELL_SEPARATOR)
                || (!frame.headers.is_empty() && !line.ends_with('.'));
            let figures = if is_row {
                self.other_rows.extend(rows::around(stored.text, piece).map(str::to_owned));
                figure::in_row(line, &frame)
            } else {
                figure::in_sentence(line, &frame)
            };
            let is_quoted =
                |figure: &Figure| overlap(within(piece, figure.quantity.span), evidence.span);
            self.figures.extend(figures.into_iter().filter(is_quoted));
            self.periods.extend(
                columns::periods(&frame.headers, order).into_iter().filter_map(When::period),
            );
            self.add_periods(line, order);
            if names_periods(line, 2) || pattern!(r"(?i)^[^0-9]* ended\b[^.]*$").is_match(line) {
                frame.headers.push(line);
            }
            if line.len() <= 200 && table_scale(line).is_some() && !is_row {
                frame.scales.push(line);
            }
        }
    }

    fn add_periods(&mut self, words: &str, order: Order) {
        self.periods.extend(period::find_in(words, order).into_iter().map(|(period, _)| period));
    }

    /// The periods that a title or cover page reports on, with quarters under their fiscal names.
    fn reported_in(&self, words: &str, order: Order) -> Vec<Period> {
        let marks = timing::marks_in(words, order);
        let year = marks.iter().find_map(|(when, _)| when.period()).map(Period::year);
        let read = |(when, _): &(When, Span)| match *when {
            When::Named(Period::Date(end), Some(3)) => {
                let named = self.calendar.quarter(end).map(|(year, n)| Period::Quarter(year, n));
                named.into_iter().chain([Period::Date(end)]).collect()
            }
            When::Named(period, _) => vec![period],
            When::Unnamed { months: 3, part: Some(quarter) } => {
                year.map(|year| Period::Quarter(year, quarter)).into_iter().collect()
            }
            _ => Vec::new(),
        };
        marks.iter().flat_map(read).collect()
    }
}
