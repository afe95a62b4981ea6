//! Finds what the task says of the input. It is a story, in which only a promise counts, and what
//! it says is given.

use std::cell::LazyCell;

use super::claims::{Claim, Place};
use super::facts::{Fact, Trait};
use super::layout::Field;
use super::leftover::limit_of_alphabet;
use super::meanings::Meanings;
use super::rules::Rules;
use super::term::{Name, Term};
use crate::statement::{groups, regex};

impl Claim {
    /// A page that `has_all_constraints`, as AtCoder's do, repeats every promise among those.
    pub fn of_legend(sentence: &str, has_all_constraints: bool, meanings: &Meanings) -> Vec<Self> {
        // Most sentences of a story need no reading.
        let claim = LazyCell::new(|| Self::explained(sentence, Place::Legend, meanings));
        let with = |facts, is_whole| Self {
            facts,
            is_whole,
            ..claim.clone()
        };
        let is_latin = regex!(r"(?i)\b(each|every) row\b.*\bcolumn\b.*\bpermutation|latin square");
        let is_given = regex!(
            r"(?i)\bstring consisting of|\b(given|have|has|there is) (is )?(an?|two) ([\w-]+ ){0,3}strings? \$|\b(given|there is|you have|we have|has|consider) (is )?(an?|two) [^.]{0,60}\b(tree|graph|permutations?|distinct)\b|\ba permutation\b|^an? [a-z -]*\b(tree|graph) (consists|has)\b"
        );
        let may_promise = !has_all_constraints;
        if may_promise
            && (is_latin.is_match(sentence) || is_about_the_tests(sentence) && !promises(sentence))
        {
            return vec![with(Vec::new(), false)];
        }
        if let Some(count) = limit_of_alphabet(sentence).filter(|_| may_promise) {
            return vec![with(vec![Fact::FirstLetters(count)], !promises(sentence))];
        }
        let is_promise = may_promise && promises(sentence);
        let is_order = |it: &Fact| matches!(it, Fact::Trait(_, Trait::Permutation));
        if is_promise && !claim.facts.iter().any(is_order) {
            return vec![claim.clone()];
        }
        let kinds = || claim.facts.iter().filter(|it| is_of_a_kind(it)).cloned();
        let given =
            (is_promise || is_given.is_match(sentence)).then(|| with(kinds().collect(), true));
        let distinct = distinct(sentence).filter(|_| may_promise);
        given
            .into_iter()
            .chain(distinct.map(|it| with(vec![it], true)))
            .collect()
    }

    /// The section on the output may promise that the tests have an answer.
    pub fn of_output(sentence: &str, meanings: &Meanings) -> Option<Self> {
        let claim = || Self::explained(sentence, Place::Legend, meanings);
        if promises(sentence) {
            return Some(claim());
        }
        is_about_the_tests(sentence).then(|| Self {
            is_whole: false,
            ..claim()
        })
    }
}

fn promises(sentence: &str) -> bool {
    let guarantees =
        regex!(r"(?i)\b(is|are|it's|we) (also )?guarantee|each (number|integer) .*exactly once");
    let is_of_a_player = regex!(r"(?i)\b(you|we|he|she|they) (is|are) guaranteed to\b");
    let assumes = regex!(
        r"(?i)\byou (may|can) (also |safely )?assume,?( that no \w+ \w+ |.*([≤<≠]|\b(input|given|valid|quer\w+|repeat\w*|twice|distinct|different|unique\w*|exists?|answer|solution|connected|intersect\w*|sorted|no two|at (least|most))\b))"
    );
    guarantees.is_match(sentence) && !is_of_a_player.is_match(sentence)
        || assumes.is_match(sentence)
}

/// A promise with no word such as "guaranteed".
fn is_about_the_tests(sentence: &str) -> bool {
    regex!(
        r"(?i)^(for|in) (all |the )*given (inputs?|tests|data),|\b(data|inputs?|tests?|test ?cases) (is|are|will be|has been|have been|was|were) (always )?(set|chosen|constructed|designed|made|generated|given|built|selected|such)( in)? ?(such|so|that|to)\b"
    )
    .is_match(sentence)
        && !sentence.starts_with("If")
}

/// Whether it says what kind of string or graph is given.
fn is_of_a_kind(fact: &Fact) -> bool {
    use Trait::*;
    match fact {
        Fact::Chain(it) => it.relations == ['='] && it.groups[0] == [Term::topic_length()],
        Fact::Members(..) | Fact::Trait(_, Tree | Connected | Acyclic | Loopless | Single) => true,
        _ => false,
    }
}

fn distinct(sentence: &str) -> Option<Fact> {
    let says = regex!(
        r"(?i)^(?:you are given|you have|there (?:is|are)) (?:an? \w+ MATH )?[^.,]{0,40}\bdistinct (integers|numbers|points)|(?:^|\(|such that )all (?:the )?(?:(values|numbers|points|elements) )?(?:of )?(?:MATH )?(?:on the \w+ )?are (?:pairwise )?(?:distinct|different)(?:[.,)]| and )"
    );
    let found = says.captures(sentence)?;
    let name = found.get(1).or(found.get(4)).map_or("§", |it| it.as_str());
    let kind = match groups(&found).any(|it| it == "points") {
        true => Trait::Points,
        false => Trait::Distinct,
    };
    Some(Fact::Trait(vec![Term::parse(name)?], kind))
}

impl Rules<'_> {
    /// Whether the task is the only place that gives a fact, and that is about the input.
    pub fn is_lacking(&self, fact: &Fact, claim: &Claim) -> bool {
        match fact {
            Fact::Chain(_) if claim.is_casual => {
                let is_lacking = |at: &usize| {
                    let said = self.range(*at, false).said;
                    self.is_text(*at)
                        && self.known[*at].length_name.is_none()
                        && said.iter().all(|it| it.relation != '=')
                };
                (self.fields(&claim.subjects, claim, true))
                    .is_some_and(|it| it.iter().all(is_lacking))
            }
            Fact::Trait(subjects, Trait::Distinct | Trait::Points) if claim.is_casual => {
                let mut traits = self.known.iter().flat_map(|it| &it.traits);
                let is_said = traits
                    .any(|it| matches!(it, Trait::Distinct | Trait::Permutation | Trait::Letters))
                    || !self.distinct_columns.is_empty()
                    || self.known.iter().any(|it| !it.counts.is_empty());
                let is_field = |it: &Name| it.is_topic() || !self.layout.matching(it).is_empty();
                let is_listed = |it: &Field| it.length.is_some() || self.repeats_in_a_test(it);
                let has_lists = self.layout.fields.iter().any(is_listed);
                !is_said && has_lists && subjects.iter().flat_map(Term::names).all(is_field)
            }
            _ => true,
        }
    }
}
