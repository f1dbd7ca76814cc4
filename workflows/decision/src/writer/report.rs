//! A decision as sections: the recommendation, each framework, and what they rest on.

mod basis;
mod figures;
mod shapes;

use briefwire_domain::markdown::support;
use briefwire_domain::{
    Claim, ClaimId, Draft, Gap, Part, SectionId, Sentence, SentenceKind, Topic,
};
use briefwire_writing::Inputs;
use briefwire_writing::draft::{empty_draft, renumber, section};
use briefwire_writing::section::{SectionBuilder, inference, label};
use briefwire_writing::wording::list;

use crate::types::{Application, Comparison, Deliberation, FinalRecommendation, StoredInputs};

pub fn draft(deliberation: &Deliberation, material: &StoredInputs, inputs: &Inputs) -> Draft {
    let mut draft = empty_draft(inputs.dossier.target.clone(), &inputs.ledger, &inputs.sources);
    let (claims, gaps) = (&draft.claims, &mut draft.gaps);
    let mut body = vec![(
        "Recommendation".to_owned(),
        recommendation(&deliberation.final_recommendation, material),
    )];
    for (framework, id) in deliberation.selected_frameworks.iter().zip(SectionId::FRAMEWORKS) {
        let title = material.title_of(framework);
        let mut out = SectionBuilder::new(id);
        match deliberation.agent_reports.iter().find(|it| it.framework == *framework) {
            Some(application) => analysis(&mut out, application, claims),
            None => {
                out.note("This framework failed, and the recommendation was made without it.");
                gaps.push(Gap { section: id, reason: format!("{title} failed.") });
            }
        }
        body.push((title.to_owned(), out));
    }
    body.push((SectionId::Basis.title().to_owned(), basis::write(deliberation, claims)));
    let unanswered = deliberation.exchanges.iter().filter(|it| it.response.text().is_none());
    gaps.extend(unanswered.map(|it| Gap {
        section: SectionId::Basis,
        reason: format!("Unanswered: {}", it.question.text),
    }));

    let in_conflict = draft.conflicts.iter().map(|conflict| conflict.claims.clone());
    let ids: Vec<ClaimId> =
        body.iter().flat_map(|(_, it)| it.citations()).chain(in_conflict).flatten().collect();
    let cited = renumber(&mut draft, &ids);
    draft.evidence_to = draft.sources.iter().take(cited).filter_map(|it| it.published).max();
    body.push((SectionId::Appendix.title().to_owned(), basis::appendix(&draft, cited)));
    let section = |(title, out): (String, SectionBuilder)| {
        let mut parts = out.parts();
        parts
            .iter_mut()
            .flat_map(Part::sentences_mut)
            .for_each(|it| label_assumption(it, &draft.claims));
        section(out.id, &title, parts, &draft.claims)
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
    material: &StoredInputs,
) -> SectionBuilder {
    let mut out = SectionBuilder::new(SectionId::ExecutiveSummary);
    out.callout(advice.recommendation.iter().map(|it| inference(&it.text, &it.claims).strong()));
    if let Some(confidence) = &advice.confidence {
        let limited = (confidence.value > *confidence_score).then(|| {
            Sentence::note(format!(
                "The writer's {}% is lowered for what is missing or assumed.",
                confidence.value.min(100)
            ))
        });
        let lead = label(&format!("Confidence: {confidence_score}%"));
        out.paragraph(
            [lead, inference(&confidence.reason, &confidence.claims)].into_iter().chain(limited),
        );
    }
    out.prose(&advice.rationale);
    out.bullets("What would change the answer", false, &advice.would_change);
    let item = |Comparison { claims, frameworks, text }: &Comparison| {
        let titles = Vec::from_iter(frameworks.iter().map(|id| material.title_of(id)));
        vec![label(&list(&titles)), inference(text, claims)]
    };
    for (heading, comparisons) in [
        ("Where the frameworks agree", &advice.agreements),
        ("Where they differ", &advice.differences),
    ] {
        out.heading(heading);
        out.list(false, comparisons.iter().map(item));
        out.or_else("The writer names no such point.");
    }
    out.bullets("Next steps", true, &advice.next_steps);
    out.heading("Caveats");
    out.list(false, caveats.iter().map(|caveat| vec![Sentence::note(caveat)]));
    out
}

fn analysis(out: &mut SectionBuilder, application: &Application, claims: &[Claim]) {
    let stated = |ids: &[ClaimId], kind| {
        let known = ids.iter().filter_map(|id| claims.iter().find(|claim| claim.id == *id));
        Vec::from_iter(
            known.map(|claim| vec![Sentence::new(kind, &claim.text, vec![claim.id.clone()])]),
        )
    };
    out.paragraph(application.conclusion.iter().map(|it| inference(&it.text, &it.claims).strong()));
    shapes::write(out, application);
    out.heading("Results");
    out.list(false, stated(&application.results, SentenceKind::Calculated));
    // An assumed amount is labelled where it stands.
    let mut assumptions = application.assumptions.clone();
    for input in crate::arithmetic::inputs(&mut application.analysis.clone()) {
        assumptions.retain(|id| !input.amount.claims.contains(id));
    }
    out.heading("Assumed");
    out.list(false, stated(&assumptions, SentenceKind::Assumed));
    out.no_heading();
    out.paragraph(
        application.caveat.iter().flat_map(|caveat| [label("Caveat"), Sentence::note(caveat)]),
    );
}
