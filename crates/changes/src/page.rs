//! The changes between two versions of one page, each with its words before and after.

use briefwire_domain::Span;
use briefwire_evidence::Entry;
use briefwire_protocol::{Category, Change, Matter};
use briefwire_text::phrases::{Phrases, Words};

use crate::align::{self, Edit};
use crate::stated::{quoted, shortened};
use crate::units::{self, Kind, Unit};
use crate::{category, noise, plans, volatile, weight};

const NOTICES: Phrases = "cookies|consent|javascript|captcha|maintenance|unavailable|sign in|log in|access denied|verify|\
    error|try again|loading|be right back|not available in your";
/// On these, old items drop off as new ones come.
const STREAMS: Phrases =
    "news|newsroom|blog|press|changelog|updates|releases|events|webinars|latest";
const SHOWN_BYTES: usize = 160;

/// Whether the later version is a notice, or has lost most of the page and gained nothing.
fn is_unreadable(old: &[Unit], new: &[Unit]) -> bool {
    let keys =
        |all: &[Unit]| std::collections::BTreeSet::from_iter(all.iter().map(|it| it.key.concat()));
    let (known, size) = (keys(old), |it: &Unit| it.text.len());
    let (kept, other): (Vec<_>, Vec<_>) =
        new.iter().partition(|it| known.contains(&it.key.concat()));
    let whole: usize = old.iter().map(size).sum();
    let [kept_bytes, new_bytes] =
        [&kept, &other].map(|all| all.iter().map(|it| size(it)).sum::<usize>());
    let is_a_notice = new_bytes < 2_500 && other.iter().any(|it| it.text.has(NOTICES));
    kept_bytes * 4 < whole && (is_a_notice || new_bytes * 4 < whole)
}

/// The headings under which two replies of one moment differ.
pub fn unsteady_places(one: &Entry, other: &Entry) -> Vec<String> {
    let (one, other) = (units::of(&one.document), units::of(&other.document));
    let edits = align::edits(&one, &other, false);
    let steady = |it: &&Unit| it.heading.is_empty() || it.is_heading() || noise::has_money(it);
    edits
        .iter()
        .flat_map(Edit::units)
        .filter(|it| !steady(it))
        .map(|it| it.heading.to_owned())
        .collect()
}

/// None if `new` cannot be compared. Under the `rotating` headings, what only takes another's place is
/// no change, unless it names one of `ours`.
pub fn in_page(
    company: &str,
    [old, new]: [&Entry; 2],
    rotating: &[String],
    ours: &[String],
) -> Option<Vec<Change>> {
    let (mut before, mut after) = (units::of(&old.document), units::of(&new.document));
    if is_unreadable(&before, &after) {
        return None;
    }
    // An earlier release did not keep logos.
    if before.iter().all(|it| it.kind != Kind::Logo) {
        after.retain(|it| it.kind != Kind::Logo);
    }
    // A portrait, or a logo beside its name, says nothing of its own.
    let names = std::collections::BTreeSet::from_iter(
        before.iter().chain(&after).filter(|it| it.kind != Kind::Logo).map(|it| it.key.clone()),
    );
    for units in [&mut before, &mut after] {
        units.retain(|it| it.kind != Kind::Logo || !names.contains(&it.key));
    }
    let page = Page { company, old, new };
    let names = [plans::names(&before), plans::names(&after)].concat();
    plans::assign(&mut before, &names);
    plans::assign(&mut after, &names);
    let mut changes = Vec::new();
    for (from, to) in plans::renames(&before, &after, false) {
        changes.extend(page.renamed([(&before, from), (&after, to)]));
        plans::rename(&mut before, (from, to), false);
    }
    for pair in plans::renames(&before, &after, true) {
        plans::rename(&mut before, pair, true);
    }
    let are_plans_reordered =
        plans::groups(&before, false).last() != plans::groups(&after, false).last();
    // The head of a column that came or went speaks for its cells.
    let columns = [plans::groups(&before, true), plans::groups(&after, true)];
    let is_in_both = |it: &Unit| columns.iter().all(|all| all.contains(&it.group));
    if columns.iter().all(|all| !all.is_empty()) {
        before.retain(|it| it.kind != Kind::Cell || is_in_both(it));
        after.retain(|it| it.kind != Kind::Cell || is_in_both(it));
    }
    let mut edits = align::edits(&before, &after, are_plans_reordered);

    let is_on_us = |edit: &Edit| edit.new.iter().any(|it| crate::ours::mentions(it.text, ours));
    let has_additions = edits.iter().any(|it| it.old.is_empty());
    let is_a_stream = page.name().has(STREAMS);
    let is_a_list = is_a_stream || category::of([page.name().as_str()]) == Some(Category::Hiring);
    volatile::drop_swaps(&mut edits, [&before, &after], (rotating, is_a_list), is_on_us);
    // An old post drops off as a new one comes.
    edits.retain(|it| {
        !(has_additions && it.new.is_empty() && (is_a_stream || it.old[0].heading.has(STREAMS)))
    });
    edits.sort_by_key(|it| it.units().next().map(|it| it.span));
    changes.extend(edits.iter().filter_map(|it| page.told(it)));
    Some(changes)
}

struct Page<'a> {
    company: &'a str,
    old: &'a Entry,
    new: &'a Entry,
}

/// Its words. Of one long unit that became another, they start shortly before the first that differs.
fn shown(own: &[&Unit], other: &[&Unit]) -> String {
    let text = match (own, other) {
        ([one], [other]) if one.text.len() > SHOWN_BYTES => {
            let same = one
                .text
                .split(' ')
                .zip(other.text.split(' '))
                .take_while(|it| it.0 == it.1)
                .count();
            let rest = Vec::from_iter(one.text.split(' ').skip(same.saturating_sub(6))).join(" ");
            if same > 6 { format!("…{rest}") } else { rest }
        }
        _ => {
            let said = own.iter().filter(|it| own.len() == 1 || !noise::is_empty(it));
            let cell = |it: &&Unit| {
                if it.kind == Kind::Cell && own.len() > 1 {
                    format!("{}: {}", it.group, it.text)
                } else {
                    it.text.to_owned()
                }
            };
            Vec::from_iter(said.map(cell)).join(" · ")
        }
    };
    format!("“{}”", shortened(&text, SHOWN_BYTES))
}

/// Whether a heading of one word, which only names its page, has gained or lost a word or two.
fn is_the_same_label(edit: &Edit) -> bool {
    let Some((old, new)) = edit.one_for_one() else { return false };
    let extends = |long: &Unit, short: &Unit| matches!(&short.key[..], [word] if long.key.len() <= 3 && long.key.contains(word));
    new.kind == Kind::Heading(1) && (extends(old, new) || extends(new, old))
}

impl Page<'_> {
    /// Its path, or else its file's name.
    fn name(&self) -> String {
        let url = self.new.source.url.as_deref().and_then(|it| url::Url::parse(it).ok());
        match url.as_ref().map(|it| it.path().trim_end_matches('/')) {
            Some("") => "Home page".to_owned(),
            Some(path) => path.to_owned(),
            None => self.new.source.name.clone(),
        }
    }

    fn change(
        &self,
        kind: (Matter, Category),
        summary: String,
        sides: [&[&Unit]; 2],
        under: &str,
    ) -> Change {
        let side = |entry, units: &[&Unit]| {
            Some(quoted(entry, Span(units.first()?.span.0, units.last()?.span.1)))
        };
        let place = if under.is_empty() {
            self.name()
        } else {
            format!("{} › {}", self.name(), shortened(under, 60))
        };
        let (before, after) = (side(self.old, sides[0]), side(self.new, sides[1]));
        Change { place: Some(place), ..Change::new(self.company, kind, summary, before, after) }
    }

    fn renamed(&self, versions: [(&[Unit], &str); 2]) -> Option<Change> {
        let [from, to] = versions.map(|(units, name)| units.iter().find(|it| it.group == name));
        let (from, to) = from.zip(to).filter(|(from, to)| from.key != to.key)?;
        let summary = format!("The plan {} is now called {}", from.text, to.text);
        Some(self.change((Matter::Plan, Category::Pricing), summary, [&[from], &[to]], to.text))
    }

    fn told(&self, edit: &Edit) -> Option<Change> {
        let (first, name) = (edit.units().next()?, self.name());
        let (before, after) = (shown(&edit.old, &edit.new), shown(&edit.new, &edit.old));
        let is_in_a_plan = !first.group.is_empty() && first.kind != Kind::Cell;
        let is_a_whole_plan = is_in_a_plan && first.text.eq_ignore_ascii_case(first.group);
        let is_headline = edit.units().any(|it| it.kind == Kind::Heading(1));
        let (matter, label) = match first.kind {
            _ if is_a_whole_plan => (Matter::Plan, "Plan".to_owned()),
            _ if is_in_a_plan
                && edit.units().all(plans::is_price)
                && edit.units().any(noise::has_money) =>
            {
                (Matter::Price, format!("Price of {}", first.group))
            }
            _ if is_in_a_plan => (Matter::Plan, format!("{} plan", first.group)),
            Kind::Cell if edit.old.len().max(edit.new.len()) == 1 => {
                (Matter::Wording, format!("{}, for {}", first.row, first.group))
            }
            Kind::Cell => (Matter::Wording, first.row.to_owned()),
            Kind::Column => (Matter::Wording, "Column of a table".to_owned()),
            Kind::Logo => (Matter::Logo, "Logo".to_owned()),
            _ if is_headline => (Matter::Wording, "Headline".to_owned()),
            _ => (
                Matter::Wording,
                shortened(if first.heading.is_empty() { &name } else { first.heading }, 60),
            ),
        };
        let summary = match (edit.old.is_empty(), edit.new.is_empty()) {
            (true, _) => format!("{label}, added: {after}"),
            (_, true) => format!("{label}, removed: {before}"),
            _ => format!("{label}: {before} → {after}"),
        };
        let is_home = name == "Home page";
        let heading = first.heading;
        let on_page = category::of([name.as_str()]);
        let category = match first.kind {
            _ if is_in_a_plan || on_page == Some(Category::Pricing) => Category::Pricing,
            _ if on_page == Some(Category::Hiring) => Category::Hiring,
            _ if is_headline && on_page.is_none_or(|it| it == Category::Product) => {
                Category::Positioning
            }
            Kind::Logo => category::of([heading])
                .or(on_page)
                .filter(|it| *it != Category::Positioning)
                .unwrap_or(Category::Customers),
            _ if on_page == Some(Category::Customers) => Category::Customers,
            _ => category::of([heading].into_iter().chain(edit.units().map(|it| it.text)))
                .or(on_page)
                .unwrap_or(if is_home && first.kind != Kind::Item {
                    Category::Positioning
                } else {
                    Category::Product
                }),
        };
        let under = if first.group.is_empty() { heading } else { first.group };
        let is_prominent = matter != Matter::Wording || is_headline;
        let material = category != Category::Hiring
            && !is_the_same_label(edit)
            && (is_prominent || weight::is_material(edit, category, self.company));
        Some(Change {
            material,
            ..self.change((matter, category), summary, [&edit.old, &edit.new], under)
        })
    }
}
