//! A pattern for the names of cases or submissions, as the Kattis format has them.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use glob::{MatchOptions, Pattern};

/// `secret/*-{easy,small}`. It covers what it matches, and everything in a folder that it matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Glob {
    text: String,
    /// What the braces expand to.
    patterns: Vec<Pattern>,
}

impl Glob {
    /// For this one name, whatever characters it has.
    pub fn literal(name: &str) -> Self {
        Self {
            text: name.to_owned(),
            patterns: Vec::new(),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn covers(&self, path: &str) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        folders.chain([path]).any(|name| {
            name == self.text || (self.patterns.iter()).any(|it| it.matches_with(name, options))
        })
    }
}

impl FromStr for Glob {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        const MOST: usize = 1000;
        let text = text.trim().trim_end_matches('/');
        if !text.contains(['*', '?', '[', '{']) {
            return Ok(Self::literal(text));
        }
        let bad = || format!("`{text}` is a bad glob");
        let (mut pending, mut patterns) = (vec![text.to_owned()], Vec::new());
        while let Some(glob) = pending.pop() {
            match glob.split_once('}') {
                None => patterns.push(Pattern::new(&glob).with_context(bad)?),
                Some((head, after)) => {
                    let (before, choices) = head.rsplit_once('{').with_context(bad)?;
                    let expand = |choice: &str| format!("{before}{}{after}", choice.trim());
                    pending.extend(choices.split(',').map(expand));
                }
            }
            ensure!(
                pending.len() + patterns.len() <= MOST,
                "`{text}` stands for over {MOST} globs"
            );
        }
        let text = text.to_owned();
        Ok(Self { text, patterns })
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
