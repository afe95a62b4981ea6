//! Parses conditions, and gives each to the variable that is known last of those it mentions.

use super::lex::Token;
use super::{Parser, Result, error};
use crate::expr::{Expr, Operator, Var};
use crate::rules::{Condition, Origin, Relation, Total, Variable};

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
    /// `n*m <= 1e6`, `p[i] != i`, `sum n <= 2e5` or `sum a = n`.
    pub(super) fn condition(&mut self) -> Result<()> {
        let first = self.next;
        // An upper limit is kept line by line. Any other rule needs the sum of the whole column.
        let is_limit = matches!(
            self.ahead().find_map(relation),
            Some(Relation::AtMost | Relation::Less)
        );
        let summed = self.ahead().skip(1).find(|&it| it != Token::Symbol("("));
        let is_of_column = !is_limit
            && matches!(summed, Some(Token::Word(it)) if self.lookup_column(it).is_some());
        let is_sum = !is_of_column && self.lookup("sum").is_none() && self.eat(Token::Word("sum"));
        self.comparing = !is_sum;
        // In a condition on an array's items, `i` is the position in that array.
        let has_items = self.ahead().any(|token| token == Token::Symbol("["));
        self.depth += usize::from(has_items);
        let outer_scope = self.scope.clone();
        if is_sum {
            // A sum usually stands after the block whose numbers it adds up.
            (self.scope, self.summing) = ((0..self.variables.len()).collect(), true);
        }
        let left = self.expression()?;
        (self.scope, self.summing) = (outer_scope, false);
        let mut condition = self.comparison(first, left)?;
        self.depth -= usize::from(has_items);
        self.comparing = false;

        let span = self.since(first);
        let Some(last) = self.last_known(&condition.left, &condition.right) else {
            return error(span, "a condition must mention a number of the input");
        };
        let (depth, origin) = (self.variables[last].depth, self.variables[last].origin);
        if origin == Origin::Item {
            self.apply_to_each(&mut condition, last);
        }
        let (left, right) = (&condition.left, &condition.right);
        let is_limit = matches!(condition.relation, Relation::AtMost | Relation::Less);
        // Where an array can be named, its sum is its own. After its block, that of all the tests'.
        let is_own_sum = left.variables().iter().any(|&var| {
            matches!(self.variables[var].origin, Origin::Total { item, .. } if self.scope.contains(&item))
        });
        let has = |test: &dyn Fn(&Expr) -> bool| left.any(&test) || right.any(&test);
        if has(&|part| matches!(part, Expr::Item(var, _) if *var == last))
            || (is_sum && origin == Origin::Item)
        {
            let name = &self.variables[last].name;
            return error(
                span,
                format!(
                    "a condition on this array can speak of one item, such as `{name}[i]` or `{name}[1]`, or of `sum {name}`"
                ),
            );
        } else if matches!(
            origin,
            Origin::Total {
                kind: Total::Commonest,
                ..
            }
        ) && !(is_limit && *left == Expr::Variable(last))
        {
            return error(
                span,
                "`count each` takes an upper limit, as in `count each in a <= 2`",
            );
        } else if is_sum && !is_own_sum {
            if depth == 0 || right.mentions(last) || !is_limit {
                return error(
                    span,
                    "`sum` adds up an array or a column after its lines, or puts an upper limit on a number under `… times:`, as in `sum n <= 2e5`",
                );
            }
            condition.sum = Some(self.sum_depths.len());
            self.sum_depths.push(self.depth.min(depth - 1));
        } else if has(&|part| *part == Expr::Position) && (depth < self.depth || depth == 0) {
            return error(
                span,
                "a condition on `i` must also mention a number that is repeated with it",
            );
        }
        if is_limit && left.mentions(last) {
            for var in left.variables().into_iter().filter(|&var| var != last) {
                self.variables[var].shares_a_limit = true;
            }
        }
        self.follow_previous(&condition, last, span)?;
        self.variables[last].conditions.push(condition);
        if let Origin::Total {
            item,
            kind: Total::Count(_),
        } = origin
        {
            self.imply_room_for_counts(item);
        }
        Ok(())
    }

    /// An array's conditions are checked at each of its items. One on `a[1]` holds at all others.
    fn apply_to_each(&self, condition: &mut Condition, array: Var) {
        let sides = [&condition.left, &condition.right];
        let mut indices = sides.map(|it| it.indices_of(array)).concat();
        indices.dedup();
        let [index] = indices[..] else { return };
        let known = self.arrays.iter().find(|it| it.item == array);
        let (mut index, mut here) = (index.clone(), Expr::Position);
        if let Some(length) = known.and_then(|it| it.row_length.clone()) {
            index = index.map(&|it| (*it == Expr::Position).then_some(Expr::Row));
            let above = Expr::Row.plus(-1).with(Operator::Multiply, length);
            here = above.with(Operator::Add, here);
        }
        let is_own = |it: &Expr| matches!(it, Expr::Item(var, _) if *var == array);
        let [left, right] =
            sides.map(|it| it.map(&|it| is_own(it).then_some(Expr::Variable(array))));
        if index == here {
            (condition.left, condition.right) = (left, right);
        } else {
            let is_elsewhere = here.with(Operator::Compare(Relation::Unequal), index);
            let holds = left.with(Operator::Compare(condition.relation), right);
            condition.left = is_elsewhere.with(Operator::Max, holds);
            (condition.relation, condition.right) = (Relation::Unequal, Expr::Constant(0));
        }
    }

    /// A grid with one `A` and one `B` has at least two cells.
    fn imply_room_for_counts(&mut self, array: Var) {
        let is_count = |it: &&Variable| matches!(it.origin, Origin::Total { item, kind: Total::Count(_) } if item == array);
        let least = |count: &Variable| {
            let each = count
                .conditions
                .iter()
                .map(|it| match (&it.left, it.relation, &it.right) {
                    (
                        Expr::Variable(_),
                        Relation::Equal | Relation::AtLeast,
                        &Expr::Constant(least),
                    ) => least,
                    _ => 0,
                });
            each.max().unwrap_or(0)
        };
        let needed = self
            .variables
            .iter()
            .filter(is_count)
            .map(least)
            .fold(0, i128::saturating_add);
        if let Some(known) = self
            .arrays
            .iter()
            .chain(&self.columns)
            .find(|it| it.item == array)
        {
            self.imply(
                Expr::Constant(needed),
                Relation::AtMost,
                known.sizes[1].clone(),
            );
        }
    }

    /// The rest of a condition that began at token number `first`.
    pub(super) fn comparison(&mut self, first: usize, mut left: Expr) -> Result<Condition> {
        let is_of_letters = self.alphabet.is_some();
        let (mut relation, mut right) = self.relation_and_side()?;
        if self.peek() == Some(Token::Word("or")) {
            left = left.with(Operator::Compare(relation), right);
            while self.eat(Token::Word("or")) {
                let (other, (relation, right)) = (self.expression()?, self.relation_and_side()?);
                left = left.with(
                    Operator::Max,
                    other.with(Operator::Compare(relation), right),
                );
            }
            (relation, right) = (Relation::Unequal, Expr::Constant(0));
        }
        Ok(Condition {
            left,
            relation,
            right,
            sum: None,
            guessed: self.guess(),
            is_of_letters,
            rule: Some(self.text[self.since(first)].to_owned()),
        })
    }

    fn relation_and_side(&mut self) -> Result<(Relation, Expr)> {
        const LETTERS: &str = "compare a letter with one of its alphabet, as in `s[1] != \"0\"`";
        let Some(relation) = self.peek().and_then(relation) else {
            return error(self.here(), "expected a comparison, as in `n*m <= 1e6`");
        };
        self.next += 1;
        let (alphabet, span) = (self.alphabet.take(), self.here());
        let side = match (&alphabet, self.peek()) {
            (Some(letters), Some(Token::Quoted(letter))) => {
                self.next += 1;
                let position = letters.iter().position(|&it| [it] == letter.as_bytes());
                position.map(|it| Expr::Constant(it as i128))
            }
            _ => Some(self.expression()?).filter(|_| self.alphabet.take() == alphabet),
        };
        if self.peek().and_then(self::relation).is_some() {
            return error(
                self.here(),
                "compare two things at a time; write `1 <= n <= 100` as `n in 1..100`",
            );
        }
        side.map_or_else(|| error(span, LETTERS), |side| Ok((relation, side)))
    }

    /// A total is known as soon as its array is, whenever it was first mentioned.
    fn last_known(&self, left: &Expr, right: &Expr) -> Option<Var> {
        let variables = left.variables().into_iter().chain(right.variables());
        let variables =
            variables.filter(|&var| !matches!(self.variables[var].origin, Origin::Previous(_)));
        variables.max_by_key(|&var| match self.variables[var].origin {
            Origin::Total { item, .. } => (item, var),
            _ => (var, 0),
        })
    }

    /// Records that some rule can only be met if this holds.
    pub(super) fn imply(&mut self, left: Expr, relation: Relation, right: Expr) {
        if let Some(last) = self.last_known(&left, &right)
            && self.variables[last].origin != Origin::Item
            && !left.mentions_position()
            && !right.mentions_position()
        {
            self.variables[last].conditions.push(Condition {
                left,
                relation,
                right,
                sum: None,
                rule: None,
                guessed: false,
                is_of_letters: false,
            });
        }
    }
}
