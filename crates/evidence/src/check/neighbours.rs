//! Whether a figure was given to what stands next to it: another row, or another clause.

use std::collections::BTreeSet;

use briefwire_domain::{CELL_SEPARATOR, Span};
use briefwire_text::prose::{after, before, span_of};

use super::figure::{Cell, Figure};
use super::vocabulary::{concepts, meanings};
use super::{Cited, Verdict, measure};

/// How many bytes of a table, each way from a row, are searched for a better label.
const TABLE_REACH: usize = 4_000;

/// The labels of the other rows with figures in the table of `row`.
pub(super) fn labels_around(text: &str, row: Span) -> impl Iterator<Item = &str> {
    let above = before(text, row.0, TABLE_REACH).rsplit('\n').skip(1);
    let below = after(text, row.1, TABLE_REACH).split('\n').skip(1);
    let in_table = |line: &&str| !line.is_empty();
    above.take_while(in_table).chain(below.take_while(in_table)).filter_map(|line| {
        let (label, cells) = line.split_once(CELL_SEPARATOR)?;
        (label.len() <= 100 && cells.contains(|c: char| c.is_ascii_digit())).then_some(label)
    })
}

/// Refuses a cell's figure where `text` has another row's label, and nothing that is only in its own.
pub(super) fn check_row(text: &str, stated: &Figure, cited: &Cited) -> Verdict {
    let Some(Cell { label, headings, .. }) = &stated.cell else { return Ok(()) };
    // "Other" is all that sets "Other assets" apart from "Total assets".
    let marked = |words: &str| pattern!(r"(?i)\bother\b").replace_all(words, "sundry").into_owned();
    let mut own = concepts(&marked(label));
    own.retain(|word| word != "total" && !word.contains(|c: char| c.is_ascii_digit()));
    if own.is_empty() || measure::is_neutral(label, cited) || !stated.line.contains(CELL_SEPARATOR)
    {
        return Ok(());
    }
    let (said, meant, above) =
        (concepts(&marked(text)), meanings(&marked(text)), concepts(headings));
    let is_quoted = |other: &str| {
        cited.figures.iter().any(|figure| figure.line.split(CELL_SEPARATOR).next() == Some(other))
    };
    let fits_better = |other: &&String| {
        let other = concepts(&marked(other));
        let without_total = || other.iter().filter(|word| *word != "total");
        !other.is_empty()
            && said.windows(other.len()).any(|words| words == other)
            && !without_total().eq(&own)
            && own.iter().all(|word| other.contains(word) || !meant.contains(word))
            // "Cloud" under the heading "Revenue" is not the row "Cloud costs".
            && !(own.iter().all(|word| other.contains(word))
                && without_total().all(|word| own.contains(word) || above.contains(word)))
    };
    let better = cited.other_rows.iter().filter(|other| !is_quoted(other)).find(fits_better);
    let Some(other) = better else { return Ok(()) };
    Err(fault!(Subject, "{stated} is in the row \"{label}\", not \"{other}\""))
}

/// Refuses two figures that have changed places. Each pair is a text's figure and the one it repeats.
pub(super) fn check_swaps(pairs: &[(&Figure, &Figure)], cited: &Cited) -> Verdict {
    if pairs.len() < 2 {
        return Ok(());
    }
    let common = meanings(&format!(
        "grow fall year fiscal quarter month million billion percent compared versus earlier ago prior last approximately respectively {}",
        cited.checker.target.name
    ));
    let words = |figure: &Figure| {
        let mut words = meanings(clause(figure));
        words.retain(|word| !common.contains(word) && !word.contains(|c: char| c.is_ascii_digit()));
        words
    };
    let is_listed = |figure: &Figure| figure.line.contains("respectively");
    let pairs = pairs.iter().filter(|(ours, theirs)| !is_listed(ours) && !is_listed(theirs));
    let pairs: Vec<_> =
        pairs.take(12).map(|(ours, theirs)| (ours, words(ours), words(theirs))).collect();
    for (index, (first, said_first, of_first)) in pairs.iter().enumerate() {
        for (second, said_second, of_second) in pairs.iter().skip(index + 1) {
            let (only_first, only_second) = (of_first - of_second, of_second - of_first);
            let shared = |a: &BTreeSet<String>, b| a.intersection(b).count();
            let straight = shared(said_first, &only_first) + shared(said_second, &only_second);
            let crossed = (shared(said_first, &only_second), shared(said_second, &only_first));
            let is_swap = match crossed {
                (0, 0) => false,
                (0, _) | (_, 0) => {
                    straight == 0 && !only_first.is_empty() && !only_second.is_empty()
                }
                (a, b) => a + b > straight,
            };
            let is_swap = is_swap && first.quantity.unit == second.quantity.unit;
            require!(!is_swap, Subject, "{first} and {second} are the other way round in {cited}")?;
        }
    }
    Ok(())
}

/// The words that belong to `figure` and to no other figure of its unit.
fn clause(figure: &Figure) -> &str {
    if let Some(label) = figure.label() {
        return label;
    }
    let (line, own) = (figure.line.as_str(), figure.quantity.span);
    let border = |left: Span, right: Span| {
        let gap = Span(left.1, right.0).of(line);
        let joint = pattern!(r";| (?:and|while|but|against|versus|compared|with|plus) ")
            .find(gap)
            .or_else(|| pattern!(" on ").find(gap));
        left.1 + joint.map(span_of).map(|joint| joint.0).or(gap.rfind(", ")).unwrap_or(0)
    };
    let start = figure.peers().filter(|peer| peer.1 <= own.0).last().map(|peer| border(peer, own));
    let end = figure.peers().find(|peer| peer.0 >= own.1).map(|peer| border(own, peer));
    Span(start.unwrap_or(0), end.unwrap_or(line.len())).of(line)
}
