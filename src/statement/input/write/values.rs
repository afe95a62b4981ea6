//! Writes what one field may hold: its lengths, its range or alphabet, and its traits.

use std::collections::BTreeSet;

use super::{UNSAYABLE, Writer};
use crate::input::briefly;
use crate::statement::alphabet::abridged;
use crate::statement::input::facts::Trait;
use crate::statement::input::ranges::Range;
use crate::statement::input::term::{Function, Term};

impl Writer<'_> {
    pub(super) fn is_string(&self, at: usize) -> bool {
        let (field, members) = (self.field(at), &self.rules.known[at].members);
        self.rules.is_text(at)
            && field.is_joined != Some(true)
            && members.iter().all(|it| it.len() == 1)
            && !self.rules.is_letter(at)
    }

    /// The name of a string's length, if a rule mentions it.
    pub(super) fn length_name(&self, at: usize) -> Option<String> {
        let said = self.rules.range(at, false).said;
        let mentions = |side: &Term| {
            let side = side.map(&|it| match it {
                Term::Call(Function::Item, parts) => {
                    Some(Term::Call(Function::Tuple, parts[1..].to_vec()))
                }
                _ => None,
            });
            side.fields().contains(&at)
        };
        let mut comparisons = self.rules.comparisons.iter();
        let is_mentioned = comparisons.any(|it| {
            it.distance == 1 && !said.contains(it) && (mentions(&it.left) || mentions(&it.right))
        }) || self.has(at, Trait::Even)
            || self.has(at, Trait::Odd);
        let own = self.rules.known[at]
            .length_name
            .as_ref()
            .map(|it| it.base.clone());
        own.or_else(|| is_mentioned.then(|| format!("{}_length", self.names[at])))
    }

    /// The name, and the lengths after it.
    pub(super) fn head(&self, at: usize) -> String {
        let length = self
            .field(at)
            .length
            .iter()
            .map(|it| format!("[{}]", self.term(it, None)));
        let mut head = self.names[at].clone() + &String::from_iter(length);
        if self.is_string(at) {
            head += &match (self.range(at, false), self.length_name(at)) {
                _ if self.has(at, Trait::Letters) && self.has(at, Trait::Covering) => {
                    format!("[{}]", self.rules.known[at].members.len())
                }
                ((low, high), _) if low == high && !low.contains('?') => format!("[{low}]"),
                ((low, high), Some(name)) => format!("[{name} in {low}..{high}]"),
                ((low, high), None) => format!("[{low}..{high}]"),
            };
        }
        head
    }

    pub(super) fn contents(&self, at: usize, is_fixed: bool) -> String {
        let (field, members) = (self.field(at), &self.rules.known[at].members);
        let are_guessed = members.is_empty();
        let structure = self.words_for(
            at,
            &[
                (Trait::Symmetric, " symmetric"),
                (Trait::Palindrome, " palindrome"),
                (Trait::Letters, " distinct"),
            ],
        );
        if self.has(at, Trait::Parents) {
            return "parents".to_owned();
        }
        if self.has(at, Trait::Balanced) {
            let has_others = members.iter().any(|it| !"()".contains(it));
            return if has_others {
                UNSAYABLE
            } else {
                "in \"()\" balanced"
            }
            .to_owned();
        }
        if self.rules.is_text(at) && members.iter().all(|it| it.len() == 1) {
            let letters = if are_guessed {
                &field.seen.concat()
            } else {
                &String::from_iter(members.iter().cloned())
            };
            let is_spaced = field.length.is_some() && field.is_joined == Some(false);
            let form = match (is_spaced, self.is_string(at)) {
                (true, true) => " words",
                (true, false) => " chars",
                (false, _) => "",
            };
            let first = self.rules.known[at].letters.iter();
            let first =
                String::from_iter(first.map(|it| format!(" first {}", self.term(it, None))));
            return format!(
                "in {}{}{first}{form}{structure}",
                alphabet(letters, are_guessed),
                if are_guessed { "?" } else { "" }
            );
        }
        let (low, high) = self.range(at, is_fixed);
        let is_all = field.length.as_ref().is_some_and(|it| {
            low == "1" && high == self.term(it, None) && self.has(at, Trait::Distinct)
        });
        let values =
            if let Some(length) = field.length.as_ref().filter(|_| {
                self.has(at, Trait::Permutation) || is_all && !self.has(at, Trait::Sorted)
            }) {
                match field.seen.iter().any(|it| it == "0") {
                    true => format!("0..{}", self.term(&length.clone().plus(-1), None)),
                    false => return "permutation".to_owned(),
                }
            } else if self.has(at, Trait::Power) {
                self.powers_of_two(at)
            } else if !members.is_empty()
                && (self.rules.is_text(at) || low.contains('?') || high.contains('?'))
            {
                let mut members = Vec::from_iter(members);
                members.sort_by_key(|it| it.parse::<i64>().ok());
                format!(
                    "{{{}}}",
                    Vec::from_iter(members.into_iter().map(|it| if self.rules.is_text(at) {
                        format!("\"{it}\"")
                    } else {
                        it.clone()
                    }))
                    .join(", ")
                )
            } else {
                format!("{low}..{high}")
            };
        let is_distinct = self.has(at, Trait::Distinct)
            || self.has(at, Trait::Permutation)
            || !self.rules.is_text(at)
                && field.length.is_none()
                && self.rules.distinct_columns.contains(&vec![at]);
        let traits = self.words_for(at, &[(Trait::Prime, " prime")])
            + if is_distinct { " distinct" } else { "" }
            + &self.words_for(
                at,
                &[
                    (Trait::Sorted, " sorted"),
                    (Trait::Descending, " descending"),
                ],
            );
        let diagonal = self
            .diagonal(at)
            .map(|it| format!(" diagonal {}", self.term(&it.right, None)));
        format!(
            "in {values}{traits}{structure}{}",
            diagonal.unwrap_or_default()
        )
    }

    fn words_for(&self, at: usize, traits: &[(Trait, &str)]) -> String {
        String::from_iter(traits.iter().filter(|it| self.has(at, it.0)).map(|it| it.1))
    }

    fn powers_of_two(&self, at: usize) -> String {
        let Range {
            low: Some(Term::Integer(low)),
            high: Some(Term::Integer(high)),
            ..
        } = self.rules.range(at, false)
        else {
            return UNSAYABLE.to_owned();
        };
        let powers = (0..64).filter(|it| (low..=high).contains(&(1 << it)));
        format!(
            "{{{}}}",
            Vec::from_iter(powers.map(|it| format!("2^{it}"))).join(", ")
        )
    }

    /// Both ends, of a number or of a string's length. One that the page does not give is a guess.
    pub(super) fn range(&self, at: usize, is_fixed: bool) -> (String, String) {
        let (rules, field) = (self.rules, self.field(at));
        let Range {
            mut low, mut high, ..
        } = rules.range(at, is_fixed);
        let is_string = self.is_string(at);
        if let Some((least, most)) = rules
            .usual_range
            .as_ref()
            .filter(|_| !is_string && high.is_none())
        {
            let bind = |term| rules.layout.bind(term, at.saturating_sub(1), &field.scope);
            (low, high) = (low.or(least.as_ref().and_then(bind)), bind(most));
        }
        let is_above_a_sum = rules
            .comparisons
            .iter()
            .any(|it| it.is_sum() && it.right == Term::Field(at));
        // A size with only an upper bound may be 1.
        let is_size = is_string
            || rules.layout.is_size(at)
                && !self.has(at, Trait::Natural)
                && !field.seen.iter().any(|it| it == "0");
        let is_positive = is_size && high.is_some()
            || is_above_a_sum
            || self.has(at, Trait::Positive)
            || rules.is_factor(at) && !field.seen.iter().any(|it| it.starts_with('-'));
        let low = low
            .or(is_positive.then_some(Term::Integer(1)))
            .or(self.has(at, Trait::Natural).then_some(Term::Integer(0)));
        let seen = field.seen.iter().map(|it| {
            if is_string {
                it.len() as i128
            } else {
                it.parse::<f64>().map_or(0, |it| it as i128)
            }
        });
        let (least, most) = (seen.clone().min().unwrap_or(1), seen.max().unwrap_or(1));
        let most = (1..=18)
            .map(|it| 10_i128.pow(it))
            .find(|&it| it >= most.max(-least))
            .unwrap_or(10_i128.pow(18));
        let seen_places = field
            .seen
            .iter()
            .filter_map(|it| it.split_once('.'))
            .map(|it| it.1.len())
            .max();
        let places = rules
            .decimals
            .map_or(seen_places.unwrap_or(3).min(9), |it| it as usize);
        let written = |bound: Option<Term>, guess: i128, is_upper: bool| match bound {
            Some(Term::Integer(_) | Term::Real(_)) | None if rules.is_real(at) => {
                let value = match bound {
                    Some(Term::Real(value)) => value,
                    Some(Term::Integer(value)) => value as f64,
                    _ => guess as f64,
                };
                let is_strict = rules.comparisons.iter().any(|it| {
                    it.gap > 0 && *(if is_upper { &it.left } else { &it.right }) == Term::Field(at)
                });
                let step = if is_strict {
                    0.1_f64.powi(places as i32)
                } else {
                    0.0
                };
                format!(
                    "{:.places$}{}",
                    if is_upper { value - step } else { value + step },
                    if bound.is_some() && rules.decimals.is_some() {
                        ""
                    } else {
                        "?"
                    }
                )
            }
            Some(bound) => self.term(&bound, Some(at)),
            None => format!("{}?", briefly(guess)),
        };
        (
            written(low, if least < 0 { -most } else { least.min(1) }, false),
            written(high, most, true),
        )
    }
}

/// In quotes. With `widens`, a few letters stand for their whole class.
fn alphabet(letters: &str, widens: bool) -> String {
    let mut letters = BTreeSet::from_iter(letters.chars().filter(char::is_ascii_graphic));
    for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
        if letters.is_empty() || widens && letters.range(class.clone()).count() > 4 {
            letters.extend(class);
        }
    }
    // The first letter counts as the simplest.
    let text = String::from_iter(letters.take(&'.')) + &abridged(letters);
    let quote = if text.contains('"') { '\'' } else { '"' };
    format!("{quote}{text}{quote}")
}
