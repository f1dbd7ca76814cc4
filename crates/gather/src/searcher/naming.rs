//! Whether a text means the target by its name, and not a namesake or a common word.

use briefwire_domain::Target;
use briefwire_evidence::names_target;
use briefwire_text::names::without_legal_form;

const EXCHANGES: [&str; 3] = ["(NYSE:", "(NASDAQ:", "(Nasdaq:"];
/// Of a company's name, with its legal form.
const MAX_NAME_WORDS: usize = 6;

pub fn is_about(target: &Target, text: &str) -> bool {
    let name = without_legal_form(&target.name);
    let tickers: Vec<&str> = tickers_of(name, text).collect();
    // Share classes add a letter.
    let has_other_ticker = target.ticker.as_ref().is_some_and(|own| {
        let own = own.to_uppercase();
        let is_own = |other: &&str| other.starts_with(&own) || own.starts_with(other);
        !tickers.is_empty() && !tickers.iter().any(is_own)
    });
    names_target(target, text) && !has_other_ticker
}

/// The tickers that a text gives to companies with `name` in theirs, as in "Acme Foods (NYSE: ACF)".
fn tickers_of<'t>(name: &str, text: &'t str) -> impl Iterator<Item = &'t str> {
    let marks = EXCHANGES.into_iter().flat_map(|exchange| text.match_indices(exchange));
    marks.filter_map(move |(at, exchange)| {
        let before = text.get(..at)?.split_whitespace().rev().take(MAX_NAME_WORDS);
        let mut words: Vec<_> =
            before.take_while(|word| word.starts_with(char::is_uppercase)).collect();
        words.reverse();
        let after = text.get(at + exchange.len()..)?.trim_start();
        let ticker = after.split(|c: char| !c.is_ascii_uppercase()).next()?;
        (words.join(" ").contains(name) && !ticker.is_empty()).then_some(ticker)
    })
}

/// A headline capitalises common nouns too, as in "The Acme of Design".
pub fn headlines_target(target: &Target, headline: &str) -> bool {
    let as_a_noun = format!("{} of ", without_legal_form(&target.name).to_lowercase());
    names_target(target, headline) && !headline.to_lowercase().contains(&as_a_noun)
}

/// Whether the comments use the name as a plain word, and never as a name.
pub fn means_the_word(target: &Target, comments: &[String]) -> bool {
    let (text, word) = (comments.join("\n"), without_legal_form(&target.name).to_lowercase());
    text.contains(&format!(" {word} ")) && !names_target(target, &text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_legal_form_is_no_part_of_what_is_searched_for() {
        for name in ["Kiln Works", "Kiln Works, Inc.", "Kiln Works & Co. Ltd", "Kiln Works S.A."] {
            assert_eq!(without_legal_form(name), "Kiln Works");
        }
    }

    #[test]
    fn a_page_that_gives_the_name_another_ticker_is_about_another_company() {
        let ticker = Some("embr".into());
        let target = Target { name: "Ember".into(), ticker, ..Target::default() };
        assert!(!is_about(
            &target,
            "Shares of Ember Diversified (NYSE: EDV) fell. Ember blamed costs."
        ));
        assert!(!is_about(&target, "Today Ember, Inc. (Nasdaq:ASH) reported."));
        for text in [
            "Ember, Inc. (NYSE: EMBR.A) reported.",
            "Ember signed a deal with Bolt (NYSE: BLT).",
            "Ember (NYSE: EMBR) spun off Ember Kilns (NYSE: KILN).",
        ] {
            assert!(is_about(&target, text), "{text}");
        }
    }

    #[test]
    fn a_common_word_or_a_namesake_is_not_the_target() {
        let target = Target { name: "Ember".into(), ..Target::default() };
        assert!(headlines_target(&target, "Ember Raises Its Prices"));
        assert!(!headlines_target(&target, "The Last Ember of the Empire"));
        assert!(!headlines_target(&target, "Ember Capital closes its fund"));
        assert!(means_the_word(&target, &["One ember can start a fire.".into()]));
        assert!(!means_the_word(&target, &["I use ember daily.".into(), "Ember is dear.".into()]));
    }
}
