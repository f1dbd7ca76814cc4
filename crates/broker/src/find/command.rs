use std::io::ErrorKind;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;
use tokio::time::{sleep, timeout};

const RETRY_PAUSE: Duration = Duration::from_millis(20);

/// What a program prints, or why it failed, worded to follow the program's name.
pub async fn output(command: &mut Command, patience: Duration) -> Result<String, String> {
    command.stdin(Stdio::null()).kill_on_drop(true);
    let run = async {
        loop {
            match command.output().await {
                // A child forked by another thread briefly keeps a file we just wrote open.
                Err(cause) if cause.kind() == ErrorKind::ExecutableFileBusy => {
                    sleep(RETRY_PAUSE).await
                }
                outcome => return outcome,
            }
        }
    };
    let output = timeout(patience, run)
        .await
        .map_err(|_| format!("did not finish in {} s", patience.as_secs()))?
        .map_err(|cause| format!("cannot be run: {cause}"))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    Err(match errors.trim().lines().next_back() {
        Some(last) => format!("failed with {last:?}"),
        None => format!("failed ({})", output.status),
    })
}
