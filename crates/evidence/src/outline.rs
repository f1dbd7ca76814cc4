//! A document's shape: its sections, and where its financial statements stand.

use briefwire_domain::{BlockKind, Document, Span};
use briefwire_tables::{Grid, StatementKind, grids};
use briefwire_text::period::Order;
use briefwire_text::phrases::Words;

/// A longer heading is a paragraph in disguise.
const MAX_HEADING_BYTES: usize = 200;
/// A table with fewer lines is an extract, whatever its title.
const LEAST_STATEMENT_LINES: usize = 7;

#[derive(Debug, Default)]
pub struct Outline {
    /// In the document's order.
    pub sections: Vec<Section>,
    pub statements: Vec<Statement>,
}

#[derive(Debug, Clone, Copy)]
pub struct Section {
    pub heading: Span,
    /// From its heading to the next one that is not below it.
    pub span: Span,
    pub page: Option<u32>,
    /// The place of the section that it is a part of.
    pub parent: Option<usize>,
}

/// One of the company's own, whole.
#[derive(Debug, Clone, Copy)]
pub struct Statement {
    pub kind: StatementKind,
    pub title: Span,
    /// From its first amount to its last.
    pub span: Span,
}

impl Outline {
    pub fn of(document: &Document) -> Self {
        Self { sections: sections(document), statements: statements(document) }
    }

    /// The nearest first.
    pub fn headings_over(&self, span: Span) -> Vec<Span> {
        let nearest = self.sections.partition_point(|it| it.heading.1 <= span.0).checked_sub(1);
        let above = std::iter::successors(nearest, |place| self.sections[*place].parent);
        above.map(|place| self.sections[place].heading).collect()
    }
}

fn sections(document: &Document) -> Vec<Section> {
    let (mut sections, mut open) = (Vec::<Section>::new(), Vec::<(u8, usize)>::new());
    for block in document.blocks.iter().filter(|it| it.span.len() <= MAX_HEADING_BYTES) {
        let BlockKind::Heading { level } = block.kind else { continue };
        while let Some((_, ended)) = open.pop_if(|(above, _)| *above >= level) {
            sections[ended].span.1 = block.span.0;
        }
        let (span, parent) = (Span(block.span.0, document.text.len()), open.last().map(|it| it.1));
        open.push((level, sections.len()));
        sections.push(Section { heading: block.span, span, page: block.page, parent });
    }
    sections
}

fn statements(Document { text, blocks, .. }: &Document) -> Vec<Statement> {
    // Where a kind has several, those that are most surely the group's main one stand.
    let ranked = |grid: Grid| {
        let title = grid.caption.title.filter(|it| it.is_whole)?;
        let mut rows = grid.lines.iter().filter_map(|it| it.amounts.iter().flatten().next());
        let span = Span(rows.next()?.row.0, rows.next_back()?.row.1);
        let is_own =
            !grid.caption.heads_other_figures(text) && !grid.caption.heads_parent_alone(text);
        let rank = (!title.span.of(text).has("comprehensive"), title.is_consolidated);
        (is_own && grid.lines.len() >= LEAST_STATEMENT_LINES)
            .then_some((rank, Statement { kind: title.kind, title: title.span, span }))
    };
    let found =
        Vec::from_iter(grids(text, blocks, Order::default()).into_iter().filter_map(ranked));
    let is_best = |(rank, statement): &&(_, Statement)| {
        found.iter().all(|(other, it)| it.kind != statement.kind || other <= rank)
    };
    found.iter().filter(is_best).map(|(_, statement)| *statement).collect()
}
