//! The day on which a document was issued. A wrong date is worse than none, so file dates and
//! dates that the text merely mentions are never used.

use std::collections::BTreeSet;

use briefwire_domain::{Block, BlockKind, Document};
use briefwire_text::Span;
use briefwire_text::period::{self, Order, Period};
use chrono::{Datelike, NaiveDate};

use super::signs;
use super::wording::{Phrases, Words, prose, short_lines};
use crate::line::head;

/// Before a date, these make it the day of something else.
const OTHER_DAYS: Phrases = &[
    "ended",
    "ending",
    "as of",
    "as at",
    "at",
    "to",
    "since",
    "from",
    "until",
    "scraped",
    "fetched",
    "retrieved",
    "accessed",
    "downloaded",
    "saved",
    "updated",
    "modified",
];
const APPROVALS: Phrases = &[
    "authorised for issue",
    "authorized for issue",
    "authorised for issuance",
    "approved for issue",
    "authorized for issuance",
    "approved for publication",
    "statements were approved",
    "statements have been approved",
    "accounts were approved",
];

fn days(text: &str, order: Order) -> impl Iterator<Item = (NaiveDate, Span)> {
    period::find_in(text, order).into_iter().filter_map(|(period, span)| match period {
        // The first day of Unix time is what software writes for no date.
        Period::Date(day) if day != NaiveDate::default() => Some((day, span)),
        _ => None,
    })
}

pub fn all_days(text: &str, order: Order) -> impl Iterator<Item = NaiveDate> {
    days(text, order).map(|(day, _)| day)
}

/// In words that stand outside a document's text, where nothing shows the order of day and month.
pub fn first_day(text: &str) -> Option<NaiveDate> {
    all_days(text, Order::Open).next()
}

pub fn in_words(day: NaiveDate) -> String {
    day.format("%B %-d, %Y").to_string()
}

/// The first day in a line, with what stands before and after it, unless it is that of something else.
fn own_day(line: &str, order: Order) -> Option<(NaiveDate, &str, &str)> {
    let (day, span) = days(line, order).next()?;
    let (before, after) = (line.get(..span.0)?, line.get(span.1..)?);
    let is_range = period::month_in(before).is_some() && before.trim_end().ends_with(['-', '–']);
    let words =
        Words::of(before.rsplit([',', '|']).find(|part| !part.trim().is_empty()).unwrap_or(before));
    (!is_range && !words.has(OTHER_DAYS) && !line.contains("://")).then_some((day, before, after))
}

/// From a paragraph that opens as "OSLO, March 2, 2031 -- Larkspur today" does.
pub fn in_dateline(line: &str, order: Order) -> Option<NaiveDate> {
    let (day, place, after) = own_day(head(line, 130), order)?;
    let is_place = place.len() < 72
        && !place.starts_with(char::is_lowercase)
        && !place.contains(|c: char| c.is_ascii_digit())
        && !Words::of(place).has(&["on", "of", "for"]);
    let after = after.trim_start_matches([')', ',']).trim_start();
    (is_place
        && line.len() > 40
        && after.starts_with(['-', '–', '—', '/', '(', ':', '.'])
        && after.len() > 4)
        .then_some(day)
}

/// From a line of at most `longest` bytes among the first `bytes`.
pub fn at_top(text: &str, bytes: usize, longest: usize, order: Order) -> Option<NaiveDate> {
    let mut lines = short_lines(text, bytes).filter(|line| line.len() <= longest);
    lines.find_map(|line| own_day(line, order)).map(|(day, ..)| day)
}

/// The day of a report's cover letter, of its approval by the board, of its cover or of its audit.
pub fn of_report(document: &Document, has_letter: bool, order: Order) -> Option<NaiveDate> {
    let text = document.text.as_str();
    let after_ended = text.split(" ended ").skip(1).take(200);
    let ends: BTreeSet<NaiveDate> =
        after_ended.filter_map(|rest| all_days(head(rest, 22), order).next()).collect();
    let is_no_end = |day: &NaiveDate| !ends.contains(day);
    // A date that stands alone at the end of a month is most often that of the balance sheet.
    let stands_alone =
        |day: &NaiveDate| is_no_end(day) && day.succ_opt().is_some_and(|it| it.day() > 1);
    let approved = || {
        let sentences = prose(document).flat_map(|paragraph| paragraph.split(". "));
        let may_approve =
            |sentence: &&str| sentence.contains("pproved") || sentence.contains("uthori");
        sentences.filter(may_approve).filter(|it| Words::of(it).has(APPROVALS)).find_map(|it| {
            let is_on =
                |(_, span): &(_, Span)| Words::of(&it[..span.0]).ends_with(&["on", "dated"]);
            days(it, order).filter(is_on).map(|(day, _)| day).filter(is_no_end).last()
        })
    };
    let audited = || {
        let is_audit = |line: &&str| line.len() < 120 && Words::of(line).has(signs::AUDITS);
        let lines = prose(document).skip_while(|line| !is_audit(line)).filter(|it| it.len() < 50);
        let signed = lines.filter_map(|line| own_day(line, order)).filter(|(_, place, after)| {
            after.len() < 2 && (place.is_empty() || place.trim_end().ends_with([',', ':']))
        });
        let is_recent =
            |day: &NaiveDate| ends.iter().any(|end| (1..200).contains(&(*day - *end).num_days()));
        signed.map(|(day, ..)| day).filter(stands_alone).filter(is_recent).max()
    };
    let on_cover = at_top(text, 800, 60, order);
    on_cover
        .filter(|_| has_letter)
        .or_else(approved)
        .or(on_cover.filter(stands_alone))
        .or_else(audited)
}

pub fn is_byline(line: &str) -> bool {
    let words = Words::of(line);
    line.starts_with("By ") && !words.starts_with(&["by order", "by the"])
        || words.is(&["by"])
        || words.has(&["min read", "mins read", "minute read", "minutes read"])
}

/// A date near the top that is labelled as the day of publication, or stands under an article's headline.
pub fn of_article(document: &Document, order: Order) -> Option<NaiveDate> {
    let labelled = |line: &str| {
        let (day, label, _) = own_day(line, order).filter(|_| line.len() < 100)?;
        let words = Words::of(label);
        let is_label = words.starts_with(&["published", "posted", "start date"])
            || words.starts_with(&["by"]) && words.has(&["published", "posted"]);
        is_label.then_some(day)
    };
    let mut labelled = head(&document.text, 2500).lines().filter_map(labelled);
    match labelled.next() {
        // Several such dates are those of a list of other articles.
        Some(first) => labelled.all(|other| other == first).then_some(first),
        None => under_headline(document, order),
    }
}

fn under_headline(document: &Document, order: Order) -> Option<NaiveDate> {
    let text_of = |block: &Block| block.span.of(&document.text);
    let is_prose =
        |block: &&Block| block.kind == BlockKind::Paragraph && text_of(block).len() > 250;
    let mut opening = document.blocks.iter().take(12);
    let headline = opening.position(|block| block.kind == BlockKind::Heading { level: 1 })?;
    let under = document.blocks.iter().skip(headline + 1).take(10);
    let byline: Vec<&str> = under
        .take_while(|block| !matches!(block.kind, BlockKind::Heading { .. }) && !is_prose(block))
        .map(text_of)
        .collect();
    let is_article = document.blocks.iter().filter(is_prose).count() > 2
        && byline.iter().any(|line| is_byline(line) || line.starts_with("by "))
        && !byline.iter().any(|line| Words::of(line).has(&["updated", "modified"]));
    let dated =
        byline.iter().filter(|line| line.len() < 80).filter_map(|line| own_day(line, order));
    let mut days = dated
        .filter(|(_, before, _)| before.is_empty() || before.trim_end().ends_with(['|', '•', '·']))
        .map(|(day, ..)| day);
    days.next().filter(|first| is_article && days.all(|other| other == *first))
}
