//! A parsed description.
//!
//! Every length is an expression. A length that the input does not state, such as that of a JSON
//! array, is an *implicit* variable placed just before the array: it is generated and shrunk like
//! any other number, but never written, and reading finds it by counting.

use std::ops::Range;

pub use super::bounds::{Bounds, Set};
use super::columns::{Column, Key};
use super::expr::{Expr, Var};
use super::long::LongRange;
pub use super::structure::Structure;
pub use super::value::{Total, Value, edge_of};

/// The most numbers and letters that an input may hold.
pub const MAX_VALUES: i128 = 20_000_000;
/// Every number fits in 64 bits, signed or unsigned.
pub const LEAST: i128 = i64::MIN as i128;
pub const GREATEST: i128 = u64::MAX as i128;
/// What messages call repeated lines that have no name.
pub const UNNAMED_LIST: &str = "the list";

#[derive(Clone, Debug)]
pub struct Rules {
    pub nodes: Vec<Node>,
    pub variables: Vec<Variable>,
    /// For each `sum`, how many repetitions lie outside what it adds up.
    pub sum_depths: Vec<usize>,
    pub json: bool,
    /// The design class whose calls these describe, in the form that `calls` gives them.
    pub class: Option<String>,
    /// Some bound or trait is marked with `?`.
    pub has_guesses: bool,
    /// The statement promises something that generated inputs may break.
    pub has_rules_in_words: bool,
}

impl Rules {
    pub fn is_written(&self, node: &Node) -> bool {
        !matches!(node.kind, Kind::Number(var) if self.variables[var].implicit)
    }

    /// The count and the repetition, if the input is a number and then that many tests.
    pub fn tests(&self) -> Option<(Var, &Repeat)> {
        let [count, tests] = &self.nodes[..] else {
            return None;
        };
        match (&count.kind, &tests.kind) {
            (&Kind::Number(var), Kind::Repeat(repeat))
                if repeat.count == Expr::Variable(var)
                    && self.is_written(count)
                    && tests.takes_lines()
                    && (self.variables[var].counts_cases
                        || count.name.eq_ignore_ascii_case("t"))
                    && !self.variables.iter().any(|it| it.bounds.high.mentions(var)) =>
            {
                Some((var, repeat))
            }
            _ => None,
        }
    }

    /// Whether values in these bounds are vertices or indices: their upper bound is a size.
    pub fn is_index(&self, bounds: &Bounds) -> bool {
        bounds.high.any(&|part| match *part {
            Expr::Variable(var) => self.variables[var].is_size,
            Expr::Position => true,
            _ => false,
        })
    }

    /// The sums and counts of an array that rules mention.
    pub fn totals_of(&self, node: &Node) -> impl Iterator<Item = (Var, Total)> + use<'_> {
        let first = node.item.unwrap_or(self.variables.len());
        (first..self.variables.len()).filter_map(move |var| match self.variables[var].origin {
            Origin::Total { item, kind } if item == first => Some((var, kind)),
            _ => None,
        })
    }

    /// What a statement calls a number. A length that has no name is called after its array.
    pub fn name_of(&self, var: Var) -> String {
        fn measured(nodes: &[Node], var: Var) -> Option<&str> {
            nodes.iter().find_map(|node| match &node.kind {
                Kind::Array(array) if array.length.mentions(var) => Some(&*node.name),
                Kind::Repeat(repeat) if repeat.count.mentions(var) => Some(&*node.name),
                Kind::Repeat(repeat) => measured(&repeat.body, var),
                _ => None,
            })
        }
        match (&*self.variables[var].name, measured(&self.nodes, var)) {
            ("", None | Some(UNNAMED_LIST)) => "lines".to_owned(),
            ("", Some("calls")) if self.class.is_some() => "calls".to_owned(),
            ("", Some(array)) if self.json => format!("{array}.length"),
            ("", Some(array)) => format!("|{array}|"),
            (name, _) => name.to_owned(),
        }
    }

    /// Whether one repetition of `body` is a JSON array of its own, like an edge.
    pub fn is_tuple(&self, body: &[Node]) -> bool {
        let is_call = matches!(
            body,
            [Node {
                kind: Kind::Choice(_),
                ..
            }]
        );
        self.json && (is_call || body.iter().filter(|node| self.is_written(node)).count() > 1)
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub name: String,
    /// The rule as the user wrote it, and where.
    pub rule: String,
    pub span: Range<usize>,
    pub ends_line: bool,
    /// What stands between it and the next value instead of a space, as in `12:30`.
    pub joint: Option<String>,
    /// Its traits, such as `sorted` or `connected`, are guesses.
    pub guessed: bool,
    /// What stands for its items, if it is a whole array or grid.
    pub item: Option<Var>,
}

impl Node {
    /// Whether it is a grid or repeated lines.
    pub fn takes_lines(&self) -> bool {
        matches!(&self.kind, Kind::Repeat(repeat) if !repeat.on_one_line)
    }

    /// The array that it is, or that each row of it is.
    pub fn array(&self) -> Option<&Array> {
        let mut node = self.item.and(Some(self))?;
        loop {
            match &node.kind {
                Kind::Array(array) => return Some(array),
                Kind::Repeat(repeat) => node = repeat.body.last()?,
                _ => return None,
            }
        }
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    Number(Var),
    Array(Array),
    Repeat(Repeat),
    /// A line whose first word decides what follows.
    Choice(Vec<Alternative>),
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub word: String,
    pub nodes: Vec<Node>,
    /// For a method, the number of earlier calls to it.
    pub counter: Option<Var>,
    /// What must hold for it to be chosen.
    pub guards: Vec<Condition>,
}

/// Where a variable gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// From a `Kind::Number`.
    Number,
    /// It is each item of an array in turn.
    Item,
    /// It follows from all the items of an array.
    Total { item: Var, kind: Total },
    /// It counts the calls to a method.
    Calls,
    /// It is what that variable was on the line before, or the item before.
    Previous(Var),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub bounds: Bounds,
    /// The least and greatest value that its bounds can allow.
    pub extremes: (i128, i128),
    pub origin: Origin,
    pub implicit: bool,
    /// The traits of its values down the repeated lines, or along its array.
    pub column: Traits,
    /// A condition with `previous` drives its values this way, so each must leave room for the rest.
    pub drift: Option<SortOrder>,
    /// It stands for the items of an array that a later rule indexes.
    pub is_indexed: bool,
    /// How many repetitions enclose it.
    pub depth: usize,
    /// The conditions that can be decided once this, their last variable, is known.
    pub conditions: Vec<Condition>,
    /// It decides a length, a count or the number of vertices.
    pub is_size: bool,
    /// It counts repetitions that have sizes of their own.
    pub counts_cases: bool,
    /// The larger it is, the smaller a later number has to be.
    pub shares_a_limit: bool,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
    /// Which running total `left` adds to, if this is a `sum`.
    pub sum: Option<usize>,
    /// `None` if it only follows from another rule, as `m >= n-1` does from `connected`. Those
    /// guide the generator; the validator reports the rule that they follow from.
    pub rule: Option<String>,
    pub guessed: bool,
    /// Its sides are positions in an alphabet, which would mean nothing in a message.
    pub is_of_letters: bool,
}

impl Condition {
    pub fn mentions(&self, var: Var) -> bool {
        self.left.mentions(var) || self.right.mentions(var)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }
}

/// Numbers or letters. A letter is held as its position in the alphabet.
#[derive(Clone, Debug)]
pub struct Array {
    pub length: Expr,
    pub bounds: Bounds,
    pub form: Form,
    pub traits: Traits,
    pub structure: Option<Structure>,
    /// In a square matrix, the value of item `i` of row `i`, whatever the bounds.
    pub diagonal: Option<i128>,
    /// What stands for its items in conditions and in later bounds.
    pub item: Var,
    /// It is the digits of an integer in this range.
    pub long: Option<LongRange>,
    /// If it is a string with spaces, and so the rest of its line, the letter that is the space.
    pub space: Option<i128>,
}

impl Array {
    pub fn plain(length: Expr, bounds: Bounds, form: Form, item: Var) -> Self {
        Self {
            length,
            bounds,
            form,
            traits: Traits::default(),
            structure: None,
            diagonal: None,
            item,
            long: None,
            space: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    pub distinct: bool,
    pub order: Option<SortOrder>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Numbers,
    /// Letters of this alphabet, joined into one string.
    Word(Vec<u8>),
    /// Letters of this alphabet, each on its own.
    Chars(Vec<u8>),
    BinaryTree,
}

impl Form {
    pub fn has_letters(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Chars(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortOrder {
    Ascending,
    Descending,
}

impl SortOrder {
    pub fn sort(self, items: &mut [i128]) {
        items.sort_unstable();
        if self == Self::Descending {
            items.reverse();
        }
    }
}

#[derive(Clone, Debug)]
pub struct Repeat {
    pub count: Expr,
    pub body: Vec<Node>,
    pub distinct: bool,
    /// If set, each repetition is an edge, and the body starts with its two ends.
    pub graph: Option<Graph>,
    /// Each repetition is a row of a symmetric matrix.
    pub symmetric: bool,
    /// Each repetition is a word, and they share a line.
    pub on_one_line: bool,
    /// The line that follows the last repetition.
    pub until: Option<String>,
    pub keys: Vec<Key>,
    pub columns: Vec<Column>,
}

impl Repeat {
    pub fn plain(count: Expr, body: Vec<Node>) -> Self {
        Self {
            count,
            body,
            distinct: false,
            graph: None,
            symmetric: false,
            on_one_line: false,
            until: None,
            keys: Vec::new(),
            columns: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub ends: [Var; 2],
    pub vertices: Bounds,
    pub traits: GraphTraits,
    pub path: Option<Path<Expr>>,
}

/// The edges lead from one vertex to another, or to all.
#[derive(Clone, Copy, Debug)]
pub struct Path<T> {
    pub from: T,
    pub to: Option<T>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GraphTraits {
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

impl GraphTraits {
    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }
}

/// The least and greatest value that the bounds allow an expression.
pub fn extremes(variables: &[Variable], expr: &Expr) -> (i128, i128) {
    expr.extremes(&|var| var.map_or((1, MAX_VALUES), |var| variables[var].extremes))
}

/// The value of a range that is nearest to zero.
pub fn simplest((low, high): (i128, i128)) -> i128 {
    high.min(0).max(low)
}
