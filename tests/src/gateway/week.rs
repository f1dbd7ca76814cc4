//! A team's week in the console.

use serde_json::{Value, json};

use super::browser::Browser;
use super::console::{example_files, saved};
use super::{Gateway, token};
use crate::landscape::companies;
use crate::support::{Cluster, ROLES, example};

#[tokio::test]
async fn browser_walks_a_week_from_a_saved_profile_to_a_deck() {
    let mut cluster = Cluster::new().await;
    cluster.home.set("SMTP_URL", "smtp://127.0.0.1:1");
    cluster.home.set("BRIEFWIRE_EMAIL_FROM", "desk@firm.example");
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let (ana, bo) = (token(home, &["ana"]).await, token(home, &["bo"]).await);
    let browser = Browser::at(&gateway.url).await;
    let sign_in = async |token: &str| {
        browser.go("/").await;
        browser.fill("token", token).await;
        browser.press("Sign in").await;
    };
    let read_the_result = async || {
        browser.sees("Read the result").await;
        browser.press("Read the result").await;
    };
    sign_in(&ana).await;
    browser.press("Companies").await;
    browser.fill("profile", &std::fs::read_to_string(example("our-company.md")).unwrap()).await;
    browser.press("Save").await;
    browser.sees("It is saved").await;
    browser.go("/new/brief").await;
    browser.fill("company_name", "Dunmarrick").await;
    browser.fill("documents", &example_files()).await;
    browser.press("Start").await;
    read_the_result().await;
    assert!(
        browser.value("document.querySelectorAll('.chart rect').length").await.as_u64() > Some(2)
    );
    browser.click("#financial table a.citation").await;
    browser.sees("Correct or comment").await;
    browser.inspect("citation-of-a-table").await;
    browser.press("Correct or comment").await;
    browser.press("Replace it").await;
    browser.sees("The text is empty").await;
    browser.fill("text", "It was <i>lower</i> than that.").await;
    browser.inspect("review-claim").await;
    browser.press("Replace it").await;
    read_the_result().await;
    browser.sees("It was <i>lower</i> than that").await;
    browser.press("Review and share").await;
    browser.press("Sign off").await;
    read_the_result().await;
    browser.sees("signed off by ana").await;
    browser.inspect("result-signed-off").await;
    let signed = browser.path().await;
    browser.press("Review and share").await;
    browser.fill("name", "bo").await;
    browser.press("Share").await;
    browser.sees("bo may read this run").await;
    browser.inspect("review").await;

    browser.go("/companies/dunmarrick").await;
    browser.fill("documents", &example_files()).await;
    browser.press("Add").await;
    browser.go("/new/brief").await;
    browser.fill("company_name", "Dunmarrick").await;
    browser.press("Start").await;
    read_the_result().await;
    browser.sees("It was <i>lower</i> than that").await;
    let later = browser.path().await;
    browser.press("Companies").await;
    browser.inspect("companies").await;
    browser.press("Dunmarrick").await;
    browser.sees("Corrections that hold").await;
    browser.inspect("company").await;
    browser.press("Show what changed").await;
    browser.sees("Nothing that they both cover has changed").await;
    browser.inspect("compare").await;

    browser.press("Companies").await;
    browser.fill("q", "minimum technicians").await;
    browser.press("Search").await;
    browser.sees("In its source").await;
    browser.inspect("search").await;

    browser.go("/new/landscape").await;
    browser.fill("companies", "Alder").await;
    let files = companies()
        .into_iter()
        .take(2)
        .map(|it| saved(home, &it, &format!("{} ", it["company_name"].as_str().unwrap())));
    browser.fill("documents", &Vec::from_iter(files).join("\n")).await;
    browser.click("[value=sales-battlecard]").await;
    browser.press("Start").await;
    browser.sees("The files that you chose are kept").await;
    browser.inspect("new-landscape-refused").await;
    browser.fill("companies", "\nBirch").await;
    browser.press("Start").await;
    read_the_result().await;
    browser.sees("Single sign-on").await;
    browser.inspect("result-from-a-template").await;
    let deck = "fetch(document.querySelector('a[href$=\"slides.pptx\"]').href).then(it => it.text()).then(it => it.slice(0, 2))";
    assert_eq!(browser.value(deck).await, "PK");
    browser.click("[aria-label=Battlecards] a").await;
    browser.sees("When to walk away").await;
    let card = browser.path().await;
    browser.click("#team summary").await;
    browser.fill("text", "They say <b>we</b> are dear.").await;
    let row = json!({"title": "Objections", "text": "Written meanwhile.", "revision": 0});
    gateway.caller(&ana).put(&card, &row).await.has_status(200);
    browser.press("Save").await;
    browser.sees("since you read it").await;
    browser.sees("Written meanwhile.").await;
    browser.inspect("battlecard-changed-meanwhile").await;
    browser.press("Save").await;
    browser.press("Refresh").await;
    read_the_result().await;
    browser.click("[aria-label=Battlecards] a").await;
    browser.sees("They say <b>we</b> are dear.").await;
    assert_ne!(browser.path().await, card);
    browser.inspect("battlecard").await;

    browser.press("Sign out").await;
    sign_in(&bo).await;
    browser.go(&signed).await;
    browser.sees("signed off by ana").await;
    browser.fill("question", "How long is the contract?").await;
    browser.press("Ask").await;
    read_the_result().await;
    browser.sees("12-month contract").await;
    for private in [later, card] {
        browser.go(&private).await;
        assert_eq!(browser.value("document.querySelector('article')").await, Value::Null);
    }
}

#[tokio::test]
async fn browser_opens_the_page_of_a_pdf_that_is_cited() {
    let cluster = Cluster::new().await;
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    home.delivered(&[]).await;
    let gateway = Gateway::open(home).await;
    let browser = Browser::at(&gateway.url).await;
    browser.go("/new/brief").await;
    browser.fill("company_name", "Dunmarrick").await;
    browser.fill("documents", home.path("out/brief.pdf").to_str().unwrap()).await;
    browser.press("Start").await;
    browser.press("Read the result").await;
    browser.click("a.citation").await;
    browser.sees("of the PDF").await;
    let link = browser.value("document.querySelector('a[href*=\"#page=\"]').pathname").await;
    let got = gateway.caller("").page(link.as_str().unwrap()).await.has_status(200).says("%PDF");
    assert_eq!(got.header("content-type"), "application/pdf");
}
