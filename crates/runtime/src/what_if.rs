//! A result's sums, worked out again with a reader's own figures.

use std::collections::BTreeMap;

use briefwire_domain::records;

/// New values, by the id of each figure.
pub type Figures = BTreeMap<String, f64>;

records! {
    pub struct WhatIf {
        pub calculations: Vec<Calculation>,
    }

    pub struct Calculation {
        pub title: String,
        pub figures: Vec<Adjustable>,
        /// What follows from the figures as they are now.
        pub results: Vec<String>,
        /// What followed from them in the report.
        pub reported: Vec<String>,
    }

    pub struct Adjustable {
        pub id: String,
        pub label: String,
        /// Such as USD or %.
        pub unit: String,
        /// In the report.
        pub reported: f64,
        /// A chance that was not set moves with those that were, so that they still add up.
        pub value: f64,
        /// Whether nobody gave the reported value.
        pub is_assumed: bool,
    }
}
