//! What a team does with a result: correcting and commenting, battlecards, other figures, and email.

use briefwire_client::battlecards::{self, RowEdit};
use briefwire_client::email::{self, EmailRequest};
use briefwire_client::review::{self, History, Version};
use briefwire_client::what_if;
use briefwire_domain::comparison::Battlecard;
use briefwire_protocol::{CardRow, Edit, EditAction};
use briefwire_runtime::{Figures, WhatIf};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Access, VisibleRun};
use crate::problem::Problem;

#[derive(Serialize, JsonSchema)]
pub struct TeamCard {
    #[serde(flatten)]
    pub card: Battlecard,
    /// The team's own. They have no checked source.
    pub rows: Vec<CardRow>,
}

impl VisibleRun {
    pub async fn history(&self) -> Result<History, Problem> {
        Ok(review::history(&self.bus, self.run.spec()).await?)
    }

    pub async fn battlecard(&self, company: &str) -> Result<TeamCard, Problem> {
        let card = battlecards::find(&self.report().await?, company)?.clone();
        Ok(TeamCard {
            rows: battlecards::rows(&self.bus, self.run.spec().binding.owner.as_deref(), &card)
                .await?,
            card,
        })
    }
}

impl Access {
    /// Whoever may read a result may comment on it.
    pub async fn edit(&self, id: &str, edit: &Edit) -> Result<Option<Version>, Problem> {
        let opened = match edit.action {
            EditAction::Comment => self.open(id).await?,
            _ => self.open_to_change(id).await?,
        };
        self.gateway.check_room().await?;
        Ok(review::edit(
            &self.gateway.bus,
            self.gateway.workflows(),
            &opened.run,
            (edit, self.viewer.signature()),
        )
        .await?)
    }

    pub async fn write_row(
        &self,
        id: &str,
        company: &str,
        edit: &RowEdit,
    ) -> Result<TeamCard, Problem> {
        let opened = self.open_to_change(id).await?;
        let (card, owner) =
            (opened.battlecard(company).await?.card, opened.run.spec().binding.owner.as_deref());
        battlecards::write(&opened.bus, owner, &card, (edit, self.viewer.signature())).await?;
        opened.battlecard(company).await
    }

    pub async fn what_if(&self, opened: &VisibleRun, figures: &Figures) -> Result<WhatIf, Problem> {
        Ok(what_if::work_out(&opened.bus, self.gateway.workflows(), &opened.run, figures).await?)
    }

    /// Whoever may read a report could forward its file too.
    pub async fn email(&self, id: &str, request: &EmailRequest) -> Result<(), Problem> {
        let (opened, gateway) = (self.open(id).await?, &self.gateway);
        let link = Some(format!("{}/runs/{}/result", gateway.console, opened.id()));
        Ok(email::send(
            &gateway.bus,
            &gateway.settings,
            &opened.run,
            (request, self.viewer.signature()),
            link,
        )
        .await?)
    }
}
