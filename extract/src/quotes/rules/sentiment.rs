//! Sentences on how the company is seen.

use briefwire_schemas::Topic::*;

use super::{LATELY, RECENT, Rule, Voice, rule};

pub(super) static RULES: [Rule; 8] = [
    rule(
        AnalystMentions,
        Voice::Anyone,
        3,
        concat!(
            r"\b(?:Gartner|Forrester|IDC|Magic Quadrant|Omdia|Canalys",
            r"|Synergy Research|Frost & Sullivan|J\.D\. Power)\b"
        ),
    )
    .within(LATELY)
    .prefer(r"Leader|\d%|#1|ranked")
    .unless(r"(?i)does not endorse|opinions|warrant|registered"),
    rule(
        NpsSignals,
        Voice::Anyone,
        2,
        concat!(
            r"(?i)\b(?:NPS|net promoter|customer satisfaction (?:score|rating)s?",
            r"|CSAT)\b.*\d|\brated [\d.]+ (?:out of|stars)"
        ),
    )
    .within(LATELY)
    .unless(r"(?i)\b(?:may|employee|bonus)\b"),
    rule(
        AnalystMentions,
        Voice::Outsider,
        1,
        concat!(
            r"(?:^|, |with |company )(?P<subject>[A-Z][A-Za-z\d.]+) (?:[a-z]+ly )?",
            r"(?:led|leads|dominate[sd]|holds|maintain(?:s",
            r"|ing))\b.*\d%.*\bmarket share"
        ),
    )
    .within(LATELY)
    .prefer(r"\b20\d\d\b"),
    rule(
        RedFlags,
        Voice::Anyone,
        3,
        concat!(
            r"(?i)\b(?:class action|lawsuits?|complaints?) (?:\w+ ){0,3}(?:was",
            r"|were) filed|\bfiled (?:a|an) (?:[a-z]+ ){0,3}(?:lawsuit|complaint",
            r"|suit) against|\b(?:was|were) (?:fined|sued|hacked|breached)\b|\b",
            r"(?:opened|launched|began|announced) an? (?:[a-z]+ )?(?:investigation",
            r"|probe)|\b(?:suffered|disclosed|experienced|confirmed) an? ",
            r"(?:[a-z]+ ){0,2}(?:breach|outage|cyberattack)|\bthreat actor\b.*\b",
            r"(?:gain|access)|\b(?:are|is) defending an? [a-z ]*(?:class action",
            r"|lawsuit)|\bidentified a material weakness",
            r"|\bimposed an? [a-z ]*fine\b|\bagreed to pay .* to settle"
        ),
    )
    .within(LATELY)
    .prefer(r"<MONEY>|\b20\d\d\b|antitrust|securities|breach")
    .unless(concat!(
        r"(?i)\b(?:may|could|might|possible|from time to time)\b",
        r"|Case No|captioned|(?:wrongful|unfair) (?:termination|dismissal)"
    )),
    rule(
        RedFlags,
        Voice::Filing,
        2,
        concat!(
            r"(?i)\b(?:incurred|recorded|recognized) an? <MONEY> (?:[a-z]+ )?",
            r"(?:charge|impairment)|\b(?:government|regulators?|commission",
            r"|IRS)\b.{0,40}\b(?:informed us|is seeking|notified us",
            r"|requests? for information)\b|\bwe (?:have )?received (?:a )?",
            r"(?:subpoena|notices? of proposed|requests? for information)"
        ),
    )
    .within(RECENT)
    .prefer(r"<MONEY>|\b20\d\d\b")
    .unless(r"\b(?:may|could)\b"),
    rule(
        PressSentiment,
        Voice::Outsider,
        2,
        concat!(
            r"^(?P<subject>[^,]{2,40}?) (?:has been|is|was|remains) (?:widely ",
            r"|often |still )?(?:praised|criticized|criticised|regarded|considered",
            r"|recognized|the (?:clear |undisputed )?(?:leader|dominant|most|best",
            r"|market leader)|one of the (?:most|best))\b"
        ),
    )
    .prefer(r"praised|critici|leader|dominant"),
    rule(
        PressSentiment,
        Voice::Outsider,
        1,
        concat!(
            r"^(?P<subject>[^;]{2,70}?) (?:holds?|held|has|had|commands|controls",
            r"|controlled|dominates|leads)\b.*\d%.*\b(?:share|market)\b"
        ),
    )
    .within(LATELY),
    rule(
        RedFlags,
        Voice::Filing,
        2,
        concat!(
            r"^(?:In|On) <MONTH> (?:\d+, )?20\d\d, .*",
            r"\b(?:outage|unavailable for|ransomware|unauthorized access|recalled)\b"
        ),
    )
    .within(LATELY),
];
