//! The shipped permissions, on a broker that also requires TLS.

use std::time::Duration;

use async_nats::{Client, ConnectOptions, Event};
use serde_json::json;
use tokio::process::Child;
use tokio::sync::mpsc;

use crate::gateway::{Gateway, token};
use crate::landscape::companies;
use crate::support::script::competent;
use crate::support::{
    Home, ModelServer, ROLES, Services, disputed, in_repository, openssl, serve, soon, until,
};

struct Guarded {
    home: Home,
    url: String,
    _server: Child,
}

fn password(user: &str) -> String {
    format!("password-of-{user}")
}

impl Guarded {
    async fn start() -> Self {
        let mut home = Home::new().await;
        let certify = "req -x509 -newkey rsa:2048 -nodes -days 1";
        openssl(
            &home.path(""),
            &format!("{certify} -subj /CN=authority -keyout ca.key -out ca.pem"),
        );
        let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
        openssl(
            &home.path(""),
            &format!("{certify} {leaf} -subj /CN=leaf -keyout leaf.key -out leaf.pem"),
        );
        std::fs::copy(in_repository("nats/conf/permissions.conf"), home.path("permissions.conf"))
            .unwrap();
        let tls = r#"tls { cert_file: "leaf.pem", key_file: "leaf.key", ca_file: "ca.pem", verify: true, timeout: 10 }"#;
        home.write("server.conf", format!("include \"permissions.conf\"\n{tls}\n"));
        let folder = home.path("");
        let (server, url) = serve(&mut home, |server| {
            for user in ROLES.into_iter().chain(["operator", "requester", "reviewer", "gateway"]) {
                let name = format!("BRIEFWIRE_PASSWORD_{}", user.to_uppercase().replace('-', "_"));
                server.env(name, password(user));
            }
            server.args(["-c", "server.conf"]).current_dir(folder);
        })
        .await;
        for (name, file) in [("CA", "ca.pem"), ("CERT", "leaf.pem"), ("KEY", "leaf.key")] {
            home.set(&format!("BRIEFWIRE_NATS_{name}"), file);
        }
        Self { home, url, _server: server }
    }

    fn being(&mut self, user: &str) -> &Home {
        self.home.set("BRIEFWIRE_NATS_USER", user);
        self.home.set("BRIEFWIRE_NATS_PASSWORD", &password(user));
        &self.home
    }

    /// With the errors that the server sends it.
    async fn client(&self, user: &str) -> (Client, mpsc::UnboundedReceiver<String>) {
        let (errors, received) = mpsc::unbounded_channel();
        let options = ConnectOptions::with_user_and_password(user.into(), password(user))
            .add_root_certificates(self.home.path("ca.pem"))
            .add_client_certificate(self.home.path("leaf.pem"), self.home.path("leaf.key"))
            .connection_timeout(Duration::from_secs(20))
            .event_callback(move |event| {
                if let Event::ServerError(error) = event {
                    _ = errors.send(error.to_string());
                }
                std::future::ready(())
            });
        (options.connect(&self.url).await.unwrap(), received)
    }
}

#[tokio::test]
async fn each_role_does_its_work_under_its_own_login() {
    let mut broker = Guarded::start().await;
    ModelServer::start(&mut broker.home, competent).await;
    let slack = Services::start(|_| Default::default()).await;
    broker.home.set("SLACK_WEBHOOK_URL", &slack.url);
    broker.being("operator").run(&["setup"]).await.exits(0);
    let mut workers = Vec::new();
    for role in ROLES {
        let log = std::fs::File::create(broker.home.path(role)).unwrap();
        let flags = ["--metrics", "127.0.0.1:0", "--keep-runs", "1d"];
        workers.push(broker.being(role).spawn(&format!("briefwire-{role}"), &flags, log.into()));
    }

    let requester = broker.being("requester");
    requester.delivered(&["--strict"]).await;
    disputed::start_with(requester, &["--model", "none"]).await;
    let reviewer = broker.being("reviewer");
    reviewer.run(&["resolve", disputed::RUN, "choose", "1"]).await.exits(0);
    reviewer.run(&["follow", disputed::RUN]).await.exits(0);

    let secret = token(broker.being("operator"), &["sales"]).await;
    let gateway = Gateway::start(broker.being("gateway"), &["--auth", "tokens"]).await;
    let caller = gateway.caller(&secret);
    caller.sign_in().await;
    let mut companies = companies();
    let text = companies[0]["documents"][0]["text"].take();
    companies[0]["documents"][0]["upload"] = caller.upload(text.as_str().unwrap()).await;
    let run =
        caller.submit("/landscapes", &json!({"companies": companies[..2], "model": "none"})).await;
    assert!(caller.settled(&run).await["done"]["error"].is_null());
    caller.post("/watchlist", &json!({"company_name": "Vexlorn"})).await.has_status(200);
    until("a check", async || caller.get("/watchlist").await.json()[0]["last"].is_object()).await;
    for path in [&format!("{run}/artifacts/landscape.md"), "/runs", "/escalations", "/changes"] {
        caller.get(path).await.has_status(200);
    }

    until("the notices", async || slack.seen().len() >= 3).await;
    for role in ROLES {
        let log = broker.home.read(role);
        assert!(!log.contains("ERROR") && !log.contains("WARN"), "{role}: {log}");
    }
}

#[tokio::test]
async fn nobody_can_speak_for_another_role() {
    let broker = Guarded::start().await;
    let of_the_engine = ["log.r1", "done.r1", "task.analyst.team", "journal.r1.evaluate.h.result"];
    let cases = [
        (
            "requester",
            ["output.analyst.r1.team", "output.quality-gate.r1.evaluate", "control.r1.resolve"],
        ),
        ("analyst", ["output.quality-gate.r1.evaluate", "control.r1.resolve", "control.r1.cancel"]),
        (
            "reviewer",
            ["output.synthesis.r1.write", "revision.synthesis.write", "control.r1.resume"],
        ),
    ];
    let by_the_api = [
        "$JS.API.CONSUMER.CREATE.BRIEFWIRE_RESULTS",
        "$JS.API.CONSUMER.MSG.NEXT.BRIEFWIRE_TASKS.quality-gate-evaluate",
        "$JS.API.DIRECT.GET.OBJ_BRIEFWIRE_BLOBS",
        "$JS.API.STREAM.PURGE.BRIEFWIRE_LOG",
    ];
    for (user, own) in cases {
        let (client, mut errors) = broker.client(user).await;
        let subjects = own.into_iter().chain(of_the_engine).map(|it| format!("briefwire.{it}"));
        for subject in subjects.chain(by_the_api.map(str::to_owned)) {
            client.publish(subject.clone(), "{}".into()).await.unwrap();
            assert!(soon(&subject, errors.recv()).await.unwrap().contains(&subject), "{user}");
        }
        let _eavesdropping = client.subscribe("_INBOX.quality-gate.>").await.unwrap();
        assert!(soon("a refusal", errors.recv()).await.unwrap().contains("Subscription"));
    }
}

#[tokio::test]
async fn a_wrong_login_or_certificate_is_explained() {
    let mut broker = Guarded::start().await;
    broker.being("analyst").run(&["runs"]).await.exits(1).complains("briefwire setup");
    let home = broker.being("operator");
    let wrong = home.run(&["runs", "--nats-password", "a-wrong-secret"]).await.exits(2);
    assert!(!wrong.complains("credentials").stderr.contains("a-wrong-secret"));
    home.run(&["runs", "--nats-ca", "leaf.key"]).await.refuses("cannot connect");
    home.run(&["runs", "--nats-ca", "nowhere"]).await.refuses("check the path");
}
