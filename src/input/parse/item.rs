//! Parses what stands between two commas: numbers, arrays, strings and grids.

use std::ops::Range;

use super::condition::relation;
use super::contents::Contents;
use super::lex::Token;
use super::whole::KnownArray;
use super::{Parser, Result, error};
use crate::expr::{Expr, Operator, Var};
use crate::rules::{
    Array, Bounds, Form, Kind, Node, Origin, Relation, Repeat, Structure, Traits, Variable,
    extremes,
};

const MAX_DIMENSIONS: usize = 3;

/// A length, and the implicit variable that holds it if it was given as a range.
pub struct Length {
    pub expr: Expr,
    pub implicit: Option<Var>,
}

impl<'a> Parser<'a> {
    pub(super) fn item(&mut self) -> Result<Vec<Node>> {
        if self.is_at_condition() {
            return self.condition().map(|()| Vec::new());
        }
        if self.is_at_rule_of_lines() {
            return self.rule_of_lines().map(|()| Vec::new());
        }
        let first = self.next;
        let mut names = Vec::new();
        while let Some(Token::Word(name)) = self.peek()
            && !matches!(name, "in" | "permutation")
            && (!matches!(name, "boolean" | "parents")
                || names.is_empty()
                || matches!(
                    self.peek_second(),
                    Some(Token::Word("in") | Token::Symbol("["))
                ))
        {
            let span = self.here();
            self.next += 1;
            names.push((name, span, self.dimensions()?));
        }
        let Some((name, _, lengths)) = names.first() else {
            return error(
                self.here(),
                "expected a name, as in `n in 1..100`; repeated lines need a colon, as in `8 times:`",
            );
        };
        let is_array = !lengths.is_empty();
        self.depth += usize::from(is_array);
        let contents = self.contents(name, lengths.last().map(|length| &length.expr))?;
        self.depth -= usize::from(is_array);

        let (span, is_alone) = (self.since(first), names.len() == 1);
        let mut nodes = Vec::new();
        for (name, name_span, mut lengths) in names {
            if let Some(range) = &contents.long {
                if lengths.len() > 1 {
                    return error(
                        span,
                        "past 64 bits, an array has one dimension; put it under `… times:` for more",
                    );
                }
                lengths.push(self.length_of_long(range));
            } else if contents.words && lengths.len() < 2 {
                return error(
                    span,
                    "`words` needs their number and their length, as in `s[n][1..10] in \"a-z\" words`",
                );
            }
            if !lengths.is_empty() || matches!(contents.form, Form::Word(_)) {
                nodes.extend(self.array(name, lengths, &contents, &span)?);
            } else {
                let var = self.declare(name, name_span, contents.bounds.clone())?;
                nodes.push(self.scalar(var, &contents, is_alone, &span)?);
            }
        }
        Ok(nodes)
    }

    pub(super) fn is_at_condition(&self) -> bool {
        if self.peek() == Some(Token::Word("count")) && self.starts_a_count(1) {
            return true;
        }
        let mut parentheses = 0;
        for token in self.ahead() {
            match token {
                Token::Symbol("(") => parentheses += 1,
                Token::Symbol(")") => parentheses -= 1,
                Token::Symbol(",") if parentheses == 0 => return false,
                Token::Word("in") | Token::Symbol("|") => return false,
                _ if relation(token).is_some() => return true,
                _ => {}
            }
        }
        false
    }

    /// Makes a new variable. One with an empty name cannot be mentioned.
    fn declare(&mut self, name: &str, span: Range<usize>, bounds: Bounds) -> Result<Var> {
        let is_taken = |var| self.scope[self.shadowed..].contains(&var);
        if !name.is_empty() && self.lookup(name).is_some_and(is_taken) {
            return error(
                span,
                format!("`{name}` is already described; choose another name"),
            );
        }
        Ok(self.add_variable(name, bounds, Origin::Number))
    }

    pub(super) fn add_variable(&mut self, name: &str, bounds: Bounds, origin: Origin) -> Var {
        let var = self.variables.len();
        self.scope.push(var);
        let [low, high] = [&bounds.low, &bounds.high].map(|it| extremes(&self.variables, it));
        self.variables.push(Variable {
            name: name.to_owned(),
            bounds,
            extremes: (low.0, high.1),
            origin,
            implicit: false,
            column: Traits::default(),
            drift: None,
            is_indexed: false,
            depth: self.depth,
            conditions: Vec::new(),
            is_size: false,
            counts_cases: false,
            shares_a_limit: false,
        });
        var
    }

    pub(super) fn number(&self, var: Var, span: &Range<usize>) -> Node {
        self.node(Kind::Number(var), &self.variables[var].name, span.clone())
    }

    fn dimensions(&mut self) -> Result<Vec<Length>> {
        let most = if self.json { MAX_DIMENSIONS } else { 2 };
        let mut lengths = Vec::new();
        while self.eat(Token::Symbol("[")) {
            if lengths.len() == most {
                return error(
                    self.here(),
                    format!(
                        "an array has at most {most} dimensions; put it under `… times:` for more"
                    ),
                );
            }
            lengths.push(self.length()?);
            self.expect(Token::Symbol("]"), "expected `]`")?;
        }
        Ok(lengths)
    }

    /// `n-1`, `1..100` or `n in 1..100`.
    pub(super) fn length(&mut self) -> Result<Length> {
        let (first, name_span) = (self.next, self.here());
        let name = match (self.peek(), self.peek_second()) {
            (Some(Token::Word(name)), Some(Token::Word("in"))) => {
                self.next += 2;
                name
            }
            _ => {
                let expr = self.expression()?;
                if !matches!(self.peek(), Some(Token::Symbol(".." | "?"))) {
                    if matches!(expr, Expr::Constant(..0)) {
                        return error(self.since(first), "a length cannot be negative");
                    }
                    self.mark_as_size(&expr);
                    return Ok(Length {
                        expr,
                        implicit: None,
                    });
                }
                self.next = first;
                ""
            }
        };
        let bounds = self.bounds()?;
        if bounds.decimals > 0 || matches!(bounds.low, Expr::Constant(..0)) {
            return error(self.since(first), "a length is an integer, 0 or more");
        }
        let var = self.declare(name, name_span, bounds)?;
        Ok(self.implicit_length(var))
    }

    pub(super) fn implicit_length(&mut self, var: Var) -> Length {
        self.variables[var].implicit = true;
        self.mark_as_size(&Expr::Variable(var));
        Length {
            expr: Expr::Variable(var),
            implicit: Some(var),
        }
    }

    pub(super) fn mark_as_size(&mut self, expr: &Expr) {
        for var in expr.variables() {
            // A small length needs a small lower bound.
            if !std::mem::replace(&mut self.variables[var].is_size, true) {
                self.mark_as_size(&self.variables[var].bounds.low.clone());
            }
        }
    }

    /// A line with nothing on it, which is what an empty array is.
    pub(super) fn blank(&mut self) -> Node {
        let bounds = Bounds::integers(Expr::Constant(0), Expr::Constant(0));
        let item = self.add_variable("", bounds.clone(), Origin::Item);
        let array = Array::plain(Expr::Constant(0), bounds, Form::Numbers, item);
        self.node(
            Kind::Array(array),
            "the blank line",
            self.since(self.next - 1),
        )
    }

    /// A number, which may have traits down the repeated lines that it is on.
    fn scalar(
        &mut self,
        var: Var,
        contents: &Contents,
        is_alone: bool,
        span: &Range<usize>,
    ) -> Result<Node> {
        let (name, bounds) = (&self.variables[var].name, &contents.bounds);
        let is_column = contents.traits != Traits::default();
        if (is_column && (self.depth == 0 || !is_alone))
            || contents.symmetric
            || contents.structure.is_some()
            || contents.diagonal.is_some()
            || !matches!(contents.form, Form::Numbers)
        {
            return error(
                span.clone(),
                format!(
                    "only arrays have traits, and a number described on its own on repeated lines; give a length, as in `{name}[n]`, or a condition, as in `u != v`"
                ),
            );
        }
        let mentioned = [bounds.low.variables(), bounds.high.variables()].concat();
        let varies = mentioned
            .iter()
            .any(|&it| self.variables[it].depth >= self.depth);
        if is_column && (varies || bounds.vary_with_position()) {
            return error(
                span.clone(),
                "a sorted or distinct column needs the same bounds on every line; write the rest as a condition, as in `l <= r`",
            );
        }
        self.variables[var].column = contents.traits;
        Ok(Node {
            guessed: contents.guesses.contains(&true),
            ..self.number(var, span)
        })
    }

    /// Makes the variable for an array's items, by which later rules can mention it.
    fn declare_array(&mut self, name: &str, lengths: &[Length], contents: &Contents) -> Var {
        let item = self.add_variable(name, contents.bounds.clone(), Origin::Item);
        self.variables[item].depth += 1;
        let sizes = [|it: &Bounds| it.low.clone(), |it: &Bounds| it.high.clone()].map(|end| {
            let each = lengths.iter().enumerate().map(|(dimension, length)| {
                match length.implicit.map(|var| &self.variables[var]) {
                    Some(varying) if dimension > 0 && varying.name.is_empty() => {
                        end(&varying.bounds)
                    }
                    _ => length.expr.clone(),
                }
            });
            each.fold(Expr::Constant(1), |all, it| {
                all.with(Operator::Multiply, it)
            })
        });
        let is_shared =
            |it: &&Length| (it.implicit).is_none_or(|var| !self.variables[var].name.is_empty());
        let columns = lengths
            .get(1)
            .filter(is_shared)
            .filter(|_| lengths.len() == 2);
        let row_length = columns.map(|it| it.expr.clone());
        self.arrays.push(KnownArray {
            item,
            form: contents.form.clone(),
            is_flat: lengths.len() <= 1,
            row_length,
            distinct: contents.traits.distinct,
            sizes,
        });
        item
    }

    /// An array, inside one repetition for each length but the last.
    fn array(
        &mut self,
        name: &str,
        lengths: Vec<Length>,
        contents: &Contents,
        span: &Range<usize>,
    ) -> Result<Vec<Node>> {
        let Contents {
            bounds,
            form,
            symmetric,
            diagonal,
            ..
        } = contents;
        let is_square = matches!(&lengths[..], [rows, columns] if rows.expr == columns.expr);
        if (*symmetric || diagonal.is_some()) && !is_square {
            return error(
                span.clone(),
                "only a square matrix, such as `a[n][n]`, can be symmetric or have a diagonal",
            );
        }
        let length = lengths
            .last()
            .map_or(Expr::Constant(1), |length| length.expr.clone());
        // Of a list of words, it is the words that are said to differ.
        let mut traits = contents.traits;
        let distinct_words = traits.distinct && lengths.len() > 1 && matches!(form, Form::Word(_));
        traits.distinct &= !distinct_words;
        if traits.distinct {
            self.imply(length.clone(), Relation::AtMost, bounds.width());
        }
        if contents.structure == Some(Structure::Balanced) {
            let parity = length.clone().with(Operator::Remainder, Expr::Constant(2));
            self.imply(parity, Relation::Equal, Expr::Constant(0));
        }
        let on_one_line = contents.words && !self.json;
        if on_one_line {
            self.imply(Expr::Constant(1), Relation::AtMost, length.clone());
        }
        let item = self.declare_array(name, &lengths, contents);
        self.variables[item].column = traits;
        let array = Array {
            length,
            bounds: bounds.clone(),
            form: form.clone(),
            traits,
            structure: contents.structure,
            diagonal: *diagonal,
            item,
            long: contents.long.clone(),
            space: contents.space,
        };
        let node = |parser: &Self, kind, is_whole: bool| Node {
            guessed: contents.guesses.contains(&true),
            item: is_whole.then_some(item),
            ..parser.node(kind, name, span.clone())
        };
        let mut nodes = vec![node(self, Kind::Array(array), lengths.len() <= 1)];
        nodes[0].ends_line = !self.json && !on_one_line && lengths.len() > 1;

        // A named length is the same for every row, so it stands outside them all.
        let mut named = Vec::new();
        for (dimension, length) in lengths.iter().enumerate().rev() {
            if dimension + 1 < lengths.len() {
                if !on_one_line {
                    self.check_countable(length, &nodes, span)?;
                }
                let repeat = Repeat {
                    distinct: distinct_words && dimension + 2 == lengths.len(),
                    symmetric: *symmetric,
                    on_one_line,
                    ..Repeat::plain(length.expr.clone(), nodes)
                };
                nodes = vec![node(self, Kind::Repeat(repeat), dimension == 0)];
            }
            if let Some(var) = length.implicit {
                let is_shared = dimension == 0 || !self.variables[var].name.is_empty();
                let block = if is_shared { &mut named } else { &mut nodes };
                block.insert(0, self.number(var, span));
            }
        }
        named.extend(nodes);
        Ok(named)
    }

    /// In text, an array whose length is a range ends where its line does. So does a string with spaces.
    pub(super) fn check_open_arrays_come_last(&self, line: &[Node]) -> Result<()> {
        for (index, node) in line.iter().enumerate().rev().skip(1).filter(|_| !self.json) {
            let is_open = line[..index].last().is_some_and(|it| !self.is_written(it));
            let fix = match &node.kind {
                Kind::Array(Array { space: Some(_), .. }) => {
                    "a string with spaces must end its line"
                }
                Kind::Array(Array {
                    form: Form::Numbers | Form::Chars(_),
                    ..
                })
                | Kind::Repeat(Repeat {
                    on_one_line: true, ..
                }) if is_open => {
                    "an array whose length is a range must end its line; or give it a length from an earlier number"
                }
                _ => continue,
            };
            return error(node.span.clone(), fix);
        }
        Ok(())
    }
}
