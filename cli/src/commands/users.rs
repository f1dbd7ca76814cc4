//! The console's users: their email addresses, monthly budgets and storage quotas.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_client::allowance::{self, Standing, megabytes};
use briefwire_client::{ClientError, people};
use briefwire_protocol::{People, Recipient, UserName};
use briefwire_workflows::WORKFLOWS;
use serde::Serialize;

use crate::arguments::{Common, UserArguments};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};

#[derive(Serialize)]
struct User {
    email: Option<String>,
    #[serde(flatten)]
    standing: Standing,
}

fn change(
    all: &mut People,
    user: Option<&UserName>,
    arguments: &UserArguments,
) -> Result<(), ClientError> {
    if let Some((user, email)) =
        user.zip(arguments.email.as_deref().map(|it| it.trim().to_lowercase()))
    {
        match all.with_email(&email) {
            Some(other) if other != user => {
                return Err(ClientError::invalid(&format!(
                    "{other} has that address; give them another first"
                )));
            }
            _ if !email.contains('@') => {
                return Err(ClientError::invalid(
                    "that is no email address; write it like ana@firm.example",
                ));
            }
            _ => {}
        }
        // Whoever next signs in with it becomes this user.
        let person = all.users.entry(user.clone()).or_default();
        (person.email, person.identity) = (Some(email), None);
    }
    let limits = user
        .map_or(&mut all.usual, |user| &mut all.users.entry(user.clone()).or_default().allowance);
    limits.monthly_budget = arguments.monthly_budget.map_or(limits.monthly_budget, |it| it.0);
    limits.storage_quota = arguments.storage_quota.map_or(limits.storage_quota, |it| it.0);
    Ok(())
}

pub async fn run(arguments: &UserArguments, common: &Common) -> Result<Exit, CliError> {
    let (usual, users) = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let named = match &arguments.user {
            Some(typed) => Some(people::named(bus, typed).await?),
            None => None,
        };
        if let Some(user) = named.clone().filter(|_| arguments.email.is_none())
            && !briefwire_client::sharing::exists(bus, &Recipient::User(user.clone())).await?
        {
            return Err(CliError::BadInput(format!("nobody is called {user}; check the name, or make the user with --email or `briefwire token create`")));
        }
        if arguments.email.is_some()
            || arguments.monthly_budget.is_some()
            || arguments.storage_quota.is_some()
        {
            bus.change_library_record(People::KEY, |all| change(all, named.as_ref(), arguments))
                .await?;
        }
        let (all, mut users) = (bus.library_record::<People>(People::KEY).await?, BTreeMap::new());
        let names = BTreeSet::from_iter(
            bus.tokens().await?.into_iter().map(|it| it.1.user).chain(all.users.keys().cloned()),
        );
        for name in names.into_iter().filter(|it| named.as_ref().is_none_or(|named| named == it)) {
            let standing = allowance::standing(bus, WORKFLOWS, Some(name.as_str())).await?;
            users.insert(
                name.clone(),
                User { email: all.users.get(&name).and_then(|it| it.email.clone()), standing },
            );
        }
        Ok((all.usual, users))
    })
    .await?;
    print::result(&users, common, || {
        print::out(format!("{:<20} {:<30} {:<20} STORAGE", "USER", "EMAIL", "SPENT THIS MONTH"));
        for (name, User { email, standing }) in &users {
            let spent = standing.allowance.monthly_budget.map_or("no limit".to_owned(), |it| {
                format!("${:.2} of ${it:.2}", standing.spent_usd)
            });
            let quota = standing
                .allowance
                .storage_quota
                .map(|it| format!(" of {}", megabytes(it)))
                .unwrap_or_default();
            print::out(format!(
                "{name:<20} {:<30} {spent:<20} {}{quota}",
                email.as_deref().unwrap_or("-"),
                megabytes(standing.stored_bytes)
            ));
        }
        let limits = [
            usual.monthly_budget.map(|it| format!("${it:.2} a month")),
            usual.storage_quota.map(megabytes),
        ];
        if let Some(limits) =
            limits.into_iter().flatten().reduce(|one, other| format!("{one} and {other}"))
        {
            print::out(format!("Whoever has no limit of their own gets {limits}."));
        }
    });
    Ok(Exit::Success)
}
