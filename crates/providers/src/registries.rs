//! Registers of companies: the SEC, Wikidata, Wikipedia and Crunchbase. "No such entry" is an
//! answer, `None` or an empty list, and never an error.

pub mod crunchbase;
mod mediawiki;
pub mod sec;
pub mod wikidata;
pub mod wikipedia;

pub use crunchbase::Crunchbase;
pub use sec::Sec;
pub use wikidata::Wikidata;
pub use wikipedia::Wikipedia;

#[cfg(test)]
mod tests;
