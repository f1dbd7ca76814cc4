//! `brief.html`: one file with no script and no outside loads. The template escapes all text.

mod notes;

use briefwire_schemas::markdown::{Marked, mark, mark_table, one_line};
use briefwire_schemas::{Brief, Claim, Part, SectionId, Sentence};
use minijinja::{Environment, Value, context};

use self::notes::Notes;
use crate::outline::{self, Appendix, Reference};

pub fn render(brief: &Brief) -> Result<String, minijinja::Error> {
    let mut page = Page { claims: &brief.draft.claims, notes: Notes::default() };
    let sections = list(
        outline::body(brief).iter().map(|body| page.section(body.id, &body.title, &body.parts)),
    );
    let Appendix { references, parts } = outline::appendix(brief);
    let appendix = page.section(SectionId::Appendix, SectionId::Appendix.title(), &parts);

    let mut templates = Environment::new();
    // The names' endings turn escaping on for the page and leave it off for the style sheet.
    templates.add_template("brief.html", include_str!("../templates/brief.html"))?;
    templates.add_template("brief.css", include_str!("../templates/brief.css"))?;
    templates.get_template("brief.html")?.render(context! {
        company => one_line(&brief.company),
        head => list(outline::head(brief)),
        caveats => list(brief.caveats.iter().map(|caveat| one_line(caveat))),
        sections,
        appendix,
        sources_title => outline::SOURCES,
        sources => list(references.iter().map(reference)),
        notes => page.notes.into_value(&references),
        run => brief.run_id.as_str(),
    })
}

struct Page<'a> {
    claims: &'a [Claim],
    notes: Notes<'a>,
}

impl<'a> Page<'a> {
    fn section(&mut self, id: SectionId, title: &str, parts: &[Part]) -> Value {
        context! {
            id => serde_json::json!(id).as_str(),
            title => one_line(title),
            parts => list(parts.iter().map(|part| self.part(part))),
        }
    }

    fn part(&mut self, part: &Part) -> Value {
        match part {
            Part::Heading { text } => context! { kind => "heading", text => one_line(text) },
            Part::Paragraph(paragraph) => {
                context! { kind => "paragraph", sentences => self.paragraph(&paragraph.sentences) }
            }
            Part::List { ordered, items } => context! {
                kind => if *ordered { "ol" } else { "ul" },
                entries => list(items.iter().map(|item| self.paragraph(&item.sentences))),
            },
            Part::Table { columns, rows } => {
                let table = mark_table(columns, rows, self.claims);
                context! {
                    kind => "table",
                    header => self.line(&table.header),
                    rows => list(table.rows.iter().map(|row| self.line(row))),
                    figures => list((0..columns.len()).map(|column| holds_figures(rows, column))),
                }
            }
        }
    }

    fn paragraph(&mut self, sentences: &[Sentence]) -> Value {
        self.line(&mark(sentences, self.claims))
    }

    fn line(&mut self, line: &[Marked<'a>]) -> Value {
        list(line.iter().map(|Marked { text, strong, marks, stop }| {
            let citations = marks.sources.iter().map(|&number| {
                context! { number, note => self.notes.add(number, &marks.claims) }
            });
            context! {
                text => text.as_str(),
                strong => *strong,
                label => marks.label,
                citations => list(citations),
                stop => *stop,
            }
        }))
    }
}

/// Such a column is set flush right. The first names the rows, whatever it holds.
fn holds_figures(rows: &[Vec<Sentence>], column: usize) -> bool {
    let cells = || rows.iter().filter_map(|row| row.get(column)).map(|cell| &cell.text);
    let figures = cells().filter(|text| text.contains(|c: char| c.is_ascii_digit())).count();
    column > 0 && 2 * figures >= rows.len() && cells().all(|text| text.chars().count() <= 20)
}

fn reference(source: &Reference) -> Value {
    context! {
        number => source.number,
        title => source.title.as_str(),
        description => source.description.as_str(),
        name => source.name.as_deref(),
        link => source.link.as_ref().map(url::Url::as_str),
        text_path => source.text_path.as_str(),
    }
}

fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::from(items.into_iter().map(Into::into).collect::<Vec<Value>>())
}
