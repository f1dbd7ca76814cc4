//! Renders a scored draft as the bundle. It lays out what the writer wrote and states nothing new
//! about the company. No clock: the same task gives the same bytes.

mod html;
mod markdown;
mod outline;
#[cfg(test)]
mod tests;
mod worker;

use briefwire_schemas::{Brief, Seal};

pub use worker::serve;

#[derive(Debug, thiserror::Error)]
#[error("cannot render {file}: {cause}. This is a fault in Briefwire; please report it")]
pub struct RenderError {
    file: &'static str,
    cause: String,
}

/// The files of a bundle by name, apart from `sources/`.
pub fn render(brief: &Brief) -> Result<Vec<(&'static str, Vec<u8>)>, RenderError> {
    let failed = |file| move |cause: String| RenderError { file, cause };
    let renderings = [
        ("brief.md", Ok(markdown::render(brief).into_bytes())),
        ("brief.html", html::render(brief).map(String::into_bytes).map_err(|e| e.to_string())),
    ];
    let mut files = Vec::new();
    for (file, content) in renderings {
        files.push((file, content.map_err(failed(file))?));
    }
    let mut json = serde_json::json!(brief);
    let seal = Seal::of(&json, files.iter().map(|(file, bytes)| (*file, bytes.as_slice())));
    json["seal"] = serde_json::json!(seal);
    files.insert(0, ("brief.json", format!("{json:#}\n").into_bytes()));
    Ok(files)
}
