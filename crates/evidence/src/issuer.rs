//! Whose document it is.

use briefwire_domain::{Source, SourceType, Span, Target};
use briefwire_text::names::{is_legal_form, without_legal_form};
use briefwire_text::period::month_in;
use briefwire_text::phrases::Words;
use briefwire_text::prose::{after, before, has_word, is_among, is_function_word, span_in};

use crate::target::{Match, host, mentions, name_match, names_target};

/// How much of a document is its heading.
const HEADING_BYTES: usize = 250;
/// How much of a document shows which names it uses most.
const SAMPLE_BYTES: usize = 100_000;
/// How long a company's own document may be without naming it.
const UNNAMED_BYTES: usize = 4_000;
/// Words of a heading that say what a document is, and not whose.
const KINDS: &str = "annual interim integrated quarterly half year yearly year-end half-year \
    full-year full first second third fourth quarter fiscal financial financials report reports \
    accounts results result earnings conference call transcript press news media release form \
    statement statements consolidated income announces announcing introducing review summary \
    presentation investor investors data sheet figures revenue untitled unaudited preliminary";

/// Whether this is the company's own filing, release, call or site. There "we" and figures with
/// no named owner are the target's. What the user gave is, unless it clearly is another's; what
/// was fetched must open with the company's name.
pub fn speaks_for_target(target: &Target, source: &Source, text: &str) -> bool {
    let opens_with_target =
        |bytes| names_target(target, &source.title) || names_target(target, after(text, 0, bytes));
    let is_given = source.fetched.is_none();
    let is_presumed = |bytes| match is_given {
        true => !is_anothers(target, &source.title, text),
        false => opens_with_target(bytes),
    };
    let is_issuer = |name: &&str| {
        let has_legal_name = target.aliases.iter().any(|own| without_legal_form(own) != own);
        let is_open = is_given && !has_legal_name && source.source_type == SourceType::Filing;
        names_target(target, name)
            || name_match(target, name) >= if is_open { Match::Related } else { Match::Same }
    };
    let on_own_site = is_on_own_site(target, source);
    match source.source_type {
        _ if source.our_company => false,
        kind @ (SourceType::Filing | SourceType::PressRelease) => {
            let is_filing = kind == SourceType::Filing;
            match issuers(kind, text).as_slice() {
                [] => on_own_site || is_presumed(if is_filing { 6_000 } else { 1_500 }),
                named => named.iter().any(is_issuer) || (on_own_site && !is_filing),
            }
        }
        SourceType::Api => opens_with_target(1_500),
        // A partner's call or site may name the target early and often, but not in its heading.
        SourceType::Transcript => is_presumed(HEADING_BYTES),
        SourceType::CompanySite => {
            let is_elsewhere = source.url.is_some() && target.website_url.is_some();
            let mut notices = text.match_indices('©').chain(text.match_indices("Copyright"));
            on_own_site
                || names_target(target, &source.title)
                || notices.any(|(at, _)| names_target(target, after(text, at, 60)))
                || (!is_elsewhere && opens_with_target(HEADING_BYTES))
                || (source.url.is_none()
                    && names_target(target, text)
                    && is_presumed(HEADING_BYTES))
        }
        SourceType::Jobs => on_own_site || names_target(target, &source.title),
        _ => false,
    }
}

fn is_on_own_site(target: &Target, source: &Source) -> bool {
    let own = target.website_url.as_deref().and_then(host);
    let page = source.url.as_deref().and_then(host);
    own.zip(page).is_some_and(|(own, page)| page == own || page.ends_with(&format!(".{own}")))
}

/// The companies that a document gives as its authors: a filing's registrants, or the issuer of a
/// release or call.
pub fn issuers(kind: SourceType, text: &str) -> Vec<&str> {
    match kind {
        SourceType::Filing => registrants(text),
        SourceType::PressRelease => about(text).or_else(|| listed(text)).into_iter().collect(),
        SourceType::Transcript => listed(after(text, 0, HEADING_BYTES)).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// The names over the cover's "(Exact name of registrant)", or under it where it heads a column.
fn registrants(text: &str) -> Vec<&str> {
    let label = pattern!(r"(?i)(\(\s*)?exact\s+names?\s+of\s+(?:the\s+|each\s+)?registrant");
    let mut found = Vec::new();
    for parts in label.captures_iter(after(text, 0, 12_000)) {
        let label = parts.get_match();
        let above = before(text, label.start(), 300).lines().rev();
        let mut above = above.filter(|line| line.contains(char::is_alphabetic)).peekable();
        let nearest = above.peek().map(|line| line.trim_matches([' ', '|']));
        let mut names: Vec<&str> = above.take(4).flat_map(company_names).collect();
        // The line over the label may hold a name with no legal form, or a logo may have its place.
        let is_name = |line: &&str| !line.has("file|commission|period|from|ended|report|act");
        match nearest.filter(|line| parts.get(1).is_some() && is_name(line)) {
            Some(line) if company_names(line).is_empty() => names.insert(0, line),
            None if names.is_empty() && parts.get(1).is_none() => {
                let below = after(text, label.end(), 700).split("Securities registered").next();
                names.extend(below.unwrap_or_default().lines().flat_map(company_names));
            }
            _ => {}
        }
        found.extend(names);
    }
    found
}

/// The names in `line` that end with a legal form.
fn company_names(line: &str) -> Vec<&str> {
    let words: Vec<&str> = line.split(' ').collect();
    let is_form = |word: &str| {
        (word.starts_with(char::is_uppercase) || is_among(word, "plc hf publ"))
            && is_legal_form(word)
    };
    let is_last = |at: usize| !words.get(at + 1).is_some_and(|next| is_form(next));
    let ends = (1..words.len()).filter(|&at| is_form(words[at]) && is_last(at));
    let name = |at: usize| name_before(line, span_in(line, words[at]).1);
    let is_name = |name: &&str| {
        let short = without_legal_form(name);
        short != *name && !is_among(short, "our its this holding parent public private")
    };
    ends.filter_map(name).filter(is_name).collect()
}

/// The run of capitalised words that ends at `end`.
fn name_before(text: &str, end: usize) -> Option<&str> {
    let line = before(text, end, 100).rsplit(['\n', '|', '–', '—', ':']).next()?;
    let is_name = |word: &&str| {
        (word.contains(char::is_uppercase) && !word.contains(['/', ')']) && !word.contains("--"))
            || matches!(*word, "&" | "of" | "de")
            || is_among(word, "plc hf publ")
    };
    let first = line.trim_end().rsplit(' ').take_while(is_name).last()?;
    Some(Span(span_in(text, first).0, end).of(text).trim_matches([' ', ',']))
}

/// The company of a release's first "About" paragraph.
fn about(text: &str) -> Option<&str> {
    let mut names = text.lines().filter(|line| line.len() < 60).filter_map(|line| {
        let name = line.strip_prefix("About ").or(line.strip_prefix("ABOUT "))?;
        Some(name.trim_end_matches(':'))
    });
    // A release on a medicine or a product explains that first.
    let is_company = |name: &&str| {
        let acts = |verb: &&str| after(text, 0, 1_500).contains(&format!("{name}{verb}"));
        !name.starts_with(char::is_lowercase)
            && !name.has("gaap|ifrs|measures|forward|this|the|our|us")
            && (without_legal_form(name) != *name
                || text.starts_with(name)
                || [" today", " announce", " (NYSE", " (Nasdaq", ", Inc"].iter().any(acts))
    };
    names.find(is_company)
}

/// The name before the first "(NYSE: …)".
fn listed(text: &str) -> Option<&str> {
    let exchange = pattern!(r"\((?i:NYSE|Nasdaq|TSX|ASX|LSE|AIM|Euronext|NSE|BSE|SIX)[A-Za-z ]*:");
    name_before(text, exchange.find(after(text, 0, 1_500))?.start())
}

/// The names that a document opens with, where no cover or boilerplate gives its issuer.
pub fn opening_names<'a>(title: &'a str, text: &'a str) -> Vec<&'a str> {
    let lines = after(text, 0, 1_500).lines().filter(|line| !line.is_empty());
    let sample = after(text, 0, SAMPLE_BYTES);
    let is_words = |name: &str| {
        name.split(' ').all(|word| sample.contains(&format!(" {} ", word.to_lowercase())))
    };
    let headings = [title].into_iter().chain(lines.clone().take(3)).enumerate();
    let headed = headings.filter_map(|(index, line)| {
        heading_name(line).filter(|name| !is_words(name) && (index < 2 || has_word(line, KINDS)))
    });
    headed.chain(lines.flat_map(company_names)).collect()
}

/// Whether the document opens with another's name, which it uses as often as the target's.
pub(crate) fn is_anothers(target: &Target, title: &str, text: &str) -> bool {
    let is_headed = |line: &str| {
        line.len() < 150 && mentions(target, line).first().is_some_and(|name| name.0 <= 4)
    };
    if is_headed(title) || text.lines().next().is_some_and(is_headed) {
        return false;
    }
    let sample = after(text, 0, SAMPLE_BYTES);
    let ours = mentions(target, sample).len().max(short_mentions(target, sample));
    // No company writes pages about itself without its name.
    if ours == 0 && text.len() > UNNAMED_BYTES && !names_target(target, text) {
        return true;
    }
    let count = |name: &str| {
        let other = Target { name: name.to_owned(), ..Target::default() };
        if name.len() > 1 { mentions(&other, sample).len() } else { 0 }
    };
    let is_other =
        |name: &&str| name_match(target, name) <= Match::Namesake && !names_target(target, name);
    let mut later = sample.lines().flat_map(company_names).take(10).filter(is_other);
    // A company's own report may name an exchange or a partner in its opening, and often after.
    let least = if ours < 5 { ours.max(1) } else { ours * 3 };
    opening_names(title, text).into_iter().filter(is_other).any(|name| count(name) >= least)
        || (ours < 5 && later.any(|name| count(name) > 2 + ours * 10))
}

/// How often the first word of the target's name stands alone, as "Acme" does for Acme Tools.
fn short_mentions(target: &Target, text: &str) -> usize {
    let first = target.name.split(' ').find(|word| !is_function_word(&word.to_lowercase()));
    let first = first.filter(|word| !text.contains(&format!(" {} ", word.to_lowercase())));
    let stands_alone = |(at, word): &(usize, &str)| {
        let right = &text[at + word.len()..];
        !right.starts_with(char::is_alphanumeric)
            && !right.trim_start().starts_with(char::is_uppercase)
    };
    first.map_or(0, |word| text.match_indices(word).filter(stands_alone).count())
}

/// "Globex" in "Globex Q3 2025 Earnings Call" and in "Annual Report 2024: Globex".
fn heading_name(line: &str) -> Option<&str> {
    let is_plain = |word: &&str| {
        word.contains(|c: char| c.is_ascii_digit() || matches!(c, '(' | '.' | '_'))
            || !word.contains(char::is_alphabetic)
            || is_among(word, KINDS)
            || is_function_word(&word.to_lowercase())
            || month_in(word).is_some_and(|_| line.contains(|c: char| c.is_ascii_digit()))
    };
    let is_heading = line.len() < 300
        && !line.eq_ignore_ascii_case("united states")
        && !line.ends_with('.')
        && !line.contains(" | ");
    let words = line.split(' ').skip_while(is_plain);
    let mut name = words.take_while(|word| !is_plain(word) && word.starts_with(char::is_uppercase));
    let first = name.next().filter(|_| is_heading)?;
    let span = Span(span_in(line, first).0, span_in(line, name.last().unwrap_or(first)).1);
    let name = span.of(line).trim_end_matches([',', ':']);
    (name == line || has_word(line, KINDS)).then_some(name)
}
