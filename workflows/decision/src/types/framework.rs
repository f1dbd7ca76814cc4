//! A decision framework as data, and choosing four of them.

use std::collections::BTreeMap;

use briefwire_domain::{records, scales};
use briefwire_protocol::closest;

use super::Trait;

/// How many frameworks one decision uses.
pub const SLOTS: usize = 4;
/// The id of the question that asks which.
pub const SELECTION: &str = "frameworks";

scales! {
    /// The type of a framework's output. `general` is points under headings of its own.
    Shape { ProsCons, Swot, CostBenefit, WeightedMatrix, FiveWhys, FiveWs, TenTenTen, PreMortem, KepnerTregoe, DecisionTree, General }
}

records! {
    pub struct Framework {
        pub id: String,
        pub title: String,
        /// What its relevance to a question is measured by.
        pub description: String,
        pub shape: Shape,
        /// The least and the most of each trait, from 0 to 100, that a question may have to suit it fully.
        pub suits: BTreeMap<Trait, [u8; 2]>,
        /// Its method, uses, pitfalls and a worked example, in Markdown.
        pub knowledge: String,
    }
}

/// The frameworks that `names` stand for, or what is wrong with them.
pub fn choose(names: &[impl AsRef<str>], known: &[&str]) -> Result<Vec<String>, String> {
    let mut chosen = Vec::new();
    for name in names {
        let id = name.as_ref().trim().to_lowercase().replace(['_', ' '], "-");
        if !known.contains(&id.as_str()) {
            let near = closest(&id, known.iter().copied());
            let hint = near.map(|near| format!("did you mean `{near}`? ")).unwrap_or_default();
            return Err(format!(
                "`{id}` is not a framework; {hint}choose from {}",
                known.join(", ")
            ));
        }
        if chosen.contains(&id) {
            return Err(format!("`{id}` is named twice; name four different frameworks"));
        }
        chosen.push(id);
    }
    match chosen.len() {
        SLOTS => Ok(chosen),
        count => {
            Err(format!("name four frameworks, not {count}; choose from {}", known.join(", ")))
        }
    }
}

/// A person's reply to the ranking: names or places in it. None confirms the top four.
pub fn choose_from_ranking(typed: &str, ranked: &[&str]) -> Result<Option<Vec<String>>, String> {
    let confirms =
        ["y", "yes", "ok", "okay", "confirm"].contains(&typed.trim().to_lowercase().as_str());
    if confirms || briefwire_protocol::Response::of(typed).text().is_none() {
        return Ok(None);
    }
    let separator = if typed.contains(',') { ',' } else { ' ' };
    let at_place = |word: &str| ranked.get(word.parse::<usize>().ok()?.checked_sub(1)?).copied();
    let words = typed.split(separator).map(str::trim).filter(|word| !word.is_empty());
    choose(&Vec::from_iter(words.map(|word| at_place(word).unwrap_or(word))), ranked).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_confirms_or_names_four_frameworks() {
        let reply = |typed| {
            choose_from_ranking(typed, &["swot", "pre-mortem", "five-ws", "pros-cons", "ooda"])
        };
        assert_eq!([reply(""), reply("Yes"), reply("skip")], [Ok(None), Ok(None), Ok(None)]);
        for typed in ["5 2 1 4", "OODA, pre mortem, 1, pros_cons,"] {
            assert_eq!(reply(typed).unwrap().unwrap(), ["ooda", "pre-mortem", "swot", "pros-cons"]);
        }
        for (typed, says) in [
            ("swott,1,2,3", "did you mean `swot`"),
            ("1 2 3 6", "`6` is not a framework"),
            ("1 2 3 swot", "named twice"),
            ("1 2", "not 2"),
        ] {
            assert!(reply(typed).unwrap_err().contains(says), "{typed}");
        }
    }
}
