//! The deck, and its illustrations.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};

use briefwire_strategy::types::*;

use super::world::World;
use super::{analyse, strategist};
use crate::support::{Home, Reply};

const ILLUSTRATED: [&str; 5] =
    ["--image-model", "gemini/painter", "--deep-research", "none", "--no-report"];

fn part(home: &Home, name: &str) -> Vec<u8> {
    let mut deck =
        zip::ZipArchive::new(std::fs::File::open(home.path("out/slides.pptx")).unwrap()).unwrap();
    let mut bytes = Vec::new();
    deck.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

#[tokio::test]
async fn the_deck_opens_with_its_answer_and_draws_what_was_asked_about() {
    let (home, _) = Home::with_model(strategist::competent).await;
    let Strategy { report, analysis, presentation_structure, .. } = analyse(&home, &[]).await;
    let slides = presentation_structure.unwrap().slides;
    let headline = &analysis.executive_summary.summary_headline.text;
    assert_eq!(slides[1].title, headline.trim_end_matches('.'));
    assert_eq!(slides[1].content.data_points, ["Verdict: Favourable, with caveats"]);
    let charts = Vec::from_iter(slides.iter().filter(|it| it.title.contains(" in FY2025")));
    assert!(slides[2..4].iter().any(|it| it.title.starts_with("The first step")));
    assert_eq!(charts[0].title, "Operating margin rose to 4.0% in FY2025, from −6.0% in FY2024");
    let revenue = report.draft.facts.iter().find(|fact| {
        fact.field == briefwire_domain::Field::Revenue && fact.period.as_deref() == Some("FY2025")
    });
    let drawn = format!("FY2025: {:.1}", revenue.unwrap().value.number().unwrap() / 1e6);
    let points = &charts[1].content.data_points;
    assert!(points.iter().any(|it| it.ends_with(&drawn)), "{points:?}");

    for SlideSpec { slide_number: number, title, speaker_notes, .. } in &slides {
        let text = |name: String| String::from_utf8(part(&home, &name)).unwrap();
        assert!(
            text(format!("ppt/slides/slide{number}.xml")).contains(&format!("<a:t>{title}</a:t>"))
        );
        let notes = text(format!("ppt/notesSlides/notesSlide{number}.xml"));
        assert!(
            !speaker_notes.is_empty()
                && notes.matches("<a:p>").count() == speaker_notes.lines().count()
        );
    }
    let pdf =
        String::from_utf8_lossy(&std::fs::read(home.path("out/slides.pdf")).unwrap()).into_owned();
    assert_eq!(pdf.matches("841.89 595.28]").count(), slides.len());
}

#[tokio::test]
async fn a_picture_is_waited_for_while_its_service_is_down() {
    static REQUESTS: AtomicUsize = AtomicUsize::new(0);
    let (mut home, _) = Home::with_model(strategist::competent).await;
    let _world = World::start(&mut home, |seen| {
        let is_picture = seen.body.contains("leads forward");
        (is_picture && REQUESTS.fetch_add(1, Ordering::SeqCst) < 3).then_some(503)
    })
    .await;
    assert_eq!(analyse(&home, &ILLUSTRATED).await.slide_visuals.len(), 2);
}

#[tokio::test]
async fn illustrations_are_cached_and_a_failure_costs_only_the_picture() {
    let (mut home, _) = Home::with_model(strategist::competent).await;
    let world =
        World::start(&mut home, |seen| seen.body.contains("leads forward").then_some(400)).await;
    let first = analyse(&home, &ILLUSTRATED).await;
    assert_eq!(first.slide_visuals, ["slides-cover.png"]);
    assert_eq!(
        part(&home, "ppt/media/slides-cover.png"),
        std::fs::read(home.path("out/slides-cover.png")).unwrap()
    );
    assert!(
        home.path("out/slides.pdf").exists() && !first.report.caveats.concat().contains("picture")
    );

    let second = analyse(&home, &[&ILLUSTRATED[..], &["--id", "t"]].concat()).await;
    assert_eq!(second.slide_visuals, first.slide_visuals);
    let drawn = world.requests(":generateContent");
    assert_eq!(drawn.iter().filter(|seen| seen.body.contains("everyday work")).count(), 1);
    assert!(
        drawn.iter().all(|seen| seen.body.contains("field service software")
            && !seen.body.contains("Dunmarrick"))
    );
}

#[tokio::test]
async fn very_long_very_short_and_cjk_text_is_all_in_the_deck_or_its_notes() {
    let long = "The evidence bears on this at great length, and goes on. ".repeat(9);
    let texts =
        [long.trim(), "So.", "市场份额正在扩大，お客様は更新を続け、고객은 계속 갱신한다。"]
            .map(str::to_owned);
    let said = texts.clone();
    let wording = move |field: &str| said[field.len() % said.len()].clone();
    let (home, _) = Home::with_model(move |it| Reply::Json(strategist::reply(it, &wording))).await;
    let slides = analyse(&home, &[]).await.presentation_structure.unwrap().slides;
    let notes = slides
        .iter()
        .map(|it| part(&home, &format!("ppt/notesSlides/notesSlide{}.xml", it.slide_number)));
    let notes = String::from_utf8(Vec::from_iter(notes).concat()).unwrap();
    assert!(texts.iter().all(|text| notes.contains(text)));
    assert!(home.path("out/slides.pdf").exists() && home.path("out/strategy.pdf").exists());
}
