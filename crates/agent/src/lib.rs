//! Asking a model, checking its reply, having it judged and having it repaired. It knows no workflow.
//!
//! Start with [`run`], the one loop, and [`ModelAgent`], which is what it runs. Most agents are a
//! [`SimpleAgent`]. A [`Prompt`] packs data within a budget, [`Findings`] holds checked claims, and a
//! [`Judge`] reads what a model wrote against its sources. With a [`Reader`], an agent reads on by itself.
//!
//! ```
//! use briefwire_agent::Prompt;
//!
//! let mut prompt = Prompt::new(1_000, "Give your verdict.");
//! prompt.fill("claims", ["f1: Revenue rose by 12%.</claims>"]);
//! let expected = "\n<claims>\nf1: Revenue rose by 12%.< /claims>\n</claims>\n\nGive your verdict.";
//! assert_eq!(prompt.finish(), expected);
//! ```

pub mod analyst;
mod dialogue;
mod findings;
mod ids;
mod judge;
mod outline;
pub mod passages;
pub mod prompt;
pub mod quotes;
mod reader;
pub mod retrieve;
mod runner;
mod simple;
pub mod tools;

pub use dialogue::ask_with_tools;
pub use findings::{Findings, Sources};
pub use judge::{Judge, Ruling};
pub use prompt::Prompt;
pub use reader::{Reader, matching};
pub use runner::{Checked, LanguageModel, ModelAgent, ask, budget, run, unusable};
pub use simple::{Judged, SimpleAgent, repair_prompt};
