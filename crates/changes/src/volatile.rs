//! What a page shows only for the moment: readings, feeds, samples and things that take turns.
//! One of them in another's place is no change, unless it announces something.

use briefwire_protocol::Category;
use briefwire_text::pattern;
use briefwire_text::phrases::{Phrases, Words};

use crate::align::Edit;
use crate::units::{Kind, Unit};
use crate::{category, key, noise};

/// A figure beside one of these is of the moment.
pub const COUNTED: Phrases = "views|viewing|viewed|visitors|online now|are online|people online|users online|comments|likes|shares|stars|followers|upvotes|votes|\
    utc|gmt|min read|minute read|today|so far|and counting|right now|this week|this month|this hour|to date|last 24 hours|past 24 hours|\
    last hour|last 7 days|last 30 days|last 90 days|left|remaining|ends in|starts in|days until|days since|to go|\
    helpful|applicants|page generated|generated in|rendered|served by|build|request id|session";
/// Headings and labels of such places.
const PLACES: Phrases = "of the day|of the week|of the month|did you know|related|you may also|you might also|recommended|\
    trending|popular posts|popular articles|most read|recently viewed|random|spotlight|further reading|latest reviews|\
    recent reviews|recent activity|a sample|an example|poll|instagram|follow us";
const ANNOUNCES: Phrases = "introducing|announcing|announces|launches|now available";
/// Below this, one text has not been edited but replaced.
const UNRELATED: f64 = 0.5;
const SAME_SENTENCE: f64 = 0.7;

/// Whether its own words tie it to this moment or this visitor.
fn is_momentary(unit: &Unit) -> bool {
    let says_so = pattern!(
        r"(?ix) \b(?:it\ is|it[’']s|now|currently|time|weather)\b\D{{0,25}}\d\d?(?::\d\d|\ ?°)
        | ^(?:\S+\ ){{1,2}}(?:is|are)\ (?:online|typing|away|on\ duty)\b | \bin\ the\ queue\b | \b(?:reply|replies|wait)\b.{{0,12}}\d+\ ?(?:min|sec)
        | \b(?:visiting\ from|near\ you|your\ (?:location|ip|local\ time|time\ zone))\b | ^showing\ \d | \bright\ now\b.*\d | \d.*\bright\ now\b
        | (?:^|\s)@\w{{3}}"
    );
    says_so.is_match(unit.text) && !noise::has_money(unit)
}

/// What a feed prints beside each of its items.
fn is_a_stamp(unit: &Unit) -> bool {
    pattern!(r"(?i)\b(?:seconds?|min(?:ute)?s?|hours?|\d[mh]) ago\b|\bjust now\b|\d (?:likes|min(?:ute)? read)\b")
        .is_match(unit.text)
}

/// `learned` are the headings under which the page has been seen to differ by itself.
fn is_in_such_a_place(unit: &Unit, learned: &[String]) -> bool {
    let label = unit.text.split_once(':').map(|it| it.0).filter(|it| it.len() < 30);
    let column = Some(unit.group).filter(|_| unit.kind == Kind::Cell);
    unit.rotates
        || learned.iter().any(|it| it == unit.heading)
        || [Some(unit.heading), label, column].into_iter().flatten().any(|it| it.has(PLACES))
}

fn is_beside_a_stamp(own: &[&Unit], page: &[Unit]) -> bool {
    let place = |unit: &Unit| page.iter().position(|it| std::ptr::eq(it, unit));
    let Some((first, last)) =
        own.first().and_then(|it| place(it)).zip(own.last().and_then(|it| place(it)))
    else {
        return false;
    };
    page.iter().take(last + 2).skip(first).any(is_a_stamp)
}

/// Whether it is news wherever it stands.
fn has_substance(edit: &Edit) -> bool {
    let announces = |unit: &&Unit| {
        unit.text.has(ANNOUNCES) || category::of([unit.text]) == Some(Category::Finance)
    };
    edit.new.iter().any(announces)
        || edit.one_for_one().is_some_and(|(one, other)| {
            noise::has_money(one) && key::likeness(&one.key, &other.key) > SAME_SENTENCE
        })
}

/// Takes out the edits in which one such thing has taken another's place. A page that `is_a_list`
/// has its posts or roles as its subject, and not as a feed. `is_kept` has the last word.
pub fn drop_swaps(
    edits: &mut Vec<Edit>,
    [before, after]: [&[Unit]; 2],
    (learned, is_a_list): (&[String], bool),
    is_kept: impl Fn(&Edit) -> bool,
) {
    let words = |side: &[&Unit]| Vec::from_iter(side.iter().flat_map(|it| it.key.clone()));
    let is_volatile = |edit: &Edit| {
        let is_of_a_plan = |it: &Unit| !it.group.is_empty() && !is_a_reading(it);
        // A widget's other state need not say what it is.
        let is_a_widget = edit.old.len().max(edit.new.len()) <= 3
            && [&edit.old, &edit.new]
                .iter()
                .any(|side| !side.is_empty() && side.iter().all(|it| is_momentary(it)));
        let is_in_a_feed = || {
            let is_stamped =
                is_beside_a_stamp(&edit.old, before) && is_beside_a_stamp(&edit.new, after);
            !is_a_list
                && (edit.units().all(|it| it.heading.has("blog"))
                    || is_stamped
                        && key::likeness(&words(&edit.old), &words(&edit.new)) < UNRELATED)
                && edit.units().all(|it| category::of([it.heading]) != Some(Category::Hiring))
        };
        !edit.units().any(is_of_a_plan)
            && (edit
                .units()
                .all(|it| is_momentary(it) || is_a_reading(it) || is_in_such_a_place(it, learned))
                || is_a_widget
                || is_in_a_feed())
    };
    let is_a_swap = edits.iter().any(|it| !it.old.is_empty() && is_volatile(it))
        && edits.iter().any(|it| !it.new.is_empty() && is_volatile(it));
    edits.retain(|it| !(is_a_swap && is_volatile(it)) || has_substance(it) || is_kept(it));
}

/// A cell that holds a figure which is no price, and is too exact or too live to have been decided on.
fn is_a_reading(unit: &Unit) -> bool {
    let is_live = |it: &&str| it.has("live|ping|right now|today");
    unit.kind == Kind::Cell
        && unit.text.starts_with(char::is_numeric)
        && !noise::has_money(unit)
        && ([unit.group, unit.heading].iter().any(is_live)
            || pattern!(r"^\d+\.\d{{4,}}$").is_match(unit.text))
}
