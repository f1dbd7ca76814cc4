//! Reported figures. Tags, statements and plain sentences propose them, and the best witness of
//! each is stated. Start with [`statements`] and [`vocabulary::MEASURES`].

mod columns;
mod company_facts;
mod found;
mod guidance;
mod labelled;
mod local_currency;
mod phrase;
mod reporting;
mod segments;
mod selection;
mod sentences;
mod source;
mod statements;
mod tags;
mod vocabulary;

use briefwire_evidence::Entry;
use briefwire_schemas::{Field, Format, SourceType, Topic};

use self::found::Found;
pub(crate) use self::reporting::settle;
use self::source::FigureSource;
use crate::draft::Draft;
use crate::reading::Corpus;

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let (mut all, mut unclear) = (labelled::read(corpus), Vec::new());
    for document in &corpus.documents {
        let source = FigureSource::new(corpus, document);
        all.extend(company_facts::read(&source));
        let has_tables = source.is_own || source.is_data || document.about;
        let grids = if has_tables {
            briefwire_tables::grids(source.text, &source.entry.document.blocks)
        } else {
            Vec::new()
        };
        let mut statements = statements::read(&source, &grids);
        if source.is_own {
            tags::apply(&source, &grids, &mut statements);
        }
        all.extend(segments::read(&source, &grids, &statements));
        let has_results = statements.found.iter().any(is_result);
        // A filing's text discusses each segment in the words that it uses for the whole.
        let is_discussion =
            document.kind == SourceType::Filing && (has_results || source.text.len() > 60_000);
        if !is_discussion && (source.is_own || document.kind != SourceType::Transcript) {
            all.extend(sentences::read(corpus, &source));
        }
        if let Some((why, row)) =
            statements.unclear.filter(|_| !has_results && (source.is_own || source.is_data))
        {
            let text = why.sentence(row.of(source.text));
            unclear.push((
                document.entry.source.id.clone(),
                Draft::new(Topic::Revenue, text, document.evidence(row)),
            ));
        }
        all.extend(statements.found);
    }
    let selected = selection::select(corpus, all);
    unclear.retain(|(source, _)| {
        !selected.iter().any(|found| {
            is_result(found)
                && (found.source == *source || found.witness <= found::Witness::Registry)
        })
    });
    let draft = |found: &Found| {
        found.draft(corpus.documents.iter().find(|it| it.entry.source.id == found.source)?)
    };
    let quoted = unclear.into_iter().map(|(_, draft)| draft);
    selected.iter().filter_map(draft).chain(quoted).chain(guidance::drafts(corpus)).collect()
}

fn is_result(found: &Found) -> bool {
    matches!(found.figure.measure, Field::Revenue | Field::NetIncome)
}

/// A workbook or a file of figures that was given.
fn is_data(entry: &Entry) -> bool {
    matches!(entry.document.format, Format::Csv | Format::Xlsx)
        && !entry.source.our_company
        && !matches!(entry.source.source_type, SourceType::Reviews | SourceType::Jobs)
}
