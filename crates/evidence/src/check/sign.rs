//! A figure's sign: of a result, and of a change that is written right at the figure. Whatever else a
//! sentence says rose or fell is for the judge.

use briefwire_text::quantity::Unit;

use super::figure::Figure;

/// True for a profit and false for a loss, where its sign or the name of its measure shows which.
pub(super) fn of(figure: &Figure) -> Option<bool> {
    if figure.quantity.unit == Unit::Percent {
        return None;
    }
    let is_negative = figure.quantity.value < 0.0;
    match figure.label() {
        // Under "Other (income) expense" it is the gain that is in brackets.
        Some(label) if pattern!(r"(?i)\((?:income|earnings|profit|gain)").is_match(label) => None,
        Some(label) => {
            let names = pattern!(
                r"(?i)(?:^|net |operating |gross )\(?(?:(income|earnings|profit)|loss)\b(?<of> tax| on | from disc)?"
            );
            let found = names.captures(label).filter(|it| it.name("of").is_none())?;
            let is_either = label.to_lowercase().contains("income") || found.get(1).is_some();
            Some(!is_negative && is_either)
        }
        None if is_negative => Some(false),
        None => {
            let names = pattern!(
                r"(?i)\b(?:((?:net|operating|gross) (?:income|earnings|profit)|a profit)|(?:a|net|operating) loss|negative|minus)(?: (?:of|was|were))?(?: about| approximately)? $"
            );
            Some(names.captures(figure.left())?.get(1).is_some())
        }
    }
}

/// Whether `claimed` is called negative, and `stated` is a cell that is printed without a sign under a
/// label that implies none.
pub(super) fn is_negated(claimed: &Figure, stated: &Figure) -> bool {
    let is_outgoing = pattern!(
        r"(?i)loss|deficit|expense|cost|charge|used|paid|pay|purchase|expenditure|less|decrease|outflow|impair|tax"
    );
    pattern!(r"(?i)\b(?:negative|minus) $").is_match(claimed.left())
        && stated.quantity.value > 0.0
        && stated.label().is_some_and(|label| !is_outgoing.is_match(label))
}

/// True for "up 5%" or "a $5 million increase", and false for their opposites.
pub(super) fn of_change(figure: &Figure) -> Option<bool> {
    // A smaller loss is a greater income, so either word may be right.
    if !figure.is_prose() || pattern!(r"(?i)\b(?:loss|deficit)").is_match(figure.left()) {
        return None;
    }
    let before = pattern!(
        r"(?i)\b(?:(increase[ds]?|rose|grew|up)|decrease[ds]?|decline[ds]?|fell|down)(?:(?: in [\pL ,]{{3,60}})? (?:by|of))?(?: about| approximately)? $"
    );
    let after = pattern!(r"(?i)^ (?:(increase|rise)|decrease|decline|fall)\b");
    Some(
        after.captures(figure.right()).or_else(|| before.captures(figure.left()))?.get(1).is_some(),
    )
}
