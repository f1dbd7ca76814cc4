//! The evidence crate, on small documents about fictional companies.
#![allow(clippy::unwrap_used, reason = "a broken fixture should stop its test")]

mod check;
mod meaning;
mod parsers;
mod periods;
mod reading;
mod reconcile;
mod search;
mod support;
