//! The console, the API and the MCP server.

mod api;
mod browser;
mod console;
mod destinations;
mod guards;
mod isolation;
mod limits;
mod mcp;
mod openid;
mod resume;
mod sign_in;
mod team;
mod watchlist;
mod week;

use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;

use crate::support::{Home, Process, between, free_port, soon, until};

/// A gateway process. It has the same address when it is started again.
pub struct Gateway {
    pub url: String,
    flags: Vec<String>,
    process: Option<Process>,
}

impl Gateway {
    pub async fn start(home: &Home, flags: &[&str]) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        let flags =
            [&["--http", &address], flags].concat().into_iter().map(str::to_owned).collect();
        let mut gateway = Self { url: format!("http://{address}"), flags, process: None };
        gateway.revive(home).await;
        gateway
    }

    /// With no login.
    async fn open(home: &Home) -> Self {
        Self::start(home, &["--auth", "none"]).await
    }

    async fn kill(&mut self) {
        self.process.take().unwrap().kill().await;
    }

    async fn revive(&mut self, home: &Home) {
        let flags = Vec::from_iter(self.flags.iter().map(String::as_str));
        self.process = Some(home.start("briefwire-gateway", &flags).await);
    }

    pub fn caller(&self, token: &str) -> Caller {
        Caller::at(&self.url, token)
    }

    /// A caller with a new token of that name.
    async fn user(&self, home: &Home, name: &str) -> Caller {
        self.caller(&token(home, &[name]).await)
    }
}

/// `arguments` are those of `token create`.
pub async fn token(home: &Home, arguments: &[&str]) -> String {
    home.run(&[&["token", "create"], arguments].concat()).await.exits(0).stdout.trim().to_owned()
}

/// A program that calls the gateway. It follows no redirect.
pub struct Caller {
    url: String,
    token: String,
    http: reqwest::Client,
}

/// A reply that has been read to its end.
pub struct Got {
    pub status: u16,
    headers: reqwest::header::HeaderMap,
    text: String,
}

impl Got {
    async fn from(request: RequestBuilder) -> Self {
        let response = soon("a reply", request.send()).await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, text: soon("a body", response.text()).await.unwrap() }
    }

    #[track_caller]
    pub fn has_status(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.text.contains(words), "no {words:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    fn refuses(self, status: u16, words: &str) -> Self {
        assert_eq!(self.header("content-type"), "application/problem+json", "{}", self.text);
        assert_eq!(self.json()["status"], status, "{}", self.text);
        let parts = ["code", "cause", "remedy"].map(|part| self.json()[part].is_string());
        assert_eq!(parts, [true; 3], "{}", self.text);
        assert!(!self.text.contains(" --") && !self.text.contains("`briefwire "), "{}", self.text);
        self.has_status(status).says(words)
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }
}

impl Caller {
    fn at(url: &str, token: &str) -> Self {
        #[allow(deprecated, reason = "ring is the provider that the workspace builds")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http =
            reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        Self { url: url.to_owned(), token: token.to_owned(), http: http.build().unwrap() }
    }

    /// With no token.
    fn bare(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url))
    }

    fn api(&self, method: Method, path: &str) -> RequestBuilder {
        self.bare(method, &format!("/api/v1{path}")).bearer_auth(&self.token)
    }

    pub async fn get(&self, path: &str) -> Got {
        Got::from(self.api(Method::GET, path)).await
    }

    /// With no token, and outside the API.
    async fn page(&self, path: &str) -> Got {
        Got::from(self.bare(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: &Value) -> Got {
        Got::from(self.api(Method::POST, path).body(body.to_string())).await
    }

    pub async fn put(&self, path: &str, body: &Value) -> Got {
        Got::from(self.api(Method::PUT, path).body(body.to_string())).await
    }

    /// What an MCP tool says.
    async fn tool(&self, name: &str, arguments: Value) -> String {
        let call = serde_json::json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
        let request =
            self.api(Method::POST, "/mcp").header("Accept", "application/json, text/event-stream");
        let got =
            Got::from(request.header("Content-Type", "application/json").body(call.to_string()))
                .await;
        got.has_status(200).json()["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub async fn upload(&self, content: &str) -> Value {
        Got::from(self.api(Method::POST, "/uploads").body(content.to_owned()))
            .await
            .has_status(201)
            .json()
    }

    /// Gives the run's path.
    pub async fn submit(&self, path: &str, request: &Value) -> String {
        let receipt = self.post(path, request).await.has_status(201).json();
        format!("/runs/{}", receipt["run_id"].as_str().unwrap())
    }

    /// The run's record, once it has ended or waits for a person.
    pub async fn settled(&self, run: &str) -> Value {
        until("the run to settle", async || {
            self.get(run).await.has_status(200).json()["status"] != "running"
        })
        .await;
        self.get(run).await.json()
    }

    async fn events(&self, run: &str, after: Option<usize>) -> Events {
        let request = self.api(Method::GET, &format!("{run}/events"));
        let request = after.into_iter().fold(request, |it, id| it.header("Last-Event-ID", id));
        Events {
            response: request.send().await.unwrap().error_for_status().unwrap(),
            unread: Vec::new(),
        }
    }

    pub async fn sign_in(&self) -> Session<'_> {
        let got = Got::from(self.bare(Method::POST, "/login").form(&[("token", &self.token)]))
            .await
            .has_status(303);
        let cookie = got.header("set-cookie").split(';').next().unwrap().to_owned();
        let mut session = Session { caller: self, cookie, csrf: String::new() };
        let (field, page) = ("name=\"csrf\" value=\"", session.get("/inbox").await.has_status(200));
        session.csrf = between(&page.says(field).text, field, "\"").to_owned();
        session
    }
}

/// What a browser sends to the console.
pub struct Session<'a> {
    caller: &'a Caller,
    cookie: String,
    csrf: String,
}

impl Session<'_> {
    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.caller.bare(method, path).header("Cookie", &self.cookie)
    }

    async fn get(&self, path: &str) -> Got {
        Got::from(self.request(Method::GET, path)).await
    }

    async fn post(&self, path: &str, fields: &[(&str, &str)]) -> Got {
        Got::from(
            self.request(Method::POST, path).form(&[fields, &[("csrf", &self.csrf)]].concat()),
        )
        .await
    }
}

struct Events {
    response: Response,
    unread: Vec<u8>,
}

struct Event {
    name: String,
    id: Option<usize>,
    data: Value,
}

impl Events {
    /// None at the end of the stream.
    async fn next(&mut self) -> Option<Event> {
        loop {
            let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") else {
                self.unread.extend(soon("an event", self.response.chunk()).await.ok()??);
                continue;
            };
            let block = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
            let field =
                |name: &str| block.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
            if let Some(name) = field("event:") {
                let data = serde_json::from_str(field("data:").unwrap()).unwrap();
                return Some(Event {
                    name: name.to_owned(),
                    id: field("id:").map(|id| id.parse().unwrap()),
                    data,
                });
            }
        }
    }
}
