//! Sends each digest at its time, and urgent changes at once.
//!
//! No mail server or chat can be asked whether a message arrived. So a replica first books a message
//! as sent, by compare-and-set, and sends it only if it won. A digest whose sender dies in between is
//! not repeated, and the next one has its changes.

use std::collections::BTreeMap;
use std::time::Duration;

use briefwire_bus::RecordKind;
use briefwire_client::digest;
use briefwire_domain::{sha256, word};
use briefwire_protocol::{
    Account, DestinationKind, Digest, DigestSchedule, EXPORTER, Interval, Mailing, Subscription,
};
use briefwire_providers::delivery::{Slack, Teams};
use briefwire_providers::mail::{Letter, MailError, Mailer};
use briefwire_providers::{ErrorKind, ServiceError};
use briefwire_render::digest::View;
use briefwire_runtime::{BusError, Worker};
use chrono::{DateTime, TimeDelta, Utc};
use futures::{StreamExt, stream};

const INTERVAL: Duration = Duration::from_secs(3);
const AT_A_TIME: usize = 16;
const KINDS: [DestinationKind; 3] =
    [DestinationKind::Email, DestinationKind::Slack, DestinationKind::Teams];
/// A check may be stored this long after the time that it bears.
const OVERLAP: TimeDelta = TimeDelta::hours(1);
const FIRST_PAUSE: TimeDelta = TimeDelta::seconds(5);
const LONGEST_PAUSE: TimeDelta = TimeDelta::hours(1);
/// Urgent changes are looked for this often, even if no check has found anything.
const TICKS_TO_A_FULL_LOOK: u32 = 100;
const UNSURE: &str = "It may not have arrived, so the next one has its changes too";

enum Channel {
    Email(Box<Mailer>, String),
    Slack(Slack),
    Teams(Teams),
}

enum Failure {
    Refused(String),
    Unsure,
}

impl From<MailError> for Failure {
    fn from(error: MailError) -> Self {
        if matches!(error, MailError::Unsure(_)) {
            Self::Unsure
        } else {
            Self::Refused(error.to_string())
        }
    }
}

impl From<ServiceError> for Failure {
    fn from(ServiceError { kind, .. }: ServiceError) -> Self {
        if kind == ErrorKind::Unknown {
            Self::Unsure
        } else {
            Self::Refused(format!("it {}", crate::courier::failure(kind)))
        }
    }
}

pub async fn send_forever(worker: &Worker) -> ! {
    let (mut newest, mut ticks) = (0, 0_u32);
    loop {
        tokio::time::sleep(INTERVAL).await;
        ticks = ticks.wrapping_add(1);
        if let Err(error) =
            send_due(worker, &mut newest, ticks.is_multiple_of(TICKS_TO_A_FULL_LOOK)).await
        {
            tracing::debug!(%error, "no digest was looked for");
        }
    }
}

/// `newest` is the last record of changes that has been looked at.
async fn send_due(worker: &Worker, newest: &mut u64, is_a_full_look: bool) -> Result<(), BusError> {
    let bus = &worker.bus;
    let all = bus.library_records::<Subscription>("").await?;
    let mut due = Vec::new();
    if all.is_empty() {
        return Ok(());
    }
    let (now, last) = (
        bus.now().await?,
        bus.last_record(RecordKind::AllChanges).await?.map_or(0, |it| it.sequence),
    );
    let has_news = std::mem::replace(newest, last) != last || is_a_full_look;
    for (subscription, schedule) in all.iter().filter_map(|it| Some((it, it.schedule.as_ref()?))) {
        for (kind, is_alert) in KINDS.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
            let post = Post {
                worker,
                owner: subscription.owner.as_deref(),
                schedule,
                kind,
                is_alert,
                now,
            };
            let mailing = post.mailing(subscription);
            let is_owed = mailing.not_before > mailing.covered_to;
            if mailing.not_before <= now
                && (!is_alert || !schedule.urgent.is_empty() && (has_news || is_owed))
            {
                due.push(post.send(mailing));
            }
        }
    }
    let sent: Vec<_> = stream::iter(due).buffer_unordered(AT_A_TIME).collect().await;
    sent.into_iter().collect()
}

/// One message to one destination.
struct Post<'a> {
    worker: &'a Worker,
    owner: Option<&'a str>,
    schedule: &'a DigestSchedule,
    kind: DestinationKind,
    is_alert: bool,
    now: DateTime<Utc>,
}

impl Post<'_> {
    fn mailing(&self, subscription: &Subscription) -> Mailing {
        let DigestSchedule { first, every, set_at, .. } = self.schedule;
        let (all, covered_to, not_before) = match self.is_alert {
            true => (&subscription.alerts, *set_at, *set_at),
            false => {
                (&subscription.digests, *first - every.span().max(Interval::WEEK.span()), *first)
            }
        };
        all.get(&self.kind).cloned().unwrap_or(Mailing {
            covered_to,
            told: Vec::new(),
            not_before,
            outcome: None,
        })
    }

    /// False if the record is no longer `from`.
    async fn book(&self, from: &Mailing, to: &Mailing) -> Result<bool, BusError> {
        let change = |it: &mut Subscription| {
            if self.mailing(it) != *from || it.schedule.is_none() {
                return Err(None);
            }
            let all: &mut BTreeMap<_, _> =
                if self.is_alert { &mut it.alerts } else { &mut it.digests };
            all.insert(self.kind, to.clone());
            Ok(true)
        };
        let booked: Result<_, Option<BusError>> =
            self.worker.bus.change_library_record(&Account::key(self.owner), change).await;
        booked.or_else(|error| error.map_or(Ok(false), Err))
    }

    /// None if the owner has no such destination.
    async fn channel(&self) -> Result<Option<Result<Channel, Failure>>, BusError> {
        let chosen = match self.owner {
            Some(user) => match self.worker.bus.destination(user, self.kind).await? {
                None => return Ok(None),
                chosen => chosen.map(|it| it.address),
            },
            None => None,
        };
        let caller = self.worker.passing_caller(&EXPORTER, false);
        let refused =
            |error: briefwire_providers::delivery::SetupError| Failure::Refused(error.to_string());
        Ok(match (self.kind, chosen) {
            (DestinationKind::Email, chosen) => chosen
                .or(self.schedule.email.clone())
                .map(|to| Ok(Channel::Email(self.worker.settings.mailer()?.into(), to))),
            (DestinationKind::Slack, Some(address)) => {
                Some(Slack::at(&caller, &address).map(Channel::Slack).map_err(refused))
            }
            (DestinationKind::Slack, None) => {
                Slack::new(&caller).ok().map(|it| Ok(Channel::Slack(it)))
            }
            (_, Some(address)) => {
                Some(Teams::at(&caller, &address).map(Channel::Teams).map_err(refused))
            }
            (_, None) => Teams::new(&caller).ok().map(|it| Ok(Channel::Teams(it))),
        })
    }

    /// With how far the destination has been told once it has that.
    async fn digest(&self, mailing: &Mailing) -> Result<(Digest, Mailing), BusError> {
        let (bus, DigestSchedule { first, every, urgent, .. }) = (&self.worker.bus, self.schedule);
        let since = mailing.covered_to - OVERLAP;
        let mut digest =
            digest::of(bus, digest::watches_for(bus, self.owner).await?, since).await?;
        let recent = digest
            .entries
            .iter()
            .filter(|it| it.at > digest.until - OVERLAP)
            .map(|it| it.run_id.clone());
        let told = std::collections::BTreeSet::from_iter(recent).into_iter().collect();
        let is_urgent = |it: &briefwire_protocol::Change| {
            it.mentions_us || it.material && it.category.is_some_and(|it| urgent.contains(&it))
        };
        digest.entries.retain(|it| {
            !mailing.told.contains(&it.run_id)
                && (!self.is_alert || is_urgent(&it.change) && it.at > self.schedule.set_at)
        });
        digest.since = mailing.covered_to;
        let not_before = if self.is_alert { digest.until } else { every.next(*first, self.now) };
        let sent = Mailing {
            covered_to: digest.until,
            told,
            not_before,
            outcome: Some("Sent".to_owned()),
        };
        Ok((digest, sent))
    }

    async fn send(self, mailing: Mailing) -> Result<(), BusError> {
        let Some(channel) = self.channel().await? else {
            // A destination that is chosen later gets the next digest.
            let not_before = self.schedule.every.next(self.schedule.first, self.now);
            if !self.is_alert {
                self.book(&mailing, &Mailing { not_before, ..mailing.clone() }).await?;
            }
            return Ok(());
        };
        let (digest, sent) = self.digest(&mailing).await?;
        if self.is_alert && digest.entries.is_empty() {
            let is_owed = mailing.not_before > mailing.covered_to;
            return if is_owed { self.book(&mailing, &sent).await.map(drop) } else { Ok(()) };
        }
        let again = |cause: String| {
            // Each try waits as long as all before it have taken.
            let since = if self.is_alert {
                digest.entries.iter().map(|it| it.at).min()
            } else {
                Some(sent.not_before - self.schedule.every.span())
            };
            let pause = (self.now - since.unwrap_or(self.now)).clamp(FIRST_PAUSE, LONGEST_PAUSE);
            Mailing {
                not_before: self.now + pause,
                outcome: Some(format!("Not sent yet, as {cause}")),
                ..mailing.clone()
            }
        };
        let channel = match channel {
            Ok(Channel::Email(mailer, to)) => {
                mailer.reach().await.map(|()| Channel::Email(mailer, to)).map_err(Failure::from)
            }
            other => other,
        };
        let channel = match channel {
            Ok(channel) => channel,
            Err(Failure::Refused(cause)) => {
                return self.book(&mailing, &again(cause)).await.map(drop);
            }
            Err(Failure::Unsure) => return Ok(()),
        };
        // An urgent change is in the digest anyway.
        let unsure = Mailing {
            not_before: sent.not_before,
            outcome: Some(UNSURE.to_owned()),
            ..if self.is_alert { &sent } else { &mailing }.clone()
        };
        if !self.book(&mailing, &unsure).await? {
            return Ok(());
        }
        match self.deliver(channel, &digest).await {
            Ok(()) => self.book(&unsure, &sent).await.map(drop),
            Err(Failure::Refused(cause)) => self.book(&unsure, &again(cause)).await.map(drop),
            Err(Failure::Unsure) => Ok(()),
        }
    }

    async fn deliver(&self, channel: Channel, digest: &Digest) -> Result<(), Failure> {
        let view = View { digest, console: &self.schedule.console, is_alert: self.is_alert };
        let id =
            sha256(format!("{} {} {}", Account::key(self.owner), word(&self.kind), digest.until));
        match channel {
            Channel::Email(mailer, to) => {
                let (subject, text, html) = (view.title(), view.text(true), view.html().ok());
                Ok(mailer
                    .send(Letter {
                        id: Some(id),
                        to: vec![to],
                        subject,
                        text,
                        html,
                        attachments: Vec::new(),
                    })
                    .await?)
            }
            Channel::Slack(slack) => Ok(slack.post(&id, &view.text(false)).await?),
            Channel::Teams(teams) => Ok(teams.post(&view.text(false), &view.link()).await?),
        }
    }
}
