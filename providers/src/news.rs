//! Keyless news and discussion.
