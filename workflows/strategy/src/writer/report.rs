//! From checked judgement to a draft: its sections, its source numbers and its structured output.

mod analyses;
mod appendix;
mod conclusions;

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{
    Argued, ClaimId, Draft, Lines, Part, Point, Section, SectionId, SourceId, markdown,
};
use briefwire_writing::numbering::{Numbered, renumber};
use briefwire_writing::pages::Pages;
use chrono::NaiveDate;

use super::confidence::{Scale, in_words};
use super::context::Context;
use super::write::Chapters;
use crate::types::*;

pub struct Written {
    pub swot: Swot,
    pub flags: Vec<CoherenceFlag>,
    pub narrative: Vec<Lines>,
    pub executive_summary: ExecutiveSummary,
    pub advice: Recommendations,
    pub chapters: Chapters,
}

pub fn assemble(
    scale: &Scale,
    mut context: Context,
    written: Written,
    date: NaiveDate,
) -> StrategyDraft {
    let papers = scale.papers;
    let checker = papers.checker();
    checker.sift(&mut context.documents, &papers.claims);
    checker.sift(&mut context.interview, &papers.claims);
    let mut body = [
        conclusions::summary(&written, &context),
        conclusions::introduction(&written.chapters.introduction, &context),
        analyses::environment(&written, &papers.lenses),
        analyses::firm(&written, &papers.lenses),
        analyses::position(&written, &papers.lenses),
        conclusions::synthesis(&written, papers),
        conclusions::recommendations(&written.advice),
    ];
    // The summary states its own.
    body.iter_mut().skip(1).for_each(|pages| close(pages, scale));

    let (mut draft, cited_sources) = draft(scale, &body);
    let appendix = appendix::write(&draft, cited_sources, scale, &context);
    let section = |pages: &Pages| {
        let parts = pages.parts();
        Section {
            id: pages.id,
            title: pages.id.title().to_owned(),
            markdown: markdown::render(&parts, &draft.claims),
            parts,
        }
    };
    draft.sections = body.iter().chain([&appendix]).map(section).collect();

    let Written { swot, flags, narrative, executive_summary, advice, .. } = written;
    let [
        _,
        introduction,
        external_environment,
        firm_analysis,
        strategic_position,
        synthesis_and_tensions,
        last,
    ] = body.map(|pages| pages.into_section(&draft.claims));
    let full_report = FullReport {
        report_title: format!("{}: strategy analysis", papers.target.name),
        report_subtitle: papers.case.question.clone(),
        generated_for: papers.case.role,
        analysis_date: date,
        table_of_contents: draft.sections.iter().map(toc_entry).collect(),
        introduction,
        external_environment,
        firm_analysis,
        strategic_position,
        synthesis_and_tensions,
        recommendations: RecommendationsSection { section: last, advice },
        appendices: vec![appendix.into_section(&draft.claims)],
        source_attribution: attribution(scale, &draft),
        confidence: executive_summary.confidence.clone(),
    };
    let (lenses, assessor) = (papers.lenses.clone(), Assessor { scale, context: &context });
    let analysis = Analysis {
        macro_economy_analysis: assessor.of(Lens::MacroEconomy, lenses.macro_economy),
        complements_analysis: assessor.of(Lens::Complements, lenses.complements),
        substitutes_analysis: assessor.of(Lens::Substitutes, lenses.substitutes),
        comparative_advantage_analysis: assessor
            .of(Lens::ComparativeAdvantage, lenses.comparative_advantage),
        value_chain_analysis: assessor.of(Lens::ValueChain, lenses.value_chain),
        jtbd_analysis: assessor.of(Lens::Jtbd, lenses.jtbd),
        competitive_strategy_analysis: assessor
            .of(Lens::CompetitiveStrategy, lenses.competitive_strategy),
        foundation_context: context.foundation,
        document_insights: context.documents,
        interview: context.interview,
        analysis_mode: context.mode,
        confidence_multiplier: context.mode.multiplier(),
        research_cache: context.cache,
        research_metadata: context.metadata,
        research_gaps: context.gaps,
        swot_synthesis: swot,
        coherence_flags: flags,
        final_narrative: narrative,
        executive_summary,
        full_report,
    };
    StrategyDraft { draft, analysis }
}

/// With no sections yet. Also gives how many of its first sources are cited.
fn draft(Scale { papers, .. }: &Scale, body: &[Pages]) -> (Draft, usize) {
    let in_conflict = papers.ledger.conflicts.iter().map(|conflict| conflict.claims.clone());
    let ids: Vec<ClaimId> =
        body.iter().flat_map(Pages::citations).chain(in_conflict).flatten().collect();
    let mut claims = papers.claims.clone();
    let Numbered { sources, cited } = renumber(&papers.cited(&ids), &papers.sources, &mut claims);
    let findings = || papers.ledger.findings.iter();
    let draft = Draft {
        target: papers.target.clone(),
        prepared_for: None,
        evidence_to: Draft::date_of(sources.iter().take(cited), &papers.cited(&ids)),
        sections: Vec::new(),
        claims,
        facts: findings().flat_map(|finding| finding.facts.clone()).collect(),
        details: findings()
            .filter_map(|it| Some((it.claim.id.clone(), it.detail.clone()?)))
            .collect(),
        conflicts: papers.ledger.conflicts.clone(),
        gaps: papers.ledger.gaps.clone(),
        sources,
        agents: Vec::new(),
        evidence_only: false,
        comparison: Vec::new(),
    };
    (draft, cited)
}

struct Assessor<'a> {
    scale: &'a Scale<'a>,
    context: &'a Context,
}

impl Assessor<'_> {
    fn of<T: Argued + Clone>(&self, lens: Lens, analysis: Option<T>) -> Option<Assessed<T>> {
        let (statements, papers) = (analysis.citations(), self.scale.papers);
        Some(Assessed {
            analysis: analysis?,
            confidence: self.scale.metadata(&statements, self.context.limits(Some(lens))),
            sources: Citation::of(&papers.cited(&statements.concat()), &papers.sources),
        })
    }
}

fn toc_entry(section: &Section) -> TocEntry {
    let headings = section.parts.iter().filter_map(|part| match part {
        Part::Heading { text } => Some(text.clone()),
        _ => None,
    });
    TocEntry { section_id: section.id, title: section.title.clone(), headings: headings.collect() }
}

fn attribution(scale: &Scale, draft: &Draft) -> BTreeMap<String, Vec<SourceId>> {
    let of_task = |notes: &Notes| {
        let claims = notes.findings.iter().filter_map(|finding| draft.claim(&finding.claim.id));
        let quoted: BTreeSet<_> =
            claims.flat_map(|claim| &claim.evidence).filter_map(|it| it.source.number()).collect();
        Vec::from_iter(quoted.into_iter().map(SourceId::new))
    };
    let tasks = scale.papers.notes.iter().map(|(task, notes)| (task.to_string(), of_task(notes)));
    tasks.filter(|(_, sources)| !sources.is_empty()).collect()
}

fn close(pages: &mut Pages, scale: &Scale) {
    let statements = pages.citations();
    if !statements.is_empty() {
        let confidence = in_words(scale.metadata(&statements, Vec::new()).overall);
        pages.confidence_note = format!("Confidence in this section is {confidence}.");
    }
}

fn opening(id: SectionId, insight: Option<&Point>, paragraphs: &[Lines]) -> Pages {
    let mut pages = Pages::new(id);
    pages.key_insight = insight.cloned();
    pages.callout(insight.map(|insight| insight.sentence().strong()));
    pages.prose(paragraphs);
    pages
}
