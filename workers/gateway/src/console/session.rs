//! Signing in with a token or a link, and out again.

use std::sync::Arc;

use axum::extract::Query;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use briefwire_bus::Bus;
use briefwire_client::tokens;
use briefwire_domain::sha256;
use minijinja::context;
use serde::Deserialize;

use super::page::render;
use super::posted::PostedForm;
use crate::access::Access;
use crate::guard::{COOKIE, Guard};
use crate::problem::Problem;
use crate::viewer::Proof;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Login {
    token: String,
    next: String,
    /// Set when a link did not work.
    spent: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Link {
    code: String,
}

impl Login {
    pub fn going_to(next: &str) -> Self {
        Self { next: next.to_owned(), ..Self::default() }
    }

    /// Only a plain path of this site. A page that takes only forms is no place to go back to.
    pub fn destination(&self) -> &str {
        let is_plain =
            self.next.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte));
        let takes_forms = [
            "/resolve", "/answer", "/cancel", "/remove", "/logout", "/share", "/email", "/delete",
            "/refresh",
        ]
        .iter()
        .any(|end| self.next.ends_with(end));
        if is_plain && !takes_forms && self.next.starts_with('/') && !self.next.starts_with("//") {
            &self.next
        } else {
            "/"
        }
    }
}

pub async fn form(Extension(guard): Extension<Arc<Guard>>, Query(login): Query<Login>) -> Response {
    match guard.needs_login() {
        true => render(
            "login",
            None,
            context! { next => login.destination(), spent => login.spent, has_provider => guard.settings.openid.oidc_issuer.is_some() },
        ),
        false => Redirect::to("/").into_response(),
    }
}

pub async fn log_in(
    Extension(guard): Extension<Arc<Guard>>,
    Form(login): Form<Login>,
) -> Result<Response, Problem> {
    let token = login.token.trim();
    if guard.gateway.identify(Proof::Bearer(token.to_owned())).await?.is_none() {
        return Ok((
            StatusCode::FORBIDDEN,
            render("login", None, context! { next => login.destination(), failed => true, has_provider => guard.settings.openid.oidc_issuer.is_some() }),
        )
            .into_response());
    }
    open(&guard, &sha256(token), login.destination()).await
}

/// It always redirects, so that the code stays out of the address bar and of `Referer`.
pub async fn follow_link(
    Extension(guard): Extension<Arc<Guard>>,
    access: Option<Extension<Access>>,
    Query(link): Query<Link>,
) -> Result<Response, Problem> {
    match guard.gateway.operator.as_ref().and_then(|operator| operator.redeem(&link.code)) {
        Some(token_hash) => open(&guard, &token_hash, "/").await,
        None if access.is_some() => Ok(Redirect::to("/").into_response()),
        None => Ok(Redirect::to("/login?spent=true").into_response()),
    }
}

pub async fn open(guard: &Guard, token_hash: &str, destination: &str) -> Result<Response, Problem> {
    let secret = tokens::secret();
    guard.gateway.bus.open_session(&sha256(&secret), token_hash).await?;
    Ok(with_cookie(guard, &secret, Bus::SESSION_LIFE.as_secs(), destination))
}

pub async fn log_out(
    Extension(guard): Extension<Arc<Guard>>,
    posted: PostedForm,
) -> Result<Response, Problem> {
    if let Some(secret) = posted.access.viewer.session() {
        guard.gateway.bus.close_session(&sha256(secret)).await?;
    }
    Ok(with_cookie(&guard, "", 0, "/login"))
}

fn with_cookie(guard: &Guard, value: &str, seconds: u64, destination: &str) -> Response {
    ([(header::SET_COOKIE, cookie(guard, COOKIE, value, seconds))], Redirect::to(destination))
        .into_response()
}

pub fn cookie(guard: &Guard, name: &str, value: &str, seconds: u64) -> String {
    let secure = if guard.is_https() { "; Secure" } else { "" };
    format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}")
}
