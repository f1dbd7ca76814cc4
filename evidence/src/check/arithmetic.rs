//! Evaluates `+ - * / ^` and brackets over plain numbers.

use std::iter::Peekable;
use std::vec::IntoIter;

/// Bounds the recursion, and keeps a formula readable.
const MAX_TOKENS: usize = 60;

pub(super) struct Evaluated {
    pub result: f64,
    /// Every number that is written in it.
    pub operands: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number(f64),
    Sign(char),
}

type Tokens = Peekable<IntoIter<Token>>;

/// None unless all of `formula` is arithmetic with a finite result.
pub(super) fn evaluate(formula: &str) -> Option<Evaluated> {
    let token = |word: &str| match word {
        "×" => Some(Token::Sign('*')),
        "÷" => Some(Token::Sign('/')),
        "−" => Some(Token::Sign('-')),
        _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
            word.replace(',', "").parse().ok().map(Token::Number)
        }
        _ => word.chars().next().map(Token::Sign),
    };
    let words = pattern!(r"[0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?(?:e[0-9]+)?|\S").find_iter(formula);
    let tokens: Vec<Token> = words.map(|word| token(word.as_str())).collect::<Option<_>>()?;
    if tokens.len() > MAX_TOKENS {
        return None;
    }
    let operands = tokens
        .iter()
        .filter_map(|token| if let Token::Number(n) = token { Some(*n) } else { None })
        .collect();
    let mut tokens = tokens.into_iter().peekable();
    let result = sum(&mut tokens)?;
    (tokens.next().is_none() && result.is_finite()).then_some(Evaluated { result, operands })
}

fn takes(tokens: &mut Tokens, sign: char) -> bool {
    tokens.next_if_eq(&Token::Sign(sign)).is_some()
}

fn sum(tokens: &mut Tokens) -> Option<f64> {
    let mut total = product(tokens)?;
    loop {
        if takes(tokens, '+') {
            total += product(tokens)?;
        } else if takes(tokens, '-') {
            total -= product(tokens)?;
        } else {
            return Some(total);
        }
    }
}

fn product(tokens: &mut Tokens) -> Option<f64> {
    let mut total = power(tokens)?;
    loop {
        if takes(tokens, '*') {
            total *= power(tokens)?;
        } else if takes(tokens, '/') {
            total /= power(tokens)?;
        } else {
            return Some(total);
        }
    }
}

fn power(tokens: &mut Tokens) -> Option<f64> {
    let base = match tokens.next()? {
        Token::Number(number) => number,
        Token::Sign('-') => return Some(-power(tokens)?),
        Token::Sign('(') => sum(tokens).filter(|_| takes(tokens, ')'))?,
        Token::Sign(_) => return None,
    };
    Some(if takes(tokens, '^') { base.powf(power(tokens)?) } else { base })
}

#[cfg(test)]
mod tests {
    #[test]
    fn arithmetic_is_evaluated_and_nothing_else_is() {
        let result = |formula: &str| super::evaluate(formula).map(|evaluated| evaluated.result);
        assert_eq!(result("(165 + 75) × 100 * 12"), Some(288_000.0));
        assert_eq!(result("1 - 2 - 3 * -2 ^ 2"), Some(11.0));
        assert_eq!(result("4.5e9 / 1,500"), Some(3e6));
        for bad in ["", "1 +", "(1", "1 2", "1 / 0", "revenue * 2", &"(".repeat(10_000)] {
            assert_eq!(result(bad), None, "{bad}");
        }
    }
}
