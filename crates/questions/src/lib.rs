//! A reader's template, answered for one company. A model reads and answers where there is one, and
//! otherwise code quotes the sentences that have the question's words. The questions are private, so
//! nothing here reaches outside. Start with [`answer`].

mod quoted;
mod why;
mod written;

use std::sync::Arc;

use briefwire_domain::{
    ClaimId, Draft, Finding, JudgeVerdict, Part, PlacesRead, RejectedClaim, SectionId, Sentence,
};
use briefwire_evidence::Library;
use briefwire_protocol::{Asked, Dossier, Template};
use briefwire_runtime::{Task, TaskError, blocking, unless_retryable};
use briefwire_writing::section::SectionBuilder;
use briefwire_writing::wording::blank;
use futures::future::try_join_all;
pub use why::reasons_in;

pub const NOT_FOUND: &str = "No answer was found in these documents.";
pub const QUOTED: &str =
    "No language model answered these. Each quote has the question's words, and may not settle it.";
/// Starts the ids of its claims.
const LETTER: char = 'q';

/// One section of the template, or its comparison rows.
#[derive(Clone)]
struct Topic {
    id: SectionId,
    title: String,
    asked: Vec<Asked>,
    /// Starts the ids of this one's claims.
    prefix: String,
}

#[derive(Default)]
pub struct Answered {
    pub sections: Vec<(SectionId, String, Vec<Part>)>,
    /// Each has passed its check.
    pub findings: Vec<Finding>,
    pub verdicts: Vec<JudgeVerdict>,
    pub rejected: Vec<RejectedClaim>,
    pub read: PlacesRead,
}

/// A section of the `previous` draft stays as it is, unless someone has struck a claim of it.
pub async fn answer(
    task: &Task,
    template: &Template,
    dossier: &Dossier,
    previous: Option<&Draft>,
) -> Result<Answered, TaskError> {
    let sections = SectionId::OWN
        .into_iter()
        .zip(&template.sections)
        .map(|(id, it)| (id, it.title.as_str(), &it.questions));
    let rows = Some((SectionId::Features, SectionId::Features.title(), &template.rows));
    let topics = rows.into_iter().chain(sections).zip('a'..).filter(|it| !it.0.2.is_empty());
    let topics = topics.map(|((id, title, asked), letter)| Topic {
        id,
        title: title.to_owned(),
        asked: asked.clone(),
        prefix: format!("{LETTER}{letter}"),
    });
    let mut entries = briefwire_gather::load(task, &dossier.sources).await?;
    let mut all = why::explain(task, &template.changes, dossier, &entries).await?;
    entries.retain(|it| !it.source.our_company);
    let library = &Arc::new(Library::new(dossier.target.clone(), entries));
    let one =
        async |topic: Topic| match previous.and_then(|draft| kept(task, &topic, draft, dossier)) {
            Some(kept) => Ok(kept),
            None => afresh(task, topic, library, dossier).await,
        };
    for part in try_join_all(Vec::from_iter(topics.map(one))).await? {
        all.sections.extend(part.sections);
        all.findings.extend(part.findings);
        all.verdicts.extend(part.verdicts);
        all.rejected.extend(part.rejected);
        all.read.absorb(part.read);
    }
    Ok(all)
}

fn strike(task: &Task, findings: &mut Vec<Finding>, dossier: &Dossier) {
    briefwire_corrections::strike([findings], &task.assignment.binding.corrections, dossier);
}

fn kept(task: &Task, topic: &Topic, draft: &Draft, dossier: &Dossier) -> Option<Answered> {
    let is_own = |id: &ClaimId| id.as_str().starts_with(&topic.prefix);
    let mut findings = dossier.findings_of(draft, is_own);
    strike(task, &mut findings, dossier);
    let section = draft.section(topic.id).filter(|it| it.title == topic.title)?;
    let stands = |id: &ClaimId| findings.iter().any(|it| it.claim.id == *id);
    let is_whole = section.sentences().flat_map(|it| &it.claims).all(stands);
    let sections = vec![(topic.id, topic.title.clone(), section.parts.clone())];
    is_whole.then(|| Answered { sections, findings, ..Answered::default() })
}

async fn afresh(
    task: &Task,
    topic: Topic,
    library: &Arc<Library>,
    dossier: &Dossier,
) -> Result<Answered, TaskError> {
    // The brief is worth delivering with quotes in place of answers.
    let written = match task.model()? {
        Some(_) => unless_retryable(written::answers(task, &topic, library).await)?.ok(),
        None => None,
    };
    let is_quoted = written.is_none();
    let (mut answers, mut answered) = match written {
        Some(written) => written,
        None => {
            let (topic, library) = (topic.clone(), library.clone());
            blocking(move || quoted::answers(&topic, &library)).await?
        }
    };
    strike(task, &mut answered.findings, dossier);
    let stands = |id: &ClaimId| answered.findings.iter().any(|it| it.claim.id == *id);
    answers.iter_mut().for_each(|all| all.retain(|it| it.claims.iter().all(stands)));
    answered.sections.push((topic.id, topic.title.clone(), parts(&topic, answers, is_quoted)));
    Ok(answered)
}

/// A table for rows. For questions, each as a heading over a paragraph. A landscape reads both forms.
fn parts(topic: &Topic, answers: Vec<Vec<Sentence>>, is_quoted: bool) -> Vec<Part> {
    let mut out = SectionBuilder::new(topic.id);
    let answers = topic.asked.iter().map(|it| &it.text).zip(answers);
    if topic.id == SectionId::Features {
        let cell = |all: Vec<Sentence>| {
            all.into_iter().next().map_or_else(blank, |it| Sentence { cited_apart: true, ..it })
        };
        out.table(
            ["Feature", "What its sources say"],
            answers.map(|(row, all)| [Sentence::note(row), cell(all)]),
        );
        out.note("A dash is something that was not found in the documents.");
        return out.parts();
    }
    out.paragraph(is_quoted.then(|| Sentence::note(QUOTED)));
    for (question, sentences) in answers {
        out.heading(question);
        out.paragraph(sentences);
        out.or_else(NOT_FOUND);
    }
    out.parts()
}

/// The questions of a section, each with its answer's statements.
pub fn questions_in(parts: &[Part]) -> impl Iterator<Item = (&str, Vec<Sentence>)> {
    parts.windows(2).filter_map(|pair| match pair {
        [Part::Heading { text }, Part::Paragraph(answer)] => Some((
            text.as_str(),
            answer.sentences.iter().filter(|it| it.is_statement()).cloned().collect(),
        )),
        _ => None,
    })
}
