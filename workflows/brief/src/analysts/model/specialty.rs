//! What sets the five analysts apart: their instructions, their topics and the record that they fill in.

use briefwire_domain::{Area, Detail, Officer, Plan, Round};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub trait Specialty: JsonSchema + Send + 'static {
    const AREA: Area;

    type Record: JsonSchema + DeserializeOwned + Send;

    fn detail(record: Self::Record) -> Option<Detail>;
}

macro_rules! specialty {
    ($area:ident, $record:ty, $detail:expr) => {
        #[derive(JsonSchema)]
        pub struct $area;

        impl Specialty for $area {
            const AREA: Area = Area::$area;

            type Record = $record;

            fn detail(record: $record) -> Option<Detail> {
                ($detail)(record)
            }
        }
    };
}

specialty!(Product, Plan, |plan| Some(Detail::Plan(plan)));
specialty!(Market, (), |()| None);
specialty!(Financial, Round, |round| Some(Detail::Round(round)));
specialty!(Team, Officer, |officer| Some(Detail::Officer(officer)));
specialty!(Sentiment, (), |()| None);

pub fn instructions(area: Area) -> &'static str {
    match area {
        Area::Product => include_str!("../../../prompts/analysts/product.md"),
        Area::Market => include_str!("../../../prompts/analysts/market.md"),
        Area::Financial => include_str!("../../../prompts/analysts/financial.md"),
        Area::Team => include_str!("../../../prompts/analysts/team.md"),
        Area::Sentiment => include_str!("../../../prompts/analysts/sentiment.md"),
    }
}
