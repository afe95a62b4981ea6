//! Parses expressions, ranges and conditions.

use super::lex::Token;
use super::{Parser, Result, error};
use crate::input::expr::{Expr, Operator, Var};
use crate::input::rules::{Bounds, Condition, GREATEST, LEAST, Relation};

/// The binary operators, from the loosest binding to the tightest.
const LEVELS: [&[(&str, Operator)]; 2] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[
        ("*", Operator::Multiply),
        ("/", Operator::Divide),
        ("%", Operator::Remainder),
    ],
];

pub fn relation(token: Token<'_>) -> Option<Relation> {
    Some(match token {
        Token::Symbol("<") => Relation::Less,
        Token::Symbol("<=") => Relation::AtMost,
        Token::Symbol("=") => Relation::Equal,
        Token::Symbol("!=") => Relation::Unequal,
        Token::Symbol(">=") => Relation::AtLeast,
        Token::Symbol(">") => Relation::Greater,
        _ => return None,
    })
}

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

    fn factor(&mut self) -> Result<Expr> {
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
        self.next += usize::from(token.is_some());
        match token {
            Some(Token::Integer(value)) => Ok(Expr::Constant(value)),
            Some(Token::Symbol("(")) => {
                let inner = self.expression()?;
                self.expect(Token::Symbol(")"), "expected `)`")?;
                Ok(inner)
            }
            Some(Token::Word(name @ ("min" | "max"))) if self.eat(Token::Symbol("(")) => {
                let operator = if name == "min" {
                    Operator::Min
                } else {
                    Operator::Max
                };
                let mut result = self.expression()?;
                while self.eat(Token::Symbol(",")) {
                    result = result.with(operator, self.expression()?);
                }
                self.expect(Token::Symbol(")"), "expected `,` or `)`")?;
                Ok(result)
            }
            Some(Token::Word(name)) => match self.lookup(name) {
                Some(var) if self.variables[var].bounds.decimals == 0 => Ok(Expr::Variable(var)),
                Some(_) => error(
                    span,
                    format!("`{name}` is a real number, and only integers can be used here"),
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
        self.scope
            .iter()
            .copied()
            .rfind(|&var| self.variables[var].name == name)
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
        let low = self.bound()?;
        self.expect(
            Token::Symbol(".."),
            "expected `..`: a range is written `1..n`, and includes both ends",
        )?;
        let high = self.bound()?;
        let decimals = low.1.max(high.1);
        let [low, high] = [low, high].map(|(bound, places)| match decimals - places {
            0 => bound,
            missing => bound.with(Operator::Multiply, Expr::Constant(10_i128.pow(missing))),
        });
        let is_too_wide = |bound: &Expr| matches!(*bound, Expr::Constant(value) if !(LEAST..=GREATEST).contains(&value));
        if is_too_wide(&low) || is_too_wide(&high) {
            return error(
                self.since(first),
                "bounds must fit in 64 bits, decimals included; describe a longer number as a string, like `s[1..100] in \"0-9\"`",
            );
        }
        if matches!((&low, &high), (Expr::Constant(low), Expr::Constant(high)) if low > high) {
            return error(
                self.since(first),
                "this range is empty; write the lower bound first",
            );
        }
        Ok(Bounds {
            low,
            high,
            decimals,
        })
    }

    /// `n*m <= 1e6`, `u != v` or `sum n <= 2e5`.
    pub(super) fn condition(&mut self) -> Result<()> {
        let first = self.next;
        let is_sum = self.lookup("sum").is_none() && self.eat(Token::Word("sum"));
        let outer_scope = self.scope.clone();
        if is_sum {
            // A sum usually stands after the block whose numbers it adds up.
            self.scope = (0..self.variables.len()).collect();
        }
        let left = self.expression()?;
        self.scope = outer_scope;
        let Some(relation) = self.peek().and_then(relation) else {
            return error(self.here(), "expected a comparison, as in `n*m <= 1e6`");
        };
        self.next += 1;
        let right = self.expression()?;
        if self.peek().and_then(self::relation).is_some() {
            return error(
                self.here(),
                "compare two things at a time; write `1 <= n <= 100` as `n in 1..100`",
            );
        }

        let span = self.since(first);
        let variables = [left.variables(), right.variables()].concat();
        let Some(&last) = variables.iter().max() else {
            return error(span, "a condition must mention a number of the input");
        };
        let depth = self.variables[last].depth;
        let mut sum = None;
        if is_sum {
            if depth == 0
                || right.mentions(last)
                || !matches!(relation, Relation::AtMost | Relation::Less)
            {
                return error(
                    span,
                    "`sum` puts an upper limit on a number under `… times:`, as in `sum n <= 2e5`",
                );
            }
            sum = Some(self.sum_depths.len());
            self.sum_depths.push(self.depth.min(depth - 1));
        } else if depth < self.depth && (left.mentions_position() || right.mentions_position()) {
            return error(
                span,
                "a condition on `i` must also mention a number that is repeated with it",
            );
        }
        if matches!(relation, Relation::AtMost | Relation::Less) && left.mentions(last) {
            for var in left.variables().into_iter().filter(|&var| var != last) {
                self.variables[var].shares_a_limit = true;
            }
        }
        let rule = Some(self.text[span].to_owned());
        self.variables[last].conditions.push(Condition {
            left,
            relation,
            right,
            sum,
            rule,
        });
        Ok(())
    }

    /// Records that some rule can only be met if `left <= right`.
    pub(super) fn imply_at_most(&mut self, left: Expr, right: Expr) {
        let last = left.variables().into_iter().chain(right.variables()).max();
        if let Some(last) = last
            && !left.mentions_position()
            && !right.mentions_position()
        {
            let relation = Relation::AtMost;
            self.variables[last].conditions.push(Condition {
                left,
                relation,
                right,
                sum: None,
                rule: None,
            });
        }
    }
}
