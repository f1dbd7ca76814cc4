//! Telling a model that is down from one that is set up wrongly.

use axum::response::IntoResponse;

use super::*;
use crate::ErrorKind::*;
use crate::Service;
use crate::testing::listener;

async fn failure(caller: &Caller, provider: &str, question: &str) -> ErrorKind {
    let mut client = client(caller, &format!("{provider}/test"));
    client.settings.patience = Duration::from_millis(20);
    match Model::new(client, None, None).unwrap().ask::<Answer>("system", question).await {
        Err(ModelError::Service(error)) => error.kind,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn each_way_of_being_down_is_an_outage_and_no_other_failure_is() {
    let overloaded =
        r#"{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}"#;
    let streamed = format!("event: ping\ndata: {{}}\n\nevent: error\ndata: {overloaded}\n\n");
    let cases = [
        (500, "", Unavailable),
        (502, "<html>Bad gateway</html>", Unavailable),
        (503, "", Unavailable),
        (504, "", Unavailable),
        (529, overloaded, Unavailable),
        (429, "", Throttled),
        (200, overloaded, Unavailable),
        (200, &streamed, Unavailable),
        (200, r#"{"error": {"code": 502, "message": "upstream"}}"#, Unavailable),
        (
            200,
            r#"{"choices": [{"message": {"content": "{"}, "finish_reason": "error"}]}"#,
            Unavailable,
        ),
        (200, r#"{"error": {"code": "429", "message": "slow down"}}"#, Throttled),
        (200, r#"{"error": {"code": 401, "message": "who?"}}"#, Unauthorised),
        (200, r#"{"error": "No such endpoint"}"#, Unreachable),
        (200, "<html>Welcome</html>", Unreachable),
        (404, "", Refused),
    ];
    for (provider, _) in providers("") {
        for (status, body, expected) in cases {
            let text = body.to_owned();
            let mock = Mock::start(move |_| testing::reply(status, &text)).await;
            let kind = failure(&mock.caller(provider.parse().unwrap()), provider, "a").await;
            assert_eq!(kind, expected, "{provider}: {status} {body}");
        }
    }
}

#[tokio::test]
async fn a_refused_connection_is_an_outage_where_a_server_has_been() {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let caller = testing::caller(Service::OpenAi, &format!("http://{address}"), KEY);
    assert_eq!(failure(&caller, "openai", "a").await, Unreachable);

    let listener = socket.listen(8).unwrap();
    let hang_up = async {
        loop {
            drop(listener.accept().await);
        }
    };
    tokio::select! {
        kind = failure(&caller, "openai", "b") => assert_eq!(kind, Unavailable),
        () = hang_up => {}
    }
    drop(listener);
    // It keeps the port, and refuses every connection.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind(address).unwrap();
    assert_eq!(failure(&caller, "openai", "c").await, Unavailable);
}

#[tokio::test]
async fn each_try_whose_connection_broke_is_a_call_of_unknown_cost() {
    let (listener, address) = listener().await;
    let caller = testing::caller(Service::OpenAi, &address, KEY);
    let model = Model::new(client(&caller, "openai/test"), None, None).unwrap();
    let mut tries = 0;
    let hang_up = async {
        loop {
            listener.accept().await.unwrap().0.readable().await.unwrap();
            tries += 1;
        }
    };
    tokio::select! {
        reply = model.ask::<Answer>("system", "user") => assert!(reply.is_err()),
        () = hang_up => {}
    }
    let engine = "openai/test".parse::<ModelId>().unwrap();
    let expected = vec![briefwire_protocol::ModelCall::uncounted(engine.clone(), 0.0); 3];
    assert_eq!((tries, &model.calls()), (3, &expected));
    assert_eq!(journaled_calls(&caller, &engine).await.unwrap(), expected);
}

#[tokio::test]
async fn an_address_is_doubted_until_a_model_has_answered_there() {
    let mock = Mock::start(|seen| match seen.body.contains("answer me") {
        true => openai::reply(HELLO, "stop").response(),
        false => "<html>Back soon</html>".into_response(),
    })
    .await;
    let caller = mock.caller(Service::OpenAi);
    for question in ["a", "b", "c", "d"] {
        assert_eq!(failure(&caller, "openai", question).await, Unreachable, "no breaker hides it");
    }
    let model = Model::new(client(&caller, "openai/test"), None, None).unwrap();
    assert_eq!(outcome(&model, "answer me").await, "hello");
    assert_eq!(failure(&caller, "openai", "e").await, Unavailable);

    let network = testing::caller(Service::OpenAi, &format!("{}/v2", mock.url), KEY).network;
    assert_eq!(failure(&Caller { network, ..caller }, "openai", "f").await, Unreachable);
}
