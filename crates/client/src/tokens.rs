//! Making and revoking the gateway's tokens.

use briefwire_bus::Bus;
use briefwire_domain::sha256;
use briefwire_protocol::{Clearance, DestinationKind, ErrorCode, Token, UserName};
use uuid::Uuid;

use crate::ClientError;

/// Of 244 random bits. With so many, a plain hash of it cannot be guessed back.
pub fn secret() -> String {
    format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple())
}

/// For a request that comes without an id.
pub fn new_request_id() -> String {
    Uuid::new_v4().simple().to_string().split_off(20)
}

pub fn new_token() -> String {
    format!("bw_{}", secret())
}

/// Gives its secret, which cannot be had again.
pub async fn create(
    bus: &Bus,
    name: &str,
    user: UserName,
    role: Clearance,
) -> Result<String, ClientError> {
    if bus.tokens().await?.iter().any(|(_, token)| token.name == name) {
        let (cause, hint) =
            (format!("there is a token called {name}"), format!("with --for {user}"));
        let remedy = "revoke it first, or use another name";
        return Err(ClientError::refused(ErrorCode::Conflict, cause, remedy, hint));
    }
    let secret = new_token();
    let token = Token { name: name.to_owned(), user, role, created_at: bus.now().await? };
    bus.put_token(&sha256(&secret), &token).await?;
    Ok(secret)
}

/// Gives the destinations that were chosen with it, and have ended with it.
pub async fn revoke(bus: &Bus, name: &str) -> Result<Vec<DestinationKind>, ClientError> {
    let named =
        Vec::from_iter(bus.tokens().await?.into_iter().filter(|(_, token)| token.name == name));
    if named.is_empty() {
        let (cause, hint) =
            (format!("there is no token called {name}"), "see `briefwire token list`");
        return Err(ClientError::refused(ErrorCode::NotFound, cause, "check the name", hint));
    }
    let mut ended = Vec::new();
    for (hash, Token { user, .. }) in named {
        for &kind in DestinationKind::ALL {
            if bus.destination(user.as_str(), kind).await?.is_some_and(|it| it.token == hash) {
                bus.remove_destination(user.as_str(), kind).await?;
                ended.push(kind);
            }
        }
        bus.remove_token(&hash).await?;
    }
    Ok(ended)
}
