//! Searching what a run has checked and read.

use std::collections::BTreeSet;
use std::sync::Arc;

use briefwire_client::search::{self, Found};
use briefwire_domain::{Claim, ClaimId, Draft, Ledger, Source, SourceId, Span};
use briefwire_evidence::{Entry, Library};
use briefwire_protocol::{Dossier, RunId, RunStatus, StoredSource};
use briefwire_text::prose::stems;
use quick_cache::sync::Cache;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalog::Listed;
use super::{Access, Page, RunQuery, VisibleRun};
use crate::problem::Problem;

const MOST_CLAIMS: usize = 8;
const PASSAGE_TOKENS: usize = 2_000;
const MAX_QUERY_CHARS: usize = 500;
/// A run may hold a gigabyte. Its sources are searched in the order that they are cited, up to this.
const SEARCHED_BYTES: u64 = 64 << 20;
/// One page of a search across runs looks into so many, and its `next` goes on from there.
const MOST_SEARCHED: usize = 200;
const KEPT_RUNS: usize = 4;

/// The runs that were searched last, each under the hashes of its files and sources.
pub(super) struct SearchedRuns(Cache<(RunId, String), Arc<Searchable>>);

impl Default for SearchedRuns {
    fn default() -> Self {
        Self(Cache::new(KEPT_RUNS))
    }
}

struct Searchable {
    library: Library,
    claims: Vec<(Claim, BTreeSet<String>)>,
    sources: Vec<Source>,
}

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
    /// Counted from 1: the page, slide or sheet.
    pub page: Option<u32>,
    pub text: String,
}

impl Access {
    pub async fn search(&self, id: &str, query: &str) -> Result<Evidence, Problem> {
        let opened = self.open(id).await?;
        if query.trim().is_empty() || query.chars().count() > MAX_QUERY_CHARS {
            let cause = format!(
                "it is empty or too long; give some words, in up to {MAX_QUERY_CHARS} characters"
            );
            return Err(Problem::invalid("q", cause));
        }
        let artifacts = opened.summary().done.into_iter().flat_map(|done| done.artifacts);
        let blobs = artifacts.map(|it| it.blob).chain(opened.run.full_dossier());
        let key = (opened.id().clone(), blobs.map(|it| it.sha256).collect());
        let kept = self.gateway.searched_runs.0.get_or_insert_async(&key, opened.searchable());
        let (run, query) = (kept.await?, query.to_owned());
        let failed =
            |_| Problem::conflict("its sources could not be searched", "please report this");
        tokio::task::spawn_blocking(move || run.search(query)).await.map_err(failed)
    }
}

impl Searchable {
    fn search(&self, query: String) -> Evidence {
        let wanted = BTreeSet::from_iter(stems(&query));
        let found = self.library.look_up(&[query], PASSAGE_TOKENS).into_iter();
        let passages = Vec::from_iter(found.map(|it| Passage {
            page: self.library.entry(&it.source).and_then(|entry| entry.page_at(it.span)),
            source: it.source,
            span: it.span,
            text: it.text,
        }));
        let shared =
            self.claims.iter().map(|(it, stems)| (stems.intersection(&wanted).count(), it));
        let mut claims = Vec::from_iter(shared.filter(|(shared, _)| *shared > 0));
        claims.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
        let claims = Vec::from_iter(claims.into_iter().take(MOST_CLAIMS).map(|it| it.1.clone()));
        let quoted = claims.iter().flat_map(|claim| &claim.evidence).map(|it| &it.source);
        let used = BTreeSet::from_iter(quoted.chain(passages.iter().map(|it| &it.source)));
        let sources = self.sources.iter().filter(|it| used.contains(&it.id)).cloned().collect();
        Evidence { claims, passages, sources }
    }
}

impl Access {
    /// Looks inside all the reports that the viewer may read, and their sources.
    pub async fn search_all(&self, words: &str, page: &RunQuery) -> Result<Page<Found>, Problem> {
        let query = &search::Query::parse(words)?;
        let is_wanted = |Listed { indexed: it, .. }: &Listed| {
            it.ended_at.is_some() && page.workflow.as_ref().is_none_or(|own| *own == it.workflow)
        };
        let read = |run: Arc<Listed>| async move {
            let Some(opened) = self.open_listed(&run.indexed.run).await? else { return Ok(None) };
            Ok(search::in_run(&opened.bus, &opened.run, query).await?)
        };
        self.page_of_some(page, is_wanted, MOST_SEARCHED, read).await
    }
}

impl VisibleRun {
    /// Whether the run has the file that a source was read from.
    pub async fn has_original(&self, source: &Source) -> Result<bool, Problem> {
        Ok(self.bus.blob_size(self.id(), &source.original_sha256).await?.is_some())
    }

    /// None unless the run has that source's file, and it is a PDF.
    pub async fn pdf_of(&self, source: &str) -> Result<Option<Vec<u8>>, Problem> {
        let sources = self.report().await?.brief.draft.sources;
        match sources.iter().find(|it| it.id.as_str() == source) {
            Some(found) if self.has_original(found).await? => {
                Ok(Some(self.bus.blob(self.id(), &found.original_sha256).await?)
                    .filter(|it| it.starts_with(b"%PDF-")))
            }
            _ => Ok(None),
        }
    }

    async fn searchable(&self) -> Result<Arc<Searchable>, Problem> {
        // A run that could say nothing of its documents still has them.
        let has_failed = self.summary().status == RunStatus::Failed;
        let (draft, stored) = match self.run.full_dossier().filter(|_| has_failed) {
            Some(dossier) => {
                let Dossier { target, sources, .. } =
                    self.bus.get_json(self.id(), &dossier).await?;
                let listed = sources.iter().map(|it| it.source.clone()).collect();
                (Draft { target, sources: listed, ..Draft::default() }, sources)
            }
            None => {
                let report = self.report().await?;
                let stored = report.stored_sources(&self.bus).await?;
                (report.brief.draft, stored)
            }
        };
        let (mut entries, mut bytes) = (Vec::new(), 0);
        for StoredSource { source, document, .. } in stored {
            if bytes + document.size <= SEARCHED_BYTES {
                bytes += document.size;
                let document = self.bus.get_json(self.id(), &document).await?;
                entries.push(Entry { source, document });
            }
        }
        let with_stems = |claim: Claim| {
            let stems = stems(&claim.text).into_iter().collect();
            (claim, stems)
        };
        Ok(Arc::new(Searchable {
            library: Library::new(draft.target, entries),
            claims: draft.claims.into_iter().map(with_stems).collect(),
            sources: draft.sources,
        }))
    }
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
