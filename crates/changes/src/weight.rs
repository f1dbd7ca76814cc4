//! Whether an edit of a page's ordinary words is material. It has to show that it is: a site has more
//! kinds of noise than any list can name, and what shows nothing is still listed.

use std::collections::BTreeSet;

use briefwire_protocol::Category;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::is_function_word;

use crate::align::Edit;
use crate::units::{Kind, Unit};
use crate::{category, key, noise};

/// One of these changes what is promised, or how often.
const TURNS: Phrases = "not|no|never|only|unlimited|free|longer|beta|soon|may|must|\
    minute|minutes|hour|hours|day|days|daily|week|weeks|weekly|month|months|year|years";
/// A page says these of itself or to its visitor, and not of the business.
const TO_THE_VISITOR: Phrases = "this page|this site|this website|this article|this post|cookies|please|sorry|\
    thanks|thank you|happy|merry|greetings|welcome|helpful|useful|viewed|loading|right now|open now|closed now";
const OURSELVES: Phrases = "we|our|us";
const LONGEST_LABEL: usize = 4;

fn words<'u>(units: &[&'u Unit]) -> BTreeSet<&'u str> {
    units
        .iter()
        .flat_map(|it| &it.key)
        .map(String::as_str)
        .filter(|it| *it != key::PASSING)
        .collect()
}

/// Those that have a capital where no sentence starts, in lower case.
fn names(edit: &Edit) -> BTreeSet<String> {
    let inner = edit.units().flat_map(|it| it.text.split(' ').skip(1));
    inner.filter(|it| it.contains(char::is_uppercase)).flat_map(key::of).collect()
}

fn is_small_talk(edit: &Edit) -> bool {
    let says_so =
        |it: &Unit| it.kind != Kind::Item && it.text.has(TO_THE_VISITOR) && !noise::has_money(it);
    let rest = Vec::from_iter(edit.units().filter(|it| !says_so(it) && !noise::is_empty(it)));
    edit.units().any(says_so) && rest.len() <= 1 && rest.iter().all(|it| it.kind == Kind::Sentence)
}

/// One text in the place of an unrelated one is how a page rotates, and there names and figures
/// differ anyway. So its subject has to tell.
fn is_a_material_swap(edit: &Edit, company: &str) -> bool {
    let has_a_subject = |text: &str| {
        category::of([text])
            .is_some_and(|it| !matches!(it, Category::Customers | Category::Positioning))
    };
    let is_quoted = |it: &Unit| it.text.starts_with(['“', '"', '‘']);
    !edit.units().any(is_quoted)
        && edit.units().any(|it| {
            has_a_subject(it.text)
                || has_a_subject(it.heading)
                || noise::has_money(it)
                || speaks_for(it, company)
        })
}

fn is_a_statement(unit: &Unit) -> bool {
    !unit.is_heading() && unit.text.ends_with('.')
}

fn speaks_for(unit: &Unit, company: &str) -> bool {
    let names_it = company.split(' ').next().is_some_and(|name| unit.text.contains(name));
    names_it && unit.words() > LONGEST_LABEL || is_a_statement(unit) && unit.text.has(OURSELVES)
}

/// `company` is the one whose page it is.
pub fn is_material(edit: &Edit, category: Category, company: &str) -> bool {
    let (old, new, names) = (words(&edit.old), words(&edit.new), names(edit));
    let differing = || old.symmetric_difference(&new).copied();
    let differs_in_fact = differing().any(|it| key::number(it).is_some() || it.is(TURNS));
    // A page of prices has their words in every other sentence.
    let is_a_subject = |word| category::of([word]).is_some_and(|it| it != Category::Pricing);
    let differs_in_subject = differing().any(|it| names.contains(it) || is_a_subject(it));
    let is_binding =
        matches!(category, Category::Pricing | Category::Risk) && edit.units().any(is_a_statement);
    let is_a_heading = edit.units().all(Unit::is_heading);
    let is_a_label = edit
        .units()
        .all(|it| it.words() <= LONGEST_LABEL && it.kind != Kind::Item && !is_a_statement(it));
    let holds = |all: &BTreeSet<&str>, part: &BTreeSet<&str>| {
        part.difference(all).all(|it| it.is("and|or"))
    };
    let meaningful = |all: &BTreeSet<&str>| all.iter().filter(|it| !is_function_word(it)).count();
    let shared = meaningful(&(&old & &new));

    if is_small_talk(edit) {
        false
    } else if edit.old.is_empty() || edit.new.is_empty() {
        let is_content = |it: &Unit| {
            it.kind != Kind::Sentence
                || category::of([it.heading]).is_some()
                || speaks_for(it, company)
        };
        differs_in_fact
            || differs_in_subject
            || is_binding
            || !is_a_heading && edit.units().any(is_content)
    } else if edit.units().any(|it| matches!(it.kind, Kind::Cell | Kind::Column)) {
        true
    } else if holds(&old, &new) || holds(&new, &old) {
        // More or fewer words widen or narrow a statement, but not a label.
        differs_in_fact
            || differs_in_subject && !is_a_heading
            || !is_a_label && meaningful(&old) != meaningful(&new)
    } else if shared > 1 || shared * 2 >= meaningful(&old).min(meaningful(&new)) {
        // Other words may mean the same.
        differs_in_fact || differs_in_subject
    } else {
        (is_a_label || is_binding) && differs_in_fact || is_a_material_swap(edit, company)
    }
}
