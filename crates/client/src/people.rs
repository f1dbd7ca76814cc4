//! The users whom an OpenID provider or an email address names.

use briefwire_bus::{Bus, BusError};
use briefwire_domain::sha256;
use briefwire_protocol::{Clearance, ErrorCode, ErrorInfo, People, Token, UserName};

use crate::{ClientError, tokens};

const MAX_NAME_CHARS: usize = 40;

/// The user with this name or email address.
pub async fn named(bus: &Bus, typed: &str) -> Result<UserName, ClientError> {
    let known = bus.library_record::<People>(People::KEY).await?.with_email(typed.trim()).cloned();
    known.or(typed.trim().parse().ok()).ok_or_else(|| unknown(typed))
}

pub(crate) fn unknown(name: &str) -> ClientError {
    ClientError::invalid(&format!(
        "nobody is called {name}; check the name of the user or team, or have them sign in once"
    ))
}

/// Gives the hash of a token for the person whom the provider knows as `identity`. On their first visit
/// they become the user whom the operator gave their address, or else a new one.
pub async fn sign_in(bus: &Bus, identity: &str, email: &str) -> Result<String, ClientError> {
    let (tokens, email) = (bus.tokens().await?, email.to_lowercase());
    let change = |people: &mut People| {
        let known = people.users.iter().find(|it| it.1.identity.as_deref() == Some(identity));
        let user = match (known.map(|it| it.0), people.with_email(&email)) {
            (Some(user), _) => user.clone(),
            (None, Some(user)) if people.users[user].identity.is_none() => user.clone(),
            (None, Some(_)) => {
                let cause = format!("{email} belongs here to another account at your provider");
                return Err(ClientError::Refused(ErrorInfo::new(
                    ErrorCode::NotAllowed,
                    cause,
                    "ask the operator to set that user's address anew",
                )));
            }
            (None, None) => new_name(&email, identity)?,
        };
        let is_free = people.with_email(&email).is_none();
        let person = people.users.entry(user.clone()).or_default();
        person.identity = Some(identity.to_owned());
        person.email = Some(email.clone()).filter(|_| is_free).or(person.email.take());
        Ok(user)
    };
    let user = bus.change_library_record(People::KEY, change).await?;
    match tokens.into_iter().find(|(_, it)| it.user == user && it.name == email) {
        Some((hash, _)) => Ok(hash),
        None => Ok(new_token(bus, email, user).await?),
    }
}

/// It ends in a part of the hash, so that it is never the name of a user whose token was revoked and whose runs remain.
fn new_name(email: &str, identity: &str) -> Result<UserName, ClientError> {
    let letters = email.chars().take_while(|it| *it != '@').take(MAX_NAME_CHARS);
    let stem =
        String::from_iter(letters.map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }));
    format!("{stem}-{}", &sha256(identity)[..8]).parse().map_err(|_| unknown(email))
}

/// Nobody is told its secret, so it serves only sessions.
async fn new_token(bus: &Bus, name: String, user: UserName) -> Result<String, BusError> {
    let hash = sha256(tokens::secret());
    bus.put_token(
        &hash,
        &Token { name, user, role: Clearance::User, created_at: bus.now().await? },
    )
    .await?;
    Ok(hash)
}
