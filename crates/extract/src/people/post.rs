//! A place where a source gives one of the target's people a title.

use briefwire_domain::{ContextRole, Evidence, Span};
use briefwire_evidence::speaker::Role;
use briefwire_text::person::{is_person, surname};
use briefwire_text::phrases::Words;
use chrono::NaiveDate;

use super::title::{self, Employer, Office};
use super::{layout, sentences};
use crate::draft::{tidy, title_case};
use crate::reading::{Corpus, Reading, without_brackets};
use crate::records::{self, Labelled};

/// How a source shows that someone holds an office. The weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    /// A name and a title side by side.
    Caption,
    Sentence,
    Signature,
    /// A list of officers, of a call's participants, or an infobox.
    Roster,
    Appointment,
}

pub(super) struct Post<'a> {
    pub name: String,
    pub title: String,
    pub offices: Vec<Office>,
    pub basis: Basis,
    pub document: &'a Reading<'a>,
    pub span: Span,
    pub date: Option<NaiveDate>,
    /// Words elsewhere that give its date or company.
    pub context: Option<Span>,
    /// The name, where it stands over the title among other columns.
    pub over: Option<Span>,
}

impl<'a> Post<'a> {
    pub fn new(
        document: &'a Reading<'a>,
        (name, title): (&str, &str),
        offices: &[Office],
        basis: Basis,
        span: Span,
    ) -> Self {
        let mut title = tidy(&without_brackets(title));
        if title.len() > 12 && !title.has("ceo|cfo|coo|cto|evp|svp") {
            title = title_case(&title).replace(" And ", " and ").replace(" Of ", " of ");
            title = title.replace(" of The ", " of the ");
        }
        // A vice president who is also a chief executive runs a part of the company.
        let runs_part = offices.contains(&Office::VicePresident);
        let office = |office: &Office| match office {
            Office::Ceo | Office::Head if runs_part => Office::Executive,
            Office::VicePresident if title.has("executive|senior|evp|svp") => Office::Executive,
            other => *other,
        };
        let mut offices: Vec<Office> = offices.iter().map(office).collect();
        if title.has("representative") && title.has("president") && !runs_part {
            offices.push(Office::Head);
        }
        let name = title_case(&tidy(name)).replace(" Iii", " III").replace(" Ii", " II");
        let date = document.date;
        Self { name, title, offices, basis, document, span, date, context: None, over: None }
    }

    pub fn holds(&self, office: Office) -> bool {
        self.offices.contains(&office)
    }

    pub fn is_shared(&self) -> bool {
        self.title.has("joint|co-ceo|co-ceos|co-chief|co-managing")
    }

    pub fn person(&self) -> String {
        surname(&self.name)
    }

    /// A day where the document gives it; a page's "as of" is good only to the month.
    pub fn period(&self) -> Option<String> {
        let form = if self.date == self.document.date { "%Y-%m-%d" } else { "%Y-%m" };
        self.date.map(|date| date.format(form).to_string())
    }

    pub fn evidence(&self) -> Evidence {
        let mut evidence = self.document.evidence_under(self.span, self.context);
        if let Some(name) = self.over {
            evidence.context.clear();
            self.document.entry.add_context(&mut evidence, [(ContextRole::Header, name)]);
        }
        evidence
    }
}

/// Each document's posts, in the corpus's order.
pub(super) fn by_document<'a>(corpus: &'a Corpus) -> Vec<Vec<Post<'a>>> {
    let labelled = records::labelled(corpus);
    let posts = |document: &'a Reading<'a>| {
        let mut posts = sentences::posts(corpus, document);
        if document.own {
            posts.extend(layout::posts(corpus, document));
            posts.extend(author(corpus, document));
            for turn in document.turns.iter().filter(|turn| turn.role == Role::Management) {
                let both = (turn.name, turn.title.unwrap_or_default());
                posts.extend(listed_as(corpus, document, both, turn.label));
            }
        }
        let values = labelled.iter().filter(|value| std::ptr::eq(value.document, document));
        posts.extend(values.flat_map(|value| in_infobox(corpus, value)));
        posts.sort_by_key(|post| post.span);
        posts
    };
    corpus.documents.iter().map(posts).collect()
}

/// The post, if `words` open with a title at the target.
fn listed_as<'a>(
    corpus: &Corpus,
    document: &'a Reading<'a>,
    (name, words): (&str, &str),
    span: Span,
) -> Option<Post<'a>> {
    let title = title::find(words).into_iter().next()?;
    // Some transcripts put the firm first: "Acme Corp. - CEO".
    let firm = words[..title.span.0].short_of("-|–|,|;");
    let is_ours = (firm.is_empty() || corpus.is(firm))
        && title::employer(corpus, &words[title.span.1..]) != Employer::Other;
    let both = (name, title.span.of(words));
    is_ours.then(|| Post::new(document, both, &title.offices, Basis::Roster, span))
}

/// The author and role in a post's front matter.
fn author<'a>(corpus: &Corpus, document: &'a Reading) -> Option<Post<'a>> {
    let fields = document.opening(1_000).lines().filter(|line| line.starts_with("author"));
    let mut values =
        fields.filter_map(|line| Some(line.split_once(':')?.1.trim_matches([' ', '\'', '"'])));
    let name = values.clone().find(|value| is_person(value))?;
    let role = values.find(|value| title::opens(value))?;
    listed_as(corpus, document, (name, role), records::covering(document.text, name, role))
}

/// "CEO: Ann Lee", and "Key people: Ann Lee (CEO); Bo Kim (CFO)".
fn in_infobox<'a>(corpus: &Corpus, value: &Labelled<'a>) -> Vec<Post<'a>> {
    let item = &value.item;
    let pairs: Vec<(&str, &str)> = match item.key.as_str() {
        "keypeople" => item.value.split(')').filter_map(|entry| entry.split_once('(')).collect(),
        "chieffinancialofficer" | "cfo" => vec![(&item.value, "CFO")],
        key if key.ends_with("ceo") || key == "chiefexecutiveofficer" => {
            super::listed(&item.value).into_iter().map(|name| (name, "CEO")).collect()
        }
        _ => Vec::new(),
    };
    let post = |(name, words): (&str, &str)| {
        let name = name.rsplit([';', ']']).next()?.trim_matches([' ', ',']);
        let post = listed_as(corpus, value.document, (name, words), item.span)?;
        is_person(name).then_some(Post { date: value.date, context: value.context, ..post })
    };
    pairs.into_iter().filter_map(post).collect()
}
