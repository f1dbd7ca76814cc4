//! Turns a tree of elements into headings, paragraphs and list items.

use std::collections::HashSet;

use briefwire_domain::Span;
use ego_tree::NodeId;
use scraper::{ElementRef, Node};

use super::clutter::Clutter;
use super::style::Style;
use super::xbrl::Facts;
use super::{boilerplate, logos, prices, tables, text_of};
use crate::line::{Face, Line, is_footnote_mark, starts_lowercase};
use crate::parsed::Part;

/// Deeper elements are left out, which bounds the stack.
const MAX_DEPTH: usize = 250;
const MAX_LOGOS: usize = 300;

/// What an element hands down to its content.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    depth: usize,
    face: Face,
    heading: Option<u8>,
    in_list_item: bool,
    pub in_cell: bool,
    rotates: bool,
}

pub struct Walker<'a> {
    root: ElementRef<'a>,
    pub clutter: Clutter,
    facts: &'a Facts,
    parts: Vec<Part>,
    line: Line,
    /// Since the last text, an element has closed and one has opened.
    closed: bool,
    opened: bool,
    /// The next part may be the rest of a sentence.
    after_break: bool,
    line_rotates: bool,
    pub rotating: HashSet<String>,
    pub logos: Vec<(String, String)>,
}

impl<'a> Walker<'a> {
    pub fn new(root: ElementRef<'a>, facts: &'a Facts, hidden_by_sheets: HashSet<NodeId>) -> Self {
        Self {
            root,
            clutter: Clutter::of(root, hidden_by_sheets),
            facts,
            parts: Vec::new(),
            line: Line::default(),
            closed: false,
            opened: false,
            after_break: false,
            line_rotates: false,
            rotating: HashSet::new(),
            logos: Vec::new(),
        }
    }

    pub fn read(&mut self) -> Vec<Part> {
        self.content(self.root, Scope::default())
    }

    /// The parts within `element`, apart from those read so far.
    pub fn content(&mut self, element: ElementRef, scope: Scope) -> Vec<Part> {
        let outer = std::mem::take(&mut self.parts);
        let face = Style::of(element.value()).face(scope.face);
        let scope = Scope { face, in_list_item: false, ..scope };
        self.children(element, scope);
        self.end_line(scope);
        std::mem::replace(&mut self.parts, outer)
    }

    fn children(&mut self, element: ElementRef, scope: Scope) {
        let scope = Scope { depth: scope.depth + 1, ..scope };
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(text), _) => self.text(text, scope),
                (_, Some(child)) if scope.depth < MAX_DEPTH => self.element(child, scope),
                _ => {}
            }
        }
    }

    fn text(&mut self, text: &str, scope: Scope) {
        if let (Some(last), Some(next)) = (self.line.open_end(), text.chars().next())
            && (self.closed || self.opened)
            && are_apart(last, next, self.closed && self.opened)
        {
            self.line.space();
        }
        (self.closed, self.opened) = (false, false);
        self.line_rotates |= scope.rotates && !text.trim().is_empty();
        self.line.push(text, scope.face);
    }

    fn element(&mut self, element: ElementRef, outer: Scope) {
        let name = element.value().name();
        let style = Style::of(element.value());
        if matches!(name, "img" | "svg") && !outer.in_cell && !style.is_hidden {
            self.logo(element, outer);
        }
        if self.clutter.is_unseen(element, style) || self.clutter.is_navigation(element) {
            (self.closed, self.opened) = (true, true);
            return;
        }
        if (style.is_raised || style.is_cents) && self.raised_text(element, style) {
            return;
        }
        let mut scope = Scope { face: style.face(outer.face), ..outer };
        scope.in_list_item |= name == "li";
        scope.rotates |= self.facts.tagged.is_empty() && self.clutter.rotates(element);
        if let [b'h', level @ b'1'..=b'6'] = name.as_bytes() {
            scope.heading = Some(level - b'0');
        }
        if !style.is_block || outer.heading.is_some() && name != "table" {
            return self.inline(element, style, scope);
        }
        self.end_line(outer);
        if style.breaks_page {
            self.parts.pop_if(|last| {
                is_page_number(last.text()) && (name != "hr" || element.attr("style").is_some())
            });
        }
        self.after_break |= style.breaks_page || name == "br";
        let parts = match name {
            "table" => tables::table(self, element, scope),
            "dl" => tables::definitions(self, element, scope),
            "pre" => {
                let parts = crate::plain::parts(&element.text().collect::<String>());
                let rotating = parts.iter().filter(|_| scope.rotates);
                self.rotating.extend(rotating.map(|it| it.text().to_owned()));
                parts
            }
            _ if self.clutter.is_footer(element) => {
                // The copyright line names the site's owner, and a note on prices their currency.
                let parts = self.content(element, scope);
                let first = |marks: [&str; 2]| {
                    parts.iter().position(|part| marks.iter().any(|it| part.text().contains(it)))
                };
                let mut kept = vec![first(["©", "Copyright"]), first(["rices are ", "rices in "])];
                kept.dedup();
                kept.into_iter().filter_map(|at| parts.get(at?).cloned()).collect()
            }
            _ => {
                self.children(element, scope);
                return self.end_line(scope);
            }
        };
        self.parts.extend(parts);
    }

    fn logo(&mut self, picture: ElementRef, scope: Scope) {
        let name = (self.logos.len() < MAX_LOGOS).then(|| logos::name(picture));
        if let Some(name) = name.flatten().filter(|name| self.logos.iter().all(|it| it.0 != *name))
        {
            let before = self.parts.iter().rev().take(3).map(Part::text).find(|it| it.len() < 100);
            self.rotating.extend(scope.rotates.then(|| name.clone()));
            self.logos.push((name, before.unwrap_or_default().to_owned()));
        }
    }

    fn inline(&mut self, element: ElementRef, style: Style, scope: Scope) {
        let stands_apart = style.is_spaced || style.is_block;
        if stands_apart {
            self.line.space();
        }
        self.opened |= !style.is_run;
        let (parts_before, start) = (self.parts.len(), self.line.text().len());
        self.children(element, scope);
        self.closed |= !style.is_run;
        if let Some(fact) = self.facts.index_of(element)
            && let Some(shown) = self.line.text().get(start..).map(str::trim_start)
            && !shown.is_empty()
            && self.parts.len() == parts_before
        {
            let end = self.line.text().len();
            self.line.marks.push((fact, Span(end - shown.len(), end)));
        }
        if style.is_block
            || style.is_raised && self.line.text().len() < 5 && !prices::has_price(self.line.text())
        {
            self.line.space();
        }
    }

    /// Deals with a footnote mark or the cents of a price, and says whether it was either.
    fn raised_text(&mut self, element: ElementRef, style: Style) -> bool {
        if self.line.is_empty() || element.descendants().nth(12).is_some() {
            return false;
        }
        let raised = text_of(element);
        let mut after = element.next_siblings().flat_map(|node| node.descendants()).take(6);
        let next =
            after.find_map(|node| Some(node.value().as_text()?.trim()).filter(|it| !it.is_empty()));
        // A footnote's mark leads to its note.
        let is_link = element.descendent_elements().any(|inner| inner.attr("href").is_some());
        let mark = prices::decimal_mark(self.line.text(), next.unwrap_or_default(), style.is_cents);
        match prices::cents(&raised).zip(mark).filter(|_| !is_link) {
            Some((cents, mark)) => self.line.append(mark, Line::new(cents)),
            None if style.is_raised && is_footnote_mark(&raised) => {}
            None => return false,
        }
        (self.closed, self.opened) = (true, true);
        true
    }

    fn end_line(&mut self, scope: Scope) {
        if self.line.is_empty() {
            return;
        }
        let line = boilerplate::without_template_text(std::mem::take(&mut self.line));
        let text = line.text();
        if std::mem::take(&mut self.line_rotates) {
            self.rotating.insert(text.to_owned());
        }
        if text.is_empty()
            || text.eq_ignore_ascii_case("table of contents")
            || boilerplate::is_cookie_notice(text)
        {
            return;
        }
        let part = match scope.heading {
            Some(level) => Part::Heading(level, line),
            None if scope.in_list_item => Part::ListItem(line),
            None if scope.in_cell && text.len() < 12 => Part::Paragraph(line),
            None => Part::prose(line),
        };
        // A filing's converter may also set the lines of one paragraph as blocks of their own.
        let runs_on = !self.facts.tagged.is_empty() && starts_lowercase(part.text());
        let is_broken = |last: &&mut Part| self.after_break || runs_on && breaks_off(last.text());
        let rest = match self.parts.last_mut().filter(is_broken) {
            Some(last) => last.absorb(part),
            None => Some(part),
        };
        self.parts.extend(rest);
        self.after_break = false;
    }
}

/// Whether `text` stops within a phrase, unlike an item of a list that ends in "; and".
fn breaks_off(text: &str) -> bool {
    text.ends_with(char::is_alphabetic) && !text.ends_with(" and") && !text.ends_with(" or")
}

/// Such as "12" or "F-3".
fn is_page_number(text: &str) -> bool {
    let digits =
        text.split_once('-').filter(|(part, _)| part.len() == 1).map_or(text, |(_, it)| it);
    digits.len() < 4 && digits.parse::<u16>().is_ok()
}

/// Whether characters that meet at the edge of an element belong to different words or figures.
fn are_apart(last: char, next: char, between_elements: bool) -> bool {
    let starts_figure = next.is_ascii_digit() || "$€£".contains(next);
    (last.is_ascii_digit() || last == '%') && starts_figure
        || last.is_lowercase() && (next.is_uppercase() || starts_figure)
        || between_elements
            && (last.is_alphanumeric() || "%+):!?".contains(last) || last == '.' && !starts_figure)
            && (next.is_alphanumeric() || starts_figure || "(+-".contains(next))
            && !(last.is_alphabetic() && last.is_uppercase() && next.is_lowercase())
}
