//! Parses what stands between two commas: numbers, arrays, strings and grids.

use std::ops::Range;

use super::arithmetic::relation;
use super::lex::Token;
use super::{Parser, Result, error};
use crate::input::expr::{Expr, Var};
use crate::input::rules::{Array, Bounds, Form, Kind, Node, Repeat, SortOrder, Variable};

const MAX_DIMENSIONS: usize = 3;

/// A length, and the implicit variable that holds it if it was given as a range.
pub struct Length {
    pub expr: Expr,
    pub implicit: Option<Var>,
}

/// What follows the names of an item.
struct Contents {
    bounds: Bounds,
    form: Form,
    distinct: bool,
    order: Option<SortOrder>,
}

impl<'a> Parser<'a> {
    pub(super) fn item(&mut self) -> Result<Vec<Node>> {
        if self.is_at_condition() {
            return self.condition().map(|()| Vec::new());
        }
        let first = self.next;
        let mut names = Vec::new();
        while let Some(Token::Word(name)) = self.peek()
            && !matches!(name, "in" | "permutation")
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

        let span = self.since(first);
        let mut nodes = Vec::new();
        for (name, name_span, lengths) in names {
            if !lengths.is_empty() || matches!(contents.form, Form::Word(_)) {
                nodes.extend(self.array(name, lengths, &contents, &span)?);
            } else if contents.distinct
                || contents.order.is_some()
                || !matches!(contents.form, Form::Numbers)
            {
                return error(
                    span,
                    format!(
                        "only arrays have traits; give a length, as in `{name}[n]`, or a condition, as in `u != v`"
                    ),
                );
            } else {
                let var = self.declare(name, name_span, contents.bounds.clone())?;
                nodes.push(self.number(var, &span));
            }
        }
        Ok(nodes)
    }

    fn is_at_condition(&self) -> bool {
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
        if !name.is_empty() && self.lookup(name).is_some() {
            return error(
                span,
                format!("`{name}` is already described; choose another name"),
            );
        }
        let var = self.variables.len();
        self.scope.push(var);
        self.variables.push(Variable {
            name: name.to_owned(),
            bounds,
            implicit: false,
            depth: self.depth,
            conditions: Vec::new(),
            is_size: false,
            counts_cases: false,
            shares_a_limit: false,
        });
        Ok(var)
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
                if self.peek() != Some(Token::Symbol("..")) {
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
        self.variables[var].implicit = true;
        self.mark_as_size(&Expr::Variable(var));
        Ok(Length {
            expr: Expr::Variable(var),
            implicit: Some(var),
        })
    }

    pub(super) fn mark_as_size(&mut self, expr: &Expr) {
        for var in expr.variables() {
            // A small length needs a small lower bound.
            if !std::mem::replace(&mut self.variables[var].is_size, true) {
                self.mark_as_size(&self.variables[var].bounds.low.clone());
            }
        }
    }

    fn contents(&mut self, name: &str, length: Option<&Expr>) -> Result<Contents> {
        let mut contents = if let Some(length) = length
            && self.eat(Token::Word("permutation"))
        {
            let bounds = Bounds::integers(Expr::Constant(1), length.clone());
            Contents {
                bounds,
                form: Form::Numbers,
                distinct: true,
                order: None,
            }
        } else {
            self.expect(Token::Word("in"), &format!(
                "expected `in`, as in `{name} in 1..100`; names that share a range are separated by spaces, and repeated lines need a colon, as in `{name} times:`"
            ))?;
            let (bounds, form) = if let Some(Token::Quoted(letters)) = self.peek() {
                let alphabet = self.alphabet(letters)?;
                self.next += 1;
                let last = Expr::Constant(alphabet.len() as i128 - 1);
                (
                    Bounds::integers(Expr::Constant(0), last),
                    Form::Word(alphabet),
                )
            } else {
                (self.bounds()?, Form::Numbers)
            };
            Contents {
                bounds,
                form,
                distinct: false,
                order: None,
            }
        };

        while let Some(Token::Word(word)) = self.peek() {
            match (word, &contents.form) {
                ("distinct", _) => contents.distinct = true,
                ("sorted", _) => contents.order = Some(SortOrder::Ascending),
                ("descending", _) => contents.order = Some(SortOrder::Descending),
                ("chars", Form::Word(alphabet)) => contents.form = Form::Chars(alphabet.clone()),
                ("tree", Form::Numbers) if self.json => contents.form = Form::BinaryTree,
                _ => {
                    return error(
                        self.here(),
                        "expected a comma before the next name, or one of `distinct`, `sorted`, `descending`, `chars` (after an alphabet) and `tree` (numbers, in a signature)",
                    );
                }
            }
            if contents.bounds.vary_with_position() {
                return error(
                    self.here(),
                    format!("`{word}` cannot be combined with bounds that use `i`"),
                );
            }
            self.next += 1;
        }
        Ok(contents)
    }

    /// Expands `a-z0-9_`. Between punctuation, as in `+-*/`, a dash is a letter.
    fn alphabet(&self, written: &str) -> Result<Vec<u8>> {
        let mut letters = Vec::new();
        let mut rest = written.as_bytes();
        while let [first, tail @ ..] = rest {
            let (last, tail) = match tail {
                [b'-', last, tail @ ..]
                    if *last == b'~'
                        || (first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric()) =>
                {
                    (last, tail)
                }
                _ => (first, tail),
            };
            if first > last {
                return error(
                    self.here(),
                    "write a range of letters in order, as in \"a-z\"",
                );
            }
            for letter in *first..=*last {
                if !letters.contains(&letter) {
                    letters.push(letter);
                }
            }
            rest = tail;
        }
        let is_allowed = |letter: &u8| letter.is_ascii_graphic() || (self.json && *letter == b' ');
        if letters.is_empty() || !letters.iter().all(is_allowed) {
            return error(
                self.here(),
                "an alphabet lists printable ASCII letters, as in \"a-z\" or \".#\"; only a signature's strings can hold spaces",
            );
        }
        Ok(letters)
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
            distinct,
            order,
        } = contents;
        let length = lengths
            .last()
            .map_or(Expr::Constant(1), |length| length.expr.clone());
        // Of a list of words, it is the words that are said to differ.
        let distinct_words = *distinct && lengths.len() > 1 && matches!(form, Form::Word(_));
        let distinct = *distinct && !distinct_words;
        if distinct {
            self.imply_at_most(length.clone(), bounds.width());
        }
        let array = Array {
            length,
            bounds: bounds.clone(),
            form: form.clone(),
            distinct,
            order: *order,
        };
        let mut nodes = vec![self.node(Kind::Array(array), name, span.clone())];
        nodes[0].ends_line = !self.json && lengths.len() > 1;

        // A named length is the same for every row, so it stands outside them all.
        let mut named = Vec::new();
        for (dimension, length) in lengths.iter().enumerate().rev() {
            if dimension + 1 < lengths.len() {
                self.check_countable(length, &nodes, span)?;
                let distinct = distinct_words && dimension + 2 == lengths.len();
                let repeat = Repeat {
                    count: length.expr.clone(),
                    body: nodes,
                    distinct,
                    graph: None,
                };
                nodes = vec![self.node(Kind::Repeat(repeat), name, span.clone())];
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

    /// In text, an array whose length is a range ends where its line does.
    pub(super) fn check_open_arrays_come_last(&self, line: &[Node]) -> Result<()> {
        for window in line.windows(3) {
            if let [length, node, _] = window
                && let Kind::Array(array) = &node.kind
                && !self.json
                && !self.is_written(length)
                && !matches!(array.form, Form::Word(_))
            {
                return error(
                    node.span.clone(),
                    "an array whose length is a range must end its line; or give it a length from an earlier number",
                );
            }
        }
        Ok(())
    }
}
