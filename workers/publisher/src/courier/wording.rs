//! A notice as a chat message. What to do comes before the evidence, as a long one is cut.

use briefwire_schemas::{Changes, Done, Escalation, News, Notice, RunId, Workflow};

pub fn of(Notice { company, news, .. }: &Notice, workflow: Workflow) -> String {
    let run = news.run_id();
    let brief = match company {
        Some(company) => format!("The {} on {company} (run {run})", workflow.noun()),
        None => format!("Run {run}"),
    };
    let lines = match news {
        News::Done(done) => result(&brief, done),
        News::Escalation { escalation, .. } => escalated(&brief, run, escalation),
        News::Changed(changes) => {
            changed(company.as_deref().unwrap_or("a watched company"), changes)
        }
    };
    lines.join("\n")
}

fn changed(company: &str, Changes { before, after, changes, .. }: &Changes) -> Vec<String> {
    let lead = [
        format!("Something has changed at {company}."),
        format!("See all with: briefwire diff {before} {after}"),
    ];
    let summaries = changes.iter().map(|change| format!("- {}", change.summary));
    lead.into_iter()
        .chain(summaries)
        .chain(changes.iter().flat_map(|change| change.quotes()))
        .collect()
}

fn result(brief: &str, done: &Done) -> Vec<String> {
    if let Some(error) = &done.error {
        return vec![format!("{brief} was not written: {error}")];
    }
    let score = done.verdict.zip(done.score);
    let score = score.map(|(verdict, score)| format!(": {verdict}, {score:.1} out of 10"));
    let mut lines = vec![format!("{brief} is ready{}.", score.unwrap_or_default())];
    lines.extend(done.document_url.clone());
    lines.push(format!("Get it with: briefwire export {} --out DIR", done.run_id));
    lines.extend(done.caveats.iter().map(|caveat| format!("Caveat: {caveat}")));
    lines
}

fn escalated(brief: &str, run: &RunId, escalation: &Escalation) -> Vec<String> {
    let Escalation { summary, details, diagnosis, choices, actions, .. } = escalation;
    let need = if actions.is_empty() { "needs attention" } else { "waits for a person" };
    let mut lines = vec![format!("{brief} {need}. {summary}")];
    if !escalation.questions.is_empty() {
        lines.push(format!("Answer with: briefwire answer {run}"));
    }
    if !actions.is_empty() {
        lines.push(format!("Decide with: briefwire resolve {run} {}", escalation.options(" | ")));
    }
    lines.push(format!("Impact: {}", diagnosis.impact));
    lines.push(format!("Advice: {}", diagnosis.recommendation));
    lines.extend(choices.iter().zip(1..).map(|(choice, number)| format!("{number}. {choice}")));
    lines.extend(details.iter().map(|detail| format!("Evidence: {detail}")));
    lines
}
