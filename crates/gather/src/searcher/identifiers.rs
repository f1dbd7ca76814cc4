//! What tells the target from another company of exactly its name.

use std::collections::BTreeSet;

use briefwire_domain::{Area, Field, SourceType, Target, Topic};
use briefwire_evidence::{Entry, Library, names_target};
use briefwire_text::names;
use briefwire_text::names::without_legal_form;
use briefwire_text::prose::stems;

/// Words that fit any company's description.
const COMMONPLACES: &str = "company corporation group firm business startup inc ltd limited \
    leading leader largest global world worldwide international multinational american public \
    private provider provides offers makes maker develops sells helps operates based founded \
    headquartered products services solutions customers people new more one every";
/// One word of a trade may stand in a page by chance.
const LEAST_TRADE_WORDS: usize = 2;

#[derive(Default)]
pub struct Identifiers {
    /// Its longer names, its people and its products, each as [`spaced`] writes it.
    names: BTreeSet<String>,
    /// The cities of its headquarters.
    places: BTreeSet<String>,
    /// The stems of what it says that it does.
    trade: BTreeSet<String>,
}

/// Whether a source is known to be about the target, and may steer what is searched next.
pub fn is_trusted(target: &Target, entry: &Entry) -> bool {
    let source = &entry.source;
    let is_private = source.our_company || source.source_type == SourceType::Internal;
    !is_private && (source.fetched.is_none() || entry.speaks_for(target))
}

impl Identifiers {
    pub fn of(target: Target, trusted: Vec<Entry>) -> Self {
        use Field::*;
        let library = Library::new(target, trusted);
        let (target, mut identifiers) = (library.target(), Self::default());
        let identity = target.identity.as_ref();
        let mut trade = identity.and_then(|it| it.description.clone()).unwrap_or_default();
        let longer = target.aliases.iter().chain(&target.product_name);
        let longer = longer.chain(identity.map(|it| &it.name));
        identifiers.names.extend(longer.map(|name| spaced(name)));
        let areas = [Area::Product, Area::Market, Area::Team].into_iter();
        let found = areas.flat_map(|area| briefwire_extract::findings(&library, area));
        for finding in library.checker().admit(found.collect()).0 {
            if matches!(finding.claim.topic, Topic::ProductOverview | Topic::PositioningStatement) {
                trade.extend(finding.claim.evidence.iter().flat_map(|it| [" ", &it.quote]));
            }
            for (field, value) in finding.facts.iter().map(|it| (it.field, it.value.text())) {
                let value = value.unwrap_or_default();
                match field {
                    Ceo | Cfo | Founder | Executive | Product => {
                        identifiers.names.insert(spaced(value))
                    }
                    Headquarters => identifiers.places.insert(city(value)),
                    _ => false,
                };
            }
        }
        // A single word, such as a short name or a product called Mail, is anybody's.
        let bare = spaced(without_legal_form(&target.name));
        identifiers.names.retain(|name| name.trim().contains(' ') && !bare.contains(name));
        identifiers.places.retain(|city| !city.trim().is_empty());
        let common = stems(&format!("{COMMONPLACES} {}", target.name));
        identifiers.trade.extend(stems(&trade).into_iter().filter(|stem| !common.contains(stem)));
        identifiers
    }

    /// Whether a text that names the target shows that it means this company. Where nothing but
    /// the name is known, there is no other company to tell it from.
    pub fn identify(&self, target: &Target, text: &str) -> bool {
        let (website_url, ticker) = (target.website_url.clone(), target.ticker.clone());
        let is_known = website_url.is_some()
            || ticker.is_some()
            || !(self.names.is_empty() && self.places.is_empty())
            || self.trade.len() >= LEAST_TRADE_WORDS;
        let unnamed = Target { website_url, ticker, ..Target::default() };
        // A city or a trade counts only where the company is spoken of.
        let near = Vec::from_iter(text.lines().filter(|line| names_target(target, line))).join(" ");
        let has = |text: &str, phrases: &BTreeSet<String>| {
            let words = spaced(text);
            phrases.iter().any(|phrase| words.contains(phrase))
        };
        let shared = || BTreeSet::from_iter(stems(&near)).intersection(&self.trade).count();
        !is_known
            || names_target(&unnamed, text)
            || has(text, &self.names)
            || has(&near, &self.places)
            || shared() >= LEAST_TRADE_WORDS
    }
}

/// Its plain words, each between spaces, so that only whole words are found in it.
fn spaced(text: &str) -> String {
    format!(" {} ", names::words(&text.replace("’s ", " ").replace("'s ", " ")).join(" "))
}

fn city(place: &str) -> String {
    spaced(place.split(',').next().unwrap_or(place))
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::searcher::excerpt::{hit, of_hit};

    const BARE: &str = "Ember has raised $9 million for its bakeries.";

    fn about_page(target: &Target) -> Vec<Entry> {
        let text = "Ember is a software company that schedules kiln firings for ceramics studios.\n\
                Ember is headquartered in Boise, Idaho.\nMaren Oakhollow is the CEO of Ember.";
        let mut entry = of_hit(&hit("https://ember.example/about", "About Ember", text));
        assert!(!is_trusted(target, &entry), "a searched page is not trusted");
        entry.source.source_type = SourceType::CompanySite;
        vec![entry]
    }

    #[test]
    fn a_page_must_share_more_than_the_name() {
        let target = Target {
            name: "Ember".into(),
            aliases: vec!["Ember Kilnworks, Inc.".into()],
            website_url: Some("https://ember.example".into()),
            ticker: Some("EMBR".into()),
            ..Target::default()
        };
        let identifiers = Identifiers::of(target.clone(), about_page(&target));
        for (more, is_ours) in [
            ("", false),
            (" It is a leading company with new products and software.", false),
            ("\nIn other news, Boise has new ceramics studios.", false),
            ("\nSee ember.example.", true),
            (" (NYSE: EMBR)", true),
            ("\n© Ember Kilnworks Inc", true),
            ("\nMaren Oakhollow’s plan is to grow.", true),
            (" It is based in Boise.", true),
            (" Its software runs kilns.", true),
        ] {
            assert_eq!(identifiers.identify(&target, &format!("{BARE}{more}")), is_ours, "{more}");
        }
    }

    #[test]
    fn the_name_is_enough_where_nothing_else_is_known() {
        let target = Target { name: "Ember".into(), ..Target::default() };
        assert!(Identifiers::of(target.clone(), Vec::new()).identify(&target, BARE));
    }
}
