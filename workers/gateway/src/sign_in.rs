//! How the operator signs in: by the token in the data folder, or by a link that stands for it.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use briefwire_broker::{BrokerError, TokenFile};
use briefwire_client::tokens;
use briefwire_domain::sha256;

/// What is printed may reach a log, and a browser keeps addresses. So a link holds no token, and is soon worthless.
const LINK_LIFE: Duration = Duration::from_secs(3600);

pub struct OperatorLogin {
    pub file: TokenFile,
    /// The hash of the code in the link, and when that expires.
    link: Mutex<Option<(String, Instant)>>,
}

impl OperatorLogin {
    pub fn open(data_dir: Option<&Path>) -> Result<Self, BrokerError> {
        let file = TokenFile::ensure(data_dir, &tokens::new_token())?;
        Ok(Self { file, link: Mutex::default() })
    }

    /// Read each time, so that deleting the file ends the token and its sessions at once.
    pub fn token_hash(&self) -> Option<String> {
        self.file.read().map(sha256)
    }

    /// The code for a link. It replaces any earlier one.
    pub fn new_code(&self) -> String {
        let code = tokens::secret();
        let mut link = self.link.lock().unwrap_or_else(PoisonError::into_inner);
        *link = Some((sha256(&code), Instant::now() + LINK_LIFE));
        code
    }

    /// The token's hash, for the first who shows the code in time.
    pub fn redeem(&self, code: &str) -> Option<String> {
        let mut link = self.link.lock().unwrap_or_else(PoisonError::into_inner);
        link.take_if(|(hash, expiry)| *hash == sha256(code) && Instant::now() < *expiry)?;
        self.token_hash()
    }
}
