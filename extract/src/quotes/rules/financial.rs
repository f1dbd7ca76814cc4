//! Sentences on finances.

use briefwire_schemas::Topic::*;

use super::{FIGURES, LATELY, RECENT, Rule, Voice, rule};

pub(super) static RULES: [Rule; 6] = [
    rule(
        Revenue,
        Voice::Company,
        2,
        r"\b(?:ARR|annual recurring revenue|revenue run rate)\b.*<MONEY>",
    )
    .within(RECENT)
    .prefer(FIGURES)
    .unless(r"\b(?:may|expect\w*)\b"),
    rule(
        Revenue,
        Voice::Company,
        2,
        concat!(
            r"^(?:This quarter, |For the (?:full year|quarter), |In fiscal ",
            r"(?:year )?\d+, )?(?:[Tt]otal |[Oo]ur |[Ee]nterprise |[Nn]et )?",
            r"(?:[Rr]evenues?|[Cc]omparable sales|sales)\b.*\b(?:up|down|increased?",
            r"|decreased?|grew|declined?)\b.*\d%.*\b(?:driven by|due to",
            r"|reflect\w+)\b|^(?:This quarter|For the full year), .*\brevenue\b.*\b",
            r"(?:up|down) \d+%"
        ),
    )
    .within(100)
    .prefer(r"(?i)\btotal\b|constant currency|this quarter|full year|fiscal")
    .unless(r"^Revenues? (?:was|increased|decreased|from|in)\b|\bexpect"),
    rule(
        Acquisitions,
        Voice::Anyone,
        4,
        concat!(
            r"^(?P<subject>[^;]{2,80}?) (?:has |have )?(?:acquired|(?:completed",
            r"|closed|announced) (?:the|its|our) acquisition of|agreed to ",
            r"(?:acquire|buy)|(?:entered into|signed) (?:a|an) ",
            r"(?:definitive )?agreement to acquire|announced (?:that it would",
            r"|plans to) acquire) (?:all (?:of the )?outstanding (?:stock",
            r"|shares) of |[a-z-]+ ){0,3}[A-Z]"
        ),
    )
    .within(LATELY)
    .prefer(r"<MONEY>|\b20\d\d\b"),
    rule(
        FinancialHealthSignals,
        Voice::Company,
        1,
        concat!(
            r"(?i)\b(?:repurchased|returned)\b.*<MONEY>",
            r"|<MONEY>.*\b(?:buyback",
            r"|share repurchases)\b"
        ),
    )
    .within(RECENT)
    .prefer(r"(?i)returned|dividends|(?:full|fiscal) year|billion")
    .unless(r"(?i)\b(?:may|tax|withh\w+|through <MONTH>|approved|authori[sz]ed)\b"),
    rule(
        FinancialHealthSignals,
        Voice::Company,
        3,
        concat!(
            r"(?i)\b(?:remaining performance obligations?|backlog|free cash flow",
            r"|capital expenditures|attrition rate|net (?:revenue|dollar) retention",
            r"(?: rate)?|gross margins?)\b[^.]{0,80}\b(?:was|were|of|to|at",
            r"|reached)\b (?:approximately )?(?:<MONEY>|[\d.]+%|[a-z]+ percent)",
            r"|\bsubstantial doubt\b|\b(?:is|became|turned) (?:profitable",
            r"|cash[ -]flow positive)"
        ),
    )
    .within(RECENT)
    .prefer(r"(?i)\b(?:up|down|increased|decreased|total|quarter|fiscal|as of)\b")
    .unless(r"(?i)\b(?:may|if|segment|expect\w*|non-gaap|investing activities)\b"),
    rule(
        EmployeeCountTrend,
        Voice::Anyone,
        2,
        concat!(
            r"(?i)\b(?:laid off|lay off|layoffs? of|cut(?:ting)? (?:about ",
            r"|approximately )?[\d,]+ jobs|(?:reduc\w+|cut) (?:of |in )?(?:our|its",
            r"|the)(?: company['’]s)?(?: current| overall| global)? (?:workforce",
            r"|headcount))\b"
        ),
    )
    .within(LATELY + 400)
    .prefer(r"\d%|percent|\d,\d{3}")
    .unless(r"\b(?:may|might|could|if)\b|^\D*$"),
];
