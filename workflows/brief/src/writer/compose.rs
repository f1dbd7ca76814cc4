//! The evidence-only writer. It prints figures and quotes words; it rates nothing and advises nothing.

mod checks;
mod comparison;
mod financial;
mod market;
mod product;
mod sentiment;
mod summary;
mod team;

use briefwire_domain::{ClaimId, Paragraph, Part, SectionId, Sentence};
use briefwire_writing::Prose;
use briefwire_writing::compose::{CHANGES, CHECKS, COMPARISON, Composer, changes, quotes};
use briefwire_writing::fact_base::FactBase;

use crate::writer::tables;

pub fn compose(fact_base: &FactBase) -> Prose {
    // The first page has first choice of claims.
    let mut composer = Composer::new(fact_base);
    Prose::from([
        (SectionId::ExecutiveSummary, summary::write(&mut composer)),
        (SectionId::Implications, implications(&mut composer)),
        (SectionId::Product, section(&mut composer, SectionId::Product, product::write)),
        (SectionId::Market, section(&mut composer, SectionId::Market, market::write)),
        (SectionId::Financial, section(&mut composer, SectionId::Financial, financial::write)),
        (SectionId::Team, section(&mut composer, SectionId::Team, team::write)),
        (SectionId::Sentiment, section(&mut composer, SectionId::Sentiment, sentiment::write)),
    ])
}

fn implications(composer: &mut Composer) -> Vec<Part> {
    let lists = [
        (CHANGES, changes::largest(composer)),
        (COMPARISON, comparison::items(composer.fact_base)),
        (CHECKS, checks::items(composer.fact_base)),
    ];
    let headed = |(heading, items): (&str, Vec<Vec<Sentence>>)| {
        let items = items.into_iter().map(|sentences| Paragraph { sentences }).collect();
        let ordered = heading == CHANGES;
        [Part::Heading { text: heading.to_owned() }, Part::List { ordered, items }]
    };
    lists.into_iter().filter(|(_, items)| !items.is_empty()).flat_map(headed).collect()
}

/// Whether this claim is among the largest changes, or is set against the reader's own figures.
pub fn is_prominent(fact_base: &FactBase, claim: &ClaimId) -> bool {
    let items = [changes::largest(&mut Composer::new(fact_base)), comparison::items(fact_base)];
    items.iter().flatten().flatten().any(|sentence| sentence.claims.contains(claim))
}

/// A paragraph under a bold label, if there is anything to say.
fn labelled(label: &str, mut body: Vec<Sentence>) -> Option<Part> {
    quotes::attribute_once(&mut body);
    let lead = (!body.is_empty()).then(|| Sentence::note(label).strong())?;
    Some(Part::paragraph([lead].into_iter().chain(body).collect()))
}

/// Its prose does not recite its tables.
fn section(
    composer: &mut Composer,
    id: SectionId,
    write: fn(&mut Composer) -> Vec<Option<Part>>,
) -> Vec<Part> {
    let tables = tables::of(id, composer.fact_base);
    composer
        .used
        .extend(tables.iter().flat_map(Part::sentences).flat_map(|cell| cell.claims.clone()));
    write(composer).into_iter().flatten().collect()
}
