//! The kinds of event, and the words in which companies tell them.

use briefwire_domain::Topic;
use briefwire_domain::Topic::*;
use briefwire_text::phrases::Phrases;

use self::Needs::*;

pub(super) struct Kind {
    pub topic: Topic,
    pub limit: usize,
    pub needs: Needs,
    /// Verbs that tell the event by themselves.
    pub verbs: Phrases,
    /// Verbs that tell it with one of the `objects`.
    pub steps: Phrases,
    pub objects: Phrases,
}

/// What a sentence must hold to mean something on its own.
#[derive(PartialEq)]
pub(super) enum Needs {
    Amount,
    NameOrAmount,
    /// The same, of a deal, which may be called off.
    PartyOrPrice,
    Nothing,
    /// Its subject may be a person or a board, if the company says it.
    OwnVoice,
}

const DECIDING: Phrases = "completed|closed|consummated|finalized|finalised|announced|announces|\
    agreed|entered into|signed|reached|approved|initiated|commenced|began|launched|terminated|\
    abandoned|called off|realized|realised";

#[rustfmt::skip]
pub(super) const KINDS: [Kind; 10] = [
    Kind { topic: Acquisitions, limit: 3, needs: PartyOrPrice, verbs: "acquired|bought|merged with",
        steps: DECIDING, objects: "acquisition of|acquisition for|acquisitions|to acquire|to buy|\
            merger|takeover|to be acquired" },
    Kind { topic: RecentEvents, limit: 3, needs: PartyOrPrice, verbs: "divested|disposed of|\
        spun off|sold its|sold our|sold the",
        steps: DECIDING, objects: "sale of|to sell|divestiture|divestment|disposal of|spin off|\
            spin-off|split-off|demerger|separation of|to exit|proceeds of approximately" },
    Kind { topic: RecentEvents, limit: 1, needs: Nothing, verbs: "laid off|emerged from chapter 11",
        steps: DECIDING, objects: "restructuring plan|restructuring program|\
            restructuring programme|restructuring initiative|restructuring actions|\
            workforce reduction|layoffs|reduction in force|job cuts|chapter 11" },
    Kind { topic: RecentEvents, limit: 2, needs: Amount, verbs: "settled|agreed to pay|was fined|\
        were fined|was ordered to pay|pleaded guilty",
        steps: DECIDING, objects: "settlement agreement|a settlement|to settle|to resolve|\
            a penalty" },
    Kind { topic: RecentEvents, limit: 1, needs: Amount, verbs: "wrote off|wrote down",
        steps: "recorded|recognized|recognised|incurred", objects: "impairment|impairments|\
            a charge|pre-tax charge|million charge|billion charge|a liability in the aggregate" },
    Kind { topic: RecentEvents, limit: 2, needs: Amount, verbs: "issued|refinanced",
        steps: DECIDING, objects: "credit facility|credit agreement|loan agreement|term loan|\
            offering of|public offering|placing|rights issue|bond issue|repurchase program|\
            buyback|buy-back" },
    Kind { topic: RedFlags, limit: 3, needs: Nothing, verbs: "was sued|were sued|recalled",
        steps: "announced|disclosed|identified|detected|experienced|suffered|received",
        objects: "data breach|security breach|cyberattack|cyber attack|cyber-attack|\
            cybersecurity incident|ransomware|threat actor|threat actors|outage|material weakness|\
            subpoena|product recall|notices of proposed adjustment" },
    Kind { topic: RoadmapSignals, limit: 3, needs: NameOrAmount, verbs: "launched|introduced|\
        unveiled",
        steps: DECIDING, objects: "launch of|general availability" },
    Kind { topic: RecentKeyHires, limit: 2, needs: OwnVoice, verbs: "",
        steps: "appointed|named|promoted|hired", objects: "chief|ceo|cfo|finance director|\
            managing director" },
    Kind { topic: OrgSignals, limit: 2, needs: OwnVoice, verbs: "",
        steps: "resigned|retired|stepped down|will retire|will step down|to step down|\
            to retire", objects: "chief|ceo|cfo|finance director|managing director|chair|\
            chairman" },
];
