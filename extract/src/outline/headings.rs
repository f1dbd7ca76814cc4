//! What reports, releases and sites call their sections.

use crate::phrases::{self, Phrases};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Business,
    Offerings,
    Customers,
    Selling,
    Marketing,
    Strategy,
    Strengths,
    Outlook,
    Competition,
    Risks,
    /// Management's account of the period.
    Review,
    /// The statements, their notes and their audit.
    Accounts,
    /// Whatever does not describe the business: disclaimers, governance, staff, regulation.
    Aside,
}

/// A subject, its whole headings, and words that show it in any heading. An earlier row wins.
#[rustfmt::skip]
const HEADINGS: [(Subject, Phrases, Phrases); 13] = [
    (Subject::Aside,
     &["people", "properties", "insurance", "environment", "social", "industry", "contents", "website",
       "contacts", "seasonality", "raw materials", "other information"],
     &["forward-looking", "forward looking", "cautionary", "safe harbor", "safe harbour", "disclaimer",
       "available information", "non-gaap", "glossary", "definitions", "regulation", "regulations",
       "regulatory environment", "regulators", "human capital", "employees", "talent", "diversity",
       "remuneration", "compensation", "governance", "directors", "executive officers", "committee",
       "sustainability", "esg", "climate", "tcfd", "environmental matters", "responsibility",
       "responsible", "intellectual property", "patents", "cybersecurity", "industry overview",
       "industry background", "tax strategy", "hedging", "risk management", "market risk disclosures",
       "disclosures about market", "privacy", "cookies", "conference call"]),
    (Subject::Accounts, &[],
     &["financial statements", "accounting", "notes to the accounts", "auditor’s report",
       "auditor's report", "auditors’ report"]),
    (Subject::Risks, &["risks", "risks and opportunities", "opportunities and risks", "risk report"],
     &["risk factors", "principal risks", "key risks", "main risks", "material risks", "top risks",
       "significant risks", "business risks", "risks and uncertainties"]),
    (Subject::Review, &[],
     &["discussion and analysis", "financial review", "operating review", "business review",
       "management report", "chief executive’s", "chief executive's", "ceo’s", "ceo's",
       "letter to shareholders"]),
    (Subject::Strengths, &["strengths", "investment case", "why invest"],
     &["competitive strengths", "competitive advantages", "key strengths", "sets us apart"]),
    (Subject::Competition, &[],
     &["competition", "competitors", "competitive landscape", "competitive environment",
       "competitive conditions", "competitive position"]),
    (Subject::Strategy, &["priorities", "objectives", "ambition", "ambitions"],
     &["strategy", "strategies", "strategic priorities", "strategic objectives", "strategic goals",
       "strategic pillars", "strategic direction", "strategic focus", "key priorities"]),
    (Subject::Outlook, &["prospects", "looking ahead", "what’s next", "what's next"],
     &["outlook", "roadmap", "pipeline", "future developments"]),
    (Subject::Business,
     &["business", "businesses", "company", "group", "overview", "general", "introduction", "about",
       "about us", "who we are", "what we do", "organization", "organisation", "in brief",
       "general information", "corporate information", "reporting entity", "notes to editors"],
     &["business overview", "company overview", "group overview", "executive overview",
       "description of business", "description of the business", "nature of operations",
       "nature of business", "principal activity", "principal activities", "at a glance",
       "business model", "company profile", "information on the company", "company and subsidiaries",
       "history and development"]),
    (Subject::Customers, &["markets", "market area", "market areas", "markets served", "who we serve"],
     &["customers", "clients", "tenants", "end markets", "principal markets"]),
    (Subject::Selling, &["sales", "distribution", "channels"],
     &["sales and marketing", "marketing and sales", "sales and distribution", "go-to-market",
       "marketing and distribution", "distribution channels", "distribution system"]),
    (Subject::Marketing, &["marketing", "advertising", "marketing and advertising"], &[]),
    (Subject::Offerings,
     &["services", "solutions", "platform", "portfolio", "brands", "divisions", "what we offer",
       "features", "business areas", "business lines", "lines of business"],
     &["products", "segments", "offerings", "merchandise", "segment information"]),
];

/// A longer heading is a slogan or a sentence, which may hold any word.
const MAX_WORDS: usize = 14;

pub(super) fn subject(heading: &str) -> Option<Subject> {
    let title = title(heading);
    let fits = |(_, whole, words): &&(Subject, Phrases, Phrases)| {
        phrases::is(title, whole) || phrases::has(title, words)
    };
    let row = HEADINGS.iter().find(fits).filter(|_| title.split(' ').count() <= MAX_WORDS);
    row.map(|(subject, ..)| *subject)
}

/// "Item 1A. Our Risks (continued)" becomes "Risks".
pub(super) fn title(heading: &str) -> &str {
    let mut rest = phrases::trim_start(heading, &["part i", "part ii", "item", "items", "note"]);
    while let Some((number, title)) = rest.split_once(' ')
        && (number.starts_with(|c: char| !c.is_alphabetic())
            || (number.len() == 2 && number.ends_with('.')))
    {
        rest = title;
    }
    let rest = phrases::trim_start(rest, &["and 2.", "our", "the"]);
    phrases::trim_end(rest, &["continued", "(continued)", ".", ":", "-", "–"])
}
