//! Companies' names, and the legal forms at their ends.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// In lower case and without stops. The first spelling of a form stands for the others.
#[rustfmt::skip]
const LEGAL_FORMS: &[&[&str]] = &[
    &["inc", "incorporated"], &["corp", "corporation"], &["co", "company"], &["ltd", "limited"],
    &["llc"], &["llp"], &["lp"], &["plc"], &["pbc"], &["pty"], &["pte"], &["pvt"], &["gmbh"],
    &["ag", "aktiengesellschaft"], &["kgaa"], &["se"], &["sa"], &["sas"], &["sarl"], &["spa"],
    &["srl"], &["nv"], &["bv"], &["ab"], &["publ"], &["asa"], &["a/s"], &["oyj"], &["oy"], &["hf"],
    &["kk"], &["bhd", "berhad"], &["tbk"], &["pjsc"], &["jsc"],
];

/// The usual spelling of the legal form that `word` is: "Corporation" and "CORP." give "corp".
pub fn legal_form(word: &str) -> Option<&'static str> {
    let plain = word.to_lowercase().replace(['.', ',', '(', ')'], "");
    LEGAL_FORMS.iter().find(|forms| forms.contains(&plain.as_str()))?.first().copied()
}

pub fn is_legal_form(word: &str) -> bool {
    legal_form(word).is_some()
}

/// Without the SEC's own mark at its end, as in "TARN CORP /DE/".
pub fn legal_name(registered: &str) -> &str {
    let name = registered.trim().trim_end_matches(['/', '\\']);
    match name.rsplit_once(['/', '\\']) {
        Some((name, mark)) if (2..=3).contains(&mark.trim().len()) => name.trim_end(),
        _ => name,
    }
}

/// "Acme & Co., Inc." becomes "Acme".
pub fn without_legal_form(name: &str) -> &str {
    let mut name = legal_name(name);
    while let Some((rest, _)) = name.rsplit_once(' ').filter(|(_, last)| is_legal_form(last)) {
        let rest = rest.trim_end_matches([',', '&', ' ']);
        let rest = rest.strip_suffix(" and").unwrap_or(rest);
        if rest.is_empty() || rest.eq_ignore_ascii_case("the") {
            break;
        }
        name = rest;
    }
    name
}

/// The words of a name in lower case, without accents, stops, "the" and "and".
pub fn words(name: &str) -> Vec<String> {
    let plain: String = name.nfd().filter(|c| !is_combining_mark(*c)).collect();
    let plain = plain.to_lowercase().replace(".com", " com").replace(['.', '\'', '’'], "");
    let words = plain.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !matches!(*word, "" | "the" | "and")).map(str::to_owned).collect()
}

/// A letter in lower case and without its accent, as [`words`] has it.
pub fn plain_letter(letter: char) -> char {
    if letter.is_ascii() {
        return letter.to_ascii_lowercase();
    }
    letter.to_lowercase().nfd().next().unwrap_or(letter)
}

/// What all spellings of one name share: "The Blue-Tarn Company" and "BlueTarn" give "bluetarn".
pub fn key(name: &str) -> String {
    words(without_legal_form(name)).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_name_share_a_key() {
        for name in [
            "Blue Tarn",
            "BLUETARN CORP /DE/",
            "The Blue-Tarn Company",
            "Blüe Tarn S.p.A.",
            "Blue Tarn & Co., Inc.",
            "Blue Tarn AB (publ)",
            "Blue Tarn A/S",
            "Blue Tarn hf.",
        ] {
            assert_eq!(key(name), "bluetarn", "{name}");
        }
        assert_eq!(key("7-Tarn, Inc."), "7tarn");
        assert_eq!(without_legal_form("The Limited"), "The Limited");
    }
}
