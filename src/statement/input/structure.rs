//! Takes what a page says of a tree or a permutation without naming the values that make it.

use super::claims::{Claim, Place};
use super::comparisons::Comparison;
use super::facts::{Fact, Trait};
use super::layout::Part;
use super::only;
use super::rules::Rules;
use super::term::Term;
use crate::statement::regex;

impl Rules<'_> {
    /// The `n-1` edges of a tree join the vertices 1 to `n`, also where the page does not say so.
    pub fn number_vertices(&mut self) {
        let Some((ends, count)) = self.edges().filter(|it| it.1.is_one_less()) else {
            return;
        };
        let is_tree = self.graph.contains(&Trait::Tree) || self.graph.contains(&Trait::Connected);
        if is_tree && self.usual_range.is_none() && self.range(ends[1], true).high.is_none() {
            let mut seen = ends.iter().flat_map(|&it| &self.layout.fields[it].seen);
            let first = i128::from(seen.all(|it| it != "0"));
            let last = count.clone().plus(first);
            for end in ends {
                self.bound(end, Term::Integer(first), last.clone());
            }
        }
    }

    /// Bounds the values that have no bound, if the page or the samples show that they count from 1.
    pub fn take_indices(&mut self, subjects: &[Term], count: &Term, claim: &Claim) {
        let declared = self.declared_in(claim);
        let mut fields = declared.clone();
        match self.fields(subjects, claim, false) {
            Some(named) => fields.retain(|it| named.contains(it)),
            None if subjects.is_empty() && fields.len() <= 2 => {}
            None => return,
        }
        let seen = |at: usize| {
            self.layout.fields[at]
                .seen
                .iter()
                .map(|it| it.parse::<u64>().unwrap_or(0))
        };
        let is_from_one = regex!(r"(numbered|indexed) [a-z ]*\$1\b").is_match(&self.page.words);
        let bounds = fields.iter().filter_map(|&at| {
            let count = self.layout.bind(count, at, &self.layout.fields[at].scope)?;
            let last = seen(*count.fields().first()?).max()?;
            let reaches_count = declared.iter().any(|&it| seen(it).any(|it| it == last));
            let is_open = self.range(at, false).high.is_none()
                && !self.layout.is_size(at)
                && self.usual_range.is_none();
            (is_open && seen(at).all(|it| it > 0) && (is_from_one || reaches_count))
                .then_some((at, count))
        });
        for (at, count) in Vec::from_iter(bounds) {
            self.bound(at, Term::Integer(1), count);
        }
    }

    pub fn bound(&mut self, at: usize, low: Term, high: Term) {
        self.comparisons.extend([
            Comparison::of(low, '≤', Term::Field(at)),
            Comparison::of(Term::Field(at), '≤', high),
        ]);
    }

    /// "The permutation" and "the tree" are promises too, wherever they stand.
    pub fn take_structure(&mut self, claim: &Claim, is_used: bool) -> bool {
        let declared = self.declared_in(claim);
        let mut arrays = Vec::from_iter((0..self.known.len()).filter(|&it| {
            self.is_list(it) && !self.is_text(it) && self.layout.fields[it].length.is_some()
        }));
        if claim.place != Place::Legend {
            arrays.retain(|it| declared.contains(it));
        }
        // The language cannot say that each edge of a tree points away from the root.
        let points_down = regex!(r"\b(directed|one-way|parent|child)\b").is_match(&claim.sentence)
            && self.page.words.contains("root");
        let edges = self.edges();
        if points_down && edges.is_some_and(|it| it.1.is_one_less() && declared.contains(&it.0[0]))
        {
            return false;
        }
        let is_edge_list = edges.is_some();
        if regex!(r"(?i)\bpermutations?\b|exactly once").is_match(&claim.sentence)
            && (claim.place == Place::Legend || claim.is_casual)
        {
            let is_permutation = |&at: &usize| {
                let (field, high) = (&self.layout.fields[at], self.range(at, false).high);
                let is_full = |it: Term| [it.clone().plus(1), it].map(Some).contains(&field.length);
                !field.is_no_permutation && high.is_none_or(|it| it.is_constant() || is_full(it))
            };
            let permutations = Vec::from_iter(arrays.iter().copied().filter(is_permutation));
            for at in permutations.into_iter().filter(|_| is_used) {
                self.known[at].traits.push(Trait::Permutation);
            }
            return is_used;
        }
        let has_parents = self
            .comparisons
            .iter()
            .any(|it| it.right.parts().contains(&&Term::Position));
        let says_tree = claim
            .facts
            .iter()
            .any(|it| matches!(it, Fact::Trait(_, Trait::Tree)))
            || claim.sentence.contains("tree") && self.has_lines_of_parents();
        let has_lists = (0..self.known.len()).any(|it| self.is_list(it));
        let names_parents = has_lists && regex!("parent|ancestor").is_match(&self.page.words);
        !says_tree
            || is_edge_list
            || has_parents
            || names_parents && is_used && self.take_parents().is_some()
            || claim.place == Place::Legend
                && !(has_lists && self.page.words.contains("parent") || self.has_lines_of_parents())
    }

    /// Whether there are `n-1` lines that start with a number up to `n`.
    fn has_lines_of_parents(&self) -> bool {
        self.layout.repeats().into_iter().any(|(count, line)| {
            let is_vertex = |at| self.range(at, false).high == Some(count.clone().plus(1));
            count.is_one_less() && matches!(*line, [Part::Field(at), ..] if is_vertex(at))
        })
    }

    /// The only array that has one item less than the bound of its items.
    fn take_parents(&mut self) -> Option<()> {
        let are_parents = |&at: &usize| {
            let (range, length) = (self.range(at, false), &self.layout.fields[at].length);
            let length = length.clone().filter(Term::is_one_less);
            range.low == Some(Term::Integer(1))
                && length.is_some_and(|it| Some(it.plus(1)) == range.high)
        };
        let at = only((0..self.known.len()).filter(are_parents))?;
        self.known[at].traits.push(Trait::Parents);
        Some(())
    }
}
