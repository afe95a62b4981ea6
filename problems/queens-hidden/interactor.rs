//! Plays the judge's side of the dialogue. Speaks the Kattis protocol:
//! `interactor INPUT ANSWER FEEDBACK_DIR/`, with stdin and stdout joined to the solution. Exit 42
//! accepts, 43 rejects and anything else blames the test data; the reason goes to
//! `judgemessage.txt` in the feedback folder.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

const ACCEPTED: u8 = 42;
const WRONG_ANSWER: u8 = 43;
const JUDGE_ERROR: u8 = 1;

const MAX_N: usize = 200;
/// Far more than any valid line needs. It keeps an endless line from filling the memory.
const MAX_LINE_BYTES: usize = 1 << 16;

/// Text made short and printable, for a message.
fn quote(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    let ellipsis = if start.len() < text.len() { "..." } else { "" };
    format!("{start:?}{ellipsis}")
}

/// Parses whole numbers from 1 to `max`, in plain form: `+1` and `01` are refused.
fn numbers<'a>(tokens: impl Iterator<Item = &'a str>, max: usize) -> Result<Vec<usize>, String> {
    let number = |token: &str| match token.parse() {
        Ok(value) if (1..=max).contains(&value) && !token.starts_with(['+', '0']) => Ok(value),
        _ => Err(format!("{} is not a number from 1 to {max}", quote(token))),
    };
    tokens.map(number).collect()
}

/// Reads the hidden column of each row, and makes sure that it keeps the statement's promise.
fn read_placement(path: &Path) -> Result<Vec<usize>, String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let values = numbers(
        text.trim_start_matches('\u{feff}').split_ascii_whitespace(),
        MAX_N,
    )?;
    let columns = match values.split_first() {
        Some((&n, columns)) if columns.len() == n && columns.iter().all(|&c| c <= n) => columns,
        _ => return Err("expected n, then n columns from 1 to n".into()),
    };
    for (row, &column) in columns.iter().enumerate() {
        let attacks = |&above: &usize| [0, row - above].contains(&columns[above].abs_diff(column));
        if let Some(above) = (0..row).find(attacks) {
            return Err(format!(
                "the queens in rows {} and {} attack each other",
                above + 1,
                row + 1
            ));
        }
    }
    Ok(columns.to_vec())
}

/// The sum of ⌈log₂ k⌉ for k from 1 to n.
fn budget(n: usize) -> u32 {
    (1..=n).map(|k| k.next_power_of_two().ilog2()).sum()
}

/// The solution's next line that is not blank, or `None` at the end of its output.
fn receive() -> Result<Option<String>, String> {
    loop {
        let mut line = Vec::new();
        let length = io::stdin()
            .lock()
            .take(MAX_LINE_BYTES as u64 + 1)
            .read_until(b'\n', &mut line)
            .map_err(|error| format!("cannot read the solution's output: {error}"))?;
        if length > MAX_LINE_BYTES {
            return Err(format!("a line is longer than {MAX_LINE_BYTES} bytes"));
        }
        match line.trim_ascii() {
            [] if length == 0 => return Ok(None),
            [] => {}
            text => return Ok(Some(String::from_utf8_lossy(text).into_owned())),
        }
    }
}

fn send(line: &str) {
    // A solution may stop reading at any time: what it prints decides the verdict.
    let mut stdout = io::stdout();
    let _ = writeln!(stdout, "{line}").and_then(|()| stdout.flush());
}

fn count_in_rectangle(hidden: &[usize], corners: &[usize]) -> Result<usize, String> {
    let &[top, left, bottom, right] = corners else {
        return Err(format!(
            "expected 4 numbers after \"?\", got {}",
            corners.len()
        ));
    };
    if top > bottom || left > right {
        return Err("the rectangle is empty; the order is top, left, bottom, right".into());
    }
    let rows = &hidden[top - 1..bottom];
    Ok(rows
        .iter()
        .filter(|column| (left..=right).contains(column))
        .count())
}

fn check_answer(hidden: &[usize], answer: &[usize]) -> Result<(), String> {
    if answer.len() != hidden.len() {
        return Err(format!(
            "expected {} columns after \"!\", got {}",
            hidden.len(),
            answer.len()
        ));
    }
    if let Some(row) = (0..hidden.len()).find(|&row| hidden[row] != answer[row]) {
        return Err(format!(
            "the queen of row {} is in column {}, not {}",
            row + 1,
            hidden[row],
            answer[row]
        ));
    }
    match receive()? {
        Some(extra) => Err(format!("extra output after the answer: {}", quote(&extra))),
        None => Ok(()),
    }
}

/// Runs the dialogue, and says why the solution is accepted or rejected.
fn play(hidden: &[usize]) -> Result<String, String> {
    let n = hidden.len();
    let budget = budget(n);
    send(&format!("{n} {budget}"));
    let mut asked = 0;
    while let Some(line) = receive()? {
        let mut tokens = line.split_ascii_whitespace();
        match tokens.next() {
            Some("?") if asked == budget => {
                return Err(format!("too many questions: the budget is {budget}"));
            }
            Some("?") => {
                asked += 1;
                let count = numbers(tokens, n)
                    .and_then(|corners| count_in_rectangle(hidden, &corners))
                    .map_err(|why| format!("question {asked}, {}: {why}", quote(&line)))?;
                send(&count.to_string());
            }
            Some("!") => {
                let answer = numbers(tokens, n).map_err(|why| format!("in the answer, {why}"))?;
                check_answer(hidden, &answer)?;
                return Ok(format!("found with {asked} of {budget} questions"));
            }
            _ => {
                return Err(format!(
                    "expected \"? top left bottom right\" or \"! columns\", got {}",
                    quote(&line)
                ))
            }
        }
    }
    Err(format!(
        "the output ended without an answer, after {asked} of {budget} questions"
    ))
}

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, _answer, feedback] = &arguments[..] else {
        eprintln!("usage: interactor INPUT ANSWER FEEDBACK_DIR/");
        return ExitCode::from(JUDGE_ERROR);
    };
    let (code, message) = match read_placement(input).map(|hidden| play(&hidden)) {
        Ok(Ok(summary)) => (ACCEPTED, summary),
        Ok(Err(why)) => (WRONG_ANSWER, why),
        Err(why) => (
            JUDGE_ERROR,
            format!("bad test input {}: {why}", input.display()),
        ),
    };
    let report = feedback.join("judgemessage.txt");
    if let Err(error) = fs::write(&report, message + "\n") {
        eprintln!("cannot write {}: {error}", report.display());
        return ExitCode::from(JUDGE_ERROR);
    }
    ExitCode::from(code)
}
