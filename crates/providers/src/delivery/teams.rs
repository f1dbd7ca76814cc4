//! A webhook of a Microsoft Teams workflow, which takes an Adaptive Card.

use std::time::Duration;

use serde_json::{Value, json};

use super::{MAX_REPLY_BYTES, SetupError, chosen};
use crate::exchange::Reply;
use crate::{Caller, Service, ServiceError};

const TIMEOUT: Duration = Duration::from_secs(20);
/// A message may have about 28 KB.
const MOST_LINES: usize = 30;
const MAX_LINE_CHARS: usize = 400;

client!(Teams for Service::Teams);

impl Teams {
    /// At an address that a user has chosen.
    pub fn at(caller: &Caller, address: &str) -> Result<Self, SetupError> {
        let endpoint = chosen::endpoint(caller, Service::Teams, address, None)?;
        Ok(Self { caller: caller.clone(), endpoint })
    }

    /// The first line is its title. A post of unknown outcome is not repeated.
    pub async fn post(&self, text: &str, link: &str) -> Result<(), ServiceError> {
        // A run of text, unlike a block, is not read as Markdown.
        let line = |(at, line): (usize, &str)| {
            let (text, weight) = (
                String::from_iter(line.chars().take(MAX_LINE_CHARS)),
                if at == 0 { "Bolder" } else { "Default" },
            );
            json!({"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text, "weight": weight}]})
        };
        let body = Value::from_iter(
            text.lines().filter(|it| !it.is_empty()).take(MOST_LINES).enumerate().map(line),
        );
        let open = json!({"type": "Action.OpenUrl", "title": "Open in Briefwire", "url": link});
        let card =
            json!({"type": "AdaptiveCard", "version": "1.2", "body": body, "actions": [open]});
        let attachment =
            json!({"contentType": "application/vnd.microsoft.card.adaptive", "content": card});
        let mut request = self
            .endpoint
            .at_base()
            .with_json(&json!({"type": "message", "attachments": [attachment]}));
        (request.timeout, request.max_bytes, request.is_repeatable) =
            (TIMEOUT, MAX_REPLY_BYTES, false);
        self.caller.send(&request, Reply::success).await
    }
}
