//! A document's tables as grids: each amount knows its line's label, its column's period, and the
//! scale, currency and caption that govern it. It knows no company, measure or claim.
//! Start with [`grids`] and [`Grid`].

mod arithmetic;
mod caption;
mod cells;
mod columns;
mod grid;
pub mod label;
mod pieces;
mod units;

pub use arithmetic::{Proof, Sum, adds_up, is_near};
pub use caption::{Caption, StatementKind, Title};
pub use columns::{Column, Role};
pub use grid::{Amount, Grid, Line};
pub use label::Label;
pub use pieces::grids;
pub use units::{Units, UnknownUnits};
