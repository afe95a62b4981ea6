//! Finds the fields that a sentence is about.

use std::collections::BTreeSet;

use super::claims::{Claim, Place};
use super::facts::Trait;
use super::layout::{Field, Part, fields_of};
use super::rules::Rules;
use super::term::{Function, Name, Term, is_running};
use crate::statement::regex;

impl Rules<'_> {
    pub fn declared_in(&self, claim: &Claim) -> Vec<usize> {
        let is_declared = |&at: &usize| {
            self.layout.fields[at]
                .sentence
                .is_some_and(|it| claim.place == Place::Input(it))
        };
        Vec::from_iter((0..self.known.len()).filter(is_declared))
    }

    /// The fields that some subjects mean. `wants_text` tells what `@` is likely to be.
    pub fn fields(&self, subjects: &[Term], claim: &Claim, wants_text: bool) -> Option<Vec<usize>> {
        let (mut fields, declared) = (BTreeSet::new(), self.declared_in(claim));
        let is_list = subjects.iter().any(|it| it.parts().contains(&&Term::Dots));
        let subjects = Vec::from_iter(subjects.iter().map(|it| self.layout.in_own_names(it)));
        let other_kinds = self.fields_of_other_kinds(claim)?;
        for name in subjects.iter().flat_map(Term::names) {
            let mut matching = match self.layout.matching(name) {
                _ if name.is_topic() && !name.indices.is_empty() => Vec::new(),
                _ if name.base == "@" => self.topic(claim, wants_text),
                _ if name.base == "§" => Vec::from_iter(self.described_list(claim, wants_text)),
                none if none.is_empty() && is_list => {
                    self.layout.matching(&Name::plain(&name.base))
                }
                matching => matching,
            };
            matching.retain(|it| !other_kinds.contains(it));
            let is_text = |it: &usize| wants_text && self.is_text(*it);
            for is_likelier in [&is_text as &dyn Fn(&usize) -> bool, &|it| {
                declared.contains(it)
            }] {
                if matching.iter().any(is_likelier) {
                    matching.retain(is_likelier);
                }
            }
            fields.extend(Some(matching).filter(|it| !it.is_empty())?);
        }
        Some(Vec::from_iter(fields)).filter(|it| !it.is_empty())
    }

    /// Those that a claim on some kinds of line is not about. `None` if there are no such kinds.
    fn fields_of_other_kinds(&self, claim: &Claim) -> Option<Vec<usize>> {
        let kinds = self.layout.kinds();
        if claim.kinds.is_empty() {
            return Some(Vec::new());
        }
        let is_of_a_field = |it: &Name| !self.layout.matching(it).is_empty();
        (!claim.kind_column.as_ref().is_some_and(is_of_a_field)).then_some(())?;
        let (own, others): (Vec<_>, Vec<_>) =
            kinds.iter().partition(|it| claim.kinds.contains(&it.0));
        let fields = others.into_iter().flat_map(|it| fields_of(&it.1));
        (!own.is_empty()).then(|| fields.collect())
    }

    /// Those that the sentence before it introduces.
    pub fn declared_before(&self, claim: &Claim) -> Vec<usize> {
        let is_before = |at: &usize| {
            let next = self.layout.fields[*at].sentence.map(|it| it + 1);
            next.map(Place::Input) == Some(claim.place)
        };
        Vec::from_iter((0..self.known.len()).filter(is_before))
    }

    /// The list, grid or string that was just described, or else the only one.
    pub fn described_list(&self, claim: &Claim, wants_text: bool) -> Option<usize> {
        let suits = |&at: &usize| match wants_text {
            true => self.is_text(at),
            false => self.is_list(at) || self.layout.fields[at].length.is_some(),
        };
        let all = Vec::from_iter((0..self.known.len()).filter(suits));
        let near = [self.declared_in(claim), self.declared_before(claim), all];
        near.into_iter().find_map(|it| match it[..] {
            [only] => Some(only).filter(suits),
            _ => None,
        })
    }

    /// What a sentence is about: what it introduces, or names first, or what was last introduced.
    fn topic(&self, claim: &Claim, wants_text: bool) -> Vec<usize> {
        let suits = |&at: &usize| {
            self.is_text(at) == wants_text || !wants_text && self.layout.fields[at].length.is_some()
        };
        let mut declared = self.declared_in(claim);
        declared.retain(suits);
        if declared
            .iter()
            .any(|&it| self.layout.fields[it].length.is_some())
        {
            declared.retain(|&it| self.layout.fields[it].length.is_some());
        }
        let mut named = Vec::from_iter(
            claim
                .subjects
                .iter()
                .flat_map(Term::names)
                .flat_map(|it| self.layout.matching(it)),
        );
        named.retain(|it| {
            claim.place == Place::Constraints && claim.sentence.contains(" string")
                || suits(it)
                || self.known[*it].traits.contains(&Trait::String)
        });
        let is_earlier = |&at: &usize| match (claim.place, self.layout.fields[at].sentence) {
            (Place::Input(now), Some(then)) => then <= now,
            _ => true,
        };
        let earlier = Vec::from_iter(
            (0..self.known.len())
                .filter(is_earlier)
                .filter(|it| suits(it) || !wants_text && self.is_list(*it)),
        );
        // A line that is described later may be of the same letters.
        let lacking = earlier
            .iter()
            .copied()
            .filter(|&it| wants_text && self.known[it].members.is_empty());
        let sentence_of = |at: &usize| self.layout.fields[*at].sentence;
        let each_string = regex!(
            r"(?i)\blengths? of (each|both|all|any|every) |\btheir lengths?\b|^all (the )?(lines|strings|words)|\b(each|both) (string|word)s? consists?\b"
        );
        let is_of_each = wants_text && each_string.is_match(&claim.sentence);
        let is_plural =
            regex!(r"^(Both|They|These|Each of (them|these))\b").is_match(&claim.sentence);
        let latest = earlier.iter().copied().filter(|it| {
            let is_beside = is_plural && earlier.last().map(sentence_of) == Some(sentence_of(it));
            is_beside || is_of_each || earlier.last() == Some(it)
        });
        let last = Vec::from_iter(BTreeSet::from_iter(lacking.chain(latest)));
        [declared, named, last]
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// Whether it has several values in one test: it is one array, or one column of repeated lines.
    pub fn is_list(&self, at: usize) -> bool {
        let Field {
            length,
            scope,
            name,
            ..
        } = &self.layout.fields[at];
        let tests = usize::from(self.has_tests());
        scope.len().saturating_sub(tests) + usize::from(length.is_some()) == 1
            && name.indices.iter().filter(|it| is_running(it)).count() < 2
    }

    /// Whether the input is a count, and then blocks that start with a number and hold a list.
    fn has_tests(&self) -> bool {
        let [Part::Field(_), Part::Repeat(_, body)] = &self.layout.parts[..] else {
            return false;
        };
        let is_list = |part: &Part| match part {
            Part::Field(at) => self.layout.fields[*at].length.is_some(),
            other => matches!(other, Part::Repeat(..)),
        };
        !is_list(&body[0]) && body.iter().any(is_list)
    }

    pub fn is_text(&self, at: usize) -> bool {
        let (field, known) = (&self.layout.fields[at], &self.known[at]);
        let is_number = |token: &String| regex!(r"^-?(0|[1-9]\d*)(\.\d+)?$").is_match(token);
        field.is_text
            || field.is_joined == Some(true)
            || known.traits.contains(&Trait::String)
            || !field.seen.iter().all(is_number)
            || field.seen.is_empty() && known.members.iter().any(|it| !is_number(it))
    }

    /// `a_1`, `s_{r,c}` or `a_{i,i}` as an item of its list.
    pub fn item(&self, name: &Name) -> Option<Term> {
        let named = match name.is_topic() && !name.indices.is_empty() {
            true => Vec::from_iter((0..self.known.len()).filter(|&it| self.is_text(it))),
            false => self.layout.matching(&Name::plain(&name.base)),
        };
        let [at] = named[..] else { return None };
        let field = &self.layout.fields[at];
        let running = field
            .name
            .indices
            .iter()
            .filter(|it| is_running(it))
            .count();
        // A field with no name has no subscripts.
        let is_row = self
            .layout
            .repeats()
            .iter()
            .any(|it| it.1 == [Part::Field(at)]);
        let lines = usize::from(name.is_topic() && is_row);
        let is_word = self.is_text(at) && field.length.is_none() && !self.is_letter(at);
        let dimensions = running.max(lines + field.length.iter().count()) + usize::from(is_word);
        let is_diagonal = name.indices == ["i", "i"];
        let indices = match &name.indices[..] {
            all if all.len() != dimensions => return None,
            _ if !is_diagonal && !self.layout.matching(name).is_empty() => return None,
            all if !is_diagonal && all.iter().all(|it| self.layout.is_free_letter(it)) => {
                return None;
            }
            // It is said of each row.
            [row, rest @ ..] if row == "i" && !is_diagonal => rest,
            all => all,
        };
        let starts_at_zero = self
            .page
            .words
            .contains(&format!("{}[0]", name.base.to_lowercase()));
        let offset = if is_word {
            -i128::from(starts_at_zero)
        } else {
            field.offset
        };
        let mut arguments = vec![Term::Field(at)];
        for index in indices {
            arguments.push(match &**index {
                _ if is_diagonal => Term::Position,
                "last" => (field.length.clone()).unwrap_or(Term::Field(at)),
                _ => Term::parse(index)?.plus(-offset),
            });
        }
        (arguments.len() > 1).then_some(Term::Call(Function::Item, arguments))
    }

    /// Whether it is one letter, or an array of them, and no string.
    pub fn is_letter(&self, at: usize) -> bool {
        let field = &self.layout.fields[at];
        let is_string = self.known[at].traits.contains(&Trait::String) && field.length.is_none();
        !is_string && field.seen.iter().all(|it| it.len() == 1)
    }

    pub fn is_directed(&self) -> bool {
        regex!(r"\b(directed|oriented|one-way|(uni|one-)directional)\b").is_match(&self.page.words)
    }

    /// The first two columns of each repeated line that starts with two numbers, and its count.
    pub fn column_pairs(&self) -> Vec<([usize; 2], &Term)> {
        let is_column = |at: usize| self.layout.fields[at].length.is_none() && !self.is_text(at);
        let pairs = (self.layout.repeats())
            .into_iter()
            .filter_map(|(count, body)| match *body {
                [Part::Field(a), Part::Field(b), ..]
                    if is_column(a) && is_column(b) && self.layout.fields[a].is_followed =>
                {
                    let is_one_line = body[..body.len() - 1].iter().all(
                        |it| matches!(it, Part::Field(at) if self.layout.fields[*at].is_followed),
                    );
                    is_one_line.then_some(([a, b], count))
                }
                _ => None,
            });
        pairs.collect()
    }

    /// Whether each line that starts with this field is a test of its own.
    fn are_tests(&self, first: usize) -> bool {
        first == 1 && self.layout.fields[0].name.base.eq_ignore_ascii_case("t")
    }

    pub fn repeats_in_a_test(&self, field: &Field) -> bool {
        field.scope.last().is_some_and(|&it| !self.are_tests(it))
    }

    pub fn column_pairs_in_a_test(&self) -> Vec<([usize; 2], &Term)> {
        let mut pairs = self.column_pairs();
        pairs.retain(|it| !self.are_tests(it.0[0]));
        pairs
    }

    /// The two ends of the edges that the page's words on a graph are about, and their count.
    pub fn edges(&self) -> Option<([usize; 2], &Term)> {
        let pairs = self.column_pairs_in_a_test();
        let is_one_less = |it: &&([usize; 2], &Term)| it.1.is_one_less();
        let is_tree = self.graph.contains(&Trait::Tree);
        (pairs
            .iter()
            .find(is_one_less)
            .or(pairs.iter().find(|it| !is_tree && self.are_vertices(it.0))))
        .copied()
    }
}
