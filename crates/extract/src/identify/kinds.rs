//! The company's own calls, reports and releases, among documents that were taken for news.

use briefwire_domain::{Format, Source, SourceType, Target};
use briefwire_evidence::speaker::{self, Role};
use briefwire_evidence::{Entry, is_target, issuers, names_target, speaks_for_target};
use briefwire_text::names::is_legal_form;
use briefwire_text::pattern;
use briefwire_text::phrases::{Phrases, Words};

use crate::reading::without_brackets;

/// What a release ends with, and an article about it does not have.
const BOILERPLATE: Phrases = "forward-looking statements|forward looking statements|\
    for further information|for more information, please contact|investor relations|\
    investor contact|investor contacts|media contact|media contacts|press contact|\
    market abuse regulation";
const HEADLINES: Phrases = "results|announces|reports|update|appoints|shareholders|stockholders";
/// A board's papers have statements too, and must not pass for published ones.
const PRIVATE: Phrases = "confidential|internal|board|budget|draft|memo";

pub(super) fn by_form(target: &Target, entry: &Entry) -> Option<SourceType> {
    let Entry { source, document } = entry;
    let text = document.text.as_str();
    let opening = text.head(3_000).to_lowercase();
    let is_heading = |line: &&str| (1..200).contains(&line.len()) && !line.ends_with('.');
    let headings = || opening.lines().filter(is_heading);
    let statement = pattern!(
        r"(?im)^[^.\n]{{0,40}}\b(?:income statements?|statements? of (?:[a-z]+ ){{0,3}}(?:income|operations|earnings|profit|financial (?:position|results))|profit and loss account|balance sheets?)\b[^.\n]{{0,80}}$"
    );
    let report = pattern!(
        r"\b(?:(?:annual|integrated|interim|quarterly|half[- ]year(?:ly)?|year[- ]end) (?:[a-z]+ )?report|report and accounts|annual information form|registration document|prospectus|financial statements|appendix 4[de]|form (?:10-k|10-q|20-f|40-f|8-k|s-1|f-1)|sub(?:ject)?: .*financial results)\b"
    );
    let has_statement = statement.is_match(text);
    let is_long = document.blocks.last().is_some_and(|block| block.page > Some(20));
    let is_titled_report = headings().any(|line| report.is_match(line));
    let is_call = opening.has("earnings call|conference call|transcript|results call|webcast") && {
        let turns = speaker::turns(text);
        turns.len() > 3 && turns.iter().any(|turn| turn.role == Role::Operator)
    };
    // Another's call or filing is retyped too, so that it is not read as an article on the target.
    if is_call {
        return Some(SourceType::Transcript);
    } else if !issuers(SourceType::Filing, text).is_empty() {
        return Some(SourceType::Filing);
    } else if document.format == Format::Pptx || headings().take(3).any(|line| line.has(PRIVATE)) {
        return None;
    } else if (is_titled_report && (has_statement || is_long))
        || (has_statement && text.has("independent auditor|independent auditors"))
    {
        return Some(SourceType::Filing);
    }
    // An analyst's note has statements and disclaimers too, but also a rating.
    let is_outsiders = opening.head(1_500).has("price target|target price")
        || headings().any(|line| line.starts_with("by ") || line.ends_with("min read"));
    let mut about = text.lines().filter_map(|line| line.strip_prefix("About "));
    let has_boilerplate =
        text.has(BOILERPLATE) || about.any(|name| name.len() < 60 && names_target(target, name));
    let is_release = headings().any(|line| line.starts_with("press release"))
        || (is_titled_report && text.has("we|our"))
        || (headings().any(|line| line.has(HEADLINES)) && (has_statement || has_boilerplate))
        || (headings().take(4).any(|line| line.has(HEADLINES)) && has_letterhead(target, entry));
    let retyped = Source { source_type: SourceType::PressRelease, ..source.clone() };
    let is_headed = names_target(target, &source.title) || names_target(target, text.head(1_500));
    (is_release && !is_outsiders && is_headed && speaks_for_target(target, &retyped, text))
        .then_some(SourceType::PressRelease)
}

/// The name on a line of its own, or in a headline with the legal form that the press leaves out.
fn has_letterhead(target: &Target, entry: &Entry) -> bool {
    let line = without_brackets(entry.document.text.head(200).lines().next().unwrap_or_default());
    let name = line.until("reports|announces");
    let is_formal = name == line || name.split(' ').any(is_legal_form);
    entry.source.url.is_none() && is_formal && is_target(target, name)
}
