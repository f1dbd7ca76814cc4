//! What reports, releases and sites call their sections.

use briefwire_text::phrases::{Phrases, Words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Business,
    Offerings,
    Customers,
    Selling,
    Strategy,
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
const HEADINGS: [(Subject, Phrases, Phrases); 11] = [
    (Subject::Aside, "people|properties|insurance|environment|social|industry|contents|website|\
        contacts|seasonality|raw materials|risk management|other information",
     "forward-looking|forward looking|cautionary|safe harbor|safe harbour|disclaimer|\
         available information|non-gaap|glossary|definitions|regulation|regulations|\
         regulatory environment|regulators|human capital|employees|talent|diversity|remuneration|\
         compensation|governance|directors|executive officers|committee|sustainability|esg|\
         climate|tcfd|environmental matters|responsibility|responsible|intellectual property|\
         patents|cybersecurity|industry overview|industry background|tax strategy|hedging|\
         risk management strategy|disclosures about market|privacy|cookies|conference call"),
    (Subject::Accounts, "", "financial statements|accounting|notes to the accounts|\
        auditor’s report|auditor's report|auditors’ report"),
    (Subject::Risks, "risks|key information",
     "risk factors|principal risks|key risks|main risks|material risks|top risks|\
         significant risks|business risks|risks and uncertainties|risks and concerns|\
         risks and opportunities|opportunities and risks|risk report|risks and risk management"),
    (Subject::Review, "", "discussion and analysis|financial review|operating review|\
        business review|management report|chief executive’s|chief executive's|ceo’s|ceo's|\
        letter to shareholders"),
    (Subject::Competition, "strengths|investment case|why invest", "competition|competitors|\
        competitive|key strengths|sets us apart"),
    (Subject::Strategy, "priorities|objectives|ambition|ambitions",
     "strategy|strategies|strategic priorities|strategic objectives|strategic goals|\
         strategic pillars|strategic direction|strategic focus|key priorities"),
    (Subject::Outlook, "prospects|looking ahead", "outlook|roadmap|pipeline|future developments"),
    (Subject::Business, "business|businesses|company|group|overview|general|introduction|about|\
        about us|who we are|what we do|organization|organisation|general information|\
        corporate information|reporting entity|notes to editors",
     "business overview|company overview|group overview|executive overview|\
         description of business|description of the business|nature of operations|\
         nature of business|principal activity|principal activities|at a glance|in brief|\
         business model|company profile|about the company|about the group|business activities|\
         information on the company|company and subsidiaries|history and development"),
    (Subject::Customers, "markets|market area|market areas|markets served|\
        who we serve", "customers|clients|tenants|end markets|principal markets"),
    (Subject::Selling, "sales|distribution|channels|advertising", "marketing|go-to-market|\
        sales and distribution|distribution channels|distribution system"),
    (Subject::Offerings, "services|solutions|platform|portfolio|brands|divisions|what we offer|\
        business areas|business lines|lines of business",
     "products|segments|offerings|merchandise|segment information"),
];

/// A longer heading is a slogan or a sentence, which may hold any word.
const MAX_WORDS: usize = 14;

pub(super) fn subject(heading: &str) -> Option<Subject> {
    let title = Some(title(heading)).filter(|title| title.word_count() <= MAX_WORDS)?;
    let row = HEADINGS.iter().find(|(_, whole, words)| title.is(whole) || title.has(words));
    row.map(|(subject, ..)| *subject)
}

/// "Item 1A. Our Risks (continued)" becomes "Risks".
pub(super) fn title(heading: &str) -> &str {
    let mut rest = heading.past("part i|part ii|item|items|note");
    while let Some((number, title)) = rest.split_once(' ')
        && (!number.starts_with(char::is_alphabetic) || number.get(1..) == Some("."))
    {
        rest = title;
    }
    rest.past("and 2.|our|the").short_of("continued|(continued)|.|:|-|–")
}
