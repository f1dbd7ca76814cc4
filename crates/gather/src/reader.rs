//! Documents are read in child processes, one at a time in each, so that a parser's crash or hang
//! costs one document alone.

use std::cell::Cell;
use std::io::{Read, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use briefwire_domain::{Document, Limits};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

use crate::tesseract;

const CHILD_ARGUMENT: &str = "--internal-read-document";
/// Each reader can take a few hundred megabytes.
const MAX_READERS: usize = 4;
/// The child ends itself this long after its parent should have, in case the parent was killed.
const ORPHAN_MARGIN: Duration = Duration::from_secs(5);
/// Up to this size, starting a reader costs more than the reading, so one is used again.
const SMALL_BYTES: usize = 512 * 1024;
const IDLE_LIFE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct Job {
    name: String,
    size: usize,
    limits: Limits,
}

/// A document, or why it cannot be read.
pub type Reading = Result<Document, String>;

/// If this process was started to read documents, does that and gives its exit status.
///
/// For each, its input is a line with the job and then the file, and its output a line with the reading.
pub fn reader_process() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != CHILD_ARGUMENT {
        return None;
    }
    Some(if read_standard_input().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read_standard_input() -> std::io::Result<()> {
    let mut line = String::new();
    while std::io::stdin().read_line(&mut line)? > 0 {
        let Job { name, size, limits } = serde_json::from_str(&std::mem::take(&mut line))?;
        let (_at_work, work) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            let time = Duration::from_secs(limits.max_read_seconds).saturating_add(ORPHAN_MARGIN);
            if work.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                std::process::exit(1);
            }
        });
        let mut bytes = vec![0; size];
        std::io::stdin().read_exact(&mut bytes)?;
        let reply = serde_json::to_string(&read_here(&name, &bytes, limits))? + "\n";
        std::io::stdout().write_all(reply.as_bytes())?;
    }
    Ok(())
}

fn read_here(name: &str, bytes: &[u8], limits: Limits) -> Reading {
    // The rest of the time is for the pages that have text.
    let (started, time, is_late) =
        (Instant::now(), Duration::from_secs(limits.max_read_seconds) / 2, Cell::new(false));
    let ocr = |image: &dyn Fn() -> Vec<u8>| {
        is_late.set(started.elapsed() > time);
        if is_late.get() { None } else { tesseract::words(&image()) }
    };
    let ocr = tesseract::is_installed().then_some::<briefwire_readers::Ocr>(&ocr);
    let mut reading: Reading =
        briefwire_readers::read_with(name, bytes, &limits, ocr).map_err(|error| error.to_string());
    if let Some(document) = reading.as_mut().ok().filter(|_| is_late.get()) {
        document.warnings.push("OCR ran out of time; raise --max-read-seconds.".to_owned());
    }
    reading
}

/// How many documents this process reads at a time.
pub fn parallel_readers() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_READERS)
}

/// The outer error is this machine's trouble; the inner one is the document's.
pub(crate) async fn read(name: &str, bytes: &[u8], limits: Limits) -> std::io::Result<Reading> {
    static SLOTS: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(parallel_readers()));
    let _slot = SLOTS.acquire().await;
    let job = Job { name: name.to_owned(), size: bytes.len(), limits };
    // One that has died while it was idle is not the document's fault.
    let warm = idle().pop();
    if let Some((_, mut reader)) = warm
        && let Some(reading) = reader.read(&job, bytes).await?
    {
        reader.keep(bytes);
        return Ok(reading);
    }
    read_with(&own_program()?, &job, bytes).await
}

async fn read_with(program: &Path, job: &Job, bytes: &[u8]) -> std::io::Result<Reading> {
    // Its own process group: Ctrl-C must stop the run, not make a good document look broken.
    let child = Command::new(program)
        .arg(CHILD_ARGUMENT)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .process_group(0)
        .kill_on_drop(true)
        .spawn()?;
    let mut reader = Reader { child, is_free: true };
    let reading = reader.read(job, bytes).await?;
    reader.keep(bytes);
    Ok(reading.unwrap_or_else(|| {
        Err("its reader crashed; save it again, or in another format".to_owned())
    }))
}

struct Reader {
    child: Child,
    /// It has answered all that it was given.
    is_free: bool,
}

/// Each with the time since which it waits.
fn idle() -> MutexGuard<'static, Vec<(Instant, Reader)>> {
    static IDLE: Mutex<Vec<(Instant, Reader)>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Reader {
    /// None if it has crashed.
    async fn read(&mut self, job: &Job, bytes: &[u8]) -> std::io::Result<Option<Reading>> {
        let (line, seconds) = (serde_json::to_string(job)? + "\n", job.limits.max_read_seconds);
        let exchange = async {
            let (input, output) = self.child.stdin.as_mut().zip(self.child.stdout.as_mut())?;
            input.write_all(line.as_bytes()).await.ok()?;
            input.write_all(bytes).await.ok()?;
            let mut reply = Vec::new();
            BufReader::with_capacity(1 << 16, output).read_until(b'\n', &mut reply).await.ok()?;
            serde_json::from_slice(&reply).ok()
        };
        let reading = tokio::time::timeout(Duration::from_secs(seconds), exchange).await;
        self.is_free = matches!(reading, Ok(Some(_)));
        Ok(reading.unwrap_or_else(|_| {
            let advice = "split the file, or raise --max-read-seconds";
            Some(Err(format!("reading it took more than {seconds} s; {advice}")))
        }))
    }

    /// For the next document, unless that of `bytes` has left it with much memory.
    fn keep(self, bytes: &[u8]) {
        if self.is_free && bytes.len() <= SMALL_BYTES {
            idle().push((Instant::now(), self));
            tokio::spawn(async {
                tokio::time::sleep(IDLE_LIFE).await;
                idle().retain(|(since, _)| since.elapsed() < IDLE_LIFE);
            });
        }
    }
}

/// On Linux this path still works after an upgrade has replaced the running program's file.
fn own_program() -> std::io::Result<PathBuf> {
    let running = Path::new("/proc/self/exe");
    if running.exists() { Ok(running.to_owned()) } else { std::env::current_exe() }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// Reads with a shell script in place of the real reader.
    async fn reading_by(script: &str) -> Reading {
        let program = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        std::fs::write(&program, format!("#!/bin/sh\n{script}\n")).unwrap();
        std::fs::set_permissions(&program, PermissionsExt::from_mode(0o700)).unwrap();
        let limits = Limits { max_read_seconds: 1, ..Limits::DEFAULT };
        let job = Job { name: "a.pdf".to_owned(), size: 1_000_000, limits };
        read_with(&program, &job, &vec![0; job.size]).await.unwrap()
    }

    #[tokio::test]
    async fn a_crash_or_a_hang_is_the_documents_fault_alone() {
        assert!(reading_by("kill -SEGV $$").await.unwrap_err().contains("crashed"));
        assert!(reading_by("exec sleep 60").await.unwrap_err().contains("--max-read-seconds"));
    }
}
