//! What each step leaves in the object store for the next.

use briefwire_domain::{
    AnalystOutput, Area, Claim, ClaimId, Draft, Finding, Gap, PlacesRead, Profile, Source, Target,
    records,
};

use crate::{BlobRef, Tool};

records! {
    /// The researcher's result: who the target is and what there is to read.
    #[derive(Default)]
    pub struct Dossier {
        pub target: Target,
        pub sources: Vec<StoredSource>,
        /// Files that could not be read, and services that were left out.
        pub gaps: Vec<Gap>,
        pub profile: Option<Profile>,
        /// What was tried and did not answer. It caps the confidence of the analysts who need it.
        #[serde(default)]
        pub down: Vec<Tool>,
        /// The name was left ambiguous, so a search could find a namesake and none is made.
        #[serde(default)]
        pub documents_only: bool,
        /// What the run's models have been shown.
        #[serde(default, skip_serializing_if = "PlacesRead::is_empty")]
        pub read: PlacesRead,
    }

    pub struct StoredSource {
        pub source: Source,
        /// A [`briefwire_domain::Document`].
        pub document: BlobRef,
        /// Its text alone.
        pub text: BlobRef,
    }

    /// One analyst's result. Every finding in it has passed the claim check.
    pub struct AnalystReport {
        pub area: Area,
        pub output: AnalystOutput,
        pub findings: Vec<Finding>,
        pub gaps: Vec<Gap>,
        /// What its own searches found, beyond the dossier.
        #[serde(default)]
        pub sources: Vec<StoredSource>,
        #[serde(default, skip_serializing_if = "PlacesRead::is_empty")]
        pub read: PlacesRead,
    }
}

impl Dossier {
    /// Adds to what has been read, and sets each source's share of that.
    pub fn count_read(&mut self, places: PlacesRead) {
        self.read.absorb(places);
        for StoredSource { source, text, .. } in &mut self.sources {
            let is_counted = !self.read.is_empty() && !source.our_company;
            source.percent_read =
                is_counted.then(|| self.read.percent_of(source, text.size as usize));
        }
    }

    /// Those of a draft's claims that are wanted. A draft numbers its sources anew, so each is found again by its text.
    pub fn findings_of(&self, draft: &Draft, is_wanted: impl Fn(&ClaimId) -> bool) -> Vec<Finding> {
        let restored = |mut claim: Claim| {
            for quote in &mut claim.evidence {
                let text = &draft.source(&quote.source)?.sha256;
                quote.source =
                    self.sources.iter().find(|it| it.source.sha256 == *text)?.source.id.clone();
            }
            Some(Finding { claim, facts: Vec::new(), detail: None })
        };
        draft.claims.iter().filter(|it| is_wanted(&it.id)).cloned().filter_map(restored).collect()
    }

    /// A found source's id comes from its text, so a page that several tasks found is listed once.
    pub fn add_sources(&mut self, found: &[StoredSource]) {
        for new in found {
            if self.sources.iter().all(|known| known.source.id != new.source.id) {
                self.sources.push(new.clone());
            }
        }
    }
}
