//! The agent whose reply is statements on claims that are already checked.

use briefwire_domain::{Argued, Claim, JudgeVerdict, RejectedClaim};
use briefwire_evidence::Checker;
use briefwire_runtime::TaskError;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::{Checked, Judge, LanguageModel, ModelAgent, Prompt, run};

const REPAIR: &str = "Your last reply had the faults under <failed>. Give the whole reply again, \
    with each of them fixed or left out.";

/// Code checks its reply and the judge reads it. If either rejects anything, the model is shown why
/// and asked for the whole reply again.
pub struct SimpleAgent<'a, T> {
    pub instructions: &'a str,
    /// What closes the prompt.
    pub request: &'a str,
    /// Adds the data to the prompt.
    pub data: &'a (dyn Fn(&mut Prompt) + Sync),
    /// Has the sources of `claims`, which are all that the reply may cite.
    pub checker: &'a Checker<'a>,
    pub claims: &'a [Claim],
    /// Removes what fails code's check, and says why.
    pub check: &'a (dyn Fn(&mut T) -> Vec<RejectedClaim> + Sync),
    /// Of what is left of a reply. Of two, the one that is worth more stands.
    pub worth: &'a (dyn Fn(&T) -> usize + Sync),
}

/// What is left of a reply, with the verdicts on it.
#[derive(Default)]
pub struct Judged<T> {
    pub output: T,
    pub rejected: Vec<RejectedClaim>,
    pub verdicts: Vec<JudgeVerdict>,
}

impl<T: Argued + JsonSchema + DeserializeOwned + Send + Sync> SimpleAgent<'_, T> {
    pub async fn run(self, model: &impl LanguageModel) -> Result<Judged<T>, TaskError> {
        let judge = Judge::new(model, self.checker.background(self.claims));
        let mut running = Running { agent: self, judge };
        let Checked { output, rejected, .. } = run(model, &mut running).await?;
        Ok(Judged { output, rejected, verdicts: running.judge.verdicts() })
    }
}

struct Running<'a, 'm, T, M> {
    agent: SimpleAgent<'a, T>,
    judge: Judge<'m, M>,
}

impl<T: Argued + Send + Sync, M: LanguageModel> ModelAgent<T> for Running<'_, '_, T, M> {
    type Output = T;

    fn instructions(&self) -> &str {
        self.agent.instructions
    }

    async fn prompt(&mut self, budget: usize) -> Result<String, TaskError> {
        let mut prompt = Prompt::new(budget, self.agent.request);
        (self.agent.data)(&mut prompt);
        Ok(prompt.finish())
    }

    async fn check(&mut self, mut output: T) -> Result<Checked<T>, TaskError> {
        let SimpleAgent { checker, claims, check, worth, .. } = self.agent;
        let mut rejected = check(&mut output);
        rejected.extend(self.judge.retain_statements(&mut output, checker, claims).await?);
        Ok(Checked { worth: worth(&output), output, rejected })
    }

    async fn repair_prompt(
        &mut self,
        budget: usize,
        first: &Checked<T>,
    ) -> Result<Option<String>, TaskError> {
        Ok(repair_prompt(budget, self.agent.request, &first.rejected, self.agent.data))
    }
}

/// Asks for a whole reply again. None if nothing was rejected.
pub fn repair_prompt(
    budget: usize,
    request: &str,
    rejected: &[RejectedClaim],
    data: impl Fn(&mut Prompt),
) -> Option<String> {
    (!rejected.is_empty()).then(|| {
        let mut prompt = Prompt::new(budget, request);
        prompt.ask_for_repair(budget / 7, rejected, REPAIR);
        data(&mut prompt);
        prompt.finish()
    })
}

#[cfg(test)]
mod tests {
    use briefwire_domain::{Lines, SourceType, Target, Topic};
    use briefwire_evidence::{CitedText, Entry, Library};
    use briefwire_protocol::FailureClass;
    use futures::FutureExt;
    use serde_json::json;

    use super::*;
    use crate::Ruling;

    const FACT: &str = "Quillon sells route planning.";
    const FALSE: &str = "Quillon buys route planning.";

    /// It cites a claim by a label with a space, and an id that nobody has. Its repair is unusable.
    struct Careless;

    impl LanguageModel for Careless {
        async fn ask<T: DeserializeOwned>(&self, _: &str, user: &str) -> Result<T, TaskError> {
            if user.contains("<failed>") {
                assert!(
                    user.contains("no_such_id is not a claim") && user.contains(FALSE),
                    "{user}"
                );
                return Err(TaskError::new(FailureClass::InvalidOutput, "cut"));
            }
            let line = |id, text| json!({"claims": [id], "kind": "fact", "text": text});
            let lines = [line("n 1", FACT), line("no such id", FACT), line("n 1", FALSE)];
            Ok(serde_json::from_value(json!({"sentences": lines})).unwrap())
        }

        async fn judge(&self, _: &[String], texts: &[CitedText]) -> Result<Vec<Ruling>, TaskError> {
            let ruling = |text: &CitedText| match text.passages[0].text == text.shown {
                true => Ruling::Supported(text.verdict("m", Vec::new())),
                false => Ruling::None,
            };
            Ok(texts.iter().map(ruling).collect())
        }

        fn input_budget(&self) -> usize {
            1_000
        }
    }

    #[test]
    fn a_bad_id_or_no_verdict_costs_only_its_statement_and_a_failed_repair_costs_nothing() {
        let entry = Entry::written("a", "Quillon", SourceType::Interview, &[(None, FACT.into())]);
        let quote = entry.evidence(entry.document.blocks.last().unwrap().span);
        let claims = &[Claim::fact("n_1".parse().unwrap(), Topic::Strategy, FACT, vec![quote])];
        let library =
            Library::new(Target { name: "Quillon".into(), ..Target::default() }, vec![entry]);
        let checker = &library.checker();
        let check = &|lines: &mut Lines| checker.retain_supported(lines, claims);
        let agent = SimpleAgent {
            instructions: "",
            request: "",
            data: &|_| {},
            checker,
            claims,
            check,
            worth: &|_| 1,
        };
        let Judged { output, rejected, verdicts } =
            agent.run(&Careless).now_or_never().unwrap().unwrap();
        let kept = Vec::from_iter(output.sentences.iter().map(|it| it.text.as_str()));
        assert_eq!((kept, rejected.len(), verdicts.len()), (vec![FACT], 2, 1));
    }
}
