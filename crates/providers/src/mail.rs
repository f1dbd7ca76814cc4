//! Email, through the operator's SMTP server.

use std::net::IpAddr;
use std::time::Duration;

use lettre::message::header::ContentType;
use lettre::message::{Attachment, Mailbox, MultiPart, SinglePart};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use url::Url;

use crate::Network;
use crate::network::install_cryptography;

const VARIABLE: &str = "SMTP_URL";
const TIMEOUT: Duration = Duration::from_secs(30);

/// Each reads "cause; remedy".
#[derive(Debug, thiserror::Error)]
pub enum MailError {
    #[error("{0}")]
    Setup(String),
    #[error("{0}")]
    Recipient(String),
    /// It has not gone.
    #[error("the mail server did not take it ({0}); check the addresses, or try again later")]
    Refused(String),
    #[error(
        "the mail server did not say whether it took it ({0}); ask a recipient before you send it again"
    )]
    Unsure(String),
}

pub struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
    /// Any, if there are none.
    domains: Vec<String>,
}

pub struct Letter {
    /// Makes its Message-ID, by which mail programs drop a repeat.
    pub id: Option<String>,
    pub to: Vec<String>,
    pub subject: String,
    pub text: String,
    pub html: Option<String>,
    /// Each with its file's name.
    pub attachments: Vec<(String, Vec<u8>)>,
}

impl Mailer {
    pub fn new(
        network: &Network,
        from: Option<&str>,
        domains: &[String],
    ) -> Result<Self, MailError> {
        let setup = |problem: &str| MailError::Setup(problem.to_owned());
        let given = network.variables.get(VARIABLE).ok_or_else(|| {
            setup("email is not set up here; the operator must set SMTP_URL and a sender")
        })?;
        let malformed = || {
            setup(
                "SMTP_URL is no address of a mail server; write it like smtp://USER:PASSWORD@mail.example:587",
            )
        };
        let mut url = Url::parse(given).map_err(|_| malformed())?;
        let host = url.host_str().ok_or_else(malformed)?.trim_matches(['[', ']']).to_owned();
        let is_local =
            host == "localhost" || host.parse::<IpAddr>().is_ok_and(|it| it.is_loopback());
        if network.settings.offline && !is_local {
            return Err(setup(
                "the mail server is not on this machine, and Briefwire runs offline; the operator must change one of the two",
            ));
        } else if host == "localhost" {
            url.set_host(Some("127.0.0.1")).map_err(|_| malformed())?;
        }
        // A report leaves this machine unencrypted only if the operator says so.
        match url.query_pairs().find(|it| it.0 == "tls").map(|it| it.1 == "none") {
            None if url.scheme() == "smtp" && !is_local => url.set_query(Some("tls=required")),
            Some(true) => url.set_query(None),
            _ => {}
        }
        install_cryptography();
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(url.as_str())
            .map_err(|_| malformed())?
            .timeout(Some(TIMEOUT))
            .build();
        let from = from.and_then(|it| it.parse().ok()).ok_or_else(|| {
            setup("email has no sender; the operator must set BRIEFWIRE_EMAIL_FROM to an address")
        })?;
        Ok(Self { transport, from, domains: domains.to_vec() })
    }

    pub fn recipient(&self, typed: &str) -> Result<Mailbox, MailError> {
        let parsed = typed.trim().parse::<Mailbox>();
        let mailbox = parsed.map_err(|_| {
            MailError::Recipient(format!(
                "{typed:?} is no email address; write it like ana@firm.example"
            ))
        })?;
        let is_allowed =
            |it: &String| it.trim_start_matches('@').eq_ignore_ascii_case(mailbox.email.domain());
        match self.domains.is_empty() || self.domains.iter().any(is_allowed) {
            true => Ok(mailbox),
            false => Err(MailError::Recipient(format!(
                "mail may not go to {}; use an address at {}",
                mailbox.email.domain(),
                self.domains.join(" or ")
            ))),
        }
    }

    /// It tells a server that is down from one that breaks off after it has the message.
    pub async fn reach(&self) -> Result<(), MailError> {
        let reached = tokio::time::timeout(TIMEOUT, self.transport.test_connection()).await;
        let reached = reached.map_err(|_| MailError::Refused("it does not answer".to_owned()))?;
        reached.map(drop).map_err(|it| MailError::Refused(it.to_string()))
    }

    pub async fn send(
        &self,
        Letter { id, to, subject, text, html, attachments }: Letter,
    ) -> Result<(), MailError> {
        let id = id.map(|it| format!("<{it}@{}>", self.from.email.domain()));
        let mut message =
            Message::builder().from(self.from.clone()).subject(subject).message_id(id);
        for address in &to {
            message = message.to(self.recipient(address)?);
        }
        let mut body = match html {
            Some(html) => {
                MultiPart::mixed().multipart(MultiPart::alternative_plain_html(text, html))
            }
            None => MultiPart::mixed().singlepart(SinglePart::plain(text)),
        };
        for (name, bytes) in attachments {
            let media_type = ContentType::parse(briefwire_protocol::media_type(&name))
                .unwrap_or(ContentType::TEXT_PLAIN);
            body = body.singlepart(Attachment::new(name).body(bytes, media_type));
        }
        let message = message.multipart(body).map_err(|it| {
            MailError::Recipient(format!("the message cannot be made ({it}); check its addresses"))
        })?;
        self.reach().await?;
        match tokio::time::timeout(4 * TIMEOUT, self.transport.send(message)).await {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) if error.is_permanent() || error.is_transient() => {
                Err(MailError::Refused(error.to_string()))
            }
            Ok(Err(error)) => Err(MailError::Unsure(error.to_string())),
            Err(_) => Err(MailError::Unsure("it timed out".to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NetworkSettings;

    #[tokio::test]
    async fn offline_reaches_only_loopback_and_only_allowed_addresses_are_taken() {
        let mailer = |url: &str| {
            let network = Network::new(
                NetworkSettings { offline: true, ..Default::default() },
                [(VARIABLE.to_owned(), url.to_owned())],
            );
            Mailer::new(&network, Some("Desk <desk@firm.example>"), &["firm.example".to_owned()])
        };
        assert!(mailer("smtp://mail.example").is_err() && mailer("http://127.0.0.1").is_err());
        let mailer = mailer("smtp://localhost:1").unwrap();
        assert!(mailer.recipient("Ana <ana@FIRM.example>").is_ok());
        for typed in ["ana@other.example", "ana", "ana@firm.example\r\nBcc: x@other.example"] {
            assert!(mailer.recipient(typed).is_err(), "{typed}");
        }
    }
}
