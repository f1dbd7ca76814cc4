//! An entity as the API writes it.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

/// Some names exist only under `mul`, which stands for all languages.
const LANGUAGES: [&str; 2] = ["en", "mul"];
const END_TIME: &str = "P582";
const YEAR_PRECISION: u8 = 9;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Entity {
    #[serde(deserialize_with = "map")]
    pub labels: BTreeMap<String, Term>,
    #[serde(deserialize_with = "map")]
    pub aliases: BTreeMap<String, Vec<Term>>,
    #[serde(deserialize_with = "map")]
    pub descriptions: BTreeMap<String, Term>,
    #[serde(deserialize_with = "map")]
    pub claims: BTreeMap<String, Vec<Statement>>,
    #[serde(deserialize_with = "map")]
    pub sitelinks: BTreeMap<String, Sitelink>,
    #[serde(skip)]
    pub retrieved: DateTime<Utc>,
}

#[derive(Deserialize)]
pub(super) struct Term {
    pub value: String,
}

#[derive(Deserialize)]
pub(super) struct Sitelink {
    pub title: String,
}

#[derive(Deserialize)]
pub(super) struct Statement {
    pub mainsnak: Snak,
    #[serde(default)]
    rank: Rank,
    #[serde(default, deserialize_with = "map")]
    qualifiers: BTreeMap<String, Vec<Snak>>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Rank {
    Preferred,
    Deprecated,
    #[default]
    #[serde(other)]
    Normal,
}

/// It has no value where that is unknown.
#[derive(Deserialize)]
pub(super) struct Snak {
    datavalue: Option<DataValue>,
}

#[derive(Deserialize)]
struct DataValue {
    value: Value,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Value {
    Text(String),
    Item { id: String },
    Time { time: String, precision: u8 },
    Quantity { amount: String },
    Other(IgnoredAny),
}

/// An empty map may come as `[]`.
fn map<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<BTreeMap<String, T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Either<T> {
        Map(BTreeMap<String, T>),
        Empty([(); 0]),
    }
    Ok(match Either::deserialize(from)? {
        Either::Map(map) => map,
        Either::Empty([]) => BTreeMap::new(),
    })
}

impl Entity {
    pub fn label(&self) -> Option<String> {
        LANGUAGES.iter().find_map(|language| Some(self.labels.get(*language)?.value.clone()))
    }

    /// All but the deprecated.
    pub fn statements(&self, property: &str) -> impl Iterator<Item = &Statement> + use<'_> {
        let all = self.claims.get(property).into_iter().flatten();
        all.filter(|statement| statement.rank != Rank::Deprecated)
    }

    /// Those that have not ended; of them the preferred, if any is.
    pub fn current(&self, property: &str) -> Vec<&Statement> {
        let open = self.statements(property).filter(|it| !it.has_ended());
        let (preferred, normal): (Vec<_>, Vec<_>) = open.partition(|it| it.rank == Rank::Preferred);
        if preferred.is_empty() { normal } else { preferred }
    }
}

impl Statement {
    pub fn qualifier(&self, property: &str) -> Option<&Snak> {
        self.qualifiers.get(property)?.first()
    }

    pub fn has_ended(&self) -> bool {
        self.qualifier(END_TIME).is_some()
    }
}

impl Snak {
    /// A string, or the id of the item that it points to.
    pub fn text(&self) -> Option<String> {
        match &self.datavalue.as_ref()?.value {
            Value::Text(text) | Value::Item { id: text } => Some(text.clone()),
            _ => None,
        }
    }

    /// Times look like `+1998-00-00T00:00:00Z`, which is no date. A decade is no year.
    pub fn year(&self) -> Option<i32> {
        match &self.datavalue.as_ref()?.value {
            Value::Time { time, precision: YEAR_PRECISION.. } => {
                time.strip_prefix('+')?.split('-').next()?.parse().ok()
            }
            _ => None,
        }
    }

    pub fn count(&self) -> Option<u64> {
        match &self.datavalue.as_ref()?.value {
            Value::Quantity { amount } => amount.parse().ok(),
            _ => None,
        }
    }
}
