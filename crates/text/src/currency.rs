//! Currencies by their codes, signs and names.

use std::cmp::Reverse;
use std::sync::LazyLock;

use crate::Span;
use crate::prose::span_of;

/// The ISO 4217 code; signs, which stand by a number; and names, in lower case and the singular.
/// Where several currencies share a sign or name, the first is meant unless the document has another.
#[rustfmt::skip]
const CURRENCIES: &[(&str, &[&str], &[&str])] = &[
    ("USD", &["$", "US$", "U.S.$", "U.S. $", "US $", "usd"], &["dollar", "us dollar", "u.s. dollar", "u.s dollar", "united states dollar"]),
    ("EUR", &["€", "eur"], &["euro"]),
    ("GBP", &["£", "gbp"], &["pound", "sterling", "pound sterling", "pounds sterling", "british pound"]),
    ("JPY", &["¥", "￥", "JP¥", "jpy"], &["yen", "japanese yen"]),
    ("CNY", &["¥", "￥", "RMB", "CN¥", "cny"], &["yuan", "renminbi", "chinese yuan"]),
    ("INR", &["₹", "Rs.", "Rs", "inr"], &["rupee", "indian rupee"]),
    ("CAD", &["$", "C$", "CA$", "CAD$", "Cdn$", "CDN$", "Can$", "cad"], &["dollar", "canadian dollar"]),
    ("AUD", &["$", "A$", "AU$", "AUD$", "aud"], &["dollar", "australian dollar"]),
    ("NZD", &["$", "NZ$"], &["dollar", "new zealand dollar"]),
    ("SGD", &["$", "S$", "SG$"], &["dollar", "singapore dollar"]),
    ("HKD", &["$", "HK$"], &["dollar", "hong kong dollar"]),
    ("TWD", &["$", "NT$", "NTD"], &["dollar", "new taiwan dollar", "taiwan dollar", "nt dollar"]),
    ("JMD", &["$", "J$"], &["dollar", "jamaican dollar"]),
    ("TTD", &["$", "TT$"], &["dollar", "trinidad and tobago dollar"]),
    ("NAD", &["$", "N$"], &["dollar", "namibia dollar", "namibian dollar"]),
    ("FJD", &["$", "FJ$"], &["dollar", "fiji dollar", "fijian dollar"]),
    ("MXN", &["$", "MX$", "Mex$", "Ps."], &["mexican peso"]),
    ("CLP", &["$", "Ch$", "CLP$"], &["chilean peso"]),
    ("COP", &["$", "COP$", "Ps."], &["colombian peso"]),
    ("ARS", &["$", "AR$", "Ps."], &["argentine peso"]),
    ("BRL", &["R$"], &["reais", "brazilian real", "brazilian reais"]),
    ("PEN", &[], &["peruvian sol", "peruvian soles"]),
    ("CHF", &["chf"], &["swiss franc"]),
    ("SEK", &["sek"], &["kronor", "swedish krona", "swedish kronor"]),
    ("NOK", &["nok"], &["norwegian krone", "norwegian kroner"]),
    ("DKK", &["dkk"], &["danish krone", "danish kroner"]),
    ("ISK", &[], &["icelandic krona", "icelandic króna", "icelandic kronur", "icelandic krónur"]),
    ("PLN", &["zł"], &["zloty", "złoty", "polish zloty"]),
    ("CZK", &["Kč"], &["czech koruna", "czech crown"]),
    ("HUF", &[], &["forint", "hungarian forint"]),
    ("RON", &[], &["romanian leu", "romanian lei"]),
    ("BGN", &[], &["bulgarian lev", "bulgarian leva"]),
    ("TRY", &["₺", "TL"], &["turkish lira"]),
    ("RUB", &["₽"], &["rouble", "ruble", "russian rouble", "russian ruble"]),
    ("UAH", &["₴"], &["hryvnia"]),
    ("KZT", &["₸"], &["tenge"]),
    ("ILS", &["₪", "NIS"], &["shekel", "new israeli shekel"]),
    ("AED", &[], &["uae dirham"]),
    ("SAR", &[], &["saudi riyal"]),
    ("QAR", &[], &["qatari riyal"]),
    ("KWD", &[], &["kuwaiti dinar"]),
    ("BHD", &[], &["bahraini dinar"]),
    ("OMR", &[], &["omani rial"]),
    ("JOD", &[], &["jordanian dinar"]),
    ("EGP", &["E£"], &["pound", "egyptian pound"]),
    ("MAD", &[], &["moroccan dirham"]),
    ("ZAR", &["R"], &["rand", "south african rand"]),
    ("NGN", &["₦"], &["naira", "nigerian naira"]),
    ("KES", &["KSh", "Kshs"], &["kenya shilling", "kenyan shilling"]),
    ("GHS", &["GH₵"], &["ghana cedi"]),
    ("KRW", &["₩"], &["korean won"]),
    ("MYR", &["RM"], &["ringgit", "malaysian ringgit"]),
    ("IDR", &["Rp"], &["rupiah", "indonesian rupiah"]),
    ("THB", &["฿"], &["baht", "thai baht"]),
    ("PHP", &["₱"], &["philippine peso"]),
    ("VND", &["₫"], &["vietnamese dong", "vietnam dong"]),
    ("PKR", &["Rs.", "Rs"], &["rupee", "pakistan rupee", "pakistani rupee", "pak rupee"]),
    ("LKR", &["Rs.", "Rs"], &["rupee", "sri lanka rupee", "sri lankan rupee"]),
    ("NPR", &["Rs.", "Rs"], &["rupee", "nepalese rupee"]),
    ("MUR", &["Rs.", "Rs"], &["rupee", "mauritian rupee"]),
    ("BDT", &["৳"], &["taka", "bangladeshi taka"]),
];

/// The longest first, so that "US$" is not read as "$".
fn alternatives(spellings: impl Iterator<Item = &'static str>) -> String {
    let mut spellings: Vec<&str> = spellings.collect();
    spellings.sort_by_key(|spelling| (Reverse(spelling.len()), *spelling));
    spellings.dedup();
    let escaped = |spelling| regex::escape(spelling).replace(' ', r"\x20");
    spellings.into_iter().map(escaped).collect::<Vec<_>>().join("|")
}

/// For patterns: every code.
pub static CODES: LazyLock<String> =
    LazyLock::new(|| alternatives(CURRENCIES.iter().map(|(code, ..)| *code)));

/// For patterns: every code and sign. One that begins with a letter begins a word.
pub static MARKS: LazyLock<String> = LazyLock::new(|| {
    let marks = || CURRENCIES.iter().flat_map(|(code, signs, _)| signs.iter().chain([code]));
    // The rand's "R" is a currency only in a note on scale.
    let marks = || marks().filter(|mark| **mark != "R");
    let is_word = |mark: &&str| mark.starts_with(|c: char| c.is_ascii_alphabetic());
    let words = alternatives(marks().copied().filter(is_word));
    format!(r"(?:\b(?:{words})|{})", alternatives(marks().copied().filter(|mark| !is_word(mark))))
});

/// For patterns: every name, in any case and number.
pub static NAMES: LazyLock<String> = LazyLock::new(|| {
    let names = CURRENCIES.iter().flat_map(|(.., names)| names.iter().copied());
    format!(r"(?i:\b(?:{})s?\b)", alternatives(names))
});

/// The codes that a code, sign or name may stand for, the most usual first.
pub fn candidates(written: &str) -> impl Iterator<Item = &'static str> {
    let lower = written.to_lowercase();
    CURRENCIES.iter().filter_map(move |(code, signs, names)| {
        let is_name = |name: &&str| *name == lower || lower.strip_suffix('s') == Some(name);
        (*code == written || signs.contains(&written) || names.iter().any(is_name)).then_some(*code)
    })
}

/// The code that `written` stands for in a document whose reporting currency is `local`.
pub fn code(written: &str, local: Option<&str>) -> Option<&'static str> {
    candidates(written).find(|code| Some(*code) == local).or_else(|| candidates(written).next())
}

/// Whether `written` is one currency's alone, as "A$" is and "$" is not.
pub fn is_unambiguous(written: &str) -> bool {
    candidates(written).count() == 1
}

/// Where `text` shows a currency by its code, sign or name.
pub fn find(text: &str) -> impl Iterator<Item = Span> {
    // A data file's headers have underscores for spaces.
    let spaced = text.replace('_', " ");
    // Names come first, as "euros" begins with the sign "eur".
    let found = Vec::from_iter(pattern!("{}|{}", *NAMES, *MARKS).find_iter(&spaced).map(span_of));
    found.into_iter().filter(move |span| {
        // "RMS" and "TRYING" only begin like one; "SEKm" carries its scale.
        let rest = text.get(span.1..).unwrap_or_default();
        let glued = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        !span.of(text).ends_with(char::is_alphabetic)
            || matches!(glued, "" | "m" | "mn" | "bn" | "k")
    })
}

/// Whether `unit` has the shape of an ISO 4217 code.
pub fn is_code(unit: &str) -> bool {
    unit.len() == 3 && unit.bytes().all(|byte| byte.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_sign_follows_the_document() {
        for (written, local, meant) in [
            ("$", None, "USD"),
            ("$", Some("AUD"), "AUD"),
            ("$", Some("EUR"), "USD"),
            ("US$", Some("AUD"), "USD"),
            ("Canadian dollars", None, "CAD"),
            ("¥", Some("CNY"), "CNY"),
            ("Rs.", None, "INR"),
            ("RMB", None, "CNY"),
        ] {
            assert_eq!(code(written, local), Some(meant), "{written} in {local:?}");
        }
        assert_eq!(code("florins", None), None);
    }

    #[test]
    fn a_word_that_begins_like_a_code_is_no_currency() {
        let text = "TRYING RMS in thousands of Swiss francs, SEKm or HK$";
        assert_eq!(
            find(text).map(|span| span.of(text)).collect::<Vec<_>>(),
            ["Swiss francs", "SEK", "HK$"]
        );
    }
}
