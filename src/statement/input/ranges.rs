//! Finds each field's range among the comparisons.

use super::comparisons::Comparison;
use super::facts::Trait;
use super::layout::fields_of;
use super::rules::Rules;
use super::term::{Function, Term};

/// A field's range, and the comparisons that it says.
#[derive(Default)]
pub struct Range {
    pub low: Option<Term>,
    pub high: Option<Term>,
    pub said: Vec<Comparison>,
}

impl Rules<'_> {
    /// With `is_fixed`, the range is the same on every repeated line.
    pub fn range(&self, at: usize, is_fixed: bool) -> Range {
        let (field, mut range) = (&self.layout.fields[at], Range::default());
        let is_usable = |term: &Term| {
            let varies = |it: usize| {
                it == at
                    || is_fixed
                        && (self.layout.fields[it].length.is_some()
                            || self.layout.fields[it].scope == field.scope
                                && field.length.is_none())
            };
            let is_earlier_sum =
                matches!(term, Term::Call(Function::Sum, _)) && !term.fields().contains(&at);
            !(!is_earlier_sum && term.fields().into_iter().any(varies)
                || is_fixed && term.parts().contains(&&Term::Position))
        };
        for is_upper in [false, true] {
            let own = self
                .comparisons
                .iter()
                .filter(|it| it.last == at && "≤=".contains(it.relation) && !it.is_sum());
            let bounds = Vec::from_iter(own.filter_map(|it| {
                let (near, far) = if is_upper {
                    (&it.left, &it.right)
                } else {
                    (&it.right, &it.left)
                };
                let other = if *near == Term::Field(at) {
                    far
                } else {
                    Some(near).filter(|_| it.relation == '=' && *far == Term::Field(at))?
                };
                is_usable(other).then_some((it, other))
            }));
            if let Some((_, other)) = bounds.iter().find(|it| it.0.relation == '=') {
                range.said.extend(bounds.iter().map(|it| it.0.clone()));
                *(if is_upper {
                    &mut range.high
                } else {
                    &mut range.low
                }) = Some((*other).clone());
                continue;
            }
            let nearest = bounds.iter().map(|it| it.0.distance).min();
            let mut terms = Vec::new();
            for (comparison, other) in bounds
                .into_iter()
                .filter(|it| Some(it.0.distance) == nearest)
            {
                let gap = if self.is_real(at) { 0 } else { comparison.gap };
                terms.push(other.clone().plus(if is_upper { -gap } else { gap }));
                range.said.push(comparison.clone());
            }
            terms.dedup();
            let bound = match (&terms[..], is_upper) {
                ([], true) => {
                    (self.implied_upper(at, 3).or_else(|| self.most_lines(at))).filter(is_usable)
                }
                ([], false) => self.implied_lower(at, 3).map(Term::Integer),
                ([_], _) => terms.pop(),
                ([Term::Integer(a), Term::Integer(b)], _) => {
                    Some(Term::Integer(if is_upper { *a.min(b) } else { *a.max(b) }))
                }
                _ => Some(Term::Call(
                    if is_upper {
                        Function::Min
                    } else {
                        Function::Max
                    },
                    terms,
                )),
            };
            *(if is_upper {
                &mut range.high
            } else {
                &mut range.low
            }) = bound;
        }
        range
    }

    /// A number is at least the least value of one that it is not below.
    fn implied_lower(&self, at: usize, depth: usize) -> Option<i128> {
        let is_below = |it: &&Comparison| it.relation == '≤' && it.right == Term::Field(at);
        let below = self.comparisons.iter().filter(is_below).filter_map(|it| {
            let least = match &it.left {
                Term::Integer(least) => *least,
                Term::Field(other) => self.implied_lower(*other, depth.checked_sub(1)?)?,
                Term::Call(Function::Item, parts) => {
                    self.implied_lower(parts[0].fields()[0], depth.checked_sub(1)?)?
                }
                _ => return None,
            };
            Some(least + it.gap)
        });
        below.max().filter(|_| !self.is_real(at))
    }

    /// A number is at most a later one's bound, or that of a sum or a product that it is part of.
    fn implied_upper(&self, at: usize, depth: usize) -> Option<Term> {
        fn is_within(term: &Term, at: usize) -> bool {
            match term {
                Term::Binary('+' | '*', a, b) => is_within(a, at) || is_within(b, at),
                // `2k-1` is not below `k`.
                Term::Binary('-', a, b) if **b == Term::Integer(1) => {
                    matches!(&**a, Term::Binary('*', two, _) if **two == Term::Integer(2))
                        && is_within(a, at)
                }
                Term::Call(Function::Sum, inner) => is_within(&inner[0], at),
                other => *other == Term::Field(at),
            }
        }
        let mut above = self
            .comparisons
            .iter()
            .filter(|it| "≤=".contains(it.relation) && is_within(&it.left, at));
        let equal_to = self
            .comparisons
            .iter()
            .find(|it| it.relation == '=' && it.right == Term::Field(at));
        let of_equal = || self.largest(&equal_to?.left, at);
        above
            .find_map(|it| match it.right {
                Term::Field(later) if later > at => {
                    self.implied_upper(later, depth.checked_sub(1)?)
                }
                _ => {
                    let bound = self.largest(&it.right, at)?;
                    Some(bound.plus(-i128::from(
                        it.gap > 0 && it.right.fields().last() > Some(&at),
                    )))
                }
            })
            .or_else(of_equal)
    }

    /// The most that a term can be, in numbers that come before the field `at`.
    fn largest(&self, term: &Term, at: usize) -> Option<Term> {
        match term {
            Term::Position => self.layout.fields[at].length.clone(),
            _ if term.fields().iter().all(|&it| it < at)
                && !term.parts().contains(&&Term::Position) =>
            {
                Some(term.clone())
            }
            Term::Binary('-', a, b) if b.is_constant() => {
                Some(self.largest(a, at)?.with('-', *b.clone()))
            }
            Term::Binary('-', a, _) => self.largest(a, at),
            Term::Call(Function::Sum, inner) => {
                let &[Term::Field(list)] = &inner[..] else {
                    return None;
                };
                let length = self.largest(self.layout.fields[list].length.as_ref()?, at)?;
                Some(length.with('*', self.largest(&inner[0], at)?))
            }
            Term::Binary(operator @ ('+' | '*' | '^'), a, b) => {
                Some(self.largest(a, at)?.with(*operator, self.largest(b, at)?))
            }
            Term::Field(later) if *later > at => {
                let is_bound = |it: &&Comparison| {
                    it.left == *term && it.relation == '≤' && it.right.is_constant()
                };
                Some(self.comparisons.iter().find(is_bound)?.right.clone())
            }
            _ => None,
        }
    }

    /// Whether it is a factor of a positive product, as in `1≤n*m`.
    pub fn is_factor(&self, at: usize) -> bool {
        self.comparisons.iter().any(|it| {
            matches!((&it.left, &it.right), (Term::Integer(1..), Term::Binary('*', a, b))
                if [&**a, &**b].contains(&&Term::Field(at)))
        })
    }

    /// A count of lines is at most the limit on a sum over them.
    fn most_lines(&self, at: usize) -> Option<Term> {
        let mut repeats = self.layout.repeats().into_iter();
        let inner = fields_of(repeats.find(|it| *it.0 == Term::Field(at))?.1);
        let mut sums = self
            .comparisons
            .iter()
            .filter(|it| it.is_sum() && it.relation == '≤');
        let sum = sums.find(|it| inner.contains(&it.last) && it.right.is_constant())?;
        Some(sum.right.clone())
    }

    pub fn is_real(&self, at: usize) -> bool {
        let has_point = self.layout.fields[at]
            .seen
            .iter()
            .any(|it| it.contains('.'));
        !self.is_text(at) && (has_point || self.known[at].traits.contains(&Trait::Real))
    }

    /// Whether two columns are bounded by an earlier number, as vertices are.
    pub fn are_vertices(&self, [_, to]: [usize; 2]) -> bool {
        let high = self
            .range(to, true)
            .high
            .or(self.usual_range.clone().map(|it| it.1));
        high.is_some_and(|it| !it.is_constant())
    }
}
