//! Pictures for the slides. They state nothing, and the image model is told only the industry.

use briefwire_protocol::{Delivery, DeliveryStatus, FailureClass, ModelCall, ModelId, Output};
use briefwire_providers::ErrorKind;
use briefwire_providers::images::Images;
use briefwire_providers::models::ModelError;
use briefwire_runtime::{Task, TaskError};

use crate::types::{Pictures, Scene};

pub async fn pictures(
    task: &Task,
    model: &ModelId,
    industry: Option<&str>,
) -> Result<Delivery, TaskError> {
    let ModelId::Gemini(name) = model else { return Err(TaskError::wrong_payload()) };
    let images = Images::new(&task.caller())
        .map_err(|error| TaskError::new(FailureClass::Settings, error))?;
    let (mut pictures, mut calls, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for scene in Scene::ALL {
        let prompt = prompt(*scene, industry.unwrap_or("business"));
        let draw = async {
            let _excused = task.deadline.excuse();
            match images.draw(name, &prompt).await {
                Err(error) if error.kind == ErrorKind::Store || error.kind.is_outage() => {
                    Err(ModelError::Service(error).into())
                }
                drawn => Ok(drawn.map_err(|error| error.message)),
            }
        };
        let journaled = async {
            let drawn = task.once(&prompt, draw).await?;
            drawn.map_err(|cause| TaskError::new(FailureClass::Transient, cause))
        };
        match task.reusing(&[name, &prompt], journaled).await {
            Ok((picture, is_reused)) => {
                pictures.push((*scene, task.store_bytes(&picture.bytes()).await?));
                let (input_tokens, output_tokens) = (picture.input_tokens, picture.output_tokens);
                calls.extend((!is_reused).then(|| ModelCall {
                    model: model.clone(),
                    input_tokens,
                    output_tokens,
                    ..ModelCall::default()
                }));
            }
            Err(TaskError::Failed(failure)) => failures.push(failure.message),
            Err(interrupted) => return Err(interrupted),
        }
    }
    let status =
        if failures.is_empty() { DeliveryStatus::Complete } else { DeliveryStatus::Partial };
    let count =
        format!("pictures: {}, from the cache: {}", pictures.len(), pictures.len() - calls.len());
    let note = Vec::from_iter([count].into_iter().chain(failures.pop())).join("; ");
    Ok(Delivery { status, calls, ..Delivery::complete(Output::own(&Pictures { pictures }), note) })
}

fn prompt(scene: Scene, industry: &str) -> String {
    let subject = match scene {
        Scene::Cover => "the everyday work",
        Scene::Recommendations => "a path that leads forward through the world",
    };
    format!(
        "A calm, flat illustration for a board presentation, showing {subject} of this industry: {industry}. Use \
         blues such as #2265C0 and #E3F2FD, and keep the subject in the centre. No text, numbers, charts, logos or faces."
    )
}
