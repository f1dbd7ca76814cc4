//! A folder with a sub-folder for each company, read as a run would read it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use briefwire_domain::{Document, Limits, Source, SourceId, SourceType, Target, sha256};
use briefwire_evidence::{Entry, Library};
use briefwire_text::wording::capitalised;
use chrono::NaiveDate;
use serde::Deserialize;

pub struct Company {
    pub folder: String,
    pub library: Library,
}

#[derive(Default, Deserialize)]
struct Listed {
    file: String,
    url: Option<String>,
    #[serde(rename = "type")]
    source_type: Option<SourceType>,
    published: Option<NaiveDate>,
}

pub fn load(corpus: &Path, cache: Option<&Path>) -> Result<Vec<Company>> {
    let listing = fs::read_dir(corpus).with_context(|| format!("cannot list {corpus:?}"))?;
    let mut folders: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    folders.retain(|folder| folder.join("sources.json").is_file());
    folders.sort();
    anyhow::ensure!(folders.len() > 1, "{corpus:?} needs two or more folders with a sources.json");
    folders.iter().map(|folder| company(folder, cache)).collect()
}

fn company(path: &Path, cache: Option<&Path>) -> Result<Company> {
    let folder = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let name = folder.split('-').map(capitalised).collect::<Vec<_>>().join(" ");
    Ok(Company { folder, library: library(&name, path, cache, |_| {})? })
}

/// Of one file, or of a folder's files, each of which `alter` sees first.
pub fn library(
    name: &str,
    path: &Path,
    cache: Option<&Path>,
    mut alter: impl FnMut(&mut Entry),
) -> Result<Library> {
    let folder = path.parent().filter(|_| path.is_file()).unwrap_or(path);
    let (mut entries, mut typed) = (Vec::new(), BTreeSet::new());
    for (index, listed) in listing(path)?.into_iter().enumerate() {
        let document = read(&folder.join(&listed.file), &listed.file, cache)
            .with_context(|| format!("cannot read {} in {folder:?}", listed.file))?;
        let Entry { source, document } = Entry::new(&listed.file, document);
        let source = Source {
            id: SourceId::new(index + 1),
            url: listed.url.or(source.url),
            source_type: listed.source_type.unwrap_or(source.source_type),
            published: listed.published.or(source.published),
            ..source
        };
        typed.extend(listed.source_type.map(|_| source.id.clone()));
        entries.push(Entry { source, document });
    }
    entries.iter_mut().for_each(&mut alter);
    let target = briefwire_extract::identify(
        Target { name: name.to_owned(), ..Target::default() },
        &mut entries,
        &typed,
    );
    Ok(Library::new(target, entries))
}

fn listing(path: &Path) -> Result<Vec<Listed>> {
    if let Ok(manifest) = fs::read(path.join("sources.json")) {
        return serde_json::from_slice(&manifest)
            .with_context(|| format!("cannot read sources.json in {path:?}"));
    }
    let mut files = match path.is_file() {
        true => vec![path.to_owned()],
        false => fs::read_dir(path)?.flatten().map(|entry| entry.path()).collect(),
    };
    files.sort();
    let names = files.iter().filter_map(|file| file.file_name()?.to_str());
    Ok(names.map(|file| Listed { file: file.to_owned(), ..Listed::default() }).collect())
}

fn read(path: &Path, name: &str, cache: Option<&Path>) -> Result<Document> {
    let bytes = fs::read(path)?;
    let copy = cache.map(|cache| cache.join(sha256(&bytes)));
    let cached = copy.as_ref().and_then(|copy| serde_json::from_slice(&fs::read(copy).ok()?).ok());
    if let Some(document) = cached {
        return Ok(document);
    }
    let document = briefwire_readers::read(name, &bytes, &Limits::DEFAULT)?;
    if let Some((cache, copy)) = cache.zip(copy) {
        fs::create_dir_all(cache)?;
        fs::write(copy, serde_json::to_vec(&document)?)?;
    }
    Ok(document)
}
