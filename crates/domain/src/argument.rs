//! Structured judgement whose every text cites claims, so that one walk can check all of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ClaimId, Sentence, SentenceKind};

/// Texts that stand or fall together, with the claims that they rest on.
pub struct Statement<'a> {
    pub claims: &'a mut Vec<ClaimId>,
    pub kind: SentenceKind,
    /// Each under the name of its field.
    pub texts: Vec<(&'static str, &'a str)>,
}

pub trait Argued {
    /// Removes each statement that does not stand. False if that is this value itself.
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool;

    /// The claims of each statement, in order.
    fn citations(&self) -> Vec<Vec<ClaimId>>
    where
        Self: Clone,
    {
        let mut cited = Vec::new();
        self.clone().retain_statements(&mut |statement| {
            cited.push(statement.claims.clone());
            true
        });
        cited
    }

    /// Each text that is not empty, as a sentence.
    fn sentences(&mut self) -> Vec<Sentence> {
        let mut sentences = Vec::new();
        self.retain_statements(&mut |Statement { claims, kind, texts }| {
            let texts = texts.into_iter().filter(|(_, text)| !text.trim().is_empty());
            sentences.extend(texts.map(|(_, text)| Sentence::new(kind, text, claims.clone())));
            true
        });
        sentences
    }
}

impl<T: Argued> Argued for Vec<T> {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        self.retain_mut(|item| item.retain_statements(stands));
        true
    }
}

impl<T: Argued> Argued for Option<T> {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        self.take_if(|item| !item.retain_statements(stands));
        true
    }
}

/// A field that holds text.
pub trait Texts {
    fn texts(&self) -> Vec<&str>;
}

impl Texts for String {
    fn texts(&self) -> Vec<&str> {
        vec![self]
    }
}

impl Texts for Vec<String> {
    fn texts(&self) -> Vec<&str> {
        self.iter().map(String::as_str).collect()
    }
}

/// Makes a struct with `claims` one judgement. Every field of text must be listed.
#[macro_export]
macro_rules! judgement {
    ($name:ty: $($text:ident),*) => {
        impl $crate::Argued for $name {
            fn retain_statements(&mut self, stands: &mut dyn FnMut($crate::Statement) -> bool) -> bool {
                let fields: Vec<(&str, Vec<&str>)> =
                    vec![$((stringify!($text), $crate::Texts::texts(&self.$text))),*];
                let named = |(name, texts): (_, Vec<_>)| texts.into_iter().map(move |it| (name, it));
                stands($crate::Statement {
                    claims: &mut self.claims,
                    kind: $crate::SentenceKind::Inference,
                    texts: fields.into_iter().flat_map(named).collect(),
                })
            }
        }
    };
}

/// Makes a struct the sum of the listed fields.
#[macro_export]
macro_rules! argument {
    ($name:ty: $($field:ident),+) => {
        impl $crate::Argued for $name {
            fn retain_statements(&mut self, stands: &mut dyn FnMut($crate::Statement) -> bool) -> bool {
                [$($crate::Argued::retain_statements(&mut self.$field, stands)),+].iter().all(|kept| *kept)
            }
        }
    };
}

/// One judgement in one sentence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub claims: Vec<ClaimId>,
    pub text: String,
}
judgement!(Point: text);

impl Point {
    pub fn sentence(&self) -> Sentence {
        Sentence::new(SentenceKind::Inference, self.text.trim(), self.claims.clone())
    }
}

/// A value on a fixed scale, with its reason.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rating<T> {
    pub claims: Vec<ClaimId>,
    pub reason: String,
    pub value: T,
}

impl<T> Argued for Rating<T> {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        let (kind, texts) = (SentenceKind::Inference, vec![("reason", self.reason.as_str())]);
        stands(Statement { claims: &mut self.claims, kind, texts })
    }
}

/// A sentence of running prose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    pub claims: Vec<ClaimId>,
    pub kind: LineKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    Fact,
    Inference,
}

impl Line {
    pub fn sentence(&self) -> Sentence {
        let kind = match self.kind {
            LineKind::Fact => SentenceKind::Fact,
            LineKind::Inference => SentenceKind::Inference,
        };
        Sentence::new(kind, self.text.trim(), self.claims.clone())
    }
}

impl Argued for Line {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        let (kind, texts) = (self.sentence().kind, vec![("text", self.text.as_str())]);
        stands(Statement { claims: &mut self.claims, kind, texts })
    }
}

/// A paragraph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lines {
    pub sentences: Vec<Line>,
}

impl Argued for Lines {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        self.sentences.retain_statements(stands) && !self.sentences.is_empty()
    }
}

impl Argued for Box<dyn Argued> {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        self.as_mut().retain_statements(stands)
    }
}
