//! The loop of every agent: ask, check the reply, and give the model one chance to repair it.
//!
//! A reply that is cut off or is not valid JSON is asked for again below this, in `briefwire-providers`
//! (`models.rs`). A task that fails gets its next attempt above this, in `briefwire-engine` (`failure.rs`).

use briefwire_domain::RejectedClaim;
use briefwire_protocol::FailureClass;
use briefwire_runtime::{Model, TaskError};
use briefwire_text::prose::estimate_tokens;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::ids::WithValidIds;
use crate::prompt::Prompt;

const REPAIR: &str = "Your last reply had the faults under <failed>. Give the whole reply again, \
    with each of them fixed or left out.";

/// The run's [`Model`], or a test's script.
pub trait LanguageModel: Sync {
    fn ask<T: JsonSchema + DeserializeOwned + Send>(
        &self,
        system: &str,
        user: &str,
    ) -> impl Future<Output = Result<T, TaskError>> + Send;

    fn input_budget(&self) -> usize;
}

impl LanguageModel for Model {
    async fn ask<T: JsonSchema + DeserializeOwned + Send>(
        &self,
        system: &str,
        user: &str,
    ) -> Result<T, TaskError> {
        Model::ask(self, system, user).await
    }

    fn input_budget(&self) -> usize {
        Model::input_budget(self)
    }
}

/// What is left of a reply after its check.
pub struct Checked<T> {
    pub output: T,
    pub rejected: Vec<RejectedClaim>,
    /// Of two replies, the one that is worth more stands.
    pub worth: usize,
}

/// Instructions, a prompt and a check, for replies of type `R`.
pub trait ModelAgent<R>: Send {
    type Output: Send + Sync;

    fn instructions(&self) -> &str;

    /// The first message, within `budget` tokens.
    fn prompt(&mut self, budget: usize) -> impl Future<Output = Result<String, TaskError>> + Send;

    fn check(
        &mut self,
        reply: R,
    ) -> impl Future<Output = Result<Checked<Self::Output>, TaskError>> + Send;

    /// The second message. None if the first reply will do.
    fn repair_prompt(
        &mut self,
        budget: usize,
        first: &Checked<Self::Output>,
    ) -> impl Future<Output = Result<Option<String>, TaskError>> + Send;
}

/// Asks once or twice, and gives the better result.
pub async fn run<R: JsonSchema + DeserializeOwned + Send, A: ModelAgent<R>>(
    model: &impl LanguageModel,
    agent: &mut A,
) -> Result<Checked<A::Output>, TaskError> {
    let instructions = agent.instructions().to_owned();
    let budget = budget(model, &instructions);
    let reply = ask(model, &instructions, &agent.prompt(budget).await?).await?;
    let first = agent.check(reply).await?;
    let Some(prompt) = agent.repair_prompt(budget, &first).await? else { return Ok(first) };
    match ask(model, &instructions, &prompt).await {
        Ok(reply) => {
            let second = agent.check(reply).await?;
            Ok(if second.worth >= first.worth { second } else { first })
        }
        // What stands of the first reply is worth more than another attempt at both.
        Err(TaskError::Failed(failure)) => {
            tracing::warn!("the repair failed: {}", failure.message);
            Ok(first)
        }
        Err(interrupted) => Err(interrupted),
    }
}

/// One call, as every agent makes it. A malformed id in the reply does not make it unreadable.
pub async fn ask<R: JsonSchema + DeserializeOwned + Send>(
    model: &impl LanguageModel,
    instructions: &str,
    prompt: &str,
) -> Result<R, TaskError> {
    model.ask(instructions, prompt).await.map(|WithValidIds(reply)| reply)
}

/// For a reply that lacks a part that it needs, with the first thing that its check rejected.
pub fn unusable(problem: &str, rejected: &[RejectedClaim]) -> TaskError {
    let cause = rejected.first().map(|first| format!(" ({})", first.detail)).unwrap_or_default();
    TaskError::new(FailureClass::InvalidOutput, format!("{problem}{cause}"))
}

/// The tokens that these instructions leave for a prompt.
pub fn budget(model: &impl LanguageModel, instructions: &str) -> usize {
    model.input_budget().saturating_sub(estimate_tokens(instructions))
}

/// An agent that keeps nothing between its calls. If its check rejects anything, it is shown why
/// and asked for the whole reply again.
pub struct SimpleAgent<'a, D, C> {
    pub instructions: &'a str,
    /// What closes the prompt.
    pub request: &'a str,
    /// Adds the data to the prompt.
    pub data: D,
    pub check: C,
}

impl<D: Fn(&mut Prompt) + Send, C: Send> SimpleAgent<'_, D, C> {
    pub async fn run<R, T>(mut self, model: &impl LanguageModel) -> Result<Checked<T>, TaskError>
    where
        R: JsonSchema + DeserializeOwned + Send,
        T: Send + Sync,
        C: Fn(R) -> Checked<T>,
    {
        run(model, &mut self).await
    }
}

impl<R: Send, T: Send + Sync, D, C> ModelAgent<R> for SimpleAgent<'_, D, C>
where
    D: Fn(&mut Prompt) + Send,
    C: Fn(R) -> Checked<T> + Send,
{
    type Output = T;

    fn instructions(&self) -> &str {
        self.instructions
    }

    async fn prompt(&mut self, budget: usize) -> Result<String, TaskError> {
        let mut prompt = Prompt::new(budget, self.request);
        (self.data)(&mut prompt);
        Ok(prompt.finish())
    }

    async fn check(&mut self, reply: R) -> Result<Checked<T>, TaskError> {
        Ok((self.check)(reply))
    }

    async fn repair_prompt(
        &mut self,
        budget: usize,
        first: &Checked<T>,
    ) -> Result<Option<String>, TaskError> {
        Ok((!first.rejected.is_empty()).then(|| {
            let mut prompt = Prompt::new(budget, self.request);
            prompt.ask_for_repair(budget / 7, &first.rejected, REPAIR);
            (self.data)(&mut prompt);
            prompt.finish()
        }))
    }
}

#[cfg(test)]
mod tests {
    use briefwire_domain::{Claim, Lines, SectionId, SourceType, Target, Topic};
    use briefwire_evidence::{Entry, Library};
    use futures::FutureExt;
    use serde_json::json;

    use super::*;
    use crate::Findings;

    const FACT: &str = "Quillon sells route planning.";

    /// It cites a finding by a label with a space, and an id that nobody has. Its repair is unusable.
    struct Careless;

    impl LanguageModel for Careless {
        async fn ask<T: DeserializeOwned>(&self, _: &str, user: &str) -> Result<T, TaskError> {
            if user.contains("Why it failed: no_such_id is not a claim") {
                return Err(TaskError::new(FailureClass::InvalidOutput, "cut"));
            }
            assert!(!user.contains("<failed>"), "{user}");
            let line = |id| json!({"claims": [id], "kind": "fact", "text": FACT});
            Ok(serde_json::from_value(json!({"sentences": [line("n 1"), line("no such id")]}))
                .unwrap())
        }

        fn input_budget(&self) -> usize {
            1_000
        }
    }

    #[test]
    fn a_bad_id_costs_only_its_statement_and_a_failed_repair_costs_nothing() {
        let entry = Entry::written("a", "Quillon", SourceType::Interview, &[(None, FACT.into())]);
        let quote = entry.evidence(entry.document.blocks.last().unwrap().span);
        let claim = Claim::fact("n_1".parse().unwrap(), Topic::Strategy, FACT, vec![quote]);
        let finding = briefwire_domain::Finding { claim, facts: Vec::new(), detail: None };
        let library =
            Library::wide(Target { name: "Quillon".into(), ..Target::default() }, vec![entry]);
        let empty: Findings = Findings::new(library.into(), "e", SectionId::Introduction);
        let check = |mut output: Lines| {
            let mut findings = empty.clone();
            findings.adopt(vec![finding.clone()], &mut output);
            Checked { output, rejected: findings.rejected, worth: 1 }
        };
        let agent = SimpleAgent { instructions: "", request: "", data: |_: &mut Prompt| {}, check };
        let Checked { output, rejected, .. } =
            agent.run(&Careless).now_or_never().unwrap().unwrap();
        let cited = Vec::from_iter(output.sentences.iter().map(|it| it.claims[0].as_str()));
        assert_eq!((cited, rejected.len()), (vec!["e1"], 1));
    }
}
