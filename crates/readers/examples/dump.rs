//! Writes what the readers make of each file: `NAME.txt` is its text, `NAME.json` the document.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use briefwire_domain::Limits;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let Some((out, files)) = arguments.split_last().filter(|(_, files)| !files.is_empty()) else {
        eprintln!("usage: dump FILE... OUT_DIR");
        return ExitCode::from(2);
    };
    let mut status = ExitCode::SUCCESS;
    for file in files {
        if let Err(error) = dump(file, out) {
            eprintln!("{}: {error}", file.display());
            status = ExitCode::FAILURE;
        }
    }
    status
}

fn dump(file: &Path, out: &Path) -> Result<(), Box<dyn Error>> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let document = briefwire_readers::read(&name, &fs::read(file)?, &Limits::DEFAULT)?;
    fs::create_dir_all(out)?;
    fs::write(out.join(format!("{name}.txt")), &document.text)?;
    fs::write(out.join(format!("{name}.json")), serde_json::to_vec(&document)?)?;
    Ok(())
}
