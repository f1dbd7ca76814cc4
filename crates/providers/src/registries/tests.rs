//! Every company in these tests is fictional, except in those that need a network.

mod crunchbase;
mod sec;
mod wikimedia;
