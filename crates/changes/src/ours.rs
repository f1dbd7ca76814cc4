//! The reader's own names, any mention of which is material.

use briefwire_protocol::Change;
use briefwire_text::pattern;
use briefwire_text::phrases::Words;

/// As a whole word and with its capitals, as a name may also be an everyday word.
pub fn mentions(text: &str, ours: &[String]) -> bool {
    let mut forms = ours.iter().flat_map(|name| [name.clone(), name.to_uppercase()]);
    forms.any(|name| {
        text.match_indices(&name).any(|(at, _)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && !text[at + name.len()..].starts_with(char::is_alphanumeric)
        })
    })
}

pub fn note_mention(change: &mut Change, ours: &[String]) {
    change.mentions_us |=
        change.before.iter().chain(&change.after).any(|it| mentions(&it.quote, ours));
    change.material |= change.mentions_us;
}

/// The reader's firm, and what a line of its `profile` lists after "Products:" or "Brands:".
pub fn own_names(firm: Option<&str>, profile: &str) -> Vec<String> {
    let listed = pattern!(
        r"(?im)(?:^\W*|\. )(?:our )?(?:products?|brands?|also known as)\W*:\W*([^\n]+?)(?:\. |\.?$)"
    );
    let lists = listed.captures_iter(profile).filter_map(|it| Some(it.get(1)?.as_str()));
    let names =
        lists.flat_map(|it| it.split([',', ';'])).flat_map(|it| it.split(" and ")).chain(firm);
    let names = names.map(|it| {
        it.trim().short_of("inc|inc.|ltd|ltd.|llc|gmbh|plc|corp|corp.").trim_end_matches(',')
    });
    names.filter(|it| it.contains(char::is_uppercase) && it.len() > 2).map(str::to_owned).collect()
}
