//! Each agent's order, built from what the run has so far.

use briefwire_domain::Choice;
use briefwire_protocol::{
    Agent, AgentStatus, BlobRef, EVALUATOR, EXPORTER, EvaluationTask, ExportTask, Fields,
    PUBLISHER, Payload, PublishTask, RECONCILER, RESEARCHER, ResearchTask, RevisionInstruction,
    TaskId, WRITER,
};

use super::{Cause, Command, Order, Run};
use crate::Step;

impl Step {
    pub fn order_research(&mut self, choice: Option<Choice>) {
        let request = self.run.spec.request.clone();
        let presume_internal = self.run.flow.presumes_documents_internal();
        let payload = Payload::Research(ResearchTask { request, choice, presume_internal });
        self.order(&RESEARCHER, Cause::Ready, Some(payload));
    }

    pub fn order_reconciling(&mut self) {
        self.order_task(&RECONCILER, Cause::Ready);
    }

    pub fn order_writing(&mut self, cause: Cause) {
        // The writer's own instructions wait until the revised analysts are done.
        let revises = cause == Cause::Ready && self.run.may_revise(&WRITER);
        self.order_task(&WRITER, if revises { Cause::Revision } else { cause });
    }

    pub fn order_evaluation(&mut self) {
        let inputs = self.run.full_dossier().zip(self.run.draft());
        let workflow = self.run.spec.parameters.workflow.clone();
        let task = inputs.map(|(dossier, draft)| EvaluationTask { dossier, draft, workflow });
        self.order(&EVALUATOR, Cause::Ready, task.map(Payload::Evaluate));
    }

    pub fn order_publishing(&mut self) {
        self.order_task(&PUBLISHER, Cause::Ready);
    }

    pub fn order_task(&mut self, agent: &Agent, cause: Cause) {
        match agent {
            _ if *agent == RESEARCHER => self.order_research(None),
            _ if *agent == EVALUATOR => self.order_evaluation(),
            _ => self.order(agent, cause, self.run.flow.payload(&self.run, agent)),
        }
    }

    /// Orders those of a stage that have not begun. True if all have delivered or been given up.
    pub fn complete(&mut self, stage: &[&Agent]) -> bool {
        for agent in stage {
            if self.run.status_of(agent) == AgentStatus::Pending && self.run.is_at_work() {
                self.order_task(agent, Cause::Ready);
            }
        }
        self.run.is_at_work() && stage.iter().all(|agent| self.run.is_settled(agent))
    }

    pub fn order_export(&mut self, folder: String) {
        let company_name = self.run.spec.company_name.clone();
        let (artifacts, workflow) =
            (self.run.artifacts(), self.run.spec.parameters.workflow.clone());
        let task = ExportTask { company_name, folder, artifacts, workflow };
        self.order(&EXPORTER, Cause::Ready, Some(Payload::Export(task)));
    }

    pub fn order(&mut self, agent: &Agent, cause: Cause, payload: Option<Payload>) {
        let Some(payload) = payload else {
            return self.rebuild(format!("the run's log lacks what {} needs", agent.name));
        };
        let last = self.run.task(agent).map(|state| &state.order);
        let order = Order {
            task: TaskId::of(agent),
            attempt: last.map_or(1, |last| last.attempt + 1),
            round: Some(last.map_or(1, |last| last.round.unwrap_or(last.attempt) + 1)),
            cause,
            payload,
            instructions: self.run.instructions_for(agent),
            previous_failure: None,
            without_model: false,
            without_search: false,
            allowance_usd: None,
            simplified: false,
            unreported_attempts: Vec::new(),
        };
        self.assign(order);
    }

    /// Sends an order under the run's present budget, deadline and state of search.
    pub fn assign(&mut self, order: Order) {
        let allowance_usd = self.run.allowance(&order);
        let without_search = self.run.search_given_up.is_some() || self.run.is_past_deadline;
        let without_model = order.without_model || self.run.is_past_deadline;
        let earlier = self.run.tasks.get(&order.task);
        let unreported_attempts = earlier.map(|it| it.unreported.clone()).unwrap_or_default();
        let order =
            Order { allowance_usd, without_search, without_model, unreported_attempts, ..order };
        self.emit(Command::Assign(order.into()));
    }
}

impl Run {
    /// It has not ended, and waits for no person.
    pub fn is_at_work(&self) -> bool {
        !self.waiting && self.done.is_none()
    }

    /// For the best draft.
    pub fn publish_task(&self) -> Option<PublishTask> {
        let best = self.best.clone()?;
        Some(PublishTask {
            evaluation: Some(best.evaluation),
            ..self.publish_unscored(best.dossier, best.draft)
        })
    }

    /// For a workflow with no gate.
    pub fn publish_unscored(&self, dossier: BlobRef, draft: BlobRef) -> PublishTask {
        PublishTask {
            caveats: self.final_caveats(),
            dossier,
            draft,
            evaluation: None,
            usage: self.usage,
            usage_by_agent: self.usage_by_agent(),
            rulings: self.rulings.clone(),
            own: Fields::new(),
            workflow: self.spec.parameters.workflow.clone(),
        }
    }

    /// What the gate last asked of an agent.
    pub(crate) fn instructions_for(&self, agent: &Agent) -> Vec<RevisionInstruction> {
        let all =
            self.evaluation().into_iter().flat_map(|evaluation| &evaluation.revision_instructions);
        all.filter(|instruction| instruction.task.as_str() == agent.slug).cloned().collect()
    }
}
