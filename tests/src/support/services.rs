//! A server on loopback that stands for outside services and sites. It answers from a script.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::body::Bytes;
use axum::http::{HeaderMap, Uri};
use axum::response::Response;

#[derive(Debug, Clone)]
pub struct Seen {
    /// With its query.
    pub target: String,
    pub headers: HeaderMap,
    pub body: String,
    pub at: Instant,
}

impl Seen {
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap()
    }

    /// The server's own address, for a reply that links to it.
    pub fn origin(&self) -> String {
        format!("http://{}", self.headers["host"].to_str().unwrap())
    }
}

pub struct Services {
    /// Without a slash at its end.
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Services {
    pub async fn start(script: impl Fn(&Seen) -> Response + Send + Sync + 'static) -> Self {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let (log, script) = (seen.clone(), Arc::new(script));
        let answer = move |uri: Uri, headers: HeaderMap, body: Bytes| async move {
            let body = String::from_utf8_lossy(&body).into_owned();
            let request = Seen { target: uri.to_string(), headers, body, at: Instant::now() };
            log.lock().unwrap().push(request.clone());
            script(&request)
        };
        Self { url: super::host(axum::Router::new().fallback(answer)).await, seen }
    }

    pub fn bodies_with(&self, words: &str) -> Vec<String> {
        let seen = self.seen.lock().unwrap();
        seen.iter().filter(|it| it.body.contains(words)).map(|it| it.body.clone()).collect()
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}
