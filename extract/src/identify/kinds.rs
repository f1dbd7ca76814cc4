//! The company's own calls, reports and releases, among documents that were taken for news.

use briefwire_evidence::speaker::{self, Role};
use briefwire_evidence::{Entry, issuers, mentions, names_target, speaks_for_target};
use briefwire_schemas::{Format, Source, SourceType, Target};
use briefwire_text::pattern;
use briefwire_text::prose::{after, has_word};

/// What a release ends with, and an article about it does not have.
const BOILERPLATE: [&str; 9] = [
    "forward-looking statements",
    "forward looking statements",
    "for further information",
    "for more information, please contact",
    "investor relations",
    "investor contact",
    "media contact",
    "press contact",
    "market abuse regulation",
];

pub(super) fn by_form(target: &Target, entry: &Entry) -> Option<SourceType> {
    let Entry { source, document } = entry;
    let text = document.text.as_str();
    let opening = after(text, 0, 3_000).to_lowercase();
    let headings = || opening.lines().filter(|line| line.len() < 200 && !line.ends_with('.'));
    let statement = pattern!(
        r"(?im)^[^.\n]{{0,40}}\b(?:income statements?|statements? of (?:[a-z]+ ){{0,3}}(?:income|operations|earnings|profit|financial (?:position|results))|profit and loss account|balance sheets?)\b[^.\n]{{0,80}}$"
    );
    let report = pattern!(
        r"\b(?:(?:annual|integrated|interim|quarterly|half[- ]year(?:ly)?|year[- ]end) (?:[a-z]+ )?report|report and accounts|annual information form|registration document|prospectus|financial statements|appendix 4[de]|form (?:10-k|10-q|20-f|40-f|8-k|s-1|f-1)|sub(?:ject)?: .*financial results)\b"
    );
    let has_statement = statement.is_match(text);
    let is_article = headings().any(|line| line.starts_with("by ") || line.ends_with("min read"));
    let is_headline = |line: &str| has_word(line, "results announces reports update appoints");
    let is_long = document.blocks.last().is_some_and(|block| block.page > Some(20));
    let is_audited = || text.to_lowercase().contains("independent auditor");
    // A board's papers have statements too, and must not pass for published ones.
    let is_private = |line: &str| has_word(line, "confidential internal board budget draft memo");
    let is_titled_report = headings().any(|line| report.is_match(line));
    let kind = if is_call(&opening, text) {
        SourceType::Transcript
    } else if !issuers(SourceType::Filing, text).is_empty() {
        SourceType::Filing
    } else if document.format == Format::Pptx
        || headings().filter(|line| !line.is_empty()).take(3).any(is_private)
    {
        return None;
    } else if (is_titled_report && (has_statement || is_long)) || (has_statement && is_audited()) {
        SourceType::Filing
    } else if !is_article
        && (headings().any(|line| line.starts_with("press release"))
            || (is_titled_report && has_word(text, "we our"))
            || (headings().any(is_headline) && (has_statement || has_boilerplate(target, text))))
    {
        SourceType::PressRelease
    } else {
        return None;
    };
    let retyped = Source { source_type: kind, ..source.clone() };
    let is_own = names_target(target, after(text, 0, 100_000))
        && speaks_for_target(target, &retyped, text)
        && (kind != SourceType::PressRelease || is_headed(target, source, text));
    // Another's call or filing is retyped too, so that it is not read as an article on the target.
    (is_own || kind != SourceType::PressRelease).then_some(kind)
}

fn is_call(opening: &str, text: &str) -> bool {
    let is_titled = ["earnings call", "conference call", "transcript", "results call", "webcast"]
        .iter()
        .any(|words| opening.contains(words));
    is_titled && {
        let turns = speaker::turns(text);
        turns.len() > 3 && turns.iter().any(|turn| turn.role == Role::Operator)
    }
}

fn has_boilerplate(target: &Target, text: &str) -> bool {
    let lower = text.to_lowercase();
    let mut about = text.lines().filter_map(|line| line.strip_prefix("About "));
    BOILERPLATE.iter().any(|words| lower.contains(words))
        || about.any(|name| name.len() < 60 && names_target(target, name))
}

/// An analyst's note has statements and disclaimers too, but also a rating.
fn is_headed(target: &Target, source: &Source, text: &str) -> bool {
    let opening = after(text, 0, 1_500);
    let is_rated =
        ["price target", "target price"].iter().any(|words| opening.to_lowercase().contains(words));
    !is_rated && (names_target(target, &source.title) || !mentions(target, opening).is_empty())
}
