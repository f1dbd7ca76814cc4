//! What people have added, in the sections, and who changed what, in the appendix.

use briefwire_domain::{Draft, Paragraph, Part, SectionId, Sentence, markdown};
use briefwire_protocol::{Correction, Corrections, EditAction};
use briefwire_writing::wording::day;

pub fn show(corrections: &Corrections, draft: &mut Draft) {
    let replacements = corrections
        .in_force()
        .into_iter()
        .map(|(it, _)| it)
        .filter(|it| it.action == EditAction::Replace);
    for correction in
        replacements.chain(corrections.own.iter().filter(|it| it.action == EditAction::Remark))
    {
        let part = statement(correction, draft).map(Part::paragraph);
        append(draft, correction.section, part);
    }
    let notes = corrections.on_figures().map(|it| Part::paragraph(vec![Sentence::note(it)]));
    append(draft, SectionId::ExecutiveSummary, notes);
    let entry = |(correction, place): (&Correction, String)| {
        let lead =
            Sentence::note(format!("{place}, {}.", day(correction.at.date_naive()))).strong();
        Paragraph { sentences: vec![lead, Sentence::note(correction.deed())] }
    };
    let standing = corrections
        .standing
        .iter()
        .filter(|it| it.action != EditAction::Confirm)
        .map(|it| (it, "An earlier report".to_owned()));
    let own = corrections.own.iter().zip(2..).map(|(it, number)| (it, format!("Version {number}")));
    let items = Vec::from_iter(standing.chain(own).map(entry));
    if !items.is_empty() {
        let heading = Part::Heading { text: "Corrections".to_owned() };
        append(draft, SectionId::Appendix, [heading, Part::List { ordered: false, items }]);
    }
}

/// None if the writer has cited it already.
fn statement(correction: &Correction, draft: &Draft) -> Option<Vec<Sentence>> {
    let (by, text) = (&correction.by, correction.text.as_deref()?);
    let Some(claim) = draft.claims.iter().find(|it| it.id.is_corrected() && it.text.contains(text))
    else {
        let lead = format!("{by} states, with no checked source:");
        return Some(vec![Sentence::note(lead).strong(), Sentence::note(format!("“{text}”"))]);
    };
    let body = draft.sections.iter().filter(|it| it.id != SectionId::Appendix);
    let is_cited = body.flat_map(|it| it.sentences()).any(|it| it.claims.contains(&claim.id));
    (!is_cited)
        .then(|| vec![Sentence::note(format!("Corrected by {by}:")).strong(), claim.sentence()])
}

/// To the first section, if the draft has no such one.
fn append(draft: &mut Draft, id: SectionId, parts: impl IntoIterator<Item = Part>) {
    let mut parts = parts.into_iter().peekable();
    let at = draft.sections.iter().position(|it| it.id == id).unwrap_or_default();
    if let Some(section) = draft.sections.get_mut(at).filter(|_| parts.peek().is_some()) {
        section.parts.extend(parts);
        section.markdown = markdown::render(&section.parts, &draft.claims);
    }
}
