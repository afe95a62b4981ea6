//! Checks the rules that mention more than one value: order, repeats and symmetry.

use std::collections::HashSet;

use crate::rules::{SortOrder, Traits, Value};

/// The values of an array or a column, so far.
#[derive(Clone, Default)]
pub struct Sequence {
    last: Option<i128>,
    seen: HashSet<i128>,
}

impl Sequence {
    /// Takes the next value, or says what is wrong with it.
    pub fn push(&mut self, value: i128, traits: Traits) -> Result<(), &'static str> {
        match (self.last.replace(value), traits.order) {
            (Some(last), Some(SortOrder::Ascending)) if value < last => {
                Err("is less than the one before")
            }
            (Some(last), Some(SortOrder::Descending)) if value > last => {
                Err("is greater than the one before")
            }
            _ if traits.distinct && !self.seen.insert(value) => Err("repeats an earlier one"),
            _ => Ok(()),
        }
    }
}

/// The first column, from 0, in which a new row of a matrix differs from its mirror image.
pub fn asymmetry(above: &[Vec<Value>], row: &[Value]) -> Option<usize> {
    let mut mirrored = above
        .iter()
        .map(|it| it[0].items()[above.len()])
        .zip(row[0].items());
    mirrored.position(|(mirror, &item)| mirror != item)
}
