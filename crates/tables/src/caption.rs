//! What stands over a table: its title, whose it is, and the lines that give its period and units.

use briefwire_domain::{Block, BlockKind, Span};
use briefwire_text::period::{Order, Time};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::{prose, quantity};

use crate::label;
use crate::label::Label;

/// How many blocks above a table may be its caption.
const REACH: usize = 7;
/// A longer line is a sentence.
const MAX_LINE_BYTES: usize = 220;

/// Words of a title or a lead-in that make a table something other than the company's own results.
#[rustfmt::skip]
const OTHER_FIGURES: [&str; 34] = [
    "forma", "guarantor", "guarantors", "obligor", "issuer", "segment", "segments",
    "division", "discontinued", "investee", "investees", "affiliates", "associates", "associate",
    "ventures", "venture", "summarized", "summarised", "adjusted", "underlying", "managed",
    "reconciliation", "percent", "percentage", "guidance", "outlook", "forecast", "budget",
    "projected", "derivative", "derivatives", "hedging", "acquired", "impact",
];
const PARENT_ALONE: [&str; 6] =
    ["parent", "standalone", "separate", "unconsolidated", "nonconsolidated", "individual"];
/// Titles of a table of results that is not called a statement.
const RESULTS: Phrases = "profit and loss|profit or loss|profit loss|p l|financial highlights|\
    key figures|financial summary|year summary";
/// Words of a title that make its table less than the whole statement.
const ABRIDGED: Phrases =
    "summary|consolidating|selected|data|highlights|extract|review|analysis|key|information";

#[derive(Debug, Clone, Default)]
pub struct Caption {
    /// Nearest the amounts first: the header's own lines, then those above the table.
    pub lines: Vec<Span>,
    pub title: Option<Title>,
    /// Whether running text stands between this table and the last.
    pub has_sentence: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    Income,
    BalanceSheet,
    CashFlows,
}

#[derive(Debug, Clone, Copy)]
pub struct Title {
    pub kind: StatementKind,
    pub span: Span,
    pub is_consolidated: bool,
    /// It does not say that it is a summary or an extract.
    pub is_whole: bool,
}

impl Caption {
    pub(crate) fn above(text: &str, blocks: &[Block]) -> Self {
        let mut caption = Self::default();
        for block in blocks.iter().rev().take(REACH) {
            let words = block.span.of(text);
            let is_sentence = words.len() > MAX_LINE_BYTES
                || (words.ends_with(['.', ':']) && words.split(' ').count() > 9);
            if let BlockKind::Table(table) = &block.kind {
                table.rows.iter().rev().for_each(|row| caption.add(text, row.span));
            } else if !is_sentence {
                caption.add(text, block.span);
            } else if caption.title.is_some() {
                break;
            } else {
                // Only the sentence that leads into the table belongs to it.
                let last = prose::sentences(words).pop().map(|it| prose::within(block.span, it));
                let is_note =
                    words.len() <= MAX_LINE_BYTES && quantity::table_scale(words).is_some();
                caption.lines.extend(last.filter(|_| !caption.has_sentence));
                if caption.has_sentence || !is_note {
                    caption.has_sentence = true;
                    break;
                }
            }
        }
        caption
    }

    fn add(&mut self, text: &str, line: Span) {
        // Two lines above a title name its company. What is above those ended the last page.
        let above_title =
            self.title.map(|it| self.lines.iter().filter(|line| line.1 <= it.span.0).count());
        if above_title.is_none_or(|count| count < 2) {
            self.title = self.title.or_else(|| Title::read(text, line));
            self.lines.push(line);
        }
    }

    /// A line of the table's own header, which is nearer than any line above the table.
    pub(crate) fn add_inside(&mut self, text: &str, line: Span) {
        self.title = Title::read(text, line).or(self.title);
        self.lines.insert(0, line);
    }

    /// What still holds for a further piece of the same table.
    pub(crate) fn units_only(&self, text: &str) -> Self {
        let lines = self.lines.iter().filter(|line| quantity::table_scale(line.of(text)).is_some());
        Self { lines: lines.copied().collect(), ..Self::default() }
    }

    pub(crate) fn is_continued(&self, text: &str) -> bool {
        self.labels(text).any(|line| line.has_any(&["continued", "cont", "contd"]))
            || self.lines.iter().any(|line| line.of(text).to_lowercase().contains("(cont"))
    }

    fn labels<'s>(&'s self, text: &'s str) -> impl Iterator<Item = Label> + 's {
        self.lines.iter().map(|line| Label::new(&line.of(text).replace(['(', ')'], " ")))
    }

    /// The lines from its title down; all of them if it has none.
    fn own_lines(&self) -> impl Iterator<Item = Span> {
        let start = self.title.map_or(0, |title| title.span.0);
        self.lines.iter().copied().filter(move |line| line.0 >= start)
    }

    pub fn has_any(&self, text: &str, words: &[&str]) -> bool {
        self.labels(text).any(|line| line.has_any(words))
    }

    /// Whether it heads pro forma, adjusted or forecast figures, or those of a part of the company.
    pub fn heads_other_figures(&self, text: &str) -> bool {
        self.lines.iter().any(|line| {
            // "Except percentages" is about units.
            let words = line.of(text).to_lowercase();
            let words = words.split("except").next().unwrap_or_default().replace(['(', ')'], " ");
            let words = words.replace("summarised consolidated", "");
            let is_own = self.own_lines().any(|own| own == *line);
            let others = OTHER_FIGURES.get(..if is_own { OTHER_FIGURES.len() } else { 5 });
            (Label::new(&words.replace('%', "")).has_any(others.unwrap_or_default())
                && label::company_named(line.of(text)).is_none())
                || (is_own && words.contains("non-gaap"))
        })
    }

    /// Whether it heads the statements of the parent company without its subsidiaries.
    pub fn heads_parent_alone(&self, text: &str) -> bool {
        let phrases = [
            "information of registrant",
            "schedule i ",
            "company only",
            "company-only",
            "non-consolidated",
        ];
        let title = self.title.map(|title| title.span.of(text).to_lowercase()).unwrap_or_default();
        let is_consolidated = self.title.is_some_and(|title| title.is_consolidated);
        let says_so = |line: &Span| {
            let line = line.of(text).to_lowercase() + " ";
            phrases.iter().any(|phrase| line.contains(phrase))
                || (!is_consolidated
                    && Label::new(&line.replace(['(', ')'], " ")).has_any(&PARENT_ALONE))
        };
        self.lines.iter().any(says_so) || (title.starts_with("company ") && !is_consolidated)
    }

    pub fn company<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.lines.iter().find_map(|line| label::company_named(line.of(text)))
    }

    /// What it says of the period of all columns, and where.
    pub(crate) fn time(&self, text: &str, order: Order) -> Option<(Time, Span)> {
        // A date among other words, such as that of a signature, is no period's end.
        let is_period = |(time, line): &(Time, Span)| {
            let words = time.rest(line.of(text)).to_lowercase();
            let is_day = words.trim().len() < 3
                || [" at ", " of "].iter().any(|it| format!(" {words}").contains(it));
            time.months.is_some() || time.day.is_some() && is_day
        };
        let (mut time, line) = self
            .own_lines()
            .map(|line| (Time::read_in(line.of(text), order), line))
            .find(is_period)?;
        let words = line.of(text).to_lowercase();
        let mut lengths = briefwire_text::period::lengths(&words);
        lengths.dedup_by_key(|(months, _)| *months);
        // "For the three and six months ended" is the length of no one column.
        if lengths.len() > 1 && time.named.is_none()
            || words.contains("three and")
            || words.contains("quarter and")
        {
            (time.months, time.named) = (Some(0), None);
        }
        Some((time, line))
    }
}

impl Title {
    fn read(text: &str, span: Span) -> Option<Self> {
        let line = span.of(text).to_lowercase();
        // "Except per share data" is about units.
        let words = line.split("except").next()?.split(|c: char| !c.is_alphabetic());
        let words = Vec::from_iter(words.filter(|it| !it.is_empty()));
        let title = words.join(" ");
        if line.len() > MAX_LINE_BYTES || title.has("see|notes to|accompanying|changes in") {
            return None;
        }
        let is_statement = title.has("statement|statements|account|accounts");
        let is_of = |subjects: Phrases| is_statement && title.has(subjects);
        let kind = match () {
            _ if words.concat().contains("balancesheet") => StatementKind::BalanceSheet,
            _ if is_of("financial position|condition|assets and liabilities") => {
                StatementKind::BalanceSheet
            }
            _ if is_of("cash flow|cash flows|cashflow|cashflows") => StatementKind::CashFlows,
            _ if is_of("income|operations|earnings|profit|loss|results") => StatementKind::Income,
            _ if title.has(RESULTS) && words.len() < 8 => StatementKind::Income,
            _ => return None,
        };
        let is_consolidated = title.has("consolidated|group") && !title.has("non consolidated");
        Some(Self { kind, span, is_consolidated, is_whole: !title.has(ABRIDGED) })
    }
}
