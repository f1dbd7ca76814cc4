//! Whether a rule may take a quote for the target, and not for a rival, a sister company or a
//! namesake. It errs towards no. What a model writes is left to the judge.

use briefwire_domain::{
    CELL_SEPARATOR, ContextRole, Detail, Evidence, Field, Finding, SourceType, Span, Target, Topic,
};
use briefwire_text::prose::{self, after, before, is_function_word, line_around, sentences_at};

use crate::check::{Stored, is_data};
use crate::focus::{Focus, compares, row_is_about};
use crate::target::{self, mentions, names_namesake};
use crate::{Checker, names_target, speaker};

impl Checker<'_> {
    /// Whether each quote is about the target, and is its own word if it is from a call.
    pub fn is_about_target(&self, finding: &Finding) -> bool {
        finding.claim.evidence.iter().all(|quote| {
            self.sources.get(&quote.source).is_some_and(|stored| {
                let is_call = stored.source.source_type == SourceType::Transcript;
                let is_outsiders = is_call && speaker::outsider(stored.text, quote.span).is_some();
                !is_outsiders && is_about(self, finding, quote, stored)
            })
        })
    }
}

fn is_about(checker: &Checker, finding: &Finding, evidence: &Evidence, stored: &Stored) -> bool {
    let target = checker.target;
    let pieces = sentences_at(stored.text, evidence.span);
    let whole = pieces.first().zip(pieces.last()).map_or(evidence.span, |(a, b)| Span(a.0, b.1));
    let words = whole.of(stored.text);
    let about_namesake = names_namesake(target, words)
        && !names_target(target, words)
        && !names_namesake(target, &finding.claim.text);
    let heading = evidence.context.iter().find(|part| part.role == ContextRole::Heading);
    let heading = heading.filter(|_| !is_data(evidence)).map_or("", |heading| &heading.quote);
    match checker.focus(stored).under(heading, target, stored.source) {
        Focus::Own => true,
        _ if about_namesake => false,
        Focus::Devoted => true,
        Focus::Mixed => is_singled_out(checker, finding, evidence, stored, whole),
    }
}

/// In a source on several companies.
fn is_singled_out(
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

/// The last one in `words` that has, earns, raises or charges something, unless that is the target.
fn other_subject<'a>(target: &Target, words: &'a str) -> Option<&'a str> {
    let subjects = pattern!(
        r"(?:^|[,;.] |\b(?:rival|competitor|while|whereas|but|and|that) )(\p{{Lu}}[\pL0-9.&-]*(?: \p{{Lu}}[\pL0-9.&-]*){{0,2}})(?:(?:, [^,]{{3,80}},)?(?: also| now| recently)? (?:has|had|raised|reported|charges|employs|posted|generated|earned|closed|was founded|(?:is|was) valued)\b|['’]s (?:revenue|sales|valuation|headcount))"
    );
    let found = subjects.captures_iter(words).last()?;
    let (name, rest) = (found.get(1)?.as_str(), words.get(found.get(0)?.end()..)?);
    let is_ordinary = name.split(' ').all(|word| {
        is_function_word(&word.to_lowercase())
            || prose::is_among(word, "company group corporation bank trust business")
    });
    let own_names = target::names(target);
    let is_short_form =
        own_names.iter().any(|own| own.starts_with(name)) && !names_namesake(target, name);
    let returns_to_target =
        names_target(target, rest) || pattern!(r"(?i)\b(?:we|our|the company)\b").is_match(rest);
    (!is_ordinary && !is_short_form && !names_target(target, name) && !returns_to_target)
        .then_some(name)
}
