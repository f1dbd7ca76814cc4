//! Sentences on what the company sells.

use briefwire_schemas::Topic::*;

use super::{LATELY, NAMES, OVERVIEW, RECENT, Rule, Voice, rule};

pub(super) static RULES: [Rule; 9] = [
    rule(
        ProductOverview,
        Voice::Anyone,
        2,
        concat!(
            r"^(?P<subject>[^,]{2,50}?) (?:is where |is (?:an?|the",
            r"|now an?) .*\b(?:platform|software|workspace|tool|app|service",
            r"|provider|maker|retailer|technology|company)\b|(?:develops?|makes?",
            r"|sells?|designs?|builds?|provides?|offers?|manufactures?) .*\b",
            r"(?:products|software|services|platforms?|solutions|devices)\b)"
        ),
    )
    .prefer(r"\b(?:platform|software|products|services|including)\b")
    .unless(concat!(
        r"(?i)\b(?:may|if|employees?|warrant\w+|benefits|leader|leading|mission",
        r"|party|defendant|headquartered|alternative|but|credit",
        r"|financing|purchase)\b"
    ))
    .under(OVERVIEW),
    rule(
        ProductOverview,
        Voice::Filing,
        2,
        concat!(
            r"^Our (?:[A-Za-z&]+ ){0,5}(?:products|offerings|platforms?|segments?",
            r"|services|merchandise)(?: and services)? (?:include|consists? of",
            r"|comprise|span)s?\b|^We (?:have|operate|report)[a-z ]* (?:two|three",
            r"|four|five) (?:reportable |operating )?segments"
        ),
    )
    .prefer(NAMES)
    .under(OVERVIEW),
    rule(
        RoadmapSignals,
        Voice::Anyone,
        4,
        concat!(
            r"^(?P<subject>[^;]{2,70}?)(?:['’]ve| have| has)? (?:recently |just ",
            r"|today )?(?:launched|introduced|unveiled|released|announced",
            r"|began shipping|rolled out) (?:[a-z-]+ ){0,4}[A-Z]|^Today (?:we|We) ",
            r"(?:launched|introduced|released)"
        ),
    )
    .within(RECENT)
    .prefer(r"\b(?:new|launched|introduced|next-generation|generally available)\b")
    .unless(concat!(
        r"(?i)\b(?:results|dividend|repurchase|restructuring|acqui\w+",
        r"|appoint\w*|resign\w*|layoffs?|lawsuit|CEO|workforce|may|initiative",
        r"|invest\w*)\b"
    )),
    rule(
        RoadmapSignals,
        Voice::Company,
        2,
        concat!(
            r"\b(?:[Ww]e (?:plan|expect|intend) to|[Ww]e will|[Ww]e['’]ll) ",
            r"(?:launch|introduce|release|ship|roll out|open|begin shipping)\b",
            r"|\bwill be (?:generally )?available (?:in|later|next)\b"
        ),
    )
    .within(RECENT)
    .prefer(NAMES)
    .unless(r"(?i)\b(?:may|if|call|questions|replay|website|proxy)\b"),
    rule(
        PricingTiers,
        Voice::Outsider,
        1,
        concat!(
            r"(?:^|, |: )(?P<subject>[A-Z][A-Za-z\d.]+(?: [A-Z][a-z]+)??)",
            r"(?: [A-Z][a-z]+)? (?:charges|starts at|costs",
            r"|is priced)\b[^.]{0,30}<MONEY>"
        ),
    )
    .within(RECENT),
    rule(
        Differentiators,
        Voice::Company,
        3,
        concat!(
            r"(?i)\b(?:competitive advantages?|differentiat(?:es?|ors?) (?:us|our)",
            r"|sets? us apart|we (?:believe (?:that )?we )?compete (?:effectively",
            r"|favorably)|the only (?:[a-z-]+ ){0,3}(?:company|platform|provider",
            r"|product) (?:that|to|with)|unlike (?:other|traditional",
            r"|our competitors)|uniquely positioned|our [a-z ]{3,40} (?:is",
            r"|are) differentiated)\b"
        ),
    )
    .within(LATELY)
    .prefer(r",|advantage|based on")
    .unless(r"(?i)\b(?:may|if|could|employees|talent|culture|competitors have|for us)\b")
    .under(&["competition"]),
    rule(
        KeyFeatures,
        Voice::Written,
        4,
        concat!(
            r"^(?:Our |With |The )?(?:[A-Z][A-Za-z\d]+ ){0,3}",
            r"[A-Z][A-Za-z\d]+(?:, [^,]{3,40},)? (?:[a-z]+ ){0,2}(?:is ",
            r"(?:an?|our) [a-z -]+ that|enables|lets|allows|helps|provides|delivers",
            r"|brings|automates|combines|offers|gives|features|powers",
            r"|is an? [a-zA-Z -]*(?:platform|suite|service|tool)) "
        ),
    )
    .within(LATELY)
    .prefer(r"\b(?:customers|teams|users|developers|AI|automat\w+|platform)\b")
    .unless(concat!(
        r"(?i)\b(?:may|if|employees?|training|instruction|agreement|plan|act|tax|board",
        r"|committee|stock|facility|law|management believes|investors|GAAP",
        r"|segment|guidance|accounting|notes)\b"
    ))
    .under(&["offerings", "products", "platform", "services"]),
    rule(
        KeyFeatures,
        Voice::Site,
        2,
        concat!(
            r"^(?:Build|Automate|Search(?:es)?|Manage|Create|Connect|Capture|Track",
            r"|Unify|Run|Deploy|Monitor|Analy[sz]e|Send|Accept|Design|Collaborate",
            r"|Integrate) "
        ),
    )
    .prefer(r",|\b(?:AI|automat\w+|data|real-time)\b"),
    rule(
        ProductGaps,
        Voice::Outsider,
        3,
        concat!(
            r"(?:^|, )(?:While |But )?(?P<subject>[A-Z][A-Za-z\d. ]{1,30}?)",
            r"(?:['’]s [a-z ]+?)? (?:lacks|(?:does not|doesn['’]t) (?:offer|support",
            r"|have|include)|falls short|struggles|(?:can be|is|are|can feel|feels",
            r"|can get|can become) (?:too |quite |very )?(?:slow|expensive|complex",
            r"|limited|overwhelming|difficult|clunky))\b"
        ),
    )
    .prefer(r"\b(?:lacks|offline|slow|expensive|learning curve|limited)\b")
    .unless(r"\b(?:you|my)\b"),
];
