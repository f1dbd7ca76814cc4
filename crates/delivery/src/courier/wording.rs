//! A notice as a chat message. What to do comes before the evidence, as a long one is cut.

use briefwire_domain::word;
use briefwire_protocol::{Changes, Done, Escalation, EscalationReason, News, Notice, RunId};
use briefwire_providers::ErrorKind;

/// A user has the `console` and its links, where the operator has commands.
pub fn of(Notice { company, news, .. }: &Notice, noun: &str, console: Option<&str>) -> String {
    let (run, company) = (news.run_id(), company.as_deref().unwrap_or_default());
    let brief = format!("The {noun} on {company} (run {run})");
    let link = console.map(|console| format!("{console}/runs/{run}"));
    let lines = match news {
        News::Done(done) => result(&brief, done, link),
        News::Escalation { escalation, .. } => escalated(&brief, run, escalation, link),
        News::Changed(changes) => changed(company, changes, console),
        News::Attention { owner, reason, .. } => {
            let whose = owner.as_ref().map(|name| format!(" of the user {name}"));
            let why = reason.map_or("it has failed".to_owned(), |it| word(&it).replace('_', " "));
            vec![format!("Run {run}{} needs attention: {why}.", whose.unwrap_or_default())]
        }
    };
    lines.join("\n")
}

/// Why a notice did not arrive, in none of the receiver's words.
pub fn failure(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Gone => "wants no more messages; choose another address",
        ErrorKind::Forbidden => "is at an address that is not public; choose another",
        ErrorKind::Unknown => "may or may not have taken it",
        ErrorKind::Unavailable | ErrorKind::TimedOut | ErrorKind::Throttled => "did not answer",
        ErrorKind::Store => "was not called, as the broker did not answer",
        _ => "refused it; check the address",
    }
}

fn changed(company: &str, found: &Changes, console: Option<&str>) -> Vec<String> {
    let Changes { before, after, changes, .. } = found;
    let lead = [
        format!("Something has changed at {company}."),
        match console {
            Some(console) => format!("See all at {console}/watchlist"),
            None => format!("See all with: briefwire diff {before} {after}"),
        },
    ];
    let summaries = changes.iter().map(|change| format!("- {}", change.summary));
    lead.into_iter()
        .chain(summaries)
        .chain(changes.iter().flat_map(|change| change.quotes()))
        .collect()
}

fn result(brief: &str, done: &Done, link: Option<String>) -> Vec<String> {
    if let Some(error) = &done.error {
        return vec![format!("{brief} was not written: {error}")];
    }
    let score = done.verdict.zip(done.score);
    let score = score.map(|(verdict, score)| format!(": {verdict}, {score:.1} out of 10"));
    let mut lines = vec![format!("{brief} is ready{}.", score.unwrap_or_default())];
    lines.extend(done.document_url.clone());
    lines.push(match link {
        Some(link) => format!("Read it at {link}/result"),
        None => format!("Get it with: briefwire export {} --out DIR", done.run_id),
    });
    lines.extend(done.caveats.iter().map(|caveat| format!("Caveat: {caveat}")));
    lines
}

fn escalated(
    brief: &str,
    run: &RunId,
    escalation: &Escalation,
    link: Option<String>,
) -> Vec<String> {
    use EscalationReason::*;
    let Escalation { reason, summary, details, diagnosis, choices, actions, .. } = escalation;
    let (impact, advice) =
        (format!("Impact: {}", diagnosis.impact), format!("Advice: {}", diagnosis.advice()));
    let mut lines = match reason {
        // Nothing can be decided, and a person has something to do all the same.
        BelowQualityBar | DamagedState | DeliveryFailed if actions.is_empty() => {
            vec![format!("{brief} needs attention. {summary}"), impact, advice]
        }
        _ if actions.is_empty() => vec![format!("{brief} does not wait for a person. {summary}")],
        SearchDown => {
            vec![format!("{brief} is paused, and needs no answer. {summary}"), impact]
        }
        _ => {
            let mut lines = vec![format!("{brief} waits for a person. {summary}")];
            if let Some(link) = link {
                lines.push(format!("Reply at {link}"));
            } else {
                if !escalation.questions.is_empty() {
                    lines.push(format!("Answer with: briefwire answer {run}"));
                }
                let options = escalation.options(" | ");
                lines.push(format!("Decide with: briefwire resolve {run} {options}"));
            }
            let choices = choices.iter().zip(1..).map(|(choice, n)| format!("{n}. {choice}"));
            lines.into_iter().chain([impact, advice]).chain(choices).collect()
        }
    };
    lines.extend(details.iter().map(|detail| format!("Evidence: {detail}")));
    lines
}

#[cfg(test)]
mod tests {
    use briefwire_protocol::Action;

    use super::*;

    fn post(reason: EscalationReason, actions: &[Action]) -> String {
        let mut escalation = Escalation::new(reason, "Something happened.");
        escalation.actions = actions.to_vec();
        escalation.diagnosis.recommendation = "Choose a side.".to_owned();
        escalated("The brief", &RunId::for_request("r1"), &escalation, None).join("\n")
    }

    #[test]
    fn only_a_run_that_cannot_go_on_by_itself_asks_for_a_reply() {
        use EscalationReason::*;
        let asks = |post: String| {
            ["waits for", "briefwire resolve", "Choose a side"].map(|words| post.contains(words))
        };
        assert_eq!(asks(post(MaterialConflict, &[Action::Proceed])), [true; 3]);
        assert_eq!(asks(post(MaterialConflict, &[])), [false; 3]);
        assert_eq!(asks(post(SearchDown, &[Action::Retry, Action::Proceed])), [false; 3]);
    }
}
