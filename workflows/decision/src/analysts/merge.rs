//! The frameworks' questions as one round, in which nothing is asked twice. Code finds those in
//! nearly the same words, and a model those in other words.

use std::collections::BTreeSet;

use briefwire_agent::{Prompt, ask};
use briefwire_protocol::{Delivery, Question};
use briefwire_runtime::{Task, TaskError};
use briefwire_text::prose::stems;
use schemars::JsonSchema;
use serde::Deserialize;

use super::assess::tidy;
use super::citable::CitableClaims;
use crate::types::{Assessment, Case, Need, StepResult};

const INSTRUCTIONS: &str = include_str!("../../prompts/analysts/merge.md");
/// The share of their stems that two questions must have in common. One word in five can be the
/// option that each is about.
const ALIKE: f64 = 0.85;

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Twins")]
struct DuplicateQuestions {
    groups: Vec<Group>,
}

#[derive(Deserialize, JsonSchema)]
struct Group {
    numbers: Vec<usize>,
    question: String,
}

/// A question and the frameworks that need it. It has none once it has joined another.
struct Wanted {
    need: Need,
    by: Vec<String>,
}

pub async fn questions(
    task: &Task,
    case: &Case,
    assessments: &[Assessment],
) -> Result<Delivery, TaskError> {
    let (mut wanted, mut count) = (Vec::<Wanted>::new(), 0);
    for Assessment { framework, questions, .. } in assessments {
        for need in questions {
            count += 1;
            match wanted.iter_mut().find(|it| are_alike(&it.need.question, &need.question)) {
                Some(same) => same.by.push(framework.clone()),
                None => wanted.push(Wanted { need: need.clone(), by: vec![framework.clone()] }),
            }
        }
    }
    wanted.retain(|it| {
        !case.exchanges.iter().any(|old| are_alike(&old.question.text, &it.need.question))
    });
    let mut remark = String::new();
    if wanted.iter().any(|it| it.by.first() != wanted[0].by.first()) {
        let lines =
            wanted.iter().zip(1..).map(|(it, number)| format!("{number}. {}", it.need.question));
        let mut prompt = Prompt::new(usize::MAX, "");
        prompt.whole("decision", [&case.title]);
        prompt.whole("questions", lines);
        match duplicates(task, case, &prompt.finish()).await {
            Ok(groups) => groups.iter().for_each(|group| join(&mut wanted, group)),
            Err(TaskError::Failed(failure)) => {
                remark = format!("; compared by their words alone, as {}", failure.message)
            }
            Err(interrupted) => return Err(interrupted),
        }
    }
    let questions = numbered(wanted, case);
    let note = format!("questions: {}, of the frameworks' {count}{remark}", questions.len());
    Ok(super::delivered(StepResult::Questions { questions }, note))
}

/// The groups that a model finds, of those whose new wording the judge lets stand.
async fn duplicates(task: &Task, case: &Case, prompt: &str) -> Result<Vec<Group>, TaskError> {
    let model = task.required_model()?;
    let DuplicateQuestions { mut groups } = ask(&model, INSTRUCTIONS, prompt).await?;
    let texts = groups.iter().map(|it| tidy(&it.question)).collect();
    let mut stands =
        CitableClaims::of(task, case).await?.judge_labels(&model, texts).await?.into_iter();
    groups.retain(|_| stands.next() == Some(true));
    Ok(groups)
}

fn are_alike(a: &str, b: &str) -> bool {
    // Stems leave out the small words, but "why" and "when" or two figures make two questions.
    let marks = |text: &str| {
        let lower = text.to_lowercase();
        let is_mark = |word: &&str| {
            ["who", "when", "where", "why", "not"].contains(word)
                || word.chars().count() == 1
                || word.contains(char::is_numeric)
        };
        let words = lower.split(|c: char| !c.is_alphanumeric() && !"'’".contains(c));
        BTreeSet::from_iter(words.filter(is_mark).map(str::to_owned))
    };
    let [ours, theirs] = [a, b].map(|text| BTreeSet::from_iter(stems(text)));
    let (shared, all) = (ours.intersection(&theirs).count(), ours.union(&theirs).count());
    a == b || (shared > 0 && shared as f64 >= ALIKE * all as f64 && marks(a) == marks(b))
}

fn join(wanted: &mut [Wanted], group: &Group) {
    let places = group.numbers.iter().filter_map(|number| number.checked_sub(1));
    let places = BTreeSet::from_iter(
        places.filter(|at| wanted.get(*at).is_some_and(|it| !it.by.is_empty())),
    );
    let wording = tidy(&group.question);
    let Some(&first) = places.first().filter(|_| places.len() > 1 && !wording.is_empty()) else {
        return;
    };
    wanted[first].by = places.iter().flat_map(|at| std::mem::take(&mut wanted[*at].by)).collect();
    wanted[first].need.question = wording;
}

/// An id is never one that an earlier question or answer has.
fn numbered(wanted: Vec<Wanted>, case: &Case) -> Vec<Question> {
    let mut taken = BTreeSet::from_iter(case.exchanges.iter().map(|it| it.question.id.clone()));
    let question = |Wanted { need, by }: Wanted| {
        let first = by.first()?;
        let id =
            (1..).map(|number| format!("{first}.{number}")).find(|id| taken.insert(id.clone()))?;
        let askers = case
            .frameworks
            .iter()
            .filter(|id| by.contains(id))
            .map(|id| case.material.title_of(id));
        Some(Question {
            id,
            text: need.question,
            why: format!("{} (For: {}.)", need.why, Vec::from_iter(askers).join(", "))
                .trim()
                .to_owned(),
            fallback: "The analysis assumes what it must, and says so.".to_owned(),
        })
    };
    wanted.into_iter().filter_map(question).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_question_is_alike() {
        for (a, b, expected) in [
            ("What is the budget for this project?", "What's your budget for the project?", true),
            ("预算是多少？", "预算是多少？", true),
            ("What would building cost each year?", "What would buying cost each year?", false),
            ("What does vendor A charge?", "What does vendor B charge?", false),
            ("When must it be decided?", "Why must it be decided?", false),
            ("What is the saving in year 1?", "What is the saving in year 2?", false),
        ] {
            assert_eq!(are_alike(a, b), expected, "{a} {b}");
        }
    }
}
