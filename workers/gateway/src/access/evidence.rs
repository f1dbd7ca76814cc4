//! Searching what a run has checked and read.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, ClaimId, Ledger, Source, SourceId, Span};
use briefwire_evidence::{Entry, Library};
use briefwire_protocol::StoredSource;
use briefwire_text::prose::stems;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Access, VisibleRun};
use crate::problem::Problem;

const MOST_CLAIMS: usize = 8;
const PASSAGE_TOKENS: usize = 1_500;
const MAX_QUERY_CHARS: usize = 500;
/// A run may hold a gigabyte. Its sources are searched in the order that they are cited, up to this.
const SEARCHED_BYTES: u64 = 64 << 20;

#[derive(Deserialize, JsonSchema)]
pub struct EvidenceQuery {
    /// A few words.
    pub q: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Evidence {
    /// They have passed the check. The best match is first.
    pub claims: Vec<Claim>,
    /// From the stored sources. Nothing has checked them.
    pub passages: Vec<Passage>,
    /// Those of the claims and the passages.
    pub sources: Vec<Source>,
}

#[derive(Serialize, JsonSchema)]
pub struct Passage {
    pub source: SourceId,
    pub span: Span,
    pub text: String,
}

impl Access {
    pub async fn search(&self, id: &str, query: &str) -> Result<Evidence, Problem> {
        let (opened, wanted) = (self.open(id).await?, BTreeSet::from_iter(stems(query)));
        if wanted.is_empty() || query.chars().count() > MAX_QUERY_CHARS {
            let cause = format!(
                "it is empty or too long; give some words, in up to {MAX_QUERY_CHARS} characters"
            );
            return Err(Problem::invalid("q", cause));
        }
        let (bus, report) = (&self.gateway.bus, opened.report().await?);
        let (mut entries, mut bytes) = (Vec::new(), 0);
        for StoredSource { source, document, .. } in report.stored_sources(bus, &opened.run).await?
        {
            if bytes + document.size <= SEARCHED_BYTES {
                bytes += document.size;
                entries
                    .push(Entry { source, document: bus.get_json(opened.id(), &document).await? });
            }
        }
        let mut draft = report.brief.draft;
        let query = query.to_owned();
        let search = move || {
            let found = Library::wide(draft.target, entries).search(&[query], PASSAGE_TOKENS);
            let passages = Vec::from_iter(found.into_iter().map(|it| Passage {
                source: it.source,
                span: it.span,
                text: it.text,
            }));
            let shared = |claim: &Claim| {
                BTreeSet::from_iter(stems(&claim.text)).intersection(&wanted).count()
            };
            draft.claims.retain(|claim| shared(claim) > 0);
            draft.claims.sort_by_cached_key(|claim| std::cmp::Reverse(shared(claim)));
            draft.claims.truncate(MOST_CLAIMS);
            let quoted = draft.claims.iter().flat_map(|claim| &claim.evidence).map(|it| &it.source);
            let used = BTreeSet::from_iter(quoted.chain(passages.iter().map(|it| &it.source)));
            draft.sources.retain(|source| used.contains(&source.id));
            Evidence { claims: draft.claims, passages, sources: draft.sources }
        };
        let failed =
            |_| Problem::conflict("its sources could not be searched", "please report this");
        tokio::task::spawn_blocking(search).await.map_err(failed)
    }
}

impl VisibleRun {
    /// The source's words for each choice of a dispute that waits for a person. If they cannot be read,
    /// the person must still be able to decide.
    pub async fn disputed_quotes(&self) -> Vec<Option<String>> {
        let Some((ledger, claims)) = self.run.disputed_claims() else { return Vec::new() };
        let Ok(ledger) = self.bus.get_json::<Ledger>(self.id(), ledger).await else {
            return Vec::new();
        };
        let quote = |id: &ClaimId| {
            let finding = ledger.findings.iter().find(|it| it.claim.id == *id)?;
            Some(finding.claim.evidence.first()?.quote.clone())
        };
        claims.iter().map(quote).collect()
    }
}
