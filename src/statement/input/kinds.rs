//! Finds the kinds of line that an input has, such as `1 l r` and `2 x`, and the kinds that a
//! sentence is limited to.

use std::collections::BTreeSet;

use super::layout::{Layout, Part, fields_of};
use super::leftover::words_of;
use super::phrases::with_ordinals_as_numbers;
use super::term::{Name, Term};
use crate::statement::sentences::unquote;
use crate::statement::{groups, regex};

impl Layout {
    /// The same, with its last repeated line as one kind of line for each of `words`, if that
    /// starts with `column`.
    pub fn with_kinds(&self, column: &Name, words: &BTreeSet<&String>) -> Option<Self> {
        fn last_line(parts: &mut [Part]) -> Option<&mut Vec<Part>> {
            match parts.last_mut()? {
                Part::Repeat(_, body) => match body.last()? {
                    Part::Repeat(..) => last_line(body),
                    _ => Some(body),
                },
                _ => None,
            }
        }
        let mut layout = self.clone();
        let mut parts = std::mem::take(&mut layout.parts);
        let line = last_line(&mut parts)?;
        let columns = fields_of(line);
        (self.matching(column) == columns[..1] && columns.len() == line.len()).then_some(())?;
        let kinds = words.iter().map(|&word| {
            let own = columns[1..]
                .iter()
                .map(|&it| layout.add(self.fields[it].clone()));
            (word.clone(), own.collect())
        });
        *line = vec![Part::Choice(kinds.collect())];
        Self { parts, ..layout }.resolved()
    }
}

/// The first word and the names of each kind of line that a sentence quotes, such as `1 l r`.
pub fn quoted_kinds(sentence: &str) -> Vec<(String, Vec<Name>)> {
    let quoted = regex!(r"[\u{e000}-\u{e07f}]*\u{e020}[\u{e000}-\u{e07f}]+").find_iter(sentence);
    // An item of a list may start with one that is not quoted, or has no names.
    let item = regex!(
        r"^\$([1-9\u{e031}-\u{e039}\u{e021}\u{e02b}\u{e02d}\u{e03f}](?:,[\w,{}]+)?)\$,? ?[(—:-]"
    )
    .captures(sentence);
    let texts = quoted
        .map(|it| unquote(it.as_str()))
        .chain(item.map(|it| unquote(&it[1]).replace(',', " ")));
    let kinds = texts.filter_map(|text| {
        let mut words = text.split_whitespace();
        let word = words
            .next()
            .filter(|it| it.len() > 1 || !it.starts_with(char::is_lowercase))?;
        let name = |text| {
            Term::parse(text)?
                .name()
                .filter(|it| it.base.len() <= 3)
                .cloned()
        };
        Some((word.to_owned(), words.map(name).collect::<Option<_>>()?))
    });
    kinds.collect()
}

/// Takes "if $t_i=2$" from a sentence, and returns its name and its value too.
pub fn without_condition(sentence: &str) -> Option<(String, Name, String)> {
    let condition = regex!(
        r"^If \$([^$=]+)=(\d)\$,?(?: then)?|,? (?:if|when|for each \$i\$ such that) \$([^$=]+)=(\d)\$[.,]?$"
    );
    let found = condition.captures(sentence)?;
    let mut parts = groups(&found);
    let name = Term::parse(parts.next()?)?.name()?.clone();
    Some((
        sentence.replace(&found[0], " "),
        name,
        parts.next()?.to_owned(),
    ))
}

/// Takes "in a query of the second type" from a sentence, and returns the kinds that it names.
pub fn without_kinds(sentence: &str) -> (String, Vec<String>) {
    let scope = regex!(
        r"(?i)^(?:in|for|if|when) (?:[^,$]|\$[^$]*\$)*?\b(?:quer|operation|event)(?:[^,$]|\$[^$]*\$)*, | (?:in|for) (?:all|each|every|an?|the)? ?(?:[^,$]|\$\d\$)*\b(?:quer|operation|event)(?:[^,$]|\$\d\$)*$"
    );
    let filler = regex!(
        r"(?i)\b(in|for|if|when|all|each|every|an?|the|of|is|or|and|with|given|th|type|kind|format|form|quer\w+|operations?|events?|first|second|third|fourth|\d(st|nd|rd)?)s?\b"
    );
    let is_plain = |it: &str| {
        !filler
            .replace_all(&words_of(it), "")
            .contains(char::is_alphabetic)
    };
    let Some(found) = scope.find(sentence).filter(|it| is_plain(it.as_str())) else {
        return (sentence.to_owned(), Vec::new());
    };
    let words = with_ordinals_as_numbers(found.as_str());
    let kinds = regex!(r"[ -]\$?([1-9])(?:,([1-9]))?(?:\$|st|nd|rd|th| )").captures_iter(&words);
    let kinds = kinds.flat_map(|it| Vec::from_iter(groups(&it).map(str::to_owned)));
    (sentence.replace(found.as_str(), " "), kinds.collect())
}
