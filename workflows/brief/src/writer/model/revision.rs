//! What a revision must write again, and what it keeps of the last draft.

use briefwire_domain::{Area, Claim, ClaimId, Draft, Part, SectionId, SentenceKind};
use briefwire_protocol::{Dimension, RevisionInstruction};
use briefwire_text::prose::has_word;
use briefwire_writing::Prose;
use briefwire_writing::fact_base::FactBase;

/// The sections that have prose, with the words that an instruction may call each by.
const NAMES: [(SectionId, &str); 7] = [
    (SectionId::ExecutiveSummary, "summary verdict"),
    (SectionId::Implications, "implication implications"),
    (SectionId::Product, "product pricing"),
    (SectionId::Market, "market"),
    (SectionId::Financial, "financial"),
    (SectionId::Team, "team leadership"),
    (SectionId::Sentiment, "perception sentiment"),
];
/// A shorter quotation could stand in any section.
const SHORTEST_QUOTATION: usize = 15;

/// What the gate made of the last draft.
#[derive(Clone, Copy, Default)]
pub struct Revision<'a> {
    pub previous: Option<&'a Draft>,
    pub instructions: &'a [RevisionInstruction],
}

impl<'a> Revision<'a> {
    pub fn instructions_for(self, sections: &[SectionId]) -> Vec<&'a RevisionInstruction> {
        let bears =
            |i: &&RevisionInstruction| self.concerned(i).iter().any(|s| sections.contains(s));
        self.instructions.iter().filter(bears).collect()
    }

    /// By the surest sign that the instruction gives; every section if it gives none.
    fn concerned(self, wanted: &RevisionInstruction) -> Vec<SectionId> {
        let text = &wanted.instruction;
        let those = |is: &dyn Fn(SectionId, &str) -> bool| -> Vec<_> {
            NAMES.iter().filter(|(id, names)| is(*id, names)).map(|(id, _)| *id).collect()
        };
        let quoted = text.split(['"', '“', '”', '…']).skip(1);
        let quoted: Vec<_> = quoted.filter(|words| words.len() >= SHORTEST_QUOTATION).collect();
        let is_quoted = |id| {
            let section = self.previous.and_then(|draft| draft.section(id));
            let mut sentences = section.into_iter().flat_map(|section| section.sentences());
            sentences.any(|sentence| quoted.iter().any(|words| sentence.text.contains(words)))
        };
        let claim = wanted.claim.as_ref().and_then(|id| self.previous?.claim(id));
        let signs = [
            match wanted.dimension {
                Dimension::ExecutiveSummaryClarity => vec![SectionId::ExecutiveSummary],
                Dimension::StrategicImplicationSpecificity => vec![SectionId::Implications],
                _ => Vec::new(),
            },
            those(&|id, _| text.contains(id.title())),
            those(&|id, _| is_quoted(id)),
            those(&|id, _| claim.is_some_and(|claim| claim.section == id)),
            those(&|_, names| has_word(text, names)),
        ];
        signs.into_iter().find(|found| !found.is_empty()).unwrap_or_else(|| those(&|_, _| true))
    }

    /// The finished sections that no instruction concerns and whose evidence is as it was.
    /// One that holds code's `stand_in` text was never the model's, so it is asked for again.
    pub fn kept(self, fact_base: &FactBase, stand_in: &Prose) -> Prose {
        // A draft with no verdict is from before there was a judge, or has none of the model's prose.
        let Some(previous) = self.previous.filter(|it| !it.verdicts.is_empty()) else {
            return Prose::new();
        };
        let keep = |id: SectionId| {
            let mut kept = previous.section(id)?.parts.clone();
            let is_codes = stand_in.get(&id).is_some_and(|own| opening(own) == opening(&kept));
            if is_codes
                || !self.instructions_for(&[id]).is_empty()
                || has_new_evidence(id, previous, fact_base)
            {
                return None;
            }
            for cited in kept.iter_mut().flat_map(Part::sentences_mut).flat_map(|s| &mut s.claims) {
                let claim = previous.claim(cited)?;
                if let (true, Some(sum)) = (cited.has_letter(ClaimId::WRITER), &claim.calculation) {
                    *cited = fact_base.workings.add(&claim.text, &claim.based_on, sum.clone());
                } else if fact_base.claim(cited)?.text != claim.text {
                    return None;
                }
            }
            Some((id, kept))
        };
        NAMES.into_iter().filter_map(|(id, _)| keep(id)).collect()
    }
}

/// The first few statements of a section's prose.
fn opening(parts: &[Part]) -> Vec<&str> {
    let prose = parts.iter().filter(|part| !matches!(part, Part::Table { .. }));
    let statements = prose.flat_map(Part::sentences).filter(|s| s.kind != SentenceKind::Note);
    statements.map(|sentence| sentence.text.as_str()).take(3).collect()
}

/// The summary and the implications rest on the evidence of every section.
fn has_new_evidence(id: SectionId, previous: &Draft, fact_base: &FactBase) -> bool {
    let is_verdict = Area::ALL.iter().all(|area| area.section() != id);
    let bears = |section| is_verdict || section == id;
    let found = |claims: &[Claim]| -> Vec<_> {
        let own = claims.iter().filter(|c| c.topic.area().is_some() && bears(c.section));
        own.map(|claim| (claim.id.clone(), claim.text.clone())).collect()
    };
    let ledger = fact_base.ledger;
    let gaps = [&previous.gaps, &ledger.gaps]
        .map(|gaps| gaps.iter().filter(|gap| gap.section == id).collect::<Vec<_>>());
    found(&previous.claims) != found(&fact_base.claims)
        || gaps[0] != gaps[1]
        || previous.conflicts != ledger.conflicts
}
