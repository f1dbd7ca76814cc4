use briefwire_domain::{Draft, Part, SectionId, Sentence, SourceType};

use super::*;

/// The sample with no verdict and no advice, from filings alone.
fn evaluated(edit: impl FnOnce(&mut Draft)) -> Evaluation {
    evaluate(card(|draft| {
        draft.evidence_only = true;
        draft.sources.iter_mut().for_each(|source| source.source_type = SourceType::Filing);
        for part in draft.sections.iter_mut().flat_map(|section| &mut section.parts) {
            if let Part::Paragraph(paragraph) = part {
                paragraph.sentences.retain(|sentence| sentence.kind != Inference);
            }
        }
        *parts(draft, SectionId::Implications) = vec![list([vec![Sentence::note("Verify.")]])];
        edit(draft);
    }))
}

#[test]
fn it_passes_on_the_dimensions_that_apply() {
    let evaluation = evaluated(|_| {});
    assert_eq!(evaluation.verdict, Verdict::Pass, "{evaluation:#?}");
    assert!(evaluation.score > 8.0 && evaluation.dimension_scores.len() == 6);
}

#[test]
fn without_a_size_the_reader_is_told_what_to_add_and_nobody_revises() {
    let evaluation = evaluated(|draft| draft.facts.clear());
    assert_eq!((evaluation.verdict, evaluation.revision_instructions), (Verdict::Revise, vec![]));
    let told = evaluation.shortfalls.concat();
    assert!(told.starts_with("Not found in these 4 documents: its revenue or profit"), "{told}");
    assert!(told.contains("Add its latest annual report"), "{told}");
}

#[test]
fn a_contradiction_stops_its_pass() {
    let evaluation = evaluated(|draft| draft.facts.push(revenue("f3", 300e6)));
    assert_eq!(evaluation.verdict, Verdict::Revise);
    assert!(evaluation.shortfalls.concat().contains("both $412 million and $300 million"));
}
