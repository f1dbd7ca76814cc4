//! Asking a model, checking its reply and having it repaired. It knows no workflow.
//!
//! Start with [`run`], the one loop, and [`ModelAgent`], which is what it runs. Most agents are a
//! [`SimpleAgent`]. A [`Prompt`] packs data within a budget, and [`Findings`] holds checked claims.
//!
//! ```
//! use briefwire_agent::{Checked, LanguageModel, Prompt, SimpleAgent};
//! use briefwire_domain::Point;
//! use briefwire_runtime::TaskError;
//! use futures::FutureExt;
//!
//! struct Scripted;
//! impl LanguageModel for Scripted {
//!     async fn ask<T: serde::de::DeserializeOwned>(&self, _: &str, _: &str) -> Result<T, TaskError> {
//!         Ok(serde_json::from_str(r#"{"claims": ["[f1]"], "text": "It grows."}"#).unwrap())
//!     }
//!     fn input_budget(&self) -> usize {
//!         1_000
//!     }
//! }
//!
//! let agent = SimpleAgent {
//!     instructions: "Judge the company. Cite the claims.",
//!     request: "Give your verdict.",
//!     data: |prompt: &mut Prompt| prompt.fill("claims", ["f1: Revenue rose by 12%."]),
//!     check: |point: Point| Checked { worth: 1, output: point, rejected: Vec::new() },
//! };
//! let verdict = agent.run(&Scripted).now_or_never().unwrap().unwrap().output;
//! assert_eq!(verdict.claims[0].as_str(), "f1");
//! ```

mod findings;
mod ids;
mod outline;
pub mod passages;
pub mod prompt;
pub mod quotes;
pub mod retrieve;
mod runner;
mod support;

pub use findings::{Findings, Sources};
pub use prompt::Prompt;
pub use runner::{Checked, LanguageModel, ModelAgent, SimpleAgent, ask, budget, run, unusable};
