//! Whether a text affirms what its ground denies, or denies what it affirms.

use std::collections::BTreeSet;

use briefwire_schemas::RejectionReason;

use super::ground::Ground;
use super::vocabulary::concepts;
use super::{Verdict, fault};
use crate::text::{after, before};

const DENIAL: &str = r"\b(?:not|no|never|neither|nor|cannot|without|unable to|fail(?:s|ed)? to|declined to|refused to|den(?:y|ies|ied)|yet to)\b|n['’]t\b";

pub(super) fn check(text: &str, ground: &Ground) -> Verdict {
    let ours = Stance::of(text);
    let theirs = Stance::of(&ground.sentences.join("\n"));
    let softly_denies = pattern!(
        r"(?i)\b(?:lack|missing|absen|exclud|omit|limited|only|free\b|hard|difficult|poor|struggl|complain|un[a-z]+(?:ed|able|ly|ain)\b|none|nothing|flat|steady|same|stopp|ended|false|null)"
    );
    let flipped = theirs
        .denied
        .iter()
        .find(|word| ours.affirmed.contains(*word) && !theirs.affirmed.contains(*word));
    if flipped.is_some() && !ours.denies && !softly_denies.is_match(text) {
        let words = theirs.example(flipped);
        return fault(
            RejectionReason::Negation,
            format!("{} says \"{words}\", and the negation is lost", ground.name),
        );
    }
    let flipped = ours.denied.iter().find(|word| theirs.affirmed.contains(*word));
    if flipped.is_some()
        && !theirs.denies
        && !ground.sentences.iter().any(|s| softly_denies.is_match(s))
    {
        let words = ours.example(flipped);
        return fault(
            RejectionReason::Negation,
            format!("\"{words}\" denies what {} affirms", ground.name),
        );
    }
    Ok(())
}

#[derive(Default)]
struct Stance {
    denies: bool,
    /// What each denial governs.
    denied: Vec<String>,
    /// The words of each denial, in step with `denied`.
    phrases: Vec<String>,
    affirmed: BTreeSet<String>,
}

impl Stance {
    fn of(text: &str) -> Self {
        let idiom = pattern!(
            r"(?i)^(?:not (?:only|just|limited to|least)|no(?:\.|-| matter| (?:less|fewer|more|later) than| doubt)|without limitation)"
        );
        let scope = pattern!(r"^[^,;:.|()\n]*?(?:[,;:.|()\n]| but | and | because | while |$)");
        let mut stance = Self::default();
        let mut affirmed_from = 0;
        for denial in pattern!("(?i){DENIAL}").find_iter(text) {
            if idiom.is_match(after(text, denial.start(), 24))
                || before(text, denial.start(), 11) == "whether or "
            {
                continue;
            }
            stance.denies = true;
            let governed =
                scope.find(after(text, denial.end(), 80)).map_or("", |found| found.as_str());
            stance
                .affirmed
                .extend(concepts(text.get(affirmed_from..denial.start()).unwrap_or_default()));
            affirmed_from = affirmed_from.max(denial.end() + governed.len());
            let is_filler = |word: &String| {
                matches!(
                    word.as_str(),
                    "longer" | "current" | "plan" | "intend" | "expect" | "materi" | "signific"
                )
            };
            for word in concepts(governed).into_iter().filter(|word| !is_filler(word)).take(1) {
                stance.denied.push(word);
                stance.phrases.push(format!(
                    "{}{}",
                    denial.as_str(),
                    governed.trim_end_matches(|c: char| !c.is_alphanumeric())
                ));
            }
        }
        stance.affirmed.extend(concepts(text.get(affirmed_from..).unwrap_or_default()));
        // In data, `sso: false` denies its key.
        for found in pattern!(r#"([A-Za-z_]+)"?:(?:\s*"?[a-zA-Z]*[vV]alue"?:)?\s*false\b"#)
            .captures_iter(text)
        {
            stance.denies = true;
            for word in concepts(&found[1]) {
                stance.affirmed.remove(&word);
                stance.denied.push(word);
                stance.phrases.push(found[0].to_owned());
            }
        }
        stance
    }

    fn example(&self, word: Option<&String>) -> &str {
        let index = self.denied.iter().position(|denied| Some(denied) == word);
        index.and_then(|index| self.phrases.get(index)).map_or("", String::as_str)
    }
}
