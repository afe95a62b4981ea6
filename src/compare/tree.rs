//! Compares answers that have structure: JSON, and lines that may come in any order.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::value::RawValue;

use super::node::{Node, equal, normalise, unmatched};
use super::{Comparison, Detail, Difference, Error, Excerpt, Items, Mode, Tolerance};
use super::{is_space, quote, tokens};

const MAX_DEPTH: usize = 100;
const ITEMS_SHOWN: usize = 3;

pub fn compare(
    rules: &Comparison,
    answer: &[u8],
    output: &[u8],
) -> Result<Option<Difference>, Error> {
    let mut rules = *rules;
    let (mut expected, mut actual) = if rules.mode == Mode::Json {
        // JSON has one kind of number, so 2 equals 2.0 even without a tolerance.
        rules
            .tolerance
            .get_or_insert(Tolerance::absolute_or_relative(0.0));
        let expected = parse_json(answer).map_err(Error::BadAnswer)?;
        match parse_json(output) {
            Ok(actual) => (expected, actual),
            Err(why) => return Ok(Some(not_json(output, &why))),
        }
    } else {
        (
            parse_lines(answer, rules.mode),
            parse_lines(output, rules.mode),
        )
    };
    normalise(&rules, &mut expected, rules.any_order);
    normalise(&rules, &mut actual, rules.any_order);

    if let (Node::List(expected), Node::List(actual), 1..) = (&expected, &actual, rules.any_order) {
        let (missing, unexpected) = unmatched(&rules, expected, actual, rules.any_order - 1);
        let differ = !missing.is_empty() || !unexpected.is_empty();
        return Ok(differ.then(|| list_items(rules.mode, &missing, &unexpected)));
    }
    let same = equal(&rules, &expected, &actual, 0);
    Ok((!same).then(|| locate(&rules, &expected, &actual)))
}

/// A list of lines, each a list of tokens. In `lines` mode the spacing is kept, as tokens too.
fn parse_lines(text: &[u8], mode: Mode) -> Node<'_> {
    let lines = trim_end(text).split(|&byte| byte == b'\n').map(trim_end);
    Node::List(match mode {
        _ if trim_end(text).is_empty() => Vec::new(),
        Mode::Tokens => lines
            .filter(|line| !line.is_empty())
            .map(|line| Node::List(tokens(line).map(Node::Word).collect()))
            .collect(),
        _ => lines
            .map(|line| line.chunk_by(|&x, &y| is_space(x) == is_space(y)))
            .map(|runs| Node::List(runs.map(Node::Word).collect()))
            .collect(),
    })
}

fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text
        .iter()
        .rposition(|&byte| !is_space(byte))
        .map_or(0, |last| last + 1)]
}

/// Numbers stay text, so that no integer is too large to be compared exactly.
fn parse_json(text: &[u8]) -> Result<Node<'_>, String> {
    fn node(raw: &RawValue, depth: usize) -> serde_json::Result<Node<'_>> {
        let text = raw.get();
        if depth > MAX_DEPTH {
            return Err(serde::de::Error::custom("nested too deeply"));
        }
        Ok(match text.as_bytes()[0] {
            b'"' if text.contains('\\') => Node::String(Cow::Owned(serde_json::from_str(text)?)),
            b'"' => Node::String(Cow::Borrowed(&text[1..text.len() - 1])),
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                let items = items.into_iter().map(|item| node(item, depth + 1));
                Node::List(items.collect::<Result<_, _>>()?)
            }
            b'{' => {
                let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
                let fields = fields
                    .into_iter()
                    .map(|(key, raw)| Ok((key, node(raw, depth + 1)?)));
                Node::Object(fields.collect::<serde_json::Result<_>>()?)
            }
            _ => Node::Word(text.as_bytes()),
        })
    }
    let root = serde_json::from_slice(text).and_then(|raw| node(raw, 0));
    root.map_err(|error| error.to_string())
}

fn not_json(output: &[u8], why: &str) -> Difference {
    let message = match output.trim_ascii() {
        b"" => "expected a JSON value, got no output".to_owned(),
        text => format!("expected a JSON value, got {} ({why})", quote(text)),
    };
    Difference {
        message,
        detail: Detail::None,
    }
}

fn list_items(mode: Mode, missing: &[&Node], unexpected: &[&Node]) -> Difference {
    let show = |node: &&Node| match (mode, node) {
        (Mode::Tokens | Mode::Lines, Node::List(words)) => {
            let words: Vec<_> = words.iter().map(|word| word.render(&[]).0).collect();
            words.join(if mode == Mode::Tokens { &b" "[..] } else { b"" })
        }
        _ => match node.board() {
            Some(rows) => rows.join("\n").into_bytes(),
            None => node.render(&[]).0,
        },
    };
    let items = |nodes: &[&Node]| {
        let mut shown: Vec<_> = nodes.iter().take(ITEMS_SHOWN).map(show).collect();
        shown.iter_mut().for_each(|text| text.truncate(2048));
        Items {
            shown,
            count: nodes.len(),
        }
    };
    Difference {
        message: format!("{} missing, {} unexpected", missing.len(), unexpected.len()),
        detail: Detail::Items {
            missing: items(missing),
            unexpected: items(unexpected),
        },
    }
}

/// Finds the first element in which two unequal values differ.
fn locate(rules: &Comparison, expected: &Node, actual: &Node) -> Difference {
    let mut path = Vec::new();
    let mut pair = (Some(expected), Some(actual));
    while let (Some(Node::List(xs)), Some(Node::List(ys))) = pair {
        let index = xs
            .iter()
            .zip(ys)
            .take_while(|(x, y)| equal(rules, x, y, 0))
            .count();
        path.push(index);
        pair = (xs.get(index), ys.get(index));
    }
    let name = |node: Option<&Node>| match node {
        Some(node) => quote(&node.render(&[]).0),
        None => "the end of the array".to_owned(),
    };
    let place: String = path.iter().map(|index| format!("[{index}]")).collect();
    let place = if path.is_empty() {
        place
    } else {
        format!("at {place}: ")
    };
    let excerpt = |node: &Node| {
        let (text, mark) = node.render(&path);
        Excerpt::around(&text, 1, mark)
    };
    Difference {
        message: format!("{place}expected {}, got {}", name(pair.0), name(pair.1)),
        detail: Detail::At {
            expected: excerpt(expected),
            actual: excerpt(actual),
        },
    }
}

impl Node<'_> {
    /// The rows, if this is several strings of one length.
    fn board(&self) -> Option<Vec<&str>> {
        let Self::List(items) = self else { return None };
        let rows = items.iter().map(|item| match item {
            Self::String(row) => Some(&**row),
            _ => None,
        });
        let rows: Vec<&str> = rows.collect::<Option<_>>()?;
        let is_even = rows
            .iter()
            .all(|row| row.len() == rows[0].len() && row.len() > 1);
        (rows.len() > 1 && is_even).then_some(rows)
    }

    /// As JSON, a board's rows on lines of their own, and where the element at `path` is.
    fn render(&self, path: &[usize]) -> (Vec<u8>, Range<usize>) {
        let (mut text, mut mark) = (Vec::new(), 0..0);
        self.write(&mut text, Some(path), &mut mark, !path.is_empty());
        (text, mark)
    }

    fn write(
        &self,
        out: &mut Vec<u8>,
        path: Option<&[usize]>,
        mark: &mut Range<usize>,
        tall: bool,
    ) {
        let start = out.len();
        match self {
            Self::Word(word) => out.extend(*word),
            Self::String(string) => _ = serde_json::to_writer(&mut *out, string),
            Self::List(items) => {
                let gap: &[u8] = if tall && self.board().is_some() {
                    b"\n"
                } else {
                    b""
                };
                let step = path.and_then(<[usize]>::split_first);
                out.push(b'[');
                for (index, item) in items.iter().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    out.extend(gap);
                    let rest = step
                        .filter(|(next, _)| **next == index)
                        .map(|(_, rest)| rest);
                    item.write(out, rest, mark, tall);
                }
                if step.is_some_and(|(next, _)| *next == items.len()) {
                    *mark = out.len()..out.len() + 1;
                }
                out.push(b']');
            }
            Self::Object(fields) => {
                out.push(b'{');
                for (index, (key, value)) in fields.iter().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    _ = serde_json::to_writer(&mut *out, key);
                    out.push(b':');
                    value.write(out, None, mark, tall);
                }
                out.push(b'}');
            }
        }
        if path == Some(&[]) {
            *mark = start..out.len();
        }
    }
}
