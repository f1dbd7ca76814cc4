//! Which line of a statement is the company's revenue, and which its net income.

use briefwire_schemas::Span;
use regex::Regex;

use super::columns::{Line, Statement};
use crate::pattern::pattern;
use crate::reading::Corpus;

/// How far under a result the parent's share of it may stand.
const SHARE_DISTANCE: usize = 4;

pub(super) fn is_income_title(line: &str) -> bool {
    pattern!(
        r"(?im)^(?:unaudited |condensed |consolidated |group )*",
        r"(?:statements? of (?:consolidated )?(?:income|operations|earnings|profit or loss)|income statements?)\b"
    )
    .is_match(line)
}

fn result() -> &'static Regex {
    const SIGN: &str = r"\(?(?:income|earnings|loss|profit)\)?";
    pattern!(
        r"(?i)^(?:consolidated |(?P<whose>[^,]{2,40}?)['’]s )?(?:net ",
        SIGN,
        "(?:[ /]+",
        SIGN,
        r")?(?: for the (?:year|period)| and comprehensive (?:loss|income))?|",
        SIGN,
        "(?:[ /]+",
        SIGN,
        r")? (?:for the (?:financial )?(?:year|period)|after tax(?:ation)?))",
        r"(?:,? (?:attributable|applicable|available) to:?(?: (?P<owner>.+))?)?$"
    )
}

/// The total where there is one. A bank's revenue is what is left after interest expense.
pub(super) fn revenue<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Line<'a>> {
    let label = pattern!(
        r"(?i)^(?:total |group |consolidated )?(?:net )?(?:operating |sales (?:and )?)?",
        r"(?:revenues?|sales|turnover)(?:,? net| and other (?:income|revenues?)| from operations",
        r"|,? net of interest expense)?$|^(?:net )?sales to (?:customers|third parties)$"
    );
    let lines = statement.lines.iter().filter(|line| !line.values.is_empty());
    lines.filter(|line| label.is_match(line.label)).min_by_key(|line| {
        let label = line.label.to_lowercase();
        (!label.contains("net of interest"), !label.starts_with("total"))
    })
}

/// The parent's share where it is given, as filers tag it; else the whole; else the common shares'.
pub(super) fn net_income<'s, 'a>(
    corpus: &Corpus,
    statement: &'s Statement<'a>,
) -> Option<&'s Line<'a>> {
    let holders = pattern!(
        r"(?i)\b(?:the|of|common|ordinary|equity|owners|(?:stock|share)?(?:holders|owners)",
        r"|parent|controlling interests?|net profit)\b|[()]"
    );
    let is_parent = |owner: &str| {
        let rest = crate::draft::tidy(&holders.replace_all(owner, ""));
        corpus.is(owner)
            || corpus.is(&rest)
            || matches!(rest.to_lowercase().as_str(), "" | "company")
    };
    let rank = |line: &Line| {
        let Some(parts) = result().captures(line.label) else {
            let owner = pattern!(r"(?i)^(?:of which )?attributable to ").replace(line.label, "");
            let is_share =
                !owner.is_empty() && heading(statement, line).is_some() && is_parent(&owner);
            return is_share.then_some(0);
        };
        match parts.name("owner").or(parts.name("whose")).map(|owner| owner.as_str()) {
            None => Some(1),
            Some(owner) if !is_parent(owner) => None,
            Some(owner) if owner.to_lowercase().contains("common") && !corpus.names(owner) => {
                Some(2)
            }
            Some(_) => Some(0),
        }
    };
    let lines = statement.lines.iter().filter(|line| !line.values.is_empty());
    let ranked = lines.filter_map(|line| Some((rank(line)?, line)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, line)| line)
}

/// The result that a line such as "Owners of the parent" is a share of.
pub(super) fn heading(statement: &Statement, line: &Line) -> Option<Span> {
    let index = statement.lines.iter().position(|other| other.span == line.span)?;
    let near = statement.lines.get(index.saturating_sub(SHARE_DISTANCE)..=index)?;
    let is_split = near.iter().any(|line| line.label.to_lowercase().contains("attributable to"))
        && !near.iter().any(|line| pattern!(r"(?i)comprehensive|per share").is_match(line.label));
    let whole = near.iter().rfind(|above| result().is_match(above.label))?;
    (is_split && whole.span != line.span).then_some(whole.span)
}
