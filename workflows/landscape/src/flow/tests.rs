use briefwire_engine::*;
use briefwire_protocol::{
    BlobRef, ChildOutcome, ChildReport, Company, OnEscalation, Parameters, RunId, Usage,
};
use chrono::DateTime;

use crate::LandscapeWorkflow;
use crate::types::LandscapeParameters;

struct Landscape(Vec<Entry>);

impl Landscape {
    fn of_two() -> Self {
        let companies = ["Alder", "Birch"].map(Company::named).into();
        let parameters =
            Parameters::new(&LandscapeParameters { companies, ..LandscapeParameters::default() });
        let plan = Plan::in_stages(LandscapeWorkflow.stages(&parameters));
        let mut spec =
            Spec::new(RunId::for_request("r1"), "Alder and Birch".into(), parameters, plan);
        spec.policy.on_escalation = OnEscalation::Proceed;
        let mut landscape = Self(Vec::new());
        landscape.tell(Event::Requested(spec.into()));
        landscape
    }

    fn run(&self) -> Run {
        Run::replay(&&LandscapeWorkflow, &self.0).unwrap().unwrap()
    }

    /// False if it is not logged.
    fn tell(&mut self, event: Event) -> bool {
        let Ok(Admission::New(entry)) =
            Run::admit(&&LandscapeWorkflow, &self.0, event, DateTime::UNIX_EPOCH)
        else {
            return false;
        };
        self.0.push(entry);
        true
    }
}

fn report(child: usize, resumptions: u32, model_calls: u64, in_outage: bool) -> Event {
    let found =
        ChildReport { paper: BlobRef::of(&[]), sources: BlobRef::of(&[]), rivals: Vec::new() };
    let report = ChildOutcome {
        run_id: RunId::for_request("brief"),
        reused: false,
        usage: Usage { model_calls, ..Usage::default() },
        delivered: Vec::new(),
        outcome: if in_outage { Err("the model was down".into()) } else { Ok(found) },
    };
    Event::Reported { child, report: report.into(), resumptions, in_outage }
}

#[test]
fn it_does_not_go_out_without_a_company_that_an_outage_cost_and_resumes_that_one_alone() {
    let mut landscape = Landscape::of_two();
    landscape.tell(report(0, 0, 10, false));
    landscape.tell(report(1, 0, 3, true));
    assert!(
        landscape.run().tracking().done.unwrap().error.unwrap().starts_with("not every company")
    );

    landscape.tell(retried("again", &landscape.run()));
    assert_eq!(Vec::from_iter(landscape.run().open_briefs().map(|(child, ..)| child)), [1]);
    assert!(!landscape.tell(report(1, 0, 3, true)), "a late copy of the failure");
    landscape.tell(report(1, 1, 10, false));
    assert_eq!(
        (landscape.run().open_orders().count(), landscape.run().tracking().usage.model_calls),
        (1, 20)
    );
}

#[test]
fn it_tells_of_an_outage_once_for_all_its_briefs() {
    let mut landscape = Landscape::of_two();
    let paused = || Event::BriefPaused { cause: "HTTP 503".into() };
    assert_eq!([landscape.tell(paused()), landscape.tell(paused())], [true, false]);
}

fn retried(message: &str, run: &Run) -> Event {
    Event::Retried { message: message.into(), by: None, policy: run.spec.policy.clone().into() }
}
