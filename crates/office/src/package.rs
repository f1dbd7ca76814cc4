//! The parts of an Office file, with their types and the links between them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use quick_xml::escape::escape;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use crate::xml::Xml;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
const TYPES: &str = "[Content_Types].xml";
/// A link of these kinds leads to what someone wrote.
const CONTENT: [&str; 4] = ["slide", "notesSlide", "comments", "officeDocument"];

/// Paths have no leading slash, and the empty path is the package itself.
#[derive(Clone, Default)]
pub struct Package {
    /// Each with its media type.
    parts: BTreeMap<String, (String, Vec<u8>)>,
    links: BTreeMap<String, Vec<Link>>,
}

#[derive(Clone)]
struct Link {
    id: String,
    /// A URL, whose last word is the kind.
    kind: String,
    target: String,
    is_external: bool,
}

impl Link {
    fn is(&self, kind: &str) -> bool {
        !self.is_external && self.kind.rsplit('/').next() == Some(kind)
    }
}

fn folder_and_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}

fn links_path(part: &str) -> String {
    let (folder, name) = folder_and_name(part);
    format!("{folder}_rels/{name}.rels")
}

fn resolved(part: &str, target: &str) -> String {
    let folder = if target.starts_with('/') { "" } else { folder_and_name(part).0 };
    let mut steps = Vec::new();
    for step in folder.split('/').chain(target.split('/')).filter(|it| !["", "."].contains(it)) {
        if step == ".." { _ = steps.pop() } else { steps.push(step) }
    }
    steps.join("/")
}

fn relative(part: &str, target: &str) -> String {
    let (mut folder, mut up) = (folder_and_name(part).0, String::new());
    while !target.starts_with(folder) {
        (folder, up) = (folder_and_name(folder.trim_end_matches('/')).0, up + "../");
    }
    up + &target[folder.len()..]
}

fn parse(bytes: &[u8]) -> Result<Xml<'_>, String> {
    Xml::parse(std::str::from_utf8(bytes).map_err(|_| "its XML is not UTF-8")?)
}

impl Package {
    pub fn read(file: &[u8], mut room: u64) -> Result<Self, String> {
        let unreadable = |_| "it is no PowerPoint or Word file that can be opened".to_owned();
        let (mut archive, mut files) =
            (ZipArchive::new(Cursor::new(file)).map_err(unreadable)?, BTreeMap::new());
        for index in 0..archive.len() {
            let (entry, mut bytes) = (archive.by_index(index).map_err(unreadable)?, Vec::new());
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            entry
                .take(room.saturating_add(1))
                .read_to_end(&mut bytes)
                .map_err(|_| "it is damaged")?;
            room = room.checked_sub(bytes.len() as u64).ok_or("it is too large")?;
            files.insert(name, bytes);
        }
        let types = parse(files.get(TYPES).ok_or("it is no PowerPoint or Word file")?)?;
        let listed = |tag, key| {
            BTreeMap::from_iter(types.root().all(tag).filter_map(|it| {
                Some((it.attribute(key)?.to_lowercase(), it.attribute("ContentType")?))
            }))
        };
        let (by_name, by_extension) =
            (listed("Override", "PartName"), listed("Default", "Extension"));
        let mut package = Self::default();
        for (path, bytes) in files
            .iter()
            .filter(|it| it.0 != TYPES && !it.0.ends_with(".rels") && !it.0.ends_with('/'))
        {
            let lower = format!("/{}", path.to_lowercase());
            let media_type = by_name
                .get(&lower)
                .or(by_extension.get(lower.rsplit('.').next().unwrap_or_default()));
            package.add(path, media_type.unwrap_or(&"application/octet-stream"), bytes.clone());
        }
        for part in Vec::from_iter(package.parts.keys().cloned().chain([String::new()])) {
            let Some(links) = files.get(&links_path(&part)).map(|it| parse(it)).transpose()? else {
                continue;
            };
            let links = links.root().all("Relationship").filter_map(|it| {
                let (target, is_external) =
                    (it.attribute("Target")?, it.attribute("TargetMode") == Some("External"));
                let target = if is_external { target.to_owned() } else { resolved(&part, target) };
                Some(Link {
                    id: it.attribute("Id")?.to_owned(),
                    kind: it.attribute("Type")?.to_owned(),
                    target,
                    is_external,
                })
            });
            package.links.insert(part.clone(), links.collect());
        }
        Ok(package)
    }

    /// A media type with no slash is the end of one of Office's, such as `drawingml.chart+xml`.
    pub fn add(&mut self, path: &str, media_type: &str, content: impl Into<Vec<u8>>) {
        let start = if media_type.contains('/') {
            ""
        } else {
            "application/vnd.openxmlformats-officedocument."
        };
        self.parts.insert(path.to_owned(), (format!("{start}{media_type}"), content.into()));
    }

    /// Changes the text of a part that is there.
    pub fn edit(&mut self, path: &str, change: impl FnOnce(&str) -> String) {
        if let Some((_, bytes)) = self.parts.get_mut(path) {
            *bytes = change(&String::from_utf8_lossy(bytes)).into_bytes();
        }
    }

    pub fn paths(&self) -> Vec<String> {
        self.parts.keys().cloned().collect()
    }

    /// Gives the link's id.
    pub fn link(&mut self, part: &str, kind: &str, target: &str) -> String {
        let family = if kind == "core-properties" {
            "package/2006/relationships/metadata"
        } else {
            "officeDocument/2006/relationships"
        };
        let links = self.links.entry(part.to_owned()).or_default();
        let id = format!("link{}", links.len() + 1);
        links.push(Link {
            id: id.clone(),
            kind: format!("{SCHEMAS}/{family}/{kind}"),
            target: target.to_owned(),
            is_external: false,
        });
        id
    }

    pub(crate) fn xml(&self, path: &str) -> Result<Xml<'_>, String> {
        parse(&self.parts.get(path).ok_or_else(|| format!("it lacks its part {path}"))?.1)
    }

    pub fn linked<'a>(
        &'a self,
        part: &str,
        kind: &'a str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        self.links
            .get(part)
            .into_iter()
            .flatten()
            .filter(move |it| it.is(kind))
            .map(|it| it.target.as_str())
    }

    pub(crate) fn target(&self, part: &str, id: &str) -> Option<&str> {
        self.links.get(part)?.iter().find(|it| it.id == id).map(|it| it.target.as_str())
    }

    /// Copies a part and all that it needs, each under a name that none of ours has. Gives its new path.
    pub(crate) fn adopt(&mut self, from: &Self, part: &str) -> Result<String, String> {
        let renamed = |path: &str| {
            let (folder, name) = folder_and_name(path);
            format!("{folder}house-{name}")
        };
        let mut open = vec![part];
        while let Some(path) = open.pop() {
            let content =
                from.parts.get(path).ok_or_else(|| format!("it lacks its part {path}"))?;
            if self.parts.insert(renamed(path), content.clone()).is_some() {
                continue;
            }
            for link in from.links.get(path).into_iter().flatten() {
                if CONTENT.iter().any(|kind| link.is(kind)) {
                    return Err("its master or letterhead links to its content".to_owned());
                }
                open.extend((!link.is_external).then_some(link.target.as_str()));
                let target =
                    if link.is_external { link.target.clone() } else { renamed(&link.target) };
                self.links.entry(renamed(path)).or_default().push(Link { target, ..link.clone() });
            }
        }
        Ok(renamed(part))
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.parts.extend(other.parts.clone());
        self.links.extend(other.links.clone());
    }

    /// The same parts give the same bytes.
    pub fn write(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut put = |path: &str, bytes: &[u8]| -> Result<(), Box<dyn std::error::Error>> {
            zip.start_file(
                path,
                SimpleFileOptions::default().last_modified_time(DateTime::default()),
            )?;
            Ok(zip.write_all(bytes)?)
        };
        let listed = |(path, (media_type, _)): (&String, &(String, _))| {
            format!(
                r#"<Override PartName="/{}" ContentType="{}"/>"#,
                escape(path),
                escape(media_type)
            )
        };
        let types = format!(
            r#"{DECLARATION}<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{}</Types>"#,
            String::from_iter(self.parts.iter().map(listed))
        );
        put(TYPES, types.as_bytes())?;
        for (part, links) in self.links.iter().filter(|it| !it.1.is_empty()) {
            let mut lines =
                Vec::from_iter(links.iter().map(|Link { id, kind, target, is_external }| {
                    let (target, mode) = if *is_external {
                        (target.clone(), r#" TargetMode="External""#)
                    } else {
                        (relative(part, target), "")
                    };
                    format!(
                        r#"<Relationship Id="{}" Type="{}" Target="{}"{mode}/>"#,
                        escape(id),
                        escape(kind),
                        escape(target)
                    )
                }));
            lines.sort();
            let xml = format!(
                r#"{DECLARATION}<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{}</Relationships>"#,
                lines.concat()
            );
            put(&links_path(part), xml.as_bytes())?;
        }
        self.parts.iter().try_for_each(|(path, (_, bytes))| put(path, bytes))?;
        Ok(zip.finish()?.into_inner())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_reads_back_and_a_part_is_adopted_without_the_content_beside_it() {
        let mut package = Package::default();
        for path in ["ppt/masters/m.xml", "ppt/media/logo.png", "ppt/slides/secret.xml"] {
            package.add(path, "application/xml", "<a/>");
        }
        package.link("ppt/masters/m.xml", "image", "ppt/media/logo.png");
        package.link("ppt/slides/secret.xml", "slideMaster", "ppt/masters/m.xml");
        let file = package.write().unwrap();
        let (mut read, mut own) = (Package::read(&file, 10_000).unwrap(), Package::default());
        own.adopt(&read, "ppt/masters/m.xml").unwrap();
        assert_eq!(own.paths(), ["ppt/masters/house-m.xml", "ppt/media/house-logo.png"]);

        read.link("ppt/masters/m.xml", "slide", "ppt/slides/secret.xml");
        assert!(Package::default().adopt(&read, "ppt/masters/m.xml").is_err());
        assert_eq!(Package::read(&file, 100).err().unwrap(), "it is too large");
    }
}
