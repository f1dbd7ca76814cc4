//! Why each change that the watchlist has found matters to this reader.

use briefwire_agent::prompt::claim_line;
use briefwire_agent::{Judged, Prompt, SimpleAgent};
use briefwire_domain::markdown::one_line;
use briefwire_domain::{Claim, ClaimId, Draft, Finding, Line, SectionId, Span, Topic, argument};
use briefwire_evidence::{Entry, Library};
use briefwire_protocol::{Dossier, NotedChange};
use briefwire_runtime::{Task, TaskError, unless_retryable};
use briefwire_writing::section::SectionBuilder;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Answered, questions_in};

const INSTRUCTIONS: &str = include_str!("../prompts/why.md");
const SECTION: SectionId = SectionId::Own12;
const TITLE: &str = "Since the last check";

#[derive(Deserialize, JsonSchema)]
struct WhyItMatters {
    reasons: Vec<Reason>,
}
argument!(WhyItMatters: reasons);

#[derive(Clone, Deserialize, JsonSchema)]
struct Reason {
    /// The change's.
    number: usize,
    why: Line,
}
argument!(Reason: why);

pub async fn explain(
    task: &Task,
    changes: &[NotedChange],
    dossier: &Dossier,
    entries: &[Entry],
) -> Result<Answered, TaskError> {
    let Some(model) = task.model()?.filter(|_| !changes.is_empty()) else {
        return Ok(Answered::default());
    };
    let library = Library::new(dossier.target.clone(), entries.to_vec());
    let finding = |(change, number): (&NotedChange, usize)| {
        // A page's date may have moved on since the change was found.
        let holders =
            entries.iter().filter_map(|it| Some((it, it.document.text.find(&change.quote)?)));
        let (entry, at) = holders.min_by_key(|it| it.0.source.sha256 != change.sha256)?;
        let (id, quote) =
            (ClaimId::prefixed("qz", number), entry.evidence(Span(at, at + change.quote.len())));
        let claim =
            Claim::fact(id, Topic::Strategy, format!("“{}”", one_line(&change.quote)), vec![quote]);
        Some(Finding {
            claim: Claim { section: SECTION, ..claim },
            facts: Vec::new(),
            detail: None,
        })
    };
    let checker = &library.checker();
    let (findings, _) = checker.admit(changes.iter().zip(1..).filter_map(finding).collect());
    let ours =
        Vec::from_iter(dossier.profile.iter().flat_map(|it| &it.findings).map(|it| &it.claim));
    let claims =
        &Vec::from_iter(findings.iter().map(|it| &it.claim).chain(ours.iter().copied()).cloned());
    let data = |prompt: &mut Prompt| {
        prompt.line(&format!("The rival: {}", dossier.target.name));
        let line = |Finding { claim, .. }: &Finding| {
            let number = (1..=changes.len()).find(|it| ClaimId::prefixed("qz", *it) == claim.id)?;
            Some(format!(
                "{number}. {}\n   {}",
                changes[number - 1].summary,
                claim_line(claim, "", false)
            ))
        };
        prompt.whole("changes", findings.iter().filter_map(line));
        prompt.fill("our_profile", ours.iter().map(|it| claim_line(it, "", false)));
    };
    let agent = SimpleAgent {
        instructions: INSTRUCTIONS,
        request: "Say why each change matters.",
        data: &data,
        checker,
        claims,
        check: &|reply: &mut WhyItMatters| checker.retain_supported(reply, claims),
        worth: &|reply| reply.reasons.len(),
    };
    // The changes are worth telling without it.
    let Ok(Judged { output, rejected, verdicts }) = unless_retryable(agent.run(&model).await)?
    else {
        return Ok(Answered::default());
    };
    let mut out = SectionBuilder::new(SECTION);
    for (change, number) in changes.iter().zip(1..) {
        out.heading(&change.summary);
        out.paragraph(
            output.reasons.iter().find(|it| it.number == number).map(|it| it.why.sentence()),
        );
    }
    let sections = Vec::from_iter(
        (!output.reasons.is_empty()).then(|| (SECTION, TITLE.to_owned(), out.parts())),
    );
    Ok(Answered { sections, findings, verdicts, rejected, ..Answered::default() })
}

/// Each change's summary, with why it matters.
pub fn reasons_in(draft: &Draft) -> impl Iterator<Item = (&str, String)> {
    let section = draft.section(SECTION).filter(|it| it.title == TITLE);
    let answers = section.into_iter().flat_map(|it| questions_in(&it.parts));
    answers.filter_map(|(summary, answer)| Some((summary, answer.into_iter().next()?.text)))
}
