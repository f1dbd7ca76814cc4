//! The web console. Every page works without its script, which only keeps a run live and opens
//! citations in place. The templates escape all text, and none marks any as safe.

mod battlecard;
mod delivery;
mod digest;
mod library;
mod lists;
mod openid;
mod page;
mod posted;
mod result;
mod review;
mod run;
mod session;
mod start;
mod what_if;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header;
use axum::routing::{get, post};

pub use self::page::error_page;
use crate::{events, files};

macro_rules! asset {
    ($file:literal, $media_type:literal) => {
        get(async || {
            (
                [(header::CONTENT_TYPE, $media_type), (header::CACHE_CONTROL, "max-age=300")],
                include_str!(concat!("../assets/", $file)),
            )
        })
    };
}

pub fn routes(upload_bytes: usize) -> Router {
    Router::new()
        .route("/", get(lists::history))
        .route("/inbox", get(lists::inbox))
        .route("/watchlist", get(lists::watchlist).post(lists::watch))
        .route("/watchlist/share", post(lists::share))
        .route("/watchlist/digest", get(digest::show).post(digest::schedule))
        .route("/watchlist/feed", post(digest::change_feed))
        .route("/feeds/{key}/{secret}", get(digest::feed))
        .route("/watchlist/{id}", get(digest::timeline))
        .route("/watchlist/{id}/check", post(digest::check))
        .route("/watchlist/{id}/marks", post(digest::mark))
        .route("/watchlist/{id}/remove", post(lists::unwatch))
        .route("/companies", get(library::list).post(library::save_profile))
        .route(
            "/companies/{name}",
            get(library::company)
                .post(library::change_documents)
                .layer(DefaultBodyLimit::max(upload_bytes)),
        )
        .route("/style", post(library::save_style).layer(DefaultBodyLimit::max(upload_bytes)))
        .route("/search", get(library::search))
        .route("/runs/{id}/battlecards/{company}", get(battlecard::show).post(battlecard::write))
        .route("/runs/{id}/what-if", get(what_if::show).post(what_if::rerun))
        .route("/runs/{id}/refresh", post(run::refresh))
        .route("/runs/{id}/delete", post(run::delete))
        .route("/runs/{id}/email", post(review::email))
        .route("/runs/{id}/originals/{source}", get(files::original))
        .route("/login/openid", get(openid::begin))
        .route("/login/callback", get(openid::finish))
        .route("/compare", get(library::compare))
        .route("/runs/{id}/review", get(review::show).post(review::edit))
        .route("/runs/{id}/share", post(review::share))
        .route("/delivery", get(delivery::show))
        .route("/delivery/{kind}", get(delivery::show).post(delivery::choose))
        .route("/delivery/{kind}/remove", post(delivery::remove))
        .route(
            "/new/{workflow}",
            get(start::form).post(start::submit).layer(DefaultBodyLimit::max(upload_bytes)),
        )
        .route("/runs/{id}", get(run::show))
        .route("/runs/{id}/events", get(events::stream))
        .route("/runs/{id}/resolve", post(run::resolve))
        .route("/runs/{id}/answer", post(run::answer))
        .route("/runs/{id}/cancel", post(run::cancel))
        .route("/runs/{id}/result", get(result::show))
        .route("/runs/{id}/passage", get(result::passage))
        .route("/runs/{id}/files/{*name}", get(files::download))
        .route("/login", get(session::form).post(session::log_in))
        .route("/login/link", get(session::follow_link))
        .route("/logout", post(session::log_out))
        .route("/assets/console.css", asset!("console.css", "text/css"))
        .route("/assets/console.js", asset!("console.js", "text/javascript"))
        .route("/assets/icon.svg", asset!("icon.svg", "image/svg+xml"))
}
