//! What a decision rests on. Only code writes this.

use briefwire_domain::{Claim, Draft, SectionId, Sentence, Topic, spoken};
use briefwire_protocol::{Exchange, Response};
use briefwire_writing::appendix;
use briefwire_writing::section::SectionBuilder;
use briefwire_writing::wording::capitalised;

use crate::types::{ChosenBy, Criterion, Deliberation, Ranked};
use crate::writer::doubts::CEILING_RULE;

const METHOD: &str = "Language models made every judgement, score and assumption, and named the options and criteria. \
    Code did the arithmetic and checked the figures. In a fresh call, a model then judged each text against the question, \
    the answers and any research. That shows who said a thing, not that it is so. \"Inference\" marks a judgement. \"Assumption\" marks a \
    figure that nobody gave, and any statement that rests on one. A year's payments are discounted from its end. The \
    frameworks are weighed by their arguments, and are not counted.";

pub fn write(deliberation: &Deliberation, claims: &[Claim]) -> SectionBuilder {
    let mut out = SectionBuilder::new(SectionId::Basis);
    let row = |Exchange { question, response }: &Exchange| {
        let answer = match response {
            Response::Answered(text) => {
                let text = briefwire_domain::markdown::one_line(text);
                let claim =
                    claims.iter().find(|claim| claim.topic == Topic::Given && claim.text == text);
                Sentence {
                    claims: Vec::from_iter(claim.map(|it| it.id.clone())),
                    ..Sentence::note(text)
                }
            }
            Response::DontKnow => Sentence::note("Not known"),
            Response::Skipped => Sentence::note("Not answered"),
        };
        let id = if question.why.is_empty() { "Unasked" } else { &question.id };
        [Sentence::note(id), Sentence::note(&question.text), answer]
    };
    out.heading("Questions and answers");
    out.table(["Id", "Question", "Answer"], deliberation.exchanges.iter().map(row));
    out.or_else("No framework asked for more than it was given.");
    if let Some(run) = &deliberation.from_run {
        out.note(format!("The frameworks also had the checked claims of run {run}."));
    }
    ranking(&mut out, deliberation);
    out
}

fn ranking(
    out: &mut SectionBuilder,
    Deliberation { ranking, selected_frameworks, chosen_by, .. }: &Deliberation,
) {
    out.heading("The choice of frameworks");
    let who = match chosen_by {
        ChosenBy::Request => "The request named the four in bold.",
        ChosenBy::Person => "A person chose the four in bold, after seeing this ranking.",
        ChosenBy::Ranking => "The four that rank highest were used.",
    };
    let weights = Vec::from_iter(
        Criterion::ALL.iter().map(|it| format!("{} {}%", it.label().to_lowercase(), it.weight())),
    );
    out.note(format!(
        "{who} Each criterion runs from 0 to 100, and the score weighs them: {}. {}",
        weights.join(", "),
        ranking.relevance
    ));
    let row = |Ranked { id, title, score, criteria }: &Ranked| {
        let cells = [title.clone(), score.to_string()]
            .into_iter()
            .chain(criteria.values().map(u8::to_string));
        Vec::from_iter(cells.map(|text| Sentence {
            strong: selected_frameworks.contains(id),
            ..Sentence::note(text)
        }))
    };
    let columns =
        ["Framework", "Score"].into_iter().chain(Criterion::ALL.iter().map(|it| it.label()));
    out.grid(columns, ranking.frameworks.iter().map(row).collect());
    let rows = ranking.question.iter().map(|(name, it)| {
        [capitalised(&spoken(name)), it.level.to_string(), it.reason.clone()].map(Sentence::note)
    });
    out.table(["The model's rating", "Level", "Its reason"], rows);
}

pub fn appendix(draft: &Draft, cited_sources: usize) -> SectionBuilder {
    let mut out = SectionBuilder::new(SectionId::Appendix);
    out.under("Sources", appendix::sources(draft, cited_sources, crate::types::DESCRIPTION.name));
    if !draft.conflicts.is_empty() {
        out.under("Conflicts", [appendix::conflicts(draft)]);
    }
    out.heading("Method");
    out.note(METHOD);
    out.note(CEILING_RULE);
    out
}
