//! The tokens of the console and the API.

use briefwire_client::tokens;
use briefwire_protocol::Clearance;

use crate::arguments::{Common, TokenAction};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};

pub async fn run(action: &TokenAction, common: &Common) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        match action {
            TokenAction::Create { name, user, admin } => {
                let role = if *admin { Clearance::Admin } else { Clearance::User };
                print::out(
                    tokens::create(bus, name.as_str(), user.as_ref().unwrap_or(name).clone(), role)
                        .await?,
                );
                eprintln!("Keep it now: it cannot be shown again.");
            }
            TokenAction::Revoke { name } => {
                let ended = tokens::revoke(bus, name).await?;
                print::out(format!("The token {name} is revoked."));
                for kind in ended.iter().map(print::word) {
                    print::out(format!(
                        "The {kind} destination that was chosen with it has ended."
                    ));
                }
            }
            TokenAction::List => {
                let all = Vec::from_iter(bus.tokens().await?.into_iter().map(|(_, token)| token));
                if common.json {
                    print::json(&all);
                } else {
                    print::out(format!("{:<20} {:<20} {:<6} CREATED", "NAME", "USER", "ROLE"));
                    all.iter().for_each(|it| {
                        let (role, created) = (print::word(&it.role), it.created_at.format("%F"));
                        print::out(format!("{:<20} {:<20} {role:<6} {created}", it.name, it.user))
                    });
                }
            }
        }
        Ok(Exit::Success)
    })
    .await
}
