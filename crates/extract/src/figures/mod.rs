//! Reported figures. Tags, statements and plain sentences propose them, and the best source of
//! each is stated. Start with [`statements`] and [`vocabulary::MEASURES`].

mod columns;
mod company_facts;
mod found;
mod guidance;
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

use briefwire_domain::{SourceType, Topic};

use self::found::Origin;
pub(crate) use self::reporting::settle;
use self::source::FigureSource;
use crate::draft::Draft;
use crate::reading::Corpus;
use crate::records;

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let labelled = records::labelled(corpus);
    let (mut all, mut unclear) =
        (Vec::from_iter(labelled.iter().filter_map(sentences::in_infobox)), Vec::new());
    for document in &corpus.documents {
        let source = FigureSource::new(corpus, document);
        all.extend(company_facts::read(corpus, document).into_iter().flatten());
        let is_read = source.is_data || document.about;
        let blocks = if is_read { &document.entry.document.blocks[..] } else { &[] };
        let grids = briefwire_tables::grids(source.text, blocks, document.order);
        let mut statements = statements::read(&source, &grids);
        if document.own {
            tags::apply(&source, &grids, &mut statements);
        }
        all.extend(segments::read(&source, &grids, &statements));
        let has_results = statements.found.iter().any(|it| it.is_result());
        // A filing's text discusses each segment in the words that it uses for the whole.
        let is_discussion =
            document.kind == SourceType::Filing && (has_results || source.text.len() > 60_000);
        if !is_discussion && (document.own || document.kind != SourceType::Transcript) {
            all.extend(sentences::read(corpus, document));
        }
        let is_wanted = !has_results && (document.own || source.is_data);
        unclear.extend(statements.unclear.filter(|_| is_wanted).map(|row| (document, row)));
        all.extend(statements.found);
    }
    let selected = selection::select(all);
    let results = || selected.iter().filter(|it| it.is_result());
    unclear.retain(|(document, _)| {
        !results().any(|it| it.is_from(document) || it.origin <= Origin::Registry)
    });
    let quoted = unclear.into_iter().map(|(document, (why, row))| {
        Draft::new(Topic::Revenue, why.sentence(row.of(document.text)), document.evidence(row))
    });
    let stated = selected.iter().filter_map(|it| it.draft());
    stated.chain(quoted).chain(guidance::drafts(corpus)).collect()
}
