//! Takes the facts on which letters or values a field may hold, and how often.

use std::collections::BTreeSet;

use super::claims::{Claim, Place};
use super::comparisons::Comparison;
use super::facts::Trait;
use super::layout::Part;
use super::only;
use super::rules::Rules;
use super::term::{Name, Term};
use crate::statement::regex;
use crate::statement::sentences::unquote;

/// What a count can be of, besides a member.
pub const DISTINCT: &str = "distinct";
pub const EACH: &str = "each";

/// Those that a sentence gives as values, as in "$1$ if the lamp is on" and `a_i=0`.
pub fn digits_in(sentence: &str) -> BTreeSet<String> {
    let words = unquote(sentence)
        .replace("zero", "$0$")
        .replace(" is one", " is $1$");
    let digits = regex!(r"\$(?:[^$≤<]*=)?(\d(?:,\d)*)\$(-?(?:th|st|nd|rd))?").captures_iter(&words);
    let values = digits.filter(|it| it.get(2).is_none());
    values
        .flat_map(|it| Vec::from_iter(it[1].split(',').map(str::to_owned)))
        .collect()
}

/// The lists of single capitals, each perhaps with its meaning: "$U$ (up), $D$ (down) or $L$ (left)".
pub fn capitals_in(sentence: &str) -> Vec<BTreeSet<String>> {
    let text = unquote(sentence).replace('$', "");
    let text = regex!(r" \([A-Za-z][a-z]+\)").replace_all(&text, "");
    let lists = regex!(r"\b[A-Z]((,? or |, ?)[A-Z])*,? or [A-Z]\b").find_iter(&text);
    let letters = |list: &str| list.matches(char::is_uppercase).map(String::from).collect();
    lists.map(|it| letters(it.as_str())).collect()
}

impl Rules<'_> {
    pub fn take_members(
        &mut self,
        subjects: &[Term],
        members: &[Term],
        claim: &Claim,
    ) -> Option<()> {
        let is_item = |it: &Term| it.name().is_some_and(|it| self.item(it).is_some());
        if let ([member], true) = (members, subjects.iter().all(is_item)) {
            let equal = |it: &Term| Comparison::of(it.clone(), '=', member.clone());
            return (subjects.iter()).try_for_each(|it| self.take_comparison(equal(it), claim));
        }
        let mut members = self.members(members)?;
        // Those are kinds of line.
        members.retain(|it| !it.contains(' '));
        let is_number = |it: &String| it.parse::<i64>().is_ok();
        let are_letters = !members.iter().all(is_number);
        let fields = (self.fields(subjects, claim, true))
            .or_else(|| self.fields(subjects, claim, false).filter(|_| !are_letters));
        // "Each character is one of `abc`".
        if let [letters] = &members[..]
            && regex!("character|letter|permutation").is_match(&claim.sentence)
            && fields
                .iter()
                .flatten()
                .any(|&at| self.layout.fields[at].seen.iter().any(|it| it != letters))
        {
            members = Vec::from_iter(letters.chars().map(String::from));
            (BTreeSet::from_iter(&members).len() == members.len()).then_some(())?;
        }
        let kinds = self.layout.kinds().iter().map(|it| &it.0);
        let is_named = fields.is_some() && subjects != [Term::Name(Name::plain("@"))];
        if !is_named && !members.is_empty() && kinds.eq(&members) {
            return Some(());
        }
        // A sentence that introduces only numbers quotes letters for another reason.
        let declared = self.declared_in(claim);
        let is_elsewhere = |at: &usize| !declared.is_empty() && !declared.contains(at);
        for at in fields?
            .into_iter()
            .filter(|it| is_named || !is_elsewhere(it))
        {
            let can_hold = self.is_text(at)
                || !are_letters
                || members.iter().any(is_number)
                || self.layout.fields[at].seen.is_empty();
            let is_lacking = self.known[at].members.is_empty() && self.is_text(at);
            if can_hold && (claim.place != Place::Legend || is_lacking) {
                self.known[at].members.extend(members.clone());
            }
        }
        Some(())
    }

    /// With two strings or more, the words may be about only one.
    pub fn take_first_letters(&mut self, count: &Term) -> Option<()> {
        let at = only((0..self.known.len()).filter(|&it| self.is_text(it)))?;
        let field = &self.layout.fields[at];
        let count = self.layout.bind(count, at, &field.scope)?;
        let seen = field.seen.concat();
        let mut alphabets = ['a'..='z', 'A'..='Z'].into_iter();
        let alphabet = alphabets.find(|it| seen.chars().all(|letter| it.contains(&letter)))?;
        self.known[at].members = alphabet.map(String::from).collect();
        self.known[at].letters = Some(count);
        Some(())
    }

    pub fn take_number_as_digits(&mut self, subjects: &[Term], claim: &Claim) -> Option<()> {
        let at = match subjects == [Term::Name(Name::plain("@"))] {
            true => self.declared_in(claim).pop()?,
            false => self.fields(subjects, claim, true)?.pop()?,
        };
        let known = &mut self.known[at];
        known.traits.push(Trait::String);
        // "The digit is 1 if the lamp is on" allows only two, in words that are not read.
        let is_decimal = self.layout.fields[at].seen.concat().contains(|it| it > '1');
        if known.members.is_empty() && is_decimal {
            known.members.extend((0..=9).map(|it| it.to_string()));
        }
        Some(())
    }

    /// A page may explain each letter or number in turn, and list them nowhere. They are a field's
    /// members if the samples have just those.
    pub fn take_seen_members(&mut self) {
        for at in 0..self.known.len() {
            let members = match self.is_text(at) {
                _ if self.known[at].letters.is_some() => None,
                true if !self.known[at].members.is_empty() => self.quoted_members(at),
                false if !self.known[at].members.is_empty() => None,
                true => self.explained_letters(at),
                false => self.explained_digits(at),
            };
            let mut members = members.unwrap_or_else(|| self.known[at].members.clone());
            // In "`L` or `R`, for `left` or `right`", only the letters are in the input.
            let is_single = |it: &String| it.len() == 1;
            if self.is_text(at)
                && self.is_letter(at)
                && members.iter().filter(|it| is_single(it)).count() > 1
            {
                members.retain(is_single);
            }
            self.known[at].members = members;
        }
    }

    /// "Uppercase letters" are only those that the page explains, if the samples have many of
    /// those and no other.
    fn quoted_members(&self, at: usize) -> Option<BTreeSet<String>> {
        let (seen, quoted) = (self.seen_letters(at), &self.page.quoted_letters);
        let members = &self.known[at].members;
        (members.len() >= 26 && seen.len() > 4 && seen.is_subset(quoted)).then(|| members & quoted)
    }

    fn seen_letters(&self, at: usize) -> BTreeSet<String> {
        let seen = self.layout.fields[at].seen.iter();
        seen.flat_map(|it| it.chars()).map(String::from).collect()
    }

    fn explained_letters(&self, at: usize) -> Option<BTreeSet<String>> {
        let (seen, words) = (self.layout.fields[at].seen.concat(), &self.page.words);
        let letters = self.seen_letters(at);
        if letters.len() > 1
            && [
                Some(&self.page.quoted_letters),
                self.nearby_digits(at).as_ref(),
            ]
            .contains(&Some(&letters))
        {
            return Some(letters);
        }
        let are_letters = |list: &&BTreeSet<String>| {
            let is_name = |it: &String| {
                self.layout
                    .fields
                    .iter()
                    .any(|field| field.name == Name::plain(it) && !field.is_text)
            };
            letters.len() > 1 && list.is_superset(&letters) && !list.iter().any(is_name)
        };
        if let Some(list) = self.page.listed_letters.iter().find(are_letters) {
            return Some(list.clone());
        }
        let classes = [
            (
                'a'..='z',
                regex!(r"(lower[ -]?case|small) (english |latin )?(letters|characters)"),
            ),
            (
                'A'..='Z',
                regex!(r"(upper[ -]?case|capital) (english |latin )?(letters|characters)"),
            ),
            ('0'..='1', regex!(r"binary (strings?|digits)")),
        ];
        let is_narrowed = regex!(r"\bfirst \S+ (\w+ ){0,2}letters").is_match(words)
            || self.page.quoted_letters.is_superset(&letters)
                && letters.iter().any(|it| it.as_str() > "1");
        let mut classes = classes
            .into_iter()
            .filter(|it| it.1.is_match(words) && !is_narrowed);
        let class = classes.find(|(class, _)| seen.chars().all(|it| class.contains(&it)))?;
        Some(class.0.map(String::from).collect())
    }

    fn explained_digits(&self, at: usize) -> Option<BTreeSet<String>> {
        let (field, range) = (&self.layout.fields[at], self.range(at, false));
        let is_open = range.low.is_none() && range.high.is_none() && !field.scope.is_empty()
            || field.length.is_some() && range.high.is_none();
        let seen = BTreeSet::from_iter(field.seen.iter().cloned());
        (self.nearby_digits(at)).filter(|it| is_open && it.len() > 1 && *it == seen)
    }

    /// Those from the sentence that introduces a field up to the next that introduces one.
    fn nearby_digits(&self, at: usize) -> Option<BTreeSet<String>> {
        let first = self.layout.fields[at].sentence?;
        let mut later = self.layout.fields.iter().flat_map(|it| it.sentence);
        let end = later
            .find(|&it| it > first)
            .unwrap_or(self.page.digits.len());
        Some(
            self.page
                .digits
                .get(first..end)?
                .iter()
                .flatten()
                .cloned()
                .collect(),
        )
    }

    pub fn take_count(
        &mut self,
        subjects: &[Term],
        members: &[Term],
        (relation, times): (char, &Term),
        claim: &Claim,
    ) -> Option<()> {
        // `2 x` is a kind of line, which its first word tells.
        let first_word = |it: &String| it.split(' ').next().map(str::to_owned);
        let members = Vec::from_iter(self.members(members)?.iter().flat_map(first_word));
        let is_kind = |word: &String| self.layout.kinds().iter().any(|it| it.0 == *word);
        if relation == '≥' && members.iter().all(is_kind) {
            self.needed_kinds.extend(members);
            return Some(());
        }
        let is_of_kinds = regex!(r"(?i)\b(quer|operation|event|command)").is_match(&claim.sentence);
        let fields = match self.layout.repeats().last() {
            Some((_, [Part::Field(first), ..])) if is_of_kinds => Some(vec![*first]),
            _ => {
                (self.fields(subjects, claim, true)).or_else(|| self.fields(subjects, claim, false))
            }
        };
        for at in fields? {
            let times = self.layout.bind(times, at, &self.layout.fields[at].scope)?;
            let mut relation = relation;
            // In `2n` items from 1 to `n`, each comes twice if none comes more often.
            if members == [EACH] && relation == '=' {
                let all = times.clone().with('*', self.range(at, false).high?);
                (self.layout.fields[at].length == Some(all)).then_some(())?;
                relation = '≤';
            }
            let counts = members
                .iter()
                .map(|it| (it.clone(), relation, times.clone()));
            self.known[at].counts.extend(counts);
        }
        Some(())
    }

    /// `a-z` and `1,2,…,9` stand for each of their members.
    fn members(&self, terms: &[Term]) -> Option<Vec<String>> {
        let mut members = Vec::new();
        for (at, term) in terms.iter().enumerate() {
            match term {
                Term::Integer(number) => members.push(number.to_string()),
                Term::Quoted(text) => match *text.as_bytes() {
                    [first, b'-', last] if first < last && first.is_ascii_alphanumeric() => {
                        members.extend((first..=last).map(|it| char::from(it).to_string()))
                    }
                    _ => members.push(text.clone()),
                },
                // A copy does not show what is quoted.
                Term::Name(name) if name.indices.is_empty() => members.push(name.base.clone()),
                Term::Dots => {
                    let (first, last) = (
                        members.pop()?,
                        self.members(terms.get(at + 1..at + 2)?)?.pop()?,
                    );
                    let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
                    members.extend((first..last).take(100).map(|it| it.to_string()));
                    (last - first <= 100).then_some(())?;
                }
                _ => return None,
            }
        }
        Some(members)
    }
}
