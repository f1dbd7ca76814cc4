//! Words that mean the same in business writing, so that paraphrase passes and unrelated text does not.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use briefwire_text::prose::{self, is_function_word};

use super::{Cited, Verdict};

/// Each line is one meaning.
const SYNONYMS: &str = "\
revenue sales turnover topline
income profit earnings profitable profitability loss lost
employee staff headcount workforce people worker associate employ colleague team
customer client subscriber
user seat member
price cost charge fee pricing priced list listed pay billed
plan tier edition package
acquire acquisition buy bought purchase takeover
found founded founder establish incorporated start began formed founding foundation cofounder
headquarters headquartered based located office address hq
raise funding financing round funded
investor backer invest backed investment
valuation valued worth
competitor rival compete competition alternative competitive
grow growth grew rise rose increase up expand climb
fall fell decline decrease drop down shrink reduce reduction cut layoff
expect guidance forecast outlook anticipate project target guide
launch release introduce unveil announce
hire appoint join named recruit hiring job role opening
leave resign depart retire
offer provide sell make deliver build include
product platform service software tool app application
director board
lead head run chief
review reviewer rating rated score stars
easy simple intuitive ease
expensive costly pricey
slow lag sluggish
lawsuit litigation sue suit";

/// An abbreviation or a term of art, then its plain words.
const GLOSSARY: &str = "\
ceo chief executive officer
cfo chief financial finance officer
coo chief operating officer
cto chief technology officer
cmo chief marketing officer
cro chief revenue officer
evp executive vice president
svp senior vice president
vp vice president
arr annual recurring revenue
rpo remaining performance obligation contracted revenue backlog
crpo current remaining performance obligation contracted revenue backlog
obligation contracted backlog
attrition churn lost customers
churn attrition lost customers
capex capital spending expenditure
opex operating expenses costs
eps earnings per share
fcf free cash flow
repurchase buyback
yoy year
ipo initial public offering
sso single sign
smb small medium business
usa united states america american
uk united kingdom britain british
ca california
ny new york
wa washington
tx texas
ma massachusetts
mn minnesota
il illinois
de delaware
sf san francisco
mo month
rd research development
abroad international
overseas international";

static SAME_AS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let group = |line: &str| {
        let stems = prose::stems(line);
        let first = stems.first().cloned().unwrap_or_default();
        stems.into_iter().map(move |stem| (stem, first.clone()))
    };
    SYNONYMS.lines().flat_map(group).collect()
});

static PLAIN_WORDS: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
    let entry = |line: &str| {
        let mut stems = prose::stems(line).into_iter();
        Some((stems.next()?, stems.collect()))
    };
    GLOSSARY.lines().filter_map(entry).collect()
});

fn concept(stem: String) -> String {
    SAME_AS.get(&stem).cloned().unwrap_or(stem)
}

/// The content words of `text` in order, with one word standing for all of its synonyms.
pub(super) fn concepts(text: &str) -> Vec<String> {
    prose::stems(text).into_iter().map(concept).collect()
}

/// The stems of `text`, with those of the plain words for its jargon.
pub(super) fn spelled_out(text: &str) -> BTreeSet<String> {
    let mut stems: BTreeSet<String> = prose::stems(text).into_iter().collect();
    if pattern!(r"\bU\.?S\b").is_match(text) {
        stems.insert("usa".to_owned());
    }
    let phrases = [
        (pattern!(r"\bR&D\b"), "rd"),
        (pattern!(r"(?i)\b(?:top[ -]line|turn(?:s|ed) over)\b"), "revenue"),
        (pattern!(r"(?i)\bbottom[ -]line\b"), "net income"),
    ];
    let used = phrases.into_iter().filter(|(phrase, _)| phrase.is_match(text));
    stems.extend(used.flat_map(|(_, words)| prose::stems(words)));
    let plain: Vec<String> =
        stems.iter().filter_map(|stem| PLAIN_WORDS.get(stem)).flatten().cloned().collect();
    stems.extend(plain);
    stems
}

/// Whether `word` is short for words that are all among `stems`.
pub(super) fn abbreviates(word: &str, stems: &BTreeSet<String>) -> bool {
    let plain = prose::stems(word).first().and_then(|stem| PLAIN_WORDS.get(stem));
    plain.is_some_and(|plain| plain.len() > 1 && plain.iter().all(|stem| stems.contains(stem)))
}

pub(super) fn meanings(text: &str) -> BTreeSet<String> {
    spelled_out(text).into_iter().map(concept).collect()
}

/// Whether the words of `text` have to do with its evidence. A matching figure is a strong tie
/// already, so with one a single shared word is enough.
pub(super) fn check(text: &str, cited: &Cited, has_figure: bool) -> Verdict {
    let framing = "company says said states reports according undated source describes itself fiscal year quarter million billion \
        january february march april june july august september october november december";
    let ignored =
        meanings(&format!("{framing} {}", crate::target::names(cited.checker.target).join(" ")));
    let about_source = meanings(&cited.background);
    let theirs = meanings(&cited.wording);
    let mut ours = meanings(text);
    ours.retain(|word| !ignored.contains(word) && !word.contains(|c: char| c.is_ascii_digit()));
    ours.retain(|word| theirs.contains(word) || !about_source.contains(word));
    let shared = ours.intersection(&theirs).count();
    let needed = if has_figure { 1 } else { ours.len().div_ceil(4) };
    let is_price = has_figure
        && ours.contains("price")
        && pattern!(r"(?i)[$€£]").is_match(&cited.wording)
        && theirs.contains("month");
    let all = ours.len();
    require!(
        shared >= needed.min(all) || is_price,
        Unsupported,
        "{cited} is about something else: it shares {shared} of the claim's {all} content words"
    )
}

/// Whether a capitalised word is neither an ordinary one nor a month.
pub(super) fn may_be_name(word: &str) -> bool {
    !is_common_word(&word.to_lowercase()) && briefwire_text::period::month_in(word).is_none()
}

/// Whether a word that opens a sentence is an ordinary one and not a name.
pub(super) fn is_common_word(lower: &str) -> bool {
    let openers = pattern!(
        r"^(?:total|net|gross|annual|cash|today|now|last|next|new|key|one|two|three|watch|track|keep|hold|ask|use|test|match|protect|defend|avoid|treat|consider|monitor|compare|prepare|assume|check|confirm|unlike|like|despite|given|former|current|several|overall|demand|quarter|year|fiscal|management|leadership|press|analysts?|segment|unit|division|business|team|risk|threat|market|scale|speed|support|paid|free|finance|legal|sell|high|low|large|small|big|strong|weak|early|late|recent|average|public|private|momentum|margin|adoption|usage|uptake|churn|debt|capital|stock|spend|feedback|quality|security|performance|strategy|evidence|pressure|progress|success|interest|attention|expansion|exposure|inventory|output|volume|currency|half|little|less|none|nothing|nobody|everything|[a-z]{{3,}}(?:ing|ly|ed|ers|ity|ness|ments?|tions?))$"
    );
    is_function_word(lower)
        || openers.is_match(lower)
        || prose::stems(lower).iter().any(|stem| SAME_AS.contains_key(stem))
}
