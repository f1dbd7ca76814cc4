//! Shorthand for the many plain types of the workflows.

/// The derives of a record that is stored and published.
macro_rules! records {
    ($($record:item)+) => {
        $(#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $record)+
    };
}

/// Closed lists of words.
macro_rules! scales {
    ($($(#[$doc:meta])* $name:ident { $($(#[$own:meta])* $value:ident),+ $(,)? })+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($(#[$own])* $value),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$value),+];
        }
    )+};
}
