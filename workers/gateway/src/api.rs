//! `/api/v1`. Its OpenAPI document is made from the routes and their handlers' types, so the two
//! cannot differ.

mod handlers;
mod library;
mod team;
mod types;
mod watchlist;

use aide::axum::ApiRouter;
use aide::axum::routing::{
    delete_with as delete, get_with as get, post_with as post, put_with as put,
};
use aide::generate::in_context;
use aide::openapi::{OpenApi, SecurityScheme, StatusCode};
use aide::transform::TransformOperation as Op;
use axum::body::Bytes;
use axum::{Json, Router};
use briefwire_protocol::{BlobRef, Description, Tracking};
use briefwire_runtime::{Registry, Workflow};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use self::handlers as h;
use self::types::{Headers, IdempotencyKey, LastEventId, content, response};
use crate::access::Receipt;
use crate::{events, files};

pub fn routes(workflows: Registry) -> Router {
    let (routes, document) = described(workflows);
    routes
        .route("/openapi.json", axum::routing::get(async || Json(document)))
        .route("/api/v1/mcp", axum::routing::any(crate::mcp::over_http))
}

#[rustfmt::skip]
fn described(workflows: Registry) -> (Router, OpenApi) {
    // OpenAPI 3.1 takes this draft, where aide would write draft 7.
    let draft = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    in_context(|context| context.schema = draft.into_generator());
    let api = workflows.all().fold(ApiRouter::new(), submission)
        .api_route("/uploads", post(h::upload, |op| {
            let op = named(op, "upload", "Store a file, for one request to name as a document's `upload`");
            gives::<201, BlobRef>(op.input::<Bytes>(), "What to give as `upload`")
        }))
        .api_route("/runs", get(h::runs, |op| named(op, "listRuns", "List and search your runs")))
        .api_route("/runs/{id}", get(h::run, |op| {
            let op = gives::<200, Tracking>(named(op, "getRun", "Get a run's status"), "The run");
            gives::<202, Receipt>(op, "It is queued")
        }))
        .api_route("/runs/{id}/timeline", get(h::timeline, |op| named(op, "getTimeline", "Get what happened in a run")))
        .api_route("/runs/{id}/events", get(events::stream, |op| {
            let op = named(op, "followRun", "Follow a run").input::<Headers<LastEventId>>();
            gives_raw(op, "text/event-stream", "A `moment` with an id for each step, a `status` at each change, and `done` at the end")
        }))
        .api_route("/runs/{id}/artifacts", get(h::artifacts, |op| named(op, "listArtifacts", "List a delivered run's files and source texts")))
        .api_route("/runs/{id}/artifacts/{*name}", get(files::download, |op| gives_raw(named(op, "getArtifact", "Get one of them"), "*/*", "The file")))
        .api_route("/runs/{id}/evidence", get(h::evidence, |op| named(op, "searchEvidence", "Search a delivered run's claims and sources")))
        .api_route("/runs/{id}/answers", post(h::answer, |op| action(op, "answer", "Answer a run's open questions")))
        .api_route("/runs/{id}/resolutions", post(h::resolve, |op| action(op, "resolve", "Decide on a run's escalation")))
        .api_route("/runs/{id}/cancel", post(h::cancel, |op| action(op, "cancel", "End a run")))
        .api_route("/runs/{id}/versions", get(library::history, |op| named(op, "listVersions", "List a result's versions and comments")))
        .api_route("/runs/{id}/edits", post(library::edit, |op| named(op, "edit", "Correct, comment on or sign off a result. It gives the new version, or null for a comment")))
        .api_route("/runs/{id}/changes", get(library::compare, |op| named(op, "compareRuns", "Get what changed since an earlier run")))
        .api_route("/runs/{id}", delete(team::delete, |op| gives::<202, ()>(named(op, "deleteRun", "Delete a run of yours that has ended"), "It will be deleted once an orchestrator is there")))
        .api_route("/runs/{id}/originals/{source}", get(files::original, |op| gives_raw(named(op, "getOriginal", "Get a source that was given as a PDF"), "application/pdf", "The file")))
        .api_route("/runs/{id}/battlecards/{company}", get(team::battlecard, |op| named(op, "getBattlecard", "Get a landscape's battlecard, with the team's own rows")))
        .api_route("/runs/{id}/battlecards/{company}", put(team::write_row, |op| named(op, "writeBattlecardRow", "Write one of those rows")))
        .api_route("/runs/{id}/what-if", post(team::what_if, |op| named(op, "whatIf", "Work a decision's sums out with other figures, by their ids. `{}` lists them")))
        .api_route("/runs/{id}/reruns", post(team::rerun, |op| named(op, "rerun", "Start a run of yours again: with other `figures`, or else on today's sources").input::<Headers<IdempotencyKey>>()))
        .api_route("/runs/{id}/emails", post(team::email, |op| named(op, "email", "Send a report by email")))
        .api_route("/search", get(team::search, |op| named(op, "search", "Search inside your reports and their sources")))
        .api_route("/allowance", get(team::standing, |op| named(op, "getAllowance", "Get your monthly budget and storage quota, and what you have used")))
        .api_route("/styles", get(team::styles, |op| named(op, "getStyles", "List the files of your saved house style")))
        .api_route("/styles", put(team::save_styles, |op| named(op, "saveStyles", "Save an upload of either kind, or remove both")))
        .api_route("/companies", get(library::companies, |op| named(op, "listCompanies", "List the companies of your library")))
        .api_route("/companies/{company}", get(library::company, |op| named(op, "getCompany", "Get what is known of one")))
        .api_route("/companies/{company}/documents/{*name}", put(library::add_document, |op| named(op, "addDocument", "Store a file for every later brief on it").input::<Bytes>()))
        .api_route("/companies/{company}/documents/{*name}", delete(library::remove_document, |op| named(op, "removeDocument", "Remove one")))
        .api_route("/profile", get(library::profile, |op| named(op, "getProfile", "Get the saved profile of your own firm")))
        .api_route("/profile", put(library::save_profile, |op| named(op, "saveProfile", "Save it")))
        .api_route("/shares", get(library::shares, |op| named(op, "listShares", "List what you share")))
        .api_route("/shares", post(library::share, |op| named(op, "share", "Share a run or a company, or take that back")))
        .api_route("/escalations", get(h::inbox, |op| named(op, "listEscalations", "List your runs that wait for a person")))
        .api_route("/watchlist", get(h::watchlist, |op| named(op, "listWatchlist", "List the companies that you watch")))
        .api_route("/watchlist", post(h::watch, |op| named(op, "watch", "Watch a company, or change how")))
        .api_route("/watchlist/{id}", delete(h::unwatch, |op| named(op, "unwatch", "Stop watching a company")))
        .api_route("/watchlist/{id}", get(watchlist::timeline, |op| named(op, "getWatch", "Get every change that was found at a watched company")))
        .api_route("/watchlist/{id}/checks", post(watchlist::check, |op| named(op, "checkNow", "Have it checked now")))
        .api_route("/watchlist/{id}/marks", post(watchlist::mark, |op| named(op, "markChange", "Mark changes like one of them as noise or as important")))
        .api_route("/digest", get(watchlist::digest, |op| named(op, "getDigest", "Get what has changed across your watchlist, the most important first")))
        .api_route("/digest/schedule", get(watchlist::schedule, |op| named(op, "getSchedule", "Get when it is sent")))
        .api_route("/digest/schedule", put(watchlist::set_schedule, |op| named(op, "setSchedule", "Say when it is sent")))
        .api_route("/digest/feed", post(watchlist::new_feed, |op| named(op, "newFeed", "Make a secret address for it as an Atom feed, which ends any earlier one")))
        .api_route("/digest/feed", delete(watchlist::end_feed, |op| named(op, "endFeed", "End that feed")))
        .api_route("/changes", get(h::changes, |op| named(op, "listChanges", "List what your watchlist has found")))
        .api_route("/destinations", get(h::destinations, |op| named(op, "listDestinations", "List where your work is sent")))
        .api_route("/destinations/{kind}", put(h::choose, |op| named(op, "chooseDestination", "Choose your `slack`, `webhook` or `docs` destination")))
        .api_route("/destinations/{kind}", delete(h::remove_destination, |op| named(op, "removeDestination", "Stop sending to one")));
    finish(ApiRouter::new().nest("/api/v1", api))
}

fn finish(api: ApiRouter) -> (Router, OpenApi) {
    let (bearer_format, description, extensions) = Default::default();
    let token =
        SecurityScheme::Http { scheme: "bearer".into(), bearer_format, description, extensions };
    let mut document = OpenApi::default();
    let routes = api.finish_api_with(&mut document, |it| {
        let it = it.title("Briefwire").version(env!("CARGO_PKG_VERSION"));
        it.security_scheme("token", token).security_requirement("token")
    });
    // OpenAPI has no mark for a parameter that takes the rest of the path.
    if let Some(all) = &mut document.paths {
        all.paths = all.paths.drain(..).map(|(path, it)| (path.replace('*', ""), it)).collect();
    }
    (routes, document)
}

fn submission(api: ApiRouter, workflow: &'static dyn Workflow) -> ApiRouter {
    let Description { name, route, heading, .. } = workflow.description();
    let id = format!("submit{}{}", name[..1].to_uppercase(), &name[1..]);
    let handler = move |access, headers, fields| h::submit(workflow, access, headers, fields);
    let method = post(handler, |op| {
        let mut op = named(op, &id, &format!("Start a {}", heading.to_lowercase()));
        let schema = in_context(|context| workflow.request_schema(&mut context.schema));
        if let Some(body) = op.inner_mut().request_body.as_mut().and_then(|it| it.as_item_mut()) {
            body.content["application/json"] = content(schema);
        }
        let op = gives::<201, Receipt>(op.input::<Headers<IdempotencyKey>>(), "It has started");
        let op = gives::<200, Receipt>(op, "This key has started it before");
        gives::<202, Receipt>(op, "It is stored, and waits for an orchestrator")
    });
    api.api_route(route, method)
}

fn named<'a>(op: Op<'a>, id: &str, summary: &str) -> Op<'a> {
    op.id(id).summary(summary)
}

/// What a person does about a run.
fn action<'a>(op: Op<'a>, id: &str, summary: &str) -> Op<'a> {
    let description = "The run, once this has taken effect or after three seconds";
    gives::<202, Tracking>(named(op, id, summary), description)
}

fn gives<'a, const STATUS: u16, T: JsonSchema>(op: Op<'a>, description: &str) -> Op<'a> {
    op.response_with::<STATUS, Json<T>, _>(|it| it.description(description))
}

fn gives_raw<'a>(mut op: Op<'a>, media_type: &str, description: &str) -> Op<'a> {
    let file = response(description, media_type, Default::default());
    let all = op.inner_mut().responses.get_or_insert_default();
    all.responses.insert(StatusCode::Code(200), aide::openapi::ReferenceOr::Item(file));
    op
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_document_gives_each_operation_its_parameters_results_and_errors() {
        let document = serde_json::json!(described(briefwire_workflows::WORKFLOWS).1);
        for (path, operations) in document["paths"].as_object().unwrap() {
            for operation in operations.as_object().unwrap().values() {
                let parameters = operation["parameters"].as_array().into_iter().flatten();
                let in_path = parameters.filter(|it| it["in"] == "path").count();
                assert_eq!(in_path, path.matches('{').count(), "{path}");
                let statuses = operation["responses"].as_object().unwrap();
                assert!(statuses.keys().any(|it| it.starts_with('2')), "{path}");
                assert!(statuses.contains_key("4XX") && !path.contains('*'), "{path}");
            }
        }
        let submit = &document["paths"]["/api/v1/briefs"]["post"];
        assert_eq!(submit["operationId"], "submitBrief");
        assert!(submit["requestBody"].to_string().contains("#/components/schemas/BriefRequest"));
    }
}
