//! Shorthand for the many plain types of the workflows.

/// The derives of a record that is stored and published.
#[macro_export]
macro_rules! records {
    ($($record:item)+) => {
        $(#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $record)+
    };
}

/// Closed lists of words.
#[macro_export]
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

/// An enum's value as JSON spells it.
pub fn word(value: &impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

/// A value of a scale as a reader is shown it, such as "very hard".
pub fn spoken(value: &impl serde::Serialize) -> String {
    word(value).replace('_', " ")
}
