//! The phrases that give a kind of document away.

use super::wording::Phrases;

pub const PRIVATE: Phrases = &[
    "confidential", "strictly confidential", "company confidential", "private and confidential",
    "internal", "internal use", "internal only", "internal use only", "for internal use",
    "for internal use only", "internal memo", "internal memorandum", "not for distribution",
];
pub const CALL: Phrases = &[
    "earnings call", "conference call", "results call", "investor call", "analyst call", "transcript",
];
pub const TRANSCRIPT: Phrases = &["call transcript", "transcript of the", "edited transcript"];
pub const HOSTS: Phrases = &["operator", "moderator", "speaker operator"];
pub const SPEAKER_LISTS: Phrases = &[
    "company participants", "call participants", "corporate participants", "prepared remarks",
];
pub const RELEASE_LABELS: Phrases = &[
    "press release", "news release", "media release", "earnings release", "for immediate release",
    "exhibit 99", "company announcement", "stock exchange release", "stock exchange announcement",
    "asx announcement", "asx release", "nzx announcement", "sens announcement", "rns number",
    "regulated information", "ad hoc announcement", "corporate news",
];
pub const WIRES: &[&str] = &["/prnewswire", "(business wire)", "(globe newswire)", "/cnw/", "/ accesswire /"];
pub const ANNOUNCES: Phrases = &[
    "today announced", "today announces", "today reported", "today reports", "today released",
    "today unveiled", "today introduced", "today launched", "announced today", "reported today",
    "pleased to announce", "pleased to report",
];
pub const EXCHANGES: Phrases = &["nyse", "nasdaq", "tsx", "asx", "lse", "aim", "euronext"];
pub const HEADLINES: Phrases = &[
    "announces", "reports", "delivers", "launches", "appoints", "names", "to acquire", "results",
    "trading update", "trading statement",
];
/// What only an issuer prints.
pub const ISSUER: Phrases = &[
    "forward looking statements", "for further information", "investor relations", "webcast",
    "financial calendar", "media contact", "investor contact", "this announcement", "this release",
    "this press release", "inside information", "market abuse regulation", "is obliged to make public",
];
pub const REPORTS: Phrases = &[
    "annual report", "annual financial report", "integrated report", "annual review", "annual accounts",
    "annual information form", "registration document", "securities report", "interim report",
    "interim financial report", "interim statement", "half year report", "half yearly report",
    "half year financial report", "quarterly report", "quarter report", "quarterly statement",
    "year end report", "financial statements", "financial report", "financial results",
    "report and accounts", "appendix 4d", "appendix 4e",
];
pub const STATEMENTS: Phrases = &[
    "income statement", "income statements", "statement of income", "statements of income",
    "statement of operations", "statements of operations", "statement of earnings",
    "statements of earnings", "statement of comprehensive income", "statements of comprehensive income",
    "statement of profit", "profit and loss account", "balance sheet", "balance sheets",
    "statement of financial position", "statements of financial position",
];
pub const AUDITS: Phrases = &[
    "independent auditor", "independent auditors", "statutory auditor", "auditor s report",
    "independent registered public accounting firm", "independent review report",
];
pub const LETTERS: Phrases = &["dear sir", "dear sirs", "dear madam"];
pub const LISTINGS: Phrases = &["stock exchange", "scrip code", "listing rules", "listing obligations"];
