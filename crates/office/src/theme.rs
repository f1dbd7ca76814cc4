//! A file's colours and fonts.

use crate::Package;

/// Colours are six hexadecimal digits.
#[derive(Clone)]
pub struct Theme {
    pub accent: String,
    pub second_accent: String,
    pub ink: String,
    pub heading_font: String,
    pub body_font: String,
}

impl Default for Theme {
    fn default() -> Self {
        let [accent, second_accent, ink, heading_font, body_font] =
            ["17406D", "C2571A", "1C2128", "Arial", "Arial"].map(str::to_owned);
        Self { accent, second_accent, ink, heading_font, body_font }
    }
}

impl Theme {
    /// The one that `part` links to. What that lacks is as usual.
    pub(crate) fn of(package: &Package, part: &str) -> Option<Self> {
        let (xml, usual) =
            (package.xml(package.linked(part, "theme").next()?).ok()?, Self::default());
        let colour = |name, usual| {
            let slot = xml.root().first(name);
            let digits = slot.and_then(|it| {
                it.first("srgbClr")
                    .map_or(it.first("sysClr").and_then(|it| it.attribute("lastClr")), |it| {
                        it.attribute("val")
                    })
            });
            digits
                .filter(|it| it.len() == 6 && it.bytes().all(|it| it.is_ascii_hexdigit()))
                .map_or(usual, str::to_owned)
        };
        let font = |name, usual| {
            let face =
                xml.root().first(name).and_then(|it| it.first("latin")?.attribute("typeface"));
            face.filter(|it| !it.is_empty()).map_or(usual, str::to_owned)
        };
        Some(Self {
            accent: colour("accent1", usual.accent),
            second_accent: colour("accent2", usual.second_accent),
            ink: colour("dk1", usual.ink),
            heading_font: font("majorFont", usual.heading_font),
            body_font: font("minorFont", usual.body_font),
        })
    }

    /// Whether the accent can be read on white, and white on it.
    pub fn has_dark_accent(&self) -> bool {
        let [_, red, green, blue] =
            u32::from_str_radix(&self.accent, 16).unwrap_or_default().to_be_bytes().map(f64::from);
        0.299 * red + 0.587 * green + 0.114 * blue < 150.0
    }
}
