//! The slides of a strategy analysis: the answer, what to do, the figures that bear on the question,
//! and then the analyses that have something to say.

mod analyses;
mod diagrams;

use std::collections::BTreeSet;

use briefwire_domain::spoken;
use briefwire_slides::figures::Figures;
use briefwire_slides::shapes::{Colour, GAP};
use briefwire_slides::spec::SlideType;
use briefwire_slides::{Deck, Exhibit, Group, Item, Table};
use briefwire_text::prose::stems;
use briefwire_writing::wording::capitalised;

use crate::types::*;
use crate::writer::level_of;

const MOST_CHARTS: usize = 3;
const MOST_ROWS: usize = 5;

pub fn write(deck: &mut Deck, analysis: &Analysis) {
    deck.cover(Some(format!("the {}", spoken(&analysis.full_report.generated_for))));
    answer(deck, analysis);
    if deck.pictures.iter().any(|it| it.scene == Scene::Recommendations) {
        deck.opening(
            Scene::Recommendations,
            "What to do",
            &["The first steps, and then the evidence.".to_owned()],
        );
    }
    advice(deck, &analysis.full_report.recommendations.advice);
    actions(deck, analysis);
    figures(deck, &analysis.foundation_context.strategic_question);
    analyses::write(deck, analysis);
    risks(deck, analysis);
    let confidence = &analysis.executive_summary.confidence;
    let flags = analysis
        .coherence_flags
        .iter()
        .map(|it| ("Does not fit", Item::new("", &it.explanation, &it.claims)));
    let flags = Vec::from_iter(flags.filter(|it| deck.is_new(&it.1)));
    let overall = (
        "Confidence",
        Item::plain(&format!("Confidence in the evidence is {}.", level_of(confidence.overall))),
    );
    // Its caveats say the same.
    let limits = confidence.limiting_factors.iter().filter(|_| deck.report.caveats.is_empty());
    let limits = Vec::from_iter(limits).into_iter();
    deck.doubts(
        [overall].into_iter().chain(flags).chain(limits.map(|it| ("Limit", Item::plain(it)))),
    );
}

fn answer(deck: &mut Deck, analysis: &Analysis) {
    let (summary, advice) =
        (&analysis.executive_summary, &analysis.full_report.recommendations.advice);
    let mut slide = deck.slide(SlideType::ExecutiveSummary, &Item::of(&summary.summary_headline));
    diagrams::verdict_scale(&mut slide, summary.strategic_verdict.verdict);
    let first = deck.fresh(advice.primary_recommendation.iter().map(Item::of), 1);
    let takeaways =
        summary.key_takeaways.iter().map(|it| Item::new("", &it.item.takeaway, &it.item.claims));
    let reasons = summary.strategic_verdict.reasoning.iter().map(|it| Item::said([&it.sentence()]));
    let why = deck.fresh(takeaways.chain(reasons), 4);
    let conditions =
        Vec::from_iter(summary.strategic_verdict.key_conditions.iter().map(Item::of).take(3));
    let mut room = slide.room;
    let (left, right) = (room.take_left(room.width * 0.55), room);
    let groups = [Group::new("What to do", first), Group::new("It holds if", conditions)];
    let groups = Vec::from_iter(groups.into_iter().filter(|it| !it.items.is_empty()));
    let mut cards = vec![(
        if groups.is_empty() { slide.room } else { left },
        Colour::Pale,
        Group::new("Why", why),
    )];
    let frames = right.rows(groups.len(), GAP).into_iter().zip([Colour::Light, Colour::Pale]);
    cards.extend(frames.zip(groups).map(|((frame, fill), group)| (frame, fill, group)));
    slide.cards(&cards, 17.0);
    deck.push(slide);
}

/// What the answer's slide has not said.
fn advice(deck: &mut Deck, advice: &Recommendations) {
    let lists = [
        ("Also do", &advice.supporting_recommendations, 4),
        ("It has worked if", &advice.success_metrics, 2),
        ("Think again if", &advice.monitoring_triggers, 2),
    ];
    let Some(title) = deck.fresh(advice.supporting_recommendations.iter().map(Item::of), 1).pop()
    else {
        return;
    };
    let mut rows = Vec::new();
    for (label, points, most) in lists {
        let new = deck.fresh(points.iter().map(Item::of), most);
        rows.extend(new.into_iter().map(|it| [Item::label(label), it]));
    }
    let title = Item { text: format!("Beyond that: {}", title.text), ..title };
    deck.table(SlideType::Recommendations, &title, Table::new(["", "The advice"], rows));
}

/// None is left out for being like the advice that it carries out, or the order would mislead.
fn actions(deck: &mut Deck, analysis: &Analysis) {
    let steps = analysis.executive_summary.immediate_actions.iter().map(|it| {
        let [action, why, measure] = [&it.action, &it.rationale, &it.success_metric]
            .map(|text| Item::new("", text, &it.claims));
        [action, Item::plain(&capitalised(&spoken(&it.owner_type))), why, measure]
    });
    let rows = Vec::from_iter(steps.take(MOST_ROWS));
    let Some([first, ..]) = rows.first() else { return };
    let title = Item { text: format!("The first step: {}", first.text), ..first.clone() };
    deck.table(
        SlideType::Recommendations,
        &title,
        Table::new(["In the next 90 days", "Who", "Why", "It has worked if"], rows),
    );
}

/// Those that share words with the question come first, and of the others only the top line is shown.
fn figures(deck: &mut Deck, question: &str) {
    let (figures, asked) = (Figures::of(&deck.report.draft), BTreeSet::from_iter(stems(question)));
    let company = BTreeSet::from_iter(stems(&deck.report.company));
    let bears =
        |words: &str| stems(words).iter().any(|it| asked.contains(it) && !company.contains(it));
    let names = Vec::from_iter(figures.segment_names().into_iter().filter(|it| bears(it)));
    let segments = match <[&str; 2]>::try_from(&names[..]).ok().and_then(|it| figures.segments(it))
    {
        Some(both) => vec![both],
        None => names.iter().filter_map(|it| figures.segment(it)).collect(),
    };
    let all: [(&str, Option<Exhibit>); 4] = [
        ("margin profit profitable profitability earnings cost return", figures.margin(question)),
        ("price pricing premium cheaper", figures.prices()),
        ("cash invest investment capital capacity fund debt dividend afford spend", figures.cash()),
        (
            "growth grow segment mix diversify depend concentration expand",
            figures.bridge().or_else(|| figures.mix()),
        ),
    ];
    let asked_about = all.into_iter().filter_map(|(words, it)| it.filter(|_| bears(words)));
    let mut exhibits = Vec::from_iter(segments.into_iter().chain(asked_about).take(MOST_CHARTS));
    exhibits.extend(figures.top_line().filter(|_| exhibits.len() < 2));
    for exhibit in exhibits {
        deck.exhibit(exhibit, Group::new("", []));
    }
}

fn risks(deck: &mut Deck, analysis: &Analysis) {
    let risks =
        analysis.executive_summary.critical_risks.iter().map(|SourcedRisk { item, .. }| {
            let [severity, likelihood] =
                [item.severity, item.likelihood].map(|it| Item::plain(&capitalised(&spoken(&it))));
            [Item::new("", &item.risk, &item.claims), severity, likelihood]
        });
    let rows = Vec::from_iter(risks.take(MOST_ROWS));
    let Some([greatest, ..]) = rows.first().filter(|_| rows.len() > 1) else { return };
    let title = Item { text: format!("The greatest risk: {}", greatest.text), ..greatest.clone() };
    rows.iter().for_each(|row| _ = deck.is_new(&row[0]));
    deck.agent = briefwire_protocol::WRITER.slug;
    deck.table(
        SlideType::KeyFindings,
        &title,
        Table::new(["Risk", "Severity", "Likelihood"], rows),
    );
}
