//! Resuming a run that has failed.

use chrono::TimeDelta;

use super::*;

const ANALYSTS: &str = "product market financial team sentiment";

/// What follows the failure.
fn resumed(mut failed: World) -> String {
    assert_eq!(failed.done().status, RunStatus::Failed);
    (failed.story, failed.script) = Default::default();
    failed.retry().story.join(" ")
}

#[test]
fn only_what_was_unfinished_is_ordered_again() {
    let past_the_limit = unattended(&[("write", MODEL_DOWN); 100]).wait();
    assert_eq!(resumed(past_the_limit), "reopen write:Resumed evaluate publish Delivered");
    assert_eq!(resumed(unattended(&[("publish", DOWN); 2])), "reopen publish:Person Delivered");
    assert_eq!(
        resumed(unattended(&[("product", Fails(FailureClass::Settings))])),
        format!(
            "reopen financial:Resumed market:Resumed product:Person sentiment:Resumed team:Resumed {REST} Delivered"
        )
    );
}

#[test]
fn a_gap_is_filled_unless_paid_work_rests_on_it() {
    let script = [("team", DOWN), ("team", DOWN), ("publish", DOWN), ("publish", DOWN)];
    assert_eq!(resumed(unattended(&script)), format!("reopen team:Person {REST} Delivered"));
    let paid = [&script[..], &[("write", SendsTokens(9))]].concat();
    assert_eq!(resumed(unattended(&paid)), "reopen publish:Person DeliveredWithCaveat");
}

#[test]
fn a_run_that_found_nothing_asks_its_sources_again() {
    let empty = unattended(&Area::ALL.map(|area| (area.slug(), FindsNothing)));
    assert_eq!(resumed(empty), format!("reopen research {ANALYSTS} {REST} Delivered"));
}

#[test]
fn a_run_at_the_cap_on_its_steps_goes_on_from_there() {
    let capped = start_with(|spec| spec.policy.max_transitions = 9, &[]).settle();
    assert_eq!(resumed(capped), "reopen evaluate publish Delivered");
}

#[test]
fn a_reply_that_is_unusable_again_is_asked_for_in_other_words() {
    let world = unattended(&[("reconcile", Fails(FailureClass::InvalidOutput)); 3]).retry();
    let told =
        Vec::from_iter(world.orders().into_iter().filter_map(|it| it.previous_failure.clone()));
    assert_eq!(told, ["it broke", "it broke (3 times now)"]);
}

#[test]
fn one_message_resumes_it_once_and_an_older_one_never() {
    let mut world = unattended(&[("publish", DOWN); 4]);
    let (before, after) = (world.now, world.now + TimeDelta::seconds(1));
    assert!(
        !world.run().is_resumed_by("first", before) && world.run().is_resumed_by("second", after)
    );
    let (again, old_end) =
        (retried("second", &world.run()), world.log.last().unwrap().event.clone());
    world.send(again.clone());
    let Admission::Repeat(resent) = world.admit(old_end) else { panic!() };
    assert!(resent.commands.iter().all(|command| !matches!(command, Command::Finish(_))));

    let world = world.settle();
    assert_eq!((world.done().status, world.done().resumptions), (RunStatus::Failed, 1));
    assert!(matches!(world.admit(again), Admission::Repeat(_)));
}

#[test]
fn a_run_that_was_cancelled_or_delivered_stays_so() {
    let mut cancelled = World::start("none", OnEscalation::Wait, &[]);
    cancelled.send(Event::Cancelled { by: None });
    for world in [cancelled, run(&[])] {
        assert_eq!(world.admit(retried("1", &world.run())), Admission::Stale);
    }
}

#[test]
fn the_next_attempt_reports_the_calls_of_one_that_was_stopped() {
    let mut world = unattended(&[("product", Fails(FailureClass::Settings))]);
    world.script = vec![("team", DOWN)];
    let world = world.retry();
    let team = world.orders().into_iter().filter(|order| order.task.as_str() == "team");
    assert_eq!(
        Vec::from_iter(team.map(|it| it.unreported_attempts.clone())),
        [vec![], vec![1], vec![]]
    );
}
