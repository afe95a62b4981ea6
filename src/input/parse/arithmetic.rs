//! Parses expressions and ranges.

use super::lex::Token;
use super::{Parser, Result, error};
use crate::expr::{Expr, Operator, Var};
use crate::rules::{Bounds, GREATEST, LEAST, Origin};

/// The binary operators, from the loosest binding to the tightest.
const LEVELS: [&[(&str, Operator)]; 2] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[
        ("*", Operator::Multiply),
        ("/", Operator::Divide),
        ("%", Operator::Remainder),
    ],
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.level(0)
    }

    fn level(&mut self, level: usize) -> Result<Expr> {
        let Some(operators) = LEVELS.get(level) else {
            return self.factor();
        };
        let mut left = self.level(level + 1)?;
        while let Some(&(_, operator)) = operators
            .iter()
            .find(|(symbol, _)| self.eat(Token::Symbol(symbol)))
        {
            left = left.with(operator, self.level(level + 1)?);
        }
        Ok(left)
    }

    pub(super) fn factor(&mut self) -> Result<Expr> {
        if self.eat(Token::Symbol("-")) {
            return Ok(Expr::Constant(0).with(Operator::Subtract, self.factor()?));
        }
        let base = self.atom()?;
        if self.peek() == Some(Token::Symbol("(")) {
            return error(self.here(), "write a product with `*`, as in `n*(n-1)/2`");
        }
        Ok(if self.eat(Token::Symbol("^")) {
            base.with(Operator::Power, self.factor()?)
        } else {
            base
        })
    }

    fn atom(&mut self) -> Result<Expr> {
        let (token, span) = (self.peek(), self.here());
        if let Some(Token::Word(name)) = token
            && self.lookup(name).is_none()
            && self.lookup_array(name).is_some()
        {
            let is_indexed = self.peek_second() == Some(Token::Symbol("["));
            return if self.summing && !is_indexed {
                self.sum()
            } else {
                self.indexed()
            };
        }
        self.next += usize::from(token.is_some());
        match token {
            Some(Token::Integer(value)) => Ok(Expr::Constant(value)),
            Some(Token::Long(..)) => Ok(Expr::Constant(i128::MAX)),
            Some(Token::Word("abs")) if self.peek() == Some(Token::Symbol("(")) => {
                Ok(self.atom()?.with(Operator::Distance, Expr::Constant(0)))
            }
            Some(Token::Word("previous")) if self.lookup("previous").is_none() => self.previous(),
            Some(Token::Symbol("(")) => {
                let inner = self.expression()?;
                self.expect(Token::Symbol(")"), "expected `)`")?;
                Ok(inner)
            }
            Some(Token::Word(name @ ("min" | "max" | "gcd"))) if self.eat(Token::Symbol("(")) => {
                let operator = match name {
                    "min" => Operator::Min,
                    "max" => Operator::Max,
                    _ => Operator::Gcd,
                };
                let mut result = self.expression()?;
                while self.eat(Token::Symbol(",")) {
                    result = result.with(operator, self.expression()?);
                }
                self.expect(Token::Symbol(")"), "expected `,` or `)`")?;
                Ok(result)
            }
            Some(Token::Word("sum")) if self.lookup("sum").is_none() => self.sum(),
            Some(Token::Word("count")) if self.starts_a_count(0) => self.count(),
            Some(Token::Word(name)) => match self.lookup(name) {
                Some(var) if self.variables[var].bounds.are_integers() => Ok(Expr::Variable(var)),
                Some(_) => error(
                    span,
                    format!(
                        "`{name}` is a real number or a word, and only integers can be used here"
                    ),
                ),
                None if name == "i" && self.depth > 0 => Ok(Expr::Position),
                None => error(
                    span,
                    format!(
                        "no number called `{name}` is known here; describe it first, as in `{name} in 1..100`"
                    ),
                ),
            },
            Some(Token::Real(..)) => error(
                span,
                "expected an integer; a real number can only be a whole bound, as in `0.00..1.00`",
            ),
            _ => error(
                span,
                "expected a number or the name of an earlier one, such as `2e5` or `n-1`",
            ),
        }
    }

    pub(super) fn lookup(&self, name: &str) -> Option<Var> {
        self.scope.iter().copied().rfind(|&var| {
            let variable = &self.variables[var];
            variable.name == name && variable.origin != Origin::Item
        })
    }

    /// One end of a range, and the decimal places by which it is scaled.
    fn bound(&mut self) -> Result<(Expr, u32)> {
        let is_negative = self.peek() == Some(Token::Symbol("-"));
        let Some(Token::Real(digits, places)) = self.ahead().nth(is_negative.into()) else {
            return Ok((self.expression()?, 0));
        };
        self.next += 1 + usize::from(is_negative);
        Ok((
            Expr::Constant(if is_negative { -digits } else { digits }),
            places,
        ))
    }

    pub(super) fn bounds(&mut self) -> Result<Bounds> {
        let first = self.next;
        let written = &self.text[self.here()];
        let is_padded = written.starts_with('0') && written.bytes().all(|it| it.is_ascii_digit());
        let (low, is_low_guessed) = (self.bound()?, self.guess());
        self.expect(
            Token::Symbol(".."),
            "expected `..`: a range is written `1..n`, and includes both ends",
        )?;
        let (high, is_high_guessed) = (self.bound()?, self.guess());
        let decimals = low.1.max(high.1);
        let [low, high] = [low, high].map(|(bound, places)| match decimals - places {
            0 => bound,
            missing => bound.with(Operator::Multiply, Expr::Constant(10_i128.pow(missing))),
        });
        let is_too_wide = |bound: &Expr| matches!(*bound, Expr::Constant(value) if !(LEAST..=GREATEST).contains(&value));
        if is_too_wide(&low) || is_too_wide(&high) {
            return error(
                self.since(first),
                "past 64 bits, decimals included, a range is of plain integers on lines of text, as in `x in 1..10^100-1`; describe any other number as a string, like `s[1..100] in \"0-9\"`",
            );
        }
        if matches!((&low, &high), (Expr::Constant(low), Expr::Constant(high)) if low > high) {
            return error(
                self.since(first),
                "this range is empty; write the lower bound first",
            );
        }
        Ok(Bounds {
            decimals,
            guessed: [is_low_guessed, is_high_guessed],
            digits: if is_padded && written.len() > 1 && decimals == 0 && !self.json {
                written.len().min(20)
            } else {
                0
            },
            ..Bounds::integers(low, high)
        })
    }

    /// An integer that does not depend on the input.
    pub(super) fn constant(&mut self) -> Result<i128> {
        let first = self.next;
        match self.expression()? {
            Expr::Constant(value @ LEAST..=GREATEST) => Ok(value),
            _ => error(
                self.since(first),
                "expected a fixed integer of at most 64 bits",
            ),
        }
    }

    /// Whether what lies so many tokens ahead is `"A" in`, `-1 in` or `each in`, as after `count`.
    pub(super) fn starts_a_count(&self, skipped: usize) -> bool {
        let mut ahead = self
            .ahead()
            .skip(skipped)
            .skip_while(|&it| it == Token::Symbol("-"));
        matches!(
            ahead.next(),
            Some(Token::Quoted(_) | Token::Integer(_) | Token::Word("distinct" | "each"))
        ) && ahead.next() == Some(Token::Word("in"))
            && !ahead.any(|it| it == Token::Symbol(".."))
    }
}
