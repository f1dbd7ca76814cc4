//! Reaching a broker, and logging in to it.

use std::path::PathBuf;

use async_nats::{Client, ConnectOptions, Event, ServerAddr};

use crate::BusError;
use crate::error::Cause;

/// It holds secrets, so it has no `Debug`.
#[derive(Clone, Default)]
pub struct Connection {
    /// One address, or several with commas between. A user and password, or a token, may be in it.
    pub url: String,
    pub token: Option<String>,
    pub user: Option<String>,
    pub password: Option<String>,
    /// A file with a JWT and its seed.
    pub credentials: Option<PathBuf>,
    pub tls: Tls,
    /// For the streams that this process has to create.
    pub replicas: usize,
}

#[derive(Clone, Default)]
pub struct Tls {
    /// Trusted in place of the system's authorities. With it, a broker without TLS is refused.
    pub authority: Option<PathBuf>,
    /// This client's certificate and key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

impl Connection {
    pub(crate) async fn open(&self) -> Result<Client, BusError> {
        let refused = |cause| BusError::Connect { url: without_credentials(&self.url), cause };
        let client = self.connect().await.map_err(refused)?;
        let server = client.server_info();
        if !client.is_server_compatible(2, 10, 0) {
            return Err(BusError::OldServer(server.version));
        }
        if server.cluster.is_some() && !client.is_server_compatible(2, 10, 23) {
            return Err(BusError::OldCluster(server.version));
        }
        Ok(client)
    }

    async fn connect(&self) -> Result<Client, Cause> {
        let addresses = self.url.split(',').map(|address| address.trim().parse());
        let addresses: Vec<ServerAddr> = addresses.collect::<Result<_, std::io::Error>>()?;
        let in_address =
            |part: fn(&ServerAddr) -> Option<&str>| Some(part(addresses.first()?)?.to_owned());
        let user = self.user.clone().or_else(|| in_address(ServerAddr::username));
        let password = self.password.clone().or_else(|| in_address(ServerAddr::password));
        let mut options = ConnectOptions::new().name("briefwire").event_callback(report);
        // Permissions can then keep a user from hearing another's replies, and taking their work.
        if let Some(user) = user.as_ref().filter(|_| password.is_some() || self.user.is_some()) {
            let token = user.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
            options = options.custom_inbox_prefix(format!("_INBOX.{token}"));
        }
        options = match (&self.credentials, &self.token, user, password) {
            (Some(file), ..) => options.credentials_file(file).await?,
            (_, Some(token), ..) => options.token(token.clone()),
            (_, _, Some(user), Some(password)) => options.user_and_password(user, password),
            (_, _, Some(token), None) if self.user.is_none() => options.token(token),
            _ => options,
        };
        if let Some(authority) = &self.tls.authority {
            options = options.add_root_certificates(authority.clone()).require_tls(true);
        }
        if let Some((certificate, key)) = self.tls.identity.clone() {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options.connect(addresses).await?)
    }
}

/// A message that permissions forbid gets no reply, so this is all that tells it from a lost one.
async fn report(event: Event) {
    match event {
        Event::ServerError(error) if error.to_string().to_lowercase().contains("permissions") => {
            tracing::error!(
                "{error}; log in as a user who may do this, or run `briefwire setup` as the operator"
            );
        }
        Event::Disconnected => tracing::info!("the broker is away; reconnecting"),
        _ => {}
    }
}

fn without_credentials(url: &str) -> String {
    let host = |address: &str| address.rsplit('@').next().unwrap_or_default().to_owned();
    url.split(',').map(host).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    #[test]
    fn errors_show_no_password() {
        assert_eq!(
            super::without_credentials("nats://me:secret@a:4222,nats://b"),
            "a:4222,nats://b"
        );
    }
}
