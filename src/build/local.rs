//! Lets a template that opens `input.txt` on its author's machine get the case all the same.
//!
//! In a local build's copy of a source, the name of such a file becomes that of a standard stream.
//! That serves any folder and any way of opening it, and moves no line.

use std::borrow::Cow;

use anyhow::Result;
use regex_lite::{Captures, Regex};

/// The ways in which a source asks whether it is on its author's machine.
const SWITCHES: [&str; 6] = [
    "LOCAL",
    "DEBUG",
    "ONLINE_JUDGE",
    "debug_assertions",
    "cfg(local)",
    "= \"local\"",
];

const STREAMS: [&str; 3] = ["in", "out", "err"];

/// The usual names of the files that stand in for each stream.
const FILE_NAMES: [&str; 3] = [
    r"(?:\w*[_-])?(?:in|inp|input)\w?\d*\.txt|[\w-]+\.(?:in|inp)",
    r"(?:\w*[_-])?(?:out|output)\w?\d*\.txt|[\w-]+\.out",
    r"(?:err|errors?|debug|log)\w?\.txt|[\w-]+\.(?:err|log)",
];

pub(super) fn is_asked_about(source: &[u8]) -> bool {
    let is_word = |at: Option<usize>| {
        let byte = at.and_then(|at| source.get(at));
        byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
    };
    SWITCHES.iter().any(|switch| {
        let mut places = memchr::memmem::find_iter(source, switch);
        places.any(|at| !is_word(at.checked_sub(1)) && !is_word(Some(at + switch.len())))
    })
}

/// `named` is the problem's own input file and output file, which take the streams' places.
pub(super) fn redirect(source: &[u8], named: [Option<&str>; 2]) -> Result<Vec<u8>> {
    // Read as Latin-1, a source in any encoding comes back unharmed.
    let as_text = |bytes: &[u8]| String::from_iter(bytes.iter().copied().map(char::from));
    let mut source = as_text(source);
    for (index, (stream, names)) in STREAMS.iter().zip(FILE_NAMES).enumerate() {
        let own = named.get(index).copied().flatten();
        let target = own.map_or_else(|| format!("/dev/std{stream}"), str::to_owned);
        let target = as_text(target.replace('\\', "\\\\").replace('"', "\\\"").as_bytes());

        let reopen = format!(r#"(freopen\s*\()[^;\n]+?(,\s*"[rwa][bt+]*"\s*,\s*std{stream}\b)"#);
        let reopened = |found: &Captures<'_>| format!("{}\"{target}\"{}", &found[1], &found[2]);
        if let Cow::Owned(changed) = Regex::new(&reopen)?.replace_all(&source, reopened) {
            source = changed;
        }
        let literal = format!(r#"(?im)^(.*?["'])(?:[^"'\n]*[/\\])?(?:{names})(["'].*)$"#);
        let opens = Regex::new(r"(?i)open|stream|file|path|reader|writer|exists|include")?;
        let renamed = |found: &Captures<'_>| match opens.find(&found[1]) {
            Some(word) if word.as_str() != "include" => {
                format!("{}{target}{}", &found[1], &found[2])
            }
            _ => found[0].to_owned(),
        };
        if let Cow::Owned(changed) = Regex::new(&literal)?.replace_all(&source, renamed) {
            source = changed;
        }
    }
    Ok(source.chars().map(|c| c as u8).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_are_opened_become_streams_and_other_texts_stay() {
        for (source, expected) in [
            (
                r#"freopen((s + ".in").c_str(), "r", stdin); freopen("C:\\x\\o", "w", stdout);"#,
                r#"freopen("/dev/stdin", "r", stdin); freopen("/dev/stdout", "w", stdout);"#,
            ),
            (
                r#"ifstream cin("../Input.txt");"#,
                r#"ifstream cin("/dev/stdin");"#,
            ),
            (
                "sys.stderr = open('error.txt', 'w')",
                "sys.stderr = open('/dev/stderr', 'w')",
            ),
            (r#"puts("input.txt");"#, r#"puts("input.txt");"#),
            (r#"fopen("main.txt", "r");"#, r#"fopen("main.txt", "r");"#),
        ] {
            assert_eq!(
                redirect(source.as_bytes(), [None; 2]).unwrap(),
                expected.as_bytes()
            );
        }
        let named = redirect(br#"fopen("in.txt", "r")"#, [Some("gift.in"), None]);
        assert_eq!(named.unwrap(), br#"fopen("gift.in", "r")"#);
    }
}
