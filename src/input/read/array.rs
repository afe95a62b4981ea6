//! Reads arrays, strings and binary trees.

use std::borrow::Cow;

use super::tokens::{Tokenizer, preview};
use super::whole::Sequence;
use super::{InputReader, Result, subject};
use crate::expr::Expr;
use crate::rules::{Array, Bounds, Form, Node, Value};
use crate::{binary_tree, long};

impl<'a> InputReader<'a> {
    pub(super) fn array(&mut self, node: &Node, array: &Array) -> Result<Value> {
        let (items, depths) = match &array.form {
            Form::Word(alphabet) => (self.word(node, array, alphabet)?, Vec::new()),
            Form::BinaryTree => self.binary_tree(node, array)?,
            Form::Numbers | Form::Chars(_) => (self.list(node, array)?, Vec::new()),
        };
        self.check_conditions(node, array, &items)?;
        let what = |index| match array.form {
            Form::BinaryTree => format!("node {} of {}, from the left,", index + 1, node.name),
            _ => subject(node, Some(index)),
        };
        let mut sequence = Sequence::default();
        let mut faults = items
            .iter()
            .enumerate()
            .filter_map(|(index, &item)| Some((index, sequence.push(item, array.traits).err()?)));
        if self.state.holds(node.guessed)
            && let Some((index, fault)) = faults.next().or_else(|| array.structure?.fault(&items))
        {
            return Err(self.violation(&node.rule, format!("{} {fault}", what(index))));
        }
        Ok(Value::Array { items, depths })
    }

    fn check_conditions(&mut self, node: &Node, array: &Array, items: &[i128]) -> Result<()> {
        if self.state.rules.variables[array.item].conditions.is_empty() {
            return Ok(());
        }
        self.state.enter(items.len());
        for (index, &item) in items.iter().enumerate() {
            self.assign(array.item, item).map_err(|mut violation| {
                let subject = subject(node, Some(index));
                violation.problem = format!("at {subject}, {}", violation.problem);
                violation
            })?;
            self.state.advance();
        }
        self.state.leave();
        Ok(())
    }

    fn list(&mut self, node: &Node, array: &Array) -> Result<Vec<i128>> {
        self.bracket(node, "[")?;
        let length = self.length(node, &array.length, Tokenizer::values_left)?;
        let mut items = Vec::new();
        let row = self.state.position();
        self.state.enter(length);
        for index in 0..length {
            items.push(match &array.form {
                Form::Chars(alphabet) => match *self.string(node)? {
                    [letter] => self.letter(node, array, alphabet, letter, index)?,
                    ref other => {
                        let expected = format!("one letter for {}", subject(node, Some(index)));
                        return Err(self.unexpected(
                            node,
                            &expected,
                            Some(other).filter(|text| !text.is_empty()),
                        ));
                    }
                },
                _ => match array.diagonal.filter(|_| self.state.position() == row) {
                    Some(only) => {
                        let mut only = Bounds::integers(Expr::Constant(only), Expr::Constant(only));
                        only.guessed = [node.guessed; 2];
                        self.number(node, &only, Some(index))?
                    }
                    None => self.number(node, &array.bounds, Some(index))?,
                },
            });
            self.state.advance();
        }
        self.state.leave();
        self.bracket(node, "]")?;
        Ok(items)
    }

    fn string(&mut self, node: &Node) -> Result<Cow<'a, [u8]>> {
        let token = self.tokens.token();
        if !self.state.rules.json {
            return Ok(Cow::Borrowed(token.unwrap_or_default()));
        }
        serde_json::from_slice::<String>(token.unwrap_or_default())
            .map(|text| Cow::Owned(text.into_bytes()))
            .map_err(|_| self.unexpected(node, &format!("a string in {}", node.name), token))
    }

    fn letter(
        &self,
        node: &Node,
        array: &Array,
        alphabet: &[u8],
        letter: u8,
        index: usize,
    ) -> Result<i128> {
        let position = alphabet.iter().position(|&known| known == letter);
        let is_whole = !array.bounds.guessed[1] && matches!(array.bounds.high, Expr::Constant(_));
        let is_allowed = |&it: &i128| is_whole || it <= self.state.allowed(&array.bounds).1;
        position
            .map(|position| position as i128)
            .filter(is_allowed)
            .ok_or_else(|| {
                let (subject, letter) = (subject(node, Some(index)), letter.escape_ascii());
                self.violation(
                    &node.rule,
                    format!("{subject} is `{letter}`, which is not in the alphabet"),
                )
            })
    }

    fn word(&mut self, node: &Node, array: &Array, alphabet: &[u8]) -> Result<Vec<i128>> {
        let is_invisible = !self.state.rules.json
            && self.uncounted(&array.length).is_none()
            && self.state.evaluate(&array.length) == 0;
        if is_invisible {
            return Ok(Vec::new());
        }
        let word = match array.space {
            Some(_) => self.tokens.rest_of_line().into(),
            None => self.string(node)?,
        };
        let letters = word
            .iter()
            .enumerate()
            .map(|(index, &letter)| self.letter(node, array, alphabet, letter, index));
        let items = letters.collect::<Result<Vec<_>>>();
        if let Some(range) = &array.long {
            let Some(number) = items.as_ref().ok().filter(|it| long::is_integer(it)) else {
                let found = Some(&*word).filter(|it| !it.is_empty());
                return Err(self.unexpected(node, &format!("an integer for {}", node.name), found));
            };
            if range
                .passed_end(number)
                .is_some_and(|end| self.state.holds(range.guessed[end]))
            {
                let problem = format!("{} is {}, outside its range", node.name, preview(&word));
                return Err(self.violation(&node.rule, problem));
            }
        }
        let items = items?;
        self.counted(node, &array.length, items.len())?;
        Ok(items)
    }

    fn binary_tree(&mut self, node: &Node, array: &Array) -> Result<(Vec<i128>, Vec<u32>)> {
        self.bracket(node, "[")?;
        let mut ahead = self.tokens.clone();
        let present: Vec<bool> = (0..self.tokens.values_left())
            .map(|_| ahead.token() != Some(b"null"))
            .collect();
        self.counted(
            node,
            &array.length,
            present.iter().filter(|&&present| present).count(),
        )?;
        let mut slots = Vec::new();
        for (index, present) in present.into_iter().enumerate() {
            slots.push(if present {
                Some(self.number(node, &array.bounds, Some(index))?)
            } else {
                self.tokens.token();
                None
            });
        }
        self.bracket(node, "]")?;
        binary_tree::from_level_order(&slots).ok_or_else(|| {
            self.violation(
                &node.rule,
                format!("{} has a node without a parent", node.name),
            )
        })
    }
}
