//! What people change in a delivered result. Each change makes a new version, which is a run of its own.

use std::collections::BTreeSet;

use briefwire_domain::{
    ClaimId, Draft, Fact, Finding, SectionId, Topic, records, scales, text_digest,
};
use chrono::{DateTime, NaiveDate, Utc};

use crate::{BlobRef, RunId, slug};

/// Starts the caveat that asks a person about a correction which newer evidence goes against.
pub const CONTRADICTED: &str = "A newer source";

scales! {
    EditAction {
        /// Strikes a claim, and all that rests on it.
        Reject,
        /// Strikes a claim, and puts the text in its place.
        Replace,
        /// Vouches for a claim, and takes back any correction of it.
        Confirm,
        /// Adds the text to a section, as the person's own.
        Remark,
        /// For colleagues. It is no part of the result, and makes no version.
        Comment,
        SignOff,
    }
}

records! {
    /// What a person asks for.
    #[serde(deny_unknown_fields)]
    pub struct Edit {
        pub action: EditAction,
        #[serde(default)]
        pub claim: Option<ClaimId>,
        /// The new words, or for `reject` and `confirm` the reason.
        #[serde(default)]
        pub text: Option<String>,
        /// For a remark. The default is the first.
        #[serde(default)]
        pub section: Option<SectionId>,
    }

    /// An edit as it is kept.
    pub struct Correction {
        pub action: EditAction,
        pub by: String,
        pub at: DateTime<Utc>,
        pub section: SectionId,
        pub text: Option<String>,
        pub claim: Option<CorrectedClaim>,
        /// Whom the claim is about, in a result on several companies.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub company: Option<String>,
    }

    /// Enough of a claim to know it again in a later run.
    pub struct CorrectedClaim {
        pub text: String,
        pub topic: Topic,
        pub facts: Vec<Fact>,
        /// A digest of each of its quotes.
        pub quotes: BTreeSet<String>,
        /// The date of its newest source.
        pub evidence_to: Option<NaiveDate>,
    }

    /// Those that a run is written under.
    #[derive(Default)]
    #[serde(default)]
    pub struct Corrections {
        /// None for the first.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub version: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub first_version: Option<RunId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub first_requested_at: Option<DateTime<Utc>>,
        /// Those that were made to earlier results on the company.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub standing: Vec<Correction>,
        /// One for each version after the first.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub own: Vec<Correction>,
        /// Of the version before. Its sections stay where their evidence has not changed.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub earlier_draft: Option<BlobRef>,
    }
}

impl Corrections {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Those that bear on one of several companies.
    pub fn of_company(&self, name: &str) -> Self {
        let mut own = self.clone();
        for list in [&mut own.standing, &mut own.own] {
            list.retain(|it| it.company.as_deref().is_none_or(|it| slug(it) == slug(name)));
        }
        own
    }

    /// The first version's id and time, for the run with this id and time.
    pub fn origin(&self, run: &RunId, requested_at: DateTime<Utc>) -> (RunId, DateTime<Utc>) {
        self.first_version
            .clone()
            .zip(self.first_requested_at)
            .unwrap_or((run.clone(), requested_at))
    }

    /// For a first page, whose headline figures and comparisons would otherwise seem whole.
    pub fn on_figures(&self) -> Option<String> {
        let struck = self
            .in_force()
            .into_iter()
            .filter(|(it, claim)| it.action != EditAction::Confirm && !claim.facts.is_empty());
        let deeds = struck.map(|(it, _)| it.deed()).reduce(|all, one| format!("{all} {one}"))?;
        Some(format!(
            "The figures and comparisons here leave out what people have corrected. {deeds}"
        ))
    }

    /// For each claim that was corrected, the last word on it.
    pub fn in_force(&self) -> Vec<(&Correction, &CorrectedClaim)> {
        let mut last = Vec::<(&Correction, &CorrectedClaim)>::new();
        for correction in self.standing.iter().chain(&self.own) {
            let Some(claim) = &correction.claim else { continue };
            let is_on_another = |it: &Correction| {
                it.company.is_some()
                    && correction.company.is_some()
                    && it.company != correction.company
            };
            last.retain(|(it, earlier)| is_on_another(it) || !earlier.is_like(claim));
            last.push((correction, claim));
        }
        last
    }

    /// Those in force that reject or replace their claims.
    pub fn struck(&self) -> impl Iterator<Item = (&Correction, &CorrectedClaim)> {
        self.in_force().into_iter().filter(|it| it.0.action != EditAction::Confirm)
    }

    /// Any later change takes a sign-off back.
    pub fn sign_off(&self) -> Option<&Correction> {
        self.own.last().filter(|it| it.action == EditAction::SignOff)
    }
}

impl Correction {
    /// A sentence that says who did what.
    pub fn deed(&self) -> String {
        let (by, text) = (&self.by, self.text.as_deref().unwrap_or_default());
        let claim = self.claim.as_ref().map_or("", |it| &it.text);
        let reason =
            self.text.as_ref().map(|it| format!(" Their reason: “{it}”")).unwrap_or_default();
        match self.action {
            EditAction::Reject => format!("{by} struck “{claim}”{reason}"),
            EditAction::Replace => format!("{by} replaced “{claim}” with “{text}”"),
            EditAction::Confirm => format!("{by} confirmed “{claim}”{reason}"),
            EditAction::Remark => format!("{by} added “{text}”"),
            EditAction::Comment if claim.is_empty() => format!("{by} commented: “{text}”"),
            EditAction::Comment => format!("{by} commented on “{claim}”: “{text}”"),
            EditAction::SignOff => format!("{by} signed off."),
        }
    }
}

impl CorrectedClaim {
    pub fn of(Finding { claim, facts, .. }: &Finding) -> Self {
        let quotes = claim.evidence.iter().map(|it| text_digest(&it.quote)).collect();
        Self {
            text: claim.text.clone(),
            topic: claim.topic,
            facts: facts.clone(),
            quotes,
            evidence_to: None,
        }
    }

    pub fn in_draft(draft: &Draft, id: &ClaimId) -> Option<Self> {
        let claim = draft.claim(id)?;
        let dates = claim.evidence.iter().filter_map(|it| draft.source(&it.source)?.published);
        Some(Self { evidence_to: dates.max(), ..Self::of(&draft.finding(claim)) })
    }

    /// By its words or its values, or else as another wording of the same quotes.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_same = |ours: &Fact, theirs: &Fact| {
            // A value that has no fiscal period bears the date of whichever source gave it.
            let periods =
                [ours, theirs].map(|it| it.period.as_deref().filter(|it| it.starts_with("FY")));
            (ours.field, &ours.qualifier, &ours.value, periods[0])
                == (theirs.field, &theirs.qualifier, &theirs.value, periods[1])
        };
        if self.text == other.text
            || self.facts.iter().any(|ours| other.facts.iter().any(|it| is_same(ours, it)))
        {
            return true;
        }
        let [ours, theirs] =
            [self, other].map(|it| BTreeSet::from_iter(briefwire_text::names::words(&it.text)));
        self.facts.is_empty()
            && other.facts.is_empty()
            && self.topic == other.topic
            && !self.quotes.is_disjoint(&other.quotes)
            && 2 * ours.intersection(&theirs).count() > ours.len().max(theirs.len())
    }
}
