//! Keyless news and discussion.

mod gdelt;
mod hacker_news;

pub use gdelt::Gdelt;
pub use hacker_news::{HackerNews, Match, Story};

/// A name as one quoted phrase.
fn phrase(name: &str) -> String {
    format!("\"{}\"", name.replace('"', " ").trim())
}

#[cfg(test)]
mod tests;
