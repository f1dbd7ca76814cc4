use super::*;

fn rerun(earlier: &World, from: &str) -> Result<World, RerunError> {
    let run = earlier.run();
    let inherited = Some(run.work_to_reuse(&earlier.log, from)?);
    let spec = Spec { inherited, ..run.spec().clone() };
    Ok(World::start_with(Event::Requested(spec.into()), &[]).settle())
}

fn tasks(world: &World) -> String {
    world.orders().iter().map(|order| order.task.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_rerun_does_its_step_and_what_needs_it() {
    let earlier = run(&[]);
    for (from, expected) in [
        ("analyse", "product market financial team sentiment reconcile write evaluate publish"),
        ("team", "team reconcile write evaluate publish"),
        ("write", "write evaluate publish"),
        ("publish", "publish"),
    ] {
        let world = rerun(&earlier, from).unwrap();
        assert_eq!((tasks(&world).as_str(), world.done().status), (expected, RunStatus::Delivered));
    }
}

#[test]
fn a_rerun_takes_the_best_draft_and_not_the_last() {
    let judged = |score| ("evaluate", Judges(Verdict::Fail, score, "write"));
    let earlier = run(&[judged(4.5), judged(3.0)]);
    let published = |world: &World| match &world.orders().last().unwrap().payload {
        Payload::Publish(task) => (task.draft.clone(), task.caveats.clone()),
        other => panic!("{other:?}"),
    };
    assert_eq!(published(&rerun(&earlier, "publish").unwrap()), published(&earlier));
}

#[test]
fn a_rerun_keeps_the_gap_of_a_blocked_analyst_unless_it_redoes_that_one() {
    let earlier = run(&[("team", DOWN), ("team", DOWN)]);
    assert_eq!(rerun(&earlier, "write").unwrap().done().caveats, earlier.done().caveats);
    assert_eq!(rerun(&earlier, "team").unwrap().done().status, RunStatus::Delivered);
}

#[test]
fn a_rerun_cannot_start_past_what_was_finished() {
    let waiting = run(&[("reconcile", Disputes)]);
    let error = |from| rerun(&waiting, from).err().unwrap().to_string();
    assert!(error("publish").contains("did not finish write"));
    assert!(error("wirte").contains("is not a step"));
}

#[test]
fn the_timeline_says_what_was_tried_and_whether_it_worked() {
    let world = run(&[("market", DOWN), ("team", DOWN), ("team", DOWN)]);
    let incidents = timeline(&world.run(), &world.log).incidents;
    let told =
        |it: &Incident| (it.task.clone().unwrap().to_string(), it.tried.join("; "), it.recovered);
    assert_eq!(
        incidents.iter().map(told).collect::<Vec<_>>(),
        [
            ("market".into(), "tried again".into(), Some(true)),
            ("team".into(), "tried again".into(), Some(false)),
            ("team".into(), "blocked".into(), Some(false)),
        ]
    );
}
