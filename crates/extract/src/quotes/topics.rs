//! Where each topic is looked for, and the words that keep a sentence there on its subject.

use briefwire_domain::Topic;
use briefwire_domain::Topic::*;
use briefwire_text::phrases::Phrases;

use self::Form::*;
use crate::outline::Subject::{self, *};

/// A topic, how many quotes it gets, the sections whose openings are read, and what is taken there.
pub(super) struct Rule(pub Topic, pub usize, pub &'static [Subject], pub Form);

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// The company is the subject, and the verb says what it is or does.
    Describes,
    /// A section's first sentence, on the segment or product in its heading.
    Introduces,
    /// One of these words leads up to a list.
    Lists(Phrases),
    /// One of these words stands near its start.
    Has(Phrases),
    /// These words tell the topic under any heading.
    Announces(Phrases),
}

/// An earlier rule has first pick.
#[rustfmt::skip]
pub(super) const RULES: [Rule; 18] = [
    Rule(ProductOverview, 2, &[Business], Describes),
    Rule(ProductOverview, 1, &[Business, Offerings, Review], Lists("segments|divisions|\
        business areas|business units|lines of business|business lines")),
    Rule(KeyFeatures, 4, &[], Introduces),
    Rule(KeyFeatures, 3, &[Business, Offerings], Has("segment includes|segment consists of|\
        segment comprises|segment provides|segment offers|division provides|division offers")),
    Rule(KeyFeatures, 1, &[Offerings], Has("we offer|we provide|we sell|we make|we manufacture|\
        we produce|products include|services include|brands include|portfolio consists|\
        portfolio contains|portfolio includes|portfolio comprises|portfolio consisting")),
    Rule(RoadmapSignals, 2, &[Outlook], Has("will|expect|expects|expected|plan to|plans to|\
        intend")),
    Rule(RoadmapSignals, 2, &[], Announces("we plan to launch|we will launch|we expect to launch|\
        we plan to open|we expect to open|we plan to introduce|will be generally available")),
    Rule(Differentiators, 1, &[Competition], Has("our competitive advantage|\
        our competitive advantages|our strengths|competitive strengths|differentiates us|\
        differentiate us|sets us apart|set us apart|compete effectively based|compete favorably|\
        compete favourably")),
    Rule(BusinessStrategy, 1, &[Subject::Strategy], Lists("strategy|strategies|priorities|pillars|\
        objectives")),
    Rule(BusinessStrategy, 2, &[], Announces("our strategy is|our growth strategy is|\
        our business strategy is|group’s strategy is|overall strategy is|company’s strategy is|\
        company's strategy is|our strategic priorities are|our priorities are|\
        our priorities include|our strategy focuses")),
    Rule(BusinessStrategy, 1, &[Subject::Strategy], Has("strategy is|strategy aims|strategy rests|\
        objective is|objectives are|priorities are|goal is|ambition is|aim to|aims to|strive to|\
        strives to|seek to|seeks to|intend to|intends to|we focus on|continue to focus on|\
        company focuses on")),
    Rule(PositioningStatement, 1, &[], Announces("our mission is|our purpose is|by our purpose|\
        ’s mission is|’s purpose is")),
    Rule(TargetMarket, 2, &[Customers, Business], Has("our customers are|our clients are|we serve|\
        markets include|tenants include|our largest customer|we operate in|have operations in")),
    Rule(TargetMarket, 1, &[], Announces("our customers include|our clients include|\
        our customers range")),
    Rule(IcpDescription, 1, &[Customers, Offerings], Has("customer accounted|customers accounted|\
        customer represented|tenant represents")),
    Rule(GtmMotion, 2, &[Selling, Customers], Has("we sell|we market|we distribute|are sold|\
        is sold|sells|sales force|are distributed")),
    Rule(MarketingChannels, 1, &[Selling], Has("marketing programs|marketing activities|\
        we advertise")),
    Rule(Competitors, 2, &[Competition], Has("compete with|competes with|compete against|\
        competes for|competitors are|competitors include|competitors range|competition from|\
        compete on|compete primarily|competitive factors|methods of competition")),
];
