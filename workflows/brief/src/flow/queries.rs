use briefwire_domain::Area;

const USUAL: usize = 3;

/// What an analyst looks for where no model plans its work: three searches, and two more on a full
/// retry. A plan has as many.
pub fn of(area: Area, company: &str, wider: bool) -> Vec<String> {
    let topics = match area {
        Area::Product => [
            "pricing plans per user per month",
            "new product launch release changelog",
            "product features limitations G2 Capterra reviews",
            "platform products and services overview",
            "roadmap coming soon investment",
        ],
        Area::Market => [
            "customer case studies industries enterprise small business",
            "press release partners sales channels announcement",
            "competitors alternatives comparison",
            "mission positioning market share",
            "customer wins deals segments",
        ],
        Area::Financial => [
            "funding round investors valuation acquisition",
            "revenue growth guidance outlook",
            "employees headcount restructuring",
            "net income operating margin cash flow",
            "recurring revenue bookings debt repurchase",
        ],
        Area::Team => [
            "executive officers chief biography previously",
            "appointed hired resigned vice president",
            "hiring jobs open roles employees",
            "board of directors founder",
            "culture turnover reorganization",
        ],
        Area::Sentiment => [
            "user reviews complaints praise Reddit Trustpilot",
            "press coverage lawsuit breach investigation",
            "customer satisfaction analyst Gartner Forrester",
            "customers switched churn outage",
            "award leader net promoter score",
        ],
    };
    let count = if wider { topics.len() } else { USUAL };
    topics.iter().take(count).map(|topic| format!("{company} {topic}")).collect()
}
