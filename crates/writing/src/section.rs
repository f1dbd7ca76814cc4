//! One section as it is put together. Whatever is empty is left out, with its heading.

use briefwire_domain::{
    Claim, ClaimId, Line, Lines, Paragraph, Part, Point, Rating, SectionId, Sentence, SentenceKind,
    argument, markdown, records, scales, spoken,
};
use briefwire_protocol::WRITER;
use serde::Serialize;

use crate::wording::{blank, capitalised, stopped};

scales! {
    BlockType { Paragraph, BulletList, NumberedList, Quote, Callout, DataTable, FrameworkReference, CrossReference }
}

records! {
    pub struct ReportSection {
        pub section_id: SectionId,
        pub title: String,
        pub content: Vec<ContentBlock>,
        pub key_insight: Option<Point>,
        pub confidence_note: String,
    }

    pub struct ContentBlock {
        pub block_type: BlockType,
        /// Markdown, with `[n]` citing the source `s<n>`.
        pub content: String,
        pub source_agent: String,
        pub emphasis: bool,
    }
}

argument!(ReportSection: key_insight);

pub struct SectionBuilder {
    pub id: SectionId,
    pub key_insight: Option<Point>,
    pub confidence_note: String,
    /// The task whose work is being added.
    pub agent: &'static str,
    blocks: Vec<(BlockType, &'static str, Part)>,
    /// It is printed once something stands under it.
    heading: Option<String>,
}

/// A judgement in a table's cell.
pub fn judged(text: &str, claims: &[ClaimId]) -> Sentence {
    match text.trim() {
        "" => blank(),
        text => Sentence::new(SentenceKind::Inference, text, claims.to_vec()),
    }
}

/// A judgement among others in a paragraph.
pub fn inference(text: &str, claims: &[ClaimId]) -> Sentence {
    judged(&stopped(text), claims)
}

/// The texts that are not empty, after a plain lead.
pub fn after(lead: &str, texts: &[String], claims: &[ClaimId]) -> Vec<Sentence> {
    let texts: Vec<_> = texts
        .iter()
        .filter(|text| !text.trim().is_empty())
        .map(|text| inference(text, claims))
        .collect();
    (!texts.is_empty()).then(|| Sentence::note(lead)).into_iter().chain(texts).collect()
}

pub fn rated(value: &impl Serialize) -> Sentence {
    Sentence::note(capitalised(&spoken(value)).replace("Ip", "Intellectual property"))
}

pub fn label(text: &str) -> Sentence {
    Sentence::note(stopped(text)).strong()
}

pub fn yes_or_no(holds: bool) -> Sentence {
    Sentence::note(if holds { "Yes" } else { "No" })
}

impl SectionBuilder {
    pub fn new(id: SectionId) -> Self {
        Self {
            id,
            key_insight: None,
            confidence_note: String::new(),
            agent: WRITER.slug,
            blocks: Vec::new(),
            heading: None,
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.heading = Some(text.to_owned());
    }

    /// Forgets a heading that nothing came under.
    pub fn no_heading(&mut self) {
        self.heading = None;
    }

    /// Says this if nothing has come under the last heading.
    pub fn or_else(&mut self, text: &str) {
        if self.heading.is_some() {
            self.note(text);
        }
    }

    pub fn add(&mut self, kind: BlockType, part: Part) {
        if part.sentences().is_empty() {
            return;
        }
        let heading = self.heading.take().map(|text| Part::Heading { text });
        self.blocks
            .extend(heading.map(|heading| (BlockType::FrameworkReference, self.agent, heading)));
        self.blocks.push((kind, self.agent, part));
    }

    /// Paragraphs and lists that are ready, under a heading.
    pub fn under(&mut self, heading: &str, parts: impl IntoIterator<Item = Part>) {
        self.heading(heading);
        for part in parts {
            let is_list = matches!(part, Part::List { .. });
            self.add(if is_list { BlockType::BulletList } else { BlockType::Paragraph }, part);
        }
    }

    pub fn paragraph(&mut self, sentences: impl IntoIterator<Item = Sentence>) {
        self.add(BlockType::Paragraph, Part::paragraph(sentences.into_iter().collect()));
    }

    pub fn callout(&mut self, sentences: impl IntoIterator<Item = Sentence>) {
        self.add(BlockType::Callout, Part::paragraph(sentences.into_iter().collect()));
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.paragraph([Sentence::note(text)]);
    }

    pub fn prose(&mut self, paragraphs: &[Lines]) {
        paragraphs
            .iter()
            .for_each(|lines| self.paragraph(lines.sentences.iter().map(Line::sentence)));
    }

    pub fn list(&mut self, ordered: bool, items: impl IntoIterator<Item = Vec<Sentence>>) {
        let items = items.into_iter().map(|sentences| Paragraph { sentences }).collect();
        let kind = if ordered { BlockType::NumberedList } else { BlockType::BulletList };
        self.add(kind, Part::List { ordered, items });
    }

    pub fn table<const N: usize>(
        &mut self,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [Sentence; N]>,
    ) {
        self.grid(columns, rows.into_iter().map(Vec::from).collect());
    }

    /// A table whose columns come from the data.
    pub fn grid<'a>(
        &mut self,
        columns: impl IntoIterator<Item = &'a str>,
        rows: Vec<Vec<Sentence>>,
    ) {
        let columns = columns.into_iter().map(str::to_owned).collect();
        self.add(BlockType::DataTable, Part::Table { columns, rows });
    }

    /// One paragraph, after a bold lead.
    pub fn points<'a>(&mut self, lead: &str, points: impl IntoIterator<Item = &'a Point>) {
        let sentences: Vec<_> =
            points.into_iter().map(|point| inference(&point.text, &point.claims)).collect();
        if !sentences.is_empty() {
            self.paragraph([label(lead)].into_iter().chain(sentences));
        }
    }

    pub fn bullets(&mut self, heading: &str, ordered: bool, points: &[Point]) {
        self.heading(heading);
        self.list(ordered, points.iter().map(|point| vec![inference(&point.text, &point.claims)]));
        self.no_heading();
    }

    pub fn rating<T: Serialize>(&mut self, what: &str, rating: Option<&Rating<T>>) {
        if let Some(Rating { claims, reason, value }) = rating {
            self.paragraph([
                label(&format!("{what}: {}", spoken(value))),
                inference(reason, claims),
            ]);
        }
    }

    pub fn parts(&self) -> Vec<Part> {
        let note = Some(&self.confidence_note).filter(|note| !note.is_empty());
        let note = note.map(|note| Part::paragraph(vec![Sentence::note(note)]));
        self.blocks.iter().map(|(.., part)| part.clone()).chain(note).collect()
    }

    /// The claims of each statement. The cells of a row are one statement.
    pub fn citations(&self) -> Vec<Vec<ClaimId>> {
        let sentences = self.blocks.iter().flat_map(|(.., part)| part.sentences());
        let mut cited: Vec<_> =
            sentences.map(|it| it.claims.clone()).filter(|ids| !ids.is_empty()).collect();
        cited.dedup();
        cited
    }

    pub fn into_section(self, claims: &[Claim]) -> ReportSection {
        let block = |(block_type, agent, part): (BlockType, &str, Part)| ContentBlock {
            block_type,
            content: markdown::render(&[part], claims),
            source_agent: agent.to_owned(),
            emphasis: block_type == BlockType::Callout,
        };
        ReportSection {
            section_id: self.id,
            title: self.id.title().to_owned(),
            content: self.blocks.into_iter().map(block).collect(),
            key_insight: self.key_insight,
            confidence_note: self.confidence_note,
        }
    }
}
