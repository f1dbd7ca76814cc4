//! The three services' replies, and the openings in them.

use chrono::{DateTime, NaiveDate};
use serde::{Deserialize, Deserializer};

use super::Opening;

#[derive(Deserialize)]
pub struct Jobs<T> {
    pub jobs: Vec<T>,
}

#[derive(Deserialize)]
struct Named {
    name: Option<String>,
}

#[derive(Deserialize)]
pub struct GreenhouseJob {
    title: String,
    /// A null marks a call for prospects, which is no vacancy.
    #[serde(default, rename = "internal_job_id", deserialize_with = "is_null")]
    is_prospect: bool,
    location: Option<Named>,
    departments: Option<Vec<Named>>,
    first_published: Option<String>,
}

impl GreenhouseJob {
    pub fn opening(self) -> Option<Opening> {
        (!self.is_prospect).then(|| Opening {
            title: self.title,
            team: self.departments.into_iter().flatten().find_map(|department| department.name),
            location: self.location.and_then(|location| location.name),
            posted: day(self.first_published),
        })
    }
}

#[derive(Deserialize)]
pub struct LeverPosting {
    pub id: String,
    text: String,
    categories: Option<Categories>,
    #[serde(rename = "createdAt")]
    created_at_milliseconds: Option<i64>,
}

#[derive(Default, Deserialize)]
struct Categories {
    department: Option<String>,
    team: Option<String>,
    location: Option<String>,
}

impl LeverPosting {
    pub fn opening(self) -> Opening {
        let Categories { department, team, location } = self.categories.unwrap_or_default();
        let created = self.created_at_milliseconds.and_then(DateTime::from_timestamp_millis);
        let posted = created.map(|time| time.date_naive());
        Opening { title: self.text, team: department.or(team), location, posted }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AshbyJob {
    title: String,
    is_listed: Option<bool>,
    department: Option<String>,
    team: Option<String>,
    location: Option<String>,
    published_at: Option<String>,
}

impl AshbyJob {
    pub fn opening(self) -> Option<Opening> {
        (self.is_listed != Some(false)).then(|| Opening {
            title: self.title,
            team: self.department.or(self.team),
            location: self.location,
            posted: day(self.published_at),
        })
    }
}

fn is_null<'de, D: Deserializer<'de>>(value: D) -> Result<bool, D::Error> {
    Ok(Option::<serde::de::IgnoredAny>::deserialize(value)?.is_none())
}

fn day(time: Option<String>) -> Option<NaiveDate> {
    time?.get(..10)?.parse().ok()
}
