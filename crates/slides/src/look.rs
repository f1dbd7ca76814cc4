//! The master that a deck is set on, which is the user's or our own, and the room that it leaves.

use briefwire_office::{Area, HouseStyle, Master, Package, Theme};
use minijinja::{Environment, context};

use crate::shapes::{Colour, Frame, GAP};

/// In points: A4. Any other page is measured as if it had the same area, so that type keeps its share of it.
const USUAL_PAGE: [f64; 2] = [841.89, 595.28];
const EMU_PER_POINT: f64 = 12_700.0;
const USUAL_TITLE: [f64; 4] = [0.055, 0.06, 0.89, 0.125];
const USUAL_BODY: [f64; 4] = [0.055, 0.21, 0.89, 0.745];
const COVER_TITLE: [f64; 4] = [0.085, 0.2, 0.83, 0.26];
const COVER_BODY: [f64; 4] = [0.085, 0.5, 0.83, 0.38];
const MASTER: &str = "ppt/slideMasters/slideMaster1.xml";

pub struct Look {
    pub master: Master,
    /// English Metric Units to one of a frame's.
    pub scale: f64,
    pub page: Frame,
    pub title: Frame,
    pub body: Frame,
    pub cover_title: Frame,
    pub cover_body: Frame,
}

pub fn templates() -> Result<Environment<'static>, minijinja::Error> {
    macro_rules! listed {
        ($($name:literal),+) => { [$(($name, include_str!(concat!("../templates/pptx/", $name)))),+] };
    }
    let mut all = Environment::new();
    let own = listed![
        "parts.xml",
        "presentation.xml",
        "theme.xml",
        "master.xml",
        "layout.xml",
        "notes-master.xml",
        "slide.xml",
        "notes.xml",
        "chart.xml"
    ];
    own.into_iter().try_for_each(|(name, source)| all.add_template(name, source))?;
    all.add_template("core.xml", briefwire_render::CORE_PROPERTIES)?;
    Ok(all)
}

pub fn theme_part(theme: &Theme) -> Result<String, minijinja::Error> {
    let Theme { accent, second_accent, ink, heading_font, body_font } = theme;
    templates()?
        .get_template("theme.xml")?
        .render(context! { accent, second_accent, ink, heading_font, body_font })
}

fn share_of([width, height]: [f64; 2], [x, y, across, down]: [f64; 4]) -> Area {
    [x * width, y * height, across * width, down * height]
}

fn own_master(theme: &Theme) -> Result<Master, Box<dyn std::error::Error>> {
    let (templates, mut package, size) =
        (templates()?, Package::default(), USUAL_PAGE.map(|it| it * EMU_PER_POINT));
    let area = |shares| Vec::from(share_of(size, shares).map(|it| it.round() as i64));
    for (number, is_cover) in [(1, true), (2, false)] {
        let path = format!("ppt/slideLayouts/slideLayout{number}.xml");
        let data = context! { is_cover, is_dark => theme.has_dark_accent(), title => area(COVER_TITLE), body => area(COVER_BODY) };
        package.add(
            &path,
            "presentationml.slideLayout+xml",
            templates.get_template("layout.xml")?.render(data)?,
        );
        package.link(MASTER, "slideLayout", &path);
        package.link(&path, "slideMaster", MASTER);
    }
    let data = context! { title => area(USUAL_TITLE), body => area(USUAL_BODY), width => size[0].round() as i64 };
    package.add(
        MASTER,
        "presentationml.slideMaster+xml",
        templates.get_template("master.xml")?.render(data)?,
    );
    package.add("ppt/theme/theme1.xml", "theme+xml", theme_part(theme)?);
    package.link(MASTER, "theme", "ppt/theme/theme1.xml");
    Ok(Master::new(package, MASTER.to_owned(), 1 << 31, size)?)
}

impl Look {
    pub fn of(style: &HouseStyle) -> Result<Self, String> {
        let usual = || Theme {
            accent: "2265C0".into(),
            second_accent: "E8710A".into(),
            ink: "212121".into(),
            ..Theme::default()
        };
        let master = match &style.master {
            Some(master) => master.clone(),
            None => own_master(
                &style.letterhead.as_ref().and_then(|it| it.theme.clone()).unwrap_or_else(usual),
            )
            .map_err(|it| it.to_string())?,
        };
        let size = master.size;
        let scale = (size[0] * size[1] / (USUAL_PAGE[0] * USUAL_PAGE[1])).sqrt();
        // A placeholder that is tiny or off the page is of no use.
        let frame = |area: Option<Area>, usual: [f64; 4]| {
            let is_usable = |[x, y, width, height]: &Area| {
                *x >= 0.0
                    && *y >= 0.0
                    && x + width <= size[0]
                    && y + height <= size[1]
                    && *width > size[0] * 0.35
                    && *height > size[1] * usual[3] * 0.3
            };
            let [x, y, width, height] =
                area.filter(is_usable).unwrap_or(share_of(size, usual)).map(|it| it / scale);
            Frame { x, y, width, height }
        };
        let page = Frame { x: 0.0, y: 0.0, width: size[0] / scale, height: size[1] / scale };
        let (mut title, mut body) =
            (frame(master.content.title, USUAL_TITLE), frame(master.content.body, USUAL_BODY));
        if title.bottom() > page.height * 0.35
            || body.bottom() < page.height * 0.7
            || body.width < page.width * 0.6
        {
            (title, body) = (frame(None, USUAL_TITLE), frame(None, USUAL_BODY));
        }
        body.take_top((title.bottom() + 4.0 - body.y).max(0.0) - GAP);
        let (cover_title, cover_body) =
            (frame(master.cover.title, COVER_TITLE), frame(master.cover.body, COVER_BODY));
        Ok(Self { master, scale, page, title, body, cover_title, cover_body })
    }

    /// Its name in the theme, its digits, and how much of it covers the page, from 0 to 1. Tints are
    /// see-through, so that they suit a dark master too.
    pub fn paint(&self, colour: Colour) -> (&'static str, &str, f64) {
        let theme = &self.master.theme;
        let (accent, ink) = (
            |share| ("accent1", theme.accent.as_str(), share),
            |share| ("tx1", theme.ink.as_str(), share),
        );
        match colour {
            Colour::Primary => accent(1.0),
            Colour::Lead if theme.has_dark_accent() => accent(1.0),
            Colour::Soft => accent(0.42),
            Colour::Light => accent(0.11),
            Colour::Warning => ("accent2", &theme.second_accent, 1.0),
            Colour::Ink | Colour::Lead => ink(1.0),
            Colour::Quiet => ink(0.68),
            Colour::Rule => ink(0.18),
            Colour::Pale => ink(0.05),
            Colour::OnPrimary if theme.has_dark_accent() => ("lt1", "FFFFFF", 1.0),
            Colour::OnPrimary => ("dk1", &theme.ink, 1.0),
        }
    }

    /// As it looks on white.
    pub fn digits(&self, colour: Colour) -> String {
        let (_, digits, share) = self.paint(colour);
        let channels =
            u32::from_str_radix(digits, 16).unwrap_or_default().to_be_bytes().into_iter().skip(1);
        channels
            .map(|it| format!("{:02X}", (255.0 - (255.0 - f64::from(it)) * share).round() as u8))
            .collect()
    }
}
