//! Signing a person in at an OpenID Connect provider, by the code flow with PKCE.
//!
//! A sign-in's state, nonce and verifier are all worked out from one secret, which the person's browser
//! keeps. So any replica can finish what another has begun.

use std::sync::Arc;
use std::time::Duration;

use briefwire_domain::sha256;
use futures::future::BoxFuture;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreProviderMetadata, CoreUserInfoClaims,
};
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce,
    OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
};
use url::Url;

use crate::Network;
use crate::address::is_loopback;

const SECRET: &str = "BRIEFWIRE_OIDC_CLIENT_SECRET";
const TIMEOUT: Duration = Duration::from_secs(15);

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

pub struct Provider {
    pub network: Arc<Network>,
    pub issuer: String,
    pub client_id: String,
    pub redirect: String,
}

/// Whom the provider vouches for.
pub struct Visitor {
    /// Its own lasting name for them, with its address.
    pub identity: String,
    pub email: Option<String>,
    /// None if it does not say.
    pub is_email_verified: Option<bool>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OpenIdError(String);

/// With its causes, which the library keeps out of its own message.
fn failed(error: impl std::error::Error) -> OpenIdError {
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
    OpenIdError(Vec::from_iter(causes.map(ToString::to_string)).join(": "))
}

fn derived(what: &str, secret: &str) -> String {
    sha256(format!("{what} {secret}"))
}

impl<'a> AsyncHttpClient<'a> for Provider {
    type Error = OpenIdError;
    type Future = BoxFuture<'a, Result<HttpResponse, OpenIdError>>;

    fn call(&'a self, request: HttpRequest) -> Self::Future {
        Box::pin(self.send(request))
    }
}

impl Provider {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, OpenIdError> {
        let mut request = reqwest::Request::try_from(request).map_err(failed)?;
        *request.timeout_mut() = Some(TIMEOUT);
        if request.url().scheme() != "https" && !is_loopback(request.url()) {
            return Err(OpenIdError(format!("{} is not an https address", request.url())));
        }
        let client = self.network.client_for(request.url(), "--oidc-issuer").map_err(failed)?;
        let reply = client.execute(request).await.map_err(failed)?;
        let mut response = HttpResponse::default();
        (*response.status_mut(), *response.headers_mut()) =
            (reply.status(), reply.headers().clone());
        *response.body_mut() = reply.bytes().await.map_err(failed)?.into();
        Ok(response)
    }

    /// Its keys are read for each sign-in, so that a new one counts at once.
    async fn client(&self) -> Result<Client, OpenIdError> {
        let issuer = IssuerUrl::new(self.issuer.clone()).map_err(failed)?;
        let metadata = CoreProviderMetadata::discover_async(issuer, self).await.map_err(failed)?;
        let takes_basic = metadata
            .token_endpoint_auth_methods_supported()
            .is_none_or(|all| all.iter().any(|it| it.as_ref() == "client_secret_basic"));
        let secret = self.network.variables.get(SECRET).map(|it| ClientSecret::new(it.to_owned()));
        let client = CoreClient::from_provider_metadata(
            metadata,
            ClientId::new(self.client_id.clone()),
            secret,
        );
        let client = client.set_auth_type(if takes_basic {
            AuthType::BasicAuth
        } else {
            AuthType::RequestBody
        });
        Ok(client.set_redirect_uri(RedirectUrl::new(self.redirect.clone()).map_err(failed)?))
    }

    /// Where to send the browser that holds `secret`.
    pub async fn begin(&self, secret: &str) -> Result<Url, OpenIdError> {
        let (state, nonce, client) = (
            CsrfToken::new(derived("state", secret)),
            Nonce::new(derived("nonce", secret)),
            self.client().await?,
        );
        let challenge = PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(
            derived("verifier", secret),
        ));
        let request =
            client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce);
        Ok(request.add_scope(Scope::new("email".to_owned())).set_pkce_challenge(challenge).url().0)
    }

    pub async fn finish(
        &self,
        secret: &str,
        state: &str,
        code: &str,
    ) -> Result<Visitor, OpenIdError> {
        // Hashed, so that the time taken tells nothing of it.
        if sha256(state) != sha256(derived("state", secret)) {
            return Err(OpenIdError("the sign-in was begun in another browser or tab".to_owned()));
        }
        let client = self.client().await?;
        let exchange =
            client.exchange_code(AuthorizationCode::new(code.to_owned())).map_err(failed)?;
        let tokens = exchange
            .set_pkce_verifier(PkceCodeVerifier::new(derived("verifier", secret)))
            .request_async(self)
            .await
            .map_err(failed)?;
        let token = tokens.id_token().ok_or(OpenIdError("it gave no ID token".to_owned()))?;
        let claims = token
            .claims(&client.id_token_verifier(), &Nonce::new(derived("nonce", secret)))
            .map_err(failed)?;
        let (mut email, mut is_email_verified) =
            (claims.email().map(|it| it.to_string()), claims.email_verified());
        if email.is_none()
            && let Ok(request) =
                client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))
        {
            let told: CoreUserInfoClaims = request.request_async(self).await.map_err(failed)?;
            (email, is_email_verified) =
                (told.email().map(|it| it.to_string()), told.email_verified());
        }
        Ok(Visitor {
            identity: format!("{} {}", claims.issuer().as_str(), claims.subject().as_str()),
            email,
            is_email_verified,
        })
    }
}
