//! The gateway's tokens and sessions, each found by the hash of its secret, and its users' destinations.

use briefwire_domain::word;
use briefwire_protocol::{Destination, DestinationKind, Token};

use crate::error::{decode, encode};
use crate::{Bus, BusError, RecordKind, streams};

pub(crate) const TOKEN_PREFIX: &str = "briefwire.token.";

fn session(hash: &str) -> String {
    format!("briefwire.session.{hash}")
}

/// No hash has a hyphen, so this is no token's subject.
fn destination(user: &str, kind: DestinationKind) -> String {
    format!("{TOKEN_PREFIX}{}-{user}", word(&kind))
}

impl Bus {
    pub async fn token(&self, hash: &str) -> Result<Option<Token>, BusError> {
        let stored = self.last(streams::TOKENS, &format!("{TOKEN_PREFIX}{hash}")).await?;
        Ok(stored.and_then(|message| decode("a token", &message.payload).ok()))
    }

    /// Each with its hash, the oldest first.
    pub async fn tokens(&self) -> Result<Vec<(String, Token)>, BusError> {
        let records = self.records(RecordKind::Tokens).await?.into_iter();
        Ok(records
            .filter_map(|it| {
                Some((
                    it.subject.strip_prefix(TOKEN_PREFIX)?.to_owned(),
                    decode("a token", &it.body).ok()?,
                ))
            })
            .collect())
    }

    pub async fn put_token(&self, hash: &str, token: &Token) -> Result<(), BusError> {
        self.append(format!("{TOKEN_PREFIX}{hash}"), 0, encode(token)?).await.map(drop)
    }

    /// Its sessions end with it.
    pub async fn remove_token(&self, hash: &str) -> Result<(), BusError> {
        self.revoke(format!("{TOKEN_PREFIX}{hash}")).await
    }

    /// The empty record that stays keeps a restore from bringing it back. A full store does not stop it.
    async fn revoke(&self, subject: String) -> Result<(), BusError> {
        self.purge(streams::TOKENS, subject.clone()).await?;
        match self.clone().impatient().append(subject, 0, Vec::new()).await {
            Ok(_) | Err(BusError::Full(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// None also once the token that chose it has been revoked.
    pub async fn destination(
        &self,
        user: &str,
        kind: DestinationKind,
    ) -> Result<Option<Destination>, BusError> {
        let stored = self.last(streams::TOKENS, &destination(user, kind)).await?;
        let Some(stored) = stored.filter(|it| !it.payload.is_empty()) else { return Ok(None) };
        let chosen: Destination = decode("a destination", &stored.payload)?;
        Ok(self.token(&chosen.token).await?.map(|_| chosen))
    }

    /// The address that it replaces is erased.
    pub async fn put_destination(&self, user: &str, chosen: &Destination) -> Result<(), BusError> {
        let subject = destination(user, chosen.kind);
        self.send(subject.clone(), encode(chosen)?).await?;
        let purged = self.stream(streams::TOKENS).await?.purge().filter(subject).keep(1).await;
        purged.map(drop).map_err(BusError::during("erase an earlier destination"))
    }

    pub async fn remove_destination(
        &self,
        user: &str,
        kind: DestinationKind,
    ) -> Result<(), BusError> {
        self.revoke(destination(user, kind)).await
    }

    /// The hash of the token that it was opened with. The stream forgets a session after [`Self::SESSION_LIFE`].
    pub async fn session(&self, hash: &str) -> Result<Option<String>, BusError> {
        let stored = self.last(streams::SESSIONS, &session(hash)).await?;
        let token = stored.and_then(|message| decode::<String>("a session", &message.payload).ok());
        Ok(token
            .filter(|hash| !hash.is_empty() && hash.bytes().all(|byte| byte.is_ascii_hexdigit())))
    }

    pub const SESSION_LIFE: std::time::Duration = std::time::Duration::from_secs(12 * 3600);

    pub async fn open_session(&self, hash: &str, token_hash: &str) -> Result<(), BusError> {
        self.append(session(hash), 0, encode(&token_hash)?).await.map(drop)
    }

    pub async fn close_session(&self, hash: &str) -> Result<(), BusError> {
        self.purge(streams::SESSIONS, session(hash)).await
    }
}
