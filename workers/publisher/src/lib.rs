//! Renders a scored draft as the bundle. It lays out what the writer wrote and states nothing new
//! about the company. No clock: the same task gives the same bytes.

mod html;
mod markdown;
mod outline;
#[cfg(test)]
mod tests;
mod worker;

use briefwire_schemas::Brief;

pub use worker::serve;

#[derive(Debug, thiserror::Error)]
#[error("cannot render {file}: {cause}. This is a fault in Briefwire; please report it")]
pub struct RenderError {
    file: &'static str,
    cause: String,
}

/// The files of a bundle by name, apart from `sources/`.
pub fn render(brief: &Brief) -> Result<Vec<(&'static str, Vec<u8>)>, RenderError> {
    let json = serde_json::to_string_pretty(brief).map(|json| json + "\n");
    let files = [
        ("brief.json", json.map_err(|error| error.to_string())),
        ("brief.md", Ok(markdown::render(brief))),
        ("brief.html", html::render(brief).map_err(|error| error.to_string())),
    ];
    let named = files.into_iter().map(|(file, content)| match content {
        Ok(content) => Ok((file, content.into_bytes())),
        Err(cause) => Err(RenderError { file, cause }),
    });
    named.collect()
}
