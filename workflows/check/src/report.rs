//! The verdicts as a draft: each passage is a claim, and two sections give the console and an assistant
//! something to show.

use std::collections::BTreeMap;

use briefwire_domain::markdown::one_line;
use briefwire_domain::{
    Claim, ClaimId, Draft, Evidence, Finding, Gap, Part, SectionId, Sentence, Topic,
};
use briefwire_evidence::Library;
use briefwire_writing::appendix::note;
use briefwire_writing::draft::{renumber, section};
use briefwire_writing::wording::{blank, counted};

use crate::types::{CheckDraft, CheckStatus, Outcome, Statement, Verdict};

pub fn draft(mut outcome: Outcome, library: &Library, gaps: Vec<Gap>) -> CheckDraft {
    let (mut findings, mut ids) = (Vec::new(), BTreeMap::new());
    for statement in &mut outcome.statements {
        for quote in std::mem::take(&mut statement.evidence) {
            let id = ids.entry((quote.source.clone(), quote.span)).or_insert_with(|| {
                let id = ClaimId::new('p', findings.len() + 1);
                let claim =
                    Claim::fact(id.clone(), Topic::Strategy, quote.quote.clone(), vec![quote]);
                findings.push(Finding { claim, facts: Vec::new(), detail: None });
                id
            });
            statement.claims.push(id.clone());
        }
    }
    let claims = Vec::from_iter(library.checker().admit(findings).0.into_iter().map(|it| it.claim));
    let cited = Vec::from_iter(claims.iter().map(|it| it.id.clone()));
    let sources = library.entries().iter().map(|it| it.source.clone()).collect();
    let mut draft =
        Draft { target: library.target().clone(), claims, sources, gaps, ..Draft::default() };
    renumber(&mut draft, &cited);
    for statement in &mut outcome.statements {
        statement.claims.retain(|id| cited.contains(id));
        statement.evidence = evidence_of(&statement.claims, &draft);
    }
    let Outcome { memo, statements } = &outcome;
    let summary = format!(
        "{} has {}, checked against {}: {}.",
        one_line(&memo.name),
        counted(statements.len(), "statement"),
        counted(draft.sources.len(), "source"),
        CheckStatus::of(statements)
    );
    let tables =
        Verdict::ALL.iter().flat_map(|verdict| table(*verdict, statements, &draft)).collect();
    draft.sections = vec![
        section(SectionId::ExecutiveSummary, "Summary", vec![note(summary)], &draft.claims),
        section(SectionId::KeyFindings, "Statements", tables, &draft.claims),
    ];
    CheckDraft { draft, outcome }
}

pub fn evidence_of(claims: &[ClaimId], draft: &Draft) -> Vec<Evidence> {
    claims
        .iter()
        .filter_map(|id| draft.claim(id))
        .flat_map(|claim| claim.evidence.clone())
        .collect()
}

/// The memo's words are notes: they are not the product's own statements.
fn table(verdict: Verdict, statements: &[Statement], draft: &Draft) -> Vec<Part> {
    let row = |it: &Statement| {
        let passage =
            it.claims.first().and_then(|id| draft.claim(id)).map_or_else(blank, Claim::sentence);
        vec![Sentence::note(one_line(&it.text)), Sentence::note(&it.reason), passage]
    };
    let rows = Vec::from_iter(statements.iter().filter(|it| it.verdict == verdict).map(row));
    let columns = ["Statement", "Why", "Passage"].map(str::to_owned).into();
    if rows.is_empty() {
        Vec::new()
    } else {
        vec![Part::Heading { text: verdict.label().to_owned() }, Part::Table { columns, rows }]
    }
}
