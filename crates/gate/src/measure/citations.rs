//! Whether every claim and sentence still holds against the stored texts.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::comparison::CompanyClaims;
use briefwire_domain::{Argued, Claim, Draft, Section, SectionId, Sentence, markdown};
use briefwire_evidence::ComparisonChecker;
use briefwire_protocol::{TaskId, WRITER};

use super::{Fault, Measure, body, excerpt, is_statement};

/// Only a landscape has `members`.
pub fn checker<'a>(
    draft: &'a Draft,
    members: &'a [CompanyClaims],
    texts: &'a BTreeMap<String, String>,
) -> ComparisonChecker<'a> {
    let stored = draft.sources.iter().filter_map(|s| Some((s, texts.get(&s.sha256)?.as_str())));
    ComparisonChecker::new(&draft.target, members, stored)
}

/// The measure, and how many critical statements cannot be traced.
pub fn rigour(
    draft: &Draft,
    members: &[CompanyClaims],
    texts: &BTreeMap<String, String>,
) -> (Measure, usize) {
    let checker = checker(draft, members, texts);

    let mut faults: Vec<_> =
        draft.claims.iter().filter_map(|claim| claim_fault(draft, &checker, claim)).collect();
    let broken: BTreeSet<_> = faults.iter().filter_map(|fault| fault.claim.clone()).collect();

    let mut critical = 0;
    for section in body(draft) {
        let shown = section.markdown == markdown::render(&section.parts, &draft.claims);
        if !shown {
            let title = &section.title;
            faults.push(Fault::writer(format!(
                "{title}: the printed text is not its checked sentences. Write it again."
            )));
        }
        for sentence in section.sentences().filter(|sentence| is_statement(sentence)) {
            let fault = sentence_fault(draft, &checker, section, sentence);
            let untraced =
                !shown || fault.is_some() || sentence.claims.iter().any(|id| broken.contains(id));
            critical += usize::from(untraced && is_critical(section, sentence));
            faults.extend(fault);
        }
    }

    // One statement that cannot be traced breaks the brief's promise, so it must stop a pass.
    let score = match faults.len() {
        0 if draft.claims.is_empty() => 1,
        0 => 10,
        1 | 2 => 4,
        _ => 1,
    };
    (Measure { faults, ..Measure::of(score) }, critical)
}

fn claim_fault(draft: &Draft, checker: &ComparisonChecker, claim: &Claim) -> Option<Fault> {
    let rejected = checker.finding(&draft.finding(claim), &draft.claims).err()?;
    let instruction = format!(
        "Claim {}, {}, fails its check: {}. Quote a passage that states it, or remove it.",
        claim.id,
        excerpt(&claim.text),
        rejected.detail.trim_end_matches('.'),
    );
    let fault = match claim.topic.area() {
        Some(area) => Fault::analyst(area, instruction),
        None => Fault::writer(instruction),
    };
    Some(fault.about(Some(&claim.id)))
}

fn sentence_fault(
    draft: &Draft,
    checker: &ComparisonChecker,
    section: &Section,
    sentence: &Sentence,
) -> Option<Fault> {
    let problem = if sentence.claims.is_empty() {
        "it cites no claim".to_owned()
    } else {
        checker.sentence(sentence, &draft.claims).err()?.detail
    };
    let instruction = format!(
        "{}, {}: {}. Cite the claims that state it, or remove it.",
        section.title,
        excerpt(&sentence.text),
        problem.trim_end_matches('.'),
    );
    Some(Fault::writer(instruction).about(sentence.claims.first()))
}

fn is_critical(section: &Section, sentence: &Sentence) -> bool {
    matches!(section.id, SectionId::ExecutiveSummary | SectionId::KeyFindings)
        || sentence.text.contains(|c: char| c.is_numeric())
}

/// For a draft with a structured analysis, whose faults all go to the writer.
pub fn rigour_of(
    draft: &Draft,
    mut argued: impl Argued,
    texts: &BTreeMap<String, String>,
) -> (Measure, usize) {
    let (mut rigour, uncited_critical) = rigour(draft, &[], texts);
    for rejected in checker(draft, &[], texts).whole.retain_supported(&mut argued, &draft.claims) {
        rigour
            .deduct(6, Fault::writer(format!("{}: {}.", excerpt(&rejected.text), rejected.detail)));
    }
    rigour.faults.iter_mut().for_each(|fault| fault.task = TaskId::of(&WRITER));
    (rigour, uncited_critical)
}
