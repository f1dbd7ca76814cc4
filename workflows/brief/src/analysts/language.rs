//! Documents in another language, which the rules cannot read.

use briefwire_domain::not_found::NOT_ENGLISH;
use briefwire_domain::{Area, BlockKind, Document, Gap, SectionId};
use briefwire_text::prose;

use crate::analysts::area_findings::AreaFindings;

/// These make up a tenth or more of English prose, and are rare in any other language.
const COMMON: [&str; 10] = ["the", "and", "of", "to", "is", "for", "with", "that", "our", "was"];
const LEAST_PERCENT: usize = 2;
/// Shorter paragraphs are captions and menus, which have few such words in English too.
const SHORTEST_PARAGRAPH: usize = 80;
const LEAST_LETTERS: usize = 150;
const MOST_PARAGRAPHS: usize = 500;

/// One analyst reports them, as they are the same for all.
pub fn gaps(record: &AreaFindings) -> Vec<Gap> {
    let given = record.library.entries().iter().filter(|entry| {
        record.area == Area::Financial
            && entry.source.fetched.is_none()
            && !entry.source.our_company
    });
    let gap = |name: &str| Gap {
        section: SectionId::Appendix,
        reason: format!(
            "{name}{NOT_ENGLISH}, so figures and statements in it may have been missed. Add \
             an English version."
        ),
    };
    given.filter(|entry| is_foreign(&entry.document)).map(|it| gap(&it.source.name)).collect()
}

fn is_foreign(document: &Document) -> bool {
    let blocks = document.blocks.iter().filter(|it| matches!(it.kind, BlockKind::Paragraph));
    let paragraphs = blocks.map(|block| block.span.of(&document.text));
    let long = paragraphs.filter(|text| text.len() >= SHORTEST_PARAGRAPH).take(MOST_PARAGRAPHS);
    lacks_english(&Vec::from_iter(long).join("\n"))
}

fn lacks_english(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let common = prose::words(text).filter(|word| COMMON.contains(&word.as_str())).count();
    // Not every script has spaces, so words are reckoned at five letters.
    letters >= LEAST_LETTERS && common * 100 < letters / 5 * LEAST_PERCENT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_without_english_words_is_foreign() {
        let cases = [
            ("Revenue for the year rose on strong demand in all regions. ", false),
            ("Der Umsatz stieg im Geschäftsjahr dank starker Nachfrage deutlich an. ", true),
            ("当期の売上高は全ての地域で需要が堅調に推移したことにより増加しました。", true),
            ("12,400 11,900 (3) ", false),
        ];
        for (sentence, expected) in cases {
            assert_eq!(lacks_english(&sentence.repeat(6)), expected, "{sentence}");
        }
    }
}
