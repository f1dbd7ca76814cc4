//! A folder with a sub-folder for each company, read as a run would read it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use briefwire_evidence::{Entry, Library};
use briefwire_schemas::{Document, Limits, Source, SourceId, SourceType, Target, sha256};
use chrono::NaiveDate;
use serde::Deserialize;

pub struct Company {
    pub folder: String,
    pub library: Library,
}

#[derive(Deserialize)]
struct Listed {
    file: String,
    url: Option<String>,
    #[serde(rename = "type")]
    source_type: SourceType,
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
    let listed: Vec<Listed> = serde_json::from_slice(&fs::read(path.join("sources.json"))?)
        .with_context(|| format!("cannot read sources.json in {path:?}"))?;
    let mut entries = Vec::new();
    for (index, listed) in listed.into_iter().enumerate() {
        let document = read(&path.join(&listed.file), &listed.file, cache)
            .with_context(|| format!("cannot read {} in {path:?}", listed.file))?;
        let source = Source {
            id: SourceId::new(index + 1),
            url: listed.url.or(document.url.clone()),
            title: document.title.clone().unwrap_or(listed.file.clone()),
            name: listed.file,
            source_type: listed.source_type,
            published: listed.published.or(document.published),
            sha256: String::new(),
            original_sha256: String::new(),
            fetched: None,
            our_company: false,
        };
        entries.push(Entry { source, document });
    }
    let folder = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let name = folder.split('-').map(capitalised).collect::<Vec<_>>().join(" ");
    let typed = entries.iter().map(|entry| entry.source.id.clone()).collect();
    let target =
        briefwire_extract::identify(Target { name, ..Target::default() }, &mut entries, &typed);
    Ok(Company { folder, library: Library::new(target, entries) })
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
