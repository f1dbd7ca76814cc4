//! Lists of firms' names in running text.

use briefwire_text::names::{is_legal_form, without_legal_form};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::is_function_word;

use crate::reading::without_brackets;

const MAX_NAME_WORDS: usize = 6;
const JOINTS: Phrases = "and|or|as well as|the";
/// What a firm may be called just before its name.
const ROLES: Phrases = "investor|investors|backer|backers|angel|angels|upstart|upstarts|startup|\
    startups|rival|rivals|newcomer|incumbent|giant|leader|firm|likes of";
/// What a firm may do just after its name. Any other word there may be a noun that it describes.
const VERBS: Phrases = "charge|charges|sell|sells|offer|offers|makes|raised|launched|remains|\
    participated|invested|joined";
/// Written with a capital, but no firm.
const NOT_FIRMS: Phrases = "we|our|it|company|group|ai|crm|erp|saas|internet|web|item|part|note|\
    series|eu|america|north america|south america|latin america|europe|eastern europe|asia|\
    asia pacific|southeast asia|africa|middle east|russia|american|asian|chinese|european|german|\
    indian|japanese|korean|cash|email|paper|inertia|time";
const OFFICES: Phrases = "ceo|cfo|cto|coo|chief|founder|president|director";

/// The names that open `text`: "Acme, Inc., or ACM, Bolt (Oslo) and other firms" has ACM and Bolt.
pub(crate) fn leading(text: &str) -> Vec<String> {
    let text = without_brackets(text.head(1_000)).replace(['®', '™'], "").replace('\u{a0}', " ");
    let mut names: Vec<String> = Vec::new();
    let mut rest = text.past("the|:|,");
    let mut is_alias = false;
    while let Some((name, after)) = first_name(past_role(rest)) {
        let word = after.trim_start().split([' ', '.', ',']).next().unwrap_or_default();
        // "Java vendors" and "Acme’s suite" describe something; they do not name a firm.
        let is_noun =
            word.starts_with(char::is_lowercase) && !is_function_word(word) && !word.is(VERBS);
        if is_noun || after.starts_with(['’', '\'']) {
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

/// Without "existing investor", "Oslo-based" or "Bolt founder" before a name.
fn past_role(text: &str) -> &str {
    let opening = text.head(60).until(",|;|.|and|or|in|with|to|for|from|its|their|that|which");
    let roles = opening.places(ROLES).chain(opening.places("based|founder|ceo").filter(|word| {
        let named = opening.around(*word).0;
        named.starts_with(char::is_uppercase) && !named.has(OFFICES)
    }));
    let roles = roles.filter(|role| !role.of(text).is_titled() || role.0 == 0 && text.has(VERBS));
    let mut names = roles.map(|role| text.around(role).1.past(":"));
    names.find(|name| name.split(' ').next().is_some_and(is_name_word)).unwrap_or(text)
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
        && !name.has(OFFICES)
        && !crate::places::is_region(name)
        && briefwire_text::period::find(name).is_empty()
}

/// The run of capitalised words that opens `text`, and what follows it.
fn first_name(text: &str) -> Option<(&str, &str)> {
    let mut words = text.split(' ').peekable();
    let (mut at, mut end) = (0, 0);
    while let Some(word) = words.next() {
        let next = words.peek().copied().unwrap_or_default();
        // A name that ends in ’s is whole if no noun follows, as in "Lowe’s and".
        let owner = word.before("’s|'s").filter(|_| !is_function_word(next));
        let stem = owner.unwrap_or(word.trim_end_matches([',', ';', '.', ':', '!', '?', '”', '"']));
        let is_link = matches!(word, "&" | "de" | "du" | "van")
            || (word == "of" && text.get(..end)?.ends_with("Bank"));
        if !(end > 0 && is_link && is_name_word(next)) {
            if !(is_name_word(stem) || end > 0 && is_legal_form(stem)) {
                break;
            }
            end = at + stem.len();
            let is_initials = word.ends_with('.') && word.split('.').all(|part| part.len() < 2);
            let ends = stem != word || word.closes_with("’s|'s");
            if ends && !is_legal_form(next.trim_end_matches(';')) && !is_initials {
                break;
            }
        }
        at += word.len() + 1;
    }
    text.split_at_checked(end).filter(|_| end > 0)
}

/// "Acme", "eBolt", "3M", "tarn.io".
fn is_name_word(word: &str) -> bool {
    let reach = if word.starts_with(char::is_numeric) { word.len() } else { 3 };
    word.starts_with(char::is_alphanumeric)
        && (word.chars().take(reach).any(char::is_uppercase) || word.closes_with(".com|.ai|.io"))
}
