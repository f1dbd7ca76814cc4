//! A delivered result, and the passage behind each of its citations.

pub mod view;

use axum::extract::{Path, Query};
use axum::response::Response;
use briefwire_client::StoredReport;
use briefwire_client::review::editing;
use briefwire_domain::{Resolution, SectionId, SourceId};
use briefwire_protocol::{About, without_hints};
use briefwire_runtime::Editing;
use minijinja::context;
use serde::Deserialize;

use super::page::{data, render};
use crate::access::Access;
use crate::problem::Problem;

pub async fn show(access: Access, Path(id): Path<String>) -> Result<Response, Problem> {
    let opened = access.open(&id).await?;
    let (StoredReport { brief: report, battlecards, .. }, run) =
        (opened.report().await?, opened.summary());
    let draft = &report.draft;
    let mut sections = Vec::from_iter(&draft.sections);
    sections.sort_by_key(|it| (it.id == SectionId::Appendix, it.id.place()));
    let contested = draft.conflicts.iter().filter(|it| it.resolution == Resolution::Contested);
    let files = run
        .done
        .iter()
        .flat_map(|done| &done.artifacts)
        .filter(|it| !it.name.starts_with("results/") && !it.name.starts_with("battlecards/"));
    let follow_ups =
        access.gateway.workflows().all().filter(|_| report.description.about == About::OneCompany);
    let follow_ups =
        follow_ups.filter_map(|it| Some((it.description().name, it.console()?.follows_a_result?)));
    let boxes = access.gateway.workflows().all();
    let boxes =
        boxes.filter_map(|it| Some((it.description().name, it.console()?.asks_on_a_result?)));
    let history = opened.history().await?;
    let content = context! {
        version => report.corrections.version.unwrap_or(1),
        signed_off_by => report.corrections.sign_off().map(|it| it.by.as_str()),
        newest => data(history.versions.last()),
        comments => history.comments.len(),
        heading => report.description.heading,
        battlecards => data(Vec::from_iter(battlecards.iter().map(|it| (&it.slug, &it.company)))),
        has_figures => report.description.about == About::Question && access.what_if(&opened, &Default::default()).await.is_ok(),
        boxes => data(Vec::from_iter(boxes)),
        key => briefwire_client::tokens::new_request_id(),
        follow_ups => data(Vec::from_iter(follow_ups)),
        question => report.question.as_deref().filter(|it| *it != run.target_company),
        caveats => data(Vec::from_iter(report.caveats.iter().map(|it| without_hints(it)))),
        prepared_for => draft.prepared_for.as_deref(),
        evidence_to => data(draft.evidence_to),
        sections => data(Vec::from_iter(sections.into_iter().map(|it| view::Section::of(it, draft)))),
        contested => data(Vec::from_iter(contested.map(|it| view::Dispute::of(it, draft)))),
        files => data(Vec::from_iter(files.map(|it| view::File::of(&it.name)))),
        run => data(&run),
    };
    Ok(render("result", Some(&access.viewer), content))
}

#[derive(Deserialize)]
pub struct Citation {
    source: usize,
    /// Ids, with commas between.
    claims: String,
}

pub async fn passage(
    access: Access,
    Path(id): Path<String>,
    Query(citation): Query<Citation>,
) -> Result<Response, Problem> {
    let opened = access.open(&id).await?;
    let (report, wanted) = (opened.report().await?, SourceId::new(citation.source));
    let source = report.brief.draft.source(&wanted).ok_or_else(|| Problem::missing("source"))?;
    let text = report
        .texts(&access.gateway.bus, |id| *id == wanted)
        .await?
        .remove(&wanted)
        .unwrap_or_default();
    let is_cited = |id: &str| citation.claims.split(',').any(|it| it == id);
    let claims = report.brief.draft.claims.iter().filter(|claim| is_cited(claim.id.as_str()));
    let content = context! {
        run_id => opened.id().as_str(),
        may_edit => opened.may_edit() && matches!(editing(access.gateway.workflows(), opened.run.spec()), Editing::Claims(_)),
        has_pdf => source.name.to_lowercase().ends_with(".pdf") && opened.has_original(source).await?,
        source => data(view::Origin::of(source)),
        claims => data(Vec::from_iter(claims.map(|claim| view::Quoted::of(claim, &wanted, &text)))),
    };
    Ok(render("passage", Some(&access.viewer), content))
}
