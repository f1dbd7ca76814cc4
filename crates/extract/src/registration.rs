//! What the SEC's record of a filer says of its industry and address. It names no officers.

use briefwire_domain::{Span, Topic};

use crate::draft::{Draft, title_case};
use crate::places::Place;
use crate::reading::{Corpus, Reading};
use crate::tree::{self, Node};

fn record<'a>(corpus: &'a Corpus<'a>) -> Option<(&'a Reading<'a>, Node)> {
    corpus.documents.iter().find_map(|document| {
        let is_record =
            document.entry.is_sec_record() && document.opening(3000).contains("\"name\"");
        let root = is_record.then(|| tree::trees(&document.entry.document))?.into_iter().next()?;
        corpus.is(&root.scalar(&["name"])?.value).then_some((document, root))
    })
}

/// Only where no annual report says better what the company does.
pub(crate) fn industry(corpus: &Corpus) -> Option<Draft> {
    corpus.documents.iter().all(|document| !document.is_annual_report).then_some(())?;
    let (document, root) = record(corpus)?;
    let industry = root.scalar(&["sicdescription"])?;
    let text = format!("{}’s industry at the SEC is “{}”.", corpus.name(), industry.value);
    Some(Draft::new(Topic::CompanyProfile, text, document.evidence(industry.span)))
}

pub(crate) fn address<'a>(corpus: &'a Corpus<'a>) -> Option<(&'a Reading<'a>, Place, Span)> {
    let (document, root) = record(corpus)?;
    let address = root.child(&["addresses"])?.child(&["business"])?;
    let (town, region) =
        (address.scalar(&["city"])?, address.scalar(&["stateorcountrydescription"])?);
    let name = format!("{}, {}", title_case(&town.value), region.value);
    Some((document, Place { name, has_region: true }, address.span))
}
