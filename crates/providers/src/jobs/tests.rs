use serde_json::{Value, json};

use super::*;
use crate::ErrorKind;
use crate::testing::{Mock, live_caller, reply, with_header};

const VENDORS: [Vendor; 3] = [Vendor::Greenhouse, Vendor::Lever, Vendor::Ashby];

fn client(mock: &Mock, vendor: Vendor) -> JobBoards {
    JobBoards::new(&mock.caller(vendor.service()), vendor).unwrap()
}

fn empty(vendor: Vendor) -> Value {
    if vendor == Vendor::Lever { json!([]) } else { json!({"jobs": []}) }
}

#[tokio::test]
async fn each_board_gives_its_listed_vacancies() {
    let greenhouse = json!({"jobs": [
        {"title": "Welder", "internal_job_id": 7_000_000_000_u64, "location": {"name": "Cork"},
         "departments": [{"name": "Yard"}], "first_published": "2026-03-01T09:00:00-05:00"},
        {"title": "Talent pool", "internal_job_id": null, "location": null},
    ]});
    let lever = json!([{"id": "a", "text": "Welder", "createdAt": 1_772_355_600_000_u64,
        "categories": {"team": "Yard", "location": "Cork"}}]);
    let ashby = json!({"jobs": [
        {"title": "Welder", "department": "Yard", "team": "Hulls", "location": "Cork",
         "publishedAt": "2026-03-01T09:00:00.000+00:00"},
        {"title": "Hidden", "isListed": false},
    ]});
    let targets = [
        "/v1/boards/Orla/jobs?content=true",
        "/v0/postings/Orla?mode=json&skip=0&limit=100",
        "/posting-api/job-board/Orla",
    ];
    for ((vendor, body), target) in VENDORS.into_iter().zip([greenhouse, lever, ashby]).zip(targets)
    {
        let mock = Mock::start(move |_| reply(200, &body)).await;
        let listing = client(&mock, vendor).listing("Orla").await.unwrap().unwrap();
        let welder = Opening {
            title: "Welder".into(),
            team: Some("Yard".into()),
            location: Some("Cork".into()),
            posted: NaiveDate::from_ymd_opt(2026, 3, 1),
        };
        assert_eq!((listing.openings, listing.is_whole), (vec![welder], true));
        assert_eq!(mock.seen()[0].target, target);
    }
}

#[tokio::test]
async fn lever_is_read_page_by_page_without_repeats() {
    let mock = Mock::start(|seen| {
        let ids = if seen.target.contains("skip=100") { 99..130 } else { 0..100 };
        reply(200, ids.map(|id| json!({"id": id.to_string(), "text": "Welder"})).collect::<Value>())
    })
    .await;
    let listing = client(&mock, Vendor::LeverEurope).listing("orla").await.unwrap().unwrap();
    assert_eq!((listing.openings.len(), listing.is_whole, mock.seen().len()), (130, true, 2));
}

#[tokio::test]
async fn a_throttle_is_waited_out_and_an_empty_board_is_not_a_missing_one() {
    for vendor in VENDORS {
        let mock = Mock::start(move |seen| match seen.earlier {
            0 => with_header(reply(429, ""), "retry-after", "0"),
            1 => reply(200, empty(vendor)),
            _ => reply(404, "Not Found"),
        })
        .await;
        let boards = client(&mock, vendor);
        assert_eq!(boards.listing("orla").await.unwrap().unwrap().openings, []);
        assert_eq!(boards.listing("other").await, Ok(None));
        assert_eq!(boards.probe().await, Ok(()));
    }
}

#[tokio::test]
async fn malformed_and_unauthorised_replies_are_errors() {
    for vendor in VENDORS {
        for (status, body, kind) in [
            (200, "<html>", ErrorKind::Malformed),
            (200, "{}", ErrorKind::Malformed),
            (401, "Unauthorized", ErrorKind::Unauthorised),
        ] {
            let mock = Mock::start(move |_| reply(status, body)).await;
            assert_eq!(client(&mock, vendor).listing("orla").await.unwrap_err().kind, kind);
        }
    }
}

/// Asks for the vendors' own boards.
#[tokio::test]
#[ignore = "needs a network"]
async fn live_job_boards() {
    for (vendor, name) in VENDORS.into_iter().zip(["greenhouse", "leverdemo", "ashby"]) {
        let listing = JobBoards::new(&live_caller(), vendor).unwrap().listing(name).await.unwrap();
        assert!(!listing.unwrap().openings.is_empty(), "{vendor:?}");
    }
}
