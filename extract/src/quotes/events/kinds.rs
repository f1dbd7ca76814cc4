//! The kinds of event, and the words in which companies tell them.

use briefwire_schemas::Topic;

use crate::phrases::Phrases;

pub(super) struct Kind {
    pub topic: Topic,
    pub limit: usize,
    /// Verbs that tell the event by themselves.
    pub verbs: Phrases,
    /// Verbs that tell it with one of the `objects`.
    pub steps: Phrases,
    pub objects: Phrases,
    pub needs: Needs,
}

/// What a sentence must hold to mean something on its own.
pub(super) enum Needs {
    Amount,
    NameOrAmount,
    Nothing,
}

#[rustfmt::skip]
const DECIDING: Phrases = &[
    "completed", "closed", "consummated", "finalized", "finalised", "announced", "announces", "agreed",
    "entered into", "signed", "reached", "approved", "initiated", "commenced", "began", "launched",
    "terminated", "realized", "realised",
];
const BOOKING: Phrases = &["recorded", "recognized", "recognised", "incurred"];
const SUFFERING: Phrases =
    &["announced", "disclosed", "identified", "detected", "experienced", "suffered", "received"];
/// A deal that is told with one of these has not closed.
#[rustfmt::skip]
pub(super) const PENDING: Phrases = &[
    "announced", "announces", "agreed", "entered into", "signed", "reached", "approved", "proposed",
    "pending",
];
/// In such a deal the company is the one that is bought.
pub(super) const SOLD: Phrases =
    &["be acquired", "into the company", "company will become", "we will become"];
/// Bookkeeping, which uses the same verbs.
#[rustfmt::skip]
pub(super) const ROUTINE: Phrases = &[
    "amortization", "amortisation", "depreciation", "stock options", "restricted stock", "employee stock",
    "income tax", "tax benefit", "swap", "swaps", "hedge", "hedges", "letters of credit", "pro forma",
    "acquisition-related", "transaction costs", "receivables", "respectively", "these", "those",
    "commercial paper", "interest expense", "treasury", "key employees", "not",
];

#[rustfmt::skip]
pub(super) const KINDS: [Kind; 8] = [
    Kind { topic: Topic::Acquisitions, limit: 4, needs: Needs::NameOrAmount, steps: DECIDING,
        verbs: &["acquired", "bought", "merged with"],
        objects: &["acquisition of", "acquisition for", "acquisitions", "to acquire", "to buy", "merger", "takeover"] },
    Kind { topic: Topic::RecentEvents, limit: 3, needs: Needs::NameOrAmount, steps: DECIDING,
        verbs: &["divested", "disposed of", "spun off", "sold its", "sold our", "sold the"],
        objects: &["sale of", "to sell", "divestiture", "divestment", "disposal of", "spin off", "spin-off",
            "split-off", "demerger", "separation of", "to exit", "proceeds of approximately"] },
    Kind { topic: Topic::RecentEvents, limit: 2, needs: Needs::Nothing, steps: DECIDING,
        verbs: &["laid off", "filed for bankruptcy", "emerged from chapter 11"],
        objects: &["restructuring plan", "restructuring program", "restructuring programme",
            "restructuring initiative", "restructuring actions", "workforce reduction", "layoffs",
            "reduction in force", "job cuts", "chapter 11"] },
    Kind { topic: Topic::RecentEvents, limit: 2, needs: Needs::Amount, steps: DECIDING,
        verbs: &["settled", "agreed to pay", "was fined", "were fined", "was ordered to pay", "pleaded guilty"],
        objects: &["settlement agreement", "a settlement", "to settle", "to resolve", "a fine", "a penalty"] },
    Kind { topic: Topic::RecentEvents, limit: 1, needs: Needs::Amount, steps: BOOKING,
        verbs: &["wrote off", "wrote down"],
        objects: &["impairment", "impairments", "a charge", "pre-tax charge", "million charge", "billion charge"] },
    Kind { topic: Topic::RecentEvents, limit: 2, needs: Needs::Amount, steps: DECIDING,
        verbs: &["issued", "refinanced"],
        objects: &["credit facility", "credit agreement", "loan agreement", "term loan", "offering of",
            "public offering", "placing", "rights issue", "bond issue", "repurchase program",
            "buyback", "buy-back"] },
    Kind { topic: Topic::RedFlags, limit: 3, needs: Needs::Nothing, steps: SUFFERING,
        verbs: &["filed a complaint", "filed a lawsuit", "filed suit", "was sued", "were sued", "recalled"],
        objects: &["data breach", "security breach", "cyberattack", "cyber attack", "cyber-attack",
            "cybersecurity incident", "ransomware", "threat actor", "threat actors", "outage",
            "material weakness", "subpoena", "product recall", "notices of proposed adjustment"] },
    Kind { topic: Topic::RoadmapSignals, limit: 3, needs: Needs::NameOrAmount, steps: DECIDING,
        verbs: &["launched", "introduced", "unveiled"],
        objects: &["launch of", "general availability"] },
];
