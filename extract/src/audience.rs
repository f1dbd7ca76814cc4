//! How many customers and users the company has.

use briefwire_schemas::{Field, Topic};

use crate::dates::{self, month_of};
use crate::draft::{Draft, Value, as_of};
use crate::money;
use crate::pattern::pattern;
use crate::reading::Corpus;

/// The newest count of customers and of users that is about the company as a whole.
pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let phrase = pattern!(
        r"(?:^(?P<subject>.{2,160}?) (?:now |currently )?(?:has|have|had",
        r"|serves?|served|surpassed|passed|reached) |^(?:(?:Trusted|Used",
        r"|Loved) by |Join )?)",
        r"(?P<count>(?i:<COUNT>)) (?P<noun>(?:(?:paying|paid|monthly|daily",
        r"|active|registered|total|business) )*(?:customers|users",
        r"|subscribers))\b(?P<rest>.*)"
    );
    let mut found: Vec<(Field, Draft)> = Vec::new();
    for (document, sentence) in corpus
        .sentences()
        .filter(|(d, s)| d.age <= 1100 && pattern!(r"customers|users|subscribers").is_match(s.text))
    {
        let draft = || {
            let parts = phrase.captures(sentence.text)?;
            let (words, noun, rest) = (
                parts.name("count")?.as_str(),
                parts.name("noun")?.as_str(),
                parts.name("rest")?.as_str(),
            );
            let is_ours = match parts.name("subject") {
                Some(subject) => corpus.is_subject(document, sentence, subject.as_str()),
                None => document.is_site(),
            };
            let is_whole = pattern!(
                r"^(?:[.,!]|$| (?:worldwide|globally|around the world|across the ",
                r"(?:globe|world)|as of|in (?:20\d\d|<MONTH>)))"
            )
            .is_match(rest);
            let value =
                money::count(words).filter(|value| is_ours && is_whole && *value >= 50.0)?;
            let field = if noun.ends_with("customers") { Field::Customers } else { Field::Users };
            let date = dates::stated(sentence.text).or(document.date);
            if date.is_none() && dates::year(sentence.text).is_some() {
                return None;
            }
            let hedge = pattern!(r"^[A-Za-z ]*").find(words)?.as_str().to_lowercase();
            let hedge = if words.ends_with('+') && hedge.is_empty() { "over " } else { &hedge };
            let verb = if sentence.own { "reports" } else { "is reported to have" };
            let text = format!(
                "{} {verb} {hedge}{} {noun}{}.",
                corpus.name(),
                briefwire_text::quantity::format_count(value),
                as_of(date)
            );
            let draft = Draft::new(Topic::TargetMarket, text, document.evidence(sentence.span));
            Some((
                field,
                draft
                    .fact(Value::number(field, value).period(date.map(month_of)))
                    .dated(date)
                    .speaker(sentence.speaker),
            ))
        };
        found.extend(draft().filter(|(field, _)| found.iter().all(|(known, _)| known != field)));
    }
    found.into_iter().map(|(_, draft)| draft).collect()
}
