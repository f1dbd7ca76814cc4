//! A reader's own sections, questions and comparison rows, written in Markdown.

use briefwire_domain::markdown::one_line;
use briefwire_domain::{SectionId, records};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const MAX_BYTES: usize = 20_000;
const MAX_CHARS: usize = 300;
const MAX_QUESTIONS: usize = 10;
const MAX_ROWS: usize = 40;
const COMPARISON: &[&str] =
    &["compare", "comparison", "comparison rows", "features", "feature matrix"];
const BATTLECARD: &[&str] = &["battlecard", "battlecard rows", "battle card"];

macro_rules! shipped {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../templates/", $name, ".md")))),+] };
}

records! {
    #[derive(Default)]
    pub struct Template {
        pub sections: Vec<OwnSection>,
        /// What each company is compared on.
        pub rows: Vec<Asked>,
        /// The rows of a battlecard that the team fills in.
        pub team_rows: Vec<String>,
        /// What the watchlist has found, for a model to say why each matters.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub changes: Vec<NotedChange>,
    }

    pub struct NotedChange {
        pub summary: String,
        /// Its new words, with the hash of their source's text.
        pub quote: String,
        pub sha256: String,
    }

    pub struct OwnSection {
        pub title: String,
        pub questions: Vec<Asked>,
    }

    /// A question, or a row of a comparison.
    pub struct Asked {
        pub text: String,
        /// Other words that a source may use for it.
        pub hints: Vec<String>,
    }
}

/// A heading with what is listed under it, each with its line.
struct Listing {
    line: usize,
    depth: usize,
    title: String,
    items: Vec<(usize, String)>,
}

impl Template {
    /// By name, each with its Markdown.
    pub const SHIPPED: [(&str, &str); 4] =
        shipped!["board-brief", "sales-battlecard", "due-diligence", "supplier-review"];

    /// `text` is Markdown, or the name of one that is shipped. The error is "cause; remedy".
    pub fn read(text: &str) -> Result<Self, String> {
        let named = Self::SHIPPED.iter().find(|it| it.0.eq_ignore_ascii_case(text.trim()));
        let text = named.map_or(text, |it| it.1).trim_start_matches('\u{feff}');
        if text.len() > MAX_BYTES {
            return Err(format!("it is over {MAX_BYTES} bytes; shorten it"));
        }
        let (listings, mut template) = (listings(&as_markdown(text))?, Self::default());
        for (at, listing) in listings.iter().enumerate() {
            let heads_others =
                listings.get(at + 1).is_some_and(|it| at == 0 || it.depth > listing.depth);
            if !(listing.items.is_empty() && heads_others) {
                template.add(listing)?;
            }
        }
        if template == Self::default() {
            let names = Self::SHIPPED.map(|it| it.0).join(", ");
            return Err(format!(
                "line 1: it has no heading with questions under it; write `## Title` and then `- Question?`, or name one of {names}"
            ));
        }
        Ok(template)
    }

    fn add(&mut self, Listing { line, title, items, .. }: &Listing) -> Result<(), String> {
        let name = title.trim_end_matches(':').to_lowercase();
        let (room, what) = match () {
            _ if COMPARISON.contains(&&*name) => (MAX_ROWS - self.rows.len(), "rows"),
            _ if BATTLECARD.contains(&&*name) => (MAX_QUESTIONS - self.team_rows.len(), "rows"),
            _ => (MAX_QUESTIONS, "questions"),
        };
        if items.is_empty() {
            return Err(format!(
                "line {line}: “{title}” has no {what}; list them under it, each after `- `"
            ));
        } else if let Some((line, _)) = items.get(room) {
            return Err(format!(
                "line {line}: there is room for only {room} {what} here; leave some out"
            ));
        }
        let asked = items.iter().map(|(_, text)| Asked::of(text));
        if COMPARISON.contains(&&*name) {
            self.rows.extend(asked);
        } else if BATTLECARD.contains(&&*name) {
            self.team_rows.extend(items.iter().map(|(_, text)| text.clone()));
        } else if self.sections.len() == SectionId::OWN.len() {
            let most = SectionId::OWN.len();
            return Err(format!("line {line}: a template may have {most} sections; join some"));
        } else {
            self.sections.push(OwnSection { title: title.clone(), questions: asked.collect() });
        }
        Ok(())
    }
}

impl Asked {
    /// Its hints stand in square brackets at its end.
    fn of(written: &str) -> Self {
        let parts = written.strip_suffix(']').and_then(|it| it.rsplit_once('['));
        let (text, hints) = parts.filter(|it| !it.0.trim().is_empty()).unwrap_or((written, ""));
        let hints = hints.split([',', ';']).map(str::trim).filter(|it| !it.is_empty());
        Self { text: text.trim().to_owned(), hints: hints.map(str::to_owned).collect() }
    }
}

/// Mends what people type for a heading or an item. Each line keeps its number.
fn as_markdown(text: &str) -> String {
    let (text, mut follows_a_question) = (text.replace("\r\n", "\n").replace('\u{a0}', " "), false);
    let mended = |line: &str| {
        let (line, unmarked) = (line.trim_end(), line.trim_start_matches('#').trim_end());
        let bold =
            line.strip_prefix("**").and_then(|it| it.trim_end_matches(':').strip_suffix("**"));
        let is_loose = follows_a_question && line.starts_with(char::is_alphabetic);
        follows_a_question = line.ends_with(['?', ']']) && !line.starts_with('#');
        match bold.filter(|it| !it.ends_with('?')) {
            Some(title) => format!("## {title}"),
            None if line.starts_with('#') => {
                format!("{} {unmarked}", &line[..line.len() - unmarked.len()])
            }
            None if is_loose && follows_a_question => format!("- {line}"),
            None => line.to_owned(),
        }
    };
    Vec::from_iter(text.split(['\n', '\r']).map(mended)).join("\n")
}

fn listings(text: &str) -> Result<Vec<Listing>, String> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    let (mut all, mut words, mut start, mut open_items) =
        (Vec::<Listing>::new(), String::new(), 0, 0);
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let line_of = |at: usize| 1 + text[..at].matches('\n').count();
        let (mut heading, was_in_item) = (None, open_items > 0);
        match event {
            Event::Text(part) | Event::Code(part) | Event::InlineHtml(part) => {
                start = if words.is_empty() { range.start } else { start };
                words += if part.starts_with("<!--") { "" } else { &part };
                continue;
            }
            Event::SoftBreak | Event::HardBreak if was_in_item => {
                words.push(' ');
                continue;
            }
            Event::Start(Tag::HtmlBlock)
                if text[range.clone()].trim_start().starts_with("<!--") =>
            {
                continue;
            }
            Event::Start(Tag::Table(_) | Tag::CodeBlock(_) | Tag::HtmlBlock) => {
                return Err(format!(
                    "line {}: a template takes no table, code or HTML; write a list, with `- ` at the start of each line",
                    line_of(range.start)
                ));
            }
            Event::End(TagEnd::Heading(level)) => heading = Some(level as usize),
            Event::Start(Tag::Item) => open_items += 1,
            Event::End(TagEnd::Item) => open_items -= 1,
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => {}
            _ => continue,
        }
        let (line, written) = (line_of(start), one_line(&std::mem::take(&mut words)));
        let bulleted = written.strip_prefix(['•', '–', '·']).map(str::trim);
        // Any other text is a note for whoever keeps the template.
        let is_listed =
            was_in_item || bulleted.is_some() || Asked::of(&written).text.ends_with('?');
        if !written.contains(char::is_alphanumeric) || (heading.is_none() && !is_listed) {
            continue;
        } else if written.chars().count() > MAX_CHARS {
            return Err(format!("line {line}: it is over {MAX_CHARS} characters; shorten it"));
        }
        match (heading, all.last_mut()) {
            (Some(depth), _) => {
                all.push(Listing { line, depth, title: written, items: Vec::new() })
            }
            (None, Some(last)) => last.items.push((line, bulleted.unwrap_or(&written).to_owned())),
            (None, None) => {
                return Err(format!(
                    "line {line}: it stands under no heading; put one above it, such as `## Ownership`"
                ));
            }
        }
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "# Ours\n\nA note.\n\n## Risk\n\n- Who sues it? [lawsuit, court]\n- Is <b> safe?\n\n## Compare\n\n- API\n\n## Battlecard\n\n- Traps\n";

    #[test]
    fn a_template_reads_the_same_however_it_is_typed() {
        let clean = Template::read(CLEAN).unwrap();
        assert_eq!(clean.sections[0].questions[0].hints, ["lawsuit", "court"]);
        let pasted =
            CLEAN.replace("## Risk", "##Risk").replace("- Is", "Is").replace("- API", "-\u{a0}API");
        assert_eq!(
            Template::read(&pasted.replace("## Battlecard", "**Battlecard**")).unwrap(),
            clean
        );
        assert_eq!(clean.sections[0].questions[1].text, "Is <b> safe?");
        assert_eq!(
            (clean.sections.len(), &*clean.rows[0].text, &*clean.team_rows[0]),
            (1, "API", "Traps")
        );
        for typed in [
            format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
            CLEAN.replace('\n', "\r"),
            CLEAN.replace("- ", "1. ").replace("Compare", "FEATURE MATRIX:"),
            CLEAN.replace("- ", "• ").replace("## ", "# "),
            CLEAN.replace("- ", "* [ ] ").replace("## Risk", "<!-- x -->\n\n**Risk**\n----"),
            CLEAN.replace("- Who", "Who").replace("- Is", "Is"),
            CLEAN.replace("- Is", "  - Is").replace("sues it", "sues\n  it"),
        ] {
            assert_eq!(Template::read(&typed), Ok(clean.clone()), "{typed}");
        }
        for (name, _) in Template::SHIPPED {
            assert!(!Template::read(name).unwrap().sections.is_empty());
        }
    }

    #[test]
    fn what_cannot_be_understood_is_refused_with_its_line() {
        for (text, says) in [
            ("\n- Who?\n".to_owned(), "line 2: it stands under no heading"),
            ("## A\n- Who?\n## B\nWords.\n".into(), "line 3: “B” has no questions"),
            ("## A\n\n| a |\n|---|\n".into(), "line 3: a template takes no table"),
            (format!("## A\n{}", "- Who?\n".repeat(11)), "line 12: there is room for only 10"),
            ("## A\n- Who?\n".repeat(13), "line 25: a template may have 12"),
            (format!("## A\n- {}", "a".repeat(301)), "line 2: it is over 300"),
            ("due diligence".into(), "or name one of board-brief"),
        ] {
            let error = Template::read(&text).unwrap_err();
            assert!(error.contains(says), "{error}");
        }
    }
}
