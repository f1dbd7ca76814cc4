//! Who is asking.

use briefwire_nats::{Bus, BusError};
use briefwire_schemas::{Clearance, Token, UserName, sha256};

#[derive(Clone)]
pub enum Viewer {
    /// On loopback with no login, or by MCP: as trusted as any client of the bus.
    Local,
    Holder {
        token: Token,
        proof: Proof,
    },
}

/// A secret that was shown.
#[derive(Clone)]
pub enum Proof {
    Bearer(String),
    Session(String),
}

impl Viewer {
    /// None for a secret that is wrong, revoked or expired.
    pub async fn of(bus: &Bus, proof: Proof) -> Result<Option<Self>, BusError> {
        let hash = match &proof {
            Proof::Bearer(secret) => Some(sha256(secret)),
            Proof::Session(secret) => bus.session(&sha256(secret)).await?,
        };
        let Some(hash) = hash else { return Ok(None) };
        Ok(bus.token(&hash).await?.map(|token| Self::Holder { token, proof }))
    }

    pub async fn is_still_valid(&self, bus: &Bus) -> Result<bool, BusError> {
        match self {
            Self::Local => Ok(true),
            Self::Holder { proof, .. } => Ok(Self::of(bus, proof.clone()).await?.is_some()),
        }
    }

    /// The owner of what they start.
    pub fn user(&self) -> Option<&UserName> {
        let Self::Holder { token, .. } = self else { return None };
        Some(&token.user)
    }

    pub fn name(&self) -> Option<&str> {
        self.user().map(UserName::as_str)
    }

    pub fn sees_all(&self) -> bool {
        !matches!(self, Self::Holder { token: Token { role: Clearance::User, .. }, .. })
    }

    pub fn may_see(&self, owner: Option<&str>) -> bool {
        self.sees_all() || owner == self.name()
    }

    pub fn session(&self) -> Option<&str> {
        let Self::Holder { proof: Proof::Session(secret), .. } = self else { return None };
        Some(secret)
    }

    /// What a form must send back. Only who has the session's cookie can work it out.
    pub fn csrf(&self) -> Option<String> {
        self.session().map(|secret| sha256(format!("csrf {secret}")))
    }
}
