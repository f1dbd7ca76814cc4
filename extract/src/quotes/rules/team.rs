//! Sentences on people and organisation.

use briefwire_schemas::Topic::*;

use super::{LATELY, RECENT, Rule, Voice, rule};

pub(super) static RULES: [Rule; 3] = [
    rule(
        RecentKeyHires,
        Voice::Anyone,
        3,
        concat!(
            r"\b(?:appointed|named|hired|elected|promoted) <PERSON>,? (?:as|to)\b",
            r"|<PERSON>,? (?:has been|was|will be) (?:appointed|named|elected",
            r"|promoted)\b.*\b20\d\d|<PERSON> (?:will (?:join|become|succeed)|joins",
            r"|has joined)\b"
        ),
    )
    .within(RECENT + 200)
    .prefer(r"Chief|C[EFOT]O|President|Board")
    .unless(r"^(?:Mr|Ms|Mrs|Dr)\."),
    rule(
        OrgSignals,
        Voice::Anyone,
        2,
        concat!(
            r"<PERSON>.{0,120}\b(?:resign(?:ed|s|ation)|step(?:ped|s|ping)? down",
            r"|will (?:retire|leave|depart)|(?:intention|decision) to (?:retire",
            r"|resign|leave))\b"
        ),
    )
    .within(LATELY + 400)
    .prefer(r"Chief|C[EFOT]O|President|Board")
    .unless(r"\b(?:may|if|event)\b"),
    rule(
        OrgSignals,
        Voice::Company,
        2,
        concat!(
            r"(?i)\b(?:turnover rate|employee (?:turnover|retention|attrition)|",
            r"(?:were|are) (?:engaged )?in (?:product )?research and development",
            r"|restructuring (?:plan|initiative) (?:to|intended|that)|offices in ",
            r"(?-i:[A-Z]))"
        ),
    )
    .unless(r"\b(?:may|could|if|charges|sector)\b")
    .within(RECENT)
    .prefer(r"\d%|\d,\d{3}"),
];
