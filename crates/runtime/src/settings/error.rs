/// A flag, a variable or a key of the settings file is wrong. The text says which, and how to fix it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(pub String);
