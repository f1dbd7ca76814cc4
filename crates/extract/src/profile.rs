//! The reader's own firm, from the short profile that it gives of itself.

use briefwire_domain::{BlockKind, ClaimId, Profile, Span, Topic};
use briefwire_evidence::Entry;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{self, within};

use crate::draft::{self, Draft, capitalised, list, tidy};
use crate::pricing;
use crate::tree::{self, Node, plain};

/// A profile is a page; more than this is a brochure.
const MAX_STATEMENTS: usize = 40;

/// Makes a claim of each statement in the profile, with a fact for each price.
pub fn profile(entry: &Entry) -> Profile {
    let document = &entry.document;
    let mut statements: Vec<(Span, String)> = Vec::new();
    let mut heading = None;
    for block in &document.blocks {
        let body = block.span.of(&document.text);
        match &block.kind {
            BlockKind::Heading { .. } => heading = heading.or(Some(body)),
            BlockKind::Paragraph | BlockKind::ListItem => {
                let spans = prose::sentences(body).into_iter();
                statements.extend(spans.map(|it| (within(block.span, it), tidy(it.of(body)))));
            }
            BlockKind::Table(table) => statements.extend(table.rows.iter().map(|row| {
                let cells = row.span.of(&document.text);
                (row.span, cells.replacen(" | ", ": ", 1).replace(" | ", ", "))
            })),
            BlockKind::Json | BlockKind::Yaml | BlockKind::Logo { .. } => {}
        }
    }
    for root in tree::trees(document) {
        statements.extend(root.children.iter().flat_map(|node| entries(node, "")));
    }
    let name = name(&statements, heading);
    let drafts = statements
        .into_iter()
        .filter(|(_, words)| words.contains(' ') && labelled_name(words).is_none())
        .take(MAX_STATEMENTS)
        .map(|(span, words)| {
            let stop = if words.ends_with(['.', '!', '?']) { "" } else { "." };
            Draft::new(Topic::OurCompany, format!("{words}{stop}"), entry.evidence(span))
                .facts(pricing::stated_prices(&words))
        });
    Profile { name, findings: draft::number(drafts.collect(), ClaimId::PROFILE) }
}

/// "Key: value" for a scalar, a list of scalars, or an item of a list.
fn entries(node: &Node, parent: &str) -> Vec<(Span, String)> {
    let label = format!("{parent} {}", node.key.replace('_', " ")).trim().to_owned();
    let is_flat = node.children.iter().all(|child| child.children.is_empty());
    let value = if node.children.is_empty() {
        node.value.clone()
    } else if is_flat && node.children.iter().all(|child| child.key.is_empty()) {
        list(&node.children.iter().map(|child| &child.value).collect::<Vec<_>>())
    } else if is_flat && node.key.is_empty() {
        let part = |child: &Node| format!("{} {}", child.key.replace('_', " "), child.value);
        node.children.iter().map(part).collect::<Vec<_>>().join(", ")
    } else {
        return node.children.iter().flat_map(|child| entries(child, &label)).collect();
    };
    let statement = (node.span, tidy(&format!("{}: {value}", capitalised(&label))));
    Vec::from_iter((!value.is_empty()).then_some(statement))
}

fn labelled_name(statement: &str) -> Option<&str> {
    let (label, name) = statement.split_once(": ")?;
    matches!(plain(label).as_str(), "name" | "company" | "companyname" | "ourcompany")
        .then_some(name)
}

fn name(statements: &[(Span, String)], heading: Option<&str>) -> Option<String> {
    const AFTER_A_NAME: Phrases = ",|:|(|–|—|- |is|sells|makes|builds|offers|provides|runs|helps|\
        serves|designs";
    const NO_NAMES: Phrases = "we|our|it|this|the company|company|profile|product|price|pricing";
    let named = |text: &str| {
        let text = text.past("we are|about");
        let name = text.until(AFTER_A_NAME).trim_end_matches('.');
        (name.is_titled() && name.word_count() <= 4 && !name.opens_with(NO_NAMES))
            .then(|| name.to_owned())
    };
    let labelled = statements.iter().find_map(|(_, words)| labelled_name(words));
    let opening = statements.first().map(|(_, words)| words.as_str());
    labelled.map(str::to_owned).or_else(|| heading.into_iter().chain(opening).find_map(named))
}
