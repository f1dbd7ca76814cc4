//! The viewer's companies, their documents and the saved profile.

use std::collections::BTreeMap;

use briefwire_bus::NameKey;
use briefwire_client::allowance::{self, Standing};
use briefwire_client::companies::{self, CompanyPage, KnownCompany};
use briefwire_client::{compare, index};
use briefwire_protocol::{Account, BlobRef, Changes, RequestDocument, slug};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Access;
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

    /// With a name, the others lack their reports.
    async fn companies_named(
        &self,
        name: Option<&str>,
    ) -> Result<BTreeMap<String, KnownCompany>, Problem> {
        let (bus, is_visible) = (&self.gateway.bus, self.reach().await?);
        let company = name.map(NameKey::of_company);
        let (mut visible, mut unsure) = (Vec::new(), Vec::new());
        for run in self.gateway.catalog.exact(bus).await?.before(None) {
            match is_visible(&run.indexed) {
                _ if company.as_ref().is_some_and(|it| *it != run.indexed.company) => {}
                Some(true) => visible.push(run.clone()),
                Some(false) => {}
                None => unsure.push(run.clone()),
            }
        }
        for run in unsure {
            if let Some(spec) = index::spec_of(bus, &run.indexed.run).await?
                && self.right_to(&spec).await?.is_some()
            {
                visible.push(run);
            }
        }
        let runs = Vec::from_iter(visible.iter().map(|it| &it.indexed));
        Ok(companies::all(bus, self.gateway.workflows(), self.viewer.name(), runs).await?)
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
        self.companies_named(Some(name))
            .await?
            .remove(&slug(name))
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
