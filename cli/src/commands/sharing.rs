//! Shares and teams.

use briefwire_bus::BusError;
use briefwire_client::people;
use briefwire_client::review::origin;
use briefwire_client::sharing::{self, Right};
use briefwire_protocol::{Account, Recipient, Shared, Teams, UserName};
use futures::future::try_join_all;

use crate::arguments::{Common, ShareArguments};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;

/// With no `right`, it takes the share back. A run is shared in its owner's name.
pub async fn share(
    arguments: &ShareArguments,
    right: Option<Right>,
    common: &Common,
) -> Result<Exit, CliError> {
    let shares = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let recipient = match &arguments.with {
            Some(user) => Some(Recipient::User(people::named(bus, user).await?)),
            None => arguments.team.clone().map(Recipient::Team),
        };
        let (owner, what, with) = match (&arguments.run, &arguments.company, recipient)
        {
            (None, None, None) if right.is_some() && !arguments.watchlist => {
                return Ok(Vec::from_iter(
                    bus.library_records::<Account>("").await?.into_iter().flat_map(|it| it.shares),
                ));
            }
            (Some(id), _, Some(with)) => {
                let run = RunWatcher::new(bus, id).existing().await?;
                (run.spec().binding.owner.clone(), Shared::Run(origin(run.spec()).0), with)
            }
            (None, None, Some(with)) if arguments.watchlist => (None, Shared::Watchlist, with),
            (_, Some(name), Some(with)) => (None, Shared::Company(name.clone()), with),
            _ => {
                return Err(CliError::bad_input(
                    "give a run's id, --company NAME or --watchlist, and --with USER or --team TEAM",
                ));
            }
        };
        let Account { shares, .. } = bus.library_record(&Account::key(owner.as_deref())).await?;
        if right.is_none() && !shares.iter().any(|it| it.what.is(&what) && it.with == with) {
            return Err(CliError::bad_input(
                "there is no such share, so nothing was taken back; see `briefwire share` for those that hold, such as a company's or a team's",
            ));
        }
        Ok(sharing::set(bus, owner.as_deref(), (&what, &with), right).await?)
    })
    .await?;
    print::result(&shares, common, || match shares.is_empty() {
        true => print::out("Nothing is shared."),
        false => shares.iter().for_each(|share| print::out(share.to_string())),
    });
    Ok(Exit::Success)
}

pub async fn team(
    name: Option<&UserName>,
    (add, remove): (&[String], &[String]),
    common: &Common,
) -> Result<Exit, CliError> {
    let teams = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let Some(name) = name.filter(|_| !(add.is_empty() && remove.is_empty())) else {
            return Ok(bus.library_record(Teams::KEY).await?);
        };
        let users = async |typed: &[String]| {
            try_join_all(typed.iter().map(|it| people::named(bus, it))).await
        };
        let (add, remove) = (users(add).await?, users(remove).await?);
        let change = |teams: &mut Teams| {
            let members = teams.0.entry(name.clone()).or_default();
            members.extend(add.iter().cloned());
            members.retain(|member| !remove.contains(member));
            teams.0.retain(|_, members| !members.is_empty());
            Ok::<_, BusError>(teams.clone())
        };
        Ok(bus.change_library_record(Teams::KEY, change).await?)
    })
    .await?;
    print::result(&teams, common, || {
        for (team, members) in teams.0.iter().filter(|it| name.is_none_or(|name| name == it.0)) {
            print::out(format!(
                "{team}: {}",
                Vec::from_iter(members.iter().map(UserName::as_str)).join(", ")
            ));
        }
    });
    Ok(Exit::Success)
}
