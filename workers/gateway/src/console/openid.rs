//! Signing in at the operator's OpenID Connect provider.

use std::sync::Arc;

use axum::Extension;
use axum::extract::Query;
use axum::http::{HeaderMap, header};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use briefwire_client::{people, tokens};
use briefwire_protocol::ErrorCode;
use briefwire_providers::openid::{OpenIdError, Provider};
use serde::Deserialize;

use super::session::{self, Login};
use crate::guard::Guard;
use crate::problem::Problem;

/// It holds the sign-in's secret, and the page to go back to.
const COOKIE: &str = "briefwire_sign_in";
const SECONDS: u64 = 600;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Callback {
    code: String,
    state: String,
}

fn provider(guard: &Guard) -> Result<Provider, Problem> {
    let settings = &guard.settings.openid;
    let given = settings
        .oidc_issuer
        .clone()
        .zip(settings.oidc_client_id.clone())
        .filter(|_| guard.needs_login());
    let (issuer, client_id) = given.ok_or_else(|| Problem::missing("provider to sign in at"))?;
    let (network, redirect) = (
        guard.gateway.settings.network().into(),
        format!("{}/login/callback", guard.gateway.console),
    );
    Ok(Provider { network, issuer, client_id, redirect })
}

/// A stranger is not told the cause, which may name the operator's hosts.
fn not_signed_in(error: OpenIdError) -> Problem {
    tracing::warn!(%error, "a sign-in by OpenID Connect failed");
    Problem::new(
        ErrorCode::NotAllowed,
        "your provider did not sign you in",
        "try again, or ask the operator to look at the log",
    )
}

pub async fn begin(
    Extension(guard): Extension<Arc<Guard>>,
    Query(login): Query<Login>,
) -> Result<Response, Problem> {
    let secret = tokens::secret();
    let address = provider(&guard)?.begin(&secret).await.map_err(not_signed_in)?;
    let cookie =
        session::cookie(&guard, COOKIE, &format!("{secret}:{}", login.destination()), SECONDS);
    Ok(([(header::SET_COOKIE, cookie)], Redirect::to(address.as_str())).into_response())
}

pub async fn finish(
    Extension(guard): Extension<Arc<Guard>>,
    headers: HeaderMap,
    Query(Callback { code, state }): Query<Callback>,
) -> Result<Response, Problem> {
    let jar = CookieJar::from_headers(&headers);
    let Some((secret, next)) =
        jar.get(COOKIE).and_then(|it| it.value().split_once(':')).filter(|_| !code.is_empty())
    else {
        return Err(Problem::new(
            ErrorCode::NotAllowed,
            "the sign-in was refused, or took too long",
            "begin it again",
        ));
    };
    let visitor = provider(&guard)?.finish(secret, &state, &code).await.map_err(not_signed_in)?;
    let email =
        visitor.email.filter(|it| guard.settings.openid.allows(it, visitor.is_email_verified));
    let cause = "your provider has not confirmed an email address of yours that may sign in here";
    let email =
        email.ok_or_else(|| Problem::new(ErrorCode::NotAllowed, cause, "ask the operator"))?;
    let token_hash = people::sign_in(&guard.gateway.bus, &visitor.identity, &email).await?;
    let opened = session::open(&guard, &token_hash, Login::going_to(next).destination()).await?;
    Ok((AppendHeaders([(header::SET_COOKIE, session::cookie(&guard, COOKIE, "", 0))]), opened)
        .into_response())
}
