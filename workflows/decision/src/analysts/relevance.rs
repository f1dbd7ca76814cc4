//! How close a question is to each framework's description.

use std::collections::BTreeSet;

use briefwire_protocol::{FailureClass, ModelCall, ModelId};
use briefwire_providers::embeddings::{Embedded, embed};
use briefwire_providers::models::ModelError;
use briefwire_runtime::{Task, TaskError};
use briefwire_text::prose::stems;

use crate::types::{Framework, Relevance};

pub struct Similarities {
    /// A cosine for each framework.
    pub scores: Vec<f64>,
    pub method: Relevance,
    pub calls: Vec<ModelCall>,
}

pub async fn measure(
    task: &Task,
    question: &str,
    catalog: &[Framework],
    model: &Result<ModelId, String>,
) -> Result<Similarities, TaskError> {
    let texts =
        Vec::from_iter(catalog.iter().map(|it| format!("{}. {}", it.title, it.description)));
    let because = match model {
        Err(because) => because.clone(),
        Ok(model) => match by_embeddings(task, question, &texts, model).await {
            Err(TaskError::Failed(failure)) => {
                format!("{model} gave no embeddings ({})", failure.message)
            }
            outcome => return outcome,
        },
    };
    let scores = texts.iter().map(|text| shared_words(question, text)).collect();
    Ok(Similarities { scores, method: Relevance::Lexical { because }, calls: Vec::new() })
}

async fn by_embeddings(
    task: &Task,
    question: &str,
    texts: &[String],
    model: &ModelId,
) -> Result<Similarities, TaskError> {
    let (name, texts) = (model.to_string(), Vec::from_iter(texts.iter().map(String::as_str)));
    let asked = vectors(task, "question's vector", model, &[question]).await?;
    let inputs = [&["embeddings", name.as_str()], &texts[..]].concat();
    let (described, is_reused) =
        task.reusing(&inputs, vectors(task, "frameworks' vectors", model, &texts)).await?;
    let pairs = asked
        .vectors
        .iter()
        .flat_map(|ours| described.vectors.iter().map(move |theirs| (ours, theirs)));
    let scores = pairs
        .map(|(ours, theirs)| cosine(ours, theirs))
        .collect::<Option<_>>()
        .ok_or_else(|| {
            TaskError::new(
                FailureClass::Transient,
                "the stored vectors have another size; run once with --cache-hours 0",
            )
        })?;
    // A call of unknown cost would make the cost of the whole run unknown.
    let price = task.assignment.binding.prices.get(model);
    let paid = [&asked].into_iter().chain((!is_reused).then_some(&described)).filter_map(|it| {
        let input_tokens = it.input_tokens?;
        let cost_usd = Some(price?.input * input_tokens as f64 / 1e6);
        Some(ModelCall { model: model.clone(), input_tokens, cost_usd, ..ModelCall::default() })
    });
    Ok(Similarities {
        scores,
        method: Relevance::Embeddings { model: model.clone() },
        calls: paid.collect(),
    })
}

async fn vectors(
    task: &Task,
    name: &str,
    model: &ModelId,
    texts: &[&str],
) -> Result<Embedded, TaskError> {
    let call = async {
        let _excused = task.deadline.excuse();
        Ok(embed(&task.caller(), model, texts).await.map_err(ModelError::Service)?)
    };
    task.once(name, call).await?.map_err(|cause| TaskError::new(FailureClass::Transient, cause))
}

fn cosine(a: &[f32], b: &[f32]) -> Option<f64> {
    let dot = |a: &[f32], b: &[f32]| -> f64 {
        a.iter().zip(b).map(|(x, y)| f64::from(*x) * f64::from(*y)).sum()
    };
    (a.len() == b.len()).then(|| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(f64::MIN_POSITIVE))
}

/// The cosine of two texts as sets of stems.
fn shared_words(a: &str, b: &str) -> f64 {
    let [a, b] = [a, b].map(|text| BTreeSet::from_iter(stems(text)));
    a.intersection(&b).count() as f64 / ((a.len() * b.len()).max(1) as f64).sqrt()
}
