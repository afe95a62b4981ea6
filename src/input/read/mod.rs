//! Reads an input against the rules. This is the one definition of what is valid.

mod array;
mod tokens;

use std::collections::HashSet;

use super::expr::{Expr, Var};
use super::rules::{Bounds, Kind, Node, Repeat, Rules, Value, edge_of};
use super::state::WalkState;
use super::write::Decimal;
use super::{Violation, graph};
use tokens::{Tokenizer, parse_number, preview};

type Result<T> = std::result::Result<T, Violation>;

pub fn validate(rules: &Rules, input: &[u8]) -> Result<()> {
    Reader::new(rules, input, false).whole_input().map(drop)
}

pub fn read(rules: &Rules, input: &[u8]) -> Result<Vec<Value>> {
    Reader::new(rules, input, true).whole_input()
}

/// The greatest value that a number has anywhere in a valid input.
pub fn greatest(rules: &Rules, input: &[u8], var: Var) -> Option<i128> {
    let mut reader = Reader::new(rules, input, false);
    reader.whole_input().ok()?;
    reader.greatest[var]
}

struct Reader<'a> {
    tokens: Tokenizer<'a>,
    state: WalkState<'a>,
    /// The implicit lengths that have yet to be counted.
    uncounted: Vec<bool>,
    /// Whether repetitions are kept once checked; validating a large input needs no copy of it.
    keep_rows: bool,
    greatest: Vec<Option<i128>>,
}

impl<'a> Reader<'a> {
    fn new(rules: &'a Rules, input: &'a [u8], keep_rows: bool) -> Self {
        Self {
            tokens: Tokenizer::new(input, rules.json),
            state: WalkState::new(rules),
            uncounted: vec![false; rules.variables.len()],
            keep_rows,
            greatest: vec![None; rules.variables.len()],
        }
    }

    fn violation(&self, rule: &str, problem: String) -> Violation {
        Violation {
            line: self.tokens.line,
            problem,
            rule: rule.to_owned(),
        }
    }

    fn whole_input(&mut self) -> Result<Vec<Value>> {
        let nodes = &self.state.rules.nodes;
        let values = self.block(nodes)?;
        while !self.tokens.at_end() {
            if let Some(token) = self.tokens.token() {
                let problem = format!("expected the end of the input, found `{}`", preview(token));
                return Err(self.violation(nodes.last().map_or("", |last| &last.rule), problem));
            }
            self.tokens.next_line();
        }
        Ok(values)
    }

    fn block(&mut self, nodes: &[Node]) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(nodes.len());
        for node in nodes {
            values.push(match &node.kind {
                Kind::Number(var) => self.variable(node, *var)?,
                Kind::Array(array) => self.array(node, array)?,
                Kind::Repeat(repeat) => self.repeat(node, repeat)?,
                Kind::Choice(options) => self.choice(node, options)?,
            });
            if node.ends_line {
                if let Some(token) = self.tokens.token() {
                    let problem =
                        format!("expected the end of the line, found `{}`", preview(token));
                    return Err(self.violation(&node.rule, problem));
                }
                self.tokens.next_line();
            }
        }
        self.state.write_back(nodes, &mut values);
        Ok(values)
    }

    fn unexpected(&self, node: &Node, expected: &str, found: Option<&[u8]>) -> Violation {
        let found = match found {
            Some(token) => format!("`{}`", preview(token)),
            None if self.tokens.at_end() => "the end of the input".to_owned(),
            None => "the end of the line".to_owned(),
        };
        self.violation(&node.rule, format!("expected {expected}, found {found}"))
    }

    /// Takes a bracket, if the layout has them.
    fn bracket(&mut self, node: &Node, bracket: &str) -> Result<()> {
        if !self.state.rules.json {
            return Ok(());
        }
        match self.tokens.token() {
            Some(token) if token == bracket.as_bytes() => Ok(()),
            found => Err(self.unexpected(node, &format!("`{bracket}` in {}", node.name), found)),
        }
    }

    fn number(&mut self, node: &Node, bounds: &Bounds, index: Option<usize>) -> Result<i128> {
        let token = self.tokens.token();
        let Some((token, value)) =
            token.and_then(|token| Some((token, parse_number(token, bounds.decimals)?)))
        else {
            let kind = match bounds.decimals {
                0 => "an integer".to_owned(),
                places => format!("a number with at most {places} decimals"),
            };
            return Err(self.unexpected(
                node,
                &format!("{kind} for {}", subject(node, index)),
                token,
            ));
        };
        let (low, high) = self.state.range(bounds);
        Some(value)
            .filter(|value| (low..=high).contains(value))
            .ok_or_else(|| {
                let [low, high] = [low, high].map(|bound| Decimal(bound, bounds.decimals));
                let (subject, value) = (subject(node, index), preview(token));
                self.violation(
                    &node.rule,
                    format!("{subject} is {value}, outside {low}..{high}"),
                )
            })
    }

    fn variable(&mut self, node: &Node, var: Var) -> Result<Value> {
        let variable = &self.state.rules.variables[var];
        if variable.implicit {
            // The columns of a grid without rows are never counted.
            self.state.values[var] = self.state.evaluate(&variable.bounds.low);
            self.uncounted[var] = true;
        } else {
            let value = self.number(node, &variable.bounds, None)?;
            self.assign(var, value)?;
        }
        Ok(Value::Number(self.state.values[var]))
    }

    fn assign(&mut self, var: Var, value: i128) -> Result<()> {
        self.state.values[var] = value;
        self.greatest[var] = self.greatest[var].max(Some(value));
        for condition in &self.state.rules.variables[var].conditions {
            let Some(rule) = &condition.rule else {
                continue;
            };
            let (left, right) = self.state.sides(condition);
            if !condition.relation.holds(left, right) {
                return Err(self.violation(
                    rule,
                    match condition.sum {
                        Some(_) => format!("the sum reaches {left}, and its limit is {right}"),
                        None => format!("the left side is {left} and the right side is {right}"),
                    },
                ));
            }
        }
        self.state.add_to_sums(var);
        Ok(())
    }

    fn uncounted(&self, length: &Expr) -> Option<Var> {
        match *length {
            Expr::Variable(var) if self.uncounted[var] => Some(var),
            _ => None,
        }
    }

    /// Checks a length that was found by counting, or learns it if it is implicit.
    fn counted(&mut self, node: &Node, length: &Expr, found: usize) -> Result<()> {
        let (found, implicit) = (found as i128, self.uncounted(length));
        let (low, high) = match implicit {
            Some(var) => self.state.range(&self.state.rules.variables[var].bounds),
            None => (self.state.evaluate(length), self.state.evaluate(length)),
        };
        if !(low..=high).contains(&found) {
            let expected = if low == high {
                format!("not {low}")
            } else {
                format!("outside {low}..{high}")
            };
            return Err(self.violation(
                &node.rule,
                format!("{} has length {found}, {expected}", node.name),
            ));
        }
        implicit.map_or(Ok(()), |var| {
            self.uncounted[var] = false;
            self.assign(var, found)
        })
    }

    /// The length of what starts here. `count` is asked only where the layout shows the end.
    fn length(
        &mut self,
        node: &Node,
        length: &Expr,
        count: fn(&Tokenizer<'a>) -> usize,
    ) -> Result<usize> {
        if self.state.rules.json || self.uncounted(length).is_some() {
            let found = count(&self.tokens);
            return self.counted(node, length, found).map(|()| found);
        }
        let length = self.state.evaluate(length);
        usize::try_from(length).map_err(|_| {
            self.violation(
                &node.rule,
                format!("{} would have length {length}", node.name),
            )
        })
    }

    fn repeat(&mut self, node: &Node, repeat: &Repeat) -> Result<Value> {
        let rules = self.state.rules;
        self.bracket(node, "[")?;
        let count_ahead = if rules.json {
            Tokenizer::values_left
        } else {
            Tokenizer::lines_left
        };
        let count = self.length(node, &repeat.count, count_ahead)?;
        let (first_line, is_tuple) = (self.tokens.line, rules.is_tuple(&repeat.body));
        let keep_rows = self.keep_rows;
        self.keep_rows |= repeat.distinct;
        let (mut rows, mut edges, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        self.state.enter(count);
        for index in 0..count {
            let line = self.tokens.line;
            if is_tuple {
                self.bracket(node, "[")?;
            }
            let row = self.block(&repeat.body)?;
            if is_tuple {
                self.bracket(node, "]")?;
            }
            if repeat.distinct && !seen.insert(row.clone()) {
                let problem = format!("entry {} repeats an earlier one", index + 1);
                return Err(Violation {
                    line,
                    ..self.violation(&node.rule, problem)
                });
            }
            if repeat.graph.is_some() {
                edges.push(edge_of(&row));
            }
            if keep_rows {
                rows.push(row);
            }
            self.state.advance();
        }
        self.state.leave();
        self.keep_rows = keep_rows;
        self.bracket(node, "]")?;

        if let Some(graph) = &repeat.graph {
            graph::check(&edges, self.state.range(&graph.vertices), graph.traits).map_err(
                |(edge, problem)| {
                    let line = first_line + edge.filter(|_| !rules.json).unwrap_or(0);
                    Violation {
                        line,
                        ..self.violation(&node.rule, problem)
                    }
                },
            )?;
        }
        Ok(Value::Rows(rows))
    }

    fn choice(&mut self, node: &Node, options: &[(String, Vec<Node>)]) -> Result<Value> {
        let token = self.tokens.token();
        let Some(chosen) = options
            .iter()
            .position(|(word, _)| Some(word.as_bytes()) == token)
        else {
            let words: Vec<_> = options
                .iter()
                .map(|(word, _)| format!("`{word}`"))
                .collect();
            return Err(self.unexpected(node, &words.join(" or "), token));
        };
        Ok(Value::Choice(chosen, self.block(&options[chosen].1)?))
    }
}

/// What to call a value in a message: `n`, or `item 3 of a`.
fn subject(node: &Node, index: Option<usize>) -> String {
    match index {
        Some(index) => format!("item {} of {}", index + 1, node.name),
        None => node.name.clone(),
    }
}
