//! Each agent's order, built from what the run has so far.

use briefwire_schemas::{
    Action, Agent, AnalysisTask, Area, Choice, EVALUATOR, EXPORTER, EscalationReason,
    EvaluationTask, ExportTask, Gap, Output, PUBLISHER, Payload, PublishTask, RECONCILER,
    RESEARCHER, ReconcileTask, ResearchTask, RevisionInstruction, Ruling, TaskId, WRITER,
    WriteTask,
};

use super::step::Step;
use super::{Cause, Command, Order, Run, queries};
use crate::plan::Plan;

/// What each task of a brief needs.
pub fn plan() -> Plan {
    let analysts = Area::ALL.map(Area::agent);
    let later: [(&Agent, &[&Agent]); 6] = [
        (&RESEARCHER, &[]),
        (&RECONCILER, &analysts),
        (&WRITER, &[&RECONCILER]),
        (&EVALUATOR, &[&WRITER]),
        (&PUBLISHER, &[&EVALUATOR]),
        (&EXPORTER, &[&PUBLISHER]),
    ];
    let ids = |agents: &[&Agent]| agents.iter().map(|agent| TaskId::of(agent)).collect();
    let first = analysts.map(|agent| (TaskId::of(agent), ids(&[&RESEARCHER])));
    Plan(
        later
            .map(|(agent, needs)| (TaskId::of(agent), ids(needs)))
            .into_iter()
            .chain(first)
            .collect(),
    )
}

impl Step {
    pub fn order_research(&mut self, choice: Option<Choice>) {
        let request = self.run.spec.request.clone();
        let payload = Payload::Research(ResearchTask { request, choice });
        self.order(&RESEARCHER, Cause::Ready, Some(payload));
    }

    pub fn order_analysis(&mut self, area: Area, cause: Cause) {
        let company_name = self.run.spec.company_name.clone();
        let search_queries = queries::of(area, &company_name, cause == Cause::FullRetry);
        let previous = self.run.reports().remove(&area);
        let task = self.run.dossier().map(|dossier| AnalysisTask {
            area,
            company_name,
            search_queries,
            dossier,
            previous,
        });
        self.order(area.agent(), cause, task.map(Payload::Analyse));
    }

    pub fn order_reconciling(&mut self) {
        let gaps = self
            .run
            .missing_areas()
            .map(|(area, reason)| Gap { section: area.section(), reason })
            .collect();
        let settles_a_fact = |ruling: &&Ruling| {
            matches!(ruling.decision.action, Action::Choose | Action::Supply)
                && ruling.reason != EscalationReason::AmbiguousCompany
        };
        let task = self.run.dossier().map(|dossier| ReconcileTask {
            dossier,
            reports: self.run.reports(),
            gaps,
            rulings: self.run.rulings.iter().filter(settles_a_fact).cloned().collect(),
        });
        self.order(&RECONCILER, Cause::Ready, task.map(Payload::Reconcile));
    }

    pub fn order_writing(&mut self, cause: Cause) {
        let task = match (self.run.full_dossier(), self.run.output(&RECONCILER)) {
            (Some(dossier), Some(Output::Ledger { ledger, .. })) => {
                Some(WriteTask { dossier, ledger: ledger.clone(), previous: self.run.draft() })
            }
            _ => None,
        };
        // The writer's own instructions wait until the revised analysts are done.
        let revises = cause == Cause::Ready && self.run.may_revise(&WRITER);
        self.order(
            &WRITER,
            if revises { Cause::Revision } else { cause },
            task.map(Payload::Write),
        );
    }

    pub fn order_evaluation(&mut self) {
        let task = self
            .run
            .full_dossier()
            .zip(self.run.draft())
            .map(|(dossier, draft)| EvaluationTask { dossier, draft });
        self.order(&EVALUATOR, Cause::Ready, task.map(Payload::Evaluate));
    }

    pub fn order_publishing(&mut self) {
        let task = self.run.best.clone().map(|best| PublishTask {
            caveats: self.run.final_caveats(),
            dossier: best.dossier,
            draft: best.draft,
            reports: best.reports,
            evaluation: best.evaluation,
            usage: self.run.usage,
            usage_by_agent: self.run.usage_by_agent(),
            rulings: self.run.rulings.clone(),
        });
        self.order(&PUBLISHER, Cause::Ready, task.map(Payload::Publish));
    }

    pub fn order_export(&mut self, folder: String) {
        let company_name = self.run.spec.company_name.clone();
        let task = ExportTask { company_name, folder, artifacts: self.run.artifacts() };
        self.order(&EXPORTER, Cause::Ready, Some(Payload::Export(task)));
    }

    pub fn order(&mut self, agent: &Agent, cause: Cause, payload: Option<Payload>) {
        let Some(payload) = payload else {
            return self.rebuild(format!("the run's log lacks what {} needs", agent.name));
        };
        let order = Order {
            task: TaskId::of(agent),
            attempt: self.run.task(agent).map_or(1, |state| state.order.attempt + 1),
            cause,
            payload,
            instructions: self.run.instructions_for(agent),
            previous_failure: None,
            without_model: false,
            without_search: false,
            allowance_usd: None,
            simplified: false,
        };
        self.assign(order);
    }

    /// Sends an order under the run's present budget, deadline and state of search.
    pub fn assign(&mut self, order: Order) {
        let allowance_usd = self.run.allowance(&order);
        let without_search = self.run.search_given_up.is_some() || self.run.hurried;
        let without_model = order.without_model || self.run.hurried;
        let order = Order { allowance_usd, without_search, without_model, ..order };
        self.emit(Command::Assign(order.into()));
    }
}

impl Run {
    /// What the gate last asked of an agent.
    pub(super) fn instructions_for(&self, agent: &Agent) -> Vec<RevisionInstruction> {
        let all =
            self.evaluation().into_iter().flat_map(|evaluation| &evaluation.revision_instructions);
        all.filter(|instruction| instruction.task.as_str() == agent.slug).cloned().collect()
    }
}
