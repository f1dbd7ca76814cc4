//! Who is speaking at a place in a transcript.

use briefwire_schemas::Span;
use briefwire_text::prose::{after, before, line_around, lines_before, span_of, within};

/// The name, with its title, that opens the turn in which `span` stands.
pub(crate) fn speaker(text: &str, span: Span) -> Option<Span> {
    const NAME: &str =
        r"(?:Operator|\p{Lu}[\pL.'’-]*(?: (?:\p{Lu}[\pL.'’-]*|van|von|de|der)){1,3})";
    let labelled = pattern!(r"^({NAME}(?: (?:--|[-–—]) [^:.]{{2,80}}| \([^)]{{2,80}}\))?)(?::|$)");
    let is_title = pattern!(
        r"\b(?:Officer|President|Chief|Chair|Chairman|CEO|CFO|COO|CTO|[ES]?VP|Analyst|Director|Head|Relations|Founder|Research|Partner|Managing|Session|Participants|Remarks)\b"
    );
    let own = line_around(text, span, 20_000);
    let mut title: Option<Span> = None;
    for line in [own].into_iter().chain(lines_before(text, own.0, 30_000)) {
        let written = line.of(text);
        let name = labelled.captures(after(written, 0, 200)).and_then(|found| found.get(1));
        let name = name.filter(|name| {
            let person = name.as_str().split(['-', '–', '—', '(']).next().unwrap_or_default();
            !is_title.is_match(person) && !written.ends_with('.')
                || written.len() > name.end() + 1 && !is_title.is_match(person)
        });
        if let Some(name) = name {
            let name = within(line, span_of(name));
            return Some(Span(
                name.0,
                title.filter(|title| title.0 <= name.1 + 2).map_or(name.1, |title| title.1),
            ));
        }
        title = (written.len() <= 100 && is_title.is_match(written)).then_some(line);
    }
    None
}

/// The line of the list of participants that gives the title of the speaker at `name`.
pub(crate) fn introduction(text: &str, name: Span) -> Option<Span> {
    let listed = |(at, _): (usize, &str)| {
        let line = line_around(text, Span(at, at), 200);
        let rest = line.of(text).strip_prefix(name.of(text))?;
        (pattern!(r"^(?: [-–—]+|,) \p{{Lu}}.{{1,90}}$").is_match(rest) && line.0 != name.0)
            .then_some(line)
    };
    after(text, 0, 3_000).match_indices(name.of(text)).find_map(listed)
}

/// The name in the words that open a turn, without its title.
pub(crate) fn name_in(turn: &str) -> &str {
    pattern!(r"\n|,| [-–—(]").split(turn).next().unwrap_or(turn).trim()
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Outsider {
    Analyst,
    /// What the transcript's publisher, or its machine, put before the call.
    Summary,
}

/// Who the words at `span` are from, if not from the company.
pub(crate) fn outsider(text: &str, span: Span) -> Option<Outsider> {
    let opening = pattern!(
        r"(?im)^(?:operator\b|(?:full )?(?:conference call )?transcript:?$|prepared remarks)"
    );
    let marked =
        pattern!(r"(?im)^(?:(?:ai |key |call )?(?:summary|takeaways)\b|powered by |ai-generated)");
    let head = after(text, 0, 20_000);
    let mark = marked.find(head).map(|mark| mark.end());
    let call = mark.and_then(|mark| opening.find_at(head, mark)).map(|call| call.start());
    // The operator also speaks later, so the summary must come before any turn of theirs.
    let is_front = |call: usize| !pattern!(r"(?m)^Operator\b").is_match(Span(0, call).of(text));
    if call.is_some_and(|call| span.0 < call && is_front(call)) {
        return Some(Outsider::Summary);
    }
    let turn = speaker(text, span)?;
    let name = name_in(turn.of(text));
    let titles = [Some(turn), introduction(text, turn)];
    let is_called_on = |(at, _): (usize, &str)| {
        pattern!(r"(?i)(?:line of|question (?:[a-z]+ ){{0,3}}from) $")
            .is_match(before(text, at, 48))
    };
    (titles.into_iter().flatten().any(|title| title.of(text).contains("Analyst"))
        || text.match_indices(name).any(is_called_on))
    .then_some(Outsider::Analyst)
}
