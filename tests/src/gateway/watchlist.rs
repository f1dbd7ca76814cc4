//! A user's timeline, digest and feed.

use serde_json::json;

use super::browser::Browser;
use super::{Gateway, token};
use crate::landscape::companies;
use crate::landscape::digest::Site;
use crate::support::{Cluster, MailServer, ROLES, example, until};

#[tokio::test]
async fn browser_and_smtp_show_a_user_their_changes_and_nobody_else() {
    let mut cluster = Cluster::new().await;
    let (site, mail) =
        (Site::start(&mut cluster.home).await, MailServer::start(&mut cluster.home).await);
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let (secret, bo) = (token(home, &["ana", "--admin"]).await, gateway.user(home, "bo").await);
    let (ana, browser) = (gateway.caller(&secret), Browser::at(&gateway.url).await);
    let profile = std::fs::read_to_string(example("our-company.md")).unwrap();
    ana.put("/profile", &json!({"text": profile})).await.has_status(200);
    ana.put("/destinations/email", &json!({"address": "ana@firm.example"})).await.has_status(200);
    let landscape = ana.submit("/landscapes", &json!({"companies": companies()[..2]})).await;
    ana.settled(&landscape).await;
    let watch = ana
        .post("/watchlist", &json!({"company_name": "Alder", "website_url": site.server.url}))
        .await
        .json();
    let entry = format!("/watchlist/{}", watch["id"].as_str().unwrap());
    browser.go("/").await;
    browser.fill("token", &secret).await;
    browser.press("Sign in").await;
    browser.go("/watchlist/digest").await;
    browser.fill("at", "some day").await;
    browser.click("[name=pricing]").await;
    browser.press("Save").await;
    browser.sees("no day or time").await;
    browser.value("document.querySelector('[name=at]').value = 'Fri 4pm'").await;
    browser.press("Save").await;
    browser.sees("16:00 UTC").await;

    browser.go(&entry).await;
    browser.sees("first brief").await;
    site.move_upmarket();
    browser.press("Check now").await;
    browser.sees("The plan Solo is now called Starter").await;
    browser.sees("Check now").await;
    browser.press("Important").await;
    browser.sees("marked as important").await;
    assert_eq!(browser.value("document.querySelectorAll('chains').length").await, 0);
    browser.inspect("timeline").await;
    browser.go(&format!("{landscape}/battlecards/alder")).await;
    browser.sees("changes since this card was written").await;
    browser.inspect("battlecard-outdated").await;
    browser.go("/companies/alder").await;
    browser.sees("Changes since: 6").await;
    browser.inspect("company-outdated").await;
    browser.press("Watchlist").await;
    browser.inspect("watchlist-with-changes").await;
    browser.press("Your digest").await;
    browser.press("Make an address").await;
    browser.inspect("digest").await;
    until("the alert", async || mail.messages().len() == 1).await;

    let address = browser.value("document.querySelector('#feed textarea').value").await;
    let feed = address.as_str().unwrap().strip_prefix(&gateway.url).unwrap();
    let read = bo.page(feed).await.has_status(200).says("&lt;chains&gt;");
    assert_eq!(feed_rs::parser::parse(read.text.as_bytes()).unwrap().entries.len(), 6);
    bo.page(&format!("{feed}0")).await.has_status(404);
    let found = ana.get("/digest").await.json()["entries"][0].clone();
    let mark = json!({"run_id": found["run_id"], "number": 1, "mark": "noise"});
    for (access, [reading, writing]) in
        [("none", [404, 404]), ("read", [200, 403]), ("none", [404, 404])]
    {
        ana.post(
            "/shares",
            &json!({"what": "watchlist", "with": {"user": "bo"}, "access": access}),
        )
        .await
        .has_status(200);
        bo.get(&entry).await.has_status(reading);
        bo.post(&format!("{entry}/marks"), &mark).await.has_status(writing);
        bo.post(&format!("{entry}/checks"), &json!({})).await.has_status(writing);
        let told = [bo.get("/digest").await.text, bo.tool("get_digest", json!({})).await];
        assert_eq!(told.map(|it| it.contains("Alder")), [reading == 200; 2]);
    }
    home.run(&["token", "revoke", "ana"]).await.exits(0);
    bo.page(feed).await.has_status(404);
}
