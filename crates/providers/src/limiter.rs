//! A service's rate limit, wait hint and circuit breaker, as one small state that replicas swap.
//! It has no I/O or clock. Times are milliseconds of the shared clock.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Rate, Service};

const HOUR: i64 = 3_600_000;
/// For so long an address that has answered is taken to be right.
const KNOWN_FOR: i64 = 24 * HOUR;

/// How failed calls are tried again.
#[derive(Debug, Clone, Copy)]
pub struct Recovery {
    pub tries: u32,
    /// It doubles with each try, and up to half is taken off at random.
    pub first_pause: Duration,
    /// The failed tries in a row, by all replicas, that open a service's breaker.
    pub breaker_failures: u32,
    pub breaker_pause: Duration,
}

impl Recovery {
    pub const DEFAULT: Self = Self {
        tries: 3,
        first_pause: Duration::from_millis(500),
        breaker_failures: 8,
        breaker_pause: Duration::from_secs(10),
    };
}

impl Default for Recovery {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Such as `sec=5/s` or `anthropic=50/min`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RateSetting(pub Service, pub Rate);

impl std::str::FromStr for RateSetting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form = || "write it like sec=5/s, anthropic=50/min or brave=100/h".to_owned();
        let (service, rate) = text.split_once('=').ok_or_else(form)?;
        let (calls, unit) = rate.split_once('/').ok_or_else(form)?;
        let calls: u32 = calls.trim().parse().ok().filter(|calls| *calls > 0).ok_or_else(form)?;
        let seconds = match unit.trim() {
            "s" | "sec" | "second" => 1,
            "m" | "min" | "minute" => 60,
            "h" | "hour" => 3600,
            _ => return Err(form()),
        };
        Ok(Self(service.parse()?, Rate::every(Duration::from_secs(seconds) / calls)))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LimitState {
    /// When the calls so far will have used up their intervals.
    clear_at: i64,
    /// Until when the service asked to be left alone.
    held_until: i64,
    failures_in_a_row: u32,
    /// While the breaker is open, no call is made before this.
    open_until: i64,
    last_failure: String,
    /// The hour in which each address, by its hash, last showed that the service is there.
    found_at: BTreeMap<String, i64>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Permit {
    Now,
    /// The rate allows the next call after this long.
    After(Duration),
    Held(Duration),
    /// The breaker is open, for that last failure.
    Open(Duration, String),
}

fn milliseconds(duration: Duration) -> i64 {
    i64::try_from(duration.as_micros().div_ceil(1000)).unwrap_or(i64::MAX)
}

/// `limit` is the stored state of a service's rate limit.
pub fn breaker_is_open(limit: &[u8], now: chrono::DateTime<chrono::Utc>) -> bool {
    serde_json::from_slice::<LimitState>(limit)
        .is_ok_and(|limit| limit.open_until > now.timestamp_millis())
}

impl LimitState {
    /// Takes a permit if one is due. Permits are not booked ahead, so a wait hint holds for those who queue too.
    pub fn take(&mut self, now: i64, rate: Rate, recovery: &Recovery) -> Permit {
        let until = |time: i64| Duration::from_millis(time.abs_diff(now));
        let interval = milliseconds(rate.interval);
        let due = self.clear_at - interval * i64::from(rate.burst.saturating_sub(1));
        if self.open_until > now {
            return Permit::Open(until(self.open_until), self.last_failure.clone());
        } else if self.held_until > now {
            return Permit::Held(until(self.held_until));
        } else if due > now {
            return Permit::After(until(due));
        }
        if interval > 0 {
            self.clear_at = self.clear_at.max(now) + interval;
        }
        // This call is the one trial; the others wait for its outcome.
        self.open_if_failing(now, recovery);
        Permit::Now
    }

    pub fn hold(&mut self, now: i64, wait: Duration) {
        self.held_until = self.held_until.max(now.saturating_add(milliseconds(wait)));
    }

    pub fn answered(&mut self) {
        (self.failures_in_a_row, self.open_until) = (0, 0);
        self.last_failure.clear();
    }

    /// By the hour, so that most calls leave the rate limit as it is.
    pub fn found(&mut self, now: i64, address: &str) {
        self.found_at.retain(|_, at| now - *at < KNOWN_FOR);
        self.found_at.insert(address.to_owned(), now - now % HOUR);
    }

    pub fn knows(&self, now: i64, address: &str) -> bool {
        self.found_at.get(address).is_some_and(|at| now - at < KNOWN_FOR)
    }

    pub fn failed(&mut self, now: i64, cause: &str, recovery: &Recovery) {
        self.failures_in_a_row = self.failures_in_a_row.saturating_add(1);
        self.last_failure = cause.to_owned();
        self.open_if_failing(now, recovery);
    }

    fn open_if_failing(&mut self, now: i64, recovery: &Recovery) {
        if self.failures_in_a_row >= recovery.breaker_failures {
            self.open_until = now.saturating_add(milliseconds(recovery.breaker_pause));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times at which a caller who asks every millisecond is let through.
    fn permits(limit: &mut LimitState, rate: Rate, times: std::ops::Range<i64>) -> Vec<i64> {
        times.filter(|now| limit.take(*now, rate, &Recovery::DEFAULT) == Permit::Now).collect()
    }

    #[test]
    fn calls_are_spaced_evenly_after_their_burst() {
        let RateSetting(_, rate) = "sec=3/s".parse().unwrap();
        assert_eq!(permits(&mut LimitState::default(), rate, 0..1001), [0, 334, 668]);
        let anonymous = Service::Wikidata.usual_rate(false);
        assert_eq!(permits(&mut LimitState::default(), anonymous, 0..60_001).len(), 10);
    }

    #[test]
    fn a_wait_hint_holds_everyone() {
        let mut limit = LimitState::default();
        limit.hold(0, Duration::from_millis(700));
        assert_eq!(permits(&mut limit, Rate::every(Duration::from_secs(1)), 0..1000), [700]);
    }

    #[test]
    fn the_breaker_lets_one_trial_through_and_closes_on_an_answer() {
        let (mut limit, free) = (LimitState::default(), Rate::every(Duration::ZERO));
        (0..Recovery::DEFAULT.breaker_failures)
            .for_each(|_| limit.failed(0, "", &Recovery::DEFAULT));
        let pause = milliseconds(Recovery::DEFAULT.breaker_pause);
        assert_eq!(permits(&mut limit, free, 0..pause + 9), [pause]);
        limit.answered();
        assert_eq!(permits(&mut limit, free, pause + 9..pause + 12).len(), 3);
    }

    #[test]
    fn a_bad_setting_shows_the_form() {
        for text in ["sec", "sec=0/s", "sec=5/week", "edgar=5/s"] {
            assert!(text.parse::<RateSetting>().unwrap_err().contains("sec"), "{text}");
        }
    }
}
