use std::collections::BTreeMap;

use briefwire_domain::sha256;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const DIGEST_CHARS: usize = 16;

/// Digests that show what was changed after a brief was published, down to a word that the claim
/// check would let pass. It is no signature: whoever edits a bundle can seal it again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Seal {
    /// Of each claim with its facts, by id.
    pub claims: BTreeMap<String, String>,
    /// Of each section, by id.
    pub sections: BTreeMap<String, String>,
    /// Of each other key of `brief.json`.
    pub fields: BTreeMap<String, String>,
    /// The SHA-256 of each rendered file.
    pub files: BTreeMap<String, String>,
}

impl Seal {
    /// Takes `brief.json` untyped, so that fields added by later versions do not change an earlier brief's digests.
    pub fn of<'a>(brief: &Value, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let list = |key: &'static str| brief[key].as_array().into_iter().flatten();
        let id = |item: &Value| item["id"].as_str().unwrap_or_default().to_owned();
        let mut facts = BTreeMap::<_, Vec<&Value>>::new();
        list("facts").for_each(|fact| facts.entry(fact["claim"].as_str()).or_default().push(fact));
        let with_facts = |claim: &Value| {
            let facts = facts.get(&claim["id"].as_str()).into_iter().flatten().copied();
            (id(claim), digest(std::iter::once(claim).chain(facts).cloned().collect()))
        };
        let fields = brief.as_object().into_iter().flatten();
        let others = fields
            .filter(|(key, _)| !["claims", "facts", "sections", "seal"].contains(&key.as_str()));
        Self {
            claims: list("claims").map(with_facts).collect(),
            sections: list("sections")
                .map(|section| (id(section), digest(section.clone())))
                .collect(),
            fields: others.map(|(key, value)| (key.clone(), digest(value.clone()))).collect(),
            files: files
                .into_iter()
                .map(|(name, bytes)| (name.to_owned(), sha256(bytes)))
                .collect(),
        }
    }
}

fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    spell_numbers_alike(&mut value);
    sha256(value.to_string()).chars().take(DIGEST_CHARS).collect()
}

/// Tools that reformat JSON turn 9.0 into 9, which changes nothing.
fn spell_numbers_alike(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.as_f64().into(),
        Value::Array(items) => items.iter_mut().for_each(spell_numbers_alike),
        Value::Object(fields) => fields.values_mut().for_each(spell_numbers_alike),
        _ => {}
    }
}
