//! Whether the words before a verb mean the target.

use briefwire_domain::{SourceType, Span};
use briefwire_evidence::mentions;
use briefwire_text::period;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{after, before, span_in};

use super::{Corpus, Reading, Sentence};

/// Words that open a sentence before its subject.
const OPENERS: Phrases = "as|at|in|on|by|for|with|since|during|today|recently|last|this|\
    currently|overall|globally|worldwide|founded|established|based|headquartered|incorporated|\
    listed|originally|valued|to date";
const ASIDES: Phrases = "a|an|the|which|founded|established|incorporated|based|headquartered|\
    together with|including|through its";
const WITH_SUBSIDIARIES: Phrases = "and|its|our|consolidated|wholly owned|subsidiaries|\
    subsidiary|the bank|controlled entities|collectively|together";
/// Nouns that may stand before a name to say what the company is.
const KINDS: Phrases = "based|startup|start-up|company|maker|chipmaker|carmaker|automaker|firm|\
    platform|provider|unicorn|giant|developer|retailer";
const PREPOSITIONS: Phrases = "of|to|by|with|from|for|like|than|against";
const RELATIVES: Phrases = "which|who|that|whose|where";
const AUXILIARIES: Phrases = "is|was|are|were|has been|originally|first|now|currently";

impl Corpus<'_> {
    /// Whether `subject`, the words before a verb, is the target and no one else.
    pub fn is_subject(&self, document: &Reading, sentence: &Sentence, subject: &str) -> bool {
        let subject = without_brackets(without_dateline(subject));
        let subject = subject.trim_end_matches([',', ' ']);
        let rest = |clause| self.after_company(document, sentence, clause);
        let last = subject.rsplit(", ").next().unwrap_or_default().past("and");
        rest(last) == Some("") || clauses(subject).into_iter().filter_map(rest).any(keeps_subject)
    }

    /// Whether the participle at `at`, such as "founded", describes the target.
    pub fn is_described(&self, document: &Reading, sentence: &Sentence, at: usize) -> bool {
        let (lead, rest) = sentence.text.split_at_checked(at).unwrap_or_default();
        let lead = without_brackets(without_dateline(lead));
        let lead = lead.trim();
        let subject = lead.short_of(AUXILIARIES);
        let after_company = |clause| self.after_company(document, sentence, clause);
        if subject.len() < lead.len() && !subject.is_empty() && !subject.closes_with("that") {
            // In "Acme was founded in 1990, is based in Oslo", a comma stands for "and".
            return self.is_subject(document, sentence, subject)
                || (subject.ends_with(',')
                    && self.is_subject(document, sentence, &format!("{subject} and")));
        }
        match clauses(subject).into_iter().find_map(after_company) {
            Some(since) => {
                let since = since.trim_start_matches([',', ' ']);
                // In "Acme is a lender to firms based in Oslo" it is the firms that are there.
                let is_theirs = since.has("to|for") && since.ends_with('s');
                // In "Acme is a unit of Bolt, founded in 1990" the words have moved on to Bolt.
                let has_name =
                    |word: Span| after(since, word.1 + 1, 4).starts_with(char::is_uppercase);
                !since.places(PREPOSITIONS).any(has_name)
                    && !since.short_of("that").has(RELATIVES)
                    && (since.is_empty()
                        || (since.opens_with("is a|is an|is the|a|an|the") && !is_theirs)
                        || (since.opens_with("are a|are an|’re a|'re a") && since.ends_with(','))
                        || (since.opens_with(AUXILIARIES) && since.ends_with(" and")))
            }
            None if subject.is_empty() || subject.opens_with("founded|established") => {
                let has_verb = |clause: &&str| clause.has("is|was|are|has");
                let later: Vec<&str> = rest.split(", ").skip(1).collect();
                let main = later.iter().position(has_verb).map_or(later.len(), |at| at + 1);
                let is_company = |rest: &str| {
                    !rest.starts_with(['’', '\''])
                        && !rest.trim_start().starts_with(char::is_uppercase)
                };
                later.into_iter().take(main).filter_map(after_company).any(is_company)
            }
            None => false,
        }
    }

    /// Whether the "our", "its" or "Acme’s" that ends `lead` means the target.
    pub fn is_owner(&self, document: &Reading, sentence: &Sentence, lead: &str) -> bool {
        let after_company = |clause| self.after_company(document, sentence, clause);
        match lead.before("its") {
            Some(left) if left.short_of("the address of").is_empty() => {
                after_company("it").is_some()
            }
            Some(left) if left.is("with|since|from") => self.is_described(document, sentence, 0),
            Some(left) => clauses(left).into_iter().find_map(after_company).is_some_and(|since| {
                (since.has("registered office") || !names_another(since)) && !since.has(RELATIVES)
            }),
            None if lead.closes_with("our") => after_company("we").is_some() && !lead.has(PARTS),
            None => {
                let name = lead.short_of("’s|'s");
                let starts = name.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]);
                starts.take(6).any(|at| after_company(&name[at..]) == Some(""))
            }
        }
    }

    /// What follows the name that opens `text`, the object of a verb. In a biography "the company"
    /// is an earlier employer.
    pub fn after_object<'t>(
        &self,
        document: &Reading,
        sentence: &Sentence,
        text: &'t str,
    ) -> Option<&'t str> {
        let is_clear = !(text.opens_with("it") || sentence.own && text.starts_with("the c"));
        self.after_company(document, sentence, text).filter(|_| is_clear)
    }

    /// What follows the words for the company that open `text`.
    pub fn after_company<'t>(
        &self,
        document: &Reading,
        sentence: &Sentence,
        text: &'t str,
    ) -> Option<&'t str> {
        let rest = |words: Phrases| {
            let found = text.places(words).next().filter(|found| found.0 == 0)?;
            text.get(found.1..)
        };
        // Under "About Bolt", a release speaks of its partner.
        let is_us = |name: &str| self.names(name) || name.opens_with("us|our|the|this");
        let is_ours = sentence.own && sentence.heading.after("about").is_none_or(is_us);
        if let Some(rest) = rest("we|our company|our group|the group|the corporation") {
            return is_ours.then_some(rest);
        }
        if let Some(rest) = rest("the company|the startup|the firm|it") {
            let is_term = after(text, 4, 1) == "C";
            let paragraph = before(document.text, sentence.span.0, 1_000).rsplit('\n').next()?;
            let previous = previous(document, sentence).map_or("", |previous| previous.text);
            let is_on_us =
                self.names(previous) || previous.opens_with("it|its|we|our|the company|the group");
            // After "Acme bought Bolt" or "Bolt is a maker of nuts", "the company" may be either.
            let has_turned =
                (!is_on_us && previous.has(DEFINES) && !previous.opens_with("the|this"))
                    || (!paragraph.is_empty()
                        && (previous.has(DEALS) || (!is_on_us && paragraph.has(DEALS))));
            let is_bare = !text.opens_with("it")
                && (sentence.own || document.kind == SourceType::Encyclopedia);
            let is_named = self.names(paragraph) && (is_on_us || !sentence.own);
            let carries_on = (is_term && sentence.own) || (!has_turned && (is_bare || is_named));
            // An article with the company in its headline keeps to it while it is the subject.
            let title = &document.entry.source.title;
            let mut sequels = clauses(previous).into_iter().filter_map(|it| self.after_name(it));
            let is_featured = !(document.own || text.opens_with("it") || title.has(PARTS))
                && self.names(title)
                && sequels.any(|rest| !names_another(rest));
            let is_about = is_ours || (document.about && !document.own);
            return (is_featured || (is_about && carries_on)).then_some(rest);
        }
        let noun = text.after("the").unwrap_or_default();
        let term = document.terms.iter().find_map(|term| noun.strip_prefix(term));
        let pronoun = text.is("our").then_some("");
        term.or(pronoun).filter(|_| is_ours).or_else(|| self.after_name(text))
    }

    /// What follows the company's name, where `text` opens with it or with "Oslo-based" and the like.
    pub fn after_name<'t>(&self, text: &'t str) -> Option<&'t str> {
        let name = *mentions(self.target, text.head(140)).first()?;
        let lead = Span(0, name.0).of(text).trim();
        let is_description = lead.closes_with(KINDS)
            && lead.split(' ').count() <= 6
            && !lead.has(PREPOSITIONS)
            && !lead.has("and|in|that");
        (lead.is_empty() || lead.is("the") || is_description).then_some(())?;
        // A legal form or "Group" is part of the name.
        let words = after(text, name.1, 40).split(' ').take(4);
        let ends = words.map(|word| span_in(text, word.trim_end_matches([',', ';'])).1);
        let ends = [name.1].into_iter().chain(ends).filter(|end| {
            let written = Span(name.0, *end).of(text);
            self.is(written) && !written.closes_with("and|the|&")
        });
        text.get(ends.last()?..)
    }
}

const DEFINES: Phrases = "is a|is an|was founded|makes|provides|develops|manufactures";
const DEALS: Phrases = "acquire|acquired|acquires|bought|purchased|invested in|acquisition of";

const PARTS: Phrases = "subsidiary|division|segment|unit|parent|partner|customer|competes|\
    competitor|rival";

/// Whether `words` bring in someone else: a part, a deal, or a name that is no place or date.
fn names_another(words: &str) -> bool {
    let plain = without_brackets(words);
    let opens_name = |(left, word): (&str, &str)| {
        word.starts_with(char::is_uppercase)
            && !left.starts_with(char::is_uppercase)
            && !left.is("in|at|a|an")
            && period::month_in(word).is_none()
    };
    plain.has(PARTS)
        || plain.has(DEALS)
        || plain.split(' ').zip(plain.split(' ').skip(1)).any(opens_name)
}

fn previous<'d>(document: &'d Reading, sentence: &Sentence) -> Option<&'d Sentence<'d>> {
    let index = document.sentences.partition_point(|other| other.span.1 <= sentence.span.0);
    document.sentences.get(index.checked_sub(1)?).filter(|other| other.heading == sentence.heading)
}

/// The places where the subject may begin: at the start, or after an opening phrase or date.
fn clauses(text: &str) -> Vec<&str> {
    let mut starts = vec![0];
    if text.opens_with(OPENERS) {
        starts.extend(text.match_indices(", ").map(|(at, _)| at + 2));
        starts.extend(period::find(text).into_iter().map(|(_, date)| date.1));
        starts.extend(text.places("today|year-end|year end|year|period").map(|word| word.1));
    }
    starts.into_iter().take(12).filter_map(|start| text.get(start..)).map(str::trim_start).collect()
}

/// Whether the company is still the subject after `rest`: ", a maker of anvils", "is in Oslo and".
fn keeps_subject(rest: &str) -> bool {
    let words = rest.trim_start_matches([',', ' ']);
    let is_aside = words.opens_with(ASIDES) && words.len() < rest.trim_start().len()
        || words.opens_with("based in|headquartered in");
    let is_joined =
        words.opens_with("is|was|are|were|has|operate|operates") && words.ends_with(" and");
    let later = words.after("which").unwrap_or(words);
    words.past(WITH_SUBSIDIARIES).is_empty()
        || (is_aside && !words.contains(';') && !later.closes_with(RELATIVES))
        || (is_joined && !words.has(RELATIVES))
}

/// Without "OSLO, May 2, 2025 /Newswire/ --".
fn without_dateline(text: &str) -> &str {
    let opening = text.head(120);
    let dashes = ["--", "—", "–", " - "].into_iter().flat_map(|dash| opening.match_indices(dash));
    let is_end = |c: char| c.is_ascii_digit() || matches!(c, '/' | ')');
    let ends_dateline = |(at, _): &(usize, &str)| text.head(*at).trim_end().ends_with(is_end);
    let end = dashes.filter(ends_dateline).map(|(at, dash)| at + dash.len()).max();
    text.get(end.unwrap_or(0)..).unwrap_or(text).trim_start()
}

pub(crate) fn without_brackets(text: &str) -> String {
    let mut depth = 0_usize;
    let mut plain = String::new();
    for letter in text.chars() {
        match letter {
            '(' | '[' => {
                plain.truncate(plain.trim_end().len());
                depth += 1;
            }
            ')' | ']' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(letter),
            _ => {}
        }
    }
    plain
}
