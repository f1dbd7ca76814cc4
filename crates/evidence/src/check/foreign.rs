//! A statement that somebody else wrote and that cites nothing, against passages found for it.

use std::collections::BTreeSet;

use briefwire_domain::{Evidence, RejectedClaim, RejectionReason, Span};
use briefwire_text::prose::{self, locate, stems};
use briefwire_text::quantity::Unit;
use briefwire_text::{period, quantity};

use super::figure::{Figure, rounds_to};
use super::statement::{self, TextKind};
use super::{Checker, Cited, Fault, rows};

/// A shorter text between quotation marks is a name or a term.
const QUOTATION_WORDS: usize = 4;
/// A result with fewer digits follows from some pair in a wide row by chance.
const RESULT_DIGITS: usize = 3;
/// Verbs that report a figure and add nothing to it.
const REPORTING: &str =
    "reported totalled totaled amounted reached stood came recorded company fiscal year";

/// What code alone can say of such a statement. Each has the places in `lines` that show it.
#[derive(Debug, Clone, PartialEq)]
pub enum Reading {
    /// One sentence or row has all of its figures and words.
    Supported(usize),
    /// Code finds no fault. The lines are those that have its figures and quotations.
    NoFault(Vec<usize>),
    Contradicted(RejectedClaim, usize),
    NotFound(RejectedClaim),
}

impl Reading {
    pub fn places(&self) -> &[usize] {
        match self {
            Self::Supported(place) | Self::Contradicted(_, place) => std::slice::from_ref(place),
            Self::NoFault(places) => places,
            Self::NotFound(_) => &[],
        }
    }
}

impl Checker<'_> {
    /// `lines` are sentences and rows, the likeliest first.
    pub fn read_against(&self, text: &str, lines: &[Evidence]) -> Reading {
        let mut cited = Cited::new(self, "the sources");
        let mut origins = Vec::new();
        for (place, line) in lines.iter().enumerate() {
            self.sources.get(&line.source).into_iter().for_each(|it| cited.add_evidence(line, it));
            origins.resize(cited.figures.len(), place);
        }
        let own_words = self.content(text);
        for figure in &mut cited.figures {
            allow_for_a_lost_scale(figure);
            // "Revenue grew 18%" may follow from the row that it names.
            let label = figure.label().map(|it| self.content(it)).unwrap_or_default();
            figure.is_stated = !label.is_empty() && label.is_subset(&own_words);
        }
        for place in self.operands_in_one_line(text, &cited, &origins) {
            cited.figures[place].is_stated = true;
        }
        let origin = |stated: &Figure| {
            let place = cited.figures.iter().position(|it| std::ptr::eq(it, stated));
            place.and_then(|at| origins.get(at).copied()).unwrap_or_default()
        };
        let mut found = Vec::new();
        for quotation in quotations(text) {
            match lines.iter().position(|line| is_in(quotation, line, self)) {
                Some(place) => found.push(place),
                None => {
                    return Reading::NotFound(
                        fault!(QuoteNotFound, "no source has the words “{quotation}”").of(text),
                    );
                }
            }
        }
        let figures = statement::figures_of(text, &cited);
        if let Err(fault) = statement::check(text, &cited, TextKind::Calculates) {
            let is_missing = |it: &&Figure| {
                statement::find_figure(it, &cited).is_err() && !statement::is_count(it, &cited)
            };
            let mut missing = figures.iter().filter(is_missing);
            let rival = missing.clone().find_map(|claimed| self.rival_of(claimed, &cited));
            let misread = missing.clone().next().and_then(|claimed| {
                let is_alike =
                    |it: &&Figure| it.readings().any(|value| rounds_to(value.abs(), claimed));
                cited
                    .figures
                    .iter()
                    .find(is_alike)
                    .filter(|it| self.content(&it.line).intersection(&own_words).count() > 0)
            });
            // The figure is there, and is shown to be another period's, row's or sign's.
            if let Some(stated) =
                misread.filter(|_| rival.is_none() && fault.0 != RejectionReason::Value)
            {
                return Reading::Contradicted(fault.of(text), origin(stated));
            }
            return match (rival, missing.next_back()) {
                (Some((fault, stated)), _) => Reading::Contradicted(fault.of(text), origin(stated)),
                (None, Some(claimed)) if fault.0 == RejectionReason::Value => {
                    let claimed = figures
                        .iter()
                        .find(|it| fault.1.starts_with(it.written()))
                        .unwrap_or(claimed);
                    Reading::NotFound(fault!(Value, "{claimed} is not in the sources, and does not follow from two figures that the statement names").of(text))
                }
                _ => Reading::NotFound(fault.of(text)),
            };
        }
        if let Some((fault, stated)) = figures.iter().find_map(|it| rows::named_row(it, &cited)) {
            return Reading::Contradicted(fault.of(text), origin(stated));
        }
        found.extend(
            figures.iter().filter_map(|it| statement::find_figure(it, &cited).ok()).map(origin),
        );
        found.dedup();
        match lines.iter().position(|line| self.says_it_all(text, line)) {
            Some(place) => Reading::Supported(place),
            None => Reading::NoFault(found),
        }
    }

    /// The places of each two figures from which a precise figure of `text` follows, where one sentence
    /// or row has both and shares a word with `text`. `origins` has each figure's line.
    fn operands_in_one_line(&self, text: &str, cited: &Cited, origins: &[usize]) -> Vec<usize> {
        let is_precise = |it: &Figure| {
            let digits = String::from_iter(it.written().chars().filter(char::is_ascii_digit));
            digits.trim_matches('0').len() >= RESULT_DIGITS
        };
        let mut results = statement::figures_of(text, cited);
        results.retain(|it| is_precise(it) && statement::find_figure(it, cited).is_err());
        let (own_words, mut operands) = (self.content(text), Vec::new());
        let figures = Vec::from_iter(cited.figures.iter().enumerate());
        for line in figures.chunk_by(|a, b| origins[a.0] == origins[b.0]) {
            let pairs = line.iter().flat_map(|a| line.iter().map(move |b| (a, b)));
            for ((first, a), (second, b)) in pairs.filter(|(a, b)| a.0 != b.0) {
                if results.iter().any(|result| super::calculation::follows(result, a, b))
                    && !self.content(&a.line).is_disjoint(&own_words)
                {
                    operands.extend([first, second]);
                }
            }
        }
        operands
    }

    /// The figure that the sources give in place of `claimed`: one that is said of the same thing.
    fn rival_of<'c>(&self, claimed: &Figure, cited: &'c Cited) -> Option<(Fault, &'c Figure)> {
        let measure = self.content(&rows::measure_before(claimed)?.join(" "));
        let names_it = |stated: &&Figure| {
            let own = stated.label().map(stems).or_else(|| rows::measure_before(stated));
            !measure.is_empty() && own.is_some_and(|own| self.content(&own.join(" ")) == measure)
        };
        let alike = cited.figures.iter().filter(names_it);
        let mut alike = alike
            .filter(|it| statement::has_same_unit(claimed, it) || it.quantity.currency().is_some());
        let own_fault = statement::find_figure(claimed, cited).err()?;
        let is_misread = |it: &&Figure| rounds_to(it.quantity.value.abs(), claimed);
        if let Some(stated) = alike.clone().find(is_misread) {
            return Some((own_fault, stated));
        }
        // Another period's figure contradicts nothing.
        let is_of_the_time = |it: &&Figure| match (claimed.when, it.when) {
            (Some(ours), Some(theirs)) => theirs.agrees(ours, it.latest, cited.calendar),
            (ours, theirs) => ours == theirs,
        };
        let stated = alike.find(is_of_the_time)?;
        let size = match stated.quantity.currency().or(stated.currency()) {
            Some(currency) => quantity::format_money(stated.quantity.value, currency),
            None => stated.written().to_owned(),
        };
        Some((fault!(Value, "the sources give {size}, not {claimed}"), stated))
    }

    /// Whether `line` is the statement itself, or has its one figure and just the same words for it.
    fn says_it_all(&self, text: &str, line: &Evidence) -> bool {
        let bare = |text: &str| Vec::from_iter(prose::words(text));
        if bare(text) == bare(&line.quote) {
            return true;
        }
        let mut cited = Cited::new(self, "the line");
        self.sources.get(&line.source).into_iter().for_each(|it| cited.add_evidence(line, it));
        let [claimed] = &statement::figures_of(text, &cited)[..] else { return false };
        let Ok(stated) = statement::find_figure(claimed, &cited) else { return false };
        let theirs = stated.label().unwrap_or(Span(0, stated.quantity.span.0).of(&stated.line));
        let is_plain = |text: &str| {
            !prose::has_word(text, "not no never will would may could should if than over under")
        };
        let is_dated = claimed.when.is_some() == stated.when.is_some()
            && claimed.when.is_some() != period::find(text).is_empty();
        let is_ours = self
            .sources
            .get(&line.source)
            .is_some_and(|it| self.focus(it) != crate::focus::Focus::Mixed)
            || crate::mentions(self.target, text).is_empty()
            || crate::names_target(self.target, &line.quote);
        let ours = self.content(text);
        rounds_to(stated.quantity.value.abs(), claimed)
            && statement::has_same_unit(claimed, stated)
            && is_plain(text)
            && is_plain(&stated.line)
            && is_dated
            && is_ours
            && !ours.is_empty()
            && ours == self.content(theirs)
    }

    /// The stems of `text` without its figures, periods, the company's name and [`REPORTING`].
    fn content(&self, text: &str) -> BTreeSet<String> {
        let mut spans = crate::mentions(self.target, text);
        spans.extend(quantity::find(text).into_iter().map(|it| it.span));
        spans.extend(period::find(text).into_iter().map(|(_, span)| span));
        let is_left =
            |(at, _): &(usize, char)| !spans.iter().any(|span| (span.0..span.1).contains(at));
        let rest =
            String::from_iter(text.char_indices().map(|it| if is_left(&it) { it.1 } else { ' ' }));
        let ignored = stems(&format!("{REPORTING} total {}", self.target.name));
        stems(&rest).into_iter().filter(|stem| !ignored.contains(stem)).collect()
    }
}

/// A table that was cut from its report may have lost the note on its scale. And a writer may copy a
/// long figure as it is printed, and leave the scale understood.
fn allow_for_a_lost_scale(figure: &mut Figure) {
    figure.unscaled = figure.unscaled.or(figure.printed().filter(|it| it.abs() >= 1_000.0));
    figure.has_unknown_scale =
        !figure.is_prose() && !figure.quantity.scaled && figure.quantity.unit != Unit::Percent;
}

fn quotations(text: &str) -> impl Iterator<Item = &str> {
    let marked = pattern!(r#"“([^”]+)”|"([^"]+)""#).captures_iter(text);
    let inner = marked.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    let pieces = inner.flat_map(|words| pattern!(r"…|\.\.\.|\[[^\]]*\]").split(words));
    pieces
        .map(|it| it.trim_matches([' ', '.', ',', ';', ':']))
        .filter(|it| it.split(' ').count() >= QUOTATION_WORDS)
}

/// A quotation may run on past the sentence in which it starts.
fn is_in(quotation: &str, line: &Evidence, checker: &Checker) -> bool {
    checker.sources.get(&line.source).is_some_and(|stored| {
        let stretch = prose::after(stored.text, line.span.0, line.span.len() + quotation.len());
        let found = locate(&quotation.to_ascii_lowercase(), &stretch.to_ascii_lowercase());
        found.is_some_and(|span| span.0 < line.span.len())
    })
}
