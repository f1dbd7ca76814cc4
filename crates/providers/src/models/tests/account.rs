//! The journal, the fallback and the allowance. A new `Model` on the same caller is a redelivery.

use std::sync::Arc;

use briefwire_protocol::Usage;
use tokio::task::JoinSet;

use super::*;
use crate::Service;
use crate::testing::listener;

async fn server(script: impl Fn(&Value) -> Said + Send + Sync + 'static) -> (Caller, Mock) {
    let mock = Mock::start(move |seen| script(&body(seen)).response()).await;
    (mock.caller(Service::OpenAi), mock)
}

fn alone(caller: &Caller, allowance: Option<f64>) -> Model {
    Model::new(client(caller, "openai/own"), None, allowance).unwrap()
}

fn backed(caller: &Caller) -> Model {
    Model::new(client(caller, "openai/own"), Some(client(caller, "openai/spare")), None).unwrap()
}

fn cap(request: &Value) -> u64 {
    request["max_tokens"].as_u64().unwrap()
}

/// A model that writes `tokens` of reply, or is cut at its cap.
fn writes(tokens: u64) -> impl Fn(&Value) -> Said {
    move |request| {
        let mut reply = openai::reply(HELLO, if cap(request) < tokens { "length" } else { "stop" });
        reply.body["usage"] =
            json!({"prompt_tokens": 100, "completion_tokens": tokens.min(cap(request))});
        reply
    }
}

/// The task's own model gives `failure`, and its fallback answers.
fn own_fails(failure: Said) -> impl Fn(&Value) -> Said {
    move |request| if request["model"] == "own" { failure.clone() } else { writes(2)(request) }
}

fn spent(model: &Model) -> f64 {
    model.calls().iter().map(|call| call.usage().charged_usd()).sum()
}

/// Asks different questions at once, and counts the answers.
async fn answers(models: impl IntoIterator<Item = Arc<Model>>) -> usize {
    let ask =
        |(n, model): (usize, Arc<Model>)| async move { outcome(&model, &n.to_string()).await };
    let asked: JoinSet<_> = models.into_iter().enumerate().map(ask).collect();
    asked.join_all().await.iter().filter(|outcome| *outcome == "hello").count()
}

#[tokio::test]
async fn a_journaled_call_is_made_once_and_billed_to_the_attempt_that_made_it() {
    let (caller, mock) = server(writes(2)).await;
    let next_attempt = Caller { attempt: 2, ..caller.clone() };
    for (caller, calls) in [(&caller, 1), (&caller, 1), (&next_attempt, 0)] {
        let model = alone(caller, None);
        assert_eq!([outcome(&model, "a").await, outcome(&model, "a").await], ["hello", "hello"]);
        assert_eq!((model.calls().len(), mock.seen().len()), (calls, 1));
    }
}

#[tokio::test]
async fn a_cost_that_is_not_known_is_none_and_a_budget_needs_every_price() {
    let (caller, _) = server(writes(2)).await;
    let unpriced = || client(&caller, "openai/spare").priced(None);
    let model = Model::new(unpriced(), None, None).unwrap();
    outcome(&model, "a").await;
    assert_eq!(billed(&model), [(100, 2, None)]);

    let refusal = Model::new(client(&caller, "openai/own"), Some(unpriced()), Some(1.0)).err();
    assert!(refusal.unwrap().to_string().contains("the price of openai/spare is unknown"));

    let (caller, _) = server(|_| openai::with_message(json!({"content": HELLO}))).await;
    let (free, capped) = (alone(&caller, None), alone(&Caller { attempt: 2, ..caller }, Some(9.0)));
    assert_eq!([outcome(&free, "a").await, outcome(&capped, "b").await], ["hello", "hello"]);
    assert_eq!(billed(&free), [(0, 0, None)]);
    assert!(spent(&capped) > 1.6, "an uncounted reply counts at its worst");
}

#[tokio::test]
async fn the_fallback_answers_and_a_redelivery_asks_neither_model_again() {
    for (failure, cause, own_requests) in [
        (error(503, "server_error", "down"), "not answering", 3),
        (error(429, "insufficient_quota", "spent"), "no quota left", 1),
        (error(401, "auth", "bad"), "did not accept the key", 1),
        // Another question may not be declined, so the task's own model is asked each time.
        (openai::with_message(json!({"refusal": "no"})), "declined", 2),
    ] {
        let (caller, mock) = server(own_fails(failure)).await;
        for questions in [["a", "b"], ["b", "a"]] {
            let model = backed(&caller);
            for question in questions {
                assert_eq!(outcome(&model, question).await, "hello");
            }
            assert!(model.fallback_cause().unwrap().contains(cause));
            let spare =
                model.calls().into_iter().filter(|it| it.model.to_string() == "openai/spare");
            assert_eq!((spare.count(), mock.seen().len()), (2, own_requests + 2), "{cause}");
        }
    }
}

#[tokio::test]
async fn the_breaker_that_a_model_opens_does_not_stop_its_fallback() {
    let (caller, _) = server(own_fails(error(503, "server_error", "down"))).await;
    assert_eq!(answers((0..8).map(|_| Arc::new(backed(&caller)))).await, 8);
}

#[tokio::test]
async fn when_both_models_fail_both_causes_are_given_and_the_next_attempt_tries_again() {
    let (caller, mock) = server(|request| error(404, "", request["model"].as_str().unwrap())).await;
    for attempt in [1, 2] {
        let failure = outcome(&backed(&Caller { attempt, ..caller.clone() }), "a").await;
        assert!(failure.contains("404: own") && failure.contains("404: spare"), "{failure}");
    }
    assert_eq!(mock.seen().len(), 4);
}

#[tokio::test]
async fn calls_at_once_wait_for_room_and_together_stay_within_the_allowance() {
    // Each costs $0.20, and would cost $1.60 at its full cap.
    let (caller, mock) = server(writes(2_000)).await;
    let model = Arc::new(alone(&caller, Some(0.85)));
    assert_eq!(answers(vec![model.clone(); 8]).await, 4);
    assert!(model.budget_reached() && spent(&model) <= 0.85);
    assert_eq!(mock.seen().len(), 4);

    let again = alone(&caller, Some(0.85));
    assert!(outcome(&again, "a new question").await.contains("raise --budget"));
    assert_eq!((again.calls(), mock.seen().len()), (model.calls(), 4));
}

#[tokio::test]
async fn two_workers_on_one_attempt_share_its_allowance() {
    let (caller, mock) = server(writes(16_000)).await;
    assert_eq!(answers((0..6).map(|_| Arc::new(alone(&caller, Some(3.25))))).await, 2);
    assert_eq!(mock.seen().len(), 2);
}

#[tokio::test]
async fn a_lower_cap_reaches_the_budget_only_if_it_cuts_the_reply() {
    for (tokens, expected, reached) in [(2_000, "hello", false), (9_000, "raise --budget", true)] {
        let (caller, mock) = server(writes(tokens)).await;
        let model = alone(&caller, Some(0.5));
        assert!(outcome(&model, "a").await.contains(expected));
        assert_eq!((model.budget_reached(), mock.seen().len()), (reached, 1));
        assert!((4_900..5_000).contains(&cap(&body(&mock.seen()[0]))) && spent(&model) <= 0.5);
    }
}

/// A caller whose server takes connections and never answers.
async fn silent() -> (Caller, tokio::net::TcpListener) {
    let (listener, address) = listener().await;
    (testing::caller(Service::OpenAi, &address, KEY), listener)
}

/// A caller whose worker was lost with the question "a" in flight.
async fn lost_in_flight(allowance: Option<f64>) -> Caller {
    let (caller, listener) = silent().await;
    let lost = alone(&caller, allowance);
    tokio::select! {
        outcome = outcome(&lost, "a") => panic!("{outcome}"),
        _ = listener.accept() => caller,
    }
}

#[tokio::test]
async fn a_call_that_a_lost_worker_had_in_flight_counts_at_its_worst() {
    let caller = lost_in_flight(Some(2.0)).await;
    let (answering, mock) = server(writes(2)).await;
    let heir = alone(&Caller { stores: caller.stores, ..answering }, Some(2.0));
    assert_eq!(outcome(&heir, "a").await, "hello");
    assert!(cap(&body(&mock.seen()[0])) < 4_000 && spent(&heir) > 1.6);
    assert_eq!(billed(&heir), [(0, 0, None), (100, 2, Some(300))], "no tokens are made up");
}

#[tokio::test]
async fn a_call_that_is_repeated_after_a_loss_is_reported_twice_also_without_a_budget() {
    let caller = lost_in_flight(None).await;
    let caller = Caller { stores: caller.stores, ..server(writes(2)).await.0 };
    let heir = alone(&caller, None);
    outcome(&heir, "a").await;

    let usage: Usage = heir.calls().iter().map(ModelCall::usage).sum();
    let known =
        Usage { input_tokens: 100, output_tokens: 2, cost_usd: Some(0.0003), ..Usage::default() };
    assert_eq!(usage, Usage { model_calls: 2, uncounted_calls: 1, ..known });
    assert_eq!(journaled_calls(&caller, &ModelId::default()).await.unwrap(), heir.calls());
}

#[tokio::test]
async fn a_call_that_times_out_is_not_sent_again_and_counts_at_its_worst() {
    let (caller, _listener) = silent().await;
    let mut own = client(&caller, "openai/own");
    own.settings.timeout = Duration::from_millis(500);
    let model = Model::new(own, None, Some(2.0)).unwrap();
    assert!(outcome(&model, "a").await.contains("--model-timeout-seconds"));
    assert!(model.calls().len() == 1 && spent(&model) > 1.6);
}
