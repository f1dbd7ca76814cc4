//! Deadlines, stalls, loops, damaged state and people's decisions.

use chrono::TimeDelta;

use super::*;

impl World {
    /// Has every agent answer but this one.
    fn settle_but(mut self, silent: &str) -> Self {
        while let Some(at) = self.open.iter().position(|order| order.task.as_str() != silent) {
            let order = self.open.remove(at).unwrap();
            self.send(delivery(&order, None));
        }
        self
    }

    /// Checks the run after `seconds`, with a timer that is `late` by some of them.
    pub fn look(mut self, seconds: i64, late: i64, seen: AttemptProgress) -> Self {
        self.now += TimeDelta::seconds(seconds);
        let sight = |order: &Order| AttemptStatus {
            task: order.task.clone(),
            attempt: order.attempt,
            seen,
        };
        let tasks = self.open.iter().map(sight).collect();
        self.send(Event::Checked { due: self.now - TimeDelta::seconds(late), tasks });
        self
    }

    fn past_its_deadline(self) -> Self {
        let due = self.now + TimeDelta::seconds(216);
        self.look(216, 0, AttemptProgress::Due(due))
    }

    fn escalation(&self) -> Escalation {
        self.tracking().escalation.unwrap()
    }
}

fn silent(task: &str) -> World {
    start_with(|_| {}, &[]).settle_but(task)
}

#[test]
fn a_late_task_is_simplified_once_and_then_is_a_gap() {
    let due = AttemptProgress::Due(DateTime::UNIX_EPOCH + TimeDelta::seconds(216));
    let world = silent("team").look(215, 0, due).check("").look(1, 0, due);
    let task: AnalysisTask = world.open[0].payload.read().unwrap();
    assert!(world.open[0].simplified && task.search_queries.len() == 1);
    let done = world
        .past_its_deadline()
        .settle()
        .check(&format!(
            "stop:team team:Simplified stop:team block:team {REST} DeliveredWithCaveat"
        ))
        .done();
    assert!(done.caveats[0].contains("no result within 216 s"), "{:?}", done.caveats);
}

#[test]
fn a_result_after_the_deadline_is_refused() {
    let world = silent("team");
    let late = delivery(&world.open[0], None);
    assert_eq!(world.past_its_deadline().admit(late), Admission::Stale);
}

#[test]
fn a_late_financial_analyst_escalates_with_the_whole_package() {
    let escalation = silent("financial").past_its_deadline().past_its_deadline().escalation();
    let Diagnosis { state, affected, attempts, resumes_at, .. } = &escalation.diagnosis;
    assert_eq!(
        state,
        "Finished: research, product, market, team, sentiment. Blocked: financial. \
         Not started: reconcile, write, evaluate, publish."
    );
    assert_eq!(affected[..2], ["FinancialAnalyst", "Reconciler"]);
    assert!(
        attempts.len() == 2 && attempts[1].starts_with("financial 2: FinancialAnalyst gave no")
    );
    assert!(resumes_at.contains("reconcile") && escalation.actions.contains(&Action::Supply));
}

#[test]
fn time_with_no_orchestrator_counts_against_no_deadline() {
    let due = AttemptProgress::Due(DateTime::UNIX_EPOCH + TimeDelta::seconds(216));
    let days = 3 * 24 * 3600;
    let world = silent("team").look(days, days - 36, due).look(19, 0, due).check("excuse");
    world.look(1, 0, due).check("excuse stop:team team:Simplified");
}

#[test]
fn a_task_in_a_moving_queue_has_no_deadline_yet() {
    silent("team").look(3600, 0, AttemptProgress::InLine).check("");
}

#[test]
fn a_task_that_no_worker_takes_is_escalated_and_resumes_by_itself() {
    let unserved = AttemptProgress::Unserved;
    let stalled = || silent("write").look(899, 0, unserved).look(1, 0, unserved);
    assert!(stalled().escalation().diagnosis.advice().contains("Start briefwire-synthesis"));
    stalled().settle().check("reconcile write ask resume evaluate publish Delivered");
    stalled()
        .resolve(Action::Retry)
        .check("reconcile write ask stop:write write:Person evaluate publish Delivered");
}

#[test]
fn past_the_runs_deadline_a_person_may_have_code_finish() {
    let overrun =
        || silent("team").look(24 * 3600, 0, AttemptProgress::InLine).check("stop:team ask");
    overrun().resolve(Action::Retry).check(&format!("stop:team ask team:Person {REST} Delivered"));
    let done = overrun().resolve(Action::Proceed).check(
        "stop:team ask hurry team:Person:code reconcile:code write:code evaluate:code publish:code DeliveredWithCaveat",
    );
    assert_eq!(done.done().caveats, [PAST_DEADLINE]);
}

#[test]
fn waiting_for_a_person_does_not_count_against_the_runs_deadline() {
    let mut world = run(&[("reconcile", Disputes)]);
    world.now += TimeDelta::days(30);
    world.send(Event::Resolved { message: "1".into(), decision: Action::Proceed.into() });
    world.look(36, 0, AttemptProgress::InLine).check("reconcile ask write");
}

#[test]
fn a_run_that_loops_is_ended_at_the_cap_on_transitions() {
    let endless =
        |spec: &mut Spec| (spec.policy.max_attempts, spec.policy.max_transitions) = (1000, 20);
    let world = start_with(endless, &[("team", DOWN); 100]).settle();
    assert_eq!((world.log.len(), world.open.len()), (20, 0));
    assert!(world.done().error.unwrap().contains("--max-transitions"));
}

#[test]
fn tasks_that_wait_for_each_other_are_refused() {
    let (research, team) = (TaskId::of(&RESEARCHER), TaskId::from(Area::Team));
    let world = start_with(|spec| drop(spec.plan.0.insert(research, vec![team])), &[]);
    assert_eq!(world.story, ["Failed"]);
    assert!(world.done().error.unwrap().ends_with("could start: research, team"));
}

#[test]
fn a_task_that_is_complete_without_output_has_the_run_rebuilt() {
    let mut world = silent("team");
    let Event::Delivered { delivery, .. } = &mut world.log[2].event else { panic!() };
    delivery.output = None;
    world.look(36, 0, AttemptProgress::InLine).settle().check(&format!(
        "stop:team rebuild research product market financial team sentiment {REST} Delivered"
    ));
}

#[test]
fn damage_that_a_rebuild_does_not_mend_goes_to_a_person() {
    let world = run(&[("write", Fails(FailureClass::State)); 2]);
    assert_eq!(world.escalation().reason, EscalationReason::DamagedState);
    assert_eq!(world.resolve(Action::Retry).done().status, RunStatus::Delivered);
}

#[test]
fn a_blocked_publisher_keeps_the_run_for_a_person() {
    run(&[("team", DOWN), ("team", DOWN), ("publish", DOWN), ("publish", DOWN)])
        .resolve(Action::Retry)
        .check(&format!(
            "team:Retry block:team {REST} publish:Retry block:publish ask publish:Person DeliveredWithCaveat"
        ));
}

#[test]
fn a_chosen_side_goes_to_the_reconciler_and_its_author_to_the_publisher() {
    let decision = Decision { choice: Some(2), by: Some("ops".into()), ..Action::Choose.into() };
    let world = run(&[("reconcile", Disputes)])
        .rule(decision)
        .check(&format!("reconcile ask {REST} Delivered"));
    let orders = world.orders();
    let reconcile: ReconcileTask = orders[7].payload.read().unwrap();
    let Payload::Publish(publish) = &orders[10].payload else { panic!() };
    let LoggedDecision { question, chosen, decision, .. } = &reconcile.rulings[0];
    assert_eq!((question.as_str(), chosen.as_deref()), ("Two revenues.", Some("It was 2.")));
    assert_eq!((decision.by.as_deref(), &publish.rulings), (Some("ops"), &reconcile.rulings));
}

#[test]
fn an_export_of_unknown_outcome_is_looked_up_and_its_failure_keeps_the_brief() {
    let exporting =
        |script: &[_]| start_with(|spec| spec.docs_folder = Some("f".into()), script).settle();
    let unknown = ("export", Fails(FailureClass::Unknown));
    let found = exporting(&[unknown]).check(&format!("{REST} export export:LookUp Delivered"));
    assert_eq!(found.done().document_url.as_deref(), Some("https://docs.example/1"));
    let lost = exporting(&[unknown; 2])
        .check(&format!("{REST} export export:LookUp block:export tell Delivered"))
        .done();
    assert_eq!((lost.artifacts.len(), lost.document_url), (1, None));
}

#[test]
fn the_next_timer_sends_what_a_check_decided_and_later_ones_do_not() {
    let world = silent("team").past_its_deadline();
    let woken =
        |seconds| world.admit(Event::Woken { due: world.now + TimeDelta::seconds(seconds) });
    assert_eq!(woken(30), Admission::Repeat(world.log.last().unwrap().clone()));
    assert_eq!(woken(60), Admission::Stale);
}
