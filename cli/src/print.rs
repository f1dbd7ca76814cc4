//! Results as text for people, or JSON for programs.

use std::io::Write;

pub use briefwire_domain::word;
use briefwire_protocol::{
    Description, Diagnosis, Escalation, TaskId, Timeline, Tracking, Usage, WorkflowName,
};
use briefwire_workflows::WORKFLOWS;
use serde::Serialize;

use crate::arguments::Common;

/// Writes a line of the result. A reader that has gone, such as `head`, is no error.
pub fn out(text: impl AsRef<str>) {
    let _ = writeln!(std::io::stdout(), "{}", plain(text.as_ref()));
}

pub fn json(value: &impl Serialize) {
    let _ = writeln!(std::io::stdout(), "{:#}", serde_json::json!(value));
}

/// Writes a result as JSON under `--json`, and otherwise by `as_text`.
pub fn result(value: &impl Serialize, common: &Common, as_text: impl FnOnce()) {
    if common.json { json(value) } else { as_text() }
}

/// Writes a line that is no part of the result.
pub fn note(text: &str) {
    eprintln!("{}", plain(text));
}

/// Names and notes come from strangers, and must not be able to drive the terminal.
pub fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

fn verdict(tracking: &Tracking) -> String {
    let score = tracking.score.map(|score| format!(" {score:.1}")).unwrap_or_default();
    format!("{}{score}", word(&tracking.quality_gate_status))
}

pub fn runs(runs: &[Tracking]) {
    let width = runs.iter().map(|run| run.run_id.as_str().len()).fold("RUN".len(), usize::max);
    out(format!(
        "{:<width$}  {:<16}  {:<21}  {:<11}  COMPANY",
        "RUN", "REQUESTED (UTC)", "STATUS", "GATE"
    ));
    for run in runs {
        let requested = run.requested_at.format("%Y-%m-%d %H:%M");
        let (id, company) = (&run.run_id, &run.target_company);
        let (status, gate) = (word(&run.status), verdict(run));
        out(format!("{id:<width$}  {requested}  {status:<21}  {gate:<11}  {company}"));
    }
}

pub fn status(run: &Tracking) {
    let status = word(&run.status);
    out(format!("{} (run {}, {}): {status}\n", run.target_company, run.run_id, run.engine));
    run.pause.iter().for_each(|pause| out(format!("Paused: {pause}\n")));
    out(format!("{:<17} {:<8} {:<6} {:<10} NOTES", "AGENT", "STATUS", "OUTPUT", "CONFIDENCE"));
    for agent in &run.agents {
        let confidence =
            agent.confidence.map_or("-".to_owned(), |confidence| format!("{confidence:.2}"));
        let output = if agent.output_received { "yes" } else { "no" };
        let (name, status, notes) = (&agent.name, word(&agent.status), &agent.notes);
        out(format!("{name:<17} {status:<8} {output:<6} {confidence:<10} {notes}").trim_end());
    }
    out(format!("\nCritical path:   {}", word(&run.critical_path_status)));
    out(format!("Quality gate:    {}", verdict(run)));
    out(format!("Revisions:       {}", run.revision_count));
    out(format!("Claims rejected: {}", run.claims_rejected));
    out(format!("Escalated:       {}", if run.escalation_triggered { "yes" } else { "no" }));
    if run.usage.model_calls > 0 {
        out(format!("Models:          {}", usage(&run.usage)));
        for agent in run.agents.iter().filter(|agent| agent.usage.model_calls > 0) {
            out(format!("  {:<17} {}", agent.name, usage(&agent.usage)));
        }
    }
    out(format!("Conflicts:       {}", run.conflicts_identified.len()));
    run.conflicts_identified.iter().for_each(|conflict| out(format!("  - {conflict}")));
    if let Some(open) = &run.escalation {
        out(format!("\n{}", escalation(run, open)));
    }
    if let Some(done) = &run.done {
        done.caveats.iter().for_each(|caveat| out(format!("Caveat: {caveat}")));
        done.error.iter().for_each(|error| out(format!("Error: {error}")));
    }
}

pub fn usage(usage: &Usage) -> String {
    let Usage { model_calls, input_tokens, output_tokens, cost_usd, uncounted_calls, reserved_usd } =
        usage;
    let cost =
        cost_usd.map_or("cost unknown (see --prices)".to_owned(), |usd| format!("${usd:.4}"));
    let known =
        format!("{model_calls} calls, {input_tokens} tokens in, {output_tokens} out, {cost}");
    if *uncounted_calls == 0 {
        return known;
    }
    let bound = if *reserved_usd > 0.0 {
        format!(", at most ${reserved_usd:.4} more")
    } else {
        String::new()
    };
    format!(
        "{known}; tokens and cost unknown for {uncounted_calls} of the calls (reply lost, or without counts){bound}"
    )
}

pub fn escalation(run: &Tracking, open: &Escalation) -> String {
    let (company, id) = (&run.target_company, &run.run_id);
    let decide = format!("Decide with: briefwire resolve {id} {}", open.options(" | "));
    let waits = format!("The {} on {company} waits for a person.", describe(&run.workflow).noun);
    if open.questions.is_empty() {
        return plain(&format!("{waits} {}\n{decide}", diagnosis(open)));
    }
    let questions =
        String::from_iter(open.questions.iter().map(|it| format!("\n  {}: {}", it.id, it.text)));
    let details = String::from_iter(open.details.iter().map(|line| format!("{line}\n")));
    plain(&format!(
        "{details}{waits} These questions are open:{questions}\nAnswer with: briefwire answer {id}\nOr skip them: briefwire answer {id} --finish"
    ))
}

/// The failure, then its evidence and diagnosis.
pub fn diagnosis(open: &Escalation) -> String {
    let Diagnosis { state, affected, attempts, uncertainty, impact, resumes_at, .. } =
        &open.diagnosis;
    let choices = open.choices.iter().zip(1..).map(|(choice, n)| format!("{n}. {choice}"));
    let parts = [
        ("Evidence", open.details.clone()),
        ("Choices", choices.collect()),
        ("Attempts", attempts.clone()),
        ("State", vec![state.clone()]),
        ("Held up", vec![affected.join(", ")]),
        ("Unknown", vec![uncertainty.clone()]),
        ("Impact", vec![impact.clone()]),
        ("Advice", vec![open.diagnosis.advice()]),
        ("Resumes", vec![resumes_at.clone()]),
    ];
    let mut text = open.summary.clone();
    for (label, lines) in parts {
        for (line, at) in lines.iter().filter(|line| !line.is_empty()).zip(0..) {
            text += &format!("\n  {:<9} {line}", if at == 0 { label } else { "" });
        }
    }
    text
}

pub fn timeline(timeline: &Timeline) {
    let place = |task: &Option<TaskId>, attempt: Option<u32>| match (task, attempt) {
        (Some(task), Some(attempt)) => format!("{task} {attempt}"),
        (Some(task), None) => task.to_string(),
        (None, _) => "run".to_owned(),
    };
    let width =
        timeline.moments.iter().map(|it| place(&it.task, it.attempt).len()).fold(12, usize::max);
    out(format!("{:<19}  {:<width$}  WHAT", "WHEN (UTC)", "WHERE"));
    for moment in &timeline.moments {
        let (when, place) = (moment.at.format("%F %T"), place(&moment.task, moment.attempt));
        out(format!("{when}  {place:<width$}  {}", moment.text));
    }
    if timeline.incidents.is_empty() {
        out("\nNothing failed.");
    }
    for incident in &timeline.incidents {
        let (class, when) = (word(&incident.class).replace('_', " "), incident.at.format("%F %T"));
        let tried = Some(incident.tried.join("; ")).filter(|tried| !tried.is_empty());
        let worked = match incident.recovered {
            Some(true) => "yes",
            Some(false) => "no",
            None => "not yet",
        };
        out(format!("\nFailed: {} ({class}), at {when}", place(&incident.task, incident.attempt)));
        out(format!("  Why        {}", incident.cause));
        out(format!("  Tried      {}", tried.as_deref().unwrap_or("nothing")));
        out(format!("  Recovered  {worked}"));
    }
}

/// A run of a workflow that this program lacks cannot be read, and so is never asked about.
pub fn describe(workflow: &WorkflowName) -> Description {
    WORKFLOWS.get(workflow.as_str()).map(|it| it.description()).unwrap_or_default()
}
