//! The file or the name that `--template` gives.

use std::path::Path;

use briefwire_protocol::Template;

use crate::exit::{CliError, Exit};
use crate::print;

fn shipped(name: &str) -> Option<&'static (&'static str, &'static str)> {
    const ALL: &[(&str, &str)] = &Template::SHIPPED;
    ALL.iter().find(|it| it.0.eq_ignore_ascii_case(name.trim().trim_end_matches(".md")))
}

fn names() -> String {
    Template::SHIPPED.map(|it| it.0).join(", ")
}

/// As a request has it.
pub fn read(path: Option<&Path>) -> Result<Option<String>, CliError> {
    let Some(path) = path else { return Ok(None) };
    let refusal =
        |problem: String| CliError::BadInput(format!("--template: {}: {problem}", path.display()));
    let text = match (std::fs::read(path), shipped(&path.to_string_lossy())) {
        (Ok(bytes), _) => super::decode(&bytes).map_err(refusal)?,
        (Err(_), Some((name, _))) => name.to_string(),
        (Err(error), None) => {
            return Err(refusal(format!("{error}; give a Markdown file, or one of {}", names())));
        }
    };
    Template::read(&text).map_err(refusal)?;
    Ok(Some(text))
}

pub fn show(name: Option<&str>) -> Result<Exit, CliError> {
    match name.map(shipped) {
        None => Template::SHIPPED.iter().for_each(|it| print::out(it.0)),
        Some(Some((_, text))) => print::out(text.trim_end()),
        Some(None) => {
            return Err(CliError::BadInput(format!(
                "no template has that name; use one of {}",
                names()
            )));
        }
    }
    Ok(Exit::Success)
}
