//! Sending a delivered report to people.

use briefwire_bus::Bus;
use briefwire_domain::markdown::one_line;
use briefwire_domain::{Part, records};
use briefwire_engine::Run;
use briefwire_protocol::{ErrorCode, ErrorInfo, without_hints};
use briefwire_providers::mail::{Letter, MailError};
use briefwire_runtime::settings::WorkerSettings;

use crate::{ClientError, StoredReport};

const MAX_RECIPIENTS: usize = 20;
const MAX_NOTE_CHARS: usize = 2_000;
const MOST_PARAGRAPHS: usize = 3;
/// Most servers take 25 MB, and encoding adds a third.
const MAX_ATTACHED_BYTES: u64 = 15 << 20;

records! {
    #[serde(deny_unknown_fields)]
    pub struct EmailRequest {
        /// Up to 20 addresses.
        pub to: Vec<String>,
        /// Your own words, above the report's opening.
        #[serde(default)]
        pub note: Option<String>,
    }
}

impl From<MailError> for ClientError {
    fn from(error: MailError) -> Self {
        let code = match error {
            MailError::Recipient(_) => ErrorCode::InvalidRequest,
            MailError::Setup(_) => ErrorCode::NotAllowed,
            MailError::Refused(_) | MailError::Unsure(_) => ErrorCode::Unavailable,
        };
        Self::Refused(ErrorInfo::from_advice(code, &error.to_string()))
    }
}

/// It has the report and any slides attached. `link` is the report's address in the console.
pub async fn send(
    bus: &Bus,
    settings: &WorkerSettings,
    run: &Run,
    (EmailRequest { to, note }, by): (&EmailRequest, &str),
    link: Option<String>,
) -> Result<(), ClientError> {
    let to = Vec::from_iter(
        to.iter()
            .flat_map(|it| it.split([',', ';', '\n']))
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(str::to_owned),
    );
    if !(1..=MAX_RECIPIENTS).contains(&to.len()) {
        return Err(ClientError::invalid(&format!(
            "there are {} addresses; give 1 to {MAX_RECIPIENTS}",
            to.len()
        )));
    } else if note.as_ref().is_some_and(|it| it.chars().count() > MAX_NOTE_CHARS) {
        return Err(ClientError::invalid(&format!(
            "the note is over {MAX_NOTE_CHARS} characters; shorten it"
        )));
    }
    let versions = crate::review::history(bus, run.spec()).await?.versions;
    let own = run.spec().binding.corrections.version.unwrap_or(1);
    if let Some(newest) = versions.iter().rfind(|it| it.is_stored && it.number > own) {
        let (number, id) = (newest.number, &newest.run_id);
        return Err(ClientError::invalid(&format!(
            "there is a version {number} of this; send that, the run {id}"
        )));
    }
    let (mailer, report) = (settings.mailer()?, StoredReport::of(bus, run).await?.brief);
    let artifacts = run.tracking().done.map(|it| it.artifacts).unwrap_or_default();
    let named = |name: &str| artifacts.iter().find(|it| it.name == name);
    let paper = named(&report.description.file("pdf")).or(named(&report.description.file("html")));
    let mut attachments = Vec::new();
    for file in paper.into_iter().chain(named("slides.pptx")) {
        if file.blob.size > MAX_ATTACHED_BYTES {
            return Err(ClientError::invalid(&format!(
                "{} is too large for an email; share the run instead",
                file.name
            )));
        }
        attachments.push((file.name.clone(), bus.get_bytes(&report.run_id, &file.blob).await?));
    }
    let subject = format!("{}: {}", report.description.heading, one_line(&run.spec().company_name));
    let opening =
        report.draft.sections.iter().take(1).flat_map(|it| &it.parts).flat_map(|part| match part {
            Part::Paragraph(paragraph) => std::slice::from_ref(paragraph),
            Part::List { items, .. } => items,
            Part::Heading { .. } | Part::Table { .. } => &[],
        });
    let opening =
        opening.filter(|it| it.sentences.iter().any(|it| it.is_statement())).take(MOST_PARAGRAPHS);
    let paragraphs = [format!(
        "{by} has sent you this from Briefwire. The attachment gives the source of each statement."
    )]
    .into_iter()
    .chain(note.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()))
    .chain(
        opening.map(|it| Vec::from_iter(it.sentences.iter().map(|it| it.text.as_str())).join(" ")),
    )
    .chain(report.corrections.on_figures())
    .chain(
        report.corrections.sign_off().map(|it| format!("Version {own}, signed off by {}.", it.by)),
    )
    .chain(report.caveats.iter().map(|it| format!("Caveat: {}", without_hints(it))))
    .chain(link.map(|it| format!("If it is shared with you, it is also at {it}")));
    let text = Vec::from_iter(paragraphs).join("\n\n");
    Ok(mailer.send(Letter { id: None, to, subject, text, html: None, attachments }).await?)
}
