//! The page on which a result is corrected, discussed, signed off and shared.

use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use briefwire_client::email::EmailRequest;
use briefwire_client::review::{editing, number};
use briefwire_client::sharing::covers;
use briefwire_domain::SectionId;
use briefwire_protocol::{About, RunId, Shared};
use briefwire_runtime::Editing;
use minijinja::{Value, context};
use serde::Deserialize;
use serde_json::json;

use super::page::{data, render};
use super::posted::PostedForm;
use crate::access::Access;
use crate::problem::Problem;

#[derive(Deserialize)]
pub struct Chosen {
    claim: Option<String>,
    sent: Option<bool>,
}

pub async fn show(
    access: Access,
    Path(id): Path<String>,
    Query(chosen): Query<Chosen>,
) -> Result<Response, Problem> {
    page(
        &access,
        &id,
        chosen.claim.as_deref(),
        context! { typed => context! {}, is_sent => chosen.sent },
    )
    .await
}

async fn page(
    access: &Access,
    id: &str,
    claim: Option<&str>,
    form: Value,
) -> Result<Response, Problem> {
    let opened = access.open(id).await?;
    let (spec, draft) = (opened.run.spec(), opened.report().await?.brief.draft);
    let sections = draft.sections.iter().filter(|it| it.id != SectionId::Appendix);
    let is_owner = spec.binding.owner.as_deref() == access.viewer.name();
    let mut shares = access.shares().await?;
    shares.retain(|share| is_owner && share.what != Shared::Watchlist && covers(share, spec));
    let (history, editing) = (opened.history().await?, editing(access.gateway.workflows(), spec));
    let emails = access.emails_of(&shares).await?;
    let content = context! {
        run => data(opened.summary()),
        claim => data(draft.claims.iter().find(|it| Some(it.id.as_str()) == claim)),
        sections => data(Vec::from_iter(sections.map(|it| (it.id, &it.title)))),
        versions => data(history.versions),
        comments => data(history.comments),
        number => number(spec),
        may_edit => opened.may_edit() && editing != Editing::Comments,
        may_correct => opened.may_edit() && matches!(editing, Editing::Claims(_)),
        is_owner,
        has_versions => editing != Editing::Comments,
        has_email => access.gateway.settings.mailer().is_ok(),
        emails => data(emails),
        is_on_a_company => opened.run.flow.description().about == About::OneCompany,
        shares => data(shares),
        ..form
    };
    Ok(render("review", Some(&access.viewer), content))
}

/// Shows the page again with what was typed, if the form was refused.
async fn settled(
    id: &str,
    posted: &PostedForm,
    next: Result<String, Problem>,
) -> Result<Response, Problem> {
    match next {
        Ok(next) => Ok(Redirect::to(&next).into_response()),
        Err(problem) => {
            let form = context! { problem => data(&problem), typed => data(posted.typed()) };
            Ok((problem.status(), page(&posted.access, id, posted.get("claim"), form).await?)
                .into_response())
        }
    }
}

pub async fn edit(Path(id): Path<String>, posted: PostedForm) -> Result<Response, Problem> {
    let [action, claim, text, section] =
        ["action", "claim", "text", "section"].map(|it| posted.get(it));
    let next = async {
        let edit = serde_json::from_value(
            json!({"action": action, "claim": claim, "text": text, "section": section}),
        )
        .map_err(|_| {
            Problem::invalid("form", "it is not whole; reload the page, and fill it in again")
        })?;
        let version = posted.access.edit(&id, &edit).await?.map(|it| it.run_id);
        // A version that no orchestrator has taken yet has no page.
        Ok(match version {
            Some(new) if posted.access.open(new.as_str()).await.is_ok() => format!("/runs/{new}"),
            _ => format!("/runs/{}/review", RunId::for_request(&id)),
        })
    };
    settled(&id, &posted, next.await).await
}

pub async fn share(Path(id): Path<String>, posted: PostedForm) -> Result<Response, Problem> {
    let run = RunId::for_request(&id);
    let what = match (posted.get("company"), posted.get("run")) {
        (Some(company), _) => Shared::Company(company.to_owned()),
        (None, other) => Shared::Run(other.map_or(run.clone(), RunId::for_request)),
    };
    let next = posted.share(what).await.map(|()| format!("/runs/{run}/review#share"));
    settled(&id, &posted, next).await
}

pub async fn email(Path(id): Path<String>, posted: PostedForm) -> Result<Response, Problem> {
    let request = EmailRequest {
        to: posted.all("to").map(str::to_owned).collect(),
        note: posted.get("note").map(str::to_owned),
    };
    let sent = posted.access.email(&id, &request).await;
    settled(
        &id,
        &posted,
        sent.map(|()| format!("/runs/{}/review?sent=true#email", RunId::for_request(&id))),
    )
    .await
}
