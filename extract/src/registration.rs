//! What the SEC's record of a filer says of its industry. It names no officers.

use briefwire_schemas::Topic;

use crate::draft::Draft;
use crate::reading::{Corpus, Reading};
use crate::{records, tree};

/// Only where no annual report says better what the company does.
pub(crate) fn industry(corpus: &Corpus) -> Option<Draft> {
    if corpus.documents.iter().any(|document| document.is_annual_report) {
        return None;
    }
    let industry = |document: &Reading| {
        let is_record =
            records::is_registry(document) && document.opening(3000).contains("\"sicDescription\"");
        let root = is_record.then(|| tree::trees(&document.entry.document))?.into_iter().next()?;
        root.scalar(&["name"]).filter(|name| corpus.is(&name.value))?;
        let industry = root.scalar(&["sicdescription"])?;
        let text = format!("{}’s industry at the SEC is “{}”.", corpus.name(), industry.value);
        Some(Draft::new(Topic::CompanyProfile, text, document.evidence(industry.span)))
    };
    corpus.documents.iter().find_map(industry)
}
