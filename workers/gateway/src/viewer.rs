//! Who is asking.

use briefwire_bus::BusError;
use briefwire_domain::sha256;
use briefwire_protocol::{Clearance, Token, UserName};

use crate::access::Gateway;

#[derive(Clone)]
pub enum Viewer {
    /// On loopback with no login, or by MCP: as trusted as any client of the bus.
    Local,
    /// With the token in the data folder. What they start is as if a command had.
    Operator {
        proof: Proof,
    },
    Holder {
        token: Token,
        hash: String,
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
    pub async fn of(gateway: &Gateway, proof: Proof) -> Result<Option<Self>, BusError> {
        let bus = &gateway.bus;
        let hash = match &proof {
            Proof::Bearer(secret) => Some(sha256(secret)),
            Proof::Session(secret) => bus.session(&sha256(secret)).await?,
        };
        let Some(hash) = hash else { return Ok(None) };
        if gateway.operator.as_ref().and_then(|it| it.token_hash()).is_some_and(|own| own == hash) {
            return Ok(Some(Self::Operator { proof }));
        }
        Ok(bus.token(&hash).await?.map(|token| Self::Holder { token, hash, proof }))
    }

    pub async fn is_still_valid(&self, gateway: &Gateway) -> Result<bool, BusError> {
        let Some(proof) = self.proof() else { return Ok(true) };
        Ok(Self::of(gateway, proof.clone()).await?.is_some())
    }

    fn proof(&self) -> Option<&Proof> {
        match self {
            Self::Local => None,
            Self::Operator { proof } | Self::Holder { proof, .. } => Some(proof),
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
        let Some(Proof::Session(secret)) = self.proof() else { return None };
        Some(secret)
    }

    /// What a form must send back. Only who has the session's cookie can work it out.
    pub fn csrf(&self) -> Option<String> {
        self.session().map(|secret| sha256(format!("csrf {secret}")))
    }
}
