//! What on a page is not its content.

use std::collections::{HashMap, HashSet};

use briefwire_text::period::Period;
use ego_tree::NodeId;
use ego_tree::iter::Edge;
use scraper::{ElementRef, Node};

use super::boilerplate::is_preview;
use super::names::Names;
use super::style::Style;
use super::{prices, text_of};

#[rustfmt::skip]
const HIDDEN: &[&str] = &[
    "hidden", "hide", "d-none", "is-hidden", "invisible", "sr-only", "visually-hidden", "visuallyhidden",
    "screen-reader-text",
];
#[rustfmt::skip]
const STRUCK: &[&str] = &[
    "linethrough", "strikethrough", "oldprice", "wasprice", "originalprice", "compareprice", "compareatprice",
    "priceold", "pricewas", "priceoriginal", "pricecompare",
];
#[rustfmt::skip]
const FIXTURES: &[&str] = &[
    "navbox", "navbar", "mw-editsection", "mw-jump-link", "reflist", "references", "catlinks", "printfooter",
    "hatnote", "ambox", "noprint", "toc", "skiplink", "skip-link", "advert", "advertisement", "message-signature",
];
const NOTICES: &[&str] = &["cookie", "consent", "onetrust", "gdpr", "breadcrumb", "toast"];
#[rustfmt::skip]
const LINK_LISTS: &[&str] =
    &["nav", "navigation", "menu", "sidebar", "share", "social", "related", "pagination", "dropdown", "skip"];

#[rustfmt::skip]
const ROTATING: &[&str] = &[
    "rotator", "rotating", "rotation", "carousel", "slider", "slideshow", "swiper", "slick", "random", "shuffle", "ticker",
    "marquee", "spotlight", "oftheday", "related", "recommended", "trending", "autoplay",
];

/// Parts of a name, for what a script fills or what only illustrates.
#[rustfmt::skip]
const PASSING: &[&str] = &[
    "social", "feed", "activity", "live", "clock", "weather", "status", "counter", "countdown", "poll",
    "feedback", "tip", "demo", "sample", "sandbox", "mock", "mockup", "preview", "greeting", "geo", "slide", "slides",
];

#[derive(Default, Clone, Copy)]
struct Weight {
    text: usize,
    linked: usize,
    prices: usize,
}

pub struct Clutter {
    weights: HashMap<NodeId, Weight>,
    page_text: usize,
    /// What holds the main heading or content is kept, whatever its class.
    holds_content: HashSet<NodeId>,
    hidden_by_sheets: HashSet<NodeId>,
}

impl Clutter {
    pub fn of(root: ElementRef, hidden_by_sheets: HashSet<NodeId>) -> Self {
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
                Node::Text(text) => {
                    weight.text = text.trim().len();
                    weight.prices = usize::from(prices::has_price(text));
                }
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
                parent.prices += weight.prices;
            }
        }
        let page_text = open.pop().unwrap_or_default().text;
        Self { weights, page_text, holds_content, hidden_by_sheets }
    }

    /// Whether a visitor would not see the element, or would see it crossed out.
    pub fn is_unseen(&self, element: ElementRef, style: Style) -> bool {
        is_never_text(element.value().name())
            || self.is_hidden(element, style)
                && !self.completes_preview(element)
                && !self.unfolds(element)
                && !self.is_date_tip(element, style)
    }

    /// Whether the element only dates the facts beside it, as a tip that shows on hovering.
    fn is_date_tip(&self, element: ElementRef, style: Style) -> bool {
        let is_date = |tip: &str| {
            let day = tip.trim_start_matches("data ").strip_prefix("as of ");
            let period = day.and_then(|day| day.trim_end_matches('.').parse::<Period>().ok());
            matches!(period, Some(Period::Date(_) | Period::Month(..)))
        };
        !style.is_struck
            && (10..40).contains(&self.weight(element).text)
            && is_date(&text_of(element).to_lowercase())
    }

    /// Whether the heading before it unfolds it, as a question does its answer.
    fn unfolds(&self, element: ElementRef) -> bool {
        let weight = self.weight(element);
        let is_a_switch = |before: ElementRef| {
            self.weight(before).text < 200
                && before.descendent_elements().take(5).any(|it| it.attr("aria-expanded").is_some())
        };
        weight.linked * 2 < weight.text
            && element.prev_siblings().take(2).find_map(ElementRef::wrap).is_some_and(is_a_switch)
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
        let names = Names::of(value);
        let shows_when_wide = |name: &str| {
            let (width, display) =
                name.trim_start_matches("d-").split_once([':', '-']).unwrap_or_default();
            matches!(width, "sm" | "md" | "lg" | "xl")
                && ["block", "flex", "grid", "inline", "table"]
                    .iter()
                    .any(|it| display.starts_with(it))
        };
        // React streams finished content in hidden elements, which a script then moves into place.
        let is_streamed = || value.attr("id").is_some_and(|id| id.starts_with("S:"));
        let is_struck =
            style.is_struck || names.mentions(STRUCK) || names.has_part(&["strike", "struck"]);
        // A click shows the plans on another tab.
        if value.attr("role") == Some("tabpanel") && self.weight(element).prices > 0 {
            return false;
        }
        let is_unspoken = value.attr("aria-hidden") == Some("true") && !self.is_only_price(element);
        // A page may be hidden as a whole until its scripts have run.
        let is_page = self.holds_content.contains(&element.id())
            && self.weight(element).text * 2 > self.page_text;
        is_struck
            || self.hidden_by_sheets.contains(&element.id()) && !is_page
            || style.is_hidden
            || style.is_imperceptible && element.child_elements().next().is_none()
            || value.attr("hidden").is_some() && !is_streamed()
            || (names.has(HIDDEN) && !names.all().any(shows_when_wide) || is_unspoken)
                && !self.holds_content.contains(&element.id())
    }

    /// Whether it says that it shows one of several things in turn, or only an illustration.
    pub fn rotates(&self, element: ElementRef) -> bool {
        let value = element.value();
        let says_so = |(name, said): (&str, &str)| {
            let says =
                |text: &str| text.contains("rotat") || ROTATING.iter().any(|it| text.contains(it));
            name == "aria-live" && said != "off"
                || name == "role" && matches!(said, "status" | "log" | "timer" | "marquee")
                || name == "aria-roledescription" && says(said)
                || name.starts_with("data-") && (says(name) || said.len() < 40 && says(said))
        };
        let names = Names::with_id(value);
        let weight = self.weight(element);
        // What follows the page's content is a widget.
        let follows_the_content = || {
            let mut before = element.prev_siblings().filter_map(ElementRef::wrap).take(6);
            before.any(|it| it.value().name() == "main") && !self.is_footer(element)
        };
        weight.text * 2 < self.page_text
            && (weight.text < 300 && weight.prices == 0 && follows_the_content()
                || value.name() == "form" && self.weight(element).prices == 0
                || matches!(value.name(), "pre" | "samp" | "output")
                || names.mentions(ROTATING)
                || names.has_part(PASSING) && !names.has_part(&["proof"]) && weight.text < 300
                || value.attrs().any(says_so))
    }

    fn weight(&self, element: ElementRef) -> Weight {
        self.weights.get(&element.id()).copied().unwrap_or_default()
    }

    /// A price that is set in pieces is kept from screen readers, which get it in hidden text.
    fn is_only_price(&self, element: ElementRef) -> bool {
        let weight = self.weight(element);
        let beside = element.prev_siblings().take(2).chain(element.next_siblings().take(2));
        weight.prices > 0
            && weight.text < 40
            && beside.filter_map(ElementRef::wrap).all(|other| {
                self.weight(other).prices == 0
                    || self.hidden_by_sheets.contains(&other.id())
                    || Names::of(other.value()).has(HIDDEN)
            })
    }

    /// Whether the element is navigation, a banner or another fixture of the site.
    pub fn is_navigation(&self, element: ElementRef) -> bool {
        let value = element.value();
        let weight = self.weight(element);
        if self.holds_content.contains(&element.id()) || matches!(value.name(), "html" | "body") {
            return false;
        }
        // In a grid of products, each card is a link.
        let is_links = weight.linked * 2 > weight.text && weight.prices < 2;
        let by_role = match (value.name(), value.attr("role").unwrap_or_default()) {
            // Site builders also use it for the answer that a question unfolds.
            ("nav", "") if weight.linked * 4 < weight.text => {
                !element.child_elements().any(|it| it.value().name() == "p")
            }
            ("nav" | "dialog", _)
            | (_, "navigation" | "menu" | "menubar" | "search" | "dialog" | "alertdialog") => true,
            // A card's header is a link too, but the site's has several.
            ("header", _) => {
                let mut links = element.descendent_elements().filter_map(|it| it.attr("href"));
                is_links && links.nth(1).is_some()
            }
            ("aside", _) | (_, "banner" | "complementary") => is_links,
            ("button", _) => {
                weight.text < 25
                    && weight.prices == 0
                    && !element.text().any(|it| it.contains('%'))
                    && !is_in(element, &["h2", "h3", "h4", "th", "td", "dt", "p"])
            }
            _ => false,
        };
        let is_minor = weight.text * 2 < self.page_text || weight.text < 600;
        let names = Names::with_id(value);
        // What floats in a corner is a chat, a toast or a prompt.
        let style = value.attr("style").unwrap_or_default();
        let is_in_a_corner = names.has(&["fixed"])
            && names.has_part(&["bottom", "right"])
            && !names.has_part(&["top"])
            || style.contains("fixed") && style.contains("bottom");
        let asks_for_an_address = |form: ElementRef| {
            form.value().name() == "form"
                && form.descendent_elements().take(20).any(|it| it.attr("type") == Some("email"))
        };
        let is_a_sign_up_box = weight.text < 250
            && weight.prices == 0
            && element.child_elements().take(8).any(asks_for_an_address);
        let is_named = names.has(FIXTURES)
            || is_a_sign_up_box
            || (is_in_a_corner || names.has_part(&["chat", "livechat"]) && weight.text < 200)
                && weight.prices == 0
            || names.mentions(NOTICES) && weight.prices == 0
            || is_links && names.has_part(LINK_LISTS);
        by_role || is_minor && is_named
    }

    /// The site's footer, as opposed to that of a quotation or a card.
    pub fn is_footer(&self, element: ElementRef) -> bool {
        let value = element.value();
        let is_named = |name: &str| {
            let place = name.strip_suffix("footer").map(|place| place.trim_end_matches(['-', '_']));
            matches!(place, Some("" | "site" | "page" | "global"))
        };
        (value.name() == "footer"
            || value.attr("role") == Some("contentinfo")
            || Names::with_id(value).all().any(is_named))
            && self.weight(element).prices == 0
            && !self.holds_content.contains(&element.id())
            && !is_in(element, &["blockquote", "figure", "article", "li"])
    }
}

fn is_in(element: ElementRef, names: &[&str]) -> bool {
    let mut near = element.ancestors().filter_map(ElementRef::wrap).take(3);
    near.any(|ancestor| names.contains(&ancestor.value().name()))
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
