//! What sets the five analysts apart: their instructions, their topics and the record that they fill in.

use briefwire_domain::{Area, Detail, Officer, Plan, Round};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub trait Specialty: JsonSchema + Send + 'static {
    const AREA: Area;
    const INSTRUCTIONS: &str;
    type Record: JsonSchema + DeserializeOwned + Send;

    fn detail(record: Self::Record) -> Option<Detail>;
}

macro_rules! specialty {
    ($area:ident, $prompt:literal, $record:ty, $detail:expr) => {
        #[derive(JsonSchema)]
        pub struct $area;

        impl Specialty for $area {
            const AREA: Area = Area::$area;
            const INSTRUCTIONS: &str = include_str!(concat!("../../../prompts/analysts/", $prompt));
            type Record = $record;

            fn detail(record: $record) -> Option<Detail> {
                ($detail)(record)
            }
        }
    };
}

specialty!(Product, "product.md", Plan, |plan| Some(Detail::Plan(plan)));
specialty!(Market, "market.md", (), |()| None);
specialty!(Financial, "financial.md", Round, |round| Some(Detail::Round(round)));
specialty!(Team, "team.md", Officer, |officer| Some(Detail::Officer(officer)));
specialty!(Sentiment, "sentiment.md", (), |()| None);
