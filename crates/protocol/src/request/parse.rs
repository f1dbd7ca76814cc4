//! From a stranger's bytes to a valid request, or to an error that names the field and the fix.

use briefwire_domain::{Limits, sha256};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{BriefRequest, OurCompany, Rejected, RequestDocument, RequestError};
use crate::{ErrorCode, ErrorInfo, Fields, Template};

const EXAMPLE: &str = r#"{"company_name": "Acme"}"#;
const BODY_PREVIEW_CHARS: usize = 200;
const MAX_ERROR_CHARS: usize = 1_000;
const MAX_REQUEST_ID_CHARS: usize = 512;

/// Tells requests apart by content, whatever their spacing and key order.
pub fn fingerprint(request: &impl serde::Serialize) -> String {
    let mut value = serde_json::json!(request);
    value.sort_all_objects();
    sha256(value.to_string())
}

/// The fields of a request, if it is an object within the limits.
pub fn object(body: &[u8], limits: &Limits) -> Result<Fields, RequestError> {
    if body.len() as u64 > limits.max_request_bytes {
        let (size, most) = (body.len(), limits.max_request_bytes);
        let cause =
            format!("the request is {size} bytes and the limit is {most} (max-request-bytes)");
        let info = ErrorInfo::new(ErrorCode::TooLarge, cause, "send large documents as uploads");
        return Err(RequestError::at("body", info.with_hint("`briefwire brief --sources` does")));
    }
    let value: Value = serde_json::from_slice(without_bom(body)).map_err(|error| {
        RequestError::new(
            "body",
            format!("not valid JSON ({error}); send an object such as {EXAMPLE}"),
        )
    })?;
    if depth(&value) > limits.max_json_depth {
        let problem = format!(
            "the JSON is nested more than {} deep (max-json-depth); flatten it",
            limits.max_json_depth
        );
        return Err(RequestError::new("body", problem));
    }
    match value {
        Value::Object(fields) => Ok(fields),
        _ => {
            Err(RequestError::new("body", format!("not a JSON object; send one such as {EXAMPLE}")))
        }
    }
}

impl BriefRequest {
    pub fn parse(body: &[u8], limits: &Limits) -> Result<Self, RequestError> {
        Self::from_fields(object(body, limits)?, limits)
    }

    pub fn has_documents(&self) -> bool {
        !self.documents.is_empty() || self.document_list.is_some()
    }

    pub fn from_fields(fields: Fields, limits: &Limits) -> Result<Self, RequestError> {
        let request: Self = read_fields(fields)?;
        request.tidied(limits)
    }

    pub fn tidied(mut self, limits: &Limits) -> Result<Self, RequestError> {
        let words: Vec<&str> = self.company_name.split_whitespace().collect();
        self.company_name = words.join(" ").nfc().collect();
        self.validate(limits).map(|()| self)
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(self)
    }

    /// The fields that every workflow has.
    pub fn validate_run(&self) -> Result<(), RequestError> {
        let id_length = self.request_id.as_ref().map_or(1, |id| id.trim().chars().count());
        if !(1..=MAX_REQUEST_ID_CHARS).contains(&id_length) {
            let problem = format!(
                "it must have 1 to {MAX_REQUEST_ID_CHARS} characters; leave it out for a new run"
            );
            return Err(RequestError::new("request_id", problem));
        }
        if self.budget.is_some_and(|budget| budget <= 0.0) {
            return Err(RequestError::new(
                "budget",
                "it must be above 0; give an amount in US dollars, or leave it out",
            ));
        }
        Ok(())
    }

    fn validate(&self, limits: &Limits) -> Result<(), RequestError> {
        let name = &self.company_name;
        if !name.chars().any(|c| !c.is_whitespace() && !c.is_control()) {
            return Err(RequestError::new(
                "company_name",
                format!("it is empty; name a company, as in {EXAMPLE}"),
            ));
        }
        if name.chars().count() > limits.max_name_chars {
            let problem = format!(
                "it is longer than {} characters (max-name-chars); give the name alone",
                limits.max_name_chars
            );
            return Err(RequestError::new("company_name", problem));
        }
        if name.chars().any(char::is_control) {
            return Err(RequestError::new(
                "company_name",
                "it holds a control character; remove that",
            ));
        }
        self.validate_run()?;
        for (field, address) in
            [("website_url", &self.website_url), ("linkedin_url", &self.linkedin_url)]
        {
            if let Some(address) = address.as_deref().filter(|address| !is_web_address(address)) {
                let problem =
                    format!("{address:?} is not a web address; write it like https://acme.example");
                return Err(RequestError::new(field, problem));
            }
        }
        if self.since.zip(self.until).is_some_and(|(since, until)| since > until) {
            return Err(RequestError::new("since", "it is later than `until`; swap the two"));
        }
        match &self.our_company {
            Some(OurCompany::Text(text)) if text.trim().is_empty() => {
                return Err(RequestError::new(
                    "our_company",
                    "it is empty; describe your firm, or leave it out",
                ));
            }
            Some(OurCompany::Document(profile)) => profile.validate("our_company")?,
            _ => {}
        }
        self.read_template()?;
        if self.styles.len() > 2 || self.styles.iter().any(|it| it.upload.is_none()) {
            let problem =
                "it takes one or two uploads; give a PowerPoint file, a Word file or one of each";
            return Err(RequestError::new("styles", problem));
        }
        self.styles.iter().try_for_each(|it| it.validate("styles"))?;
        RequestDocument::validate_all(&self.documents, limits)
    }

    pub fn read_template(&self) -> Result<Option<Template>, RequestError> {
        let read = self.template.as_deref().map(Template::read).transpose();
        read.map_err(|problem| RequestError::new("template", problem))
    }
}

impl RequestDocument {
    /// Checks the documents of one run, each alone and all together.
    pub fn validate_all(documents: &[Self], limits: &Limits) -> Result<(), RequestError> {
        if documents.len() > limits.max_documents {
            let problem = format!(
                "there are {} and the limit is {} (max-documents); send fewer or raise the limit",
                documents.len(),
                limits.max_documents
            );
            return Err(RequestError::new("documents", problem));
        }
        let mut total: u64 = 0;
        for (index, document) in documents.iter().enumerate() {
            document.validate(&format!("documents[{index}]"))?;
            total = total.saturating_add(document.upload.as_ref().map_or(0, |upload| upload.size));
        }
        if total > limits.max_run_bytes {
            let problem = format!(
                "together they are {total} bytes and the limit is {} (max-run-bytes); send fewer or raise the limit",
                limits.max_run_bytes
            );
            return Err(RequestError::new("documents", problem));
        }
        Ok(())
    }

    pub fn validate(&self, field: &str) -> Result<(), RequestError> {
        let contents = [self.text.is_some(), self.upload.is_some(), self.unreadable.is_some()];
        if contents.iter().filter(|given| **given).count() != 1 {
            let problem = "a request cannot name a file on a worker's disk; give either its `text` or an `upload`";
            return Err(RequestError::new(format!("{field}.text"), problem));
        }
        let is_hash =
            |text: &str| text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if self.upload.as_ref().is_some_and(|upload| !is_hash(&upload.sha256)) {
            return Err(RequestError::new(
                format!("{field}.upload.sha256"),
                "it is no hash; give 64 hexadecimal digits",
            ));
        }
        Ok(())
    }
}

impl Rejected {
    pub fn new(body: &[u8], error: RequestError) -> Self {
        #[derive(Deserialize)]
        struct Identified {
            request_id: String,
        }
        let cut = |text: &str, chars: usize| text.chars().take(chars).collect::<String>();
        let (info, short) = (&error.info, |text: &str| cut(text, MAX_ERROR_CHARS));
        Self {
            request_id: serde_json::from_slice::<Identified>(without_bom(body))
                .ok()
                .map(|request| cut(&request.request_id, MAX_REQUEST_ID_CHARS)),
            error: cut(&error.to_string(), MAX_ERROR_CHARS),
            error_info: Some(ErrorInfo {
                cause: short(&info.cause),
                remedy: short(&info.remedy),
                hint: info.hint.as_deref().map(short),
                code: info.code,
            }),
            field: error.field.map(|field| cut(&field, BODY_PREVIEW_CHARS)),
            body: cut(&String::from_utf8_lossy(body), BODY_PREVIEW_CHARS),
        }
    }
}

fn without_bom(body: &[u8]) -> &[u8] {
    body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// People write a site with or without its scheme.
fn is_web_address(address: &str) -> bool {
    let full =
        if address.contains("://") { address.to_owned() } else { format!("https://{address}") };
    url::Url::parse(&full)
        .is_ok_and(|url| matches!(url.scheme(), "http" | "https") && url.has_host())
}

/// An error names the field and its fix.
pub fn read_fields<T: DeserializeOwned>(fields: Fields) -> Result<T, RequestError> {
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(explain)
}

/// Reads a workflow's own fields, and leaves those that all requests have.
pub fn take_fields<T: DeserializeOwned>(
    fields: &mut Fields,
    keys: &[&str],
) -> Result<T, RequestError> {
    read_fields(keys.iter().filter_map(|key| fields.shift_remove_entry(*key)).collect())
}

/// Serde reports a missing or unknown field only in words, with the names in backticks.
fn explain(error: serde_path_to_error::Error<serde_json::Error>) -> RequestError {
    let path = error.path().to_string();
    let message = error.inner().to_string();
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match names.as_slice() {
        [missing] if message.starts_with("missing field") => {
            let field =
                if path == "." { (*missing).to_owned() } else { format!("{path}.{missing}") };
            let example = if path == "." { format!(", as in {EXAMPLE}") } else { String::new() };
            RequestError::new(field, format!("it is missing; add it{example}"))
        }
        [unknown, known @ ..] if message.starts_with("unknown field") => {
            let fix = match closest(unknown, known.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("remove it, or use one of {}", known.join(", ")),
            };
            RequestError::new(path, format!("unknown field; {fix}"))
        }
        _ if path.ends_with("published") => {
            RequestError::new(path, "it is no date; write it as YYYY-MM-DD")
        }
        _ => RequestError::new(path, message),
    }
}

/// The known name that `unknown` is most likely a slip for.
pub fn closest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    known
        .map(|name| (strsim::jaro_winkler(&unknown.to_lowercase(), name), name))
        .filter(|(similarity, _)| *similarity > 0.85)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(body: &str) -> Result<BriefRequest, RequestError> {
        BriefRequest::parse(body.as_bytes(), &Limits::DEFAULT)
    }

    #[track_caller]
    fn check(body: &str, field: &str, says: &str) {
        let error = parse(body).unwrap_err();
        assert_eq!(error.field.as_deref(), Some(field), "{error}");
        assert!(error.to_string().contains(says), "{error}");
    }

    #[test]
    fn each_bad_request_names_its_field_and_the_fix() {
        check("{company", "body", "not valid JSON");
        check("[]", "body", "not a JSON object");
        check("{}", "company_name", "missing");
        check(r#"{"company_name": " "}"#, "company_name", "empty");
        check(r#"{"company_name": 7}"#, "company_name", "expected a string");
        check(r#"{"company": "Acme"}"#, "company", "did you mean `company_name`");
        check(r#"{"company_name": "A", "zzz": 1}"#, "zzz", "use one of company_name");
        check(r#"{"company_name": "A", "model": "gpt"}"#, "model", "openai/NAME");
        check(r#"{"company_name": "A", "website_url": "ftp://a"}"#, "website_url", "https://");
        check(
            r#"{"company_name": "A", "documents": [{"name": "/etc/hosts"}]}"#,
            "documents[0].text",
            "worker's disk",
        );
        check(
            r#"{"company_name": "A", "documents": [{"text": "t"}]}"#,
            "documents[0].name",
            "missing",
        );
        check(
            r#"{"company_name": "A", "documents": [{"name": "n", "text": "t", "published": "May"}]}"#,
            "documents[0].published",
            "YYYY-MM-DD",
        );
    }

    #[test]
    fn a_request_past_a_limit_names_the_limit() {
        let named = |length| format!(r#"{{"company_name": "{}"}}"#, "x".repeat(length));
        check(&named(201), "company_name", "max-name-chars");
        check(&named(600_000), "body", "max-request-bytes");
        check(&format!("{}{}", "[".repeat(70), "]".repeat(70)), "body", "max-json-depth");
    }

    #[test]
    fn spacing_key_order_and_a_byte_order_mark_do_not_make_another_request() {
        let fingerprint = |body: &str| parse(body).unwrap().fingerprint();
        let plain = fingerprint(r#"{"company_name":"Acme","our_company":{"a":1,"b":2}}"#);
        let untidy = "\u{feff}{ \"our_company\": {\"b\":2,\"a\":1}, \"company_name\": \"Acme \" }";
        assert_eq!(plain, fingerprint(untidy));
        assert_ne!(plain, fingerprint(r#"{"company_name":"Acme"}"#));
    }

    #[test]
    fn a_pasted_name_is_spelled_as_documents_spell_it() {
        let body = "{\"company_name\": \"Cafe\u{301}\u{a0}Noir\\n\"}";
        assert_eq!(parse(body).unwrap().company_name, "Café Noir");
    }

    #[test]
    fn a_rejection_keeps_the_request_id() {
        let body = br#"{"request_id": "r1", "compny": "Acme"}"#;
        let error = BriefRequest::parse(body, &Limits::DEFAULT).unwrap_err();
        assert_eq!(Rejected::new(body, error).request_id.as_deref(), Some("r1"));
    }
}
