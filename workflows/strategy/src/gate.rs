//! The eight dimensions for a strategy report. Only its writer can be asked to revise, so a
//! shortfall of the analysts costs points and gives no instruction.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{Argued, Draft, SectionId, word};
use briefwire_gate::Rubric;
use briefwire_gate::measure::citations::rigour_of;
use briefwire_gate::measure::{
    Fault, LONGEST_SENTENCE, Measure, Scorecard, body, cited, conflicts, excerpt, is_hedged,
    is_statement, paragraphs, parts, words,
};
use briefwire_protocol::Dimension;
use briefwire_text::prose::stems;

use crate::types::{Analysis, ExecutiveSummary, Outlook, StrategyDraft};

/// Some two minutes of reading, without the risks and the actions.
const LONGEST_SUMMARY: usize = 480;
/// Under this, the evidence cannot carry a "strongly" verdict.
const FIRM_CONFIDENCE: f64 = 0.35;

pub const RUBRIC: Rubric<StrategyDraft> = Rubric {
    measure,
    instructions: include_str!("../prompts/gate.md"),
    question: |it| Some(it.analysis.foundation_context.strategic_question.clone()),
};

fn measure(
    StrategyDraft { draft, analysis }: &StrategyDraft,
    texts: &BTreeMap<String, String>,
) -> Scorecard {
    let (rigour, uncited_critical) = rigour_of(draft, analysis.clone(), texts);
    let measures = BTreeMap::from([
        (Dimension::ExecutiveSummaryClarity, clarity(analysis)),
        (Dimension::DataCitationRigour, rigour),
        (Dimension::StrategicImplicationSpecificity, specificity(analysis)),
        (Dimension::ConflictResolution, conflicts::resolution(draft)),
        (Dimension::Completeness, completeness(analysis)),
        (Dimension::SourceDiversity, diversity(draft)),
        (Dimension::ConfidenceCalibration, calibration(&analysis.executive_summary)),
        (Dimension::BoardReadiness, readiness(draft)),
    ]);
    let has_implications = !analysis.executive_summary.immediate_actions.is_empty()
        || analysis.full_report.recommendations.advice.primary_recommendation.is_some();
    let missing =
        SectionId::STRATEGY.into_iter().filter(|id| parts(draft, *id).is_empty()).collect();
    Scorecard { measures, has_implications, missing, uncited_critical }
}

fn clarity(analysis: &Analysis) -> Measure {
    let (summary, foundation) = (&analysis.executive_summary, &analysis.foundation_context);
    let (headline, verdict) = (&summary.summary_headline.text, &summary.strategic_verdict);
    let body =
        summary.summary_body.iter().flat_map(|lines| &lines.sentences).chain(&verdict.reasoning);
    let answer = body.fold(headline.clone(), |text, line| format!("{text} {}", line.text));
    let takeaways: usize =
        summary.key_takeaways.iter().map(|it| words(&it.item.takeaway).count()).sum();
    let is_off_topic = misses(&foundation.strategic_question, &foundation.company_name, &answer);
    let is_long = words(&answer).count() + takeaways > LONGEST_SUMMARY;
    let rambles = words(headline).count() > LONGEST_SENTENCE;
    let is_neutral = verdict.verdict == Outlook::NeutralDependsOnExecution;
    Measure::after(
        SectionId::ExecutiveSummary.title(),
        [
            (
                is_hedged(headline),
                6,
                "the headline hedges. Take a side, and put the doubts into the conditions.",
            ),
            (is_off_topic, 6, "it does not speak to the question. Answer it in its own terms."),
            (
                is_neutral && verdict.key_conditions.is_empty(),
                6,
                "a neutral verdict must name what it depends on. Give the conditions, or take a side.",
            ),
            (rambles, 2, "the headline is too long. Keep the answer and its main reason."),
            (summary.summary_body.is_empty(), 3, "it has no body. Give two short paragraphs."),
            (summary.key_takeaways.len() < 3, 2, "give three to five takeaways."),
            (is_long, 2, "it takes over two minutes to read. Cut it by a third."),
        ],
    )
}

/// A short question ("Buy or sell?") or one in another script can be answered in other words.
fn misses(question: &str, company: &str, answer: &str) -> bool {
    let (name, answer) = (stems(company), stems(answer));
    let terms: BTreeSet<_> = stems(question)
        .into_iter()
        .filter(|stem| stem.is_ascii() && !name.contains(stem))
        .collect();
    terms.len() >= 3 && !terms.iter().any(|term| answer.contains(term))
}

fn specificity(analysis: &Analysis) -> Measure {
    let (summary, advice) =
        (&analysis.executive_summary, &analysis.full_report.recommendations.advice);
    let is_listed =
        |flag: String| summary.critical_risks.iter().any(|risk| risk.source_analysis == flag);
    let flags = &analysis.coherence_flags;
    let has_few_actions = summary.immediate_actions.len() < 3;
    let lacks_metric =
        summary.immediate_actions.iter().any(|it| it.success_metric.trim().is_empty());
    let omits_flag = !flags.iter().all(|it| is_listed(word(&it.flag)));
    let lacks_triggers = advice.monitoring_triggers.is_empty();
    Measure::after(
        SectionId::Recommendations.title(),
        [
            (advice.primary_recommendation.is_none(), 6, "give one primary recommendation."),
            (has_few_actions, 3, "give three or four actions for the next 90 days."),
            (lacks_metric, 1, "give each action a measure of success."),
            (summary.critical_risks.len() < flags.len() + 3, 2, "give the three greatest risks."),
            (omits_flag, 6, "a coherence flag is missing from the risks."),
            (lacks_triggers, 1, "say which events should reopen the question."),
        ],
    )
}

fn completeness(analysis: &Analysis) -> Measure {
    let (swot, report) = (&analysis.swot_synthesis, &analysis.full_report);
    let statements = [
        analysis.macro_economy_analysis.citations(),
        analysis.complements_analysis.citations(),
        analysis.substitutes_analysis.citations(),
        analysis.comparative_advantage_analysis.citations(),
        analysis.value_chain_analysis.citations(),
        analysis.jtbd_analysis.citations(),
        analysis.competitive_strategy_analysis.citations(),
    ];
    let mut measure = Measure::of(10);
    statements.iter().filter(|it| it.is_empty()).for_each(|_| measure.deduct(2, None));
    swot.quadrants().iter().filter(|it| it.is_empty()).for_each(|_| measure.deduct(1, None));
    for section in [
        &report.introduction,
        &report.external_environment,
        &report.firm_analysis,
        &report.strategic_position,
    ] {
        if section.key_insight.is_none() {
            measure.deduct(
                1,
                Fault::writer(format!("{}: open it with its key insight.", section.title)),
            );
        }
    }
    measure
}

fn diversity(draft: &Draft) -> Measure {
    let claims = cited(draft, body(draft).flat_map(|section| section.sentences()));
    let sources: BTreeSet<_> =
        claims.iter().flat_map(|claim| &claim.evidence).map(|it| &it.source).collect();
    let types: BTreeSet<_> =
        sources.iter().filter_map(|id| Some(draft.source(id)?.source_type)).collect();
    Measure::of((2 * types.len().min(3) + sources.len().div_ceil(2).min(4)) as u8)
}

fn calibration(summary: &ExecutiveSummary) -> Measure {
    let verdict = &summary.strategic_verdict;
    let is_strong =
        matches!(verdict.verdict, Outlook::StronglyFavorable | Outlook::StronglyUnfavorable);
    Measure::after(
        SectionId::ExecutiveSummary.title(),
        [
            (
                is_strong && summary.confidence.overall < FIRM_CONFIDENCE,
                6,
                "the evidence is too thin for a \"strongly\" verdict. Choose the next one.",
            ),
            (verdict.key_conditions.is_empty(), 3, "say what must hold for the verdict to stand."),
        ],
    )
}

fn readiness(draft: &Draft) -> Measure {
    let (mut measure, mut seen) = (Measure::of(10), BTreeSet::new());
    let (mut long, mut repeated) = (Vec::new(), Vec::new());
    for section in body(draft) {
        let sentences = paragraphs(&section.parts).flat_map(|paragraph| &paragraph.sentences);
        for text in sentences.filter(|it| is_statement(it)).map(|it| it.text.as_str()) {
            let place = || format!("{}, {}", section.title, excerpt(text));
            let length = words(text).count();
            long.extend(
                (length > LONGEST_SENTENCE).then(|| format!("{}: split this sentence.", place())),
            );
            repeated.extend(
                (length > 8 && !seen.insert(text))
                    .then(|| format!("{}: this is said twice.", place())),
            );
        }
    }
    for instruction in long.into_iter().take(3).chain(repeated.into_iter().take(3)) {
        measure.deduct(1, Fault::writer(instruction));
    }
    measure
}
