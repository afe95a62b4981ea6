//! What one sentence says of the input, and of which values.

use regex_lite::Captures;

use super::facts::{Fact, terms};
use super::graph_words;
use super::kinds::{without_condition, without_kinds};
use super::leftover::{is_only_about_the_story, lacks_a_formula, limit_of_alphabet, permits};
use super::meanings::Meanings;
use super::reading::Reading;
use super::term::{Name, Term};
use crate::statement::{groups, regex};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// That sentence of the section on the input.
    Input(usize),
    Constraints,
    Legend,
}

#[derive(Clone)]
pub struct Claim {
    pub sentence: String,
    pub place: Place,
    pub facts: Vec<Fact>,
    /// The names that it starts with.
    pub subjects: Vec<Term>,
    /// Its facts are all that it says of the input.
    pub is_whole: bool,
    /// It only describes, so a fact that suits no field is about something else.
    pub is_casual: bool,
    /// Its sums are over all the tests of an input.
    pub is_over_tests: bool,
    /// The first words of the kinds of line that it is limited to, if it is.
    pub kinds: Vec<String>,
    /// What it calls that first word, as in "if $t=1$".
    pub kind_column: Option<Name>,
}

impl Claim {
    pub fn of(sentence: &str, place: Place) -> Self {
        let promises =
            regex!(r"(?i)gu[a-z]{3,5}tee|\bassume|ensure|promise|it holds|it is (given|known) that|additional constraint")
                .is_match(sentence);
        let is_strict =
            place == Place::Constraints || promises && !is_only_about_the_story(sentence);
        let mut whole = Self::of_words(sentence, place, is_strict);
        // An equation with nothing beside it is no example. A recurrence makes values, and limits none.
        if !is_strict
            && whole.facts.is_empty()
            && regex!("=|divisible").is_match(sentence)
            && !sentence.contains("i-1")
        {
            let strict = Self::of_words(sentence, place, true);
            whole
                .facts
                .extend(strict.facts.into_iter().filter(|_| strict.is_whole));
        }
        let is_of_input = place != Place::Legend || is_strict;
        let other = (!whole.is_whole && is_of_input)
            .then(|| Self::in_other_words(sentence, place, is_strict));
        let is_over_tests = whole.is_over_tests;
        let mut read = other.flatten().unwrap_or(whole);
        if let Some(count) = limit_of_alphabet(sentence) {
            // The phrase "$k$ letters" is no length here.
            let length = [vec![Term::topic_length()], vec![count.clone()]];
            (read.facts).retain(|it| !matches!(it, Fact::Chain(it) if it.groups == length));
            read.facts.push(Fact::FirstLetters(count));
        }
        Self {
            sentence: sentence.to_owned(),
            is_over_tests,
            is_whole: read.is_whole && !lacks_a_formula(sentence),
            ..read
        }
    }

    /// With the words that other sentences explain.
    pub fn explained(sentence: &str, place: Place, meanings: &Meanings) -> Self {
        Self {
            sentence: sentence.to_owned(),
            ..Self::of(&meanings.applied(sentence), place)
        }
    }

    /// A description may end with a promise, which is then a claim of its own.
    pub fn of_input(sentence: &str, at: usize, meanings: &Meanings) -> Vec<Self> {
        let halves = regex!(r"^(.{30,}?)(?:, | \()(it(?: is|'s) guaranteed [^()]*)\)?\.?$");
        let parts = halves
            .captures(sentence)
            .map(|it| it.extract::<2>().1.to_vec());
        let claim = |part: &str| Self::explained(part, Place::Input(at), meanings);
        let mut claims = Vec::from_iter(parts.unwrap_or(vec![sentence]).into_iter().map(claim));
        claims[0].facts.extend(meanings.lengths(at));
        claims[0].facts.extend(meanings.indices(sentence));
        claims
    }

    /// Of "X, that is, Y", one half is enough. A remark in a promise only explains it.
    fn in_other_words(sentence: &str, place: Place, is_strict: bool) -> Option<Self> {
        let halves = regex!(
            r"^(.*?)(?:[,;] | \()(?:i\.e\.|that is|meaning|in other words|(?:which|this|it) (?:also )?means),? (.*?)\)?\.?$|^[^()]* \((\$∑[^$]*\$)\)\.?$|^(.*),? so (?:no|the)[a-z ]+\.$"
        );
        let remarks =
            regex!(r" \((?:[^()$]|\$[^$]*\$|\([^()]*\))*[a-z]{2} [a-z]{2}(?:[^()$]|\$[^$]*\$)*\)");
        let plain = remarks.replace_all(sentence, |it: &Captures| {
            let adds = regex!(r"\b(also|except|guaranteed|additionally)\b").is_match(&it[0]);
            if adds || !is_strict {
                it[0].to_owned()
            } else {
                String::new()
            }
        });
        let halves = halves.captures(sentence);
        let mut parts = halves.iter().flat_map(groups).chain([&*plain]);
        parts.find_map(|it| Self::by_clauses(it, place, is_strict))
    }

    /// `None` unless each clause is understood. A description may only have rules of a graph.
    fn by_clauses(text: &str, place: Place, is_strict: bool) -> Option<Self> {
        let read = |clause: &str| {
            let as_graph = graph_words::traits(clause);
            let readings = is_strict
                .then_some(clause)
                .into_iter()
                .chain(as_graph.as_deref());
            let mut claims = readings.map(|it| Self::of_words(it, place, true));
            claims.find(|it| it.is_whole && (!it.facts.is_empty() || !permits(clause)))
        };
        let starts = regex!(
            r"(?:,? and|,? moreover,?|,? but|[;,]| —) (?:that |also )?(there|it|the|one|no|every|each|any|all|for|you|nor)\b"
        );
        let text = starts.replace_all(text, |it: &Captures| {
            match regex!(r"^, (?:there|it|one|you)$").is_match(&it[0]) {
                // "For any two cities, there is a road" is one clause.
                true => it[0].to_owned(),
                false => format!("\n{}", &it[1]),
            }
        });
        let mut clauses = text.lines().map(read);
        let mut all = clauses.next()??;
        for clause in clauses {
            let clause = clause.filter(|it| it.kinds == all.kinds)?;
            all.facts.extend(clause.facts);
        }
        Some(all).filter(|it| !it.facts.is_empty())
    }

    fn of_words(sentence: &str, place: Place, is_strict: bool) -> Self {
        let condition = without_condition(sentence);
        let (text, mut kinds, mut kind_column) = match (is_strict, condition.clone()) {
            (true, Some((text, column, kind))) => (text, vec![kind], Some(column)),
            (true, None) => {
                let (text, kinds) = without_kinds(sentence);
                (text, kinds, None)
            }
            (false, _) => (sentence.to_owned(), Vec::new(), None),
        };
        let mut reading = Reading::of(&text, is_strict);
        // "If $t=1$, … ($1≤x≤9$)" bounds `x` in that kind of line alone.
        if reading.facts.iter().any(|it| matches!(it, Fact::Chain(_)))
            && !is_strict
            && sentence.starts_with("If")
            && let Some((_, column, kind)) = condition
        {
            (kinds, kind_column) = (vec![kind], Some(column));
        }
        let is_whole = permits(sentence) || reading.is_whole(sentence);
        if !is_whole && reading.has_cases() {
            reading.facts.retain(|it| !matches!(it, Fact::Chain(_)));
        }
        if sentence.contains("not guaranteed") {
            (reading.facts).retain(|it| matches!(it, Fact::Chain(_) | Fact::Members(..)));
        }
        Self {
            sentence: sentence.to_owned(),
            place,
            facts: reading.facts,
            subjects: subjects_of(sentence),
            is_whole,
            is_casual: !is_strict,
            is_over_tests: regex!(r"(?i)\b(tests?|testcases|cases)\b").is_match(sentence),
            kinds,
            kind_column,
        }
    }
}

fn subjects_of(sentence: &str) -> Vec<Term> {
    let unbounded =
        regex!("(?:between|from) MATH (?:and|to) MATH|of (?:length|size) MATH|MATH lines")
            .replace_all(sentence, "");
    let joined = regex!(r"^[^$]*\$([^$]+)\$,? and \$([^$]+)\$")
        .captures(&unbounded)
        .and_then(|it| terms(&format!("{},{}", &it[1], &it[2])));
    let first = regex!("MATH")
        .captures_iter(&unbounded)
        .find_map(|it| terms(&it[1]).filter(|it| it.iter().any(|it| it.name().is_some())));
    joined.or(first).unwrap_or_default()
}

/// "That is, …" says the sentence before it again. One of the two is enough.
pub fn without_restatements(claims: Vec<Claim>) -> Vec<Claim> {
    let mut kept: Vec<Claim> = Vec::new();
    for claim in claims {
        let restates = regex!(r"(?i)^\(?(that is|in other words|i\.e\.|formally|more formally)")
            .is_match(&claim.sentence);
        match kept
            .last_mut()
            .filter(|it| restates && it.place == claim.place)
        {
            Some(first) if !first.is_whole && claim.is_whole && !claim.facts.is_empty() => {
                *first = claim
            }
            Some(_) => {}
            None => kept.push(claim),
        }
    }
    kept
}

/// "The total number of ports" may be the sum of a later "number of ports for each switch".
pub fn doubt_totals(claims: &mut [Claim]) {
    let total = regex!(r"\btotal number of (\w+)");
    let part = regex!(r"\bnumber of (\w+) (?:for|in|on|of|at) (?:each|every|the \$\w\$-?th)");
    for at in 0..claims.len() {
        let later = claims[at + 1..].iter();
        let mut parts = later.flat_map(|it| part.captures_iter(&it.sentence));
        let is_sum = |total: Captures| parts.any(|it| it[1] == total[1]);
        let is_sum = total.captures(&claims[at].sentence).is_some_and(is_sum);
        claims[at].is_whole &= !is_sum;
    }
}
