//! A file of answers by their questions' ids, in TOML or JSON.

use std::collections::BTreeMap;
use std::path::Path;

use briefwire_protocol::Question;
use serde_json::Value;

use crate::exit::CliError;

const REMEDY: &str = r#"write each answer like "advantages.moat" = "Its data"; `briefwire questions` prints a file to fill in"#;

/// A blank answer is none yet.
pub fn read(path: Option<&Path>) -> Result<BTreeMap<String, String>, CliError> {
    let Some(path) = path else { return Ok(BTreeMap::new()) };
    let in_file = |problem: String| CliError::BadInput(format!("{}: {problem}", path.display()));
    let bytes = std::fs::read(path)
        .map_err(|error| in_file(format!("cannot read it ({error}); check the path")))?;
    parse(&super::decode(&bytes).map_err(in_file)?)
        .map_err(|problem| in_file(format!("{problem}; {REMEDY}")))
}

fn parse(text: &str) -> Result<BTreeMap<String, String>, String> {
    let mut all: Value = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(text).map_err(|error| format!("not valid JSON ({error})"))?,
        false => toml::from_str(text)
            .map_err(|error| format!("not valid TOML ({})", error.to_string().trim_end()))?,
    };
    // The body of a message on the bus will do as well.
    if all["answers"].is_object() {
        all = all["answers"].take();
    }
    let mut answers = BTreeMap::new();
    flatten("", all, &mut answers).map(|()| answers)
}

/// TOML reads an id without quotes as tables within tables.
fn flatten(id: &str, value: Value, answers: &mut BTreeMap<String, String>) -> Result<(), String> {
    let text = match value {
        Value::Object(fields) => {
            let mut fields = fields.into_iter();
            return fields.try_for_each(|(key, value)| {
                flatten(format!("{id}.{key}").trim_start_matches('.'), value, answers)
            });
        }
        Value::Array(_) => return Err(format!("the answer to `{id}` is a list, not a text")),
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    answers.extend((!text.trim().is_empty()).then(|| (id.to_owned(), text)));
    Ok(())
}

pub fn template(questions: &[Question]) -> String {
    let entry = |Question { id, text, why, .. }: &Question| {
        format!("\n# {text}\n# Why: {why}\n\"{id}\" = \"\"\n")
    };
    let entries = String::from_iter(questions.iter().map(entry));
    format!(
        "# Answer between the quotes, or write \"skip\" or \"don't know\". A blank one stays open.\n{entries}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_the_same_answers() {
        let expected = BTreeMap::from([("jtbd.hired_for".to_owned(), "Speed".to_owned())]);
        let [id, text, why, fallback] =
            ["jtbd.hired_for", "Why?", "To know.", ""].map(str::to_owned);
        let blank = template(&[Question { id, text, why, fallback }]);
        for text in [
            &blank.replace(r#"= """#, r#"= "Speed""#),
            "[jtbd]\nhired_for = 'Speed'\nfired_for = ''",
            r#"{"jtbd.hired_for": "Speed", "jtbd.fired_for": null}"#,
            r#"{"answers": {"jtbd.hired_for": "Speed"}}"#,
        ] {
            assert_eq!(parse(text).unwrap(), expected, "{text}");
        }
        assert!(parse(&blank).unwrap().is_empty());
        assert!(parse("Speed, mostly").unwrap_err().contains("not valid TOML"));
    }
}
