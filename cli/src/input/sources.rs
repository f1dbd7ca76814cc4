//! From `--sources` to documents that a request can refer to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use briefwire_client::folder::{Listing, is_clutter};
use briefwire_domain::Limits;
use briefwire_protocol::{BlobRef, RequestDocument};
use walkdir::{DirEntry, WalkDir};

use super::manifest;
use crate::exit::CliError;

/// A file on this machine, and how the request names it.
pub struct LocalFile {
    pub path: PathBuf,
    pub document: RequestDocument,
}

/// Every file under `paths`, in a fixed order. `bundles` is where briefs are written: they are no evidence.
pub fn collect(
    paths: &[PathBuf],
    bundles: &Path,
    limits: &Limits,
) -> Result<Vec<LocalFile>, CliError> {
    let mut files = Vec::new();
    for root in paths {
        let before = files.len();
        let kind = root.metadata().map_err(|error| {
            CliError::BadInput(format!(
                "--sources: cannot open {} ({error}); give a file or folder that exists",
                root.display()
            ))
        })?;
        if kind.is_dir() {
            collect_folder(root, bundles, limits, &mut files)?;
        } else {
            let folder = root.parent().unwrap_or(Path::new(""));
            files.push(describe(root, folder, manifest::read(folder)?.remove(root), limits));
        }
        if files.len() == before {
            return Err(CliError::BadInput(format!(
                "--sources: {} holds no files; put the documents in it",
                root.display()
            )));
        }
    }
    Ok(files)
}

pub fn required(path: &Path, argument: &str, limits: &Limits) -> Result<LocalFile, CliError> {
    let file = describe(path, path.parent().unwrap_or(Path::new("")), None, limits);
    match &file.document.unreadable {
        None => Ok(file),
        Some(cause) => {
            Err(CliError::BadInput(format!("{argument}: cannot use {}: {cause}", path.display())))
        }
    }
}

fn collect_folder(
    root: &Path,
    bundles: &Path,
    limits: &Limits,
    files: &mut Vec<LocalFile>,
) -> Result<(), CliError> {
    let bundles = bundles.canonicalize().ok();
    let is_bundles = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && entry.path().canonicalize().is_ok_and(|path| Some(path) == bundles)
    };
    let wanted = |entry: &DirEntry| {
        entry.depth() == 0
            || !(is_clutter(&entry.file_name().to_string_lossy()) || is_bundles(entry))
    };
    let mut listings = BTreeMap::new();
    for entry in
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted)
    {
        let path = match &entry {
            Ok(entry) if entry.file_type().is_dir() => {
                listings.extend(manifest::read(entry.path())?);
                continue;
            }
            Ok(entry) => entry.path(),
            Err(error) => error.path().unwrap_or(root),
        };
        if files.len() == limits.max_documents {
            return Err(CliError::BadInput(format!(
                "--sources: there are more than {} files (max-documents); give fewer or raise the limit",
                limits.max_documents
            )));
        }
        files.push(describe(path, root, listings.remove(path), limits));
    }
    let absent = listings.into_iter().filter(|(path, _)| !path.exists());
    files.extend(absent.map(|(path, listing)| describe(&path, root, Some(listing), limits)));
    Ok(())
}

fn describe(path: &Path, root: &Path, listing: Option<Listing>, limits: &Limits) -> LocalFile {
    let content = fingerprint(path, limits);
    let document = RequestDocument {
        name: path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned(),
        upload: content.clone().ok(),
        unreadable: content.err(),
        ..RequestDocument::default()
    };
    let document = match listing {
        Some(listing) => listing.describe(document),
        None => document,
    };
    LocalFile { path: path.to_owned(), document }
}

fn fingerprint(path: &Path, limits: &Limits) -> Result<BlobRef, String> {
    let unopened = |error: std::io::Error| {
        format!("it cannot be opened ({error}); check its path and permissions")
    };
    let metadata = path.metadata().map_err(unopened)?;
    if !metadata.is_file() {
        return Err("it is not a plain file; give a document".to_owned());
    }
    if metadata.len() > limits.max_document_bytes {
        return Err(format!(
            "it is larger than {} bytes; split it, or raise --max-document-bytes",
            limits.max_document_bytes
        ));
    }
    Ok(BlobRef::of(&std::fs::read(path).map_err(unopened)?))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use briefwire_domain::SourceType;

    use super::*;

    fn collected(files: &[(&str, &str)]) -> Result<Vec<RequestDocument>, CliError> {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        let found =
            collect(&[folder.path().to_owned()], &folder.path().join("out"), &Limits::DEFAULT)?;
        Ok(found.into_iter().map(|file| file.document).collect())
    }

    #[test]
    fn a_folder_gives_its_documents_with_what_its_manifest_says() {
        let manifest = r#"[{"file": "./b/c.txt", "type": "filing", "published": "2025-02-01T09:00:00Z", "other": 1}, {"file": "gone.pdf"}]"#;
        let files = [
            ("a.md", "a"),
            ("b/c.txt", "c"),
            (".DS_Store", ""),
            ("~$a.docx", ""),
            ("out/brief.md", ""),
            ("sources.json", manifest),
        ];
        let documents = collected(&files).unwrap();
        assert_eq!(
            documents.iter().map(|document| document.name.as_str()).collect::<Vec<_>>(),
            ["a.md", "b/c.txt", "gone.pdf"]
        );
        assert_eq!(
            (documents[1].source_type, documents[1].published),
            (Some(SourceType::Filing), "2025-02-01".parse().ok())
        );
        assert!(documents[2].unreadable.as_ref().unwrap().contains("cannot be opened"));
    }

    #[test]
    fn a_bad_manifest_names_the_entry_and_the_field() {
        let error = collected(&[("sources.json", r#"[{"file": "a", "type": "blog"}]"#)])
            .unwrap_err()
            .to_string();
        assert!(error.contains("[0].type") && error.contains("press_release"), "{error}");
    }
}
