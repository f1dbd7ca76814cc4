//! How the entries of a package refer to one another.

use super::Package;
use super::xml::Element;
use crate::ReadError;

/// The other entries that an entry refers to.
pub struct Links<'a> {
    folder: &'a str,
    list: Element,
}

impl<'a> Links<'a> {
    pub fn of(package: &mut Package, path: &'a str) -> Result<Self, ReadError> {
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        Ok(Self { folder, list: package.xml(&format!("{folder}/_rels/{name}.rels"))? })
    }

    pub fn target_of(&self, element: &Element) -> Option<String> {
        self.target(|link| link.attribute("Id") == element.attribute("r:id"))
    }

    pub fn target(&self, is_wanted: impl Fn(&&Element) -> bool) -> Option<String> {
        let target = self.list.children.iter().find(is_wanted)?.attribute("Target")?;
        let mut path: Vec<&str> = self.folder.split('/').collect();
        for step in target.split('/') {
            match step {
                "" => path.clear(),
                ".." => drop(path.pop()),
                name => path.push(name),
            }
        }
        Some(path.join("/"))
    }
}
