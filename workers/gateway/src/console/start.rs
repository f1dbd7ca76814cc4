//! The form that starts a run.

use std::collections::BTreeMap;

use axum::Extension;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use briefwire_client::folder::{self, MANIFEST};
use briefwire_schemas::landscape::{Company, MAX_COMPANIES, slug};
use briefwire_schemas::strategy::UserRole;
use briefwire_schemas::{BlobRef, RequestDocument, Workflow};
use minijinja::{Value, context};
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

use super::page::{data, render};
use super::posted::{File, Posted};
use crate::desk::{Desk, Submission};
use crate::problem::Problem;

/// The fields that go into a request as they are typed. Each form has some of them.
const PLAIN: [&str; 8] = [
    "company_name",
    "website_url",
    "ticker",
    "question",
    "role",
    "horizon",
    "our_company",
    "from_run",
];

#[derive(Deserialize, Serialize)]
pub struct Preset {
    #[serde(default)]
    from_run: String,
}

fn workflow(slug: &str) -> Result<Workflow, Problem> {
    Workflow::for_slug(slug).ok_or_else(|| Problem::missing("form"))
}

/// Its key makes a second click, or a form that is sent again after an outage, start nothing new.
fn page(desk: &Desk, workflow: Workflow, content: Value) -> Response {
    let (heading, key) =
        (workflow.heading(), uuid::Uuid::new_v4().simple().to_string().split_off(20));
    render(
        "new",
        Some(&desk.viewer),
        context! { workflow => workflow.slug(), heading, key, roles => data(UserRole::ALL), ..content },
    )
}

pub async fn form(
    Extension(desk): Extension<Desk>,
    Path(slug): Path<String>,
    Query(preset): Query<Preset>,
) -> Result<Response, Problem> {
    Ok(page(&desk, workflow(&slug)?, context! { typed => data(preset) }))
}

pub async fn submit(Path(slug): Path<String>, posted: Posted) -> Result<Response, Problem> {
    let workflow = workflow(&slug)?;
    let submitted = async { posted.desk.submit(submission(workflow, &posted)?).await };
    Ok(match submitted.await {
        Ok(receipt) => Redirect::to(&format!("/runs/{}", receipt.run_id)).into_response(),
        Err(problem) => {
            let content = context! { typed => data(posted.typed()), problem => data(&problem), had_files => !posted.files.is_empty() };
            (problem.code(), page(&posted.desk, workflow, content)).into_response()
        }
    })
}

fn submission(workflow: Workflow, posted: &Posted) -> Result<Submission, Problem> {
    let mut fields = Map::from_iter(
        PLAIN.iter().filter_map(|name| Some((name.to_string(), posted.get(name)?.into()))),
    );
    if matches!(workflow, Workflow::Brief | Workflow::Strategy)
        && posted.get("company_name").is_none()
    {
        return Err(Problem::invalid("company_name", "type it first"));
    }
    let documents = documents(&posted.files)?;
    if let Some(profile) = posted.files.iter().find(|file| file.field == "profile")
        && fields.insert("our_company".to_owned(), json!(document(profile))).is_some()
    {
        return Err(Problem::invalid("our_company", "give it as text or as a file, not both"));
    }
    if let Some(budget) = posted.get("budget") {
        let amount = budget.trim_start_matches('$').parse::<f64>().ok().filter(|it| it.is_finite());
        fields.insert(
            "budget".to_owned(),
            amount.ok_or_else(|| Problem::invalid("budget", "give a number, such as 2.50"))?.into(),
        );
    }
    let own = match workflow {
        Workflow::Brief | Workflow::Strategy => ("documents", json!(documents)),
        Workflow::Decision => (
            "answers",
            posted
                .get("background")
                .map_or(json!({}), |text| json!({ "What is known already": text })),
        ),
        Workflow::Landscape => {
            fields.insert("discover".to_owned(), posted.get("discover").is_some().into());
            ("companies", json!(companies(posted.get("companies").unwrap_or_default(), documents)?))
        }
    };
    fields.insert(own.0.to_owned(), own.1);
    Ok(Submission {
        workflow,
        fields,
        key: posted.get("key").map(str::to_owned),
        files: posted
            .files
            .iter()
            .filter(|file| is_wanted(file))
            .map(|file| file.bytes.clone())
            .collect(),
    })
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
    Ok(files.filter(|file| is_wanted(file)).map(described).collect())
}

fn is_wanted(file: &File) -> bool {
    !file.name.split('/').any(folder::is_clutter)
}

/// A file is that company's whose name begins its own, or that of one of its folders.
fn companies(lines: &str, files: Vec<RequestDocument>) -> Result<Vec<Company>, Problem> {
    let mut companies = Vec::from_iter(
        lines.lines().map(str::trim).filter(|line| !line.is_empty()).map(Company::named),
    );
    let slugs = Vec::from_iter(companies.iter().map(|it| format!("{}-", it.slug())));
    // With too many, the request is refused for that.
    for file in files.into_iter().filter(|_| slugs.len() <= MAX_COMPANIES) {
        let owner = file.name.split('/').find_map(|part| {
            let part = format!("{}-", slug(part));
            (0..slugs.len())
                .filter(|at| part.starts_with(&slugs[*at]))
                .max_by_key(|at| slugs[*at].len())
        });
        let problem = || {
            Problem::invalid(
                "documents",
                format!(
                    "{} is no company's; begin its name, or its folder's, with the company's",
                    file.name
                ),
            )
        };
        let owner = owner.ok_or_else(problem)?;
        companies[owner].documents.push(file);
    }
    Ok(companies)
}
