//! Each framework's own output. Those with arithmetic are in `figures`.

use briefwire_domain::{Argued, ClaimId, Point, Statement, argument, judgement, records, scales};

use super::{CostBenefit, DecisionTree, KepnerTregoe, WeightedMatrix};

scales! {
    Level { Low, Medium, High }
    Weight { Minor, Moderate, Major }
    Certainty { Known, Suspected }
}

records! {
    pub struct ProsCons {
        pub options: Vec<Balance>,
    }

    pub struct Balance {
        pub option: String,
        pub pros: Vec<Factor>,
        pub cons: Vec<Factor>,
    }

    pub struct Factor {
        pub claims: Vec<ClaimId>,
        pub text: String,
        pub weight: Weight,
    }

    pub struct SwotGrid {
        pub strengths: Vec<Point>,
        pub weaknesses: Vec<Point>,
        pub opportunities: Vec<Point>,
        pub threats: Vec<Point>,
        /// Each sets a strength or a weakness against an opportunity or a threat.
        pub moves: Vec<Point>,
    }

    pub struct FiveWhys {
        pub problem: Option<Point>,
        /// Each asks why the answer before it is so.
        pub whys: Vec<Why>,
        pub root_cause: Option<Point>,
        pub countermeasures: Vec<Point>,
    }

    pub struct Why {
        pub claims: Vec<ClaimId>,
        pub question: String,
        pub answer: String,
        /// Known only if a claim says so.
        pub certainty: Certainty,
    }

    pub struct FiveWs {
        pub who: Vec<Point>,
        pub what: Vec<Point>,
        pub when: Vec<Point>,
        pub r#where: Vec<Point>,
        pub why: Vec<Point>,
        pub how: Vec<Point>,
    }

    pub struct TenTenTen {
        pub options: Vec<Horizons>,
    }

    /// The texts do not repeat their horizon.
    pub struct Horizons {
        pub option: String,
        pub ten_minutes: Option<Point>,
        pub ten_months: Option<Point>,
        pub ten_years: Option<Point>,
    }

    pub struct PreMortem {
        /// The plan, and how it has failed.
        pub failure: Option<Point>,
        pub causes: Vec<Cause>,
    }

    pub struct Cause {
        pub claims: Vec<ClaimId>,
        pub cause: String,
        pub warning_sign: String,
        pub prevention: String,
        pub likelihood: Level,
        pub impact: Level,
    }

    pub struct General {
        /// One for each step of the method.
        pub steps: Vec<Stage>,
    }

    pub struct Stage {
        pub heading: String,
        pub points: Vec<Point>,
    }
}

argument!(ProsCons: options);
argument!(Balance: pros, cons);
judgement!(Factor: text);
argument!(SwotGrid: strengths, weaknesses, opportunities, threats, moves);
argument!(FiveWhys: problem, whys, root_cause, countermeasures);
judgement!(Why: question, answer);
argument!(FiveWs: who, what, when, r#where, why, how);
argument!(TenTenTen: options);
argument!(Horizons: ten_minutes, ten_months, ten_years);
argument!(PreMortem: failure, causes);
judgement!(Cause: cause, warning_sign, prevention);
argument!(General: steps);
argument!(Stage: points);

/// Defines [`Analysis`], with a variant for each shape.
macro_rules! analyses {
    ($($variant:ident($shape:ty)),+) => {
        records! {
            #[serde(tag = "shape", rename_all = "snake_case")]
            pub enum Analysis { $($variant($shape)),+ }
        }

        $(impl From<$shape> for Analysis {
            fn from(shape: $shape) -> Self {
                Self::$variant(shape)
            }
        })+

        impl Argued for Analysis {
            fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
                match self {
                    $(Self::$variant(shape) => shape.retain_statements(stands)),+
                }
            }
        }
    };
}

analyses!(
    ProsCons(ProsCons),
    Swot(SwotGrid),
    CostBenefit(CostBenefit),
    WeightedMatrix(WeightedMatrix),
    FiveWhys(FiveWhys),
    FiveWs(FiveWs),
    TenTenTen(TenTenTen),
    PreMortem(PreMortem),
    KepnerTregoe(KepnerTregoe),
    DecisionTree(DecisionTree),
    General(General)
);
