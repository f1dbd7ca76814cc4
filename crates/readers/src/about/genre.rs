//! What kind of document it is, by its wording. Anyone can write of a report or a call, so a kind
//! takes a sign that only the thing itself has, or its name in a title and confirmation in the text.

use briefwire_domain::{BlockKind, Document, Format, SourceType};
use briefwire_text::period::Order;
use chrono::NaiveDate;

use super::wording::{Phrases, Words, prose, short_lines};
use super::{Stated, issued, signs};
use crate::line::{head, starts_lowercase};

/// The first kind that fits: a call's transcript may quote a release, and a release name a report.
pub fn recognise(document: &Document, title: &str, order: Order) -> Option<Stated> {
    let text = document.text.as_str();
    // A cover may give each word of its title a line.
    let words = text.split_inclusive("\n\n").take(4).take_while(|line| line.len() < 20);
    let cover = head(text, words.map(str::len).sum()).trim_end();
    let lines = [title, cover].into_iter().chain(short_lines(text, 3000));
    let titles = lines.filter(|line| !line.is_empty()).map(|line| (line, Words::of(line)));
    let opening = Words::of(head(text, 5000));
    let page = TitlePage { document, titles: titles.collect(), opening, order };
    (page.private())
        .or_else(|| page.transcript())
        .or_else(|| page.release())
        .or_else(|| page.report())
        .or_else(|| page.results())
}

struct TitlePage<'a> {
    document: &'a Document,
    /// The document's title, and the short lines at its top.
    titles: Vec<(&'a str, Words)>,
    opening: Words,
    order: Order,
}

impl TitlePage<'_> {
    fn private(&self) -> Option<Stated> {
        let labels = short_lines(&self.document.text, 600)
            .filter_map(|line| line.split(['.', ':', '–', '—', '|']).next()?.split(" - ").next());
        let is_marked = labels.map(Words::of).any(|label| label.is(signs::PRIVATE));
        is_marked.then(|| Stated::of_type(SourceType::Internal))
    }

    fn transcript(&self) -> Option<Stated> {
        let text = self.document.text.as_str();
        let labels = text.lines().filter_map(|line| {
            let label = line.trim_start_matches("speaker: ").split([':', '|']).next()?;
            (label.len() < 30).then(|| Words::of(label))
        });
        let (mut turns, mut lists_speakers) = (0, false);
        for label in labels {
            turns += usize::from(label.is(signs::HOSTS));
            lists_speakers |= label.is(signs::SPEAKER_LISTS);
        }
        let is_named = self.opening.has(signs::CALL) || self.title(signs::CALL).is_some();
        let is_titled = self.titles.iter().take(3).any(|(_, words)| words.has(signs::TRANSCRIPT))
            || self.has_cover_letter() && self.title(signs::TRANSCRIPT).is_some();
        // "Operator" is also a column in an oil company's tables.
        let has_turns = turns > 2 && self.title(signs::REPORTS).is_none() && !self.is_audited();
        if !(has_turns
            || is_titled
            || is_named && (turns > 0 || lists_speakers) && !self.is_audited())
        {
            return None;
        }
        let is_heading =
            |line: &&str| !line.contains(": ") && !line.contains("://") && !line.ends_with('.');
        let headings = short_lines(text, 1500).filter(is_heading);
        let heading = headings.filter(|line| Words::of(line).has(signs::CALL)).take(2);
        let without_time = |line: &str| {
            pattern!(r",? [0-9]{{1,2}}:[0-9]{{2}} ?[AaPph].*$").replace(line, "").into_owned()
        };
        Some(Stated {
            title: heading.max_by_key(|line| line.len()).map(without_time),
            published: issued::at_top(text, 1500, 200, self.order),
            ..Stated::of_type(SourceType::Transcript)
        })
    }

    fn release(&self) -> Option<Stated> {
        let opening = head(&self.document.text, 5000);
        let is_label = |line: &str| Words::of(line).starts_with(signs::RELEASE_LABELS);
        let announces = |line: &str| {
            let is_listing = |bracket: &str| Words::of(bracket).starts_with(signs::EXCHANGES);
            Words::of(line).has(signs::ANNOUNCES)
                && (issued::in_dateline(line, self.order).is_some()
                    || line.split('(').skip(1).any(is_listing))
        };
        let lower = opening.to_lowercase();
        let is_release = short_lines(opening, 600).filter(|line| line.len() < 90).any(is_label)
            || signs::WIRES.iter().any(|wire| lower.contains(wire))
            || opening.lines().any(announces);
        is_release.then(|| self.as_release())
    }

    /// An annual or interim report, or results as they are sent to an exchange.
    fn report(&self) -> Option<Stated> {
        let is_cover = |(line, words): &&(&str, Words)| {
            let Some(before) = signs::REPORTS.iter().find_map(|name| words.before(name)) else {
                return false;
            };
            // "Five lessons from Acme's annual report" is not the name of one.
            let own_words = line.split(' ').take(before.split_whitespace().count());
            !own_words.clone().any(|word| {
                starts_lowercase(word) && word.len() > 3
                    || word.ends_with("'s")
                    || word.ends_with("’s")
            }) && !words.has(signs::HEADLINES)
                && line.contains(|c: char| c.is_ascii_digit())
        };
        let cover = self.titles.iter().take(6).find(is_cover).filter(|_| !self.is_article());
        let named = self.title(signs::REPORTS);
        let is_report = cover.is_some() && self.document.format != Format::Pptx
            || self.has_cover_letter()
                && (named.is_some() || self.title(signs::HEADLINES).is_some())
            || self.has_statement()
                && (self.is_audited()
                    || named.is_some()
                        && !self.is_article()
                        && self.title(&["announces", "reports"]).is_none());
        let title = cover.map(|(line, _)| *line).or(named);
        is_report.then(|| Stated {
            title: title.map(|line| line.trim_start_matches("Sub: ").to_owned()),
            published: issued::of_report(self.document, self.has_cover_letter(), self.order),
            ..Stated::of_type(SourceType::Filing)
        })
    }

    /// An announcement of results that does not call itself a release.
    fn results(&self) -> Option<Stated> {
        let is_headed = self.titles.iter().take(4).any(|(_, words)| words.has(signs::HEADLINES));
        let text = self.document.text.as_str();
        let is_own = || {
            let marks = Words::of(head(text, 200_000)).count(signs::ISSUER);
            marks + usize::from(self.dateline().is_some()) + usize::from(self.has_statement()) >= 2
                || self.has_statement() && self.title(&["announces", "reports"]).is_some()
        };
        (is_headed && !self.is_article() && is_own()).then(|| self.as_release())
    }

    fn as_release(&self) -> Stated {
        let text = self.document.text.as_str();
        let is_headline =
            |line: &&str| Words::of(line).has(signs::HEADLINES) && !line.ends_with('.');
        Stated {
            title: short_lines(text, 1500).find(is_headline).map(str::to_owned),
            published: self.dateline().or_else(|| issued::at_top(text, 800, 80, self.order)),
            ..Stated::of_type(SourceType::PressRelease)
        }
    }

    fn dateline(&self) -> Option<NaiveDate> {
        let mut lines = head(&self.document.text, 5000).lines();
        lines.find_map(|line| issued::in_dateline(line, self.order))
    }

    fn title(&self, names: Phrases) -> Option<&str> {
        self.titles.iter().find(|(_, words)| words.has(names)).map(|(line, _)| *line)
    }

    fn is_article(&self) -> bool {
        self.titles.iter().take(12).any(|(line, _)| issued::is_byline(line))
            || self.opening.has(&["reuters", "bloomberg", "associated press"])
    }

    fn has_cover_letter(&self) -> bool {
        self.titles.iter().any(|(_, words)| words.starts_with(signs::LETTERS))
            && self.opening.has(signs::LISTINGS)
    }

    fn is_audited(&self) -> bool {
        prose(self.document).any(|line| line.len() < 120 && Words::of(line).has(signs::AUDITS))
    }

    /// Whether a table follows closely on the title of a financial statement.
    fn has_statement(&self) -> bool {
        let blocks = &self.document.blocks;
        let mut tables = (0..).zip(blocks).filter(|(_, it)| matches!(it.kind, BlockKind::Table(_)));
        tables.any(|(at, _): (usize, _)| {
            let above = blocks.get(at.saturating_sub(4)..at).unwrap_or_default();
            let mut lines = above.iter().map(|block| block.span.of(&self.document.text));
            lines.any(|line| line.len() < 160 && Words::of(line).has(signs::STATEMENTS))
        })
    }
}
