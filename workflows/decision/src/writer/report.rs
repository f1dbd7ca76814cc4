//! A decision as sections: the recommendation, each framework, and what they rest on.

mod basis;
mod figures;
mod shapes;

use briefwire_domain::markdown::support;
use briefwire_domain::{
    Claim, ClaimId, Draft, Gap, Ledger, Part, Section, SectionId, Sentence, SentenceKind, Source,
    Target, Topic, markdown,
};
use briefwire_writing::numbering::{Numbered, renumber};
use briefwire_writing::pages::{Pages, label, said};
use briefwire_writing::wording::list;

use crate::types::{Application, Comparison, Deliberation, FinalRecommendation, Material};

pub fn draft(
    deliberation: &Deliberation,
    material: &Material,
    target: Target,
    sources: &[Source],
    ledger: Ledger,
) -> Draft {
    let mut claims = Vec::from_iter(ledger.findings.iter().map(|it| it.claim.clone()));
    let mut body = vec![(
        "Recommendation".to_owned(),
        recommendation(&deliberation.final_recommendation, material),
    )];
    let mut gaps = Vec::new();
    for (framework, id) in deliberation.selected_frameworks.iter().zip(SectionId::FRAMEWORKS) {
        let title = material.title_of(framework);
        let mut pages = Pages::new(id);
        match deliberation.agent_reports.iter().find(|it| it.framework == *framework) {
            Some(application) => analysis(&mut pages, application, &claims),
            None => {
                pages.note("This framework failed, and the recommendation was made without it.");
                gaps.push(Gap { section: id, reason: format!("{title} failed.") });
            }
        }
        body.push((title.to_owned(), pages));
    }
    body.push((SectionId::Basis.title().to_owned(), basis::write(deliberation, &claims)));
    let unanswered = deliberation.exchanges.iter().filter(|it| it.response.text().is_none());
    gaps.extend(unanswered.map(|it| Gap {
        section: SectionId::Basis,
        reason: format!("Unanswered: {}", it.question.text),
    }));

    let in_conflict = ledger.conflicts.iter().map(|conflict| conflict.claims.clone());
    let ids: Vec<ClaimId> =
        body.iter().flat_map(|(_, it)| it.citations()).chain(in_conflict).flatten().collect();
    let Numbered { sources, cited } =
        renumber(&support(&ids, &claims.clone()), sources, &mut claims);
    let findings = || ledger.findings.iter();
    let mut draft = Draft {
        target,
        prepared_for: None,
        evidence_to: sources.iter().take(cited).filter_map(|source| source.published).max(),
        sections: Vec::new(),
        facts: findings().flat_map(|finding| finding.facts.clone()).collect(),
        details: findings()
            .filter_map(|it| Some((it.claim.id.clone(), it.detail.clone()?)))
            .collect(),
        conflicts: ledger.conflicts.clone(),
        claims,
        gaps,
        sources,
        agents: Vec::new(),
        evidence_only: false,
        comparison: Vec::new(),
    };
    body.push((SectionId::Appendix.title().to_owned(), basis::appendix(&draft, cited)));
    let section = |(title, pages): (String, Pages)| {
        let mut parts = pages.parts();
        parts
            .iter_mut()
            .flat_map(Part::sentences_mut)
            .for_each(|it| label_assumption(it, &draft.claims));
        Section { id: pages.id, title, markdown: markdown::render(&parts, &draft.claims), parts }
    };
    draft.sections = body.into_iter().map(section).collect();
    draft
}

fn label_assumption(sentence: &mut Sentence, claims: &[Claim]) {
    let rests_on_one =
        support(&sentence.claims, claims).iter().any(|it| it.topic == Topic::Assumption);
    if rests_on_one && sentence.kind != SentenceKind::Note {
        sentence.kind = SentenceKind::Assumed;
    }
}

fn recommendation(
    FinalRecommendation { advice, caveats, confidence_score, .. }: &FinalRecommendation,
    material: &Material,
) -> Pages {
    let mut pages = Pages::new(SectionId::ExecutiveSummary);
    pages.callout(advice.recommendation.iter().map(|it| said(&it.text, &it.claims).strong()));
    if let Some(confidence) = &advice.confidence {
        let limited = (confidence.value > *confidence_score).then(|| {
            Sentence::note(format!(
                "The writer's {}% is lowered for what is missing or assumed.",
                confidence.value.min(100)
            ))
        });
        let lead = label(&format!("Confidence: {confidence_score}%"));
        pages.paragraph(
            [lead, said(&confidence.reason, &confidence.claims)].into_iter().chain(limited),
        );
    }
    pages.prose(&advice.rationale);
    pages.bullets("What would change the answer", false, &advice.would_change);
    let item = |Comparison { claims, frameworks, text }: &Comparison| {
        let titles = Vec::from_iter(frameworks.iter().map(|id| material.title_of(id)));
        vec![label(&list(&titles)), said(text, claims)]
    };
    for (heading, comparisons) in [
        ("Where the frameworks agree", &advice.agreements),
        ("Where they differ", &advice.differences),
    ] {
        pages.heading(heading);
        pages.list(false, comparisons.iter().map(item));
        pages.or_else("The writer names no such point.");
    }
    pages.bullets("Next steps", true, &advice.next_steps);
    pages.heading("Caveats");
    pages.list(false, caveats.iter().map(|caveat| vec![Sentence::note(caveat)]));
    pages
}

fn analysis(pages: &mut Pages, application: &Application, claims: &[Claim]) {
    let stated = |ids: &[ClaimId], kind| {
        let known = ids.iter().filter_map(|id| claims.iter().find(|claim| claim.id == *id));
        Vec::from_iter(
            known.map(|claim| vec![Sentence::new(kind, &claim.text, vec![claim.id.clone()])]),
        )
    };
    pages.paragraph(application.conclusion.iter().map(|it| said(&it.text, &it.claims).strong()));
    shapes::write(pages, application);
    pages.heading("Results");
    pages.list(false, stated(&application.results, SentenceKind::Calculated));
    // An assumed amount is labelled where it stands.
    let mut assumptions = application.assumptions.clone();
    for input in crate::arithmetic::inputs(&mut application.analysis.clone()) {
        assumptions.retain(|id| !input.amount.claims.contains(id));
    }
    pages.heading("Assumed");
    pages.list(false, stated(&assumptions, SentenceKind::Assumed));
    pages.no_heading();
    pages.paragraph(
        application.caveat.iter().flat_map(|caveat| [label("Caveat"), Sentence::note(caveat)]),
    );
}
