//! The rules of a page's style sheets that hide an element, or show it again.

use std::collections::BTreeMap;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser, StyleSheetParser,
};
use scraper::ElementRef;
use scraper::selector::Simple;
use selectors::parser::Selector;

/// The sheets that were saved with a page, by the addresses that it links to.
pub type Linked = BTreeMap<String, String>;

/// Those that can hide text.
const PROPERTIES: [&str; 6] =
    ["display", "visibility", "opacity", "font-size", "left", "text-indent"];
/// Beside one of these, an opacity of 0 is the first frame of an entrance.
const MOTIONS: [&str; 3] = ["transform", "transition", "animation"];

#[derive(Clone)]
pub struct Declaration {
    pub property: &'static str,
    pub value: String,
    pub is_important: bool,
    /// It holds only on some screens, or in some state.
    pub is_conditional: bool,
    /// It stands in a cascade layer, where most other rules outrank it.
    pub is_layered: bool,
}

pub struct Rule {
    pub selectors: Vec<Selector<Simple>>,
    pub declarations: Vec<Declaration>,
}

/// In the order of the page.
pub fn rules(root: ElementRef, mut linked: Linked) -> Vec<Rule> {
    let mut rules = Vec::new();
    for element in root.descendent_elements() {
        let sheet = match element.value().name() {
            "style" => Some(element.text().collect()),
            "link" if element.attr("rel") == Some("stylesheet") => {
                element.attr("href").and_then(|address| linked.remove(address))
            }
            _ => None,
        };
        // A template's sheet is for its own content, which is never read.
        let is_applied = |_: &String| !element.ancestors().any(|it| it.value().is_fragment());
        let Some(sheet) = sheet.filter(is_applied) else { continue };
        let media = element.attr("media").unwrap_or_default().trim();
        let is_conditional = !matches!(media, "" | "all" | "screen");
        let mut block = Block { is_conditional, ..Block::default() };
        if media != "print" {
            StyleSheetParser::new(&mut Parser::new(&sheet), &mut block).for_each(drop);
        }
        rules.extend(block.rules);
    }
    rules
}

/// What a sheet, or a pair of braces in it, holds. As in a browser, what is invalid is skipped.
#[derive(Default)]
struct Block {
    is_conditional: bool,
    is_layered: bool,
    /// It is inside a style rule, which its declarations are counted to.
    is_nested: bool,
    moves: bool,
    declarations: Vec<Declaration>,
    rules: Vec<Rule>,
}

impl Block {
    fn inner(&self) -> Self {
        let Self { is_conditional, is_layered, is_nested, .. } = *self;
        Self { is_conditional, is_layered, is_nested, ..Self::default() }
    }

    fn read(mut self, input: &mut Parser) -> Self {
        RuleBodyParser::new(input, &mut self).for_each(drop);
        let is_entrance = |it: &Declaration| self.moves && it.property == "opacity";
        self.declarations.iter_mut().for_each(|it| it.is_conditional |= is_entrance(it));
        self
    }
}

fn rest(input: &mut Parser) -> String {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start).trim().to_ascii_lowercase()
}

impl<'i> DeclarationParser<'i> for Block {
    type Declaration = ();
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Result<(), ParseError<()>> {
        let (name, value) = (name.to_ascii_lowercase(), rest(input));
        self.moves |= MOTIONS.iter().any(|motion| name.starts_with(motion));
        let (value, flag) = value.split_once('!').unwrap_or((&value, ""));
        let declared = |property| Declaration {
            property,
            value: value.trim().to_owned(),
            is_important: flag.trim() == "important",
            is_conditional: self.is_conditional,
            is_layered: self.is_layered,
        };
        let declaration = PROPERTIES.into_iter().find(|it| *it == name).map(declared);
        self.declarations.extend(declaration);
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for Block {
    type Prelude = Vec<Selector<Simple>>;
    type QualifiedRule = ();
    type Error = ();

    /// Those for a state such as `:hover`, or for a part such as `::before`, are left out.
    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Result<Self::Prelude, ParseError<()>> {
        let selector = |input: &mut Parser<'i>| Selector::parse(&scraper::selector::Parser, input);
        Ok(input.parse_comma_separated_ignoring_errors(selector))
    }

    fn parse_block(
        &mut self,
        selectors: Self::Prelude,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Result<(), ParseError<()>> {
        // A nested rule such as `&.open` may be a state of the rule around it.
        let is_conditional = self.is_conditional || self.is_nested;
        let Self { declarations, .. } =
            Self { is_conditional, is_nested: true, ..self.inner() }.read(input);
        if self.is_nested {
            self.declarations.extend(declarations);
        } else if !declarations.is_empty() {
            self.rules.push(Rule { selectors, declarations });
        }
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Block {
    type Prelude = Self;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
    ) -> Result<Self, ParseError<()>> {
        match (name.to_ascii_lowercase().as_str(), rest(input).as_str()) {
            ("media", "print") => Err(ParseError::unexpected_token()),
            ("layer", _) => Ok(Self { is_layered: true, ..self.inner() }),
            _ => Ok(Self { is_conditional: true, ..self.inner() }),
        }
    }

    fn parse_block(
        &mut self,
        inner: Self,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Result<(), ParseError<()>> {
        let inner = inner.read(input);
        self.declarations.extend(inner.declarations);
        self.rules.extend(inner.rules);
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), ()> for Block {
    fn parse_declarations(&self) -> bool {
        self.is_nested
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
