//! A company that is briefed again on a schedule.

use briefwire_domain::{records, sha256};
use chrono::{DateTime, TimeDelta, Utc};

use crate::{BriefRequest, NotedChange, RunId, Stated, WatchId, slug};

const UNITS: [(&str, &str, u32); 5] = [
    ("w", "week", 604_800),
    ("d", "day", 86_400),
    ("h", "hour", 3_600),
    ("m", "minute", 60),
    ("s", "second", 1),
];
const LONGEST_SECONDS: u32 = 366 * 86_400;
const CHECK_PREFIX: &str = "watch-";
const UPLOADS_PREFIX: &str = "_watch-";

records! {
    pub struct Watched {
        pub id: WatchId,
        pub owner: Option<String>,
        /// Its uploads are stored under [`WatchId::uploads_id`].
        pub request: BriefRequest,
        pub every: Interval,
        pub next_due: DateTime<Utc>,
        /// The check that is under way.
        pub checking: Option<Check>,
        /// The last run without a model that found a source changed.
        pub probe: Option<RunId>,
        /// The run that the next is compared with.
        pub baseline: Option<RunId>,
        /// What earlier runs stated, and no later one could confirm.
        pub unconfirmed: Vec<Stated>,
        pub last: Option<LastCheck>,
        /// Whether earlier versions of its pages are still to be fetched from the Wayback Machine.
        #[serde(default)]
        pub wants_history: bool,
    }

    pub struct Check {
        /// It gathers the sources, and uses no model.
        pub probe: RunId,
        /// It follows if a source has changed and there is a model.
        pub full: Option<RunId>,
        /// No source has changed, and all that is left is to delete the probe.
        #[serde(default)]
        pub is_quiet: bool,
        /// While it is set, a replica is having the known sources glanced at, and no run is started.
        #[serde(default)]
        pub glancing_until: Option<DateTime<Utc>>,
        /// A hash of what it was begun with.
        #[serde(default)]
        pub request: String,
        /// What the probe found, for the model.
        #[serde(default)]
        pub noted: Vec<NotedChange>,
    }

    pub struct LastCheck {
        pub at: DateTime<Utc>,
        /// After a quiet check, the run that still holds.
        pub run_id: RunId,
        pub outcome: String,
        /// How many sources it read or found unchanged.
        #[serde(default)]
        pub checked: usize,
        #[serde(default)]
        pub unchecked: Vec<Unchecked>,
    }

    pub struct Unchecked {
        pub source: String,
        pub cause: String,
    }

    /// In seconds.
    #[derive(Copy)]
    pub struct Interval(std::num::NonZeroU32);
}

impl WatchId {
    /// An owner watches a company once.
    pub fn of(owner: Option<&str>, company: &str) -> Self {
        let key = serde_json::json!([owner, slug(company)]).to_string();
        Self(sha256(key)[..16].to_owned())
    }

    /// The id of the first run of the check that is due then.
    pub fn check_at(&self, due: DateTime<Utc>) -> RunId {
        RunId::for_request(&format!("{CHECK_PREFIX}{self}-{}", due.timestamp_millis()))
    }

    /// The watch that a run is a check of, and when that was due. Anyone may give a run such an id.
    pub fn of_check(run: &RunId) -> Option<(Self, DateTime<Utc>)> {
        let mut parts = run.as_str().strip_prefix(CHECK_PREFIX)?.split('-');
        Some((
            parts.next()?.parse().ok()?,
            DateTime::from_timestamp_millis(parts.next()?.parse().ok()?)?,
        ))
    }

    /// What its uploads are stored under, as they belong to no one run.
    pub fn uploads_id(&self) -> RunId {
        RunId::for_request(&format!("{UPLOADS_PREFIX}{self}"))
    }
}

impl Watched {
    /// With no company yet.
    pub fn new(id: WatchId, owner: Option<&str>) -> Self {
        let (request, every, next_due, unconfirmed) = Default::default();
        let (checking, probe, baseline, last, wants_history) = Default::default();
        let owner = owner.map(str::to_owned);
        Self {
            id,
            owner,
            request,
            every,
            next_due,
            checking,
            probe,
            baseline,
            unconfirmed,
            last,
            wants_history,
        }
    }

    pub fn company(&self) -> &str {
        &self.request.company_name
    }

    /// The first time of its schedule that is later than `now`. Those that were missed are skipped.
    pub fn due_after(&self, now: DateTime<Utc>) -> DateTime<Utc> {
        self.every.next(self.next_due, now)
    }

    /// Those that it still needs.
    pub fn runs(&self) -> impl Iterator<Item = &RunId> {
        let checking = self.checking.iter().flat_map(|it| [&it.probe].into_iter().chain(&it.full));
        checking.chain(&self.probe).chain(&self.baseline)
    }
}

impl Interval {
    pub const WEEK: Self = Self(std::num::NonZeroU32::MIN.saturating_add(604_799));

    pub fn span(self) -> TimeDelta {
        TimeDelta::seconds(self.seconds().into())
    }

    /// The first time after `now` of a schedule that starts at `first`.
    pub fn next(self, first: DateTime<Utc>, now: DateTime<Utc>) -> DateTime<Utc> {
        let every = i64::from(self.seconds());
        first + TimeDelta::seconds(((now - first).num_seconds().max(0) / every + 1) * every)
    }

    pub fn seconds(self) -> u32 {
        self.0.get()
    }
}

impl Default for Interval {
    fn default() -> Self {
        Self(std::num::NonZeroU32::MIN.saturating_add(86_399))
    }
}

impl std::str::FromStr for Interval {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let text = typed.trim().to_lowercase();
        let text = match text.trim_start_matches("every ") {
            "hourly" => "1h",
            "daily" => "1d",
            "weekly" => "1w",
            "month" | "monthly" => "30d",
            other => other,
        };
        let (digits, unit) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let count = if digits.is_empty() { Some(1) } else { digits.parse::<u32>().ok() };
        let unit = UNITS.iter().find(|(letter, word, _)| {
            unit.trim() == *letter || unit.trim().trim_end_matches('s') == *word
        });
        let seconds = count.zip(unit).and_then(|(count, (.., each))| count.checked_mul(*each));
        seconds.filter(|it| *it <= LONGEST_SECONDS).and_then(std::num::NonZeroU32::new).map(Self).ok_or_else(|| {
            format!("{typed:?} is not an interval of up to a year; write it like 12h, 3d, 2 weeks, daily or weekly")
        })
    }
}

impl std::fmt::Display for Interval {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let whole = UNITS.iter().find(|(.., each)| self.seconds().is_multiple_of(*each));
        let (letter, _, each) = whole.unwrap_or(&UNITS[4]);
        f.pad(&format!("{}{letter}", self.seconds() / each))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_read_as_people_write_it() {
        let read = |text: &str| text.parse::<Interval>().map(|it| it.to_string()).ok();
        for (text, shown) in [
            ("Daily", "1d"),
            ("48h", "2d"),
            ("2 weeks", "2w"),
            ("every week", "1w"),
            ("90s", "90s"),
        ] {
            assert_eq!(read(text).as_deref(), Some(shown));
        }
        for text in ["", "7", "0d", "-1d", "1.5h", "99999999999w", "400d"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
