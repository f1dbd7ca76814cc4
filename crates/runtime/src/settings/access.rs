use std::path::PathBuf;

use briefwire_bus::{Connection, Tls};
use clap::Args;

#[derive(Clone, Args)]
#[command(next_help_heading = "Broker access")]
pub struct AccessSettings {
    /// The user to log in as
    #[arg(long, value_name = "NAME")]
    nats_user: Option<String>,
    /// Its password. Others can see a flag, so prefer BRIEFWIRE_NATS_PASSWORD
    #[arg(long, value_name = "TEXT")]
    nats_password: Option<String>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", value_parser = readable)]
    nats_creds: Option<PathBuf>,
    /// The authority that signed the broker's certificate. With it, TLS is required
    #[arg(long, value_name = "FILE", value_parser = readable)]
    nats_ca: Option<PathBuf>,
    /// This client's certificate
    #[arg(long, value_name = "FILE", value_parser = readable)]
    nats_cert: Option<PathBuf>,
    /// Its private key [default: in the certificate's file]
    #[arg(long, value_name = "FILE", value_parser = readable)]
    nats_key: Option<PathBuf>,
}

fn readable(path: &str) -> Result<PathBuf, String> {
    let opened = std::fs::File::open(path).map(|_| path.into());
    opened.map_err(|error| format!("cannot read it ({error}); check the path"))
}

impl AccessSettings {
    /// With no address yet.
    pub(super) fn login(&self) -> Connection {
        let Self { nats_user, nats_password, nats_creds, nats_ca, nats_cert, nats_key } =
            self.clone();
        let identity =
            nats_cert.map(|certificate| (certificate.clone(), nats_key.unwrap_or(certificate)));
        Connection {
            user: nats_user,
            password: nats_password,
            credentials: nats_creds,
            tls: Tls { authority: nats_ca, identity },
            ..Connection::default()
        }
    }
}
