//! Writes conditions, sums and counts, and the terms in them.

use super::{UNSAYABLE, Writer};
use crate::input::briefly;
use crate::statement::input::comparisons::Comparison;
use crate::statement::input::facts::Trait;
use crate::statement::input::members::{DISTINCT, EACH};
use crate::statement::input::ranges::Range;
use crate::statement::input::rules::Previous;
use crate::statement::input::term::{Function, Term};

impl Writer<'_> {
    /// The comparisons that end at a field and that its range does not say.
    pub(super) fn conditions(&self, at: usize, range: &Range) -> Vec<String> {
        let is_left = |it: &&Comparison| {
            it.last == at
                && it.distance == 1
                && !it.is_sum()
                && !range.said.contains(it)
                && !is_on_grid(it)
        };
        let mut conditions = Vec::from_iter(
            self.rules
                .comparisons
                .iter()
                .filter(is_left)
                .map(|it| self.comparison(it)),
        );
        let this = self.term(&Term::Field(at), Some(at));
        for (kind, remainder) in [(Trait::Even, 0), (Trait::Odd, 1)] {
            let this = if self.is_string(at) {
                self.length_name(at).unwrap_or_default()
            } else {
                this.clone()
            };
            conditions.extend(
                self.has(at, kind)
                    .then(|| format!("{this} % 2 = {remainder}")),
            );
        }
        conditions.extend(self.rules.known[at].previous.iter().map(|it| {
            let &Previous {
                earlier,
                relation,
                later,
            } = it;
            let relation = match relation {
                '<' => ">",
                '≤' => ">=",
                _ => "!=",
            };
            let later = match self.is_string(later) {
                true => format!("{}[i]", self.names[later]),
                false => self.term(&Term::Field(later), Some(later)),
            };
            format!("{later} {relation} previous {}", self.names[earlier])
        }));
        conditions.dedup();
        conditions
    }

    fn comparison(&self, comparison: &Comparison) -> String {
        let Comparison {
            left, right, last, ..
        } = comparison;
        if let (
            Term::Call(Function::Tuple, these),
            Term::Call(Function::Tuple, those),
            relation @ ('≠' | '∨'),
        ) = (left, right, comparison.relation)
        {
            let relation = if relation == '≠' { "!=" } else { "=" };
            let each = these.iter().zip(those).map(|(a, b)| {
                format!(
                    "{} {relation} {}",
                    self.term(a, Some(*last)),
                    self.term(b, Some(*last))
                )
            });
            return Vec::from_iter(each).join(" or ");
        }
        // A sum stands on the left.
        let is_turned = matches!(right, Term::Call(Function::Sum, _)) && comparison.is_sum()
            || left.is_constant();
        let relation = match (comparison.relation, comparison.gap > 0, is_turned) {
            ('=', ..) => "=",
            ('≠', ..) => "!=",
            (_, true, false) => "<",
            (_, false, false) => "<=",
            (_, true, true) => ">",
            (_, false, true) => ">=",
        };
        let sides = if is_turned {
            [right, left]
        } else {
            [left, right]
        };
        let is_letter = match sides[0] {
            Term::Call(Function::Item, parts) => self.rules.is_text(parts[0].fields()[0]),
            _ => false,
        };
        let [left, mut right] = sides.map(|it| self.term(it, Some(*last)));
        if is_letter && matches!(sides[1], Term::Integer(_)) {
            right = format!("\"{right}\"");
        }
        match comparison.own_item() {
            Some([line]) if self.is_column(*last) => {
                format!(
                    "i != {} or {left} {relation} {right}",
                    self.term(line, None)
                )
            }
            _ => format!("{left} {relation} {right}"),
        }
    }

    fn is_column(&self, at: usize) -> bool {
        self.field(at).length.is_none() && !self.is_string(at)
    }

    /// The number that a square matrix has on its diagonal, whatever its bounds.
    pub(super) fn diagonal(&self, at: usize) -> Option<&Comparison> {
        self.rules.comparisons.iter().find(|it| {
            (it.last, it.relation) == (at, '=')
                && it.own_item() == Some(&[Term::Position, Term::Position])
                && !self.rules.is_text(at)
        })
    }

    fn number_of_values(&self, at: usize) -> String {
        let Range { low, high, .. } = self.rules.range(at, true);
        match (self.rules.known[at].members.len(), low, high) {
            (0, Some(Term::Integer(low)), Some(high)) if !self.rules.is_text(at) => {
                self.term(&high.plus(1 - low), None)
            }
            (0, ..) => UNSAYABLE.to_owned(),
            (members, ..) => members.to_string(),
        }
    }

    /// The rules on a field's sum, its counts and the cells of its grid. `depth` is that of the line just written.
    pub(super) fn totals_of(&mut self, at: usize, depth: usize) {
        let indent = "  ".repeat(depth);
        for cell in self
            .rules
            .comparisons
            .iter()
            .filter(|it| it.last == at && is_on_grid(it))
        {
            if self.diagonal(at) != Some(cell) {
                self.lines
                    .push(format!("{indent}{}", self.comparison(cell)));
            }
        }
        if self.has(at, Trait::Covering) && !self.has(at, Trait::Letters) {
            let (name, values) = (&self.names[at], self.number_of_values(at));
            (self.lines).push(format!("{indent}count {DISTINCT} in {name} = {values}"));
        }
        for (member, relation, times) in &self.rules.known[at].counts {
            let member = if self.rules.is_text(at) && ![DISTINCT, EACH].contains(&&**member) {
                format!("\"{member}\"")
            } else {
                member.clone()
            };
            let relation = match relation {
                '≥' => ">=",
                '≤' => "<=",
                _ => "=",
            };
            self.lines.push(format!(
                "{indent}count {member} in {} {relation} {}",
                self.names[at],
                self.term(times, None)
            ));
            self.lines.dedup();
        }
        for sum in self
            .rules
            .comparisons
            .iter()
            .filter(|it| it.last == at && it.distance == 1 && it.is_sum())
        {
            let (text, is_list) = (
                self.comparison(sum),
                self.field(at).length.is_some() || self.field(at).scope.len() > depth,
            );
            if is_list && (!sum.is_over_tests || !sum.right.is_constant()) {
                self.lines.push(format!("{indent}{text}"));
            } else if !self.totals.contains(&text) {
                self.totals.push(text);
            }
        }
    }

    /// Where `of_item` is given, an array stands for its item at the same position.
    pub(super) fn term(&self, term: &Term, of_item: Option<usize>) -> String {
        let inner = |it: &Term, is_tight: bool| match it {
            Term::Binary(operator, ..) if is_tight || "+-".contains(*operator) => {
                format!("({})", self.term(it, of_item))
            }
            _ => self.term(it, of_item),
        };
        let list = |terms: &[Term]| {
            Vec::from_iter(terms.iter().map(|it| self.term(it, of_item))).join(", ")
        };
        match term {
            Term::Integer(value) => briefly(*value),
            Term::Position => "i".to_owned(),
            Term::Field(at) if self.is_string(*at) => match self.range(*at, false) {
                (low, high) if low == high => low,
                _ => self.length_name(*at).unwrap_or_default(),
            },
            Term::Field(at) if self.field(*at).length.is_some() && of_item.is_some() => {
                format!("{}[i]", self.names[*at])
            }
            Term::Field(at) => self.names[*at].clone(),
            Term::Binary('-', zero, b) if **zero == Term::Integer(0) => {
                format!("-{}", inner(b, false))
            }
            Term::Binary(operator @ ('+' | '-'), a, b) => {
                format!("{}{operator}{}", self.term(a, of_item), inner(b, false))
            }
            Term::Binary(operator, a, b) => format!(
                "{}{operator}{}",
                inner(a, *operator == '^'),
                inner(b, *operator != '*')
            ),
            Term::Call(Function::Sum, inner) => format!("sum {}", self.term(&inner[0], None)),
            Term::Call(Function::Min, terms) => format!("min({})", list(terms)),
            Term::Call(Function::Max, terms) => format!("max({})", list(terms)),
            Term::Call(Function::Gcd, terms) => format!("gcd({})", list(terms)),
            Term::Call(Function::Item, parts) => {
                let at = parts[0].fields()[0];
                let is_own_line = self.is_column(at) && of_item == Some(at);
                let indices = parts[1..].iter().filter(|_| !is_own_line);
                let indices = indices.map(|it| format!("[{}]", self.term(it, of_item)));
                self.names[at].clone() + &String::from_iter(indices)
            }
            Term::Quoted(text) if text.contains('"') => format!("'{text}'"),
            Term::Quoted(text) => format!("\"{text}\""),
            Term::Call(Function::Abs, terms) => format!("abs({})", list(terms)),
            _ => UNSAYABLE.to_owned(),
        }
    }
}

/// A condition on one cell has a line of its own, after the whole grid.
fn is_on_grid(comparison: &Comparison) -> bool {
    comparison.own_item().is_some_and(|it| it.len() == 2)
}
