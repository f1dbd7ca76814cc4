//! Where the company is hiring, from its lists of open roles.

use briefwire_domain::{Format, SourceType, Span, Topic};
use briefwire_text::phrases::{Phrases, Words};

use crate::draft::{Draft, as_of, list, tidy};
use crate::reading::{Corpus, Reading};
use crate::records;

const FUNCTIONS: [(&str, Phrases); 7] = [
    ("sales", "account executive|sales|business development|solutions engineer|account manager"),
    ("engineering", "engineer|engineering|developer|architect"),
    ("customer success", "customer|support"),
    ("marketing", "marketing|marketer"),
    ("product and design", "product manager|designer"),
    ("data and research", "researcher|scientist"),
    ("finance and legal", "counsel|accountant|finance|financial|tax"),
];
const ROLES: Phrases = "engineer|developer|architect|manager|executive|representative|designer|\
    scientist|researcher|analyst|specialist|counsel|accountant|lead|director|marketer";
const FUNCTIONS_SHOWN: usize = 3;
/// Fewer roles than this are no focus.
const MIN_ROLES: usize = 2;

/// A job board's counts; then the functions with the most open roles, most first, each with two of its titles.
pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let pages = corpus.documents.iter().filter(|document| {
        let is_careers = document.entry.source.title.has("careers|jobs");
        (document.kind == SourceType::Jobs && (document.own || corpus.names(document.text)))
            || (document.is_site() && is_careers)
    });
    let mut pages: Vec<&Reading> = pages.collect();
    // A board has every role, where a careers page may show a few.
    pages.sort_by_key(|page| !is_board(page));
    let drafts = |page| counts(page).into_iter().chain(on_page(corpus, page)).collect::<Vec<_>>();
    pages.into_iter().map(drafts).find(|drafts| !drafts.is_empty()).unwrap_or_default()
}

fn is_board(page: &Reading) -> bool {
    let is_table = page.entry.document.format == Format::Markdown;
    page.own && page.kind == SourceType::Jobs && is_table && page.entry.source.fetched.is_some()
}

/// The lines above a fetched board's table that count its roles.
fn counts(page: &Reading) -> Vec<Draft> {
    let is_count =
        |line: &str| !line.contains('|') && line.has("job board on|has the most open roles in");
    let lines =
        page.entry.document.blocks.iter().filter(|_| is_board(page)).map(|block| block.span);
    let draft = |span: Span| {
        Draft::new(Topic::HiringFocusAreas, span.of(page.text), page.evidence(span))
            .dated(page.date)
    };
    lines.filter(|span| is_count(span.of(page.text))).map(draft).collect()
}

fn on_page(corpus: &Corpus, page: &Reading) -> Vec<Draft> {
    let mut functions = Vec::from(FUNCTIONS.map(|(name, _)| (name, Vec::new())));
    for (title, span) in roles(corpus, page) {
        if let Some(index) = FUNCTIONS.iter().position(|(_, words)| title.until(",").has(words)) {
            functions[index].1.push((title, span));
        }
    }
    functions.retain(|(_, roles)| roles.len() >= MIN_ROLES);
    functions.sort_by_key(|(_, roles)| std::cmp::Reverse(roles.len()));
    let draft = |(function, mut roles): (&str, Vec<(String, Span)>)| {
        roles.sort_by_key(|(title, _)| title.len());
        roles.dedup_by_key(|(title, _)| title.split(',').next().map(str::to_owned));
        roles.truncate(2);
        let titles: Vec<String> = roles.iter().map(|(title, _)| format!("“{title}”")).collect();
        let (name, when, titles) = (corpus.name(), as_of(page.date), list(&titles));
        let text =
            format!("{name} was hiring in {function}{when}, with open roles such as {titles}.");
        let evidence = roles.iter().map(|(_, span)| page.evidence(*span)).collect();
        Draft::citing(Topic::HiringFocusAreas, text, evidence).dated(page.date)
    };
    functions.into_iter().take(FUNCTIONS_SHOWN).map(draft).collect()
}

fn roles(corpus: &Corpus, page: &Reading) -> Vec<(String, Span)> {
    let is_role = |title: &str| {
        let is_noun = |word: &str| word.starts_with(char::is_uppercase) && word.has(ROLES);
        let is_plain = title.len() < 70 && !title.contains(['.', '!', '?', ':', '|']);
        is_plain && title.starts_with(char::is_uppercase) && title.split(' ').any(is_noun)
    };
    let records = Vec::from_iter(records::records(page));
    let ours = records.iter().filter(|record| {
        let firm = record.get(&["company", "companyname", "employer"]);
        firm.map_or(page.own, |firm| corpus.is(&firm.value))
    });
    let listed = ours
        .filter_map(|record| record.get(&["title", "jobtitle", "role", "position", "text"]))
        .map(|item| (item.value.as_str(), item.span));
    let blocks = page.entry.document.blocks.iter().filter(|_| page.own);
    let all = listed.chain(blocks.map(|block| (block.span.of(page.text), block.span)));
    all.filter(|(title, _)| is_role(title)).map(|(title, span)| (tidy(title), span)).collect()
}
