//! Signing in to Google as a service account.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chrono::Utc;
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::pki_types::pem::PemObject;
use secrecy::SecretString;
use serde::Deserialize;
use serde_json::json;

use super::SetupError;
use crate::exchange::{CallFailure, Reply, part};
use crate::{Caller, Endpoint, ErrorKind, ServiceError};

const AUDIENCE: &str = "https://oauth2.googleapis.com/token";
const SCOPE: &str = "https://www.googleapis.com/auth/drive";
const GRANT: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";
const PASSING: [&str; 3] = ["server_error", "internal_failure", "temporarily_unavailable"];

pub(super) struct ServiceAccount {
    email: String,
    key: RsaKeyPair,
    /// Whom it acts for, by domain-wide delegation.
    user: Option<String>,
}

#[derive(Deserialize)]
struct KeyFile {
    client_email: String,
    private_key: String,
}

#[derive(Deserialize)]
struct Denied {
    error: String,
    #[serde(default)]
    error_description: String,
}

impl ServiceAccount {
    pub fn read(path: &str, user: Option<&str>) -> Result<Self, SetupError> {
        let fault = |problem: &str| SetupError::Credentials(problem.to_owned());
        let bytes = std::fs::read(path)
            .map_err(|error| fault(&format!("names a file that cannot be read ({error})")))?;
        // A parser's message could quote the key.
        let file: KeyFile = serde_json::from_slice(&bytes)
            .map_err(|_| fault("names a file without `client_email` and `private_key`"))?;
        let key = PrivatePkcs8KeyDer::from_pem_slice(file.private_key.as_bytes()).ok();
        let key = key.and_then(|der| RsaKeyPair::from_pkcs8(der.secret_pkcs8_der()).ok());
        let key = key.ok_or_else(|| fault("names a file whose `private_key` is no RSA key"))?;
        Ok(Self { email: file.client_email, key, user: user.map(str::to_owned) })
    }

    /// It is not journaled: it has no effect, and its reply is a secret.
    pub async fn token(
        &self,
        caller: &Caller,
        google: &Endpoint,
    ) -> Result<SecretString, ServiceError> {
        let request = google.on_host("oauth2.googleapis.com").get("token", &[]);
        let assertion = self.assertion().ok_or_else(|| {
            request.error(ErrorKind::Unauthorised, "the private key could not sign")
        })?;
        let form = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("grant_type", GRANT), ("assertion", &assertion)])
            .finish();
        let request = request.with_body("application/x-www-form-urlencoded", form);
        let read = |reply: &Reply| match serde_json::from_slice::<Denied>(&reply.body) {
            Ok(Denied { error, .. }) if PASSING.contains(&error.as_str()) => {
                Err(CallFailure::Transient(error))
            }
            Ok(Denied { error, error_description }) if reply.status < 429 => {
                let detail = format!("{error}: {error_description}");
                Err(CallFailure::Final(ErrorKind::Unauthorised, detail))
            }
            _ => Ok(part::<String>(&reply.json()?, "/access_token")?.into()),
        };
        caller.send(&request, read).await
    }

    fn assertion(&self) -> Option<String> {
        let now = Utc::now().timestamp();
        let mut claims = json!({"iss": self.email, "scope": SCOPE, "aud": AUDIENCE, "iat": now, "exp": now + 3600});
        if let Some(user) = &self.user {
            claims["sub"] = user.as_str().into();
        }
        let header = URL_SAFE_NO_PAD.encode(r#"{"alg":"RS256","typ":"JWT"}"#);
        let signed = format!("{header}.{}", URL_SAFE_NO_PAD.encode(claims.to_string()));
        let mut signature = vec![0; self.key.public().modulus_len()];
        let random = SystemRandom::new();
        self.key.sign(&RSA_PKCS1_SHA256, &random, signed.as_bytes(), &mut signature).ok()?;
        Some(format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature)))
    }
}
