//! Splits C and C++ into lines as the preprocessor sees them.

use crate::bundle::{end_of, end_of_quoted, is_word, run_of};

/// It runs on through a backslash, a block comment or a raw string.
pub struct Line<'a> {
    /// As written, with its line break.
    pub text: &'a str,
    /// Without comments, and trimmed.
    pub code: String,
}

impl Line<'_> {
    /// The name of its directive, and what follows that.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let rest = self.code.strip_prefix('#')?.trim_start();
        let (name, argument) = rest.split_at(run_of(rest, is_word));
        Some((name, argument.trim_start()))
    }
}

pub fn split(mut text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let (mut code, mut at) = (String::new(), 0);
        while at < text.len() {
            let rest = &text[at..];
            let (length, stand_in) = piece(rest);
            code.push_str(stand_in.unwrap_or(&rest[..length]));
            at += length;
            if rest.starts_with('\n') {
                break;
            }
        }
        lines.push(Line {
            text: &text[..at],
            code: code.trim().to_owned(),
        });
        text = &text[at..];
    }
    lines
}

/// The length of what `text` starts with and, unless that is code, what it counts as.
fn piece(text: &str) -> (usize, Option<&'static str>) {
    let rest_of_line = || {
        let breaks = text.match_indices('\n').map(|(at, _)| at);
        let mut ends = breaks.filter(|&at| !text[..at].ends_with('\\'));
        ends.next().unwrap_or(text.len())
    };
    let first = text.chars().next().unwrap_or_default();
    let length = match first {
        '\\' if text.starts_with("\\\n") => return (2, Some("")),
        '/' if text.starts_with("//") => return (rest_of_line(), Some(" ")),
        '/' if text.starts_with("/*") => return (end_of(text, 2, "*/"), Some(" ")),
        // The apostrophe in `#error don't` is never closed.
        '"' | '\'' => end_of_quoted(&text[..rest_of_line()], 1, &text[..1]),
        '0'..='9' => run_of(text, |c| is_word(c) || c == '\'' || c == '.'),
        _ if is_word(first) => {
            let word = run_of(text, is_word);
            let is_raw = ["R", "LR", "uR", "UR", "u8R"].contains(&&text[..word]);
            let quoted = text[word..].strip_prefix('"').filter(|_| is_raw);
            match quoted.and_then(|quoted| quoted.split_once('(')) {
                Some((mark, _)) => end_of(text, word + mark.len() + 2, &format!("){mark}\"")),
                None => word,
            }
        }
        _ => first.len_utf8(),
    };
    (length, None)
}
