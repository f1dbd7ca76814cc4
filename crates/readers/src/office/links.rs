//! How the entries of a package refer to one another.

use std::collections::HashMap;

use super::Package;
use super::xml::Element;
use crate::ReadError;

/// The other entries that an entry refers to.
pub struct Links<'a> {
    folder: &'a str,
    list: Vec<Element>,
    /// The place of each id in the list. Thousands of sheets or slides may each look one up.
    places: HashMap<String, usize>,
}

impl<'a> Links<'a> {
    pub fn of(package: &mut Package, path: &'a str) -> Result<Self, ReadError> {
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let list = package.xml(&format!("{folder}/_rels/{name}.rels"))?.children;
        let place = |(at, link): (usize, &Element)| Some((link.attribute("Id")?.to_owned(), at));
        let places = list.iter().enumerate().rev().filter_map(place).collect();
        Ok(Self { folder, list, places })
    }

    pub fn target_of(&self, element: &Element) -> Option<String> {
        self.path_of(self.list.get(*self.places.get(element.attribute("r:id")?)?)?)
    }

    pub fn target(&self, is_wanted: impl Fn(&&Element) -> bool) -> Option<String> {
        self.path_of(self.list.iter().find(is_wanted)?)
    }

    fn path_of(&self, link: &Element) -> Option<String> {
        let target = link.attribute("Target")?;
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
