//! Writing a finished run's files to a folder.

use std::path::{Component, Path, PathBuf};

use briefwire_bus::Bus;
use briefwire_domain::SourceId;
use briefwire_engine::Run;
use briefwire_protocol::{Artifact, BlobRef, RunId};
use briefwire_runtime::Workflow;
use briefwire_workflows::WORKFLOWS;

use crate::exit::CliError;

const MAX_SLUG_CHARS: usize = 40;
pub const DEFAULT_PARENT: &str = "briefs";

pub fn default_folder(company: &str, run: &RunId) -> PathBuf {
    let lower = company.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(MAX_SLUG_CHARS).collect();
    Path::new(DEFAULT_PARENT).join(format!("{slug}-{run}").trim_start_matches('-'))
}

/// Finds out before a run, not after it, that its bundle would have nowhere to go.
pub fn check_folder(folder: &Path) -> Result<(), CliError> {
    match folder.ancestors().find(|path| path.exists()) {
        Some(path) if !path.is_dir() => {
            Err(CliError::BadInput(format!("--out: {} is a file; give a folder", path.display())))
        }
        _ => Ok(()),
    }
}

/// Does nothing for a run that has no brief.
pub async fn write(bus: &Bus, run: &Run, folder: &Path) -> Result<(), CliError> {
    let (Some(done), Some(sources)) = (run.tracking().done, run.bundle_sources()) else {
        return Ok(());
    };
    write_files(bus, &done.run_id, &done.artifacts, sources, folder).await
}

/// `sources` is the stored list of the source texts.
pub async fn write_files(
    bus: &Bus,
    id: &RunId,
    artifacts: &[Artifact],
    sources: &BlobRef,
    folder: &Path,
) -> Result<(), CliError> {
    let unwritable = |error: std::io::Error| {
        CliError::Failed(format!(
            "cannot write to {}: {error}. The brief is kept: get it with `briefwire export {id} --out DIR`",
            folder.display()
        ))
    };
    let sources: Vec<Artifact> = bus.get_json(id, sources).await?;
    remove_earlier_sources(folder).map_err(unwritable)?;
    for artifact in sources.iter().chain(artifacts) {
        if !stays_inside(&artifact.name) {
            return Err(CliError::Failed(format!(
                "the bundle names a file outside its folder: {}",
                artifact.name
            )));
        }
        let (path, bytes) = (folder.join(&artifact.name), bus.get_bytes(id, &artifact.blob).await?);
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(&path, bytes))
            .map_err(unwritable)?;
    }
    Ok(())
}

/// The workflow whose bundle was last written to this folder.
pub fn workflow_in(folder: &Path) -> Option<&'static dyn Workflow> {
    let written = |it: &'static dyn Workflow| {
        Some((folder.join(json_of(it)).metadata().ok()?.modified().ok()?, it))
    };
    WORKFLOWS.all().filter_map(written).max_by_key(|(at, _)| *at).map(|(_, it)| it)
}

pub fn json_of(workflow: &dyn Workflow) -> String {
    workflow.description().file("json")
}

/// Whether a file of this name lies in the bundle's folder.
pub fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// An earlier bundle's texts must not pass for this one's. Nothing else in the folder is touched.
fn remove_earlier_sources(folder: &Path) -> std::io::Result<()> {
    let sources = folder.join("sources");
    if workflow_in(folder).is_none() || !sources.is_dir() {
        return Ok(());
    }
    for entry in std::fs::read_dir(sources)? {
        let entry = entry?;
        let id = entry
            .file_name()
            .to_str()
            .and_then(|name| name.strip_suffix(".txt")?.parse::<SourceId>().ok());
        if id.is_some_and(|id| id.number().is_some()) {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_inside_the_default_folder_and_keeps_its_letters() {
        let folder = |company| default_folder(company, &RunId::for_request("r1"));
        assert_eq!(folder("../Café 株式会社/*"), Path::new("briefs/café-株式会社-r1"));
        assert_eq!(folder("🚀"), Path::new("briefs/r1"));
    }
}
