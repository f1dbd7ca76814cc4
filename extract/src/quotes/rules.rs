//! What a sentence must say to be quoted under each topic. An earlier rule has first pick.

use std::sync::OnceLock;

use briefwire_schemas::Topic::{self, *};
use regex::Regex;

pub(super) const ANY_AGE: i64 = i64::MAX;
pub(super) const RECENT: i64 = 400;
pub(super) const LATELY: i64 = 1100;

#[derive(Debug, Clone, Copy)]
pub(super) enum Voice {
    Company,
    /// The company in writing: speech on a call is too loose to describe a product.
    Written,
    Filing,
    Site,
    /// The home page and those just under it.
    Front,
    /// Someone else, in a sentence that names the company.
    Outsider,
    Anyone,
}

pub(super) struct Rule {
    pub topic: Topic,
    pub voice: Voice,
    pub limit: usize,
    /// In days before the company's newest document.
    pub max_age: i64,
    /// A group named `subject` must be the target.
    pub wanted: &'static str,
    /// Each match makes the sentence a better one.
    pub telling: &'static str,
    pub unwanted: &'static str,
    /// Words of the headings under which the best sentences stand.
    pub headings: &'static [&'static str],
    pub patterns: OnceLock<[Regex; 3]>,
}

const fn rule(topic: Topic, voice: Voice, limit: usize, wanted: &'static str) -> Rule {
    Rule {
        topic,
        voice,
        limit,
        max_age: ANY_AGE,
        wanted,
        telling: "",
        unwanted: HEDGED,
        headings: &[],
        patterns: OnceLock::new(),
    }
}

impl Rule {
    const fn within(mut self, days: i64) -> Self {
        self.max_age = days;
        self
    }

    const fn prefer(mut self, telling: &'static str) -> Self {
        self.telling = telling;
        self
    }

    const fn unless(mut self, unwanted: &'static str) -> Self {
        self.unwanted = unwanted;
        self
    }

    const fn under(mut self, headings: &'static [&'static str]) -> Self {
        self.headings = headings;
        self
    }
}

const HEDGED: &str = r"\b(?:may|might|could|if|would)\b";
const FIGURES: &str = r"<MONEY>|\d%";
const NAMES: &str = r" [A-Z][A-Za-z\d]+";
const OVERVIEW: &[&str] =
    &["overview", "general", "our company", "what we offer", "business", "about"];

pub(super) static RULES: [Rule; 34] = [
    rule(ProductOverview, Voice::Anyone, 2, r"^(?P<subject>[^,]{2,50}?) (?:is where your |is (?:an?|the|now an?) .*\b(?:platform|software|workspace|tool|app|service|provider|maker|retailer|technology|company)\b|(?:develops?|makes?|sells?|designs?|builds?|provides?|offers?|manufactures?) .*\b(?:products|software|services|platforms?|solutions|devices)\b)")
        .prefer(r"\b(?:platform|software|products|services|including)\b").unless(r"(?i)\b(?:may|if|employees?|warrant\w+|benefits|leader|leading|mission|full-stack|party|defendant|headquartered|alternative|but|credit|financing|options for)\b").under(OVERVIEW),
    rule(ProductOverview, Voice::Filing, 2, r"^Our (?:[A-Za-z&]+ ){0,5}(?:products|offerings|platforms?|segments?|services|merchandise)(?: and services)? (?:include|consists? of|comprise|span)s?\b|^We (?:have|operate|report)[a-z ]* (?:two|three|four|five) (?:reportable |operating )?segments")
        .prefer(NAMES).under(OVERVIEW),
    rule(RoadmapSignals, Voice::Anyone, 4, r"^(?P<subject>[^;]{2,70}?)(?:['’]ve| have| has)? (?:recently |just |today )?(?:launched|introduced|unveiled|released|announced|began shipping|rolled out) (?:[a-z-]+ ){0,4}[A-Z]|^Today (?:we|We) (?:launched|introduced|released)")
        .within(RECENT).prefer(r"\b(?:new|launched|introduced|next-generation|generally available)\b").unless(r"(?i)\b(?:results|dividend|repurchase|restructuring|acqui\w+|appoint\w*|resign\w*|layoffs?|lawsuit|CEO|workforce|may|initiative|invest\w*)\b"),
    rule(RoadmapSignals, Voice::Company, 2, r"\b(?:[Ww]e (?:plan|expect|intend) to|[Ww]e will|[Ww]e['’]ll) (?:launch|introduce|release|ship|roll out|open|begin shipping)\b|\bwill be (?:generally )?available (?:in|later|next)\b")
        .within(RECENT).prefer(NAMES).unless(r"(?i)\b(?:may|if|call|questions|replay|website|proxy)\b"),
    rule(PricingTiers, Voice::Outsider, 1, r"(?:^|, |: )(?P<subject>[A-Z][A-Za-z\d.]+(?: [A-Z][a-z]+)??)(?: [A-Z][a-z]+)? (?:charges|starts at|costs|is priced)\b[^.]{0,30}<MONEY>").within(RECENT),
    rule(Differentiators, Voice::Company, 3, r"(?i)\b(?:competitive advantages?|differentiat(?:es?|ors?) (?:us|our)|sets? us apart|we (?:believe (?:that )?we )?compete (?:effectively|favorably)|the only (?:[a-z-]+ ){0,3}(?:company|platform|provider|product) (?:that|to|with)|unlike (?:other|traditional|our competitors)|uniquely positioned|our [a-z ]{3,40} (?:is|are) differentiated)\b")
        .within(LATELY).prefer(r",|advantage|based on").unless(r"(?i)\b(?:may|if|could|employees|talent|culture|competitors have|for us)\b").under(&["competition"]),
    rule(KeyFeatures, Voice::Written, 4, r"^(?:Our |With |The )?(?:[A-Z][A-Za-z\d]+ ){1,4}(?:[a-z]+ ){0,2}(?:is (?:an?|our) [a-z -]+ that|enables|lets|allows|helps|provides|delivers|brings|automates|combines|offers|gives|features|powers|is an? [a-zA-Z -]*(?:platform|suite|service|tool)) ")
        .within(LATELY).prefer(r"\b(?:customers|teams|users|developers|AI|automat\w+|platform)\b").unless(r"(?i)\b(?:may|if|employees?|institute|agreement|plan|act|tax|board|committee|stock|facility|law|management believes|investors|GAAP|segment|guidance|accounting|notes)\b").under(&["offerings", "products", "platform", "services"]),
    rule(KeyFeatures, Voice::Site, 2, r"^(?:Build|Automate|Search(?:es)?|Manage|Create|Connect|Capture|Track|Unify|Run|Deploy|Monitor|Analy[sz]e|Send|Accept|Design|Collaborate|Integrate) ")
        .prefer(r",|\b(?:AI|automat\w+|data|real-time)\b"),
    rule(ProductGaps, Voice::Outsider, 3, r"(?:^|, )(?:While |But )?(?P<subject>[A-Z][A-Za-z\d. ]{1,30}?)(?:['’]s [a-z ]+?)? (?:lacks|(?:does not|doesn['’]t) (?:offer|support|have|include)|falls short|struggles|(?:can be|is|are|can feel|feels|can get|can become) (?:too |quite |very )?(?:slow|expensive|complex|limited|overwhelming|difficult|clunky))\b")
        .prefer(r"\b(?:lacks|offline|slow|expensive|learning curve|limited)\b").unless(r"\b(?:you|my)\b"),

    rule(CompanyProfile, Voice::Outsider, 1, r"^(?P<subject>[^()]{2,50}?) is an? [A-Za-z ,-]{0,70}\b(?:company|corporation|retailer|startup|manufacturer|firm)\b").prefer(r"headquartered|based"),
    rule(PositioningStatement, Voice::Company, 2, r"^(?P<subject>[^,]{2,40}?) (?:is|are) (?:now )?(?:the|an?) (?:world['’]s |global |#1 )*(?:leading|leader|largest|pioneer|full-stack|#1)|\b(?:[Oo]ur|whose|with a) (?:mission|purpose|vision) (?:is )?to\b|^[A-Z][A-Za-z ]+ pioneered\b")
        .prefer(r"\b(?:leader|leading|mission|purpose|company)\b").unless(r"(?i)\b(?:may|employees|patents|join us|divers\w+|inclusi\w+|make that)\b").under(OVERVIEW),
    rule(TargetMarket, Voice::Written, 3, r"(?i)\b(?:our (?:customers|clients|users) (?:include|range|are (?:primarily|mainly)|span)|we (?:sell|market|offer) (?:our [a-z ]+ )?(?:primarily )?to|we serve|(?:businesses|companies|organizations|teams|customers) of (?:all|every) sizes?|our (?:platforms|products) (?:address|serve)|target (?:market|customer)s?|have operations in)\b")
        .prefer(r"(?i)\b(?:industr\w+|enterprises?|small|consumers|markets|government\w*|worldwide)\b").unless(r"(?i)\b(?:may|if|could|communities|employees|advantage|continue to)\b").under(&["customers", "markets", "overview"]),
    rule(IcpDescription, Voice::Anyone, 2, r"(?i)\b(?:(?:designed|built|ideal|best suited|made) for (?:[a-z-]+ ){0,3}(?:businesses|teams|enterprises|developers|companies|organizations|startups|professionals)|\d+% of (?:the )?(?:fortune|forbes|global) \d+|(?:no (?:single )?|one |two )(?:direct )?customers? (?:accounted|represented))")
        .within(RECENT).prefer(FIGURES).unless(r"(?i)\b(?:may|receivable|alternative|unlike|agreements?|^build)\b"),
    rule(GtmMotion, Voice::Company, 3, r"(?i)\b(?:we (?:sell|market|distribute)\b.*\b(?:through|directly|via)\b|direct sales (?:force|team|organization)|go-to-market (?:strategy|model|motion)|our (?:worldwide )?sales (?:and marketing )?strategy|self-serv(?:e|ice) (?:model|offering|channel)|our omnichannel (?:platform|approach|model)|our partner network|free (?:plan|tier|edition) )")
        .prefer(r"(?i)\b(?:direct|partners?|resellers|distributors|online|stores|channels?)\b").unless(r"\b(?:may|could|if|gift cards|is key to)\b").under(&["sales", "distribution", "operations"]),
    rule(MarketingChannels, Voice::Filing, 2, r"(?i)\b(?:marketing (?:programs|activities|efforts|campaigns)|advertising (?:costs|expenses?)) (?:include|consist|were|was)|\bwe (?:use|run) [a-z ]*marketing\b|\bdeveloper program\b")
        .within(LATELY).prefer(r"(?i)\b(?:events|social|digital|television|search|conferences?)\b|<MONEY>").unless(r"\b(?:may|expensed)\b"),
    rule(CustomerStories, Voice::Anyone, 3, r"\b(?:[Cc]ustomers|[Cc]ompanies|[Bb]rands|[Oo]rganizations|[Tt]eams),? (?:like|such as|including) [A-Z][A-Za-z&]+.*\b(?:use|using|rely|chose|choos\w+|adopt\w+|deploy\w+|trust)\b|^(?:[A-Z][A-Za-z&]+ ){1,3}(?:is using|uses|chose|deployed|has deployed|turned to|selected|reduced|saved) .*[A-Z]")
        .within(LATELY).prefer(r"\d%|\d{2,}|\blike [A-Z]").unless(r"(?i)\b(?:may|compet\w+|management|company uses|GAAP|method|alternatives?)\b"),
    rule(Competitors, Voice::Filing, 1, r"^(?:Our (?:[a-z]+ )?competitors (?:are|include)|We compete (?:primarily )?with) [a-z][^A-Z]*$"),
    rule(MessagingThemes, Voice::Front, 2, r"\b(?:[Yy]our|[Ww]e help|[Oo]ur mission)\b").prefer(r"\b(?:AI|one|platform|teams?|customers|faster|business)\b").unless(r"(?i)\b(?:if|email|browser|story|documentation|learn how|choice|account|payments?|financing|returns?|order|cart|apply|application|purchase|details|consent|data will)\b|^(?:Build|Automate|Search(?:es)?|As a|Manage|Create|Connect|Design|[a-z]+ it) "),

    rule(Revenue, Voice::Company, 2, r"\b(?:ARR|annual recurring revenue|revenue run rate)\b.*<MONEY>").within(RECENT).prefer(FIGURES).unless(r"\b(?:may|expect\w*)\b"),
    rule(Revenue, Voice::Company, 2, r"^(?:This quarter, |For the (?:full year|quarter), |In fiscal (?:year )?\d+, )?(?:[Tt]otal |[Oo]ur |[Ee]nterprise |[Nn]et )?(?:[Rr]evenues?|[Cc]omparable sales|sales)\b.*\b(?:up|down|increased?|decreased?|grew|declined?)\b.*\d%.*\b(?:driven by|due to|reflect\w+)\b|^(?:This quarter|For the full year), .*\brevenue\b.*\b(?:up|down) \d+%")
        .within(100).prefer(r"(?i)\btotal\b|constant currency|this quarter|full year|fiscal").unless(r"^Revenues? (?:was|increased|decreased|from|in)\b|\bexpect"),
    rule(Acquisitions, Voice::Anyone, 4, r"^(?P<subject>[^;]{2,80}?) (?:has |have )?(?:acquired|(?:completed|closed|announced) (?:the|its|our) acquisition of|agreed to (?:acquire|buy)|(?:entered into|signed) (?:a|an) (?:definitive )?agreement to acquire|announced (?:that it would|plans to) acquire) (?:all (?:of the )?outstanding (?:stock|shares) of |[a-z-]+ ){0,3}[A-Z]")
        .within(LATELY).prefer(r"<MONEY>|\b20\d\d\b"),
    rule(FinancialHealthSignals, Voice::Company, 2, r"(?i)\b(?:repurchased|returned|(?:share|stock) repurchase (?:authorization|program))\b.*<MONEY>|<MONEY>.*\b(?:buyback|share repurchases)\b")
        .within(RECENT).prefer(r"(?i)returned|authoriz|fiscal|quarter|billion").unless(r"(?i)\b(?:may|tax|withh\w+|through <MONTH>)\b"),
    rule(FinancialHealthSignals, Voice::Company, 3, r"(?i)\b(?:remaining performance obligations?|backlog|free cash flow|capital expenditures|attrition rate|net (?:revenue|dollar) retention(?: rate)?|gross margins?)\b[^.]{0,80}\b(?:was|were|of|to|at|reached)\b (?:approximately )?(?:<MONEY>|[\d.]+%|[a-z]+ percent)|\bsubstantial doubt\b|\b(?:is|became|turned) (?:profitable|cash[ -]flow positive)")
        .within(RECENT).prefer(r"(?i)\b(?:up|down|increased|decreased|total|quarter|fiscal|as of)\b").unless(r"(?i)\b(?:may|if|segment|expect\w*|non-gaap|investing activities)\b"),
    rule(EmployeeCountTrend, Voice::Anyone, 2, r"(?i)\b(?:laid off|lay off|layoffs? of|cut(?:ting)? (?:about |approximately )?[\d,]+ jobs|(?:reduc\w+|cut) (?:of |in )?(?:our|its|the)(?: company['’]s)?(?: current| overall| global)? (?:workforce|headcount))\b")
        .within(LATELY + 400).prefer(r"\d%|percent|\d,\d{3}").unless(r"\b(?:may|might|could|if)\b|^\D*$"),

    rule(RecentKeyHires, Voice::Anyone, 3, r"\b(?:appointed|named|hired|elected|promoted) <PERSON>,? (?:as|to)\b|<PERSON>,? (?:has been|was|will be) (?:appointed|named|elected|promoted)\b.*\b20\d\d|<PERSON> (?:will (?:join|become|succeed)|joins|has joined)\b")
        .within(RECENT + 200).prefer(r"Chief|C[EFOT]O|President|Board").unless(r"^(?:Mr|Ms|Mrs|Dr)\."),
    rule(OrgSignals, Voice::Anyone, 2, r"<PERSON>.{0,120}\b(?:resign(?:ed|s|ation)|step(?:ped|s|ping)? down|will (?:retire|leave|depart)|(?:intention|decision) to (?:retire|resign|leave))\b")
        .within(LATELY + 400).prefer(r"Chief|C[EFOT]O|President|Board").unless(r"\b(?:may|if|event)\b"),
    rule(OrgSignals, Voice::Company, 2, r"(?i)\b(?:turnover rate|employee (?:turnover|retention|attrition)|(?:were|are) (?:engaged )?in (?:product )?research and development|restructuring (?:plan|initiative) (?:to|intended|that)|offices in (?-i:[A-Z]))").unless(r"\b(?:may|could|if|charges|sector)\b")
        .within(RECENT).prefer(r"\d%|\d,\d{3}"),

    rule(AnalystMentions, Voice::Anyone, 3, r"\b(?:Gartner|Forrester|IDC|Magic Quadrant|Omdia|Canalys|Synergy Research|Frost & Sullivan|J\.D\. Power)\b").within(LATELY).prefer(r"Leader|\d%|#1|ranked").unless(r"(?i)does not endorse|opinions|warrant|registered"),
    rule(NpsSignals, Voice::Anyone, 2, r"(?i)\b(?:NPS|net promoter|customer satisfaction (?:score|rating)s?|CSAT)\b.*\d|\brated [\d.]+ (?:out of|stars)").within(LATELY).unless(r"(?i)\b(?:may|employee|bonus)\b"),
    rule(AnalystMentions, Voice::Outsider, 1, r"(?:^|, |with |company )(?P<subject>[A-Z][A-Za-z\d.]+) (?:[a-z]+ly )?(?:led|leads|dominate[sd]|holds|maintain(?:s|ing))\b.*\d%.*\bmarket share").within(LATELY).prefer(r"\b20\d\d\b"),
    rule(RedFlags, Voice::Anyone, 3, r"(?i)\b(?:class action|lawsuits?|complaints?) (?:\w+ ){0,3}(?:was|were) filed|\bfiled (?:a|an) (?:[a-z]+ ){0,3}(?:lawsuit|complaint|suit) against|\b(?:was|were) (?:fined|sued|hacked|breached)\b|\b(?:opened|launched|began|announced) an? (?:[a-z]+ )?(?:investigation|probe)|\b(?:suffered|disclosed|experienced|confirmed) an? (?:[a-z]+ ){0,2}(?:breach|outage|cyberattack)|\bthreat actor\b.*\b(?:gain|access)|\b(?:are|is) defending an? [a-z ]*(?:class action|lawsuit)|\bidentified a material weakness|\bimposed an? [a-z ]*fine\b|\bagreed to pay .* to settle")
        .within(LATELY).prefer(r"<MONEY>|\b20\d\d\b|antitrust|securities|breach").unless(r"(?i)\b(?:may|could|might|possible|from time to time|wrongful termination)\b|Case No|captioned"),
    rule(RedFlags, Voice::Filing, 2, r"(?i)\b(?:incurred|recorded|recognized) an? <MONEY> (?:[a-z]+ )?(?:charge|impairment)|\b(?:government|USG|regulators?|commission|IRS)\b.{0,40}\b(?:informed us|is seeking|notified us|requests? for information)\b|\bwe (?:have )?received (?:a )?(?:subpoena|notices? of proposed|requests? for information)")
        .within(RECENT).prefer(r"<MONEY>|\b20\d\d\b").unless(r"\b(?:may|could)\b"),
    rule(PressSentiment, Voice::Outsider, 2, r"^(?P<subject>[^,]{2,40}?) (?:has been|is|was|remains) (?:widely |often |still )?(?:praised|criticized|criticised|regarded|considered|recognized|the (?:clear |undisputed )?(?:leader|dominant|most|best|market leader)|one of the (?:most|best))\b")
        .prefer(r"praised|critici|leader|dominant"),
    rule(PressSentiment, Voice::Outsider, 1, r"^(?P<subject>[^;]{2,70}?) (?:holds?|held|has|had|commands|controls|controlled|dominates|leads)\b.*\d%.*\b(?:share|market)\b").within(LATELY),
];
