//! What an element's tag and inline style say about its look.

use scraper::node::Element;

use super::names::Names;
use crate::line::Face;

#[derive(Default, Clone, Copy)]
pub struct Style {
    pub is_hidden: bool,
    /// Too small or faint to see, which a child element may undo.
    pub is_imperceptible: bool,
    pub is_struck: bool,
    pub is_block: bool,
    pub is_raised: bool,
    pub is_spaced: bool,
    pub breaks_page: bool,
    /// A word processor's run of text, which may end in the middle of a word or figure.
    pub is_run: bool,
    bold: Option<bool>,
    is_slanted: bool,
    /// Named as the cents of a price.
    pub is_cents: bool,
}

impl Style {
    pub fn of(element: &Element) -> Self {
        let name = element.name();
        let names = Names::of(element);
        let mut style = Self {
            is_struck: matches!(name, "s" | "del" | "strike"),
            is_block: is_block(name),
            is_raised: name == "sup" || names.has_part(&["sup", "super", "superscript"]),
            is_cents: names.has_part(&["cents", "cent", "fraction", "decimals", "decimal"]),
            is_slanted: name == "u",
            breaks_page: name == "hr",
            is_run: name == "font" || name.starts_with("ix:"),
            bold: matches!(name, "b" | "strong" | "th").then_some(true),
            ..Self::default()
        };
        let declarations = element.attr("style").unwrap_or_default().to_ascii_lowercase();
        for (property, value) in declarations.split(';').filter_map(|one| one.split_once(':')) {
            let value = value.trim_end().trim_end_matches("!important").trim();
            let amount = || amount(value);
            let declared = Self::declared(property.trim(), value);
            style.is_hidden |= declared.is_hidden;
            // With a transform, an opacity of 0 is the first frame of an entrance.
            let enters = property.trim() == "opacity" && declarations.contains("transform");
            style.is_imperceptible |= declared.is_imperceptible && !enters;
            match property.trim() {
                "display" if value == "inline" => style.is_block &= name != "div",
                "display" => style.is_spaced |= value != "none",
                "font-family" => style.is_run |= element.attr("class").is_none(),
                "font" => {
                    style.is_run |= element.attr("class").is_none();
                    style.bold = value.contains("bold").then_some(true).or(style.bold);
                    style.is_slanted |= value.contains("italic");
                }
                "font-weight" => {
                    style.bold = Some(value.starts_with("bold") || amount() >= Some(600.0))
                }
                "text-decoration" | "text-decoration-line" => {
                    style.is_struck |= value.contains("line-through");
                    style.is_slanted |= value.contains("underline") && name != "a";
                }
                "font-style" => style.is_slanted |= value == "italic",
                "vertical-align" => {
                    style.is_raised |= value == "super"
                        || !style.is_block
                            && matches!(value, "top" | "text-top")
                            && declarations.contains("font-size")
                            && !style.is_run
                }
                "top" => style.is_raised |= !style.is_block && value.starts_with('-'),
                "padding-left" | "margin-left" => style.is_spaced |= amount() > Some(0.0),
                "page-break-after" | "page-break-before" | "break-before" | "break-after" => {
                    style.breaks_page |= matches!(value, "always" | "page");
                }
                _ => {}
            }
        }
        style
    }

    /// Whether one declaration hides an element.
    pub fn declared(property: &str, value: &str) -> Self {
        let is_hidden = match property {
            "display" => value == "none",
            "visibility" => value == "hidden",
            "left" | "text-indent" => amount(value).is_some_and(|at| at < -900.0),
            _ => false,
        };
        let is_imperceptible = matches!(property, "font-size" | "opacity")
            && (amount(value) == Some(0.0) || value == "1px");
        Self { is_hidden, is_imperceptible, ..Self::default() }
    }

    /// The face of its text, within text of the face `outer`.
    pub fn face(self, outer: Face) -> Face {
        match (self.bold, self.is_slanted) {
            (Some(true), _) => Face::Bold,
            (Some(false), true) => Face::Slanted,
            (Some(false), false) if outer == Face::Bold => Face::Plain,
            (_, true) => outer.max(Face::Slanted),
            (_, false) => outer,
        }
    }
}

fn amount(value: &str) -> Option<f32> {
    value.trim_end_matches(|c: char| c.is_alphabetic() || c == '%').parse().ok()
}

fn is_block(name: &str) -> bool {
    !matches!(
        name,
        "a" | "abbr"
            | "b"
            | "bdi"
            | "bdo"
            | "big"
            | "cite"
            | "code"
            | "data"
            | "dfn"
            | "em"
            | "font"
            | "i"
            | "img"
            | "ins"
            | "kbd"
            | "mark"
            | "nobr"
            | "picture"
            | "q"
            | "small"
            | "span"
            | "strong"
            | "sub"
            | "sup"
            | "time"
            | "tt"
            | "u"
            | "var"
            | "wbr"
    ) && !name.contains(':')
}
