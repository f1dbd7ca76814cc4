//! A presentation's first slide master, and the layouts that a deck uses.

use crate::xml::Node;
use crate::{Package, Theme};

const TITLES: &[&str] = &["title", "ctrTitle"];
const MARGINALIA: [&str; 3] = ["dt", "ftr", "sldNum"];
/// The sizes that PowerPoint allows.
const SIDES: std::ops::RangeInclusive<f64> = 914_400.0..=51_206_400.0;

/// Left, top, width and height, in English Metric Units.
pub type Area = [f64; 4];

#[derive(Clone)]
pub struct Master {
    /// The master with its layouts, theme and pictures.
    pub package: Package,
    pub path: String,
    /// It shares a range of numbers with the layouts'.
    pub id: u32,
    pub size: [f64; 2],
    pub theme: Theme,
    pub content: Layout,
    pub cover: Layout,
}

#[derive(Clone)]
pub struct Layout {
    pub path: String,
    pub title: Option<Area>,
    /// On a cover, the subtitle's.
    pub body: Option<Area>,
    /// Of the subtitle's placeholder, if it has one.
    pub subtitle_index: Option<u32>,
}

fn placeholder<'a>(slide: Node<'a>, kinds: &[&str]) -> Option<Node<'a>> {
    slide.all("sp").find(|shape| {
        shape.first("ph").is_some_and(|it| kinds.contains(&it.attribute("type").unwrap_or("body")))
    })
}

fn area(shape: Node) -> Option<Area> {
    let place = shape.first("xfrm")?;
    let number = |tag, name| place.first(tag)?.attribute(name)?.parse::<i32>().ok().map(f64::from);
    Some([number("off", "x")?, number("off", "y")?, number("ext", "cx")?, number("ext", "cy")?])
}

impl Master {
    pub(crate) fn of(file: &Package, main: &str) -> Result<Self, String> {
        let presentation = file.xml(main)?;
        let listed = presentation.root().first("sldMasterId").ok_or("it has no slide master")?;
        let original = listed.attribute("r:id").and_then(|id| file.target(main, id));
        let mut package = Package::default();
        let path = package.adopt(file, original.ok_or("it has no slide master")?)?;
        let side = |name| {
            presentation
                .root()
                .first("sldSz")?
                .attribute(name)?
                .parse()
                .ok()
                .filter(|it| SIDES.contains(it))
        };
        let size = side("cx")
            .zip(side("cy"))
            .filter(|(width, height): &(f64, f64)| (1.2..2.5).contains(&(width / height)));
        let id = listed.attribute("id").and_then(|it| it.parse().ok()).unwrap_or(1 << 31);
        Self::new(
            package,
            path,
            id,
            size.ok_or("its slides are not of a usual landscape shape")?.into(),
        )
    }

    /// `package` holds the master at `path`.
    pub fn new(package: Package, path: String, id: u32, size: [f64; 2]) -> Result<Self, String> {
        let master = package.xml(&path)?;
        let layouts =
            package.linked(&path, "slideLayout").map(|path| Ok((path, package.xml(path)?)));
        let layouts = layouts.collect::<Result<Vec<_>, String>>()?;
        let layout = |(path, slide): (&str, Node), body: &[&str]| {
            let inherited = |own, kinds| {
                placeholder(slide, own)
                    .and_then(area)
                    .or(placeholder(master.root(), kinds).and_then(area))
            };
            let subtitle = placeholder(slide, &["subTitle"]).and_then(|it| it.first("ph"));
            Layout {
                path: path.to_owned(),
                title: inherited(TITLES, TITLES),
                body: inherited(body, &["body"]),
                subtitle_index: subtitle.map(|it| {
                    it.attribute("idx").and_then(|it| it.parse().ok()).unwrap_or_default()
                }),
            }
        };
        let all = || layouts.iter().map(|(path, xml)| (*path, xml.root()));
        let others = |slide: Node| {
            slide
                .all("ph")
                .filter(|it| !MARGINALIA.contains(&it.attribute("type").unwrap_or_default()))
                .count()
        };
        let titled = all().filter(|it| placeholder(it.1, &["title"]).is_some());
        let plainest =
            titled.min_by_key(|it| (it.1.attribute("type") != Some("titleOnly"), others(it.1)));
        let content = plainest.or(all().next()).ok_or("its slide master has no layout")?;
        let cover = all().find(|it| {
            it.1.attribute("type") == Some("title") || placeholder(it.1, &["ctrTitle"]).is_some()
        });
        let (cover, content) =
            (layout(cover.unwrap_or(content), &["subTitle"]), layout(content, &[]));
        let theme = Theme::of(&package, &path).ok_or("its slide master has no theme")?;
        Ok(Self { package, path, id, size, theme, content, cover })
    }
}
