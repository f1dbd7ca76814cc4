//! What on a page is not its content.

use std::collections::{HashMap, HashSet};

use ego_tree::NodeId;
use ego_tree::iter::Edge;
use scraper::{ElementRef, Node};

use super::style::Style;
use super::text_of;
use crate::line::Line;

#[derive(Default, Clone, Copy)]
struct Weight {
    text: usize,
    linked: usize,
}

pub struct Clutter {
    weights: HashMap<NodeId, Weight>,
    page_text: usize,
    /// What holds the main heading or content is kept, whatever its class.
    holds_content: HashSet<NodeId>,
}

impl Clutter {
    pub fn of(root: ElementRef) -> Self {
        let mut weights = HashMap::new();
        let mut holds_content = HashSet::new();
        let mut open = vec![Weight::default()];
        for edge in root.traverse() {
            let Edge::Close(node) = edge else {
                open.push(Weight::default());
                continue;
            };
            let mut weight = open.pop().unwrap_or_default();
            match node.value() {
                Node::Text(text) => weight.text = text.trim().len(),
                Node::Element(element) => {
                    match element.name() {
                        name if is_never_text(name) => weight = Weight::default(),
                        "a" => weight.linked = weight.text,
                        "h1" | "main" if weight.text > weight.linked => {
                            for holder in std::iter::once(node).chain(node.ancestors()) {
                                if !holds_content.insert(holder.id()) {
                                    break;
                                }
                            }
                        }
                        _ => {}
                    }
                    weights.insert(node.id(), weight);
                }
                _ => {}
            }
            if let Some(parent) = open.last_mut() {
                parent.text += weight.text;
                parent.linked += weight.linked;
            }
        }
        Self { weights, page_text: open.pop().unwrap_or_default().text, holds_content }
    }

    /// Whether a visitor would not see the element, or would see it crossed out.
    pub fn is_unseen(&self, element: ElementRef, style: Style) -> bool {
        is_never_text(element.value().name())
            || self.is_hidden(element, style)
                && !self.completes_preview(element)
                && !self.is_date_tip(element, style)
    }

    /// Whether the element only dates the facts beside it, as a tip that shows on hovering.
    fn is_date_tip(&self, element: ElementRef, style: Style) -> bool {
        !style.is_struck
            && self.weights.get(&element.id()).is_some_and(|weight| (10..40).contains(&weight.text))
            && pattern!(
                r"(?i)^(?:data )?as of (?:[0-9]{1,2} )?[a-z]{3,9}\.? (?:[0-9]{1,2}, )?[0-9]{4}\.?$"
            )
            .is_match(&text_of(element))
    }

    /// Whether the element is the full text behind the "Read more" of the one before it.
    fn completes_preview(&self, element: ElementRef) -> bool {
        let is_short = |one: &ElementRef| {
            self.weights.get(&one.id()).is_some_and(|weight| weight.text < 10_000)
        };
        let preview = element.prev_siblings().take(2).find_map(ElementRef::wrap);
        is_short(&element)
            && preview
                .filter(is_short)
                .is_some_and(|preview| is_preview(&text_of(preview), &text_of(element)))
    }

    fn is_hidden(&self, element: ElementRef, style: Style) -> bool {
        let value = element.value();
        if matches!(value.name(), "html" | "body") {
            return false;
        }
        let classes = value.attr("class").unwrap_or_default();
        let shows_when_wide = || {
            pattern!(r"\b(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)")
                .is_match(classes)
        };
        // React streams finished content in hidden elements, which a script then moves into place.
        let is_streamed = || value.attr("id").is_some_and(|id| id.starts_with("S:"));
        let is_hidden_by_class = !classes.is_empty()
            && pattern!(r"(?i-u)(?:^| )(?:hidden|hide|d-none|is-hidden|invisible|sr-only|visually-?hidden|screen-reader-text)(?: |$)").is_match(classes)
            && !shows_when_wide();
        style.is_hidden
            || style.is_struck
            || style.is_imperceptible && element.child_elements().next().is_none()
            || value.attr("hidden").is_some() && !is_streamed()
            || !classes.is_empty() && pattern!(r"(?i-u)line-?through|strike-?through|(?:^|[ _-])(?:strike|struck)(?: |$)|(?:old|was|original|compare)[_-]*(?:at[_-]*)?price|price[_-]*(?:old|was|original|compare)").is_match(classes)
            || (is_hidden_by_class || value.attr("aria-hidden") == Some("true"))
                && !self.holds_content.contains(&element.id())
    }

    /// Whether the element is navigation, a banner or another fixture of the site.
    pub fn is_furniture(&self, element: ElementRef) -> bool {
        let value = element.value();
        let weight = self.weights.get(&element.id()).copied().unwrap_or_default();
        if self.holds_content.contains(&element.id()) || matches!(value.name(), "html" | "body") {
            return false;
        }
        let is_links = weight.linked * 2 > weight.text;
        let by_role = match (value.name(), value.attr("role").unwrap_or_default()) {
            ("nav" | "dialog", _)
            | (_, "navigation" | "menu" | "menubar" | "search" | "dialog" | "alertdialog") => true,
            ("header" | "aside", _) | (_, "banner" | "complementary") => is_links,
            ("button", _) => {
                weight.text < 25 && !is_in(element, &["h2", "h3", "h4", "th", "td", "dt", "p"])
            }
            _ => false,
        };
        let is_minor = weight.text * 2 < self.page_text || weight.text < 600;
        by_role || is_minor && [value.attr("class"), value.attr("id")].into_iter().flatten().any(|names| {
            pattern!(r"(?i-u)cookie|consent|onetrust|gdpr|breadcrumb|(?:^| )(?:navbox|navbar|mw-editsection|mw-jump-link|reflist|references|catlinks|printfooter|hatnote|ambox|noprint|toc|skip-?link|advert(?:isement)?|message-signature)(?: |$)").is_match(names)
                || is_links && pattern!(r"(?i-u)(?:^|[ _-])(?:nav|navigation|menu|sidebar|share|social|related|pagination|dropdown|skip)(?:[ _-]|$)").is_match(names)
        })
    }

    /// The site's footer, as opposed to that of a quotation or a card.
    pub fn is_footer(&self, element: ElementRef) -> bool {
        let value = element.value();
        let is_named = |names| {
            pattern!(r"(?i-u)(?:^| )(?:(?:site|page|global)[_-]?)?footer(?: |$)").is_match(names)
        };
        (value.name() == "footer"
            || value.attr("role") == Some("contentinfo")
            || [value.attr("class"), value.attr("id")].into_iter().flatten().any(is_named))
            && !self.holds_content.contains(&element.id())
            && !is_in(element, &["blockquote", "figure", "article", "li"])
    }
}

fn is_in(element: ElementRef, names: &[&str]) -> bool {
    element
        .ancestors()
        .filter_map(ElementRef::wrap)
        .take(3)
        .any(|a| names.contains(&a.value().name()))
}

fn is_never_text(name: &str) -> bool {
    matches!(
        name,
        "head"
            | "title"
            | "script"
            | "style"
            | "noscript"
            | "template"
            | "svg"
            | "iframe"
            | "object"
            | "canvas"
            | "video"
            | "audio"
            | "select"
            | "textarea"
            | "datalist"
            | "annotation"
            | "ix:header"
    )
}

pub fn has_template_text(text: &str) -> bool {
    text.contains('{')
        && pattern!(r"\{\{[^{}]*\}\}|\{%[^%]*%\}|\$\{[A-Za-z_][^{}]*\}").is_match(text)
}

/// Drops each sentence that has an unfilled placeholder, since the rest of it says nothing true.
pub fn without_template_text(line: Line) -> Line {
    if !has_template_text(line.text()) {
        return line;
    }
    let marked = pattern!(r"\{\{[^{}]*\}\}|\{%[^%]*%\}").replace_all(line.text(), "{{}}");
    let kept = marked.split_inclusive(". ").filter(|sentence| !has_template_text(sentence));
    Line::new(&kept.collect::<String>())
}

pub fn is_cookie_notice(text: &str) -> bool {
    text.len() < 600
        && text.contains("ookie")
        && pattern!(r"(?i-u)^(?:(?:this|our) (?:web)?site|we) uses? cookies|^accept (?:all )?cookies|^cookie (?:settings|preferences|policy)$").is_match(text)
}

/// Whether `short` is the start of `full`, cut off with an ellipsis.
pub fn is_preview(short: &str, full: &str) -> bool {
    let start = short
        .rsplit_once("...")
        .or_else(|| short.rsplit_once('…'))
        .filter(|(_, link)| link.len() < 20);
    start.is_some_and(|(start, _)| start.len() > 60 && full.starts_with(start.trim_end()))
}
