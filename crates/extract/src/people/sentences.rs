//! Officers that plain sentences name: a quotation's author, a biography's subject, an appointee.

use briefwire_domain::{SourceType, Span};
use briefwire_evidence::speaker::OPENING_BYTES;
use briefwire_text::period::{self, Period};
use briefwire_text::person::{name_at_end, name_at_start};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{after, line_around, span_in};
use chrono::{Datelike, NaiveDate};

use super::post::{Basis, Post};
use super::title::{self, Employer, Office, Title};
use crate::reading::{Corpus, Reading, Sentence, without_brackets};
use crate::stated;

/// In a sentence with one of these, a title may be past or yet to come.
pub(super) const CHANGES: Phrases = "formerly|previously|until|will be|will become|will serve|\
    will join|will assume|will take|will remain|will continue|will leave|effective|step down|\
    steps down|stepped down|stepping down|succeed|succeeds|succeeded|succeeding|successor|resign|\
    resigned|resignation|retire|retires|retired|retiring|retirement|departure";
const QUOTES: Phrases = "said|says|commented|comments|commenting|stated|added|noted|concluded|\
    continued|adds|explains|present|presented by|hosted by|will host|report to|reporting to";
const HOLDS: Phrases = "is|has been|has served as|serves as|currently serves as";
const WAS_APPOINTED: Phrases = "has been appointed|has been named|has been promoted|\
    has been elected|was appointed|was named|was promoted|was elected|became|has joined";
/// What may stand between a verb and its title.
const ARTICLES: Phrases = "as|to|to serve as|the|new|next|role of|position of|permanent";

pub(super) fn posts<'a>(corpus: &Corpus, document: &'a Reading) -> Vec<Post<'a>> {
    let mut posts = Vec::new();
    if matches!(document.kind, SourceType::Community | SourceType::Reviews) {
        return posts;
    }
    for sentence in document.sentences.iter().filter(|sentence| sentence.text.len() < 900) {
        let mut named_to = 0;
        for title in title::find(sentence.text) {
            let context = Context { corpus, document, sentence, title: &title };
            let found = context
                .appointee()
                .or_else(|| context.biography())
                .or_else(|| context.beside(named_to));
            let Some((names, basis, date)) = found else { continue };
            let words = title.span.of(sentence.text);
            let words = words.strip_suffix('s').filter(|_| names.len() > 1).unwrap_or(words);
            for name in names {
                named_to = span_in(sentence.text, name).1;
                let post = Post::new(document, (name, words), &title.offices, basis, sentence.span);
                posts.push(Post { date, ..post });
            }
        }
    }
    posts
}

type Found<'a> = (Vec<&'a str>, Basis, Option<NaiveDate>);

/// A title in its sentence.
struct Context<'s, 'a> {
    corpus: &'s Corpus<'s>,
    document: &'s Reading<'a>,
    sentence: &'s Sentence<'a>,
    title: &'s Title,
}

impl<'a> Context<'_, 'a> {
    /// The words before the title without an owner such as "our" or "Acme’s", and that owner.
    fn lead(&self) -> (&'a str, Employer) {
        let left = Span(0, self.title.span.0).of(self.sentence.text).trim_end();
        let left = left.short_of("new|next");
        let ours = if self.sentence.own { Employer::Target } else { Employer::Other };
        let own: Phrases = "our|the company’s|the company's|company|the group’s";
        if let Some(rest) = left.before(own) {
            return (rest, ours);
        }
        if let Some(rest) = left.before("its") {
            let announces = rest.has("appointed|named|promoted|appointment of");
            return (rest, if announces { ours } else { Employer::Other });
        }
        let owner = left.short_of("’s|'s|’|'");
        let starts = owner.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]).take(7);
        let is_name = |at: &usize| {
            let rest = Span(*at, owner.len()).of(owner);
            self.corpus.is(rest) && self.corpus.names(rest) && !rest.opens_with("and")
        };
        match starts.filter(is_name).last() {
            Some(at) => (Span(0, at).of(owner).trim_end(), Employer::Target),
            None => {
                let word = left.rsplit(' ').next().unwrap_or_default();
                let is_firm = owner.len() < left.len()
                    || (word.contains(char::is_uppercase) && !word.ends_with([',', ':']));
                (left, if is_firm { Employer::Other } else { Employer::Unstated })
            }
        }
    }

    fn right(&self) -> &'a str {
        after(self.sentence.text, self.title.span.1, 300)
    }

    /// The employer by the words on both sides; none if it is another.
    fn employer(&self, rest: &str) -> Option<Employer> {
        match (self.lead().1, title::employer(self.corpus, rest)) {
            (Employer::Other, _) | (_, Employer::Other) => None,
            (Employer::Unstated, employer) | (employer, _) => Some(employer),
        }
    }

    /// "The board has appointed Ann Lee as CEO", from the day on which that takes effect.
    fn appointee(&self) -> Option<Found<'a>> {
        let Self { document, sentence, .. } = self;
        let announces = matches!(document.kind, SourceType::Filing | SourceType::PressRelease);
        (sentence.own && announces && document.text.len() < 100_000 && !document.is_annual_report)
            .then_some(())?;
        let lead = self.lead().0.short_of(ARTICLES);
        let name = match lead.before(WAS_APPOINTED) {
            Some(subject) => name_at_end(subject)
                .or_else(|| name_at_end(subject.trim_end_matches(',').rsplit_once(", ")?.0))?,
            None => {
                let verb = lead.places("appointed|named|promoted|appointment of").last()?;
                let name = name_at_start(lead.get(verb.1..)?.trim_start())?;
                let (subject, aside) = (lead.head(verb.0), lead.get(span_in(lead, name).1..)?);
                let by_us =
                    subject.has("board|directors|company|group|we") || self.corpus.names(subject);
                let is_set_off = aside.starts_with(',') && aside.ends_with(',');
                (by_us && (aside.is_empty() || is_set_off)).then_some(name)?
            }
        };
        // In "named Ann Lee CEO" the word before the title is no firm.
        let is_bare = self.lead().0.ends_with(name)
            && title::employer(self.corpus, self.right()) != Employer::Other;
        (is_bare || self.employer(self.right()).is_some()).then_some(())?;
        let paragraph = line_around(document.text, sentence.span, 500);
        let rest = Span(sentence.span.0 + self.title.span.1, paragraph.1).of(document.text);
        let later: Phrases = "effective|with effect|will join|will take|will assume|will start|\
    will succeed|takes office|starting|from";
        let date = match rest.cut(later).or(sentence.text.cut("effective")) {
            _ if rest.has("immediately|immediate effect|effective today") => document.date?,
            Some((_, when)) => stated::period(when, document.order).and_then(Period::day)?,
            // "became CFO in 2015" is no news.
            None if self.right().opens_with("in") => {
                stated::period(self.right(), document.order).and_then(Period::day)?
            }
            None => {
                let told = document.date.filter(|_| !period::Order::matters_in(sentence.text));
                period::dates_in(sentence.text, document.order).last().or(told)?
            }
        };
        let newest = self.corpus.documents.iter().filter_map(|document| document.date).max()?;
        let is_news = document.date.is_some_and(|published| (published - date).num_days() < 120);
        (date <= newest && is_news)
            .then(|| (vec![name], Basis::Appointment, document.date.max(Some(date))))
    }

    /// "Ann Lee, age 54, has been our Chair since 2020 and our CEO since 2018".
    fn biography(&self) -> Option<Found<'a>> {
        let text = self.sentence.text;
        let name = name_at_start(text)?;
        let lead = without_brackets(self.lead().0.get(span_in(text, name).1..)?);
        let verb = lead.past(",|age|m.d.|ph.d.|md|phd|cpa|j.d.");
        let verb = verb.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ',' | ' '));
        let has_age = lead[..lead.len() - verb.len()].contains(|c: char| c.is_ascii_digit());
        let between = verb.after(HOLDS).or(verb.after(WAS_APPOINTED).filter(|_| has_age))?;
        let is_first = between.past(ARTICLES).is_empty();
        let is_joined = between.short_of(HOLDS).short_of(ARTICLES).closes_with("and")
            && self.right().has("since");
        let is_ours = self.employer(self.right())? == Employer::Target
            || (self.sentence.own
                && self.document.kind == SourceType::Filing
                && (has_age || self.title.span.of(text).has("group")));
        let is_held = !text.has(CHANGES) && !text.has("from") && (is_first || is_joined);
        (is_ours && is_held).then(|| (vec![name], Basis::Sentence, self.document.published()))
    }

    /// "said Ann Lee, CEO of Acme", "Acme CEO Ann Lee", "our co-CEOs, Ann Lee and Bo Kim".
    fn beside(&self, named_to: usize) -> Option<Found<'a>> {
        let Self { document, sentence, .. } = self;
        let text = sentence.text;
        let lead = self.lead().0.short_of("the|who is");
        let earlier =
            lead.strip_suffix([',', '–', '-']).and_then(|lead| name_at_end(lead.trim_end()));
        let right = self.right();
        let (names, rest) = match earlier.filter(|name| span_in(text, name).0 >= named_to) {
            Some(name) => (vec![name], right),
            None => {
                let mut names = super::listed(right.trim_start_matches([',', ' ']));
                names.truncate(if self.title.span.of(text).ends_with('s') { 2 } else { 1 });
                let rest = text.get(span_in(text, names.last()?).1..)?;
                let is_comma = right.starts_with(',');
                (!is_comma || self.lead().1 == Employer::Target || self.is_introduction())
                    .then_some(())?;
                (names, if rest.opens_with("of") { rest } else { "" })
            }
        };
        // A release on a deal also quotes the founder of the company that is bought.
        let may_be_bought = self.title.offices.contains(&Office::Founder)
            && document.opening(1_500).has("acquire|acquires|acquisition");
        let is_quoted = sentence.own
            && document.kind == SourceType::PressRelease
            && text.has(QUOTES)
            && !may_be_bought;
        let is_ours =
            self.employer(rest)? == Employer::Target || is_quoted || self.is_introduction();
        let year = stated::period(text, document.order).map(Period::year);
        let now = document.date.map(|date| date.year()).or(self.corpus.year);
        let is_history = year.is_some_and(|year| now.is_none_or(|now| year < now - 1))
            || document.kind == SourceType::Encyclopedia
            || text.has(CHANGES) && !is_quoted
            || rest.until("said|“|\"").has(CHANGES);
        (is_ours && !is_history).then_some((names, Basis::Sentence, document.date))
    }

    /// Whether the operator or the company is introducing the speakers of its call.
    fn is_introduction(&self) -> bool {
        let Self { document, sentence, .. } = self;
        let cues =
            "with me|with us|joining|joined|on the call|speaking|over to|followed by|introduce";
        let is_operator = sentence.speaker.is_some_and(|name| name.is("operator|moderator"));
        (sentence.own || (document.own && is_operator))
            && !document.turns.is_empty()
            && sentence.span.0 < OPENING_BYTES
            && (sentence.text.has(cues) || sentence.text.past("and").opens_with("mr|ms|mrs|dr"))
    }
}
