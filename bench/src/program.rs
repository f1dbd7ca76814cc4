//! Running the `briefwire` that lies beside this program.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
pub struct Check {
    pub statements: Vec<Statement>,
    pub usage: Usage,
}

#[derive(Deserialize)]
pub struct Statement {
    pub verdict: String,
    pub reason: String,
}

#[derive(Deserialize)]
pub struct Usage {
    input_tokens: u64,
    output_tokens: u64,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.input_tokens + self.output_tokens
    }
}

/// The `file` of the bundle that a command writes. Its state and its bundle go under `work`.
pub fn result<T: DeserializeOwned>(
    arguments: &[&OsStr],
    flags: &[String],
    work: &Path,
    file: &str,
) -> Result<T> {
    let program = std::env::current_exe()?.with_file_name("briefwire");
    let mut command = Command::new(&program);
    command
        .args(arguments)
        .arg("--out")
        .arg(work.join("out"))
        .arg("--data-dir")
        .arg(work.join("data"));
    let output = command
        .args(flags)
        .output()
        .with_context(|| format!("cannot run {program:?}; build it first"))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&std::fs::read(work.join("out").join(file))?)?)
}
