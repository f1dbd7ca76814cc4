use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use briefwire_bus::subjects;
use briefwire_protocol::{RequestError, RunId};
use briefwire_runtime::Request;

use super::request::with_flags;
use crate::arguments::Common;
use crate::exit::{CliError, Exit};
use crate::input::requests;
use crate::print;
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;
use briefwire_client::start::run_of;

/// Publishes the good requests and names the bad ones: one does not hold up the next.
pub async fn run(file: &Path, common: &Common) -> Result<Exit, CliError> {
    let in_file = |problem: String| CliError::BadInput(format!("{}: {problem}", file.display()));
    let bytes = read(file).map_err(|error| {
        in_file(format!("cannot read it ({error}); give a JSON, JSON Lines or CSV file"))
    })?;
    let refused = Cell::new(0);
    let refuse = |place: &str, error: RequestError| {
        requests::report_refused(file, place, error);
        refused.set(refused.get() + 1);
    };
    let mut good = Vec::new();
    let (rows, ignored) =
        requests::parse(&bytes, &common.workers.limits.limits()).map_err(in_file)?;
    requests::report_ignored(ignored);
    for (place, request) in rows {
        match request {
            Ok(request) => good.push((place, with_flags(request, common))),
            Err(error) => refuse(&place, error),
        }
    }
    if good.is_empty() {
        return Ok(Exit::BadInput);
    }
    let (accepted, taken) =
        with_bus(common, Roles::Never, async |session: &Session| publish(session, &good).await)
            .await?;
    taken.into_iter().for_each(|(place, run)| refuse(place, RequestError::id_taken(&run)));
    print::result(&accepted, common, || accepted.iter().for_each(|run| print::out(run.as_str())));
    if refused.get() == 0 {
        return Ok(Exit::Success);
    }
    eprintln!(
        "{} published and {} refused; fix and submit only those that were refused.",
        accepted.len(),
        refused.get()
    );
    Ok(Exit::BadInput)
}

/// Gives the runs that were accepted, and the places of requests whose id another has.
async fn publish<'a>(
    session: &Session,
    requests: &'a [(String, Request)],
) -> Result<(Vec<RunId>, Vec<(&'a str, RunId)>), CliError> {
    session.check_room().await?;
    let (mut accepted, mut taken, mut fingerprints) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (place, request) in requests {
        let (id, subject) = (
            run_of(request),
            subjects::request(request.parameters.workflow.as_str(), requests.len() > 1),
        );
        let logged = RunWatcher::new(&session.bus, &id)
            .run()
            .await?
            .map(|run| run.spec().fingerprint.clone());
        let fingerprint = request.fingerprint();
        if *fingerprints.entry(id.clone()).or_insert(logged.unwrap_or_else(|| fingerprint.clone()))
            == fingerprint
        {
            if let Err(error) = session.bus.publish(subject, None, request).await {
                accepted.iter().for_each(|run: &RunId| eprintln!("published: {run}"));
                eprintln!("The requests from {place} on are not published.");
                return Err(error.into());
            }
            accepted.push(id);
        } else {
            taken.push((place.as_str(), id));
        }
    }
    if session.alone {
        eprintln!(
            "No workers are running. The requests are stored, and start with `briefwire up` or `briefwire follow ID`."
        );
    }
    Ok((accepted, taken))
}

fn read(file: &Path) -> std::io::Result<Vec<u8>> {
    if file != Path::new("-") {
        return std::fs::read(file);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}
