//! The values of an input, in a tree shaped like its rules.

use std::collections::BTreeMap;

/// What an input holds for one `Node`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Number(i128),
    /// `depths` is empty except for a binary tree, whose shape it gives.
    Array {
        items: Vec<i128>,
        depths: Vec<u32>,
    },
    Rows(Vec<Vec<Value>>),
    Choice(usize, Vec<Value>),
}

impl Value {
    pub fn list(items: Vec<i128>) -> Self {
        let depths = Vec::new();
        Self::Array { items, depths }
    }

    /// Those of an array; none of anything else.
    pub fn items(&self) -> &[i128] {
        match self {
            Self::Array { items, .. } => items,
            _ => &[],
        }
    }

    /// Those of an array, or of one row of a grid after another.
    pub fn all_items(&self) -> Vec<i128> {
        match self {
            Self::Rows(rows) => Vec::from_iter(rows.iter().flatten().flat_map(Self::all_items)),
            _ => self.items().to_vec(),
        }
    }

    /// The items of an array, or of each row of a grid.
    pub fn arrays_mut(&mut self) -> Vec<&mut Vec<i128>> {
        match self {
            Self::Array { items, .. } => vec![items],
            Self::Rows(rows) => rows
                .iter_mut()
                .flatten()
                .flat_map(Self::arrays_mut)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// How often each item of an array or a grid occurs.
    pub fn occurrences(&self) -> BTreeMap<i128, i128> {
        let mut occurrences = BTreeMap::new();
        for item in self.all_items() {
            *occurrences.entry(item).or_default() += 1;
        }
        occurrences
    }

    /// Of an array or a grid.
    pub fn total(&self, kind: Total) -> i128 {
        match (kind, self) {
            (Total::Distinct, _) => self.occurrences().len() as i128,
            (Total::Commonest, _) => self.occurrences().into_values().max().unwrap_or(0),
            (_, Self::Rows(rows)) => rows.iter().flatten().map(|it| it.total(kind)).sum(),
            (Total::Sum, _) => self.items().iter().sum(),
            (Total::Count(of), _) => self.items().iter().filter(|&&it| it == of).count() as i128,
        }
    }
}

/// A number that follows from all the items of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    Sum,
    /// How many have this value.
    Count(i128),
    /// How many different values there are.
    Distinct,
    /// How often the commonest value occurs.
    Commonest,
}

/// The two ends of the edge that `row` holds.
pub fn edge_of(row: &[Value]) -> (i128, i128) {
    match row {
        [Value::Number(from), Value::Number(to), ..] => (*from, *to),
        _ => unreachable!("the parser makes every edge start with two numbers"),
    }
}
