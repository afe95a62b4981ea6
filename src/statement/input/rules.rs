//! Gives each fact to the fields that it is about.

use std::collections::BTreeSet;

use super::claims::{Claim, Place};
use super::comparisons::Comparison;
use super::facts::{Fact, Trait};
use super::layout::{Layout, Part};
use super::term::{Chain, Function, Name, Term};

/// A layout, and what is known of its fields.
pub struct Rules<'a> {
    pub layout: Layout,
    pub known: Vec<Known>,
    pub comparisons: Vec<Comparison>,
    /// Columns whose values, taken together, differ from line to line.
    pub distinct_columns: Vec<Vec<usize>>,
    pub graph: Vec<Trait>,
    pub usual_range: Option<(Option<Term>, Term)>,
    pub decimals: Option<u32>,
    /// Kinds of line that must occur.
    pub needed_kinds: BTreeSet<String>,
    pub page: &'a Wording,
}

/// What is looked up in the text of the task and the input as a whole.
pub struct Wording {
    /// In lower case.
    pub words: String,
    /// For each sentence on the input, the digits that it gives as values.
    pub digits: Vec<BTreeSet<String>>,
    /// The letters that it quotes one by one.
    pub quoted_letters: BTreeSet<String>,
    /// Each list of capital letters in the words on the input, as in "L, R or U".
    pub listed_letters: Vec<BTreeSet<String>>,
    /// The story speaks of going between all vertices, so `n-1` edges are a tree.
    pub joins_all: bool,
}

#[derive(Clone, Default)]
pub struct Known {
    pub traits: Vec<Trait>,
    pub members: BTreeSet<String>,
    /// What the statement calls a string's length, if that is not in the input.
    pub length_name: Option<Name>,
    /// How many of the first letters of its alphabet it may have.
    pub letters: Option<Term>,
    /// How often a member occurs: the member, a relation and a number.
    pub counts: Vec<(String, char, Term)>,
    pub previous: Vec<Previous>,
}

/// How an item of one list compares with the next item of another, or of the same.
#[derive(Clone, Copy)]
pub struct Previous {
    pub earlier: usize,
    pub relation: char,
    pub later: usize,
}

impl<'a> Rules<'a> {
    pub fn new(layout: &Layout, page: &'a Wording) -> Self {
        Self {
            layout: layout.clone(),
            known: vec![Known::default(); layout.fields.len()],
            comparisons: Vec::new(),
            distinct_columns: Vec::new(),
            graph: Vec::new(),
            usual_range: None,
            decimals: None,
            needed_kinds: BTreeSet::new(),
            page,
        }
    }

    /// Takes in the claims that are used, and says of each claim whether the rules say all of it.
    pub fn learn(&mut self, claims: &[Claim], is_used: &dyn Fn(usize) -> bool) -> Vec<bool> {
        let mut understood = Vec::from_iter(
            claims
                .iter()
                .enumerate()
                .map(|(at, it)| it.is_whole && (is_used(at) || it.facts.is_empty())),
        );
        // What a name is must be known before what it is compared with.
        for stage in 0..5 {
            for (at, claim) in claims.iter().enumerate().filter(|it| is_used(it.0)) {
                let stage_of = |fact: &&Fact| match fact {
                    Fact::Members(..) | Fact::Trait(_, Trait::String | Trait::Digits) => 0,
                    Fact::Chain(chain) if chain.relations == ['='] => 1,
                    Fact::Length(..) | Fact::Index(..) | Fact::FirstLetters(_) => 3,
                    // Only with their bounds are two columns known to be edges.
                    Fact::Trait(
                        _,
                        Trait::Path | Trait::Connected | Trait::Reachable | Trait::Acyclic,
                    ) => 4,
                    _ => 2,
                };
                for fact in claim.facts.iter().filter(|it| stage_of(it) == stage) {
                    let is_minor = claim.is_casual && self.is_minor(fact, claim);
                    let is_wanted = claim.place != Place::Legend || self.is_lacking(fact, claim);
                    understood[at] &= !is_wanted || self.take(fact, claim).is_some() || is_minor;
                }
            }
        }
        for (at, claim) in claims.iter().enumerate() {
            understood[at] &= self.take_structure(claim, is_used(at));
        }
        self.number_vertices();
        self.take_seen_members();
        self.take_seen_lengths();
        understood
    }

    /// Whether a fact in a description is about something else if it suits no field.
    fn is_minor(&self, fact: &Fact, claim: &Claim) -> bool {
        use Trait::*;
        match fact {
            Fact::Chain(chain) => {
                let is_foreign = |it: &Name| {
                    it.base.len() == 1 && !it.is_topic() && self.layout.matching(it).is_empty()
                };
                let terms = || chain.groups.iter().flatten();
                let has_sum = terms().any(|it| matches!(it, Term::Call(Function::Sum, _)));
                terms().flat_map(Term::names).any(is_foreign)
                    && !has_sum
                    && self.declared_in(claim).is_empty()
                    || self.is_length_of_a_row(chain)
            }
            Fact::Count(..)
            | Fact::FirstLetters(_)
            | Fact::Trait(
                _,
                Prime | Even | Odd | Symmetric | Balanced | Palindrome | Power | Covering,
            ) => false,
            Fact::Trait(
                _,
                Distinct | Pairs | Points | Places | Counted | Letters | Sorted | Increasing
                | Descending | Permutation,
            ) => false,
            _ => true,
        }
    }

    /// "Each line contains $m$ characters", which the layout has already.
    fn is_length_of_a_row(&self, chain: &Chain) -> bool {
        let has_length = |length: &Term| {
            let mut rows = self
                .layout
                .fields
                .iter()
                .enumerate()
                .filter(|it| self.is_text(it.0));
            rows.any(|(at, it)| {
                it.length.is_some() && it.length == self.layout.bind(length, at, &it.scope)
            })
        };
        chain.relations == ['=']
            && chain.groups[0] == [Term::topic_length()]
            && has_length(&chain.groups[1][0])
    }

    fn take(&mut self, fact: &Fact, claim: &Claim) -> Option<()> {
        match fact {
            Fact::Chain(chain) => return self.take_chain(chain, claim),
            // "Each of S and T", and not the letters S and T.
            Fact::Members(_, members)
                if members.iter().all(|it| {
                    it.name()
                        .is_some_and(|it| !self.layout.matching(it).is_empty())
                }) => {}
            Fact::Members(subjects, members) => return self.take_members(subjects, members, claim),
            // The language cannot say that of one-way edges.
            Fact::Trait(_, Trait::Reachable) if self.is_directed() => return None,
            Fact::Trait(_, Trait::Reachable) => {
                return self.take(&Fact::Trait(Vec::new(), Trait::Connected), claim);
            }
            Fact::Trait(
                _,
                kind @ (Trait::Tree
                | Trait::Connected
                | Trait::Acyclic
                | Trait::Path
                | Trait::Loopless
                | Trait::Single),
            ) => {
                self.graph.push(*kind);
                return (self.edges().is_some() || *kind == Trait::Tree).then_some(());
            }
            Fact::Trait(_, Trait::Integer) => {}
            Fact::Trait(_, Trait::Points) => return self.take_points(claim),
            Fact::Trait(_, Trait::Places) => return self.take_places(claim),
            Fact::Trait(count, Trait::Counted) => return self.take_counted(count, claim),
            Fact::Trait(_, Trait::Pairs) if self.edges().is_none() => return None,
            Fact::Trait(_, Trait::Pairs) => self.graph.push(Trait::Single),
            Fact::Trait(subjects, Trait::Digits) => {
                return self.take_number_as_digits(subjects, claim);
            }
            Fact::Trait(subjects, Trait::Distinct) => return self.take_distinct(subjects, claim),
            Fact::Trait(subjects, Trait::Unpadded) => {
                let mut fields = match subjects[..] {
                    [] => Vec::from_iter(0..self.known.len()),
                    _ => self.fields(subjects, claim, true)?,
                };
                // Numbers are always written so.
                fields.retain(|&it| self.is_text(it));
                let are_digits = |it: &usize| self.known[*it].members.contains("0");
                fields.iter().all(are_digits).then_some(())?;
                self.comparisons.extend(fields.into_iter().map(|at| {
                    let first = Term::Call(Function::Item, vec![Term::Field(at), Term::Integer(1)]);
                    Comparison::of(first, '≠', Term::Integer(0))
                }));
            }
            Fact::Trait(subjects, kind) => return self.take_trait(subjects, *kind, claim),
            Fact::Count(subjects, members, relation, times) => {
                return self.take_count(subjects, members, (*relation, times), claim);
            }
            Fact::UsualRange(low, high) => self.usual_range = Some((low.clone(), high.clone())),
            Fact::Length(subjects, length) => self.take_length(subjects, length, claim),
            Fact::Index(subjects, count) => self.take_indices(subjects, count, claim),
            Fact::FirstLetters(count) => return self.take_first_letters(count),
            Fact::Decimals(places) => self.decimals = Some(*places),
        }
        Some(())
    }

    fn take_trait(&mut self, subjects: &[Term], kind: Trait, claim: &Claim) -> Option<()> {
        let is_text = matches!(kind, Trait::String | Trait::Balanced | Trait::Letters)
            || matches!(subjects[..], [Term::Call(Function::Abs, _)]);
        let is_either = matches!(kind, Trait::Palindrome | Trait::Covering);
        let of_text = || self.fields(subjects, claim, true).filter(|_| is_either);
        let mut fields = self.fields(subjects, claim, is_text).or_else(of_text)?;
        let field = |at: usize| &self.layout.fields[at];
        match kind {
            Trait::Sorted | Trait::Increasing | Trait::Descending | Trait::Permutation => {
                fields.retain(|&it| self.is_list(it) && !self.is_text(it));
                // Of lines that are in order, only the first column is.
                if subjects == [Term::Name(Name::plain("@"))] {
                    if self.declared_in(claim).is_empty() {
                        let mut before = self.declared_before(claim).into_iter();
                        fields.splice(
                            ..0,
                            before.find(|&it| self.is_list(it) && !self.is_text(it)),
                        );
                    }
                    fields.truncate(1);
                }
                fields.first()?;
            }
            Trait::Letters => fields.iter().all(|&it| self.is_text(it)).then_some(())?,
            Trait::Palindrome | Trait::Covering => {
                let has_items = |&it: &usize| {
                    self.is_text(it) || self.is_list(it) || field(it).length.is_some()
                };
                fields.iter().all(has_items).then_some(())?
            }
            Trait::Real => {
                let has_point = |&at: &usize| field(at).seen.iter().any(|it| it.contains('.'));
                if fields.iter().any(has_point) {
                    fields.retain(has_point);
                }
            }
            // "The length of A is N" is also said of an array.
            Trait::String => fields.retain(|&it| field(it).length.is_none() || self.is_text(it)),
            _ => {}
        }
        for at in fields {
            if kind == Trait::Permutation && self.layout.fields[at].length.is_none() {
                self.take_permuted_column(at)?;
            } else if kind == Trait::Increasing {
                // An input with no equal items is allowed in both readings.
                let has_equal = self.layout.fields[at]
                    .seen
                    .windows(2)
                    .any(|it| it[0] == it[1]);
                let traits = &mut self.known[at].traits;
                traits.push(Trait::Sorted);
                traits.extend((!has_equal).then_some(Trait::Distinct));
            } else {
                self.known[at].traits.push(kind);
            }
        }
        Some(())
    }

    fn take_permuted_column(&mut self, at: usize) -> Option<()> {
        let mut repeats = self.layout.repeats().into_iter();
        let count = repeats
            .find(|it| it.1.contains(&Part::Field(at)))?
            .0
            .clone();
        self.bound(at, Term::Integer(1), count);
        self.take_distinct_columns(vec![at])
    }
}
