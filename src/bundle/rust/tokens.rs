//! Rust as tokens that remember the space and comments before them, so that it prints as it read.

use crate::bundle::{end_of, end_of_quoted, is_word, run_of};

#[derive(Clone, Debug, Default)]
pub struct Token {
    pub lead: String,
    pub text: String,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_name(&self) -> bool {
        self.text.chars().all(is_word) && self.text.starts_with(|c: char| !c.is_ascii_digit())
    }

    /// What it does to the depth of brackets.
    pub fn nesting(&self) -> isize {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// The inside of a string literal that has no escapes, as a file's name has none.
    pub fn string(&self) -> Option<&str> {
        let quoted = self.text.trim_start_matches('r').trim_matches('#');
        quoted.strip_prefix('"')?.strip_suffix('"')
    }
}

/// The last token is empty, and holds what follows the code.
pub fn split(mut text: &str, is_compact: bool) -> Vec<Token> {
    let mut tokens = Vec::new();
    loop {
        let (lead, rest) = text.split_at(lead_length(text));
        let (token, rest) = rest.split_at(token_length(rest));
        let lead = match lead {
            _ if !is_compact || lead.is_empty() => lead,
            _ if lead.contains('\n') => "\n",
            _ => " ",
        };
        tokens.push(Token {
            lead: lead.to_owned(),
            text: token.to_owned(),
        });
        if token.is_empty() {
            return tokens;
        }
        text = rest;
    }
}

pub fn join(tokens: &[Token]) -> String {
    tokens.iter().flat_map(|it| [&*it.lead, &it.text]).collect()
}

/// The text of a token, or nothing past either end.
pub fn text_at(tokens: &[Token], index: usize) -> &str {
    tokens.get(index).map_or("", |token| &token.text)
}

pub fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    let mut texts = texts.iter().enumerate();
    texts.all(|(index, text)| text_at(tokens, index) == *text)
}

/// The index after the bracket that closes the one at `open`.
pub fn after_group(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.nesting();
        depth <= 0
    };
    let length = tokens.iter().skip(open).position(closes);
    length.map_or(tokens.len(), |length| open + length + 1)
}

/// Whether a macro is called at `index`.
pub fn is_macro_call(tokens: &[Token], index: usize) -> bool {
    text_at(tokens, index + 1) == "!" && ["(", "[", "{"].contains(&text_at(tokens, index + 2))
}

fn lead_length(text: &str) -> usize {
    let (mut at, mut depth) = (0, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        at += if rest.starts_with("/*") {
            depth += 1;
            2
        } else if depth > 0 && rest.starts_with("*/") {
            depth -= 1;
            2
        } else if depth > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            end_of(rest, 0, "\n")
        } else {
            break;
        };
    }
    at
}

fn token_length(text: &str) -> usize {
    let word = run_of(text, is_word);
    let hashes = run_of(&text[word..], |c| c == '#');
    let mut chars = text.chars();
    match (chars.next(), chars.next(), chars.next()) {
        (None, ..) => 0,
        _ if ["r", "br", "cr"].contains(&&text[..word])
            && text[word + hashes..].starts_with('"') =>
        {
            end_of(
                text,
                word + hashes + 1,
                &format!("\"{}", "#".repeat(hashes)),
            )
        }
        (Some('"'), ..) => end_of_quoted(text, 1, "\""),
        (Some('\''), Some('\\'), _) | (Some('\''), _, Some('\'')) => end_of_quoted(text, 1, "'"),
        (Some('\''), ..) => 1 + run_of(&text[1..], is_word),
        (Some(':'), Some(':'), _) => 2,
        (Some('r'), Some('#'), _) => 2 + run_of(&text[2..], is_word),
        (Some(first), ..) => word.max(first.len_utf8()),
    }
}
