//! Names of people and organisations in running text.

use crate::pattern::pattern;

/// Whether the whole of `text` reads as a person's name.
pub(crate) fn is_person(text: &str) -> bool {
    text.len() < 48
        && pattern!(r"^(?:[A-Z]\. )?<PERSON>(?:,? (?:Jr\.?|Sr\.?|II|III))?$").is_match(text)
        && !pattern!(
            r"(?i)\b(?:chief|officers?|president|directors?|executive|vice|chair\w*",
            r"|ceo|cfo|cto|coo|evp|svp|founders?|",
            r"company|corporation|corp|inc|llc|ltd|group|capital|ventures|partners",
            r"|bank|board|committee|conference|call|",
            r"participants|relations|the|our|and|of|for|with|on|in|from|by|senior",
            r"|general|counsel|financial|global|sales|",
            r"marketing|product|business|cloud|services|research|markets|securities",
            r"|university|united|new|annual|report|",
            r"operator|transcript|summary|read|view|more|thank|thanks|good|earnings",
            r"|team|head|lead|manager|former|",
            r"prepared|remarks|questions?|session|industry|presentation|labs",
            r"|software|systems|technolog\w+|meet|contact)\b"
        )
        .is_match(text)
}

/// What two spellings of one person's name share.
pub(crate) fn surname(name: &str) -> String {
    name.split([' ', ','])
        .rfind(|word| !matches!(word.trim_end_matches('.'), "" | "Jr" | "Sr" | "II" | "III"))
        .unwrap_or_default()
        .to_lowercase()
}

/// "Acme Co., Inc." becomes "Acme".
pub(crate) fn without_legal_form(name: &str) -> &str {
    let form = pattern!(
        r"(?i)(?:,? (?:inc|incorporated|corp|corporation|co|company|ltd|limited",
        r"|llc|plc|pbc|gmbh|ag|se|sa|s\.a|n\.v|nv|ab|oyj|pty|lp|l\.p)\.?)+",
        r"(?: ?/[a-z]+/?)?$"
    );
    let name = name.trim();
    form.find(name).and_then(|found| name.get(..found.start())).unwrap_or(name)
}

/// The names at the start of `text`, which lists them: "Acme, Inc., or ACM, Bolt and other firms".
pub(crate) fn leading_names(text: &str) -> Vec<String> {
    let text = pattern!(r" ?\([^()]*\)").replace_all(text, "");
    let text = pattern!(r",? (?:Inc|Ltd|Corp|Co|LLC|L\.P|N\.V|S\.A)\b\.?").replace_all(&text, "");
    let name = pattern!(
        r"^(?:[A-ZÀ-Þ]|[a-z]+\.(?:com|ai|io)\b|[a-z]{1,2}[A-Z]",
        r"|[a-z]\d+[a-z]\b)[A-Za-zÀ-ž\d&'+-]*(?:\.[a-z]{2,3}\b)?(?: ",
        r"(?:& )?[A-ZÀ-Þ\d][A-Za-zÀ-ž\d&'+-]*){0,4}"
    );
    let joint =
        pattern!(r"^ ?(?:(?P<alias>, or )|[,;] (?:and |as well as )?|and |as well as |or )");
    let mut names: Vec<String> = Vec::new();
    let mut rest = text.trim_start();
    let mut is_alias = false;
    while let Some(found) = name.find(rest) {
        rest = rest.get(found.end()..).unwrap_or_default();
        let next = joint.captures(rest);
        // "Java vendors" and "Acme’s suite" describe something; they do not name a firm.
        let describes = next.is_none()
            && pattern!(
                r"^(?:’s| (?:[a-z]+ ){0,2}(?:vendors|providers|companies|products",
                r"|solutions|offerings|software|firms|platforms?|systems?|tools",
                r"|investors|markets?|based)\b)"
            )
            .is_match(rest);
        if is_alias {
            names.pop();
        }
        if !describes && !found.as_str().ends_with("-based") {
            names.push(without_legal_form(found.as_str()).to_owned());
        }
        let Some(next) = next else { break };
        is_alias = next.name("alias").is_some();
        rest = rest.get(next.get_match().end()..).unwrap_or_default();
    }
    names
}

/// The people that `text` lists, such as the founders in an infobox.
pub(crate) fn people(text: &str) -> Vec<String> {
    let text = pattern!(r"\([^()]*\)|\[[^\[\]]*\]").replace_all(text, ",");
    pattern!(r"[,;·•\n]| and | & ")
        .split(&text)
        .map(|part| part.trim().trim_end_matches('.'))
        .filter(|part| is_person(part))
        .map(str::to_owned)
        .collect()
}
