use super::*;
use crate::testing::{KEY, Mock, in_another_run, reply, with_header};

async fn number(caller: &Caller, path: &str) -> Result<u32, ServiceError> {
    let request = caller.endpoint(Service::Brave).unwrap().get(path, &[]).keyed("x-key", "");
    caller.fetch(&request, Reply::json).await
}

#[tokio::test]
async fn a_reply_is_reused_from_the_journal_and_from_the_cache() {
    let mock = Mock::start(|seen| reply(200, seen.earlier)).await;
    let caller = mock.caller(Service::Brave);
    let stores = Stores { cache: Stores::in_memory().cache, ..caller.stores.clone() };
    for caller in [&caller, &Caller { stores, ..caller.clone() }, &in_another_run(&caller)] {
        assert_eq!(number(caller, "a").await, Ok(0));
    }
    assert_eq!(number(&caller, "b").await, Ok(1));
}

#[tokio::test]
async fn a_failure_stands_for_its_attempt_and_is_not_cached() {
    let mock = Mock::start(|seen| reply(200, if seen.earlier == 0 { "<p>" } else { "7" })).await;
    let caller = mock.caller(Service::Brave);
    for _ in 0..2 {
        assert_eq!(number(&caller, "a").await.unwrap_err().kind, ErrorKind::Malformed);
    }
    assert_eq!(number(&Caller { attempt: 2, ..caller }, "a").await, Ok(7));
}

#[tokio::test]
async fn throttles_use_no_try_even_when_sent_as_202() {
    let mock = Mock::start(|seen| match seen.earlier {
        0..4 => with_header(reply(429, ""), "retry-after-ms", "5"),
        4 => reply(202, ""),
        5 | 6 => reply(500, ""),
        _ => reply(200, 7),
    })
    .await;
    assert_eq!(number(&mock.caller(Service::Brave), "a").await, Ok(7));
}

#[tokio::test]
async fn a_long_wait_hint_fails_the_call_and_keeps_other_runs_away() {
    let mock = Mock::start(|_| with_header(reply(429, ""), "retry-after", "3600")).await;
    let caller = mock.caller(Service::Brave);
    for caller in [&caller, &in_another_run(&caller)] {
        assert_eq!(number(caller, "a").await.unwrap_err().kind, ErrorKind::Throttled);
    }
    assert_eq!(mock.seen().len(), 1);
}

#[tokio::test]
async fn repeated_failures_open_the_breaker() {
    let mock = Mock::start(|_| reply(500, "")).await;
    let caller = mock.caller(Service::Brave);
    for path in ["a", "b", "c", "d", "e"] {
        assert_eq!(number(&caller, path).await.unwrap_err().kind, ErrorKind::Unavailable);
    }
    assert_eq!(mock.seen().len(), 8);
}

#[tokio::test]
async fn an_echoed_key_stays_out_of_the_error() {
    let mock =
        Mock::start(|_| reply(401, format!(r#"{{"error": {{"message": "bad {KEY}"}}}}"#))).await;
    let error = number(&mock.caller(Service::Brave), "a").await.unwrap_err();
    assert!(error.message.ends_with("(HTTP 401: bad [key]); set BRAVE_API_KEY"), "{error}");
    assert_eq!(mock.seen()[0].headers["x-key"], KEY);
}

#[tokio::test]
async fn an_agent_is_refused_a_service_outside_its_tools() {
    let mock = Mock::start(|_| reply(200, 7)).await;
    let caller = Caller { tools: &[Tool::News], ..mock.caller(Service::Brave) };
    assert!(matches!(caller.endpoint(Service::Brave), Err(EndpointError::NotListed(_))));
}
