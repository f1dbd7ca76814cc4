//! The diagnosis that goes with an escalation.

use briefwire_protocol::{Agent, AgentStatus, Diagnosis, Escalation, EscalationReason, TaskId};

use super::Run;

/// An outage adds an attempt every few minutes.
const MAX_LISTED_ATTEMPTS: usize = 6;

impl Run {
    pub(crate) fn diagnosis(&self, agent: &Agent, reason: EscalationReason) -> Diagnosis {
        let task = TaskId::of(agent);
        let later = self.spec.plan.after(&task);
        let is_held = |other: &&Agent| *other == agent || later.contains(&TaskId::of(other));
        let endings = self.task(agent).map_or(&[][..], |state| &state.endings);
        let listed = &endings[endings.len().saturating_sub(MAX_LISTED_ATTEMPTS)..];
        let Advice { uncertainty, impact, recommendation, resumes_at } =
            advice(self.flow.is_critical(agent), reason);
        Diagnosis {
            state: self.describe(),
            affected: self.agents().into_iter().filter(is_held).map(|a| a.name.into()).collect(),
            attempts: listed.iter().map(|(n, ending)| format!("{task} {n}: {ending}")).collect(),
            uncertainty: uncertainty.to_owned(),
            impact: impact.replace("RESULT", self.noun()).replace("TASK", agent.slug),
            recommendation: recommendation
                .replace("ROLE", agent.role.as_str())
                .replace("RESULT", self.noun()),
            hint: hint(reason).map(|hint| hint.replace("ROLE", agent.role.as_str())),
            resumes_at: format!(
                "{}. Finished tasks are kept.",
                resumes_at.replace("TASK", agent.slug)
            ),
        }
    }

    fn describe(&self) -> String {
        use AgentStatus::*;
        let groups: [(&str, &[AgentStatus]); 6] = [
            ("Finished", &[Complete, Partial]),
            ("Assigned", &[Running]),
            ("Paused", &[Paused]),
            ("Blocked", &[Blocked]),
            ("Stopped", &[Stopped]),
            ("Not started", &[Pending]),
        ];
        let sentence = |(label, statuses): (&str, &[AgentStatus])| {
            let is_in = |agent: &&Agent| statuses.contains(&self.status_of(agent));
            let tasks: Vec<&str> =
                self.agents().into_iter().filter(is_in).map(|a| a.slug).collect();
            (!tasks.is_empty()).then(|| format!("{label}: {}.", tasks.join(", ")))
        };
        groups.into_iter().filter_map(sentence).collect::<Vec<_>>().join(" ")
    }
}

/// For a run whose log cannot be read, and so can take no decision.
pub fn unreadable_log(damage: &str) -> Escalation {
    let diagnosis = Diagnosis {
        state: "Unknown.".to_owned(),

        uncertainty: "What else in the broker's store is damaged.".to_owned(),
        impact: "The run cannot go on. Its inputs are kept as dead letters.".to_owned(),
        recommendation: "Ask the operator to restore a backup, or to delete the run.".to_owned(),
        resumes_at: "Where the backup left it.".to_owned(),
        ..Diagnosis::default()
    };
    let escalation =
        Escalation::new(EscalationReason::DamagedState, "The run's log cannot be read.");
    Escalation { details: vec![damage.to_owned()], diagnosis, ..escalation }
}

struct Advice {
    uncertainty: &'static str,
    impact: &'static str,
    recommendation: &'static str,
    resumes_at: &'static str,
}

fn advice(is_critical_analyst: bool, reason: EscalationReason) -> Advice {
    match reason {
        EscalationReason::AmbiguousCompany => Advice {
            uncertainty: "The registries cannot tell which company was meant.",
            impact: "A wrong choice gives a RESULT on another company.",
            recommendation: "Choose the company whose ticker or website you know.",
            resumes_at: "At research, on the chosen company",
        },
        EscalationReason::SearchDown => Advice {
            uncertainty: "How long the outage will last.",
            impact: "Without search the RESULT may lack recent news, reviews and earnings calls.",
            recommendation: "Wait, as the run resumes by itself. Proceed if the RESULT is urgent.",
            resumes_at: "At the paused tasks",
        },
        EscalationReason::ModelDown => Advice {
            uncertainty: "How long the outage will last.",
            impact: "The RESULT is late, and no worse. If the run fails at its limit, it can be resumed.",
            recommendation: "Nothing needs doing.",
            resumes_at: "At the paused tasks",
        },
        EscalationReason::CriticalAgentBlocked if is_critical_analyst => Advice {
            uncertainty: "Whether the cause has passed, and what the analyst would find.",
            impact: "The RESULT would have no TASK analysis, so it would not be fit for a board.",
            recommendation: "Fix the cause that the evidence names, then retry.",
            resumes_at: "At the blocked analysts on retry, and else at reconcile",
        },
        EscalationReason::CriticalAgentBlocked => Advice {
            uncertainty: "Whether the cause has passed.",
            impact: "No RESULT is delivered until this task succeeds.",
            recommendation: "Fix the cause that the evidence names, then retry.",
            resumes_at: "At TASK",
        },
        EscalationReason::MaterialConflict => Advice {
            uncertainty: "Which source is right. They are of equal rank, and sources are never counted as votes.",
            impact: "The RESULT's conclusions may rest on the wrong value.",
            recommendation: "Check the sources, then choose a side or supply the value. To proceed shows both as contested.",
            resumes_at: "At reconcile with a side or a value, and else at write",
        },
        EscalationReason::RevisionsExhausted => Advice {
            uncertainty: "Whether the sources hold what the gate asks for.",
            impact: "The RESULT would go out marked as needing review.",
            recommendation: "Proceed and review it by hand, unless the evidence names something that a retry could fix.",
            resumes_at: "At one more revision on retry, and else at publish",
        },
        EscalationReason::BelowQualityBar => Advice {
            uncertainty: "Whether other sources hold what the gate asks for.",
            impact: "The RESULT goes out marked as needing review.",
            recommendation: "Review it before it is presented, or run it again with more sources or a stronger model.",
            resumes_at: "It goes on at publish",
        },
        EscalationReason::NoProgress => Advice {
            uncertainty: "Whether the role's workers are down, or the task's message was lost.",
            impact: "No RESULT is delivered until a worker takes the task.",
            recommendation: "Ask the operator to start a worker of the role ROLE, and the run resumes by itself. If one is running, retry sends the task again.",
            resumes_at: "At TASK",
        },
        EscalationReason::RunDeadline => Advice {
            uncertainty: "How much longer the run would take.",
            impact: "To proceed has code finish a brief alone, with no further search or analysis by a model.",
            recommendation: "See the run's timeline for what was slow. Retry gives the run its time again.",
            resumes_at: "At the stopped tasks",
        },
        EscalationReason::DamagedState => Advice {
            uncertainty: "What else in the broker's store is damaged.",
            impact: "No RESULT is written from state that cannot be trusted.",
            recommendation: "Have the operator restore a backup and retry, or abort and start the run again.",
            resumes_at: "At research, with every journaled call reused",
        },
        EscalationReason::Questions => Advice {
            uncertainty: "What only the person who asked can know.",
            impact: "Each question that is skipped is a stated gap, and lowers the RESULT's confidence.",
            recommendation: "Answer the questions. To proceed skips what is still open.",
            resumes_at: "At TASK",
        },
        EscalationReason::DeliveryFailed => Advice {
            uncertainty: "If the last call got no answer, the document may exist all the same.",
            impact: "The RESULT is stored and complete. Only the copy is missing.",
            recommendation: "Download its Markdown file, and import that into Google Docs.",
            resumes_at: "It has ended",
        },
    }
}

/// How the advice is followed on the command line.
fn hint(reason: EscalationReason) -> Option<&'static str> {
    Some(match reason {
        EscalationReason::AmbiguousCompany => "A new run takes --ticker or --website.",
        EscalationReason::ModelDown => "`briefwire doctor` shows whether the model answers.",
        EscalationReason::NoProgress => "Start briefwire-ROLE, or `briefwire up`.",
        EscalationReason::RunDeadline => "`briefwire timeline` shows it.",
        EscalationReason::Questions => "Answer with `briefwire answer`.",
        EscalationReason::DeliveryFailed => "Get it with `briefwire export`.",
        _ => return None,
    })
}
