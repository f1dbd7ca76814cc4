//! Whether a text is about the company that a run is about.

use briefwire_schemas::{Source, SourceType, Span, Target};
use briefwire_text::names::without_legal_form;
use briefwire_text::prose::{after, before, is_function_word, lines_before};

/// How much of a document is its heading.
const HEADING_BYTES: usize = 250;

/// Whether `text` names the target, by its name, an alias, its product, its site or its ticker.
/// A namesake ("Acme Capital") and the common noun ("an acme of design") do not count.
pub fn names_target(target: &Target, text: &str) -> bool {
    !mentions(target, text).is_empty()
}

/// Where `text` names the target, in order.
pub(crate) fn mentions(target: &Target, text: &str) -> Vec<Span> {
    // Folding keeps byte offsets, so spans in it are spans in `text`.
    let folded = fold(text);
    let mut found = Vec::new();
    for name in names(target) {
        for (at, matched) in folded.match_indices(&fold(&name)) {
            let span = Span(at, at + matched.len());
            if is_whole(text, span) && is_proper(&name, span.of(text)) && !is_namesake(text, span) {
                found.push(span);
            }
        }
    }
    if let Some(host) = target.website_url.as_deref().and_then(host) {
        let spans = folded.match_indices(&host).map(|(at, _)| Span(at, at + host.len()));
        found.extend(spans.filter(|span| is_whole(text, *span)));
    }
    if let Some(ticker) = target.ticker.as_deref().filter(|ticker| !ticker.is_empty()) {
        // A ticker may be a common abbreviation, so it counts only where it is marked as one.
        let marked = pattern!(r#"(?:(?i:nyse|nasdaq|lse|tsx|asx|ticker|symbol)"?: ?"?|\$)$"#);
        let ticker = ticker.to_uppercase();
        let spans = text.match_indices(&ticker).map(|(at, _)| Span(at, at + ticker.len()));
        found.extend(
            spans.filter(|span| is_whole(text, *span) && marked.is_match(before(text, span.0, 12))),
        );
    }
    found.sort_by_key(|span| (span.0, std::cmp::Reverse(span.1)));
    found.dedup_by(|later, earlier| later.0 < earlier.1);
    found
}

/// The target's names, each also without its legal form.
pub(crate) fn names(target: &Target) -> Vec<String> {
    let given = [&target.name].into_iter().chain(&target.aliases).chain(&target.product_name);
    let mut names: Vec<String> = given
        .flat_map(|name| [name.trim().to_owned(), without_legal_form(name).to_owned()])
        .filter(|name| !name.is_empty())
        .collect();
    names.sort();
    names.dedup();
    names
}

fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase().replace('-', " ");
    }
    let lower =
        |c: char| c.to_lowercase().next().filter(|l| l.len_utf8() == c.len_utf8()).unwrap_or(c);
    text.chars().map(|c| if c == '-' { ' ' } else { lower(c) }).collect()
}

fn is_whole(text: &str, span: Span) -> bool {
    // Scripts without case have no spaces between words either.
    let joins = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit();
    let left = before(text, span.0, 4);
    (!left.ends_with(joins) || left.ends_with("\\n")) && !after(text, span.1, 4).starts_with(joins)
}

fn is_proper(name: &str, written: &str) -> bool {
    let capitalised = |word: &str| {
        word.chars().any(char::is_uppercase)
            || !word.chars().any(char::is_lowercase)
            || is_function_word(word)
    };
    written == name || written.split([' ', '-']).all(capitalised)
}

fn is_namesake(text: &str, span: Span) -> bool {
    let right = after(text, span.1, 60);
    let other_trade = pattern!(
        r"^ (?:Capital|Ventures?|Partners|Investments|Equity|Bank|Bancorp|Foundation|Airlines|Airways|Minerals|Mining|Therapeutics|Pharmaceuticals|Biosciences|Realty|Properties|Insurance|Records|University|College|Hospital|Hotels?|Street|Avenue|County)\b"
    );
    let longer_name = pattern!(
        r"^((?: \p{{Lu}}\p{{Ll}}+){{1,2}}),? (?:Inc|Corp|Corporation|Ltd|Limited|LLC|plc|PLC|GmbH)\b"
    );
    let own_suffix = pattern!(
        r"^(?: (?:Labs|Technologies|Technology|Software|Systems|Platforms|Holdings?|Group|International|Global|Stores|Co|Company))+$"
    );
    other_trade.is_match(right)
        || longer_name.captures(right).is_some_and(|name| !own_suffix.is_match(&name[1]))
}

/// The host of an address, or of the page that an archive's address holds.
pub(crate) fn host(address: &str) -> Option<String> {
    let inner = address.rfind("://").and_then(|at| address.get(at + 3..)).unwrap_or(address);
    let url = url::Url::parse(&format!("https://{inner}")).ok()?;
    Some(url.host_str()?.trim_start_matches("www.").to_owned())
}

fn is_on_own_site(target: &Target, source: &Source) -> bool {
    let own = target.website_url.as_deref().and_then(host);
    let page = source.url.as_deref().and_then(host);
    own.zip(page).is_some_and(|(own, page)| page == own || page.ends_with(&format!(".{own}")))
}

/// Whether this is the company's own filing, release, call or site. There "we" and figures with
/// no named owner are the target's.
pub fn speaks_for_target(target: &Target, source: &Source, text: &str) -> bool {
    let opens_with_target =
        |bytes| names_target(target, &source.title) || names_target(target, after(text, 0, bytes));
    match source.source_type {
        _ if source.our_company => false,
        SourceType::Filing => match registrant(text) {
            Some(name) => names_target(target, name),
            None => opens_with_target(6_000) || is_on_own_site(target, source),
        },
        SourceType::PressRelease => match issuer(text) {
            Some(name) => names_target(target, name) || is_on_own_site(target, source),
            None => opens_with_target(1_500) || is_on_own_site(target, source),
        },
        SourceType::Api => opens_with_target(1_500),
        // A partner's call or site may name the target early and often, but not in its heading.
        SourceType::Transcript => opens_with_target(HEADING_BYTES),
        SourceType::CompanySite => {
            is_on_own_site(target, source)
                || opens_with_target(HEADING_BYTES)
                || pattern!(r"(?:©|\(c\)|Copyright)[^\n]{{1,50}}")
                    .find_iter(text)
                    .any(|notice| names_target(target, notice.as_str()))
        }
        SourceType::Jobs => is_on_own_site(target, source) || names_target(target, &source.title),
        _ => false,
    }
}

/// The lines of a cover page that stand over "Exact name of registrant".
fn registrant(text: &str) -> Option<&str> {
    let label =
        pattern!(r"(?i)exact\s+name\s+of\s+(?:the\s+)?registrant").find(after(text, 0, 12_000))?;
    let start = lines_before(text, label.start(), 300).take(4).last()?.0;
    Some(Span(start, label.end()).of(text))
}

/// The company of a release's first "About" paragraph, with that paragraph's start.
fn issuer(text: &str) -> Option<&str> {
    let headings = pattern!(r"(?m)^(?:About|ABOUT) \p{{Lu}}[^\n.]{{1,40}}\.?$");
    let not_a_company = pattern!(r"(?i)gaap|measures|forward|this|the |our |\bus\b");
    let heading =
        headings.find_iter(text).find(|heading| !not_a_company.is_match(heading.as_str()))?;
    Some(heading.as_str())
}

/// How much of a source is about the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Focus {
    /// The target's own words.
    Own,
    /// Another's words, on the target alone: a profile, a record of its prices.
    Devoted,
    /// Only the parts that name the target.
    Mixed,
}

pub(crate) fn focus(target: &Target, source: &Source, text: &str) -> Focus {
    if speaks_for_target(target, source, text) {
        return Focus::Own;
    }
    let first_line = after(text, 0, 200).lines().next().unwrap_or_default();
    let subject =
        pattern!(r#"(?im)(?:^|[{{,]|^ {{1,4}})"?(?:[a-z_]*name|company|title)"?: ?"?([^\n"]+)"#);
    let is_data = pattern!(r#"^(?:\{{|---|[A-Za-z_]+:)"#).is_match(text);
    let declared = subject.captures(after(text, 0, 400)).filter(|_| is_data);
    let titles = [
        Some(source.title.as_str()),
        Some(first_line).filter(|line| !line.contains(" | ")),
        declared.as_ref().map(|found| &found[1]),
    ];
    let is_anothers = matches!(
        source.source_type,
        SourceType::Filing | SourceType::Transcript | SourceType::PressRelease
    );
    let devoted = !is_anothers
        && !source.our_company
        && !compares(&source.title)
        && (titles
            .into_iter()
            .flatten()
            .any(|title| names_target(target, title) && !compares(title))
            || (!compares(first_line) && dwells_on(target, text)));
    if devoted { Focus::Devoted } else { Focus::Mixed }
}

/// Whether an article is about the target throughout, though its title does not say so.
fn dwells_on(target: &Target, text: &str) -> bool {
    let is_paragraph =
        |line: &&str| line.len() >= 80 && !line.contains(briefwire_schemas::CELL_SEPARATOR);
    let mut paragraphs =
        text.lines().filter(is_paragraph).take(200).map(|line| names_target(target, line));
    if paragraphs.next() != Some(true) {
        return false;
    }
    let rest: Vec<bool> = paragraphs.collect();
    let naming = rest.iter().filter(|names| **names).count();
    naming >= 2 && naming * 2 >= rest.len()
}

/// Whether a title sets the target among others, so that what is under it may be about any of them.
pub(crate) fn compares(title: &str) -> bool {
    pattern!(r"(?i)\b(?:alternatives?|competitors|vs|versus|compared?|comparison|top [0-9]+|[0-9]+ best)\b").is_match(title)
}

/// Whether `text` names another company whose name begins with the target's.
pub(crate) fn names_namesake(target: &Target, text: &str) -> bool {
    let is_other = |name: &String| {
        text.match_indices(name.as_str())
            .any(|(at, _)| is_namesake(text, Span(at, at + name.len())))
    };
    names(target).iter().any(is_other)
}

/// Whether a table row is the target's: its first cell names it, or another holds little but its
/// name. Being among another company's investors, or in a review of it, is not enough.
pub(crate) fn row_is_about(target: &Target, row: &str) -> bool {
    row.split(briefwire_schemas::CELL_SEPARATOR).take(4).enumerate().any(|(index, cell)| {
        let is_name = |span: &Span| span.0 == 0 && cell.len() <= span.1 + 24 && !cell.contains(',');
        mentions(target, cell).first().is_some_and(|span| index == 0 || is_name(span))
    })
}

/// Whether a heading on a page about the target opens another story, as teasers and comparisons do.
pub(crate) fn leaves_target(target: &Target, heading: &str) -> bool {
    compares(heading)
        || (heading.split(' ').count() >= 8
            && !heading.ends_with(['.', ':'])
            && !names_target(target, heading))
}
