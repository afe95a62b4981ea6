//! A parsed description, and the values of an input that follows it.
//!
//! Every length is an expression. A length that the input does not state, such as that of a JSON
//! array, is an *implicit* variable placed just before the array: it is generated and shrunk like
//! any other number, but never written, and reading finds it by counting.

use std::ops::Range;

use super::expr::{Expr, Operator, Var};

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

    /// The least and greatest value that the bounds allow an expression.
    pub fn extremes(&self, expr: &Expr) -> (i128, i128) {
        expr.extremes(&|var| {
            var.map_or((1, MAX_VALUES), |var| {
                let bounds = &self.variables[var].bounds;
                (self.extremes(&bounds.low).0, self.extremes(&bounds.high).1)
            })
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
            ("", Some(array)) if self.json => format!("{array}.length"),
            ("", Some(array)) => format!("|{array}|"),
            (name, _) => name.to_owned(),
        }
    }

    /// Whether one repetition of `body` is a JSON array of its own, like an edge.
    pub fn is_tuple(&self, body: &[Node]) -> bool {
        self.json && body.iter().filter(|node| self.is_written(node)).count() > 1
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
}

#[derive(Clone, Debug)]
pub enum Kind {
    Number(Var),
    Array(Array),
    Repeat(Repeat),
    /// A line whose first word decides what follows.
    Choice(Vec<(String, Vec<Node>)>),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub bounds: Bounds,
    pub implicit: bool,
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

/// An inclusive range. Real numbers are held as integers, scaled by `10^decimals`.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
    pub decimals: u32,
}

impl Bounds {
    pub fn integers(low: Expr, high: Expr) -> Self {
        Self {
            low,
            high,
            decimals: 0,
        }
    }

    /// How many values lie within.
    pub fn width(&self) -> Expr {
        self.high
            .clone()
            .with(Operator::Subtract, self.low.clone())
            .plus(1)
    }

    pub fn vary_with_position(&self) -> bool {
        self.low.mentions_position() || self.high.mentions_position()
    }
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
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub ends: [Var; 2],
    pub vertices: Bounds,
    pub traits: GraphTraits,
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

/// The two ends of the edge that `row` holds.
pub fn edge_of(row: &[Value]) -> (i128, i128) {
    match row {
        [Value::Number(from), Value::Number(to), ..] => (*from, *to),
        _ => unreachable!("the parser makes every edge start with two numbers"),
    }
}

/// The value of a range that is nearest to zero.
pub fn simplest((low, high): (i128, i128)) -> i128 {
    high.min(0).max(low)
}
