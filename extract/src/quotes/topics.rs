//! Where each topic is looked for, and the words that keep a sentence there on its subject.

use briefwire_schemas::Topic;

use crate::outline::Subject::{self, *};
use crate::phrases::Phrases;

pub(super) struct Rule {
    pub topic: Topic,
    pub limit: usize,
    /// The sections whose first paragraphs are read.
    pub under: &'static [Subject],
    pub form: Form,
    /// Words with which a sentence announces the topic wherever it stands.
    pub anywhere: Phrases,
}

pub(super) enum Form {
    /// The company is the subject, and the verb says what it is or does.
    Describes,
    /// The section's first sentence says what the thing in its heading is or does.
    Introduces,
    /// One of these words is followed by names, or by a list.
    Lists(Phrases),
    /// It has one of these words near its start.
    Has(Phrases),
}

const fn rule(
    topic: Topic,
    limit: usize,
    under: &'static [Subject],
    form: Form,
    anywhere: Phrases,
) -> Rule {
    Rule { topic, limit, under, form, anywhere }
}

/// An earlier rule has first pick.
#[rustfmt::skip]
pub(super) const RULES: [Rule; 15] = [
    rule(Topic::ProductOverview, 2, &[Business], Form::Describes, &[]),
    rule(Topic::ProductOverview, 1, &[Business, Offerings],
        Form::Lists(&["segments:", "segments are", "segments —", "segments –", "segments, which are",
            "segments, namely", "divisions:", "business areas:", "business units:", "lines of business:",
            "business lines:", "businesses:"]),
        &["reportable segments:", "operating segments:", "business segments:"]),
    rule(Topic::KeyFeatures, 4, &[], Form::Introduces, &[]),
    rule(Topic::KeyFeatures, 2, &[Offerings],
        Form::Has(&["we offer", "we provide", "we sell", "we make", "we manufacture", "we produce",
            "offers", "products include", "services include", "brands include", "portfolio consists",
            "portfolio contains", "portfolio includes", "portfolio comprises", "portfolio consisting"]),
        &[]),
    rule(Topic::RoadmapSignals, 2, &[Outlook],
        Form::Has(&["will", "expect", "expects", "expected", "plan to", "plans to", "intend", "intends"]),
        &["we plan to launch", "we will launch", "we expect to launch", "we plan to open",
          "we expect to open", "we plan to introduce", "will be generally available"]),
    rule(Topic::Differentiators, 2, &[Strengths, Competition],
        Form::Has(&["our competitive advantage", "our competitive advantages", "our strengths",
            "competitive strengths", "differentiates us", "differentiate us", "sets us apart",
            "set us apart", "compete effectively based", "compete favorably", "compete favourably"]),
        &["differentiates us", "sets us apart"]),
    rule(Topic::BusinessStrategy, 2, &[Strategy],
        Form::Has(&["strategy is", "strategy focuses", "strategy aims", "strategy rests", "strategies",
            "objective is", "objectives are", "priorities", "goal is", "ambition is", "aim to", "aims to",
            "strive to", "strives to", "seek to", "seeks to", "intend to", "intends to", "pillars",
            "we focus on", "we are focused on", "continue to focus on", "company focuses on",
            "group focuses on", "strategy has", "strategy of", "strategic objectives"]),
        &["our strategy is", "our growth strategy is", "our business strategy is", "group’s strategy is",
          "group’s overall strategy is", "company’s strategy is", "company's strategy is",
          "our strategic priorities are", "our priorities are", "our strategy focuses on"]),
    rule(Topic::PositioningStatement, 1, &[Business, Strategy],
        Form::Has(&["our mission", "our purpose", "our vision is", "’s mission is", "’s purpose is",
            "’s vision is", "vision statement is"]),
        &["our mission is", "our purpose is"]),
    rule(Topic::TargetMarket, 2, &[Customers, Business],
        Form::Has(&["customers include", "clients include", "customers are", "clients are", "we serve",
            "customers range", "markets include", "customer base", "customers consist", "tenants include",
            "largest customer", "largest customers", "we operate in", "have operations in"]),
        &["our customers include", "our clients include", "our customers range"]),
    rule(Topic::IcpDescription, 1, &[Customers, Offerings],
        Form::Has(&["customer accounted", "customers accounted", "customer represented",
            "tenant represents", "tenants account"]),
        &[]),
    rule(Topic::GtmMotion, 2, &[Selling, Customers],
        Form::Has(&["we sell", "we market", "we distribute", "are sold", "is sold", "sells", "sales force",
            "are distributed"]),
        &[]),
    rule(Topic::MarketingChannels, 1, &[Marketing, Selling],
        Form::Has(&["marketing programs", "marketing activities", "marketing efforts", "we advertise"]),
        &[]),
    rule(Topic::Competitors, 2, &[Competition],
        Form::Has(&["compete with", "competes with", "compete against", "competes for", "compete for",
            "competitors are", "competitors include", "competitors range", "competition from",
            "compete on", "compete primarily", "competitive factors", "methods of competition",
            "highly competitive", "intensely competitive"]),
        &[]),
    rule(Topic::AnalystMentions, 2, &[], Form::Has(&[]),
        &["gartner", "forrester", "by idc", "j.d. power", "by moody’s", "by fitch"]),
    rule(Topic::NpsSignals, 1, &[], Form::Has(&[]),
        &["net promoter score of", "net promoter score was", "nps of", "nps was",
          "customer satisfaction score of", "customer satisfaction score was"]),
];
