//! Kinds of document that their wording or shape gives away.

use briefwire_schemas::{BlockKind, Document, Format, SourceType};

use super::{Stated, dates};
use crate::line::head;

fn of_type(source_type: SourceType) -> Stated {
    Stated { source_type: Some(source_type), ..Stated::default() }
}

fn short_lines(text: &str, bytes: usize) -> impl Iterator<Item = &str> + Clone {
    head(text, bytes).lines().filter(|line| (1..200).contains(&line.len()))
}

pub fn transcript(text: &str, title: &str) -> Option<Stated> {
    let names_call = pattern!(r"(?i-u)\b(?:earnings|conference|results) call\b|\btranscript\b");
    let opening = || short_lines(text, 1500);
    let turns =
        pattern!(r"(?m)^(?:speaker: )?(?:Operator|OPERATOR)(?::|$)").find_iter(text).count();
    let lists_speakers =
        pattern!(r"(?im)^(?:company|call|corporate) participants:?$|^prepared remarks:?$")
            .is_match(text);
    let is_titled = std::iter::once(title)
        .chain(opening().take(2))
        .any(|line| pattern!(r"(?i)call transcript").is_match(line));
    let is_named = names_call.is_match(title) || names_call.is_match(head(text, 4000));
    if !(turns > 2 || is_titled || is_named && (turns > 0 || lists_speakers)) {
        return None;
    }
    // The day on which the page was saved is not the day of the call.
    let is_about_saving = pattern!(r"(?i)scrape|fetch|retriev|access|download|saved|updated|ended");
    let heading = opening().filter(|line| {
        names_call.is_match(line)
            && !line.contains(": ")
            && !line.contains("://")
            && !line.ends_with('.')
    });
    Some(Stated {
        title: heading.take(2).max_by_key(|line| line.len()).map(|line| {
            pattern!(r",? [0-9]{1,2}:[0-9]{2} ?[AaPp].*$").replace(line, "").into_owned()
        }),
        published: opening()
            .filter(|line| !is_about_saving.is_match(line) && !line.contains("://"))
            .find_map(dates::first),
        ..of_type(SourceType::Transcript)
    })
}

pub fn press_release(text: &str) -> Option<Stated> {
    let opening = head(text, 5000);
    let announces = pattern!(
        r"(?i-u)\btoday,? (?:announce|report|release|unveil|introduce|launch)(?:e?[ds])|\b(?:announced|reported) today\b"
    );
    let wire = pattern!(
        r"(?i)/PRNewswire|\(BUSINESS WIRE\)|\(GLOBE NEWSWIRE\)|(?m:^for immediate release)"
    );
    let dateline = opening.lines().find_map(|line| {
        let found = pattern!(
            r"^(?:[A-Z][^0-9]{1,70})?[0-9]{1,2}[^0-9]{1,14}[0-9]{4}\)?\s*(?:[-–—/(:]|\. [A-Z])"
        )
        .find(line)?;
        let is_place =
            !pattern!(r"\b(?:ended|ending|on|of|at|since|from|to)\b").is_match(found.as_str());
        dates::first(found.as_str())
            .filter(|_| is_place && (announces.is_match(line) || wire.is_match(line)))
    });
    let is_labelled =
        pattern!(r"(?im)^(?:press|news|media) release$|^exhibit 99").is_match(head(text, 600));
    let has_ticker = |line: &str| {
        pattern!(r"(?i)\((?:NYSE|NASDAQ)[A-Z ]*:").is_match(line) && announces.is_match(line)
    };
    if dateline.is_none()
        && !wire.is_match(opening)
        && !is_labelled
        && !opening.lines().any(has_ticker)
    {
        return None;
    }
    let is_headline = pattern!(
        r"(?i-u)\b(?:announces|reports|delivers|launches|appoints|names|to acquire|results)\b"
    );
    Some(Stated {
        title: short_lines(text, 1500)
            .find(|line| is_headline.is_match(line) && !line.ends_with('.'))
            .map(str::to_owned),
        published: dateline.or_else(|| {
            short_lines(text, 600).filter(|line| line.len() < 22).find_map(dates::first)
        }),
        ..of_type(SourceType::PressRelease)
    })
}

/// Reviews, jobs or plain data, by the names of the columns or keys.
pub fn records(document: &Document) -> Option<Stated> {
    let text = &document.text;
    let is_raw = |kind: &BlockKind| matches!(kind, BlockKind::Json | BlockKind::Yaml);
    let header = document.blocks.iter().find_map(|block| match &block.kind {
        BlockKind::Table(table) => table.rows.get(..table.header_rows.max(1)),
        _ => None,
    });
    let names: Vec<&str> = match document.format {
        Format::Csv | Format::Xlsx => {
            let rows = header.unwrap_or_default().iter().rev();
            rows.flat_map(|row| &row.cells).map(|cell| cell.span.of(text)).collect()
        }
        Format::Json | Format::Yaml if document.blocks.iter().any(|block| is_raw(&block.kind)) => {
            pattern!(r#"[A-Za-z_]+"?:"#)
                .find_iter(head(text, 3000))
                .map(|key| key.as_str())
                .collect()
        }
        _ => return None,
    };
    let has = |words: &regex::Regex| names.iter().any(|name| words.is_match(name));
    let (source_type, what) = if has(pattern!(r"(?i)rating|stars|score"))
        && has(pattern!(r"(?i)(?:^|[^p])review|^pros\b|^cons\b|comment|feedback"))
    {
        (SourceType::Reviews, "Customer reviews")
    } else if has(pattern!(r"(?i)^jobs\b|job.?title|job.?id|employment.?type"))
        && has(pattern!(r"(?i)location"))
    {
        (SourceType::Jobs, "Job listings")
    } else if is_published_results(document) {
        return Some(of_type(SourceType::PressRelease));
    } else {
        (SourceType::Dataset, "Data")
    };
    let opens_with_table = matches!(document.blocks.first()?.kind, BlockKind::Table(_));
    let title = match source_type {
        SourceType::Dataset if opens_with_table => Some(format!(
            "{what}: {}",
            names.iter().take(4).copied().collect::<Vec<_>>().join(", ")
        )),
        SourceType::Dataset => None,
        _ => Some(what.to_owned()),
    };
    Some(Stated { title, ..of_type(source_type) })
}

/// A workbook of financial statements that a company issues to investors with its results.
fn is_published_results(document: &Document) -> bool {
    let lines = document.blocks.iter().filter(|block| !matches!(block.kind, BlockKind::Table(_)));
    let says = |words: &regex::Regex| {
        lines.clone().any(|block| words.is_match(block.span.of(&document.text)))
    };
    document.format == Format::Xlsx
        && says(pattern!(
            r"(?i-u)income statement|statements? of (?:income|operations|earnings)|balance sheet"
        ))
        && says(pattern!(r"(?i-u)investor relations|\bunaudited\b"))
        && !says(pattern!(r"(?i-u)\bconfidential\b|internal use|\bdraft\b|\bbudget\b"))
}

/// The kind of site that an address belongs to.
pub fn by_address(address: &str) -> Option<SourceType> {
    let address = url::Url::parse(address).ok()?;
    let (host, path) = (address.host_str()?, address.path());
    let kinds = [
        (
            SourceType::Encyclopedia,
            pattern!(r"(?:^|\.)(?:wikipedia\.org|britannica\.com)/|/(?:definition|encyclopedia)/"),
        ),
        (
            SourceType::Reviews,
            pattern!(
                r"(?:^|\.)(?:g2|capterra|trustpilot|trustradius|glassdoor|getapp|softwareadvice|alternativeto|yelp)\.[a-z.]+/|/reviews/?$"
            ),
        ),
        (
            SourceType::Community,
            pattern!(
                r"^(?:forums?|community|discuss)\.|(?:^|\.)(?:reddit|news\.ycombinator|stackoverflow|stackexchange|quora)\.com/|/(?:forums?|threads)/"
            ),
        ),
        (
            SourceType::Jobs,
            pattern!(
                r"^(?:jobs|careers)\.|(?:greenhouse\.io|lever\.co|ashbyhq\.com|myworkdayjobs\.com)/|^[^/]+(?:/[a-z-]{2,7})?/(?:careers?|jobs)(?:/|$)"
            ),
        ),
    ];
    let place = format!("{host}{path}");
    kinds.into_iter().find(|(_, sign)| sign.is_match(&place)).map(|(kind, _)| kind)
}

pub fn by_wording(document: &Document, title: &str) -> Option<Stated> {
    let text = &document.text;
    let wiki_sections = pattern!(r"(?m)^(?:See also|References|External links|Further reading)$")
        .find_iter(text)
        .count();
    // Wiki markup's `== History ==` reads as a second-level heading.
    let has_wiki_headings = document.format == Format::Text
        && pattern!(r"(?m)^History$").is_match(text)
        && document.blocks.iter().any(|block| block.kind == BlockKind::Heading { level: 2 });
    let defines_subject = || {
        pattern!(r"^([^\n(]{2,80}?),? (?:\([^\n]{0,200}?\) )?(?:is|was) an? ")
            .captures(text)?
            .get(1)
    };
    if head(text, 3000).contains("From Wikipedia, the free encyclopedia")
        || title.ends_with("- Wikipedia")
    {
        return Some(of_type(SourceType::Encyclopedia));
    }
    if let Some(subject) =
        defines_subject().filter(|_| wiki_sections + usize::from(has_wiki_headings) > 1)
    {
        let title = format!("{} (encyclopedia article)", subject.as_str());
        return Some(Stated { title: Some(title), ..of_type(SourceType::Encyclopedia) });
    }
    if pattern!(r"(?i)^(?:hacker news|lobsters|slashdot)\b|\| hacker news$|\br/[a-z]+|\bforums?$")
        .is_match(title)
    {
        // A front page is of one day if its headings name one.
        let headings = document
            .blocks
            .iter()
            .take(5)
            .filter(|block| matches!(block.kind, BlockKind::Heading { .. }));
        let published = headings.filter_map(|block| dates::first(block.span.of(text))).next();
        let title = published.map(|day| format!("{title}, {}", dates::words(day)));
        return Some(Stated { title, published, ..of_type(SourceType::Community) });
    }
    if pattern!(
        r"(?i)^(?:careers|jobs|open (?:roles|positions))(?: at | [|–-] |$)|(?:[|–-] |^\S+ )careers$"
    )
    .is_match(title)
    {
        return Some(of_type(SourceType::Jobs));
    }
    pattern!(r"(?im)^(?:(?:strictly |company )?confidential|(?:for )?internal(?: use)?(?: only)?|internal memo(?:randum)?)(?:$|[.:]| [-–—])")
        .is_match(head(text, 600))
        .then(|| of_type(SourceType::Internal))
}
