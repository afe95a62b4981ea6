//! Writes rules down as an input description. This file has its lines and blocks.

mod conditions;
mod values;

use super::facts::Trait;
use super::layout::{Field, Part, fields_of};
use super::rules::Rules;
use super::term::{Term, is_running};
use crate::statement::regex;

/// Words of the description's own language.
const RESERVED: [&str; 13] = [
    "gcd", "i", "in", "sum", "count", "min", "max", "tree", "times", "edges", "blank", "distinct",
    "or",
];

/// With this in it a description does not parse, and so the sentence at fault is kept in words.
const UNSAYABLE: &str = "…";

pub fn description(rules: &Rules<'_>) -> String {
    let mut names: Vec<String> = Vec::new();
    let used = fields_of(&rules.layout.parts);
    for (at, field) in rules.layout.fields.iter().enumerate() {
        if !used.contains(&at) {
            names.push(String::new());
            continue;
        }
        let fixed = field.name.indices.iter().filter(|it| !is_running(it));
        let mut name = String::from_iter(
            [&field.name.base]
                .into_iter()
                .chain(fixed)
                .flat_map(|it| it.chars())
                .filter(char::is_ascii_alphanumeric),
        );
        if !name.starts_with(char::is_alphabetic) {
            name.insert(0, if field.is_text { 's' } else { 'x' });
        }
        let numbered = (2..).map(|it| format!("{name}_{it}"));
        let free = [name.clone()]
            .into_iter()
            .chain(numbered)
            .find(|it| !names.contains(it) && !RESERVED.contains(&&**it));
        names.extend(free);
    }
    let mut writer = Writer {
        rules,
        names,
        lines: Vec::new(),
        totals: Vec::new(),
    };
    writer.block(&rules.layout.parts, 0);
    writer.lines.extend(writer.totals);
    writer.lines.join("\n") + "\n"
}

struct Writer<'a> {
    rules: &'a Rules<'a>,
    names: Vec<String>,
    lines: Vec<String>,
    /// The sums over all tests, which come last.
    totals: Vec<String>,
}

impl Writer<'_> {
    fn field(&self, at: usize) -> &Field {
        &self.rules.layout.fields[at]
    }

    fn has(&self, at: usize, kind: Trait) -> bool {
        self.rules.known[at].traits.contains(&kind)
    }

    fn block(&mut self, parts: &[Part], depth: usize) {
        for line in self.lines_of(parts) {
            if self.follows_blank(line) {
                self.lines.push("  ".repeat(depth) + "blank");
            }
            match line {
                [Part::Repeat(count, body)] => self.repeat(count, body, depth),
                _ => self
                    .lines
                    .push("  ".repeat(depth) + &self.line(line, false)),
            }
            if !matches!(line, [Part::Repeat(_, body)] if self.is_block(body)) {
                for at in fields_of(line) {
                    self.totals_of(at, depth);
                }
            }
        }
    }

    fn lines_of<'p>(&self, parts: &'p [Part]) -> Vec<&'p [Part]> {
        // Where no sample shows a value, it is taken to share its line.
        let goes_on = |it: &Field| it.is_followed || it.seen.is_empty() && it.length.is_none();
        let is_one_line = |a: &Part, b: &Part| match (a, b) {
            (Part::Field(a), Part::Field(_)) => goes_on(self.field(*a)),
            _ => false,
        };
        parts.chunk_by(is_one_line).collect()
    }

    /// Whether it takes more than one line.
    fn is_block(&self, body: &[Part]) -> bool {
        self.lines_of(body).len() > 1
            || matches!(body, [Part::Repeat(..)])
            || self.follows_blank(body)
            || matches!(body, [Part::Field(at), ..] if self.field(*at).follows_separator)
    }

    fn follows_blank(&self, line: &[Part]) -> bool {
        matches!(line, [Part::Field(at), ..] if self.field(*at).follows_blank == Some(true))
    }

    fn repeat(&mut self, count: &Term, body: &[Part], depth: usize) {
        let (indent, times, fields) = ("  ".repeat(depth), self.term(count, None), fields_of(body));
        let together = self.rules.distinct_columns.iter().filter(|it| {
            self.field(it[0]).scope.last() == Some(&fields[0])
                && (it.len() > 1 || self.rules.is_text(it[0]) || self.field(it[0]).length.is_some())
        });
        let mut together = Vec::from_iter(together);
        if self.is_block(body) {
            self.lines.push(format!("{indent}{times} times:"));
            self.block(body, depth + 1);
            let is_separated = self.field(fields[0]).follows_separator;
            // The language cannot say that blocks differ.
            self.lines
                .extend((!together.is_empty()).then(|| UNSAYABLE.to_owned()));
            return self
                .lines
                .extend(is_separated.then(|| format!("{indent}  blank")));
        }
        let graph = self.graph(count, &fields, &mut together);
        let mut line = self.line(body, graph.is_some());
        let are_edges = self.rules.edges().is_some_and(|it| it.0[0] == fields[0]);
        if are_edges && graph.is_none() && !self.rules.graph.is_empty() {
            line += UNSAYABLE;
        }
        if are_edges && self.rules.graph.contains(&Trait::Path) {
            line += &format!(", path from 1 to {}", self.range(fields[1], true).1);
        }
        let is_whole_line = together
            .pop_if(|it| **it == fields && graph.is_none())
            .is_some();
        for columns in together {
            line += &format!(
                ", distinct {}",
                Vec::from_iter(columns.iter().map(|&it| &*self.names[it])).join(" ")
            );
        }
        // A line that is one array or one string is a row of a grid, whose letters can be counted.
        let is_row = matches!(body, [Part::Field(at)] if !self.has(*at, Trait::Letters))
            && !is_whole_line
            && regex!(r"^\w+\[[^\]]*\] [^,]*$|^\w+\[[^\]]*\] in (.[^ ]*|\{[^}]*\}[a-z\d ]*)$")
                .is_match(&line)
            && !regex!(r"^\w+\[[^\]]*(\.\.| in )|\bi\b").is_match(&line);
        self.lines.push(
            indent
                + &match (graph, line.split_once('[')) {
                    (Some(header), _) => format!("{header}: {line}"),
                    (None, Some((name, rest))) if is_row => format!("{name}[{times}][{rest}"),
                    _ if is_whole_line => format!("{times} distinct times: {line}"),
                    _ if matches!(body, [Part::Choice(_)])
                        && !self.rules.needed_kinds.is_empty() =>
                    {
                        let needed = self.rules.needed_kinds.iter().map(|it| {
                            format!("\n{}count {} in queries >= 1", "  ".repeat(depth), word(it))
                        });
                        format!(
                            "queries = {times} times: {line}{}",
                            String::from_iter(needed)
                        )
                    }
                    _ => format!("{times} times: {line}"),
                },
        );
    }

    /// The header of repeated lines that are edges. It takes over from `together` what it says.
    fn graph(
        &self,
        count: &Term,
        fields: &[usize],
        together: &mut Vec<&Vec<usize>>,
    ) -> Option<String> {
        let rules = self.rules;
        let ends = [*fields.first()?, *fields.get(1)?];
        let is_the_graph = rules.edges().is_some_and(|it| it.0 == ends);
        let has = |kind| is_the_graph && rules.graph.contains(&kind);
        let between = rules.comparisons.iter().find(|it| {
            it.distance == 1
                && [it.left.clone(), it.right.clone()]
                    .iter()
                    .all(|side| ends.map(Term::Field).contains(side))
        });
        let (is_ordered, are_unequal) = (
            between.is_some_and(|it| it.gap > 0),
            between.is_some_and(|it| it.relation == '≠'),
        );
        let are_distinct = together.iter().any(|it| **it == ends);
        let is_one_less = count.is_one_less();
        let is_tree = is_the_graph
            && is_one_less
            && rules.are_vertices(ends)
            && (has(Trait::Tree)
                || has(Trait::Connected)
                || rules.page.words.contains("tree")
                || rules.page.joins_all && !rules.is_directed());
        let mentions_graph = regex!(r"\b(edges?|roads?|flights?|graph|bridges?|connections?)\b")
            .is_match(&rules.page.words)
            || is_the_graph && !rules.graph.is_empty();
        let are_alike = is_ordered || self.range(ends[0], true) == self.range(ends[1], true);
        if !is_tree
            && !(mentions_graph
                && are_alike
                && rules.are_vertices(ends)
                && (is_the_graph || are_distinct))
            || between.is_some_and(|it| it.relation == '≤' && it.gap == 0) && !is_tree
        {
            return None;
        }
        if is_tree {
            together.retain(|it| **it != ends);
            return Some("tree".to_owned());
        }
        let is_directed = rules.is_directed();
        let is_simple = has(Trait::Single)
            || are_distinct && (is_ordered || are_unequal || has(Trait::Loopless));
        together.retain(|it| !is_simple || **it != ends);
        let traits = [
            // Such a list is nearly always a tree, however the page says so.
            (is_one_less && !has(Trait::Connected), "connected?"),
            (is_simple && !is_one_less, "simple"),
            (has(Trait::Connected), "connected"),
            (
                (is_simple || has(Trait::Acyclic))
                    && !is_one_less
                    && (is_directed || are_unequal && !has(Trait::Single))
                    && !is_ordered
                    || has(Trait::Path),
                "directed",
            ),
            (
                has(Trait::Acyclic) && !is_ordered && !is_one_less,
                "acyclic",
            ),
        ];
        let traits = String::from_iter(
            traits
                .iter()
                .filter(|it| it.0)
                .map(|it| format!("{} ", it.1)),
        );
        Some(format!("{} {traits}edges", self.term(count, None)))
    }

    fn line(&self, parts: &[Part], is_edge: bool) -> String {
        if let [Part::Choice(kinds)] = parts {
            let each = kinds.iter().map(|(first, parts)| {
                [word(first), self.line(parts, false)]
                    .join(", ")
                    .trim_end_matches([',', ' '])
                    .to_owned()
            });
            return Vec::from_iter(each).join(" | ");
        }
        let (mut items, mut fields): (Vec<String>, _) = (Vec::new(), &fields_of(parts)[..]);
        if let (true, &[from, to, ..]) = (is_edge, fields) {
            let ((low, _), (_, high)) = (self.range(from, true), self.range(to, true));
            items.push(format!(
                "{} {} in {low}..{high}",
                self.names[from], self.names[to]
            ));
            items.extend(self.conditions(to, &self.rules.range(to, true)));
            let is_loopless = self.rules.graph.contains(&Trait::Loopless)
                && !self.rules.graph.contains(&Trait::Single);
            items.extend(
                (is_loopless && items.len() == 1)
                    .then(|| format!("{} != {}", self.names[from], self.names[to])),
            );
            fields = &fields[2..];
        }
        for &at in fields {
            let is_fixed = [Trait::Sorted, Trait::Descending, Trait::Distinct]
                .into_iter()
                .any(|it| self.has(at, it))
                || self.rules.distinct_columns.contains(&vec![at]);
            let item = format!("{} {}", self.head(at), self.contents(at, is_fixed));
            // Neighbours with one plain range share it.
            match (items.last_mut(), item.split_once(" in ")) {
                (Some(last), Some((name, range)))
                    if !(is_edge
                        || last.contains('[')
                        || item.contains('[')
                        || range.contains(' '))
                        && last.ends_with(&format!(" in {range}")) =>
                {
                    last.insert_str(last.len() - range.len() - " in ".len(), &format!(" {name}"));
                }
                _ => items.push(item),
            }
            items.extend(self.conditions(at, &self.rules.range(at, is_fixed)));
        }
        items.join(", ")
    }
}

/// The first word of a kind of line.
fn word(text: &str) -> String {
    if text.parse::<u32>().is_ok() {
        text.to_owned()
    } else {
        format!("\"{text}\"")
    }
}
