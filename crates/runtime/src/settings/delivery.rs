use clap::Args;

#[derive(Clone, Args)]
#[command(next_help_heading = "Delivery")]
pub struct DeliverySettings {
    /// Make each of the operator's own reports a Google Doc in this Drive folder. It needs GOOGLE_APPLICATION_CREDENTIALS
    #[arg(long, value_name = "ID", value_parser = folder)]
    pub docs_folder: Option<String>,
    /// The user that the service account acts for, by domain-wide delegation
    #[arg(long, value_name = "EMAIL")]
    pub docs_user: Option<String>,
    /// The sender of email, which goes through the server in SMTP_URL
    #[arg(long, value_name = "ADDRESS")]
    pub email_from: Option<String>,
    /// Send email only to addresses at these [default: any]
    #[arg(long, value_name = "DOMAIN", value_delimiter = ',')]
    pub email_domain: Vec<String>,
}

/// Takes the folder's address too, as that is what people copy.
pub(super) fn folder(text: &str) -> Result<String, &'static str> {
    let last = text.trim().rsplit("/folders/").next().unwrap_or_default();
    let id = last.split(['?', '/', '#']).next().unwrap_or_default();
    let is_id = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let id =
        Some(id.to_owned()).filter(|id| (1..=200).contains(&id.len()) && id.chars().all(is_id));
    id.ok_or("give the folder's id, or its address in Drive")
}
