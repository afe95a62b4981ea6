//! The facts in a sentence's formulas. The words that are left beside them show whether it says
//! more than was understood.

use super::facts::{Fact, Trait, facts_of};
use super::kinds::quoted_kinds;
use super::leftover::{adds_nothing, restricts, words_of};
use super::phrases::rewritten;
use crate::statement::regex;

pub struct Reading {
    pub facts: Vec<Fact>,
    /// With its phrases as formulas.
    text: String,
    /// It is a constraint or a promise, and no description.
    is_strict: bool,
    is_conditional: bool,
    has_unread_rule: bool,
}

impl Reading {
    pub fn of(sentence: &str, is_strict: bool) -> Self {
        let text = rewritten(&without_other_lengths(sentence));
        let conditions = regex!(
            r"(?i)\b(if|otherwise|unless|either|or|not|when|possible that|may be|exists?)\b"
        );
        let mut reading = Self {
            facts: Vec::new(),
            is_conditional: conditions.is_match(&words_of(&text)),
            text,
            is_strict,
            has_unread_rule: false,
        };
        // Words stand between a sum and its bound, or a letter and its cell.
        match regex!(r"\$∑[^$≤≥<>=]*\$ [a-z ]*\bof \$[^$]*[≤<]|⦄\$ in (the )?cell \$\(")
            .is_match(&reading.text)
        {
            true => reading.has_unread_rule = true,
            false => reading.read_formulas(),
        }
        reading
    }

    fn read_formulas(&mut self) {
        for found in regex!(r"\$[^$]+\$").find_iter(&self.text) {
            let formula = found.as_str().trim_matches('$');
            if self.is_rule(formula, &self.text[..found.start()]) {
                match facts_of(formula) {
                    Some(facts) => self.facts.extend(facts),
                    None => self.has_unread_rule |= formula.contains(RELATIONS),
                }
            }
        }
        // A formula says more exactly than words which list is in order.
        if self.has_order() {
            use Trait::*;
            (self.facts)
                .retain(|it| !matches!(it, Fact::Trait(_, Sorted | Increasing | Descending)));
        }
    }

    /// A formula in a description is often an example, or one case of several.
    fn is_rule(&self, formula: &str, before: &str) -> bool {
        let is_enclosed = before.matches('(').count() > before.matches(')').count();
        let is_plain =
            !self.is_conditional && (!formula.contains('=') || formula.contains(['|', '≤', '#']));
        let is_phrase = formula.contains('∈') || regex!(r":[a-z]{3,}$|^[*.]:").is_match(formula);
        let is_declared = formula.contains('@') || regex!(r"\bintegers? $").is_match(before);
        self.is_strict
            || is_enclosed
            || is_plain
            || is_phrase
            || is_declared && !self.text.starts_with("If")
    }

    fn has_order(&self) -> bool {
        regex!(r"[<≤>≥]…|_\{?[ij]\}?[<≤>≥]\w_\{[ij]\+1\}|_\{i-1\}[<≤>≥]\w_\{?i")
            .is_match(&self.text)
    }

    fn has_alternatives(&self) -> bool {
        regex!(r"\([^()]*\$ or \$[^()]*\)").is_match(&self.text)
    }

    /// Whether its comparisons may hold only in some cases.
    pub fn has_cases(&self) -> bool {
        self.is_conditional && self.is_strict || self.has_alternatives()
    }

    /// Whether the facts are all that the `sentence` says of the input.
    pub fn is_whole(&self, sentence: &str) -> bool {
        let rest = self.unsaid_words(sentence);
        // "Such a $w$ exists" is a promise, though each of its words adds nothing elsewhere.
        let only_exists = self.facts.is_empty()
            && (rest.contains("exists") || rest.contains("there") && self.text.contains('$'));
        let says_more = match self.is_strict {
            true => only_exists || !adds_nothing(&rest),
            false => restricts(&rest),
        };
        let has_own_diagonal =
            !self.is_strict && regex!(r"\bif \$i[=≠]j\$.*\botherwise").is_match(sentence);
        !(has_own_diagonal || self.has_unread_rule || self.has_alternatives() || says_more)
    }

    /// Some words make a rule, unless a fact says them.
    fn unsaid_words(&self, sentence: &str) -> String {
        let text = &self.text;
        let has_members = self.facts.iter().any(|it| matches!(it, Fact::Members(..)))
            || !quoted_kinds(sentence).is_empty();
        let said = [
            (regex!("either"), has_members),
            (regex!("total"), text.contains('∑')),
            (
                regex!(
                    r"number of primes?|prime (factor|divisor)\w*|(to be|being|incorrectly) sorted|if and only if"
                ),
                true,
            ),
            (
                regex!(r"\bprimes?\b"),
                text.to_lowercase().contains(":prime"),
            ),
            (regex!(r"\bbinary\b"), sentence.contains("length")),
            (
                regex!(
                    r"[a-z -]*(sorted|ordered|(in|de)creasing|(a|de)scending|chronological)[a-z -]*(, so)?"
                ),
                self.has_order(),
            ),
        ];
        let said = said.into_iter().filter(|it| it.1);
        said.fold(words_of(text), |rest, it| {
            it.0.replace_all(&rest, "").into()
        })
    }
}

const RELATIONS: [char; 7] = ['≤', '≥', '<', '>', '≠', '=', '∈'];

/// What integers stand for, such as a road of length `d`, makes none of them a string.
fn without_other_lengths(sentence: &str) -> String {
    let explains = regex!(
        r"^((?:[^—]*\bintegers? [^—]*[≤<][^—]*?(?:—|where|denoting|representing|describing|meaning|means)|Each line has \w+ integers [^:]*:).*)\blength\b"
    );
    let text = regex!(r"\b(a|one|the|binary) (string|word)s? [^$]|letter|character|digit");
    match text.is_match(sentence.split('—').next().unwrap_or_default()) {
        true => sentence.to_owned(),
        false => explains.replace(sentence, "${1}extent").into(),
    }
}
