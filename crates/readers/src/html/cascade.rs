//! Which elements a page's style sheets hide on every screen.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ego_tree::NodeId;
use ego_tree::iter::Edge;
use scraper::ElementRef;
use scraper::selector::Simple;
use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches,
};
use selectors::matching::matches_selector;
use selectors::parser::{Combinator, Component, Selector};

use super::sheets::{self, Declaration, Linked};
use super::style::Style;

/// With these, the time stays in proportion to the page however its rules are written.
const TRIALS_FOR_ANY_PAGE: usize = 2_000_000;
const TRIALS_FOR_EACH_ELEMENT: usize = 100;

#[derive(Default)]
pub struct Hidden {
    pub elements: HashSet<NodeId>,
    /// Some rules were too costly to apply.
    pub is_partial: bool,
}

pub fn hidden(root: ElementRef, linked: Linked) -> Hidden {
    let mut rules = sheets::rules(root, linked);
    // What hides on some screens is seen on others.
    for rule in &mut rules {
        rule.declarations.retain(|it| !it.is_conditional || !hides(it, true));
    }
    let all = rules.iter().flat_map(|rule| &rule.declarations);
    let hiding = BTreeSet::from_iter(all.filter(|it| hides(it, true)).map(|it| it.property));
    if hiding.is_empty() {
        return Hidden::default();
    }
    let index = Index::of(root);
    let mut trials = Vec::new();
    for (place, rule) in rules.iter_mut().enumerate() {
        rule.declarations.retain(|it| hiding.contains(it.property));
        let rule = &*rule;
        let selectors = rule.selectors.iter().filter(|_| !rule.declarations.is_empty());
        trials.extend(selectors.map(|selector| (index.reach(selector), selector, place, rule)));
    }
    trials.sort_by_key(|(reach, ..)| reach.cost);

    let mut budget = TRIALS_FOR_ANY_PAGE + TRIALS_FOR_EACH_ELEMENT * index.elements.len();
    let (mut winners, mut is_partial) = (BTreeMap::new(), false);
    let mut caches = SelectorCaches::default();
    let mut context = MatchingContext::new(
        MatchingMode::Normal,
        None,
        &mut caches,
        QuirksMode::NoQuirks,
        NeedsSelectorFlags::No,
        MatchingForInvalidation::No,
    );
    for (reach, selector, place, rule) in trials {
        let Some(left) = budget.checked_sub(reach.cost.saturating_mul(rule.declarations.len()))
        else {
            is_partial = true;
            continue;
        };
        budget = left;
        for at in index.candidates(reach) {
            if !matches_selector(selector, 0, None, &index.elements[at].0, &mut context) {
                continue;
            }
            for it in &rule.declarations {
                let is_weak = it.is_layered && hides(it, true);
                let rank = (it.is_important, !is_weak, selector.specificity(), place);
                let winner = winners.entry((at, it.property)).or_insert((rank, it));
                if rank >= winner.0 {
                    *winner = (rank, it);
                }
            }
        }
    }
    let hidden = |((at, _), (_, winner)): ((usize, &str), (_, &Declaration))| {
        let element = index.elements[at].0;
        let mut inline = element.attr("style").unwrap_or_default().split([';', ':']);
        let is_overruled = inline.any(|it| it.trim().eq_ignore_ascii_case(winner.property));
        let is_leaf = element.child_elements().next().is_none();
        (hides(winner, is_leaf) && (winner.is_important || !is_overruled)).then(|| element.id())
    };
    Hidden { elements: winners.into_iter().filter_map(hidden).collect(), is_partial }
}

/// An element's children may undo a size or an opacity.
fn hides(declaration: &Declaration, is_leaf: bool) -> bool {
    let style = Style::declared(declaration.property, &declaration.value);
    style.is_hidden || style.is_imperceptible && is_leaf
}

/// The page's elements by what a selector may ask of them.
struct Index<'a> {
    /// In the page's order, each with the place after its last descendant.
    elements: Vec<(ElementRef<'a>, usize)>,
    /// By `tag`, `#id`, `.class` and `[attribute`; all of them by the empty key.
    named: HashMap<String, Named>,
    most_siblings: usize,
}

#[derive(Default)]
struct Named {
    places: Vec<usize>,
    descendants: usize,
}

/// The elements that a selector has to be tried on: these, or else their descendants.
#[derive(Clone, Copy)]
struct Reach<'a> {
    places: &'a [usize],
    is_below: bool,
    cost: usize,
}

impl<'a> Index<'a> {
    fn of(root: ElementRef<'a>) -> Self {
        let mut index = Self { elements: Vec::new(), named: HashMap::new(), most_siblings: 1 };
        let mut open = Vec::new();
        for edge in root.traverse() {
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            let Some(element) = ElementRef::wrap(node) else { continue };
            let next = index.elements.len();
            if matches!(edge, Edge::Open(_)) {
                open.push(next);
                index.elements.push((element, next));
            } else if let Some(at) = open.pop() {
                index.elements[at].1 = next;
                index.most_siblings = index.most_siblings.max(element.child_elements().count());
                let value = element.value();
                let keys = [String::new(), value.name().to_ascii_lowercase()]
                    .into_iter()
                    .chain(value.id().map(|id| format!("#{id}")))
                    .chain(value.classes().map(|class| format!(".{class}")))
                    .chain(value.attrs().map(|(name, _)| format!("[{name}")));
                for key in keys {
                    let named = index.named.entry(key).or_default();
                    named.places.push(at);
                    named.descendants += next - at - 1;
                }
            }
        }
        index
    }

    /// By the rarest name that the selector asks of an element or of its ancestors.
    fn reach(&self, selector: &Selector<Simple>) -> Reach<'_> {
        let by = |key: &str, is_below| match self.named.get(key) {
            Some(Named { places, descendants }) => {
                Reach { places, is_below, cost: if is_below { *descendants } else { places.len() } }
            }
            None => Reach { places: &[], is_below, cost: 0 },
        };
        let (mut best, mut step, mut breadth) = (by("", false), None, 1);
        for component in selector.iter_raw_match_order() {
            let key = match component {
                Component::LocalName(name) => name.lower_name.0.to_string(),
                Component::ID(id) => format!("#{}", id.0),
                Component::Class(class) => format!(".{}", class.0),
                Component::AttributeInNoNamespaceExists { local_name, .. }
                | Component::AttributeInNoNamespace { local_name, .. } => {
                    format!("[{}", local_name.0)
                }
                Component::Combinator(combinator) => {
                    step = Some(*combinator);
                    if *combinator == Combinator::LaterSibling {
                        breadth = self.most_siblings;
                    }
                    continue;
                }
                _ => continue,
            };
            let reach = by(&key, step.is_some());
            let is_beside = step.is_some_and(|it| it.is_sibling());
            if reach.places.is_empty() || !is_beside && reach.cost < best.cost {
                best = reach;
            }
        }
        Reach { cost: best.cost.saturating_mul(breadth), ..best }
    }

    fn candidates(&self, reach: Reach) -> impl Iterator<Item = usize> {
        let range = move |at: &usize| match reach.is_below {
            true => at + 1..self.elements[*at].1,
            false => *at..at + 1,
        };
        reach.places.iter().flat_map(range)
    }
}
