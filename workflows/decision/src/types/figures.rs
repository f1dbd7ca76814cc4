//! The shapes that hold figures, and what code works out from them.
//!
//! No figure is dropped by the check, as that would change a sum unseen. It is relabelled instead.

use briefwire_domain::{ClaimId, Point, argument, judgement, records, scales};

use super::Level;

scales! {
    Origin { Given, Assumption }
    FlowKind { Cost, Benefit }
    Frequency { Once, Monthly, Yearly }
    Met { Yes, No, Unknown }
    /// What settles which of the next outcomes follows.
    Fork { Chance, Choice }
}

records! {
    pub struct Amount {
        /// The claim that states this very number, if one does.
        pub claims: Vec<ClaimId>,
        pub value: f64,
        pub origin: Origin,
    }

    pub struct CostBenefit {
        /// An ISO code, such as USD.
        pub currency: String,
        /// In percent a year.
        pub discount_rate: Amount,
        /// How many whole years are counted.
        pub years: Amount,
        /// Each against doing nothing, which is not listed.
        pub options: Vec<Project>,
        /// What matters and has no price.
        pub intangibles: Vec<Point>,
    }

    pub struct Project {
        pub option: String,
        pub flows: Vec<CashFlow>,
    }

    pub struct CashFlow {
        pub name: String,
        pub kind: FlowKind,
        /// Positive, for one payment and one unit.
        pub amount: Amount,
        /// How many slots or other units, if the amount is for each. Otherwise null.
        pub units: Option<Amount>,
        pub frequency: Frequency,
        /// 0 is today, and only for a payment that is made once.
        pub first_year: u32,
        pub last_year: u32,
    }

    pub struct WeightedMatrix {
        pub options: Vec<String>,
        pub criteria: Vec<Objective>,
    }

    pub struct Objective {
        pub name: String,
        /// On any scale, the same for all.
        pub weight: Amount,
        /// Why the options score as they do, without the scores.
        pub reason: Option<Point>,
        /// From 0 to 10, one for each option in their order. More is better.
        pub scores: Vec<u8>,
    }

    pub struct KepnerTregoe {
        pub options: Vec<String>,
        pub musts: Vec<Must>,
        pub wants: Vec<Objective>,
        pub adverse_consequences: Vec<Consequence>,
    }

    pub struct Must {
        pub name: String,
        pub reason: Option<Point>,
        /// One for each option in their order.
        pub met: Vec<Met>,
    }

    pub struct Consequence {
        pub claims: Vec<ClaimId>,
        pub option: String,
        pub text: String,
        pub probability: Level,
        pub seriousness: Level,
    }

    pub struct DecisionTree {
        /// An ISO code, such as USD.
        pub currency: String,
        pub options: Vec<Branch>,
        /// What the tree leaves out.
        pub considerations: Vec<Point>,
    }

    pub struct Branch {
        pub option: String,
        /// Paid whatever happens, and not counted again in a payoff.
        pub cost: Amount,
        /// Empty if nothing follows.
        pub outcomes: Vec<Event>,
    }

    pub struct Event {
        pub name: String,
        /// In percent. Those of one option add up to 100.
        pub probability: Amount,
        /// Negative for a loss. What `next` pays comes on top.
        pub payoff: Amount,
        pub fork: Fork,
        /// Usually empty.
        pub next: Vec<Ending>,
    }

    pub struct Ending {
        pub name: String,
        /// In percent. Null after a choice.
        pub probability: Option<Amount>,
        pub payoff: Amount,
    }

    #[serde(tag = "of", rename_all = "snake_case")]
    pub enum Workings {
        CashFlows { options: Vec<Appraisal> },
        Scores(Scoring),
        Tree { options: Vec<Expectation> },
    }

    pub struct Appraisal {
        pub option: String,
        /// From year 0. A year's payments count at its end.
        pub net_by_year: Vec<f64>,
        pub present_benefits: f64,
        pub present_costs: f64,
        pub net_present_value: f64,
        /// Undiscounted. Null if it does not pay back in the years that are counted.
        pub payback_years: Option<f64>,
    }

    pub struct Scoring {
        /// In percent, for each criterion.
        pub weights: Vec<f64>,
        /// From 0 to 10, for each option. Null for one that fails a must.
        pub totals: Vec<Option<f64>>,
        /// More than one in a tie.
        pub leaders: Vec<String>,
        /// The smallest change first.
        pub flips: Vec<Flip>,
    }

    /// The weight at which the leader loses its lead, while the other weights keep their proportions.
    pub struct Flip {
        pub criterion: String,
        pub from: f64,
        pub to: f64,
        pub new_leader: String,
    }

    /// After the option's cost, and with each later choice made well.
    pub struct Expectation {
        pub option: String,
        pub expected_value: f64,
        pub worst: f64,
        pub best: f64,
    }
}

argument!(CostBenefit: intangibles);
argument!(WeightedMatrix: criteria);
argument!(Objective: reason);
argument!(KepnerTregoe: musts, wants, adverse_consequences);
argument!(Must: reason);
judgement!(Consequence: text);
argument!(DecisionTree: considerations);
