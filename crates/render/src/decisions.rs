//! Who decided what. Some decisions come after the draft is written, so the publisher lists them.

use briefwire_domain::{Draft, Paragraph, Part, SectionId, Sentence, markdown};
use briefwire_protocol::LoggedDecision;

pub fn add_to_appendix(draft: &mut Draft, rulings: &[LoggedDecision]) {
    let appendix = draft.sections.iter_mut().find(|section| section.id == SectionId::Appendix);
    let Some(appendix) = appendix.filter(|_| !rulings.is_empty()) else { return };
    let list = Part::List { ordered: false, items: rulings.iter().map(item).collect() };
    let last_heading = appendix.parts.iter().rposition(|part| matches!(part, Part::Heading { .. }));
    let at = last_heading.unwrap_or(appendix.parts.len());
    appendix.parts.splice(at..at, [Part::Heading { text: "Decisions".to_owned() }, list]);
    appendix.markdown = markdown::render(&appendix.parts, &draft.claims);
}

fn item(ruling: &LoggedDecision) -> Paragraph {
    let note = |text: String| Sentence::note(text.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut sentences = vec![
        note(format!("{}.", ruling.at.format("%-d %B %Y, %H:%M UTC"))).strong(),
        note(ruling.question.clone()),
        note(format!("{} {}.", ruling.who(), ruling.deed())),
    ];
    sentences.extend(ruling.decision.note.iter().map(|why| note(format!("Their note: “{why}”"))));
    Paragraph { sentences }
}
