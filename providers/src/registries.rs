//! Registries of companies.
