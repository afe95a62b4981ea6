//! Accepts any valid placement. Speaks testlib's protocol: `checker INPUT OUTPUT ANSWER`, with the
//! verdict in the exit code and its reason on stderr.
//!
//! An answer file holds either a correct output or the single word `possible`, which spares the
//! large cases megabytes of columns that nothing would be compared with.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

const MAX_N: usize = 1_000_000;
const NO_SOLUTION: [&str; 3] = ["No", "solution", "exists"];

enum Fault {
    WrongAnswer(String),
    BadFormat(String),
    /// The test data or the call is at fault, not the solution.
    Jury(String),
}

/// Only the boards of size 2 and 3 have no placement.
fn is_solvable(n: usize) -> bool {
    !matches!(n, 2 | 3)
}

/// Reads a file as text. Invalid bytes are kept as U+FFFD, which no valid token contains.
fn read(path: &Path) -> Result<String, String> {
    let bytes =
        fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', '\r', '\n'])
        .filter(|token| !token.is_empty())
}

/// A token made short and printable, for a message.
fn quote(token: &str) -> String {
    let start: String = token.chars().take(24).collect();
    let ellipsis = if start.len() < token.len() { "..." } else { "" };
    format!("{start:?}{ellipsis}")
}

/// As in testlib, `+1` and `01` are not integers.
fn integer(token: &str) -> Option<i64> {
    token
        .parse()
        .ok()
        .filter(|value: &i64| value.to_string() == token)
}

fn parse_size(input: &str) -> Option<usize> {
    let mut tokens = tokens(input);
    let n = usize::try_from(integer(tokens.next()?)?).ok()?;
    ((1..=MAX_N).contains(&n) && tokens.next().is_none()).then_some(n)
}

fn parse_columns(output: &str, n: usize) -> Result<Vec<usize>, Fault> {
    let mut tokens = tokens(output);
    let mut columns = Vec::with_capacity(n);
    for (row, token) in (1..=n).zip(&mut tokens) {
        let Some(value) = integer(token) else {
            let wanted = if row == 1 {
                "a column or \"No solution exists\""
            } else {
                "a column"
            };
            return Err(Fault::BadFormat(format!(
                "row {row}: expected {wanted}, got {}",
                quote(token)
            )));
        };
        match usize::try_from(value) {
            Ok(column) if (1..=n).contains(&column) => columns.push(column),
            _ => {
                return Err(Fault::WrongAnswer(format!(
                    "row {row}: column {value} is off the board; columns go from 1 to {n}"
                )))
            }
        }
    }
    if columns.len() < n {
        return Err(Fault::BadFormat(format!(
            "the output ends after {} of {n} columns",
            columns.len()
        )));
    }
    match tokens.next() {
        Some(extra) => Err(Fault::BadFormat(format!(
            "extra output after the last row: {}",
            quote(extra)
        ))),
        None => Ok(columns),
    }
}

fn check_attacks(columns: &[usize]) -> Result<(), Fault> {
    let n = columns.len();
    // For each direction, the row of the queen on each line, or 0 while the line is empty.
    let mut owners = [(); 3].map(|()| vec![0; 2 * n + 1]);
    for (row, &column) in (1..).zip(columns) {
        let lines = [
            ("column", column),
            ("diagonal", n + row - column),
            ("diagonal", row + column),
        ];
        for (owner, (kind, line)) in owners.iter_mut().zip(lines) {
            let other = std::mem::replace(&mut owner[line], row);
            if other != 0 {
                return Err(Fault::WrongAnswer(format!(
                    "the queens at row {other}, column {} and row {row}, column {column} \
                     share a {kind}",
                    columns[other - 1]
                )));
            }
        }
    }
    Ok(())
}

fn check_output(output: &str, n: usize) -> Result<(), Fault> {
    if !tokens(output).eq(NO_SOLUTION) {
        check_attacks(&parse_columns(output, n)?)
    } else if is_solvable(n) {
        Err(Fault::WrongAnswer(format!(
            "got \"No solution exists\", but there is a placement for n = {n}"
        )))
    } else {
        Ok(())
    }
}

/// The verdict never depends on the answer file, but a wrong one must not go unnoticed.
fn check_answer(answer: &str, n: usize) -> Result<(), String> {
    if !tokens(answer).eq(["possible"]) {
        check_output(answer, n).map_err(|fault| match fault {
            Fault::WrongAnswer(why) | Fault::BadFormat(why) | Fault::Jury(why) => {
                format!("the answer file is wrong: {why}")
            }
        })
    } else if is_solvable(n) {
        Ok(())
    } else {
        Err(format!(
            "the answer file says \"possible\", but n = {n} has no placement"
        ))
    }
}

fn check(arguments: &[PathBuf]) -> Result<usize, Fault> {
    let [input, output, answer] = arguments else {
        return Err(Fault::Jury("usage: checker INPUT OUTPUT ANSWER".into()));
    };
    let n = parse_size(&read(input).map_err(Fault::Jury)?)
        .ok_or_else(|| Fault::Jury(format!("the input must be one integer from 1 to {MAX_N}")))?;
    read(answer)
        .and_then(|answer| check_answer(&answer, n))
        .map_err(Fault::Jury)?;
    check_output(&read(output).map_err(Fault::BadFormat)?, n)?;
    Ok(n)
}

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (code, message) = match check(&arguments) {
        Ok(n) => (0, format!("ok n = {n}")),
        Err(Fault::WrongAnswer(why)) => (1, format!("wrong answer {why}")),
        Err(Fault::BadFormat(why)) => (2, format!("wrong output format {why}")),
        Err(Fault::Jury(why)) => (3, format!("FAIL {why}")),
    };
    eprintln!("{message}");
    ExitCode::from(code)
}
