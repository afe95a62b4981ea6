//! What one formula says, once `phrases` has rewritten its sentence.

use super::term::{self, Chain, Function, Term};

#[derive(Clone, Debug)]
pub enum Fact {
    Chain(Chain),
    /// The values or the letters that the subjects may have.
    Members(Vec<Term>, Vec<Term>),
    Trait(Vec<Term>, Trait),
    /// How often a letter or a number occurs in a subject. It may also be `distinct` or `each`.
    Count(Vec<Term>, Vec<Term>, char, Term),
    /// The range of the numbers that have none of their own.
    UsualRange(Option<Term>, Term),
    Decimals(u32),
    /// A number is called the length of these, which holds for those that are strings.
    Length(Vec<Term>, Term),
    /// These, or else all that the sentence introduces, are among the things that a number counts.
    Index(Vec<Term>, Term),
    /// Strings have only so many of the first letters of their alphabet.
    FirstLetters(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trait {
    Integer,
    Real,
    String,
    Positive,
    Natural,
    Prime,
    Even,
    Odd,
    Distinct,
    /// The first two columns, taken together.
    Points,
    /// No two things are at one place, on a line or in a plane.
    Places,
    /// No pair comes twice. It is understood only of edges.
    Pairs,
    /// It is a string of digits, which the page calls a number.
    Digits,
    /// The subject is a count, and the things that it counts all differ.
    Counted,
    /// No letter comes twice in a string.
    Letters,
    /// Every value of its range occurs.
    Covering,
    Palindrome,
    /// It is a power of two.
    Power,
    /// It holds the parents of a tree's vertices.
    Parents,
    Sorted,
    /// Sorted, where the words leave open whether items may be equal.
    Increasing,
    Descending,
    Permutation,
    Symmetric,
    /// It has no zero in front.
    Unpadded,
    /// Its brackets match.
    Balanced,
    // Those of a graph.
    Tree,
    Connected,
    /// There is a way from every vertex to every other.
    Reachable,
    Acyclic,
    /// The last vertex can be reached from the first.
    Path,
    Loopless,
    /// No two edges join the same vertices.
    Single,
}

pub fn terms(list: &str) -> Option<Vec<Term>> {
    match &term::chains(list)?[..] {
        [Chain { groups, relations }] if relations.is_empty() => groups.first().cloned(),
        _ => None,
    }
}

pub fn facts_of(formula: &str) -> Option<Vec<Fact>> {
    let fact = match (
        &Vec::from_iter(formula.split(':'))[..],
        &Vec::from_iter(formula.split('#'))[..],
    ) {
        (["*", "", high], _) => Fact::UsualRange(None, Term::parse(high)?),
        (["*", low, high], _) => Fact::UsualRange(Some(Term::parse(low)?), Term::parse(high)?),
        ([".", places], _) => Fact::Decimals(places.parse().ok()?),
        ([subjects, name], _) => {
            let subjects = if subjects.is_empty() {
                Vec::new()
            } else {
                terms(subjects)?
            };
            Fact::Trait(
                subjects,
                serde_json::from_value(name.to_lowercase().into()).ok()?,
            )
        }
        (_, [subject, members, times]) => {
            let (subject, mut times) = (
                subject
                    .strip_suffix('@')
                    .filter(|it| !it.is_empty())
                    .unwrap_or(subject),
                times.chars(),
            );
            Fact::Count(
                terms(subject)?,
                terms(members)?,
                times.next()?,
                Term::parse(times.as_str())?,
            )
        }
        _ if formula.contains('∨') => either(formula)?,
        _ => {
            let chains = term::chains(formula)?
                .into_iter()
                .filter(|it| !it.relations.is_empty());
            return Some(Vec::from_iter(chains.map(of_chain)));
        }
    };
    Some(vec![fact])
}

/// `x=0∨y=0`. It is a comparison of tuples, unless it lists the values of one name.
fn either(formula: &str) -> Option<Fact> {
    let (mut lefts, mut rights, mut relations) = (Vec::new(), Vec::new(), Vec::new());
    for side in formula.split('∨') {
        let [
            Chain {
                groups,
                relations: own,
            },
        ] = &term::chains(side)?[..]
        else {
            return None;
        };
        let ([left, right], &[relation @ ('=' | '≠')]) = (&groups[..], &own[..]) else {
            return None;
        };
        lefts.extend(left.clone());
        rights.extend(right.clone());
        relations.push(relation);
    }
    relations.dedup();
    let relation = match relations[..] {
        _ if lefts.len() != rights.len() => return None,
        ['='] if lefts.iter().all(|it| *it == lefts[0]) => {
            return Some(Fact::Members(vec![lefts.pop()?], rights));
        }
        ['='] => '∨',
        [other] => other,
        _ => return None,
    };
    let groups = [lefts, rights]
        .map(|it| vec![Term::Call(Function::Tuple, it)])
        .into();
    Some(Fact::Chain(Chain {
        groups,
        relations: vec![relation],
    }))
}

/// `x∈⦃1,2⦄` and `x=1,2` list members.
fn of_chain(chain: Chain) -> Fact {
    match (&chain.relations[..], &chain.groups[..]) {
        (['∈'], [subjects, set]) => match &set[..] {
            [Term::Call(Function::Set, members)] => {
                Fact::Members(subjects.clone(), members.clone())
            }
            _ => Fact::Chain(chain),
        },
        (['='], [subjects, members])
            if members.iter().all(Term::is_constant)
                && (members.len() > 1 || matches!(members[0], Term::Quoted(_))) =>
        {
            Fact::Members(subjects.clone(), members.clone())
        }
        _ => Fact::Chain(chain),
    }
}
