//! A battlecard as a page, with the rows that the team writes.

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use briefwire_client::battlecards::RowEdit;
use briefwire_client::tokens::new_request_id;
use briefwire_domain::{Section, SectionId};
use minijinja::{Value, context};

use super::page::{data, encoded, render};
use super::posted::PostedForm;
use super::result::view;
use crate::access::{Access, TeamCard};
use crate::problem::Problem;

pub async fn show(
    access: Access,
    Path((id, company)): Path<(String, String)>,
) -> Result<Response, Problem> {
    page(&access, (&id, &company), context! { typed => context! {} }).await
}

async fn page(
    access: &Access,
    (id, company): (&str, &str),
    form: Value,
) -> Result<Response, Problem> {
    let opened = access.open(id).await?;
    let (TeamCard { card, rows }, report) =
        (opened.battlecard(company).await?, opened.report().await?);
    let mut newer =
        access.changes_at(&card.company, opened.run.spec().binding.requested_at).await?;
    newer.retain(|it| it.change.material);
    let section = Section {
        id: SectionId::Companies,
        title: card.company,
        markdown: String::new(),
        parts: card.parts,
    };
    let content = context! {
        run => data(opened.summary()),
        card => data(view::Section::of(&section, &report.brief.draft)),
        newer => data(newer),
        slug => card.slug,
        rows => data(rows),
        others => data(Vec::from_iter(report.battlecards.iter().map(|it| (&it.slug, &it.company)))),
        evidence_to => data(report.brief.draft.evidence_to),
        may_edit => opened.may_edit(),
        key => new_request_id(),
        ..form
    };
    Ok(render("battlecard", Some(&access.viewer), content))
}

pub async fn write(
    Path((id, company)): Path<(String, String)>,
    posted: PostedForm,
) -> Result<Response, Problem> {
    let [title, text] = ["title", "text"].map(|it| posted.get(it).unwrap_or_default().to_owned());
    let edit = RowEdit {
        title,
        text,
        revision: posted.get("revision").and_then(|it| it.parse().ok()).unwrap_or_default(),
    };
    match posted.access.write_row(&id, &company, &edit).await {
        Ok(written) => Ok(Redirect::to(&format!(
            "/runs/{}/battlecards/{}",
            encoded(&id),
            encoded(&written.card.slug)
        ))
        .into_response()),
        Err(problem) => {
            let form = context! { problem => data(&problem), typed => data(posted.typed()) };
            Ok((problem.status(), page(&posted.access, (&id, &company), form).await?)
                .into_response())
        }
    }
}
