//! What one sentence says of the input. The words that are left beside its facts show whether it
//! says more than was understood.

use regex_lite::Captures;

use super::facts::{Fact, Trait, facts_of, terms};
use super::graph_words;
use super::kinds::{quoted_kinds, without_condition, without_kinds};
use super::leftover::{
    adds_nothing, is_only_about_the_story, limits_alphabet, permits, restricts, words_of,
};
use super::meanings::Meanings;
use super::phrases::rewritten;
use super::term::{Name, Term};
use crate::statement::{groups, regex};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// That sentence of the section on the input.
    Input(usize),
    Constraints,
    Legend,
}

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
            regex!(r"(?i)gu[a-z]{3,5}tee|\bassume|ensure|promise|it holds|additional constraint")
                .is_match(sentence);
        let is_strict =
            place == Place::Constraints || promises && !is_only_about_the_story(sentence);
        let whole = Self::of_words(sentence, place, is_strict);
        let is_of_input = place != Place::Legend || is_strict;
        let other = (!whole.is_whole && is_of_input)
            .then(|| Self::in_other_words(sentence, place, is_strict));
        let is_over_tests = whole.is_over_tests;
        let read = other.flatten().unwrap_or(whole);
        Self {
            sentence: sentence.to_owned(),
            is_over_tests,
            is_whole: read.is_whole && !limits_alphabet(sentence),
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
        // What integers stand for, such as a road of length `d`, makes none of them a string.
        let explains = regex!(
            r"^([^—]*\bintegers? [^—]*[≤<][^—]*?(?:—|where|denoting|representing|describing).*)\blength\b"
        );
        let is_of_text =
            regex!(r"\b(a|one|the|binary) (string|word)s? [^$]|letter|character|digit")
                .is_match(text.split('—').next().unwrap_or_default());
        let text = rewritten(&if is_of_text {
            text
        } else {
            explains.replace(&text, "${1}extent").into()
        });
        let is_conditional = regex!(
            r"(?i)\b(if|otherwise|unless|either|or|not|when|possible that|may be|exists?)\b"
        )
        .is_match(&words_of(&text));
        let (mut facts, mut is_whole) = (Vec::new(), true);
        for found in regex!("MATH").captures_iter(&text) {
            let (formula, before) = (&found[1], &text[..found.get(0).map_or(0, |it| it.start())]);
            let is_enclosed = before.matches('(').count() > before.matches(')').count();
            let is_relation = formula.contains(['≤', '≥', '<', '>', '≠', '=', '∈']);
            // A formula in a description is often an example, or one case of several.
            let is_plain_rule =
                !is_conditional && (!formula.contains('=') || formula.contains(['|', '≤', '#']));
            let is_phrase = formula.contains('∈')
                || regex!(r":[a-z]{3,}$|^[*.]:").is_match(formula)
                || formula.contains('@') && !text.starts_with("If");
            let declares = regex!(r"\bintegers? $").is_match(before) && !text.starts_with("If");
            let is_rule = is_strict || is_enclosed || declares || is_plain_rule || is_phrase;
            match facts_of(formula) {
                Some(found) if is_rule => facts.extend(found),
                None if is_rule && is_relation => is_whole = false,
                _ => {}
            }
        }
        // Words stand between a sum and its bound, which therefore went to something else.
        if regex!(r"\$∑[^$≤≥<>=]*\$ [a-z ]*\bof \$[^$]*[≤<]").is_match(&text) {
            (facts, is_whole) = (Vec::new(), false);
        }
        // "If $t=1$, … ($1≤x≤9$)" bounds `x` in that kind of line alone.
        if facts.iter().any(|it| matches!(it, Fact::Chain(_)))
            && !is_strict
            && sentence.starts_with("If")
            && let Some((_, column, kind)) = condition
        {
            (kinds, kind_column) = (vec![kind], Some(column));
        }
        let alternatives = regex!(r"\([^()]*\$ or \$[^()]*\)").is_match(&text);
        // A formula says more exactly than words which list is in order.
        let has_order = regex!(r"[<≤>≥]…|_\{?[ij]\}?[<≤>≥]\w_\{[ij]\+1\}|_\{i-1\}[<≤>≥]\w_\{?i")
            .is_match(&text);
        if has_order {
            facts.retain(|it| {
                !matches!(
                    it,
                    Fact::Trait(_, Trait::Sorted | Trait::Increasing | Trait::Descending)
                )
            });
        }
        let has_members = facts.iter().any(|it| matches!(it, Fact::Members(..)))
            || !quoted_kinds(sentence).is_empty();
        let mut rest = words_of(&text);
        // These words say more than the facts, unless a fact says them.
        for (words, is_said) in [
            (regex!("either"), has_members),
            (regex!("total"), text.contains('∑')),
            (
                regex!(
                    r"number of primes?|prime (factor|divisor)\w*|(to be|being) sorted|if and only if"
                ),
                true,
            ),
            (
                regex!(r"\bprimes?\b"),
                text.contains(":prime") || text.contains(":Prime"),
            ),
            (
                regex!(
                    r"[a-z -]*(sorted|ordered|(in|de)creasing|(a|de)scending|chronological)[a-z -]*(, so)?"
                ),
                has_order,
            ),
        ] {
            if is_said {
                rest = words.replace_all(&rest, "").into();
            }
        }
        // "Such a $w$ exists" is a promise, though each of its words adds nothing elsewhere.
        let only_exists = is_strict
            && facts.is_empty()
            && (rest.contains("exists") || rest.contains("there") && text.contains('$'));
        is_whole &= !alternatives
            && !only_exists
            && if is_strict {
                adds_nothing(&rest)
            } else {
                !restricts(&rest)
            };
        if permits(sentence) {
            is_whole = true;
        } else if !is_whole && (is_conditional && is_strict || alternatives) {
            facts.retain(|it| !matches!(it, Fact::Chain(_)) || !is_strict && !alternatives);
        }
        let unbounded = regex!("(?:between|from) MATH (?:and|to) MATH|of (?:length|size) MATH")
            .replace_all(sentence, "");
        let subjects = regex!("MATH")
            .captures_iter(&unbounded)
            .find_map(|it| terms(&it[1]).filter(|it| it.iter().any(|it| it.name().is_some())));
        let joined = regex!(r"^[^$]*\$([^$]+)\$,? and \$([^$]+)\$")
            .captures(sentence)
            .and_then(|it| terms(&format!("{},{}", &it[1], &it[2])));
        Self {
            sentence: sentence.to_owned(),
            place,
            facts,
            subjects: joined.or(subjects).unwrap_or_default(),
            is_whole,
            is_casual: !is_strict,
            is_over_tests: regex!(r"(?i)\b(tests?|testcases|cases)\b").is_match(sentence),
            kinds,
            kind_column,
        }
    }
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
