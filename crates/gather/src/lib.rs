//! How bytes become a run's sources, for the researcher and the analysts alike. It makes no claim
//! about the target. Start with [`Material`] and [`Harvest`].
//!
//! A program that uses this must call [`reader_process`] first thing in its `main`.

mod harvest;
mod material;
mod reader;
mod searcher;

pub use harvest::{Harvest, gap};
pub use material::{Material, load, store};
pub use reader::{parallel_readers, reader_process};
pub use searcher::Searcher;
