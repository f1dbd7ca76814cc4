//! Whether the words before a verb mean the target.

use briefwire_schemas::{SourceType, Span};

use super::{Corpus, Reading, Sentence};
use crate::pattern::pattern;

impl Corpus<'_> {
    /// Whether `subject`, the words before a verb, is the target and no one else.
    pub fn is_subject(&self, document: &Reading, sentence: &Sentence, subject: &str) -> bool {
        let subject = first_subject(without_dateline(subject.trim().trim_end_matches(',')));
        let clause = without_time(subject.rsplit(", ").next().unwrap_or(subject));
        let subject = without_time(subject);
        let opening = pattern!(r"[,(]| and (?:its )?subsidiaries")
            .split(subject)
            .next()
            .unwrap_or(subject)
            .trim();
        match clause.to_lowercase().as_str() {
            "we" | "our" | "our company" | "our group" => sentence.own,
            "the group" | "the corporation" => sentence.own,
            "the company" | "the startup" | "the firm" => {
                sentence.own
                    || (document.about
                        && !follows_a_deal(document, sentence)
                        && (document.kind == SourceType::Encyclopedia
                            || self.leads_up_to(document, sentence)))
            }
            "it" => {
                document.about
                    && !document.own
                    && document.kind != SourceType::Encyclopedia
                    && self.leads_up_to(document, sentence)
            }
            _ => {
                self.is(without_description(clause))
                    || self.is(subject)
                    || (self.is(without_description(opening)) && is_aside(subject, opening))
            }
        }
    }

    /// Whether the sentence's paragraph has named the target by then: a profile page also carries
    /// teasers of stories about other companies.
    fn leads_up_to(&self, document: &Reading, sentence: &Sentence) -> bool {
        let start = document.text.floor_char_boundary(sentence.span.0.saturating_sub(1000));
        let before = Span(start, sentence.span.0).of(document.text);
        self.names(before.rsplit('\n').next().unwrap_or(before))
    }
}

/// After "Acme bought Bolt", "the company" may be either.
fn follows_a_deal(document: &Reading, sentence: &Sentence) -> bool {
    let before = document.sentences.partition_point(|other| other.span.1 <= sentence.span.0);
    let previous = before.checked_sub(1).and_then(|index| document.sentences.get(index));
    previous.is_some_and(|previous| {
        sentence.span.0 - previous.span.1 < 2
            && pattern!(r"\b(?:acquired?|bought|purchased|invested in|acquisition of) ")
                .is_match(previous.text)
    })
}

fn after<'a>(opening: &regex::Regex, text: &'a str) -> &'a str {
    opening.find(text).and_then(|found| text.get(found.end()..)).unwrap_or(text)
}

fn without_dateline(text: &str) -> &str {
    after(pattern!(r"^.{0,90}(?:20\d\d|/|\)) ?(?:--|[—–]| -) ?"), text)
}

fn without_time(text: &str) -> &str {
    let time = pattern!(
        r"^(?:Today|Recently|(?:Last|This) (?:year|quarter|month|week)|(?:(?:In|On|At|As of|As at)",
        r"(?: the end of)? (?:\d+ )?(?:<MONTH> )?(?:\d+, )?(?:fiscal )?(?:year )?)?\d{4}),? "
    );
    after(time, text)
}

/// "Oslo-based Acme" and "Anvil maker Acme" are Acme; "A supplier to anvil maker Acme" is not.
fn without_description(text: &str) -> &str {
    let description = pattern!(
        r"^(?:[A-Za-z\d-]+ ){0,5}(?:[A-Za-z]+-based|start-?up|company|[a-z]*maker|firm|platform",
        r"|provider|unicorn|giant|developer|retailer) "
    );
    let leads_elsewhere = pattern!(r"(?i)\b(?:of|to|by|with|from|for|like|than|that|and|in) ");
    if leads_elsewhere.is_match(text) { text } else { after(description, text) }
}

/// In "Acme is based in Oslo and", the next verb has the first one's subject.
fn first_subject(text: &str) -> &str {
    let joined = pattern!(r"^(.+?) (?:is|was|are|were|operates?) .*\band$").captures(text);
    let has_other_clause = pattern!(r"\b(?:which|who|that)\b").is_match(text);
    joined.filter(|_| !has_other_clause).and_then(|parts| parts.get(1)).map_or(text, |s| s.as_str())
}

/// "Acme, a maker of anvils" and "Acme (NYSE: ACM)" still have Acme as their subject.
fn is_aside(subject: &str, opening: &str) -> bool {
    let rest = subject.strip_prefix(opening).unwrap_or_default();
    pattern!(
        r"^(?:,? Inc\.?)?(?: ?\([^()]*\))*(?: and (?:its )?subsidiaries(?: \([^()]*\))?)?",
        r"(?:, (?:an?|the|which|founded) [^;]*|,? (?:based|headquartered) in [^;]*)?$"
    )
    .is_match(rest)
}
