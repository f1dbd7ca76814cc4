//! The digests that bind a verdict to the words that its judge read, and finding a verdict by them.

use std::collections::{BTreeMap, BTreeSet};

use crate::markdown::support;
use crate::{Claim, ClaimId, Evidence, JudgeVerdict, Sentence, SentenceKind, Standard, sha256};

const DIGEST_CHARS: usize = 16;

fn digest(text: &str) -> String {
    sha256(text).chars().take(DIGEST_CHARS).collect()
}

/// Spacing and a final stop are left out, as a writer sets those after the judge has read.
pub fn text_digest(text: &str) -> String {
    digest(Vec::from_iter(text.split_whitespace()).join(" ").trim_end_matches('.'))
}

/// A source's id is left out, as each draft numbers its sources anew.
pub fn quote_digest(evidence: &Evidence) -> String {
    digest(&format!("{} {}", evidence.span.0, evidence.quote))
}

/// Finds the verdict on a sentence, among those of a draft and of its claims.
pub struct VerdictIndex<'a> {
    claims: &'a [Claim],
    by_text: BTreeMap<&'a str, Vec<&'a JudgeVerdict>>,
}

impl<'a> VerdictIndex<'a> {
    pub fn new(verdicts: &'a [JudgeVerdict], claims: &'a [Claim]) -> Self {
        let mut by_text = BTreeMap::<_, Vec<_>>::new();
        for verdict in claims.iter().filter_map(|it| it.verdict.as_deref()).chain(verdicts) {
            verdict
                .texts
                .iter()
                .for_each(|text| by_text.entry(text.as_str()).or_default().push(verdict));
        }
        Self { claims, by_text }
    }

    /// Each verdict that was given on these words and on quotes that the sentence still cites. One on
    /// a judgement does not cover the same words as a fact.
    pub fn on(&self, sentence: &Sentence) -> Vec<&'a JudgeVerdict> {
        let Some(candidates) = self.by_text.get(text_digest(&sentence.text).as_str()) else {
            return Vec::new();
        };
        let cited = self.quotes_under(&sentence.claims);
        let covers = |verdict: &&JudgeVerdict| {
            (verdict.standard == Standard::Fact || sentence.kind != SentenceKind::Fact)
                && verdict.evidence.iter().all(|quote| cited.contains(quote))
        };
        candidates.iter().copied().filter(covers).collect()
    }

    fn quotes_under(&self, ids: &[ClaimId]) -> BTreeSet<String> {
        support(ids, self.claims)
            .into_iter()
            .flat_map(|it| &it.evidence)
            .map(quote_digest)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{SourceId, Span, Topic};

    #[test]
    fn a_verdict_covers_only_its_own_words_quotes_and_standard() {
        let claim = |id: &str, quote: &str| {
            let (source, quote, span) = (SourceId::new(1), quote.into(), Span(0, 1));
            let evidence = Evidence { source, quote, span, page: None, context: Vec::new() };
            Claim::fact(id.parse().unwrap(), Topic::Revenue, "", vec![evidence])
        };
        let claims = [claim("a", "Sales fell."), claim("b", "Sales rose.")];
        let verdicts = [JudgeVerdict {
            model: "m".into(),
            standard: Standard::Judgement,
            texts: vec![text_digest("It is  weaker")],
            evidence: vec![quote_digest(&claims[0].evidence[0])],
            assertions: Vec::new(),
        }];
        let index = VerdictIndex::new(&verdicts, &claims);
        for (kind, text, cites, is_covered) in [
            (SentenceKind::Inference, "It is weaker.", "a", true),
            (SentenceKind::Inference, "It is stronger.", "a", false),
            (SentenceKind::Inference, "It is weaker.", "b", false),
            (SentenceKind::Fact, "It is weaker.", "a", false),
        ] {
            let sentence = Sentence::new(kind, text, vec![cites.parse().unwrap()]);
            assert_eq!(!index.on(&sentence).is_empty(), is_covered, "{sentence:?}");
        }
    }
}
