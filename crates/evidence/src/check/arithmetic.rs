//! Evaluates `+ - * / ^` and brackets over plain numbers.

use std::iter::Peekable;

/// Bounds the recursion, and keeps a formula readable.
const MAX_TOKENS: usize = 60;

/// The result, and every number that is written in `formula`. None unless all of it is arithmetic
/// with a finite result.
pub fn evaluate(formula: &str) -> Option<(f64, Vec<f64>)> {
    let plain = formula.replace('×', "*").replace('÷', "/").replace('−', "-");
    let token = pattern!(r"[0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?(?:e[0-9]+)?|\S");
    let tokens = Vec::from_iter(token.find_iter(&plain).map(|it| it.as_str().replace(',', "")));
    let mut rest = (tokens.len() <= MAX_TOKENS).then(|| tokens.iter().peekable())?;
    let result = value(&mut rest, 0).filter(|it| it.is_finite() && rest.next().is_none())?;
    Some((result, tokens.iter().filter_map(|it| it.parse().ok()).collect()))
}

/// The value of the tokens up to a sign that binds no tighter than `outer`.
fn value(tokens: &mut Peekable<std::slice::Iter<String>>, outer: u8) -> Option<f64> {
    let mut total = match tokens.next()?.as_str() {
        "-" => -value(tokens, 2)?,
        "(" => value(tokens, 0).filter(|_| tokens.next().is_some_and(|it| it == ")"))?,
        number => number.parse().ok()?,
    };
    let takes = |tokens: &mut Peekable<_>, sign: &str, binds: u8| {
        binds > outer && tokens.next_if(|it: &&String| *it == sign).is_some()
    };
    loop {
        total = match () {
            _ if takes(tokens, "+", 1) => total + value(tokens, 1)?,
            _ if takes(tokens, "-", 1) => total - value(tokens, 1)?,
            _ if takes(tokens, "*", 2) => total * value(tokens, 2)?,
            _ if takes(tokens, "/", 2) => total / value(tokens, 2)?,
            _ if takes(tokens, "^", 3) => total.powf(value(tokens, 2)?),
            _ => return Some(total),
        };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn arithmetic_is_evaluated_and_nothing_else_is() {
        let result = |formula: &str| super::evaluate(formula).map(|(result, _)| result);
        assert_eq!(result("(165 + 75) × 100 * 12"), Some(288_000.0));
        assert_eq!(result("1 - 2 - 3 * -2 ^ 2"), Some(11.0));
        assert_eq!(result("4.5e9 / 1,500"), Some(3e6));
        for bad in ["", "1 +", "(1", "1 2", "1 / 0", "revenue * 2", &"(".repeat(10_000)] {
            assert_eq!(result(bad), None, "{bad}");
        }
    }
}
