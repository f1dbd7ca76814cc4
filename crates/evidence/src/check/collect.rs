//! Adds a quote or a cited claim to a [`Cited`]: its figures, periods and words.

use briefwire_domain::{CELL_SEPARATOR, Claim, ContextRole, Evidence, SourceType, Span};
use briefwire_text::period::{self, Order, Period};
use briefwire_text::prose::{self, line_around, overlap, sentences_at, within};
use briefwire_text::quantity::{Unit, nearest, table_scale};

use super::cited::{Cited, is_data};
use super::figure::{self, Figure, Frame, rounds_to};
use super::timing::{self, When};
use super::{Stored, call, columns, dating, measure, neighbours};
use crate::entry::names_periods;
use crate::outlook::{self, FORECAST};
use crate::target;

impl Cited<'_> {
    pub fn add_claim(&mut self, claim: &Claim) {
        let (quoted_sentences, quoted_figures) = (self.sentences.len(), self.figures.len());
        for evidence in &claim.evidence {
            if let Some(stored) = self.checker.sources.get(&evidence.source) {
                self.add_evidence(evidence, stored);
            }
        }
        self.sentences.truncate(quoted_sentences);
        self.sentences.push(claim.text.clone());
        // A claim that leaves a figure undated does not free it from the period of its quote.
        let quoted = self.figures.get(quoted_figures..).unwrap_or_default();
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
            self.figures.truncate(quoted_figures);
            stated.retain(|figure| figure.quantity.unit == Unit::Currency(read.currency.clone()));
            let mut exact = stated.clone();
            for Figure { quantity, .. } in &mut exact {
                (quantity.value, quantity.precision) = (nearest(read.value.abs()), 1.0);
            }
            self.figures.extend(exact);
            self.periods.extend(read.end.map(Period::Date));
        }
        self.figures.extend(stated);
        self.add_words(&claim.text, Order::Open);
        self.add_words(claim.speaker.as_deref().unwrap_or_default(), Order::Open);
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
        let opening = of(ContextRole::Period).find(|words| outlook::is_opening(words));
        let guided = opening.and_then(|words| dating::guided(words, &reported));
        self.periods.extend(reported.iter().copied().chain(guided));
        self.published.extend(source.published);
        let publisher = source.url.as_deref().and_then(target::host).unwrap_or_default();
        self.background +=
            &format!("\n{}\n{publisher}\n{}", source.title, source.source_type.label());
        self.add_words(&evidence.quote, order);
        for part in &evidence.context {
            self.add_words(&part.quote, order);
            if part.role == ContextRole::Period {
                self.add_unnamed_periods(&part.quote, &reported);
            }
        }
        // A count or a size in a heading or a column's name can be repeated, as in "Up to 10 users".
        for words in frame.headings.iter().chain(&frame.headers) {
            self.figures.extend(figure::in_text(words));
        }

        if is_data(evidence) {
            self.figures.extend(figure::in_data(&evidence.quote, &frame));
            let key = frame.headings.last().unwrap_or(&"");
            self.sentences.push(format!("{key} {}", evidence.quote));
            return;
        }
        // A quote is read within its sentence or row, so that cutting off "not", "million" or the
        // first column changes nothing.
        for piece in sentences_at(stored.text, evidence.span) {
            let line = piece.of(stored.text);
            let is_row = line.contains(CELL_SEPARATOR)
                || (!frame.headers.is_empty() && !line.ends_with('.'));
            let mut figures = if is_row {
                self.other_rows
                    .extend(neighbours::labels_around(stored.text, piece).map(str::to_owned));
                figure::in_row(line, &frame)
            } else {
                self.in_prose(piece, &frame, stored)
            };
            for figure in figures.iter_mut().filter(|figure| figure.is_forecast) {
                figure.when = figure.when.or(guided.map(|period| When::Named(period, None)));
            }
            let is_quoted =
                |figure: &Figure| overlap(within(piece, figure.quantity.span), evidence.span);
            self.figures.extend(figures.into_iter().filter(is_quoted));
            self.periods.extend(
                columns::periods(&frame.headers, order).into_iter().filter_map(When::period),
            );
            self.add_unnamed_periods(line, &reported);
            self.sentences.push(line.to_owned());
            if names_periods(line, 2) || pattern!(r"(?i)^[^0-9]* ended\b[^.]*$").is_match(line) {
                frame.headers.push(line);
            }
            if line.len() <= 200 && table_scale(line).is_some() && !is_row {
                frame.scales.push(line);
            }
        }
    }

    /// The figures of the sentence at `piece`, with what the sentences around it say of them.
    fn in_prose(&mut self, piece: Span, frame: &Frame, stored: &Stored) -> Vec<Figure> {
        let mut figures = figure::in_sentence(piece.of(stored.text), frame);
        if figures.is_empty() {
            return figures;
        }
        let paragraph = line_around(stored.text, piece, 400);
        let [left, right] = [Span(paragraph.0, piece.0), Span(piece.1, paragraph.1)]
            .map(|side| side.of(stored.text));
        let previous = prose::sentences(left).last().map_or("", |span| span.of(left));
        let next = prose::sentences(right).first().map_or("", |span| span.of(right));
        self.add_words(measure::segment_opened(previous).unwrap_or_default(), frame.order);
        for figure in &mut figures {
            figure.nearby = [previous.to_owned(), next.to_owned()];
            if figure.when.is_none() && matches!(frame.latest, Some(Period::Quarter(_, 4))) {
                figure.when = dated_elsewhere(figure, stored.text);
            }
            if stored.source.source_type == SourceType::Transcript
                && call::is_miswritten_count(figure, stored.text)
            {
                figure.quantity.unit = Unit::Plain;
            }
        }
        figures
    }

    fn add_words(&mut self, words: &str, order: Order) {
        self.wording.push('\n');
        self.wording.push_str(words);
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

    /// "Q4", "next year" and "a year ago" name periods once the document's own is known.
    fn add_unnamed_periods(&mut self, sentence: &str, reported: &[Period]) {
        let marks = timing::marks(sentence);
        let named = marks.iter().filter_map(|(when, _)| when.period());
        let looks_ahead = pattern!(r"(?i)\b(?:{FORECAST}|next)\b").is_match(sentence);
        // The day of a call lies in a calendar year, which may not be its quarter's fiscal year.
        let has_quarter = reported.iter().any(|period| matches!(period, Period::Quarter(..)));
        let reported =
            reported.iter().copied().filter(|p| !has_quarter || !matches!(p, Period::Date(_)));
        for anchor in named.chain(reported).take(3) {
            let (year, current) = match anchor {
                Period::Quarter(year, quarter) => (year, quarter),
                other => (other.year(), 0),
            };
            for (when, _) in &marks {
                self.periods.extend(match *when {
                    When::Unnamed { months: 3, part: Some(quarter) } => Some(Period::Quarter(
                        year + i32::from(looks_ahead && quarter < current),
                        quarter,
                    )),
                    When::Unnamed { months: 6, part: Some(half) } => Some(Period::Half(year, half)),
                    When::Unnamed { months: 12, .. } if looks_ahead && current == 4 => {
                        Some(Period::FiscalYear(year + 1))
                    }
                    When::Earlier if current > 0 => Some(Period::Quarter(year - 1, current)),
                    When::Earlier => Some(Period::FiscalYear(year - 1)),
                    _ => None,
                });
            }
            if pattern!(r"(?i)\bnext (?:fiscal )?year\b").is_match(sentence) {
                self.periods.push(Period::FiscalYear(year + 1));
            }
        }
    }
}

/// A fourth quarter's report covers the year too. An undated amount in it has the period that the
/// same amount has elsewhere in `text`, if that is always of one length.
fn dated_elsewhere(figure: &Figure, text: &str) -> Option<When> {
    let written = figure.written();
    if !figure.quantity.scaled || !written.contains('.') {
        return None;
    }
    let places = text.match_indices(written).take(8).map(|(at, _)| Span(at, at + written.len()));
    let sentences = places.flat_map(|place| sentences_at(text, place));
    let twins = sentences.flat_map(|sentence| figure::in_text(sentence.of(text)));
    let mut periods = twins.filter(|twin| twin.written() == written).filter_map(|twin| twin.when);
    let first = periods.next().filter(|when| when.months().is_some())?;
    periods.all(|other| other.months() == first.months()).then_some(first)
}
