//! Lists of firms' names in running text.

use briefwire_text::names::{is_legal_form, without_legal_form};
use briefwire_text::prose::is_function_word;

use crate::phrases::{Phrases, Words};

const MAX_NAME_WORDS: usize = 6;
const JOINTS: Phrases = "and|or|as well as|the";

/// Written with a capital, but no firm.
const NOT_FIRMS: Phrases = "we|our|it|company|group|ai|crm|erp|saas|internet|web|item|part|note|\
    series|ceo|eu|america|north america|south america|latin america|europe|eastern europe|asia|\
    asia pacific|southeast asia|africa|middle east|russia|american|asian|chinese|european|german|\
    indian|japanese|korean";

/// The names that open `text`: "Acme, Inc., or ACM, Bolt (Oslo) and other firms" has ACM and Bolt.
pub(crate) fn leading(text: &str) -> Vec<String> {
    let text = without_brackets(text.head(1_000));
    let mut names: Vec<String> = Vec::new();
    let mut rest = text.past("the|:|,");
    let mut is_alias = false;
    while let Some((name, after)) = first_name(rest) {
        let word = after.trim_start().split(' ').next().unwrap_or_default();
        let word = word.trim_end_matches(['.', ',']);
        // "Java vendors" and "Acme’s suite" describe something; they do not name a firm.
        if after.starts_with(['’', '\''])
            || (word.starts_with(char::is_lowercase) && !is_function_word(word))
        {
            break;
        }
        let short = without_legal_form(name);
        if is_alias {
            names.pop();
        }
        is_alias = short != name && after.trim_start_matches('.').starts_with(", or ");
        names.push(short.to_owned());
        let after = after.trim_start_matches('.').trim_start();
        rest = after.trim_start_matches([',', ';']).past(JOINTS);
        if rest.len() == after.len() {
            break;
        }
    }
    names.retain(|name| is_firm(name));
    names
}

fn is_firm(name: &str) -> bool {
    // "OEMs" and "REITs" are kinds of firm.
    let is_plural = name.strip_suffix('s').is_some_and(|stem| {
        (2..=5).contains(&stem.len()) && stem.bytes().all(|byte| byte.is_ascii_uppercase())
    });
    name.len() > 1
        && name.word_count() <= MAX_NAME_WORDS
        && !is_plural
        && !name.ends_with("-based")
        && !name.starts_with("Series ")
        && !name.is(NOT_FIRMS)
        && !crate::places::is_region(name)
        && briefwire_text::period::find(name).is_empty()
}

/// The run of capitalised words that opens `text`, and what follows it.
fn first_name(text: &str) -> Option<(&str, &str)> {
    let mut words = text.split(' ').peekable();
    let (mut at, mut end) = (0, 0);
    while let Some(word) = words.next() {
        let bare = word.trim_end_matches([',', ';', '.', ':', '!', '?', '”', '"']);
        let bare = bare.strip_suffix("’s").or(bare.strip_suffix("'s")).filter(|_| bare == word);
        let stem = bare.unwrap_or(word.trim_end_matches([',', ';', '.', ':', '!', '?', '”', '"']));
        let next = words.peek().copied().unwrap_or_default();
        let links = end > 0
            && is_name_word(next)
            && (matches!(word, "&" | "de" | "du" | "van")
                || (word == "of" && text.get(..end)?.ends_with("Bank")));
        if !links {
            if !is_name_word(stem) && !(end > 0 && is_legal_form(stem)) {
                break;
            }
            // A name that ends in ’s and is followed by no noun is whole, as in "Lowe’s and".
            let is_whole = bare.is_some() && is_function_word(next);
            end = at + if is_whole { word.len() } else { stem.len() };
            let is_initials = word.ends_with('.') && word.split('.').all(|part| part.len() < 2);
            if stem != word && !is_legal_form(next.trim_end_matches(';')) && !is_initials {
                break;
            }
        }
        at += word.len() + 1;
    }
    text.split_at_checked(end).filter(|_| end > 0)
}

/// "Acme", "eBolt", "3M", "tarn.io".
fn is_name_word(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric)
        && (word.chars().take(3).any(char::is_uppercase)
            || (word.starts_with(|c: char| c.is_ascii_digit())
                && word.contains(char::is_uppercase))
            || [".com", ".ai", ".io"].iter().any(|domain| word.ends_with(domain)))
}

fn without_brackets(text: &str) -> String {
    let mut depth = 0_usize;
    let mut kept = String::new();
    for letter in text.chars() {
        match letter {
            '(' | '[' => {
                depth += 1;
                kept.truncate(kept.trim_end().len());
            }
            ')' | ']' => depth = depth.saturating_sub(1),
            '®' | '™' => {}
            _ if depth == 0 => kept.push(if letter.is_whitespace() { ' ' } else { letter }),
            _ => {}
        }
    }
    kept
}
