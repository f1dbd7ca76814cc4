//! Sentences on markets and selling.

use briefwire_schemas::Topic::*;

use super::{FIGURES, LATELY, OVERVIEW, RECENT, Rule, Voice, rule};

pub(super) static RULES: [Rule; 9] = [
    rule(
        CompanyProfile,
        Voice::Outsider,
        1,
        concat!(
            r"^(?P<subject>[^()]{2,50}?) is an? [A-Za-z ,-]{0,70}\b(?:company",
            r"|corporation|retailer|startup|manufacturer|firm)\b"
        ),
    )
    .prefer(r"headquartered|based"),
    rule(
        PositioningStatement,
        Voice::Company,
        2,
        concat!(
            r"^(?P<subject>[^,]{2,40}?) (?:is|are) (?:now )?(?:the|an?) ",
            r"(?:world['’]s |global |#1 )*(?:leading|leader|largest|pioneer",
            r"|#1)|\b(?:[Oo]ur|whose|with a) (?:mission|purpose|vision) ",
            r"(?:is )?to\b|^[A-Z][A-Za-z ]+ pioneered\b"
        ),
    )
    .prefer(r"\b(?:leader|leading|mission|purpose|company)\b")
    .unless(r"(?i)\b(?:may|employees|patents|join us|divers\w+|inclusi\w+)\b")
    .under(OVERVIEW),
    rule(
        TargetMarket,
        Voice::Written,
        3,
        concat!(
            r"(?i)\b(?:our (?:customers|clients|users) (?:include|range|are ",
            r"(?:primarily|mainly)|span)|we (?:sell|market|offer) (?:our [a-z ]+ )?",
            r"(?:primarily )?to|we serve|(?:businesses|companies|organizations",
            r"|teams|customers) of (?:all|every) sizes?|our (?:platforms|products) ",
            r"(?:address|serve)|target (?:market|customer)s?|have operations in)\b"
        ),
    )
    .prefer(concat!(
        r"(?i)\b(?:industr\w+|enterprises?|small|consumers|markets",
        r"|government\w*|worldwide)\b"
    ))
    .unless(r"(?i)\b(?:may|if|could|communities|employees|advantage|continue to)\b")
    .under(&["customers", "markets", "overview"]),
    rule(
        IcpDescription,
        Voice::Anyone,
        2,
        concat!(
            r"(?i)\b(?:(?:designed|built|ideal|best suited|made) for ",
            r"(?:[a-z-]+ ){0,3}(?:businesses|teams|enterprises|developers|companies",
            r"|organizations|startups|professionals)|\d+% of (?:the )?(?:fortune",
            r"|forbes|global) \d+|(?:no (?:single )?|one |two )",
            r"(?:direct )?customers? (?:accounted|represented))"
        ),
    )
    .within(RECENT)
    .prefer(FIGURES)
    .unless(r"(?i)\b(?:may|receivable|alternative|unlike|agreements?|^build)\b"),
    rule(
        GtmMotion,
        Voice::Company,
        3,
        concat!(
            r"(?i)\b(?:we (?:sell|market|distribute)\b.*\b(?:through|directly",
            r"|via)\b|direct sales (?:force|team|organization)|go-to-market ",
            r"(?:strategy|model|motion)|our (?:worldwide )?sales ",
            r"(?:and marketing )?strategy|self-serv(?:e|ice) (?:model|offering",
            r"|channel)|our omnichannel (?:platform|approach|model)",
            r"|our partner network|free (?:plan|tier|edition) )"
        ),
    )
    .prefer(concat!(
        r"(?i)\b(?:direct|partners?|resellers|distributors|online|stores",
        r"|channels?)\b"
    ))
    .unless(r"\b(?:may|could|if|is (?:key|critical|important|essential) to)\b")
    .under(&["sales", "distribution", "operations"]),
    rule(
        MarketingChannels,
        Voice::Filing,
        2,
        concat!(
            r"(?i)\bmarketing (?:programs|activities|efforts|campaigns) (?:include|consist)",
            r"|\badvertising (?:costs|expenses?) (?:were|was) <MONEY>|\bwe (?:use|run) [a-z ]*marketing\b"
        ),
    )
    .within(LATELY)
    .prefer(r"(?i)\b(?:events|social|digital|television|search|conferences?)\b|<MONEY>")
    .unless(r"\b(?:may|expensed)\b"),
    rule(
        CustomerStories,
        Voice::Anyone,
        3,
        concat!(
            r"\b(?:[Cc]ustomers|[Cc]ompanies|[Bb]rands|[Oo]rganizations",
            r"|[Tt]eams),? (?:like|such as|including) [A-Z][A-Za-z&]+.*\b(?:use",
            r"|using|rely|chose|choos\w+|adopt\w+|deploy\w+|trust)\b|^",
            r"(?:[A-Z][A-Za-z&]+ ){1,3}(?:is using|uses|chose|deployed|has deployed",
            r"|turned to|selected|reduced|saved|is deploying|has adopted|adopted|runs on) .*[A-Z]",
            r"|^[A-Z][A-Za-z&]+(?: [A-Z][A-Za-z&]+){0,2}, for example, .*\b(?:adopt|deploy|us(?:es|ing) )"
        ),
    )
    .within(LATELY)
    .prefer(r"\d%|\d{2,}|\blike [A-Z]")
    .unless(concat!(
        r"(?i)\b(?:may|compet\w+|management|company uses|GAAP|method",
        r"|alternatives?)\b"
    )),
    rule(
        Competitors,
        Voice::Filing,
        1,
        concat!(
            r"^(?:Our (?:[a-z]+ )?competitors (?:are|include)|We compete ",
            r"(?:primarily )?with) [a-z][^A-Z]*$"
        ),
    ),
    rule(MessagingThemes, Voice::Front, 2, r"\b(?:[Yy]our|[Ww]e help|[Oo]ur mission)\b")
        .prefer(r"\b(?:AI|one|platform|teams?|customers|faster|business)\b")
        .unless(concat!(
            r"(?i)\b(?:if|email|browser|story|documentation|learn how|is where",
            r"|choice|account|payments?|financing|returns?|order|cart|apply",
            r"|application|purchase|details|consent|data will)\b|^(?:Build|Automate",
            r"|Search(?:es)?|As a|Manage|Create|Connect|Design|[a-z]+ it) "
        )),
];
