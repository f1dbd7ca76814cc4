//! Who is asking.

use briefwire_domain::sha256;
use briefwire_protocol::{Clearance, Token, UserName};

#[derive(Clone)]
pub enum Viewer {
    /// On loopback with no login, or by MCP: as trusted as any client of the bus.
    Local,
    /// With the token in the data folder. What they start is as if a command had.
    Operator {
        proof: Proof,
    },
    User {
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
    pub fn proof(&self) -> Option<&Proof> {
        match self {
            Self::Local => None,
            Self::Operator { proof } | Self::User { proof, .. } => Some(proof),
        }
    }

    /// The owner of what they start.
    pub fn user(&self) -> Option<&UserName> {
        let Self::User { token, .. } = self else { return None };
        Some(&token.user)
    }

    pub fn name(&self) -> Option<&str> {
        self.user().map(UserName::as_str)
    }

    pub fn sees_all(&self) -> bool {
        !matches!(self, Self::User { token: Token { role: Clearance::User, .. }, .. })
    }

    /// What their edits are signed with.
    pub fn signature(&self) -> &str {
        match self {
            Self::User { token, .. } if token.name.contains('@') => &token.name,
            _ => self.name().unwrap_or("The operator"),
        }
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
