//! The viewer's companies, their documents and the saved profile.

use std::collections::BTreeMap;
use std::sync::Arc;

use briefwire_client::allowance::{self, Standing};
use briefwire_client::companies::{self, CompanyPage, KnownCompany};
use briefwire_client::{compare, index};
use briefwire_protocol::{Account, BlobRef, Changes, RequestDocument, slug};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Access;
use super::catalog::{Listed, Searched};
use crate::problem::Problem;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SavedProfile {
    /// Your own firm, for each brief and landscape that gives no other. Empty for none.
    pub text: String,
}

impl Access {
    /// By slug. They include those of runs that are shared with the viewer.
    pub async fn companies(&self) -> Result<BTreeMap<String, KnownCompany>, Problem> {
        self.companies_named(None).await
    }

    /// With a slug, the others lack their reports.
    async fn companies_named(
        &self,
        slug: Option<&str>,
    ) -> Result<BTreeMap<String, KnownCompany>, Problem> {
        let (bus, owners, mut specs) =
            (&self.gateway.bus, self.owners_within_reach().await?, Vec::new());
        let is_another = |text: &Searched| slug.is_some_and(|it| it != text.company);
        let may_be_wanted = |run: &&Arc<Listed>| {
            owners.as_ref().is_none_or(|all| all.contains(&run.indexed.owner))
                && !run.text.get().is_some_and(is_another)
        };
        let runs = Vec::from_iter(
            self.gateway.catalog.current(bus).await?.before(None).filter(may_be_wanted).cloned(),
        );
        for run in runs {
            if slug.is_some() && is_another(self.text_of(&run).await?) {
                continue;
            }
            let Some(spec) = index::spec_of(bus, &run.indexed.run).await? else { continue };
            if self.right_to(&spec).await?.is_some() {
                specs.push(spec);
            }
        }
        Ok(companies::all(bus, self.gateway.workflows(), self.viewer.name(), specs).await?)
    }

    pub async fn company(&self, name: &str) -> Result<CompanyPage, Problem> {
        Ok(companies::page(
            &self.gateway.bus,
            self.gateway.workflows(),
            self.known_company(name).await?,
        )
        .await?)
    }

    pub async fn known_company(&self, name: &str) -> Result<KnownCompany, Problem> {
        let slug = slug(name);
        self.companies_named(Some(&slug))
            .await?
            .remove(&slug)
            .ok_or_else(|| Problem::missing("company"))
    }

    pub async fn add_documents(
        &self,
        company: &str,
        files: &[(&str, &[u8])],
    ) -> Result<(), Problem> {
        self.check_room(files.iter().map(|it| it.1.len()).sum()).await?;
        let document = |name: &str, bytes| RequestDocument {
            name: name.to_owned(),
            upload: Some(BlobRef::of(bytes)),
            ..Default::default()
        };
        let files =
            Vec::from_iter(files.iter().map(|(name, bytes)| (document(name, bytes), *bytes)));
        Ok(companies::add_documents(
            &self.gateway.bus,
            self.viewer.name(),
            company,
            &files,
            &self.gateway.limits,
        )
        .await?)
    }

    pub async fn remove_document(&self, company: &str, name: &str) -> Result<(), Problem> {
        Ok(companies::remove_document(&self.gateway.bus, self.viewer.name(), company, name).await?)
    }

    pub async fn profile(&self) -> Result<SavedProfile, Problem> {
        Ok(SavedProfile { text: self.account().await?.profile.unwrap_or_default() })
    }

    pub async fn save_profile(&self, text: &str) -> Result<(), Problem> {
        Ok(companies::save_profile(&self.gateway.bus, self.viewer.name(), text).await?)
    }

    /// The names of the files that give the saved house style.
    pub async fn styles(&self) -> Result<Vec<String>, Problem> {
        Ok(self.account().await?.styles.into_iter().map(|it| it.name).collect())
    }

    pub async fn save_styles(&self, files: &[(&str, &[u8])]) -> Result<(), Problem> {
        if !files.is_empty() {
            self.check_room(files.iter().map(|it| it.1.len()).sum()).await?;
        }
        Ok(companies::save_styles(&self.gateway.bus, self.viewer.name(), files).await?)
    }

    pub async fn standing(&self) -> Result<Standing, Problem> {
        Ok(allowance::standing(&self.gateway.bus, self.gateway.workflows(), self.viewer.name())
            .await?)
    }

    /// None for a viewer with no limit, whose use need not be added up.
    pub async fn standing_if_limited(&self) -> Result<Option<Standing>, Problem> {
        let is_limited =
            allowance::of(&self.gateway.bus, self.viewer.name()).await? != Default::default();
        Ok(if is_limited { Some(self.standing().await?) } else { None })
    }

    pub async fn compare(&self, before: &str, after: &str) -> Result<Changes, Problem> {
        let (before, after) =
            (self.open(before).await?.report().await?, self.open(after).await?.report().await?);
        Ok(compare(&self.gateway.bus, &before, &after, &Default::default()).await?)
    }

    pub(super) async fn account(&self) -> Result<Account, Problem> {
        Ok(self.gateway.bus.library_record(&Account::key(self.viewer.name())).await?)
    }
}
