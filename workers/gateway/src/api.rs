//! `/api/v1`. One table gives both the routes and their description, so the two cannot differ.

mod handlers;
mod openapi;

use axum::routing::get;
use axum::{Json, Router};
use briefwire_protocol::{Answers, Artifact, BlobRef, Decision, Description, Timeline, Tracking};
use briefwire_runtime::{Registry, Workflow};

use self::handlers::{self as h, PageQuery};
use self::openapi::{Api, Operation};
use crate::access::{
    Chosen, DestinationRequest, Evidence, EvidenceQuery, Found, Page, Receipt, RunQuery, Watch,
    WatchRequest,
};
use crate::{events, files};

pub fn routes(workflows: Registry) -> Router {
    let mut api = Api::default();
    workflows.all().for_each(|workflow| submission(&mut api, workflow));
    let changed = "The run, once this has taken effect or after three seconds";
    let operations = [
        Operation::post("/uploads", "upload", "Store a file, for one request to name as a document's `upload`", h::upload)
            .takes_bytes()
            .gives::<BlobRef>(201, "What to give as `upload`"),
        Operation::get("/runs", "listRuns", "List and search your runs", h::runs).query::<RunQuery>().gives::<Page<Tracking>>(200, "A page"),
        Operation::get("/runs/{id}", "getRun", "Get a run's status", h::run).gives::<Tracking>(200, "The run").gives::<Receipt>(202, "It is queued"),
        Operation::get("/runs/{id}/timeline", "getTimeline", "Get what happened in a run", h::timeline).gives::<Timeline>(200, "Its timeline"),
        Operation::get("/runs/{id}/events", "followRun", "Follow a run", events::stream)
            .header("Last-Event-ID", "The id of the last event that you got", "^[0-9]{1,9}$")
            .gives_raw("text/event-stream", "A `moment` with an id for each step, a `status` at each change, and `done` at the end"),
        Operation::get("/runs/{id}/artifacts", "listArtifacts", "List a run's files and source texts", h::artifacts)
            .gives::<Vec<Artifact>>(200, "Empty until it has delivered"),
        Operation::get("/runs/{id}/artifacts/{*name}", "getArtifact", "Get one of them", files::download).gives_raw("*/*", "The file"),
        Operation::get("/runs/{id}/evidence", "searchEvidence", "Search a delivered run's claims and sources", h::evidence)
            .query::<EvidenceQuery>()
            .gives::<Evidence>(200, "What matches"),
        Operation::post("/runs/{id}/answers", "answer", "Answer a run's open questions", h::answer).takes::<Answers>().gives::<Tracking>(202, changed),
        Operation::post("/runs/{id}/resolutions", "resolve", "Decide on a run's escalation", h::resolve).takes::<Decision>().gives::<Tracking>(202, changed),
        Operation::post("/runs/{id}/cancel", "cancel", "End a run", h::cancel).gives::<Tracking>(202, changed),
        Operation::get("/escalations", "listEscalations", "List your runs that wait for a person", h::inbox)
            .query::<PageQuery>()
            .gives::<Page<Tracking>>(200, "A page"),
        Operation::get("/watchlist", "listWatchlist", "List the companies that you watch", h::watchlist).gives::<Vec<Watch>>(200, "All, by name"),
        Operation::post("/watchlist", "watch", "Watch a company, or change how", h::watch).takes::<WatchRequest>().gives::<Watch>(200, "Its entry"),
        Operation::delete("/watchlist/{id}", "unwatch", "Stop watching a company", h::unwatch),
        Operation::get("/changes", "listChanges", "List what your watchlist has found", h::changes).query::<PageQuery>().gives::<Page<Found>>(200, "A page"),
        Operation::get("/destinations", "listDestinations", "List where your work is sent", h::destinations).gives::<Vec<Chosen>>(200, "At most one of each kind"),
        Operation::put("/destinations/{kind}", "chooseDestination", "Choose your `slack`, `webhook` or `docs` destination", h::choose)
            .takes::<DestinationRequest>()
            .gives::<Chosen>(200, "It is chosen. A webhook's secret is shown only here"),
        Operation::delete("/destinations/{kind}", "removeDestination", "Stop sending to one", h::remove_destination),
    ];
    operations.into_iter().for_each(|operation| api.add(operation));
    let (routes, document) = api.finish();
    routes.route("/openapi.json", get(async || Json(document)))
}

fn submission(api: &mut Api, workflow: &'static dyn Workflow) {
    let Description { name, route: path, heading, .. } = workflow.description();
    let (initial, rest) = name.split_at(1);
    let handler = move |access, headers, body| h::submit(workflow, access, headers, body);
    let (id, summary) = (
        format!("submit{}{rest}", initial.to_uppercase()),
        format!("Start a {}", heading.to_lowercase()),
    );
    api.add(
        Operation::post(path, &id, &summary, handler)
            .header(
                "Idempotency-Key",
                "The same key and body give the same run, for as long as it is kept",
                "^[!-~]{1,512}$",
            )
            .takes_schema(move |generator| workflow.request_schema(generator))
            .gives::<Receipt>(201, "It has started")
            .gives::<Receipt>(200, "This key has started it before")
            .gives::<Receipt>(202, "It is stored, and waits for an orchestrator"),
    );
}
