use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::process::Command;

use super::{PROGRAM, command};

const PATIENCE: Duration = Duration::from_secs(300);

/// Installs the formula and copies its program, as Homebrew's folder need not be on PATH.
pub async fn fetch(brew: &Path, work: &Path) -> Result<PathBuf, String> {
    let run = async |action| {
        let output = command::output(Command::new(brew).args([action, PROGRAM]), PATIENCE).await;
        output.map_err(|problem| format!("brew {action} {problem}"))
    };
    run("install").await?;
    let installed = Path::new(run("--prefix").await?.trim()).join("bin").join(PROGRAM);
    let program = work.join(PROGRAM);
    std::fs::copy(&installed, &program)
        .map_err(|cause| format!("cannot copy {}: {cause}", installed.display()))?;
    Ok(program)
}
