//! Semantic relevance, with and without embeddings.

use std::sync::atomic::{AtomicUsize, Ordering};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use briefwire_decision::types::{ChosenBy, Criterion, Ranking, Relevance};
use serde_json::{Value, json};

use super::{bundle, decide, home_with, status};
use crate::support::{Home, Seen, Services};

async fn ranking(home: &Home, id: &str, arguments: &[&str]) -> Ranking {
    decide(home, &[&["--id", id, "--on-escalation", "wait"], arguments].concat()).await.exits(4);
    serde_json::from_value(status(home, id).await["decision"]["ranking"].take()).unwrap()
}

fn topic(ranking: &Ranking, id: &str) -> u8 {
    ranking.frameworks.iter().find(|it| it.id == id).unwrap().criteria
        [&Criterion::SemanticRelevance]
}

#[tokio::test]
async fn the_frameworks_vectors_are_cached_and_the_top_four_are_the_default() {
    let (home, model) = home_with(|_, _| {}).await;
    let first = ranking(&home, "a", &[]).await;
    assert!(matches!(first.relevance, Relevance::Embeddings { .. }));
    assert_eq!((topic(&first, "cost-benefit"), topic(&first, "swot")), (100, 60));
    assert_eq!(
        Vec::from_iter(first.frameworks.iter().take(2).map(|it| (it.id.as_str(), it.score))),
        [("cost-benefit", 100), ("decision-tree", 96)]
    );

    decide(&home, &[]).await.exits(0);
    let deliberation = bundle(&home).await.deliberation;
    assert_eq!((&deliberation.ranking, deliberation.chosen_by), (&first, ChosenBy::Ranking));
    assert_eq!(deliberation.selected_frameworks, first.ids()[..4]);
    let sizes = model
        .calls("embeddings")
        .into_iter()
        .map(|it| serde_json::from_str::<Vec<String>>(&it.user).unwrap().len());
    assert_eq!(Vec::from_iter(sizes), [1, 10, 1]);
}

#[tokio::test]
async fn without_an_embedding_service_relevance_is_lexical_and_says_so() {
    let (mut home, _model) = home_with(|asked, reply| {
        if asked.schema == "embeddings" {
            reply["data"] = json!([]);
        }
    })
    .await;
    for (id, arguments, cause) in [
        ("a", &[][..], "not one vector for each text"),
        ("b", &["--embedding-model", "none"], "no embedding service"),
    ] {
        let ranking = ranking(&home, id, arguments).await;
        let label = ranking.relevance.to_string();
        assert!(label.contains("lexical") && label.contains(cause), "{label}");
        assert!(topic(&ranking, "cost-benefit") > topic(&ranking, "five-whys"));
    }

    let gemini = Services::start(vectors).await;
    use_gemini(&mut home, &gemini);
    assert_eq!(topic(&ranking(&home, "c", &["--embedding-model", "gemini/e"]).await, "swot"), 100);
    assert_eq!(gemini.seen()[0].path(), "/models/e:batchEmbedContents");
}

#[tokio::test]
async fn the_ranking_waits_for_embeddings_that_are_down() {
    let (mut home, _model) = home_with(|_, _| {}).await;
    let requests = AtomicUsize::new(0);
    let gemini = Services::start(move |seen| {
        if requests.fetch_add(1, Ordering::SeqCst) < 3 {
            return StatusCode::SERVICE_UNAVAILABLE.into_response();
        }
        vectors(seen)
    })
    .await;
    use_gemini(&mut home, &gemini);
    let ranking = ranking(&home, "a", &["--embedding-model", "gemini/e"]).await;
    assert!(matches!(ranking.relevance, Relevance::Embeddings { .. }));
    home.run(&["timeline", "a"]).await.says("The model is down");
}

fn vectors(seen: &Seen) -> Response {
    let request: Value = serde_json::from_str(&seen.body).unwrap();
    let count = request["requests"].as_array().unwrap().len();
    axum::Json(json!({"embeddings": vec![json!({"values": [1.0, 1.0]}); count]})).into_response()
}

fn use_gemini(home: &mut Home, gemini: &Services) {
    home.set("BRIEFWIRE_ENDPOINT_GEMINI", &gemini.url);
    home.set("GEMINI_API_KEY", "key");
}
