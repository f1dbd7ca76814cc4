//! The console, as a person uses it.

use fantoccini::key::Key;
use serde_json::{Value, json};

use super::browser::Browser;
use super::{Gateway, token};
use crate::decision::adviser;
use crate::landscape::{companies, watchlist};
use crate::strategy::strategist;
use crate::support::{Cluster, Home, ROLES, disputed, example, until};

pub fn example_files() -> String {
    let files = std::fs::read_dir(example("dunmarrick")).unwrap();
    Vec::from_iter(files.map(|it| it.unwrap().path().canonicalize().unwrap().display().to_string()))
        .join("\n")
}

/// Saves a request's documents, and gives their paths.
pub fn saved(home: &Home, request: &Value, prefix: &str) -> String {
    let paths = request["documents"].as_array().unwrap().iter().map(|document| {
        let name = format!("{prefix}{}", document["name"].as_str().unwrap());
        home.write(&name, document["text"].as_str().unwrap());
        home.path(name).display().to_string()
    });
    Vec::from_iter(paths).join("\n")
}

#[tokio::test]
async fn browser_follows_a_brief_through_a_gateway_restart_and_opens_a_citation_by_keyboard() {
    let cluster = Cluster::new().await;
    let (home, _roles) = (&cluster.home, cluster.roles_but("synthesis").await);
    let mut gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let browser = Browser::at(&gateway.url).await;
    browser.go("/").await;
    browser.inspect("login").await;
    browser.fill("token", &token(home, &["strategy-team"]).await).await;
    browser.press("Sign in").await;
    browser.inspect("history-empty").await;
    browser.press("Start your first brief").await;
    browser.inspect("new-brief").await;
    browser.fill("company_name", "Dunmarrick").await;
    browser.fill("website_url", "ftp://dunmarrick.example").await;
    browser.press("Start").await;
    browser.sees("Website url:").await;
    browser.inspect("new-refused").await;
    browser.value("document.forms.start.website_url.value = ''").await;
    browser.fill("documents", &example_files()).await;
    browser.fill("our_company", &std::fs::read_to_string(example("our-company.md")).unwrap()).await;
    browser.press("Start").await;
    until("the research", async || {
        browser.value("document.querySelectorAll('.agent.complete').length > 3").await == true
    })
    .await;
    browser.inspect("run-live").await;

    browser.value("window.isTheSamePage = true").await;
    gateway.kill().await;
    browser.sees("The connection is lost").await;
    let _synthesis = cluster.role("synthesis", &[]).await;
    gateway.revive(home).await;
    browser.sees("Read the result").await;
    assert_eq!(
        browser.value("window.isTheSamePage && document.getElementById('offline').hidden").await,
        true
    );
    browser.inspect("run-done").await;
    let run = browser.path().await;
    browser.press("Read the result").await;
    browser.inspect("result").await;
    let result = browser.path().await;
    assert!(
        browser.value("document.querySelectorAll('article .dots').length").await.as_u64()
            > Some(10)
    );

    browser.value("document.querySelector('a.citation').focus()").await;
    browser.keys(&Key::Enter).await;
    browser.sees("The whole stored text").await;
    browser.inspect("citation").await;
    let quote = browser.value("document.querySelector('dialog mark').textContent").await;
    let file = browser
        .value("document.querySelector('dialog a[href$=\".txt\"]').pathname.split('/files/')[1]")
        .await;
    home.run(&["export", run.trim_start_matches("/runs/"), "--out", "out"]).await.exits(0);
    assert!(home.read("out/brief.json").contains("\"url\": \"https://"), "sources.json was read");
    let quote = quote.as_str().unwrap();
    assert!(
        quote.len() > 3 && home.read(&format!("out/{}", file.as_str().unwrap())).contains(quote)
    );
    browser.keys(&Key::Escape).await;
    assert_eq!(browser.value("document.activeElement.className").await, "citation");
    let pdf = "fetch(document.querySelector('a[href$=\"brief.pdf\"]').href).then(it => it.text()).then(it => it.slice(0, 4))";
    assert_eq!(browser.value(pdf).await, "%PDF");
    browser
        .go(browser.value("document.activeElement.getAttribute('href')").await.as_str().unwrap())
        .await;
    browser.inspect("passage").await;

    browser.go(&result).await;
    browser.fill("question", "How long is the contract?").await;
    browser.press("Ask").await;
    browser.sees("Read the result").await;
    browser.press("Read the result").await;
    browser.sees("12-month contract").await;
    browser.inspect("answer").await;

    browser.press("Delivery").await;
    browser.fill("address", "no address").await;
    browser.press("Save").await;
    browser.sees("must be a public").await;
    browser.inspect("delivery").await;

    browser.go("/runs/none").await;
    browser.inspect("error").await;
    browser.press("Sign out").await;
    browser.go(&run).await;
    assert_eq!(browser.path().await, "/login");
}

#[tokio::test]
async fn browser_resolves_an_escalation_in_the_inbox_and_markup_stays_text() {
    const NAME: &str = "Tarnwick <img src=x onerror=alert(1)>";
    const FILE: &str = "\"><svg onload=alert(2)>.txt";
    const QUOTE: &str =
        "Tarnwick reported revenue of $48.2 million for fiscal 2025, says <svg onload=alert>.";
    let cluster = Cluster::new().await;
    let _roles = cluster.roles(ROLES).await;
    let gateway = Gateway::open(&cluster.home).await;
    let (caller, browser) = (gateway.caller(""), Browser::at(&gateway.url).await);
    let shows_as_text = async |path: &str, text: &str| {
        browser.go(path).await;
        browser.sees(text).await;
        let injected = "document.querySelectorAll('img, body script, [onload], [onerror]').length";
        assert_eq!(browser.value(injected).await, 0, "{path}");
    };
    browser.go("/inbox").await;
    browser.inspect("inbox-empty").await;
    let run = caller.submit("/briefs", &disputed::request()).await;
    caller.settled(&run).await;
    browser.go(&run).await;
    browser.inspect("run-escalated").await;
    browser.press("Inbox").await;
    browser.sees("Tarnwick reported revenue of $61.5 million for fiscal 2025.").await;
    browser.inspect("inbox").await;
    browser.press("Use the chosen one").await;
    browser.sees("pick one first").await;
    browser.press("Inbox").await;
    browser.press("Proceed").await;
    browser.sees("Nothing waits for you").await;
    caller.settled(&run).await;
    browser.go(&format!("{run}/result")).await;
    let sides = browser.value("[...document.querySelectorAll('#contested .side blockquote')].map(it => it.textContent).join()").await.to_string();
    assert!(sides.contains("$48.2 million") && sides.contains("$61.5 million"), "{sides}");
    browser.inspect("result-contested").await;

    let mut request = disputed::request();
    request["request_id"] = "markup".into();
    request["documents"].as_array_mut().unwrap().remove(0);
    request["documents"][0]["text"] = QUOTE.into();
    request["documents"][1]["text"] =
        "Tarnwick reported revenue of $61.5 million for fiscal 2025.".into();
    request["documents"][0]["name"] = FILE.into();
    request["documents"][0]["url"] = "https://tarnwick.example/\"><img/src=x>".into();
    caller.settled(&caller.submit("/briefs", &request).await).await;
    shows_as_text("/inbox", QUOTE).await;
    browser.click("[name=choice][value='2']").await;
    browser.fill("note", NAME).await;
    browser.press("Use the chosen one").await;
    caller.settled("/runs/markup").await;
    shows_as_text("/runs/markup", "Timeline").await;
    shows_as_text("/runs/markup/result#appendix", "$48.2 million").await;
    let citation = browser.value("document.querySelector('a.citation').getAttribute('href')").await;
    shows_as_text(citation.as_str().unwrap(), FILE).await;
    let marked = browser.value("document.querySelector('mark').textContent").await;
    assert!(marked.to_string().contains("<svg"));
    shows_as_text("/runs/markup/files/brief.html", FILE).await;
    shows_as_text("/runs/markup/files/sources/s1.txt", "Tarnwick").await;

    let named = caller
        .submit(
            "/briefs",
            &json!({"company_name": NAME, "documents": [{"name": FILE, "text": QUOTE}]}),
        )
        .await;
    caller.post("/watchlist", &json!({"company_name": NAME})).await.has_status(200);
    for path in [&named, "/", "/watchlist", "/?q=%3Cimg"] {
        shows_as_text(path, NAME).await;
    }
    shows_as_text("/?q=%22%3E%3Cimg%20src%3Dy%3E", "No run matches").await;
    shows_as_text("/runs/%3Cimg%20src%3Dx%3E", "Not found").await;
}

#[tokio::test]
async fn browser_answers_the_interview_of_a_strategy_analysis_as_a_chat() {
    let (cluster, _) = Cluster::with_model(strategist::competent).await;
    let _roles = cluster.roles(ROLES).await;
    let gateway = Gateway::open(&cluster.home).await;
    let browser = Browser::at(&gateway.url).await;
    browser.go("/new/strategy").await;
    browser.fill("company_name", "Dunmarrick").await;
    browser.fill("question", "Can it keep its margins?").await;
    browser.fill("documents", &example_files()).await;
    browser.inspect("new-strategy").await;
    browser.press("Start").await;
    browser.sees("Skip the rest").await;
    browser.click("#reply").await;
    browser.keys(&format!("We lose most deals on price.{}", Key::Enter)).await;
    until("the answer", async || {
        browser.value("document.querySelector('.bubble.user')?.textContent").await
            == "We lose most deals on price."
    })
    .await;
    browser.press("I don't know").await;
    browser.sees("Skip the rest").await;
    browser.inspect("interview").await;
    browser.press("Skip the rest").await;
    browser.sees("Read the result").await;
    browser.inspect("run-strategy").await;
    let run = browser.path().await;
    browser.press("Read the result").await;
    browser.sees("slides.pptx").await;
    browser.inspect("result-strategy").await;
    gateway
        .caller("")
        .get(&format!("{run}/evidence?q=lose+deals"))
        .await
        .says("We lose most deals on price.");
}

#[tokio::test]
async fn browser_chooses_the_frameworks_of_a_decision_and_answers_their_cards() {
    let (cluster, _) = Cluster::with_model(adviser::competent).await;
    let _roles = cluster.roles(ROLES).await;
    let gateway = Gateway::open(&cluster.home).await;
    let browser = Browser::at(&gateway.url).await;
    browser.go("/new/decision").await;
    browser.fill("question", "Should we buy a billing system or keep our own?").await;
    browser.inspect("new-decision").await;
    browser.press("Start").await;
    browser.sees("Choose four frameworks").await;
    browser.inspect("ranking").await;
    browser.click("[name=option]").await;
    browser.press("Use these four").await;
    browser.sees("not 3").await;
    browser
        .value("document.querySelectorAll('[name=option]').forEach(it => it.checked = false)")
        .await;
    for id in ["cost-benefit", "weighted-matrix", "pre-mortem", "swot"] {
        browser.click(&format!("[value={id}]")).await;
    }
    browser.press("Use these four").await;
    browser.sees(adviser::PRICE).await;
    browser.inspect("cards").await;
    browser.fill("answer:cost-benefit.3", "Before the audit.").await;
    browser.press("Save, and answer the rest later").await;
    browser.fill("answer:cost-benefit.1", "It costs $90,000 a year.").await;
    browser.press("Send, and go on").await;
    browser.press("Read the result").await;
    browser.sees("decision.pdf").await;
    browser.inspect("result-decision").await;
    let run = browser.path().await.replace("/result", "");
    browser.press("Try other figures").await;
    browser.value("window.isTheSamePage = true").await;
    browser.fill("figure:cost-benefit.1", "0").await;
    browser.sees("With your figures").await;
    assert_eq!(browser.value("window.isTheSamePage").await, true);
    browser.inspect("what-if").await;
    browser.press("Decide again with these").await;
    browser.sees("Read the result").await;
    gateway
        .caller("")
        .get(&format!("{run}/artifacts/decision.json"))
        .await
        .says("Before the audit.")
        .says("$90,000");
}

#[tokio::test]
async fn browser_runs_a_landscape_cancels_a_run_and_shows_what_the_watchlist_finds() {
    let mut cluster = Cluster::new().await;
    let (price, site) = watchlist::priced_site(&mut cluster.home).await;
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::open(home).await;
    let browser = Browser::at(&gateway.url).await;
    browser.go("/new/landscape").await;
    browser.fill("companies", "Alder\nBirch\nCedar").await;
    let files = companies()
        .into_iter()
        .map(|it| saved(home, &it, &format!("{} ", it["company_name"].as_str().unwrap())));
    browser.fill("documents", &Vec::from_iter(files).join("\n")).await;
    browser
        .fill("profile", example("our-company.md").canonicalize().unwrap().to_str().unwrap())
        .await;
    browser.inspect("new-landscape").await;
    browser.press("Start").await;
    browser.sees("Read the result").await;
    browser.inspect("run-landscape").await;
    browser.press("Read the result").await;
    browser.sees("Birch is larger than Alder").await;
    browser.sees("Battlecards").await;
    browser.inspect("result-landscape").await;

    let waiting = gateway.caller("").submit("/briefs", &disputed::request()).await;
    gateway.caller("").settled(&waiting).await;
    browser.go(&waiting).await;
    browser.click(".cancel summary").await;
    browser.press("Yes, end this run").await;
    browser.sees("It gave no result").await;
    browser.inspect("run-cancelled").await;
    browser.press("History").await;
    browser.inspect("history").await;
    browser.fill("q", "tarn").await;
    browser.press("Search").await;
    assert_eq!(browser.value("document.querySelectorAll('tbody tr').length").await, 1);

    browser.press("Watchlist").await;
    browser.inspect("watchlist-empty").await;
    browser.fill("company_name", "Alder").await;
    browser.fill("website_url", &site.url).await;
    browser.press("Watch").await;
    let bus = cluster.bus().await;
    watchlist::outcome(&bus).await;
    price.store(55, std::sync::atomic::Ordering::SeqCst);
    watchlist::check_now(&bus).await;
    browser.go("/watchlist").await;
    browser.sees("Price of Team: $45 → $55").await;
    browser.inspect("watchlist").await;
    browser.press("Remove").await;
    assert_eq!(gateway.caller("").get("/watchlist").await.json(), json!([]));
}
