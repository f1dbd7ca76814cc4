//! What the watchlist has found: the digest, its schedule, a company's timeline, and marks.

use std::path::Path;

use briefwire_bus::Bus;
use briefwire_client::subscription::{self, ScheduleRequest};
use briefwire_client::{ClientError, digest, watchlist};
use briefwire_domain::word;
use briefwire_protocol::{
    Account, Archive, Change, Interval, RunId, Subscription, WatchId, Watched,
};
use briefwire_render::digest::View;
use briefwire_runtime::settings::Since;
use chrono::DateTime;

use crate::arguments::{CONSOLE, Common};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};

pub async fn show(
    since: Option<Since>,
    out: Option<&Path>,
    common: &Common,
) -> Result<Exit, CliError> {
    let (digest, subscription) =
        with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
            let digest = digest::of(
                bus,
                digest::watches_for(bus, None).await?,
                since.unwrap_or(Since::Ago(Interval::WEEK)).time(),
            )
            .await?;
            Ok((digest, bus.library_record::<Subscription>(&Account::key(None)).await?))
        })
        .await?;
    let console = subscription.schedule.as_ref().map_or(CONSOLE, |it| &it.console);
    let view = View { digest: &digest, console, is_alert: false };
    if let Some(path) = out {
        let cannot = |error| {
            CliError::BadInput(format!(
                "{} cannot be written ({error}); give another --out",
                path.display()
            ))
        };
        std::fs::write(path, view.html().map_err(CliError::bad_input)?).map_err(cannot)?;
    }
    print::result(&digest, common, || print::out(view.text(true)));
    for (kind, outcome) in subscription
        .digests
        .iter()
        .filter_map(|(kind, it)| Some((word(kind), it.outcome.as_ref()?)))
    {
        eprintln!("The last digest for {kind}: {outcome}.");
    }
    Ok(Exit::Success)
}

pub async fn schedule(
    request: &ScheduleRequest,
    (email, console): (Option<&str>, &str),
    common: &Common,
) -> Result<Exit, CliError> {
    if let Some(address) = email {
        common.workers.mailer().and_then(|it| it.recipient(address)).map_err(ClientError::from)?;
    }
    if !console.starts_with("http://") && !console.starts_with("https://") {
        return Err(CliError::bad_input(
            "--public-url is no address; write it like https://briefs.example.com",
        ));
    }
    let set = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        Ok(subscription::set(bus, None, request, (email.map(str::to_owned), console)).await?)
    })
    .await?;
    print::result(&set, common, || match &set {
        None => print::out("No digest is sent."),
        Some(it) => print::out(format!(
            "The digest is sent every {}, from {} UTC on, while workers run.",
            it.every,
            it.first.format("%a %F %R")
        )),
    });
    Ok(Exit::Success)
}

fn told(change: &Change) -> String {
    let lines = change.why.iter().cloned().chain(change.quotes()).map(|it| format!("\n    {it}"));
    let weight = change.mark.map(|it| word(&it)).or(change.material.then(|| "material".to_owned()));
    format!(
        "{}{}{}",
        change.summary,
        weight.map(|it| format!(" [{it}]")).unwrap_or_default(),
        String::from_iter(lines)
    )
}

pub async fn timeline(bus: &Bus, watch: &Watched, common: &Common) -> Result<Exit, CliError> {
    let entries = digest::entries(bus, std::slice::from_ref(watch), DateTime::UNIX_EPOCH).await?;
    let Archive { changes: history } = bus.library_record(watch.id.as_str()).await?;
    print::result(&serde_json::json!({"entries": entries, "history": history}), common, || {
        for it in &entries {
            print::out(format!(
                "{} {}/{}\n  {}",
                it.at.format("%F %R"),
                it.run_id,
                it.number,
                told(&it.change)
            ));
        }
        history.iter().for_each(|it| print::out(format!("Before it was watched\n  {}", told(it))));
        if entries.is_empty() && history.is_empty() {
            print::out("No change has been found so far.");
        }
    });
    Ok(Exit::Success)
}

pub async fn mark(id: &str, mark: &str, common: &Common) -> Result<Exit, CliError> {
    let unknown = || {
        CliError::BadInput(format!(
            "there is no change {id}; copy its id from `briefwire watchlist changes COMPANY`"
        ))
    };
    let (run, number) = id.trim().rsplit_once('/').ok_or_else(unknown)?;
    let (run, mark) =
        (RunId::for_request(run), serde_json::from_value(mark.to_lowercase().into()).ok());
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let (watch, _) = bus
            .watch(&WatchId::of_check(&run).ok_or_else(unknown)?.0)
            .await?
            .ok_or_else(unknown)?;
        let change = bus.changes(&run).await?.and_then(|it| {
            it.changes.into_iter().nth(number.parse::<usize>().ok()?.checked_sub(1)?)
        });
        watchlist::mark(bus, &watch, &change.ok_or_else(unknown)?, mark).await?;
        print::note("Later checks and digests follow that.");
        Ok(Exit::Success)
    })
    .await
}
