//! Keeping the watchlist.

use std::path::Path;

use briefwire_brief::BriefWorkflow;
use briefwire_client::subscription::ScheduleRequest;
use briefwire_client::watchlist;
use briefwire_protocol::{BriefRequest, Interval, Parameters, Watched, slug};
use briefwire_runtime::Request;

use super::digest;
use super::request::{PreparedRequest, RequestBuilder};
use crate::arguments::{Common, WatchlistAction};
use crate::exit::{CliError, Exit};
use crate::input::requests;
use crate::print;
use crate::session::{Roles, Session, with_bus};

pub async fn run(action: &WatchlistAction, common: &Common) -> Result<Exit, CliError> {
    match action {
        WatchlistAction::Add { target, our_company, schedule } => {
            let mut builder = RequestBuilder::new(None, common);
            let shared = BriefRequest {
                our_company: builder.profile(our_company.as_deref())?,
                ..BriefRequest::default()
            };
            let request = Request {
                common: builder.target(target)?.request(&shared),
                workflow: &BriefWorkflow,
                parameters: Parameters::default(),
            };
            add(&[(builder.build(request)?, schedule.every)], schedule.history, common).await
        }
        WatchlistAction::Import { file, schedule } => {
            import(file, (schedule.every, schedule.history), common).await
        }
        WatchlistAction::Digest { since, out } => {
            digest::show(*since, out.as_deref(), common).await
        }
        WatchlistAction::Schedule { every, at, email, urgent, public_url } => {
            let request =
                ScheduleRequest { every: every.clone(), at: at.clone(), urgent: urgent.clone() };
            digest::schedule(&request, (email.as_deref(), public_url), common).await
        }
        WatchlistAction::Check { companies } => check(companies, common).await,
        WatchlistAction::Changes { company } => {
            with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
                digest::timeline(bus, named(&watchlist::all(bus).await?, company)?, common).await
            })
            .await
        }
        WatchlistAction::Mark { change, mark } => digest::mark(change, mark, common).await,
        WatchlistAction::Remove { companies } => remove(companies, common).await,
        WatchlistAction::List => {
            let all = with_bus(common, Roles::Never, async |it: &Session| {
                Ok(watchlist::all(&it.bus).await?)
            })
            .await?;
            if all.is_empty() {
                eprintln!("No company is watched; add one with `briefwire watchlist add COMPANY`.");
            }
            show(&all, common);
            Ok(Exit::Success)
        }
    }
}

async fn add(
    wanted: &[(PreparedRequest, Interval)],
    history: bool,
    common: &Common,
) -> Result<Exit, CliError> {
    let added = with_bus(common, Roles::Never, async |session: &Session| {
        session.check_room().await?;
        let (known, mut added) = (watchlist::all(&session.bus).await?, Vec::new());
        for (prepared, every) in wanted {
            let request = &prepared.request.common;
            let id = watchlist::id_among(&known, None, &request.company_name);
            prepared.upload(&session.bus, &id.uploads_id()).await?;
            added.push(watchlist::add(&session.bus, (id, None), request, (*every, history)).await?);
        }
        if session.alone {
            eprintln!("No workers are running. Checks are made while `briefwire up` is.");
        }
        Ok(added)
    })
    .await?;
    show(&added, common);
    Ok(Exit::Success)
}

/// Adds the good rows and names the bad ones.
async fn import(
    file: &Path,
    (usual, history): (Interval, bool),
    common: &Common,
) -> Result<Exit, CliError> {
    let in_file = |problem: String| CliError::BadInput(format!("{}: {problem}", file.display()));
    let bytes = std::fs::read(file)
        .map_err(|error| in_file(format!("cannot read it ({error}); give a CSV file")))?;
    let (rows, ignored) =
        requests::watchlist(&bytes, &common.workers.limits.limits()).map_err(in_file)?;
    requests::report_ignored(ignored);
    let (mut good, mut exit) = (Vec::new(), Exit::Success);
    for (place, row) in rows {
        let prepared = row.map_err(CliError::from).and_then(|(request, every)| {
            Ok((RequestBuilder::new(None, common).build(request)?, every.unwrap_or(usual)))
        });
        match prepared {
            Ok(wanted) => good.push(wanted),
            Err(error) => {
                requests::report_refused(file, &place, error);
                exit = Exit::BadInput;
            }
        }
    }
    if !good.is_empty() {
        add(&good, history, common).await?;
    }
    Ok(exit)
}

fn named<'a>(all: &'a [Watched], name: &str) -> Result<&'a Watched, CliError> {
    let is_named = |it: &&Watched| {
        it.id.as_str() == name || (it.owner.is_none() && slug(it.company()) == slug(name))
    };
    all.iter().find(is_named).ok_or_else(|| {
        CliError::BadInput(format!("{name} is not watched, so nothing was done; give a name or id from `briefwire watchlist list`, and the id for a user's entry"))
    })
}

async fn check(names: &[String], common: &Common) -> Result<Exit, CliError> {
    let checked = with_bus(common, Roles::IfAlone, async |Session { bus, .. }: &Session| {
        let (all, mut checked) = (watchlist::all(bus).await?, Vec::new());
        let mut wanted: Vec<_> =
            names.iter().map(|it| named(&all, it)).collect::<Result<_, _>>()?;
        wanted.extend(all.iter().filter(|it| names.is_empty() && it.owner.is_none()));
        let start = bus.now().await?;
        for watch in &wanted {
            watchlist::check_now(bus, &watch.id).await?;
        }
        for id in wanted.iter().map(|it| &it.id) {
            while let Some((watch, _)) = bus.watch(id).await? {
                if watch.checking.is_none() && watch.next_due > bus.now().await?.max(start) {
                    checked.push(watch);
                    break;
                }
                tokio::time::sleep(std::time::Duration::from_millis(200)).await;
            }
        }
        Ok(checked)
    })
    .await?;
    show(&checked, common);
    Ok(Exit::Success)
}

async fn remove(names: &[String], common: &Common) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let all = watchlist::all(bus).await?;
        for watch in names.iter().map(|it| named(&all, it)).collect::<Result<Vec<_>, _>>()? {
            bus.remove_watch(&watch.id).await?;
            print::out(format!("{} is no longer watched.", watch.company()));
        }
        Ok(Exit::Success)
    })
    .await
}

fn show(watches: &[Watched], common: &Common) {
    if common.json {
        return print::json(&watches);
    }
    for watch in watches {
        let next = match watch.checking {
            Some(_) => "being checked".to_owned(),
            None => format!("next at {} UTC", watch.next_due.format("%F %R")),
        };
        let owner = watch.owner.as_ref().map(|name| format!(", for {name}")).unwrap_or_default();
        let company = watch.company();
        print::out(format!("{company} ({}{owner}): every {}, {next}", watch.id, watch.every));
        watch.last.iter().for_each(|it| {
            print::out(format!("  {}, run {}: {}", it.at.format("%F %R"), it.run_id, it.outcome));
            it.unchecked.iter().for_each(|it| {
                print::out(format!("    could not check {}: {}", it.source, it.cause))
            });
        });
    }
}
