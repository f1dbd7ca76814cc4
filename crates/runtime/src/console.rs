//! What a workflow adds to the console.

use std::collections::BTreeMap;

use briefwire_protocol::{Depth, Fields, RequestDocument, RequestError};

/// Its templates are Jinja, and may use the console's `parts.html`.
#[derive(Default)]
pub struct Console {
    /// The fields of the form that starts a run.
    pub form: &'static str,
    /// How a run's open questions are put. Without it they are an interview.
    pub questions: Option<&'static str>,
    /// With it, the form offers each depth.
    pub estimate: Option<Estimate>,
    /// The templates have it as `own`.
    pub data: serde_json::Value,
    /// The words of a link from a result on one company to its form, which gets that run as `from_run`.
    pub follows_a_result: Option<&'static str>,
    /// The label of a box on every result. It sends its form a `question`, and that run as `from_run`.
    pub asks_on_a_result: Option<&'static str>,
}

/// About the most that a run sends to its models.
pub struct Estimate {
    pub input_tokens: fn(Depth) -> u64,
    /// Such as " for each company".
    pub unit: &'static str,
}

/// A form that was sent.
pub struct Form<'a> {
    /// Without those that are blank.
    pub typed: BTreeMap<&'a str, &'a str>,
    pub documents: Vec<RequestDocument>,
    /// The file of each other input, by the input's name.
    pub files: BTreeMap<&'a str, RequestDocument>,
}

impl Form<'_> {
    /// These fields as they were typed.
    pub fn fields(&self, names: &[&str]) -> Fields {
        names
            .iter()
            .filter_map(|name| Some((name.to_string(), (*self.typed.get(name)?).into())))
            .collect()
    }

    /// The same, with the fields and the documents of `parts.company` and `parts.documents`.
    pub fn on_one_company(self, names: &[&str]) -> Result<Fields, RequestError> {
        if !self.typed.contains_key("company_name") {
            return Err(RequestError::new("company_name", "it is empty; type it first"));
        }
        let mut fields = self.fields(&[&["company_name", "website_url", "ticker"], names].concat());
        fields.insert("documents".to_owned(), serde_json::json!(self.documents));
        Ok(fields)
    }
}
