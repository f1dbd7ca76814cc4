//! What a recommendation must be read with, and how confident it may be.

use briefwire_domain::{Conflict, Resolution};
use briefwire_protocol::Report;
use briefwire_writing::wording::{counted, stopped};

use crate::arithmetic;
use crate::types::{Application, Origin, Writing};

const MOST: f64 = 95.0;
const FOR_A_FAILURE: f64 = 15.0;
const FOR_A_CAVEAT: f64 = 5.0;
/// If all questions are unanswered; and again if all amounts are assumed.
const FOR_A_WHOLE_SHARE: f64 = 20.0;

pub const CEILING_RULE: &str = "Code limits the confidence to 95%, less 15 points for each framework that failed, 5 for \
    each with a caveat, and up to 20 each for the share of questions that are unanswered and of amounts that are assumed.";

pub struct Doubts {
    pub caveats: Vec<String>,
    /// In percent.
    pub ceiling: u8,
}

/// `grounding` is the brief or strategy analysis that the decision draws on.
pub fn of(
    writing: &Writing,
    applications: &[Application],
    conflicts: &[Conflict],
    grounding: Option<&Report>,
) -> Doubts {
    let own = applications
        .iter()
        .filter_map(|it| Some(format!("{}: {}", it.title, stopped(it.caveat.as_ref()?))));
    let own: Vec<String> = own.collect();
    let exchanges = &writing.case.exchanges;
    let unanswered = exchanges.iter().filter(|it| it.response.text().is_none()).count();
    let origins = applications.iter().flat_map(|it| {
        Vec::from_iter(
            arithmetic::inputs(&mut it.analysis.clone()).iter().map(|input| input.amount.origin),
        )
    });
    let origins: Vec<Origin> = origins.collect();
    let assumed = origins.iter().filter(|it| **it == Origin::Assumption).count();
    let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
    let ceiling = MOST
        - FOR_A_FAILURE * writing.failures.len() as f64
        - FOR_A_CAVEAT * own.len() as f64
        - FOR_A_WHOLE_SHARE * (share(unanswered, exchanges.len()) + share(assumed, origins.len()));

    let mut caveats = [writing.failures.clone(), own].concat();
    caveats.extend((unanswered > 0).then(|| {
        format!("{unanswered} of {} went unanswered.", counted(exchanges.len(), "question"))
    }));
    let amounts = counted(origins.len(), "amount");
    let caveat = format!("The model assumed {assumed} of the {amounts} in the calculations.");
    caveats.extend((assumed > 0).then_some(caveat));
    let contested = conflicts.iter().filter(|it| it.resolution == Resolution::Contested);
    caveats.extend(contested.map(|it| format!("It draws on a contested point. {}", it.note)));
    if let Some(Report { caveats: earlier, company, description, .. }) = grounding {
        let noun = description.noun;
        caveats.extend(earlier.iter().map(|it| format!("From the {noun} on {company}: {it}")));
    }
    Doubts { caveats, ceiling: ceiling.round() as u8 }
}
