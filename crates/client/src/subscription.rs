//! When a user is sent their digest.

use briefwire_bus::Bus;
use briefwire_domain::{records, word};
use briefwire_protocol::{Account, Category, DigestSchedule, Interval, Subscription};
use chrono::{DateTime, Datelike, NaiveTime, TimeDelta, Utc, Weekday};

use crate::ClientError;

const USUAL_HOUR: u32 = 7;

records! {
    #[derive(Default)]
    #[serde(deny_unknown_fields, default)]
    pub struct ScheduleRequest {
        /// Such as daily, weekly or 2w; or `off`. The default is weekly.
        pub every: Option<String>,
        /// When the first is sent, in UTC: a weekday, a time or both, such as "Mon 07:00". The default is 07:00, and for whole weeks Monday.
        pub at: Option<String>,
        /// The categories whose material changes are also sent at once.
        pub urgent: Vec<String>,
    }
}

/// The next such time after `now`.
fn first(typed: &str, every: Interval, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    if typed.is_empty() && every.span() < TimeDelta::days(1) {
        return Some(now + every.span());
    }
    let lower = typed.to_lowercase().replace("utc", "").replace(" at ", " ").replace(',', " ");
    let (start, rest) = lower.trim().split_once(' ').unwrap_or((lower.trim(), ""));
    let named = start.trim_end_matches('s').parse::<Weekday>().ok();
    let clock = if named.is_some() { rest } else { &lower }.replace(' ', "").replace('.', ":");
    let digits = clock.find(char::is_alphabetic).unwrap_or(clock.len());
    let (hours, half) = clock.split_at(digits);
    let time = match (hours, if hours.contains(':') { "" } else { ":00" }) {
        ("", _) if half.is_empty() => NaiveTime::from_hms_opt(USUAL_HOUR, 0, 0),
        (_, minutes) => NaiveTime::parse_from_str(
            &format!("{hours}{minutes}{half}"),
            if half.is_empty() { "%H:%M" } else { "%I:%M%p" },
        )
        .ok(),
    }?;
    let day =
        named.or(every.seconds().is_multiple_of(Interval::WEEK.seconds()).then_some(Weekday::Mon));
    let mut times = now.date_naive().iter_days().map(|it| it.and_time(time).and_utc());
    times.find(|it| *it > now && day.is_none_or(|day| it.weekday() == day))
}

/// `email` is the operator's address, and `console` where links lead. None if it is now off.
pub async fn set(
    bus: &Bus,
    owner: Option<&str>,
    ScheduleRequest { every, at, urgent }: &ScheduleRequest,
    (email, console): (Option<String>, &str),
) -> Result<Option<DigestSchedule>, ClientError> {
    let (now, mut schedule) = (bus.now().await?, None);
    if !every.as_ref().is_some_and(|it| it.trim().eq_ignore_ascii_case("off")) {
        let every = every
            .as_deref()
            .map_or(Ok(Interval::WEEK), str::parse)
            .map_err(|it: String| ClientError::invalid(&it))?;
        if owner.is_some() && every.span() < TimeDelta::hours(1) {
            return Err(ClientError::invalid("the interval is too short; give an hour or more"));
        }
        let at = at.as_deref().unwrap_or_default().trim();
        let first = first(at, every, now).ok_or_else(|| {
            ClientError::invalid(&format!(
                "{at:?} is no day or time; write it like Mon 07:00, in UTC"
            ))
        })?;
        let category = |typed: &String| {
            let names = Vec::from_iter(Category::ALL.iter().map(word)).join(", ");
            let known = Category::ALL
                .iter()
                .copied()
                .find(|it| word(it).eq_ignore_ascii_case(typed.trim()));
            known.ok_or_else(|| {
                ClientError::invalid(&format!("{typed:?} is no category; use {names}"))
            })
        };
        let urgent = urgent.iter().map(category).collect::<Result<_, _>>()?;
        schedule = Some(DigestSchedule {
            every,
            first,
            set_at: now,
            urgent,
            email,
            console: console.trim_end_matches('/').to_owned(),
        });
    }
    let change = |it: &mut Subscription| {
        // The next digest takes up where the last left off, and no older change is urgent now.
        it.digests
            .values_mut()
            .zip(schedule.iter().cycle())
            .for_each(|(mailing, new)| mailing.not_before = new.first);
        it.alerts.retain(|_, _| {
            schedule.is_some()
                && it.schedule.as_ref().map(|it| &it.urgent)
                    == schedule.as_ref().map(|it| &it.urgent)
        });
        (it.owner, it.schedule) = (owner.map(str::to_owned), schedule.clone());
        Ok(schedule.clone())
    };
    bus.change_library_record(&Account::key(owner), change).await
}

/// A subscription from a backup. What has fallen due since may have been sent, so it waits for its next time.
pub fn resumed(stored: &[u8], now: DateTime<Utc>) -> Option<Vec<u8>> {
    let mut subscription: Subscription = serde_json::from_slice(stored).ok()?;
    let schedule = subscription.schedule.as_mut()?;
    if schedule.first <= now {
        schedule.first = schedule.every.next(schedule.first, now);
    }
    schedule.set_at = now;
    subscription.digests.values_mut().for_each(|it| it.not_before = schedule.first);
    subscription.alerts.clear();
    serde_json::to_vec(&subscription).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_day_and_a_time_are_read_as_people_write_them() {
        let saturday = "2027-01-02T10:00:00Z".parse().unwrap();
        let first = |typed, every: &str| {
            super::first(typed, every.parse().unwrap(), saturday)
                .map(|it| it.format("%a %d %R").to_string())
        };
        for (typed, every, expected) in [
            ("", "weekly", "Mon 04 07:00"),
            ("", "daily", "Sun 03 07:00"),
            ("", "6h", "Sat 02 16:00"),
            ("Fridays at 4pm", "2w", "Fri 08 16:00"),
            ("SAT, 10.30 UTC", "weekly", "Sat 02 10:30"),
            ("9", "daily", "Sun 03 09:00"),
        ] {
            assert_eq!(first(typed, every).as_deref(), Some(expected), "{typed}");
        }
        assert!(
            ["soon", "Mon 25:00", "Mon 8:00 CET"].iter().all(|it| first(it, "weekly").is_none())
        );
    }
}
