//! Signing in at an OpenID Connect provider on loopback.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::routing::{get, post};
use axum::{Form, Json, Router};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use reqwest::Method;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair, RsaPublicKeyComponents};
use serde_json::{Value, json};

use super::{Caller, Gateway, Got};
use crate::support::{Cluster, Home, openssl};

fn new_key(home: &Home) -> RsaKeyPair {
    openssl(&home.path(""), "genpkey -algorithm RSA -out key.pem");
    openssl(&home.path(""), "pkcs8 -topk8 -nocrypt -in key.pem -outform DER -out key.der");
    RsaKeyPair::from_pkcs8(&std::fs::read(home.path("key.der")).unwrap()).unwrap()
}

fn signed(claims: &Value, key: &RsaKeyPair) -> String {
    let parts = [&json!({"alg": "RS256", "kid": "k"}), claims];
    let text = parts.map(|it| BASE64.encode(it.to_string())).join(".");
    let mut signature = vec![0; key.public().modulus_len()];
    key.sign(&RSA_PKCS1_SHA256, &ring::rand::SystemRandom::new(), text.as_bytes(), &mut signature)
        .unwrap();
    format!("{text}.{}", BASE64.encode(signature))
}

struct Provider {
    url: String,
    key: RsaKeyPair,
    /// By code: the PKCE challenge, and the ID token. Each is given out once.
    granted: Arc<Mutex<HashMap<String, (String, String)>>>,
}

impl Provider {
    async fn start(home: &Home) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let provider = Self { url: url.clone(), key: new_key(home), granted: Arc::default() };
        let metadata = json!({
            "issuer": url, "authorization_endpoint": format!("{url}/authorize"), "token_endpoint": format!("{url}/token"),
            "jwks_uri": format!("{url}/keys"), "response_types_supported": ["code"], "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["RS256"],
        });
        let RsaPublicKeyComponents::<Vec<u8>> { n, e } = provider.key.public().into();
        let keys = json!({"keys": [{"kty": "RSA", "use": "sig", "kid": "k", "n": BASE64.encode(n), "e": BASE64.encode(e)}]});
        let granted = provider.granted.clone();
        let exchange = move |Form(form): Form<HashMap<String, String>>| async move {
            let hash =
                ring::digest::digest(&ring::digest::SHA256, form["code_verifier"].as_bytes());
            let grant = granted.lock().unwrap().remove(&form["code"]);
            let (_, token) = grant
                .filter(|it| it.0 == BASE64.encode(hash))
                .ok_or(reqwest::StatusCode::BAD_REQUEST)?;
            Ok::<_, reqwest::StatusCode>(Json(
                json!({"access_token": "a", "token_type": "Bearer", "id_token": token}),
            ))
        };
        let routes = Router::new()
            .route("/.well-known/openid-configuration", get(async || Json(metadata)))
            .route("/keys", get(async || Json(keys)))
            .route("/token", post(exchange));
        tokio::spawn(async { axum::serve(listener, routes).await });
        provider
    }

    /// The gateway's answer to a browser that comes back with a token, which has these claims changed.
    async fn visit(&self, visitor: &Caller, changed: Value, key: &RsaKeyPair) -> Got {
        let begun = visitor.page("/login/openid?next=/companies").await.has_status(303);
        let address = url::Url::parse(begun.header("location")).unwrap();
        let asked: HashMap<_, _> = address.query_pairs().into_owned().collect();
        assert_eq!(asked["redirect_uri"], format!("{}/login/callback", visitor.url));
        let now = chrono::Utc::now().timestamp();
        let mut claims = json!({
            "iss": self.url, "sub": "1", "aud": "console", "iat": now, "exp": now + 300, "nonce": asked["nonce"],
            "email": "Ana@firm.example", "email_verified": true, "state": asked["state"],
        });
        claims.as_object_mut().unwrap().extend(changed.as_object().unwrap().clone());
        let grant = (asked["code_challenge"].clone(), signed(&claims, key));
        self.granted.lock().unwrap().insert("c".to_owned(), grant);
        let back = format!("/login/callback?code=c&state={}", claims["state"].as_str().unwrap());
        let cookie = begun.header("set-cookie").split(';').next().unwrap();
        Got::from(visitor.bare(Method::GET, &back).header("Cookie", cookie)).await
    }
}

/// The page that a sign-in leads to.
async fn landing(visitor: &Caller, got: Got) -> Got {
    let got = got.has_status(303);
    let cookies = got.headers.get_all("set-cookie").into_iter();
    let cookies = Vec::from_iter(cookies.map(|it| it.to_str().unwrap().split(';').next().unwrap()));
    let request = visitor.bare(Method::GET, got.header("location"));
    Got::from(request.header("Cookie", cookies.join("; "))).await.has_status(200)
}

#[tokio::test]
async fn only_an_allowed_address_that_the_provider_vouches_for_signs_in_and_stays_one_user() {
    let cluster = Cluster::new().await;
    let (home, provider) = (&cluster.home, Provider::start(&cluster.home).await);
    let flags = ["--oidc-issuer", &provider.url, "--oidc-client-id", "console"];
    let flags = [&flags[..], &["--auth", "tokens", "--oidc-allow", "firm.example"]].concat();
    let gateway = Gateway::start(home, &flags).await;
    let visitor = gateway.caller("");
    visitor.page("/login").await.says("Sign in with your work account");
    for changed in [
        json!({"aud": "another-program"}),
        json!({"iss": "http://127.0.0.1:1"}),
        json!({"exp": 1}),
        json!({"nonce": "of another sign-in"}),
        json!({"state": "other"}),
        json!({"email_verified": false}),
        json!({"email": "ana@firm.example.other.example"}),
    ] {
        let got = provider.visit(&visitor, changed.clone(), &provider.key).await;
        assert_eq!((got.status, got.header("set-cookie")), (403, ""), "{changed}");
    }
    provider.visit(&visitor, json!({}), &new_key(home)).await.has_status(403);
    visitor.page("/login/callback?code=c&state=s").await.has_status(403);

    let with_token = gateway.user(home, "strategy").await;
    with_token.put("/profile", &json!({"text": "We sell berths."})).await.has_status(200);
    home.run(&["users", "strategy", "--email", "ana@firm.example"]).await.exits(0);
    let sign_in = async |changed| {
        landing(&visitor, provider.visit(&visitor, changed, &provider.key).await).await
    };
    sign_in(json!({})).await.says("We sell berths.");
    sign_in(json!({"email": "ana.new@firm.example"})).await.says("We sell berths.");
    let other = sign_in(json!({"sub": "2", "email": "strategy@firm.example"})).await;
    assert!(!other.says("strategy@firm.example").text.contains("We sell berths."));
}
