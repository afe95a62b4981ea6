//! Follows a sample through a layout, and notes what it shows of each field.

use std::collections::BTreeSet;

use super::layout::{Field, Layout, Part};
use super::term::Term;

/// Samples are small. A count above this shows that a layout is wrong.
const MOST_REPEATS: i128 = 1_000_000;

impl Layout {
    /// Returns how many of the lines it takes, if it ends where a line does.
    pub fn follow(&mut self, lines: &[&str]) -> Option<usize> {
        let (line, token) = self.follow_start(lines)?;
        (token == 0).then_some(line)
    }

    /// Returns the line and the token that come after it.
    pub fn follow_start(&mut self, lines: &[&str]) -> Option<(usize, usize)> {
        let mut cursor = Cursor {
            lines: Vec::from_iter(lines.iter().map(|it| Vec::from_iter(it.split_whitespace()))),
            line: 0,
            token: 0,
            position: 1,
            values: vec![None; self.fields.len()],
            fields: &mut self.fields,
        };
        cursor.pass(&self.parts)?;
        Some((cursor.line, cursor.token))
    }
}

struct Cursor<'a> {
    lines: Vec<Vec<&'a str>>,
    line: usize,
    token: usize,
    /// Among the repeated lines, from 1.
    position: i128,
    values: Vec<Option<i128>>,
    fields: &'a mut [Field],
}

impl<'a> Cursor<'a> {
    fn ahead(&self) -> &[&'a str] {
        self.lines
            .get(self.line)
            .map_or(&[], |it| &it[self.token..])
    }

    fn is_at_blank(&self) -> bool {
        self.line < self.lines.len() && self.ahead().is_empty()
    }

    fn take(&mut self, count: usize) -> Option<Vec<&'a str>> {
        let taken = self.ahead().get(..count)?.to_vec();
        self.token += count;
        if self.ahead().is_empty() {
            (self.line, self.token) = (self.line + 1, 0);
        }
        Some(taken)
    }

    fn count(&self, term: &Term) -> Option<usize> {
        let value = |part: &Term| match part {
            Term::Field(at) => self.values[*at].map(Term::Integer),
            Term::Position => Some(Term::Integer(self.position)),
            _ => None,
        };
        match term.map(&value) {
            Term::Integer(count @ 0..=MOST_REPEATS) => Some(count as usize),
            _ => None,
        }
    }

    fn pass(&mut self, parts: &[Part]) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Field(at) => self.field(*at),
            Part::Repeat(count, body) => {
                let count = self.count(count).filter(|&it| it <= self.lines.len())?;
                (1..=count).try_for_each(|position| {
                    self.position = position as i128;
                    if let [Part::Field(first), ..] = **body
                        && position > 1
                        && self.fields[first].follows_blank == Some(false)
                        && self.is_at_blank()
                    {
                        self.fields[first].follows_separator = true;
                        self.line += 1;
                    }
                    self.pass(body)
                })
            }
            Part::Choice(kinds) => {
                let word = self.take(1)?[0];
                self.pass(&kinds.iter().find(|it| it.0 == word)?.1)
            }
        })
    }

    fn field(&mut self, at: usize) -> Option<()> {
        let mut count = 1;
        if self.token == 0 && self.fields[at].length.is_none() {
            let is_blank = self.is_at_blank();
            (*self.fields[at].follows_blank.get_or_insert(is_blank) == is_blank).then_some(())?;
            self.line += usize::from(is_blank);
        }
        if let Some(length) = &self.fields[at].length {
            let length = self.count(length)?;
            if length == 0 {
                self.line += usize::from(self.is_at_blank());
                return Some(());
            }
            let is_joined = self.ahead().len() < length && self.ahead().first()?.len() == length;
            if length > 1 && *self.fields[at].is_joined.get_or_insert(is_joined) != is_joined {
                return None;
            }
            count = if is_joined { 1 } else { length };
        }
        let tokens = self.take(count)?;
        self.values[at] = tokens[0].parse().ok();
        let lengths = self.fields[at]
            .lengths
            .get_or_insert_with(|| (0..at).collect());
        lengths.retain(|&it| self.values[it] == Some(tokens[0].len() as i128));
        let numbers = BTreeSet::from_iter(tokens.iter().flat_map(|it| it.parse::<usize>()));
        self.fields[at].is_no_permutation |= numbers.len() < count || numbers.last() > Some(&count);
        self.fields[at]
            .seen
            .extend(tokens.into_iter().map(str::to_owned));
        self.fields[at].is_followed |= self.token > 0;
        Some(())
    }
}
