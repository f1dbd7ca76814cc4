use serde_json::{Value, json};

use crate::registries::wikidata::Headcount;
use crate::registries::{Wikidata, Wikipedia};
use crate::testing::{Mock, live_caller, reply, with_header};
use crate::{ErrorKind, Service};

fn wikidata(mock: &Mock) -> Wikidata {
    Wikidata::new(&mock.caller(Service::Wikidata)).unwrap()
}

fn wikipedia(mock: &Mock) -> Wikipedia {
    Wikipedia::new(&mock.caller(Service::Wikipedia)).unwrap()
}

fn snak(value: Value) -> Value {
    json!({"snaktype": "value", "datavalue": {"value": value}})
}

fn year(year: i32) -> Value {
    snak(json!({"time": format!("+{year}-00-00T00:00:00Z"), "precision": 9}))
}

#[tokio::test]
async fn an_item_gives_what_holds_now() {
    let id = |id| snak(json!({"id": id}));
    let count = |amount| snak(json!({"amount": amount, "unit": "1"}));
    let claims = json!({
        "P571": [{"mainsnak": year(2012), "rank": "normal"}, {"mainsnak": year(1990), "rank": "deprecated"}],
        "P169": [{"mainsnak": id("Q2"), "qualifiers": {"P582": [year(2020)]}}, {"mainsnak": id("Q3")},
            {"mainsnak": {"snaktype": "somevalue"}}],
        "P1128": [{"mainsnak": count("+900"), "qualifiers": {"P585": [year(2022)]}},
            {"mainsnak": count("+1200"), "qualifiers": {"P585": [year(2024)]}}],
        "P856": [{"mainsnak": snak(json!("https://b.example"))},
            {"mainsnak": snak(json!("https://a.example")), "rank": "preferred"}],
        "P5531": [{"mainsnak": snak(json!("0000000007"))}],
        "P625": [{"mainsnak": snak(json!({"latitude": 1.5}))}],
    });
    let body = json!({"entities": {"Q9": {"missing": ""},
        "Q1": {"labels": {"mul": {"value": "Quillon"}}, "aliases": [], "claims": claims}}});
    let mock = Mock::start(move |_| reply(200, &body)).await;
    let [item] = &wikidata(&mock).items(&["Q1".into(), "Q9".into()]).await.unwrap()[..] else {
        panic!()
    };
    assert_eq!((item.label.as_str(), item.founded, item.cik), ("Quillon", Some(2012), Some(7)));
    assert!(item.is_company);
    assert_eq!(item.chief_executives, ["Q3"]);
    assert_eq!(item.headcounts[0], Headcount { employees: 1200, year: Some(2024) });
    assert_eq!(item.websites, ["https://a.example", "https://b.example"]);
}

#[tokio::test]
async fn a_search_turns_the_page_only_while_whole_matches_last() {
    let mock = Mock::start(|seen| {
        let name = if seen.target.ends_with("continue=0") { "quillon" } else { "Quillon Bay" };
        let hit = json!({"id": format!("Q{}", seen.earlier), "match": {"text": name}});
        reply(200, json!({"search": [hit], "search-continue": 50 * (seen.earlier + 1)}))
    })
    .await;
    assert_eq!(wikidata(&mock).search("Quillon").await.unwrap().len(), 2);
    assert!(mock.seen()[1].target.ends_with("continue=50"));
}

#[tokio::test]
async fn an_article_has_its_item_and_address() {
    let page = json!({"title": "Quillon (company)", "extract": "Quillon is a maker of anvils.",
        "pageprops": {"wikibase_item": "Q1"}});
    let mock = Mock::start(move |_| reply(200, json!({"query": {"pages": [page]}}))).await;
    let article = wikipedia(&mock).article("Quillon").await.unwrap().unwrap();
    assert_eq!(article.url(), "https://en.wikipedia.org/wiki/Quillon_(company)");
    assert_eq!(article.wikidata_id.as_deref(), Some("Q1"));
}

#[tokio::test]
async fn nothing_found_after_a_throttle_is_an_answer() {
    let mock = Mock::start(|seen| match seen.earlier % 3 {
        0 => with_header(reply(429, ""), "retry-after", "0"),
        1 => reply(200, json!({"error": {"code": "ratelimited", "info": "Slow down"}})),
        _ => {
            let pages = json!([{"title": "Quillon", "missing": true},
                {"title": "Q", "extract": "Q may mean:", "pageprops": {"disambiguation": ""}}]);
            reply(200, json!({"search": [], "query": {"search": [], "pages": pages}}))
        }
    })
    .await;
    assert!(wikidata(&mock).search("Quillon").await.unwrap().is_empty());
    assert!(wikidata(&mock).with_cik(7).await.unwrap().is_empty());
    assert!(wikipedia(&mock).article("Quillon").await.unwrap().is_none());
    assert_eq!(mock.seen().len(), 9);
}

#[tokio::test]
async fn each_bad_reply_has_its_own_error() {
    for (status, body, kind) in [
        (200, "<html>", ErrorKind::Malformed),
        (200, r#"{"error":{"code":"badvalue","info":"No such action"}}"#, ErrorKind::Refused),
        (403, "Please set a user-agent", ErrorKind::Unauthorised),
    ] {
        let mock = Mock::start(move |_| reply(status, body)).await;
        assert_eq!(wikidata(&mock).search("Quillon").await.unwrap_err().kind, kind);
        assert_eq!(wikipedia(&mock).article("Quillon").await.unwrap_err().kind, kind);
        assert_eq!(wikidata(&mock).probe().await.unwrap_err().kind, kind);
    }
}

#[tokio::test]
#[ignore = "needs a network"]
async fn live_wikidata_and_wikipedia() {
    let caller = live_caller();
    let wikidata = Wikidata::new(&caller).unwrap();
    let hits = wikidata.search("Microsoft").await.unwrap();
    let item = wikidata.items(&[hits[0].id.clone()]).await.unwrap().remove(0);
    assert!(item.is_company && item.founded.is_some());
    assert!(wikidata.with_cik(item.cik.unwrap()).await.unwrap().contains(&item.id));
    let article = Wikipedia::new(&caller).unwrap().article(&item.article.unwrap()).await;
    assert_eq!(article.unwrap().unwrap().wikidata_id, Some(item.id));
}
