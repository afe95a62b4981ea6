//! Parses what an expression says of an array: `a[i]`, `sum a` and `count "A" in grid`.

use super::lex::Token;
use super::{Parser, Result, error};
use crate::expr::{Expr, Operator, Var};
use crate::rules::{Bounds, Form, Origin, Set, Total, extremes};

/// What the parser remembers of an array, for later lines that mention it.
#[derive(Clone)]
pub struct KnownArray {
    pub item: Var,
    pub form: Form,
    pub is_flat: bool,
    /// If it is a grid whose rows are all as long.
    pub row_length: Option<Expr>,
    pub distinct: bool,
    /// The fewest items that it can have, and the most.
    pub sizes: [Expr; 2],
}

impl Parser<'_> {
    pub(super) fn lookup_array(&self, name: &str) -> Option<KnownArray> {
        self.find_among(&self.arrays, name)
    }

    pub(super) fn lookup_column(&self, name: &str) -> Option<KnownArray> {
        self.find_among(&self.columns, name)
    }

    fn find_among(&self, arrays: &[KnownArray], name: &str) -> Option<KnownArray> {
        let is_named = |it: &&KnownArray| {
            self.variables[it.item].name == name && self.scope.contains(&it.item)
        };
        arrays.iter().rfind(is_named).cloned()
    }

    fn named_array(&mut self) -> Result<KnownArray> {
        let array = match self.peek() {
            Some(Token::Word(name)) => self.lookup_array(name).or_else(|| self.lookup_column(name)),
            _ => None,
        };
        let Some(array) = array else {
            return error(
                self.here(),
                "expected the name of an earlier array, grid or column of repeated lines, such as `a[n]` or `grid[n][m]`",
            );
        };
        self.next += 1;
        Ok(array)
    }

    fn array_of_integers(&mut self) -> Result<KnownArray> {
        let (span, array) = (self.here(), self.named_array()?);
        let is_numeric = matches!(array.form, Form::Numbers | Form::BinaryTree);
        if !is_numeric || !self.variables[array.item].bounds.are_integers() {
            return error(span, "only integers of at most 64 bits can be used here");
        }
        Ok(array)
    }

    /// `a[i]` or `grid[r][c]`, where the first item is `a[1]`. A single letter needs no index.
    pub(super) fn indexed(&mut self) -> Result<Expr> {
        let (first, span) = (self.next, self.here());
        let mut array = self.named_array()?;
        if !self.note_alphabet(&array.form) {
            self.next = first;
            array = self.array_of_integers()?;
        }
        let is_letter = self.alphabet.is_some() && array.sizes[1] == Expr::Constant(1);
        let index = match array.row_length {
            _ if is_letter && self.peek() != Some(Token::Symbol("[")) => Expr::Constant(1),
            _ if array.is_flat => self.index()?,
            Some(length) => {
                let above = self.index()?.plus(-1).with(Operator::Multiply, length);
                above.with(Operator::Add, self.index()?)
            }
            None => {
                return error(
                    span,
                    "only a grid whose rows are all as long can be indexed",
                );
            }
        };
        self.variables[array.item].is_indexed = true;
        Ok(Expr::Item(array.item, Box::new(index)))
    }

    fn index(&mut self) -> Result<Expr> {
        self.expect(
            Token::Symbol("["),
            "expected an index, as in `a[i]` or `grid[r][c]`; or write `sum a`",
        )?;
        let alphabet = self.alphabet.take();
        let index = self.expression()?;
        self.alphabet = alphabet;
        self.expect(Token::Symbol("]"), "expected `]`")?;
        Ok(index)
    }

    /// Whether these are letters in a condition, the only place where they can stand.
    pub(super) fn note_alphabet(&mut self, form: &Form) -> bool {
        match form {
            Form::Word(letters) | Form::Chars(letters) if self.comparing => {
                self.alphabet = Some(letters.clone());
                true
            }
            _ => false,
        }
    }

    /// What follows `sum`: `a` or `(a)`.
    pub(super) fn sum(&mut self) -> Result<Expr> {
        let is_enclosed = self.eat(Token::Symbol("("));
        let array = self.array_of_integers()?;
        if is_enclosed {
            self.expect(Token::Symbol(")"), "expected `)`")?;
        }
        let Bounds { low, high, .. } = self.bounds_of_all(&array);
        let [low, high] = [(low, Operator::Min), (high, Operator::Max)].map(|(each, extreme)| {
            let [fewest, most] = array.sizes.clone();
            let times = |size: Expr| size.with(Operator::Multiply, each.clone());
            times(fewest).with(extreme, times(most))
        });
        // Distinct items lie 0, 1, 2 … away from their bound.
        let [size, _] = array.sizes.clone();
        let spread = (size.clone().with(Operator::Multiply, size.plus(-1)))
            .with(Operator::Divide, Expr::Constant(2))
            .with(
                Operator::Multiply,
                Expr::Constant((array.distinct && array.is_flat).into()),
            );
        let bounds = Bounds::integers(
            low.with(Operator::Add, spread.clone()),
            high.with(Operator::Subtract, spread),
        );
        Ok(self.total(array.item, Total::Sum, bounds))
    }

    /// Those that hold at every position.
    fn bounds_of_all(&self, array: &KnownArray) -> Bounds {
        let mut bounds = self.variables[array.item].bounds.clone();
        if bounds.vary_with_position() {
            bounds.low = Expr::Constant(extremes(&self.variables, &bounds.low).0);
            bounds.high = Expr::Constant(extremes(&self.variables, &bounds.high).1);
        }
        bounds
    }

    /// What follows `count`: `"A" in grid`, `0 in a`, `distinct in a` or `each in a`.
    pub(super) fn count(&mut self) -> Result<Expr> {
        let (span, word) = (self.here(), self.peek());
        let number = match word {
            Some(Token::Quoted(_) | Token::Word(_)) => {
                self.next += 1;
                None
            }
            _ => Some(self.constant()?),
        };
        self.expect(
            Token::Word("in"),
            "expected `in`, as in `count \"A\" in grid = 1`",
        )?;
        let array = self.named_array()?;
        if let Some(Token::Word(word)) = word {
            return Ok(self.count_of_values(&array, word == "distinct"));
        }
        let bounds = &self.variables[array.item].bounds;
        let position = |found: Option<usize>| found.map(|position| position as i128);
        let word = match word {
            Some(Token::Quoted(word)) => word.to_owned(),
            _ => number.map(|it| it.to_string()).unwrap_or_default(),
        };
        let counted = match (&array.form, &bounds.set) {
            (Form::Word(letters) | Form::Chars(letters), _) => {
                position(letters.iter().position(|&it| [it] == word.as_bytes()))
            }
            (_, Some(Set::Words(words))) => position(
                words
                    .iter()
                    .position(|it| *it == word || *it == self.written(&word)),
            ),
            _ if bounds.are_integers() => number,
            _ => None,
        };
        let (low, high) = self.variables[array.item].extremes;
        let Some(counted) = counted.filter(|it| (low..=high).contains(it)) else {
            return error(
                span,
                "count one letter, word or integer that the array can hold",
            );
        };
        let [_, most] = array.sizes;
        Ok(self.total(
            array.item,
            Total::Count(counted),
            Bounds::integers(Expr::Constant(0), most),
        ))
    }

    fn count_of_values(&mut self, array: &KnownArray, is_of_distinct: bool) -> Expr {
        let ([fewest, most], width) = (array.sizes.clone(), self.bounds_of_all(array).width());
        let (kind, low, high) = if is_of_distinct {
            let low = fewest.with(Operator::Min, Expr::Constant(1));
            (Total::Distinct, low, most.with(Operator::Min, width))
        } else {
            let rounded_up = fewest.plus(-1).with(Operator::Add, width.clone());
            (
                Total::Commonest,
                rounded_up.with(Operator::Divide, width),
                most,
            )
        };
        self.total(array.item, kind, Bounds::integers(low, high))
    }

    fn total(&mut self, item: Var, kind: Total, bounds: Bounds) -> Expr {
        let origin = Origin::Total { item, kind };
        let known = self.variables.iter().position(|it| it.origin == origin);
        Expr::Variable(known.unwrap_or_else(|| {
            let total = self.add_variable("", bounds, origin);
            self.variables[total].depth = self.variables[item].depth - 1;
            total
        }))
    }
}
