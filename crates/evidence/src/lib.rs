//! What documents say, and whether a claim says the same: search, the check and conflicts.
//! No I/O, clock or model. Start with [`Library`], which holds a run's sources, and its [`Checker`].
//!
//! ```
//! use briefwire_domain::{Claim, ClaimId, Finding, SourceType, Target, Topic};
//! use briefwire_evidence::{Entry, Library};
//!
//! let lines = [(None, "Acme had 640 employees.".to_owned())];
//! let entry = Entry::written("a.txt", "Acme", SourceType::News, &lines);
//! let quote = entry.evidence(entry.document.blocks[1].span);
//! let library = Library::new(Target { name: "Acme".into(), ..Target::default() }, vec![entry]);
//! let claim = Claim::fact(ClaimId::new('f', 1), Topic::Revenue, "Acme had 900 employees.", vec![quote]);
//! let verdict = library.checker().finding(&Finding { claim, facts: vec![], detail: None }, &[]);
//! assert_eq!(verdict.unwrap_err().detail, "900 is not in the quote");
//! ```

#[macro_use]
extern crate briefwire_text;

mod about;
mod check;
mod entry;
mod focus;
mod issuer;
mod library;
mod outline;
mod outlook;
mod passages;
mod reconcile;
mod search;
pub mod speaker;
mod structured;
mod target;
mod trust;
mod written;

pub use about::is_own_product;
pub use briefwire_tables::StatementKind;
pub use check::{Checker, CitedText, ComparisonChecker, Excerpt, Reading, Unclear, evaluate};
pub use entry::Entry;
pub use focus::is_sheet_of_figures;
pub use issuer::{issuers, opening_names, speaks_for_target};
pub use library::Library;
pub use outline::{Outline, Section, Statement};
pub use passages::Passage;
pub use reconcile::{compare, reconcile, subject};
pub use target::{Match, is_target, mentions, name_match, names_target};
