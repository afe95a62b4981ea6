//! Looks up the names in a comparison, and gives it to the field that comes last of them.

use super::claims::Claim;
use super::facts::Trait;
use super::layout::Field;
use super::rules::Rules;
use super::term::{Function, Name, Term, is_running};

/// `left ≤ right`, or `=` or `≠`, with its names looked up. `∨` joins tuples that agree somewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Term,
    pub relation: char,
    pub right: Term,
    /// How many of the relations between the two are strict.
    pub gap: i128,
    /// How many relations lie between the two. Beyond 1, it follows from other comparisons.
    pub distance: usize,
    /// The field that comes last of those it mentions.
    pub last: usize,
    pub is_over_tests: bool,
}

impl Comparison {
    pub fn of(left: Term, relation: char, right: Term) -> Self {
        Self {
            last: [left.fields(), right.fields()]
                .concat()
                .into_iter()
                .max()
                .unwrap_or(0),
            left,
            relation,
            right,
            gap: 0,
            distance: 1,
            is_over_tests: false,
        }
    }

    /// Whether it is about the sum of `last`.
    pub fn is_sum(&self) -> bool {
        [&self.left, &self.right].iter().any(|it| {
            matches!(it, Term::Call(Function::Sum, _)) && it.fields().contains(&self.last)
        })
    }

    /// The positions of the item of `last` that it is about, if it is about one.
    pub fn own_item(&self) -> Option<&[Term]> {
        [&self.left, &self.right]
            .into_iter()
            .find_map(|it| match it {
                Term::Call(Function::Item, parts) if parts[0] == Term::Field(self.last) => {
                    Some(&parts[1..])
                }
                _ => None,
            })
    }
}

impl Rules<'_> {
    /// A name may mean several fields, and the comparison then holds for each.
    pub fn take_comparison(&mut self, unbound: Comparison, claim: &Claim) -> Option<()> {
        let sides = [&unbound.left, &unbound.right];
        let sides = sides.map(|it| self.with_lengths_and_items(&self.with_total_length(it)));
        if sides.iter().all(Term::is_constant) {
            return Some(());
        }
        let mut is_taken = false;
        for last in self.subjects_of(&sides, claim)? {
            match sides.each_ref().map(|it| self.bind_at(it, last)) {
                [Some(left), Some(right)] => {
                    let bound = Comparison::of(left, unbound.relation, right);
                    if bound.last != last || bound.left == bound.right {
                        continue;
                    }
                    self.push(Comparison {
                        left: bound.left,
                        right: bound.right,
                        last,
                        ..unbound.clone()
                    })?;
                }
                // "A string of length n", where n is not in the input.
                [Some(Term::Call(Function::Abs, _)), None] if unbound.relation == '=' => {
                    let name = sides[1]
                        .name()
                        .filter(|it| self.layout.matching(it).is_empty());
                    let Some(name) = name else { continue };
                    self.known[last].length_name = Some(name.clone());
                    self.known[last].traits.push(Trait::String);
                }
                _ => continue,
            }
            is_taken = true;
        }
        is_taken.then_some(())
    }

    /// Gives a length to those of the subjects that are strings with no bound on theirs.
    pub fn take_length(&mut self, subjects: &[Term], length: &Term, claim: &Claim) {
        let mut strings = match subjects == [Term::Name(Name::plain("@"))] {
            true => Vec::from_iter(0..self.known.len()),
            false => self.fields(subjects, claim, true).unwrap_or_default(),
        };
        strings.retain(|&it| self.lacks_length(it));
        for at in strings {
            let length = self.layout.bind(length, at, &self.layout.fields[at].scope);
            let length = length.filter(|it| *it != Term::Field(at));
            (self.comparisons).extend(length.map(|it| Comparison::of(Term::Field(at), '=', it)));
        }
    }

    /// A string with no bound has an earlier number as its length, if the samples show that with
    /// several lengths.
    pub fn take_seen_lengths(&mut self) {
        for at in 0..self.known.len() {
            let Field { lengths, seen, .. } = &self.layout.fields[at];
            if let Some(&[length]) = lengths.as_deref()
                && seen.iter().any(|it| it.len() != seen[0].len())
                && self.lacks_length(at)
            {
                (self.comparisons).push(Comparison::of(Term::Field(at), '=', Term::Field(length)));
            }
        }
    }

    fn lacks_length(&self, at: usize) -> bool {
        let is_string = self.is_text(at) && self.layout.fields[at].length.is_none();
        is_string && !self.is_letter(at) && self.range(at, false).high.is_none()
    }

    /// The fields that may come last in a comparison.
    fn subjects_of(&self, sides: &[Term; 2], claim: &Claim) -> Option<Vec<usize>> {
        let names = Vec::from_iter(sides.iter().flat_map(Term::names));
        // `a_i≤b_j` speaks of every pair of items.
        let each = sides
            .iter()
            .filter(|it| !matches!(it, Term::Call(Function::Sum, _)));
        let indices = each.flat_map(Term::names).flat_map(|it| it.indices.first());
        let mut indices = Vec::from_iter(indices.filter(|it| is_running(it)));
        indices.dedup();
        (indices.len() < 2).then_some(())?;

        let is_own = |name: &&Name| match names.iter().any(|it| it.is_topic()) {
            true => name.is_topic(),
            false => !self.layout.matching(name).is_empty(),
        };
        let own = Vec::from_iter(
            names
                .iter()
                .copied()
                .filter(is_own)
                .cloned()
                .map(Term::Name),
        );
        let mut parts = sides.iter().flat_map(Term::parts);
        let wants_text = parts.any(|it| matches!(it, Term::Call(Function::Abs, _)));
        let mut fields = Vec::from_iter(sides.iter().flat_map(Term::fields));
        if fields.is_empty() || !own.is_empty() {
            fields.extend(self.fields(&own, claim, wants_text)?);
        }
        fields.sort_unstable();
        fields.dedup();
        Some(fields)
    }

    /// The term with its names looked up, as they stand at that field.
    fn bind_at(&self, term: &Term, last: usize) -> Option<Term> {
        let (layout, field) = (&self.layout, &self.layout.fields[last]);
        let term = term.map(&|part| match part.name()? {
            name if name.is_topic() => Some(Term::Field(last)),
            name if *name == Name::plain("i") && layout.matching(name).is_empty() => {
                Some(Term::Position.plus(field.offset))
            }
            // Beside `x_2`, `m_i` is `m_2`.
            name if !name.indices.is_empty() && name.indices.iter().all(|it| is_running(it)) => {
                let same = Name {
                    base: name.base.clone(),
                    indices: field.name.indices.clone(),
                };
                let exists = layout.fields.iter().any(|it| it.name == same);
                (exists && !same.indices.is_empty()).then_some(Term::Name(same))
            }
            _ => None,
        });
        layout.bind(&term, last, &field.scope)
    }

    /// "The total length of the strings" is that of both strings of a test. That of the arrays is
    /// the sum of the number that is their length.
    fn with_total_length(&self, term: &Term) -> Term {
        let length = |name: &Name| Term::Call(Function::Abs, vec![Term::Name(name.clone())]);
        let is_string = |&at: &usize| self.is_text(at) && !self.is_letter(at);
        let strings = (0..self.known.len()).filter(is_string);
        let mut strings = Vec::from_iter(strings.map(|it| &self.layout.fields[it]));
        let last = strings.last().copied();
        strings.retain(|it| last.is_some_and(|last| last.scope == it.scope) && it.length.is_none());
        let lengths = Vec::from_iter(self.layout.fields.iter().flat_map(|it| &it.length));
        let summed = match (term, &strings[..], &lengths[..]) {
            (Term::Call(Function::Sum, of), [a, b], _) if *of == [Term::topic_length()] => {
                length(&a.name).with('+', length(&b.name))
            }
            (Term::Call(Function::Sum, of), _, [only]) if *of == [length(&Name::plain("§"))] => {
                (*only).clone()
            }
            _ => return term.clone(),
        };
        Term::Call(Function::Sum, vec![summed])
    }

    fn with_lengths_and_items(&self, term: &Term) -> Term {
        let term = term.map(&|part| {
            let name = part.name()?;
            let string = (self.known.iter()).position(|it| it.length_name.as_ref() == Some(name));
            let string = string.map(|at| Term::Name(self.layout.fields[at].name.clone()));
            (string.map(|it| Term::Call(Function::Abs, vec![it]))).or_else(|| self.item(name))
        });
        self.layout.in_own_names(&term)
    }

    /// A string is compared by its length, and `|x|≤9` is two comparisons.
    fn push(&mut self, mut comparison: Comparison) -> Option<()> {
        let Comparison {
            left,
            right,
            last,
            relation,
            ..
        } = &comparison;
        let own_length = Term::Call(Function::Abs, vec![Term::Field(*last)]);
        // An array's length is in the layout already.
        let is_array = self.layout.fields[*last].length.is_some();
        if is_array && *relation == '=' && [left, right].contains(&&own_length) {
            return Some(());
        }
        // The language cannot compare whole strings.
        let is_word =
            |it: &Term| matches!(*it, Term::Field(at) if self.is_text(at) && !self.is_letter(at));
        let compared = [left, right].map(|it| match it {
            Term::Call(Function::Tuple, parts) => &parts[..],
            other => std::slice::from_ref(other),
        });
        if *relation != '≤' && compared.into_iter().flatten().any(is_word) {
            return None;
        }
        let strings = self.take_lengths(&mut comparison);
        if strings.is_empty() && self.take_digits(&comparison).is_some() {
            return Some(());
        }
        for at in strings {
            self.known[at].traits.push(Trait::String);
        }
        if let Term::Call(Function::Abs, inner) = &comparison.left
            && comparison.relation == '≤'
            && *inner == [Term::Field(comparison.last)]
        {
            comparison.left = Term::Field(comparison.last);
            self.comparisons.push(Comparison {
                left: Term::Integer(0).with('-', comparison.right.clone()),
                right: comparison.left.clone(),
                ..comparison.clone()
            });
        }
        self.comparisons.push(comparison);
        Some(())
    }

    /// Puts each string in place of its length, and returns them.
    fn take_lengths(&self, comparison: &mut Comparison) -> Vec<usize> {
        let has_least = matches!(comparison.left, Term::Integer(1..));
        let is_string = |at: usize| {
            let name = &*self.layout.fields[at].name.base;
            self.is_text(at) || has_least && matches!(name, "S" | "T" | "s" | "t")
        };
        let string_in = |part: &Term| match part {
            Term::Call(Function::Abs, inner) => match inner[..] {
                [Term::Field(at)] if is_string(at) => Some(at),
                _ => None,
            },
            _ => None,
        };
        let mut strings = Vec::new();
        for side in [&mut comparison.left, &mut comparison.right] {
            strings.extend(side.parts().into_iter().filter_map(string_in));
            *side = side.map(&|it| string_in(it).map(Term::Field));
        }
        strings
    }

    /// Of letters, `0≤s_i≤1` is the alphabet.
    fn take_digits(&mut self, comparison: &Comparison) -> Option<()> {
        let (&Term::Field(at), &Term::Integer(high @ 0..=9)) =
            (&comparison.left, &comparison.right)
        else {
            return None;
        };
        (self.is_text(at) && self.known[at].length_name.is_none()).then_some(())?;
        let lower = self.comparisons.pop_if(|it| it.right == comparison.left);
        let low = match lower.map(|it| it.left) {
            Some(Term::Integer(low @ 0..=9)) => low,
            _ => 0,
        };
        let digits = (low..=high).map(|it| it.to_string());
        self.known[at].members.extend(digits);
        Some(())
    }
}
