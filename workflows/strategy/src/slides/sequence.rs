//! Which slides there are, and in which order. An analysis that is empty gets none.

mod analyses;

use briefwire_domain::{Claim, Resolution, spoken};
use briefwire_protocol::WRITER;
use briefwire_render::outline;
use briefwire_writing::wording::{capitalised, day};

use super::lists::Group;
use super::shapes::*;
use super::slide::{Item, ON_DARK, Slide, is_confidential};
use super::text::{Run, Text};
use super::{Picture, diagrams};
use crate::types::*;

pub fn slides(strategy: &Strategy, pictures: &[Picture]) -> Vec<Slide> {
    let (analysis, claims) = (&strategy.analysis, strategy.report.draft.claims.as_slice());
    let picture = |scene| pictures.iter().position(|picture| picture.scene == scene);
    let mut slides = vec![cover(strategy, picture(Scene::Cover))];
    slides.extend(summary(strategy, claims));
    slides.extend(analyses::slides(strategy));
    slides.extend(diagrams::swot(&analysis.swot_synthesis, claims));
    slides.extend(tensions(strategy, claims));
    if let Some(place) = picture(Scene::Recommendations) {
        let mut divider = opening(SlideType::SectionHeader, "What to do", Some(place));
        let lead = Item::plain("The recommendations and the next 90 days follow.");
        divider.say(&lead, claims, ON_DARK);
        slides.push(divider);
    }
    slides.extend(recommendations(analysis, claims));
    slides.extend(appendix(strategy, claims));
    slides
}

/// A title on blue, beside a picture if there is one. Its room is what is left under the title.
fn opening(kind: SlideType, title: &str, picture: Option<usize>) -> Slide {
    let (mut slide, mut panel) = (Slide::blank(kind, title), PAGE);
    if let Some(place) = picture {
        panel.width = 520.0;
        let frame = Frame { x: panel.width, width: PAGE.width - panel.width, ..PAGE };
        slide.shapes.push(Shape::filled(frame, Form::Picture(place), LIGHT));
        slide.spec.visual_description =
            Some("An illustration by an image model. It states nothing.".to_owned());
    }
    slide.shapes.push(Shape::filled(panel, Form::Box, PRIMARY));
    slide.room = panel.inset(WIDE_MARGIN);
    slide.room.width += if picture.is_some() { WIDE_MARGIN / 2.0 } else { 0.0 };
    let text = Text::new([Run::bold(title, WHITE)]).sized(TITLE_SIZE);
    let height = text.height(slide.room.width).min(165.0);
    slide.room.take_top(165.0 - height);
    let frame = slide.room.take_top(height);
    slide.shapes.push(Shape { is_title: true, ..Shape::text(frame, text) });
    let rule = slide.room.take_top(3.0);
    slide.shapes.push(Shape::filled(Frame { width: 70.0, ..rule }, Form::Box, LIGHT));
    slide
}

fn cover(Strategy { report, analysis, .. }: &Strategy, picture: Option<usize>) -> Slide {
    let (mut slide, full) =
        (opening(SlideType::Title, &report.company, picture), &analysis.full_report);
    let question = slide.say(&Item::plain(&full.report_subtitle), &[], ON_DARK);
    slide.spec.content.quote = Some(full.report_subtitle.clone());
    let frame = slide.room.take_top(140.0);
    slide.shapes.push(Shape::text(frame, Text::new([question]).sized(22.0)));
    let is_private = report.draft.claims.iter().any(is_confidential);
    let lines = [
        Some(format!(
            "Strategy analysis for the {} · {}",
            spoken(&full.generated_for),
            day(full.analysis_date)
        )),
        is_private
            .then(|| "Confidential: it draws on internal documents or an interview.".to_owned()),
        (!report.caveats.is_empty())
            .then(|| "Read the caveats in the summary before relying on it.".to_owned()),
    ];
    let lines: Vec<_> =
        lines.iter().flatten().map(|line| slide.say(&Item::plain(line), &[], [LIGHT; 2])).collect();
    slide.shapes.push(Shape::text(slide.room, Text::new(lines)));
    slide
}

fn summary(Strategy { report, analysis, .. }: &Strategy, claims: &[Claim]) -> Vec<Slide> {
    let it = &analysis.executive_summary;
    let mut first = Slide::new(SlideType::ExecutiveSummary, "Executive summary", WRITER.slug);
    diagrams::verdict_scale(&mut first, it.strategic_verdict.verdict);
    first.headline(Item::new(&it.summary_headline.text, "", &it.summary_headline.claims), claims);
    let takeaways =
        it.key_takeaways.iter().map(|it| Item::new("", &it.item.takeaway, &it.item.claims));
    let reasons =
        it.strategic_verdict.reasoning.iter().map(|line| Item::new("", &line.text, &line.claims));
    let lead = if it.key_takeaways.is_empty() {
        Group::new("Why", reasons)
    } else {
        Group::new("Key takeaways", takeaways)
    };
    let confidence = format!(
        "{:.2} of 1, in the mode “{}”.",
        it.confidence.overall,
        spoken(&analysis.analysis_mode)
    );
    let limit = it.confidence.limiting_factors.first().map_or("", String::as_str);
    let confidence = Item::plain(&format!("{confidence} {limit}"));
    let mut slides = first.with_lists(vec![lead, Group::new("Confidence", [confidence])], claims);

    let risk = |SourcedRisk { item, .. }: &SourcedRisk| {
        let tags = [
            format!("{} severity", spoken(&item.severity)),
            format!("{} likelihood", spoken(&item.likelihood)),
        ];
        Item::new("", &item.risk, &item.claims).tagged(tags)
    };
    let groups = vec![
        Group::new("Critical risks", it.critical_risks.iter().map(risk)),
        Group::of("The verdict stands if", &it.strategic_verdict.key_conditions),
        Group::new("Caveats", report.caveats.iter().map(|caveat| Item::plain(caveat))),
    ];
    slides.extend(
        Slide::new(SlideType::ExecutiveSummary, "Risks and conditions", WRITER.slug)
            .with_lists(groups, claims),
    );
    slides
}

fn tensions(Strategy { report, analysis, .. }: &Strategy, claims: &[Claim]) -> Vec<Slide> {
    let tension = |it: &TensionItem| {
        Item::new(&it.tension, &it.resolution_suggestion, &it.claims)
            .tagged([format!("{} severity", spoken(&it.severity))])
    };
    let flag = |it: &CoherenceFlag| {
        Item::new(&format!("{}.", capitalised(&spoken(&it.flag))), &it.explanation, &it.claims)
    };
    let contested =
        report.draft.conflicts.iter().filter(|it| it.resolution == Resolution::Contested);
    let groups = vec![
        Group::new("Tensions", analysis.swot_synthesis.key_tensions.iter().map(tension)),
        Group::new("Coherence flags", analysis.coherence_flags.iter().map(flag)),
        Group::new(
            "Contested: requires validation",
            contested.map(|it| Item::new("", &it.note, &it.claims)),
        ),
    ];
    Slide::new(SlideType::KeyFindings, "Tensions and coherence", SWOT.slug)
        .with_lists(groups, claims)
}

fn recommendations(analysis: &Analysis, claims: &[Claim]) -> Vec<Slide> {
    let advice = &analysis.full_report.recommendations.advice;
    let mut slide = Slide::new(SlideType::Recommendations, "Recommendations", WRITER.slug);
    let mut groups = vec![
        Group::of("In support", &advice.supporting_recommendations),
        Group::of("In this order", &advice.implementation_sequence),
        Group::of("How to tell that it works", &advice.success_metrics),
        Group::of("When to ask again", &advice.monitoring_triggers),
    ];
    match &advice.primary_recommendation {
        Some(primary) if groups.iter().all(|group| group.items.is_empty()) => {
            groups.push(Group::of("Above all", [primary]))
        }
        Some(primary) => slide.headline(Item::new(&primary.text, "", &primary.claims), claims),
        None => {}
    }
    let mut slides = slide.with_lists(groups, claims);
    let action = |(it, number): (&ActionItem, usize)| {
        let measure = Some(&it.success_metric)
            .filter(|text| !text.trim().is_empty())
            .map(|text| Item::new("Measure:", text, &it.claims));
        let heading = format!("{number}. {}", capitalised(&spoken(&it.owner_type)));
        Group::new(
            &heading,
            [Item::new(&it.action, &it.rationale, &it.claims)].into_iter().chain(measure),
        )
    };
    let actions =
        analysis.executive_summary.immediate_actions.iter().zip(1..).map(action).collect();
    slides.extend(
        Slide::new(SlideType::Recommendations, "The next 90 days", WRITER.slug)
            .with_lists(actions, claims),
    );
    slides
}

fn appendix(Strategy { report, analysis, .. }: &Strategy, claims: &[Claim]) -> Vec<Slide> {
    let source = |it: outline::Reference| {
        let title: String = it.title.chars().take(90).collect();
        let cut = if title.len() < it.title.len() { "…" } else { "" };
        Item::new(&format!("[{}]", it.number), &format!("{title}{cut}"), &[])
            .tagged([it.description])
    };
    let cited = outline::references(report).into_iter().filter(|it| it.cited);
    let confidence = &analysis.executive_summary.confidence;
    let limits = confidence.limiting_factors.iter().map(|text| Item::plain(text));
    let groups = vec![
        Group::new("Sources", cited.map(source)),
        Group::new("What limits this analysis", limits),
    ];
    Slide::new(SlideType::Appendix, "Appendix", WRITER.slug).with_lists(groups, claims)
}
