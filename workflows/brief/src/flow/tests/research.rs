//! Ambiguous names, search outages and budgets.

use super::*;

const OUTAGE: Answer = Fails(FailureClass::Outage);

fn last_choice(world: &World) -> Option<Choice> {
    world.orders().into_iter().rev().find_map(|order| match &order.payload {
        Payload::Research(task) => task.choice.clone(),
        _ => None,
    })
}

#[test]
fn a_bare_ambiguous_name_waits_even_when_told_to_proceed() {
    let world = World::start("none", OnEscalation::Proceed, &[("research", Hesitates(false))]);
    let world = world.settle().decide(Action::Choose, Some(3)).decide(Action::Choose, None);
    assert_eq!(world.story, ["research", "ask"]);
    assert_eq!(world.tracking().escalation.unwrap().choices, ["Acme Inc", "Acme Ltd"]);
    let world = world.decide(Action::Choose, Some(2));
    assert!(matches!(last_choice(&world), Some(Choice::Company(it)) if it.name == "Acme Ltd"));
    assert_eq!(world.done().status, RunStatus::Delivered);
}

#[test]
fn with_documents_and_nobody_to_ask_only_the_documents_are_read() {
    let script = [("research", Hesitates(true))];
    let world = World::start("none", OnEscalation::Proceed, &script).settle();
    assert_eq!(last_choice(&world), Some(Choice::DocumentsOnly));
    assert!(world.done().caveats[0].contains("only the documents"));
}

#[test]
fn an_outage_pauses_the_run_uses_no_attempt_and_ends_by_itself() {
    let script = [("market", OUTAGE), ("team", OUTAGE), ("market", OUTAGE), ("market", OUTAGE)];
    let paused = run(&script).check("ask wake:5");
    assert_eq!(paused.tracking().status, RunStatus::Waiting);
    paused.wake().wake().wake().check(&format!(
        "ask wake:5 market:Resumed wake:10 market:Resumed wake:20 market:Resumed resume team:Resumed {REST} Delivered"
    ));
}

#[test]
fn a_run_that_is_told_to_proceed_outwaits_a_short_outage_and_no_bad_key() {
    let outwaited = |script: &[_]| unattended(script).wait();
    assert_eq!(outwaited(&[("team", OUTAGE); 4]).done().status, RunStatus::Delivered);
    let long = outwaited(&[("team", OUTAGE); 5]);
    assert_eq!((long.done().status, long.now.timestamp()), (RunStatus::DeliveredWithCaveat, 75));
    outwaited(&[("team", Fails(FailureClass::SearchRefused))])
        .check(&format!("tell unsearched team:Resumed {REST} DeliveredWithCaveat"));
}

#[test]
fn a_person_may_go_on_without_search() {
    let world = run(&[("team", OUTAGE)])
        .resolve(Action::Proceed)
        .check(&format!("ask wake:5 unsearched team:Resumed {REST} DeliveredWithCaveat"));
    assert!(world.orders()[6].without_search && !world.orders()[5].without_search);
    assert!(world.done().caveats[0].starts_with("The web was not searched"));
}

fn with_budget(script: &[(&'static str, Answer)]) -> World {
    start_with(|spec| spec.budget = Some(10.0), script).settle()
}

#[test]
fn allowances_share_out_what_is_left_of_the_budget() {
    let world = with_budget(&[("product", Spends(1.0, false)), ("write", Spends(7.0, false))]);
    let cents: Vec<f64> =
        world.orders().iter().map(|order| (order.allowance_usd.unwrap() * 100.0).round()).collect();
    assert_eq!(cents, [0., 120., 120., 120., 120., 120., 0., 765., 200., 0.]);
}

#[test]
fn a_run_at_its_budget_is_not_revised_and_says_so() {
    let revise = ("evaluate", Judges(Verdict::Revise, 6.0, "write"));
    let done = with_budget(&[("team", Spends(1.0, true)), revise])
        .check("reconcile write evaluate tell publish DeliveredWithCaveat")
        .done();
    assert!(done.caveats.last().unwrap().starts_with("The budget of $10 "));
    with_budget(&[("write", Spends(6.0, false)), revise]).check("reconcile write evaluate ask");
}
