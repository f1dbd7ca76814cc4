//! Whether a quote is about the target, and not about a rival, a sister company or a namesake.

use briefwire_domain::{
    CELL_SEPARATOR, ContextRole, Detail, Evidence, Field, Finding, Source, SourceType, Span,
    Target, Topic,
};
use briefwire_text::prose::{self, after, before, line_around, sentences_at};

use super::cited::{Cited, is_data};
use super::figure::Figure;
use super::vocabulary::{is_common_word, may_be_name};
use super::{Checker, Stored, Verdict};
use crate::focus::{Focus, compares, row_is_about};
use crate::names_target;
use crate::target::{self, mentions, names_namesake};

/// A strategy analysis also needs facts on the market and on rivals. One of those must not be
/// worded as the target's, and may give no value that would be compared with the target's.
pub(super) fn must_be_target(target: &Target, finding: &Finding, source: &Source) -> bool {
    let text = &finding.claim.text;
    match finding.claim.topic {
        Topic::OurCompany => false,
        Topic::Interview if source.source_type == SourceType::Interview => false,
        Topic::Strategy | Topic::InternalDocument => {
            names_target(target, text)
                || !finding.facts.is_empty()
                || pattern!(r"(?i)^(?:it|its|we|our)\b|\bthe (?:company|firm)\b").is_match(text)
        }
        _ => true,
    }
}

pub(super) fn check(
    checker: &Checker,
    finding: &Finding,
    evidence: &Evidence,
    stored: &Stored,
) -> Verdict {
    let target = checker.target;
    let pieces = sentences_at(stored.text, evidence.span);
    let whole = pieces.first().zip(pieces.last()).map_or(evidence.span, |(a, b)| Span(a.0, b.1));
    let words = whole.of(stored.text);
    let about_namesake = names_namesake(target, words)
        && !names_target(target, words)
        && !names_namesake(target, &finding.claim.text);
    let heading = evidence.context.iter().find(|part| part.role == ContextRole::Heading);
    let heading = heading.filter(|_| !is_data(evidence)).map_or("", |heading| &heading.quote);
    let is_about = match checker.focus(stored).under(heading, target, stored.source) {
        Focus::Own => true,
        _ if about_namesake => false,
        Focus::Devoted => true,
        Focus::Mixed => is_about_target(checker, finding, evidence, stored, whole),
    };
    let (id, name) = (&evidence.source, &target.name);
    require!(is_about, Subject, "neither the quote nor what stands over it in {id} is about {name}")
}

fn is_about_target(
    checker: &Checker,
    finding: &Finding,
    evidence: &Evidence,
    stored: &Stored,
    whole: Span,
) -> bool {
    let target = checker.target;
    let words = whole.of(stored.text);
    let lists_rivals = finding.claim.topic == Topic::Competitors
        && finding.facts.iter().all(|fact| fact.field == Field::Competitor)
        && (names_target(target, &stored.source.title)
            || evidence.context.iter().any(|part| names_target(target, &part.quote)));
    let under_target = evidence.context.iter().any(|part| {
        matches!(part.role, ContextRole::Heading | ContextRole::Header)
            && names_target(target, &part.quote)
            && (!compares(&part.quote) || gives_reasons_to_leave(&part.quote))
    });
    if lists_rivals || under_target {
        return true;
    }
    let line = line_around(stored.text, whole, 20_000);
    if words.contains(CELL_SEPARATOR) {
        let own_texts =
            || checker.sources.values().filter(|s| checker.focus(s) == Focus::Own).map(|s| s.text);
        let is_reviewed_product = |row: &str| {
            let product = match &finding.detail {
                Some(Detail::Theme(theme)) => theme.product.as_str(),
                _ => row.split(CELL_SEPARATOR).next().unwrap_or_default(),
            };
            stored.source.source_type == SourceType::Reviews
                && row.split(CELL_SEPARATOR).any(|cell| cell == product)
                && finding.claim.text.contains(product)
                && is_own_product(target, product, own_texts())
        };
        // A remark that names the target, such as a post's title, is about it wherever it stands.
        let is_remark = stored.source.source_type != SourceType::Reviews
            && !evidence.quote.contains(CELL_SEPARATOR)
            && names_target(target, &evidence.quote);
        let mut rows = line.of(stored.text).lines().filter(|row| row.contains(CELL_SEPARATOR));
        return is_remark || rows.any(|row| row_is_about(target, row) || is_reviewed_product(row));
    }
    // "It" and "the company" carry on from earlier in the paragraph, unless another takes over.
    let lead_in = before(stored.text, whole.0, 600.min(whole.0 - line.0));
    let carried = mentions(target, lead_in).last().is_some_and(|last| {
        let since = Span(whole.0 - lead_in.len() + last.1, whole.1).of(stored.text);
        other_subject(target, since).is_none_or(|name| finding.claim.text.contains(name))
    });
    (names_target(target, words) && !is_only_yardstick(target, words, &finding.claim.text))
        || carried
}

/// Under "Why consider Acme alternatives?" stand Acme's faults, and not yet its rivals.
fn gives_reasons_to_leave(heading: &str) -> bool {
    pattern!(r"(?i)^(?:why|reasons)\b.*\balternative").is_match(heading)
}

/// "It costs more than Acme" is no support for "Acme costs more".
fn is_only_yardstick(target: &Target, quote: &str, claim: &str) -> bool {
    let measured_against = pattern!(
        r"(?i)\b(?:than|unlike|behind|versus|vs\.?|instead of|(?:alternative|compared|similar) to) $"
    );
    let opens_claim = mentions(target, claim).first().is_some_and(|name| name.0 == 0);
    let names_other = || pattern!(r" \p{{Lu}}").is_match(claim);
    opens_claim
        && !names_other()
        && mentions(target, quote)
            .iter()
            .all(|name| measured_against.is_match(before(quote, name.0, 20)))
}

/// Whether the target's own documents call `product` theirs.
pub fn is_own_product<'a>(
    target: &Target,
    product: &str,
    mut own_texts: impl Iterator<Item = &'a str>,
) -> bool {
    let owning = pattern!(r"(?i)\b(?:our|acquired|acquisitions? of|we own|subsidiary,?) $");
    let is_claimed = |text: &str, at: usize| {
        let left = before(text, at, 40);
        let branded = mentions(target, left)
            .last()
            .is_some_and(|name| matches!(Span(name.1, left.len()).of(left), " " | "'s " | "’s "));
        !after(text, at + product.len(), 4).starts_with(char::is_alphanumeric)
            && (owning.is_match(left) || branded)
    };
    product.len() > 2
        && own_texts.any(|text| text.match_indices(product).any(|(at, _)| is_claimed(text, at)))
}

/// Refuses a figure that its sentence gives to somebody whom `text` does not name.
pub(super) fn owner_of(stated: &Figure, text: &str, cited: &Cited) -> Verdict {
    let mut profiles = cited.checker.sources.values().filter(|it| it.source.our_company);
    if !stated.is_prose() || stated.is_stated || profiles.any(|it| it.text.contains(&stated.line)) {
        return Ok(());
    }
    let Some(name) = other_subject(cited.checker.target, stated.left()) else { return Ok(()) };
    let said: Vec<String> = prose::words(text).collect();
    let is_named = prose::words(name).any(|word| said.contains(&word));
    let holds = is_named || text.len() <= stated.written().len() + 12;
    require!(holds, Subject, "in {cited}, {stated} belongs to {name}; name it or drop the claim")
}

/// In "Relay earned $1 million and Beacon $8 million", refuses to give Relay's figure to Beacon.
pub(super) fn not_a_neighbours(
    claimed: &Figure,
    text: &str,
    stated: &Figure,
    cited: &Cited,
) -> Verdict {
    let (mut own, mut others, mut start) = (Vec::new(), Vec::new(), 0);
    for peer in stated.peers().filter(|_| stated.is_prose()) {
        let lead = Span(std::mem::replace(&mut start, peer.1), peer.0).of(&stated.line);
        let words = pattern!(r"\b\p{{Lu}}\p{{Ll}}+[0-9]*\b").find_iter(lead).map(|it| it.as_str());
        let names = words.filter(|it| may_be_name(it) && !names_target(cited.checker.target, it));
        if peer == stated.quantity.span { &mut own } else { &mut others }.extend(names);
    }
    let neighbour = others.iter().find(|name| {
        claimed.left().contains(**name) || claimed.right().starts_with(&format!(" for {name}"))
    });
    let Some((owner, neighbour)) = own.first().zip(neighbour) else { return Ok(()) };
    let is_named = own.iter().any(|name| text.to_lowercase().contains(&name.to_lowercase()));
    require!(is_named, Subject, "in {cited}, {stated} belongs to {owner}, not to {neighbour}")
}

/// The last one in `words` that has, earns, raises or charges something, unless that is the target.
fn other_subject<'a>(target: &Target, words: &'a str) -> Option<&'a str> {
    let subjects = pattern!(
        r"(?:^|[,;.] |\b(?:rival|competitor|while|whereas|but|and|that) )(\p{{Lu}}[\pL0-9.&-]*(?: \p{{Lu}}[\pL0-9.&-]*){{0,2}})(?:(?:, [^,]{{3,80}},)?(?: also| now| recently)? (?:has|had|raised|reported|charges|employs|posted|generated|earned|closed|was founded|(?:is|was) valued)\b|['’]s (?:revenue|sales|valuation|headcount))"
    );
    let found = subjects.captures_iter(words).last()?;
    let (name, rest) = (found.get(1)?.as_str(), words.get(found.get(0)?.end()..)?);
    let is_ordinary = name.split(' ').all(|word| {
        is_common_word(&word.to_lowercase())
            || prose::is_among(word, "company group corporation bank trust")
    });
    let own_names = target::names(target);
    let is_short_form =
        own_names.iter().any(|own| own.starts_with(name)) && !names_namesake(target, name);
    let returns_to_target =
        names_target(target, rest) || pattern!(r"(?i)\b(?:we|our|the company)\b").is_match(rest);
    (!is_ordinary && !is_short_form && !names_target(target, name) && !returns_to_target)
        .then_some(name)
}
