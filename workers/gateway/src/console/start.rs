//! The form that starts a run.

use std::collections::BTreeMap;

use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use briefwire_client::folder::{self, MANIFEST};
use briefwire_client::tokens::new_request_id;
use briefwire_protocol::{BlobRef, Description, RequestDocument, Template};
use briefwire_runtime::{Console, Form, Workflow};
use minijinja::{Value, context};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::page::{data, render_around};
use super::posted::{File, PostedForm};
use crate::access::{Access, Submission};
use crate::problem::Problem;

#[derive(Deserialize, Serialize)]
pub struct Preset {
    #[serde(default)]
    from_run: String,
}

fn workflow(access: &Access, name: &str) -> Result<&'static dyn Workflow, Problem> {
    let workflow = access.gateway.workflows().get(name).filter(|it| it.console().is_some());
    workflow.ok_or_else(|| Problem::missing("form"))
}

/// Its key makes a second click, or a form that is sent again after an outage, start nothing new.
fn page(access: &Access, workflow: &dyn Workflow, content: Value) -> Response {
    let Description { name, heading, .. } = workflow.description();
    let Console { form, data: own, estimate, .. } = workflow.console().unwrap_or_default();
    let depths = estimate.map(|it| access.gateway.depths(&it)).unwrap_or_default();
    let key = new_request_id();
    let lacks_model = workflow.description().needs_model && !access.gateway.has_a_model();
    let templates = Vec::from_iter(
        Template::SHIPPED.iter().map(|it| it.0).filter(|_| workflow.takes_a_template()),
    );
    let offered = access.gateway.workflows().all().filter(|it| it.console().is_some());
    let kinds = Vec::from_iter(offered.map(|it| (it.description().name, it.description().summary)));
    let content = context! { workflow => name, heading, key, lacks_model, templates => data(templates), takes_a_style => workflow.takes_a_style(), kinds => data(kinds), own => data(own), depths => data(depths), ..content };
    render_around("new", Some(("fields", form)), Some(&access.viewer), content)
}

pub async fn form(
    access: Access,
    Path(slug): Path<String>,
    Query(preset): Query<Preset>,
) -> Result<Response, Problem> {
    Ok(page(&access, workflow(&access, &slug)?, context! { typed => data(preset) }))
}

pub async fn submit(Path(slug): Path<String>, mut posted: PostedForm) -> Result<Response, Problem> {
    let workflow = workflow(&posted.access, &slug)?;
    let taken = posted.take_kept_files().await;
    let submitted =
        async { posted.access.submit(taken.and_then(|()| submission(workflow, &posted))?).await };
    Ok(match submitted.await {
        Ok(receipt) => Redirect::to(&format!("/runs/{}", receipt.run_id)).into_response(),
        Err(problem) => {
            let content = context! { typed => data(posted.typed()), problem => data(&problem), kept => data(posted.keep_files().await) };
            (problem.status(), page(&posted.access, workflow, content)).into_response()
        }
    })
}

fn submission(workflow: &'static dyn Workflow, posted: &PostedForm) -> Result<Submission, Problem> {
    let typed =
        posted.fields.iter().filter_map(|(name, _)| Some((name.as_str(), posted.get(name)?)));
    let files = posted
        .files
        .iter()
        .filter(|file| file.field != "documents")
        .map(|file| (&*file.field, document(file)));
    let form = Form {
        typed: typed.collect(),
        documents: documents(&posted.files)?,
        files: files.collect(),
    };
    let mut fields = workflow.read_form(form)?;
    if let Some(profile) = posted.files.iter().find(|file| file.field == "profile")
        && fields.insert("our_company".to_owned(), json!(document(profile))).is_some()
    {
        return Err(Problem::invalid(
            "our_company",
            "it is given twice; give it as text or as a file",
        ));
    }
    let own_template = posted
        .files
        .iter()
        .find(|it| it.field == "template_file")
        .map(|it| briefwire_readers::decode_text(&it.bytes));
    let own_template = own_template
        .map(|it| {
            it.ok_or_else(|| Problem::invalid("template", "it is not text; give a Markdown file"))
        })
        .transpose()?;
    fields.extend(
        own_template
            .as_deref()
            .or(posted.get("template"))
            .map(|it| ("template".to_owned(), it.into())),
    );
    let styles =
        Vec::from_iter(posted.files.iter().filter(|it| it.field == "styles").map(document));
    fields.extend((!styles.is_empty()).then(|| ("styles".to_owned(), json!(styles))));
    fields.extend(posted.get("depth").map(|depth| ("depth".to_owned(), depth.into())));
    if let Some(budget) = posted.get("budget") {
        let amount = budget.trim_start_matches('$').parse::<f64>().ok().filter(|it| it.is_finite());
        let amount = amount
            .ok_or_else(|| Problem::invalid("budget", "it is no number; write it like 2.50"))?;
        fields.insert("budget".to_owned(), amount.into());
    }
    let files = posted
        .files
        .iter()
        .filter(|file| file.field != "documents" || file.is_wanted())
        .map(|file| file.bytes.clone());
    let key = posted.get("key").map(str::to_owned);
    Ok(Submission { workflow, fields, key, files: files.collect() })
}

fn document(file: &File) -> RequestDocument {
    RequestDocument {
        name: file.name.clone(),
        upload: Some(BlobRef::of(&file.bytes)),
        ..RequestDocument::default()
    }
}

/// With what a `sources.json` among them says of each.
fn documents(files: &[File]) -> Result<Vec<RequestDocument>, Problem> {
    let files = files.iter().filter(|file| file.field == "documents");
    let mut listings = BTreeMap::new();
    for file in files.clone().filter(|file| file.name.rsplit('/').next() == Some(MANIFEST)) {
        let listed =
            folder::listings(String::from_utf8_lossy(&file.bytes).trim_start_matches('\u{feff}'));
        let listed = listed.map_err(|problem| {
            Problem::invalid("documents", format!("{}: {problem}", file.name))
        })?;
        let parent = file.name.trim_end_matches(MANIFEST);
        listings.extend(listed.into_iter().map(|it| (format!("{parent}{}", it.file), it)));
    }
    let described = |file: &File| match listings.remove(&file.name) {
        Some(listing) => listing.describe(document(file)),
        None => document(file),
    };
    Ok(files.filter(|file| file.is_wanted()).map(described).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_its_documents_with_what_its_manifest_says() {
        let manifest = r#"[{"file": "a.txt", "url": "https://a.example"}]"#;
        let files = [("d/a.txt", "a"), ("d/.DS_Store", ""), ("d/sources.json", manifest)];
        let file = |(name, text): (&str, &'static str)| File {
            field: "documents".into(),
            name: name.into(),
            bytes: text.into(),
        };
        let [only] = documents(&files.map(file)).unwrap().try_into().unwrap();
        assert_eq!((&*only.name, only.url.as_deref()), ("d/a.txt", Some("https://a.example")));
    }
}
