//! A Word file's styles, page, headers and footers, and putting them on a report.

use crate::xml::{Node, Xml};
use crate::{Package, Theme};

const DOCUMENT: &str = "word/document.xml";
const STYLES: &str = "word/styles.xml";

pub struct Letterhead {
    pub theme: Option<Theme>,
    /// Its theme, headers and footers.
    package: Package,
    theme_path: Option<String>,
    styles: String,
    /// Each is a header or a footer, with the pages that it is for, and its path.
    margins: Vec<(&'static str, &'static str, String)>,
    page: String,
}

fn name_of(style: Node) -> Option<String> {
    Some(style.first("name")?.attribute("val")?.to_lowercase())
}

impl Letterhead {
    pub(crate) fn of(file: &Package, main: &str) -> Result<Self, String> {
        let (document, mut package, mut margins) =
            (file.xml(main)?, Package::default(), Vec::new());
        let styles = file.xml(file.linked(main, "styles").next().ok_or("it has no styles")?)?;
        if !styles.root().source().ends_with("</w:styles>") {
            return Err("its styles are not as Word writes them".to_owned());
        }
        let section = document.root().all("sectPr").next_back();
        for (kind, tag) in [("header", "headerReference"), ("footer", "footerReference")] {
            for reference in section.into_iter().flat_map(|it| it.all(tag)) {
                let pages = ["default", "first", "even"]
                    .into_iter()
                    .find(|it| reference.attribute("type") == Some(it));
                if let Some((pages, path)) =
                    pages.zip(reference.attribute("r:id").and_then(|id| file.target(main, id)))
                {
                    margins.push((kind, pages, package.adopt(file, path)?));
                }
            }
        }
        let page = ["pgSz", "pgMar", "titlePg"]
            .into_iter()
            .filter_map(|tag| section?.first(tag))
            .map(Node::source)
            .collect();
        let theme_path =
            file.linked(main, "theme").next().map(|it| package.adopt(file, it)).transpose()?;
        // Its lists are not copied, so a style's number would be one of the report's.
        Ok(Self {
            theme: Theme::of(file, main),
            package,
            theme_path,
            styles: styles.root().without("numPr"),
            margins,
            page,
        })
    }

    /// Where both have a style of one name, the user's stands.
    pub fn apply(&self, report: &mut Package) -> Result<(), String> {
        let (theirs, ours) = (Xml::parse(&self.styles)?, report.xml(STYLES)?);
        let (mut added, mut ids) = (String::new(), Vec::new());
        for style in ours.root().all("style") {
            let same = theirs.root().all("style").find(|it| {
                name_of(*it) == name_of(style)
                    || it.attribute("styleId") == style.attribute("styleId")
            });
            match same.and_then(|it| style.attribute("styleId").zip(it.attribute("styleId"))) {
                Some((own, id)) => ids.push((
                    format!("w:val=\"{own}\""),
                    format!("w:val=\"{}\"", quick_xml::escape::escape(id)),
                )),
                None => added += &style.without("rFonts"),
            }
        }
        if let Some(theme) = self.theme.as_ref().filter(|it| it.has_dark_accent()) {
            added = added.replace(&Theme::default().accent, &theme.accent);
        }
        let renamed = |xml: &str, tags: &[&str]| {
            let pairs = tags.iter().flat_map(|tag| {
                ids.iter()
                    .map(move |(own, id)| (format!("<w:{tag} {own}"), format!("<w:{tag} {id}")))
            });
            pairs
                .filter(|(own, new)| own != new)
                .fold(xml.to_owned(), |xml, (own, new)| xml.replace(&own, &new))
        };
        let added = renamed(&added, &["basedOn", "next"]) + "</w:styles>";
        report.edit(STYLES, |_| self.styles.trim_end_matches("</w:styles>").to_owned() + &added);
        for path in report.paths().iter().filter(|it| it.ends_with(".xml") && *it != STYLES) {
            report.edit(path, |xml| renamed(xml, &["pStyle", "rStyle"]));
        }
        report.absorb(&self.package);
        self.theme_path.iter().for_each(|path| drop(report.link(DOCUMENT, "theme", path)));
        let references = self.margins.iter().map(|(kind, pages, path)| {
            format!(
                r#"<w:{kind}Reference w:type="{pages}" r:id="{}"/>"#,
                report.link(DOCUMENT, kind, path)
            )
        });
        let section =
            format!("<w:sectPr>{}{}</w:sectPr>", String::from_iter(references), self.page);
        let document = report.xml(DOCUMENT)?;
        let own = document.root().all("sectPr").next_back().map(|it| it.source().to_owned());
        if let Some(own) = own.filter(|_| !self.margins.is_empty()) {
            report.edit(DOCUMENT, |xml| xml.replace(&own, &section));
        }
        Ok(())
    }
}
