//! What an element's tag and inline style say about its look.

use scraper::node::Element;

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
    pub bold: Option<bool>,
}

impl Style {
    pub fn of(element: &Element) -> Self {
        let name = element.name();
        let mut style = Self {
            is_struck: matches!(name, "s" | "del" | "strike"),
            is_block: is_block(name),
            is_raised: name == "sup",
            breaks_page: name == "hr",
            is_run: name == "font" || name.starts_with("ix:"),
            bold: matches!(name, "b" | "strong" | "th").then_some(true),
            ..Self::default()
        };
        let declarations = element.attr("style").unwrap_or_default().to_ascii_lowercase();
        for (property, value) in declarations.split(';').filter_map(|one| one.split_once(':')) {
            let value = value.trim_end().trim_end_matches("!important").trim();
            let amount = || {
                value.trim_end_matches(|c: char| c.is_alphabetic() || c == '%').parse::<f32>().ok()
            };
            match property.trim() {
                "display" if value == "none" => style.is_hidden = true,
                "display" if value == "inline" => style.is_block &= name != "div",
                "display" => style.is_spaced = true,
                "visibility" => style.is_hidden |= value == "hidden",
                "left" | "text-indent" => style.is_hidden |= amount().is_some_and(|at| at < -900.0),
                "font-size" => style.is_imperceptible |= amount() == Some(0.0) || value == "1px",
                // With a transform, it is the first frame of an entrance.
                "opacity" => {
                    style.is_imperceptible |=
                        amount() == Some(0.0) && !declarations.contains("transform")
                }
                "font-family" | "font" => style.is_run |= element.attr("class").is_none(),
                "font-weight" => {
                    style.bold = Some(value.starts_with("bold") || amount() >= Some(600.0))
                }
                "text-decoration" | "text-decoration-line" => {
                    style.is_struck |= value.contains("line-through")
                }
                "vertical-align" => style.is_raised |= value == "super",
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
