//! The bundle of a strategy analysis: the report and the slides.

use briefwire_protocol::{Delivery, PublishTask, Report, Tagged};
use briefwire_render::{Bundle, Material};
use briefwire_runtime::{Task, TaskError};
use briefwire_slides::Picture;
use serde::Deserialize;

use crate::types::{Extras, Scene, Strategy, StrategyDraft, StrategyParameters};

pub async fn publish(task: &Task, order: &PublishTask) -> Result<Delivery, TaskError> {
    let StrategyDraft { analysis, .. } = task.load(&order.draft).await?;
    let extras = order.own.get(StrategyParameters::TAG).and_then(|it| Extras::deserialize(it).ok());
    let mut pictures = Vec::new();
    for (scene, blob) in extras.into_iter().flat_map(|it| it.pictures) {
        pictures.push((scene, task.load_bytes(&blob).await?));
    }
    briefwire_render::publish(task, order, |report, material| {
        let question = Some(analysis.foundation_context.strategic_question.clone());
        let report = Report { question, ..report };
        let strategy =
            Strategy { report, analysis, presentation_structure: None, slide_visuals: Vec::new() };
        render(strategy, material, pictures)
    })
    .await
}

/// The report and the slides, as far as they were asked for. `pictures` are the illustrations.
fn render(mut strategy: Strategy, material: &Material, pictures: Vec<(Scene, Vec<u8>)>) -> Bundle {
    let wanted = strategy.analysis.foundation_context.output_preferences.clone();
    let mut bundle = match wanted.generate_report {
        true => Bundle::of_report(&strategy.report, material),
        false => Bundle::default(),
    };
    if wanted.generate_slides {
        let given = pictures.len();
        let pictures: Vec<_> =
            pictures.into_iter().filter_map(|(scene, bytes)| Picture::new(scene, bytes)).collect();
        bundle.notes.extend(
            (pictures.len() < given)
                .then(|| "an illustration could not be decoded, and is left out".to_owned()),
        );
        strategy.slide_visuals = pictures.iter().map(|picture| picture.name.to_owned()).collect();
        bundle.files.extend(
            pictures.iter().map(|picture| (picture.name.to_owned(), picture.bytes.clone())),
        );
        strategy.presentation_structure =
            briefwire_slides::add(&mut bundle, &strategy.report, &material.style, |deck| {
                deck.pictures = pictures;
                crate::deck::write(deck, &strategy.analysis);
            });
    }
    bundle.sealed_in("strategy.json", serde_json::json!(strategy))
}
