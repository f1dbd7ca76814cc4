//! A model that is down.

use chrono::TimeDelta;

use super::*;

impl World {
    /// Has each wake come on time, for as long as the run is paused.
    pub fn wait(mut self) -> Self {
        while let Some(due) = self.run().wakes_at().filter(|_| self.tracking().done.is_none()) {
            self.now = self.now.max(due);
            self = self.wake();
        }
        self
    }
}

#[test]
fn it_pauses_asks_nothing_and_uses_no_attempt_whatever_the_run_does_at_escalations() {
    let script = ["market", "team", "market", "team"].map(|task| (task, MODEL_DOWN));
    for mode in [OnEscalation::Wait, OnEscalation::Proceed, OnEscalation::Abort] {
        let paused = World::start("openai/m", mode, &script).settle().check("tell wake:5");
        let Tracking { status, escalation, pause, .. } = paused.tracking();
        assert_eq!((status, escalation), (RunStatus::Running, None));
        assert_eq!(pause.unwrap().until, DateTime::UNIX_EPOCH + TimeDelta::minutes(30));

        let world = paused.wait().check(&format!(
            "tell wake:5 market:Resumed wake:15 team:Resumed wake:35 market:Resumed team:Resumed {REST} Delivered"
        ));
        assert!(world.tracking().agents.iter().all(|agent| agent.attempt == 1));
        assert!(
            world.orders().iter().all(|it| it.previous_failure.is_none() && it.round == Some(1))
        );
    }
}

#[test]
fn code_does_not_stand_in_for_the_writer_or_the_gate() {
    let script =
        ["write", "write", "write", "evaluate", "evaluate", "evaluate"].map(|it| (it, MODEL_DOWN));
    let world = run(&script).wait();
    assert_eq!(world.done().status, RunStatus::Delivered);
    assert!(world.orders().iter().all(|order| !order.without_model));
}

#[test]
fn only_its_own_limit_ends_a_pause() {
    let tight = |spec: &mut Spec| {
        (spec.policy.run_deadline_seconds, spec.policy.max_transitions) = (60, 12)
    };
    let mut world = start_with(tight, &[("team", MODEL_DOWN); 100]).settle();
    while world.tracking().done.is_none() {
        let seconds = (world.run().wakes_at().unwrap() - world.now).num_seconds();
        world = world.look(seconds, 0, AttemptProgress::InLine).wake();
    }
    assert_eq!((world.done().status, world.now.timestamp()), (RunStatus::Failed, 1_801));
    assert!(world.done().error.unwrap().starts_with("the model was down for 30 minutes: it broke"));
    assert_eq!(world.story.iter().filter(|it| *it == "tell").count(), 1);
}

#[test]
fn time_with_no_orchestrator_does_not_count_against_the_limit() {
    let mut world = run(&[("team", MODEL_DOWN); 3]);
    world.now += TimeDelta::days(2);
    assert_eq!(world.wait().done().status, RunStatus::Delivered);
}

#[test]
fn its_notice_leaves_a_question_open() {
    let world = run(&[("financial", Fails(FailureClass::Settings)), ("team", MODEL_DOWN)]);
    assert_eq!(world.tracking().escalation.unwrap().reason, EscalationReason::CriticalAgentBlocked);
    world.wait().resolve(Action::Retry).check(&format!(
        "block:financial ask tell wake:5 team:Resumed financial:Person {REST} Delivered"
    ));
}

#[test]
fn search_and_the_model_come_back_each_in_its_own_time() {
    let search_down = ("market", Fails(FailureClass::Outage));
    let world = run(&[search_down, ("team", MODEL_DOWN), search_down]).wake();
    assert_eq!(world.tracking().escalation.unwrap().reason, EscalationReason::SearchDown);
    assert_eq!((world.tracking().pause, world.wait().done().status), (None, RunStatus::Delivered));
}

#[test]
fn a_run_that_is_told_not_to_wait_goes_on_with_a_gap() {
    start_with(|spec| spec.policy.outage_seconds = 0, &[("team", MODEL_DOWN); 2])
        .settle()
        .check(&format!("team:Retry block:team {REST} DeliveredWithCaveat"));
}
