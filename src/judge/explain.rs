//! Takes a failure to its line: reruns the case on a debug build, and reads what that says.

use std::sync::Arc;

use anyhow::Result;
use regex_lite::Regex;

use super::{Jury, Prepared, Runner};
use crate::build::{BuildFailure, Profile, Program};
use crate::exec::Stop;
use crate::language::Source;
use crate::path::UserPath;
use crate::results::Explanation;
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Case, Data, Problem};

/// What runtimes say, and what it means. The first match wins, and `$1` is taken from it.
const CAUSES: &[(&str, &str)] = &[
    // The sanitizers and checked containers of C and C++.
    (r"runtime error: (signed integer overflow: .*)", "$1"),
    (
        r"runtime error: index (\S+) out of bounds for type (.*)",
        "index $1 is out of bounds for $2",
    ),
    (
        r"runtime error: .*null pointer",
        "a null pointer is dereferenced",
    ),
    (
        r"runtime error: .*insufficient space for an object",
        "an access is out of bounds",
    ),
    (r"runtime error: (.*)", "undefined behaviour: $1"),
    (
        r"Sanitizer: (heap|stack|global|dynamic-stack)-buffer-(?:over|under)flow",
        "out of bounds: an access outside a $1 array (buffer overflow)",
    ),
    (
        r"Sanitizer: heap-use-after-free",
        "memory is used after it was freed (use after free)",
    ),
    (
        r"Sanitizer: attempting double-free",
        "memory is freed twice (double free)",
    ),
    (
        r"Sanitizer: stack-use-after",
        "a local variable is used after its scope ended",
    ),
    (
        r"Sanitizer: stack-overflow|has overflowed its stack|StackOverflowError|Maximum call stack|goroutine stack exceeds",
        "stack overflow: the recursion is too deep, or has no end",
    ),
    (
        r"Sanitizer: (?:requested allocation|allocator is out)|std::bad_alloc|std::length_error|std::bad_array_new",
        "an allocation is far too large: is a size negative or unset?",
    ),
    (
        r"Error: attempt to subscript container with out-of-bounds\s+index\s+(\S+),\s+but\s+container\s+only\s+holds\s+(\d+)",
        "index $1 is out of bounds for a container of $2 elements",
    ),
    (
        r"(?s)\nError: (attempt to .*?|elements in .*?|comparison .*?)\.\s*\n\s*\n",
        "$1",
    ),
    (
        r"Assertion '(__.*|!?(?:this->)?empty\(\))' failed",
        "a container is misused: out of bounds, or empty ($1)",
    ),
    (r"Assertion [`'](.*)' failed", "the assertion `$1` failed"),
    (
        r"instance of '(.*)'(?:\s+what\(\):\s*(.*))?",
        "uncaught exception $1 $2",
    ),
    (
        r"Sanitizer: SEGV[^\n]*address 0x000000000",
        "a null pointer is dereferenced",
    ),
    (
        r"Sanitizer: (?:SEGV|BUS)",
        "an access to memory that is not the program's: a wild pointer, or far out of bounds",
    ),
    (r"Sanitizer: FPE", "division by zero"),
    (r"Sanitizer: ABRT", "the program called abort"),
    (r"Sanitizer: ([\w-]+)", "$1"),
    // Rust, Go and Java.
    (
        r"panicked at .*:\n(attempt to \w+(?: \w+)? with overflow)",
        "integer overflow: $1",
    ),
    (r"panicked at .*:\n(.*)", "$1"),
    (r"(?m)^panic: (?:runtime error: )?(.*)", "$1"),
    (r#"Exception in thread "[^"]*" (?:[a-z]\w*\.)*(.*)"#, "$1"),
    // Python and JavaScript.
    (
        r"RecursionError: .*",
        "the recursion is too deep (RecursionError): raise sys.setrecursionlimit, or mend the base case",
    ),
    (
        r"(?s).*(?:^|\n)([\w.]*(?:Error|Exception|StopIteration)\b[^\n]*)",
        "$1",
    ),
];

/// Explains why `source` ended with `verdict` on `case`, if a debug build has anything to say.
/// The verdict and the times stay those of the normal build.
pub fn explain(
    runner: &mut Runner,
    problem: &Arc<Problem>,
    source: &Source,
    case: &Case,
    verdict: Verdict,
) -> Result<Option<Explanation>> {
    let has_debug_build = !source.language.debug_flags.is_empty();
    // In Java, a thread can die of an exception and the program still end well.
    let may_have_crashed = source.language.run.uses("class") && verdict == Verdict::Wa;
    if !(verdict == Verdict::Re
        || may_have_crashed
        || has_debug_build && matches!(verdict, Verdict::Wa | Verdict::Mle))
    {
        return Ok(None);
    }
    let Ok(jury) = Jury::build(runner, problem)? else {
        return Ok(None);
    };
    // Only how the run ends matters here, so an input with no answer will do.
    let case = &Case {
        answer: case.answer.clone().or_else(|| Some(Data::from(&b""[..]))),
        ..case.clone()
    };
    if verdict == Verdict::Mle {
        // Only a runaway stack has a line to blame, and any other excess would only grow under the
        // debug build's wider memory limit.
        let normal = runner.require(problem.solution_build(source, Profile::Normal))?;
        if Prepared::new(problem, Arc::clone(&jury), normal)
            .rerun(runner, case)?
            .0
            .stopped
            != Some(Stop::Stack)
        {
            return Ok(None);
        }
    }
    let unplaced = |cause| Explanation {
        cause,
        file: None,
        line: None,
        code: None,
    };
    let program = match runner.build(problem.solution_build(source, Profile::Debug))? {
        Ok(program) => program,
        Err(BuildFailure::Rejected(message)) if verdict == Verdict::Re => {
            let why = text::visible(message.lines().next().unwrap_or_default());
            return Ok(Some(unplaced(format!(
                "there is no debug build to explain this: {why}"
            ))));
        }
        Err(_) => return Ok(None),
    };
    let debug = Prepared::new(problem, jury, program);
    let (rerun, stderr) = debug.rerun(runner, case)?;
    let has_crashed = matches!(rerun.verdict, Verdict::Re | Verdict::Mle)
        || source.language.reports_crash(stderr.as_bytes());
    let Some(cause) = cause(&stderr).filter(|_| has_crashed) else {
        return Ok(None);
    };
    // A debug build's frames are larger, so only the normal build can vouch for a deep recursion.
    if has_debug_build && verdict == Verdict::Wa && cause.starts_with("stack overflow") {
        return Ok(None);
    }
    Ok(Some(match place(&stderr, &debug.program) {
        Some((file, line)) => Explanation {
            cause,
            file: Some(text::visible(file.to_string())),
            line: Some(line),
            code: text::read(file).ok().and_then(|source| {
                let code = source.lines().nth(line.checked_sub(1)?)?;
                Some(text::clipped(&text::visible_lines(code.trim()), 160).into_owned())
            }),
        },
        None => unplaced(cause),
    }))
}

fn cause(stderr: &str) -> Option<String> {
    CAUSES.iter().find_map(|(pattern, meaning)| {
        let found = Regex::new(pattern)
            .expect("the patterns are valid")
            .captures(stderr)?;
        let mut cause = String::new();
        found.expand(meaning, &mut cause);
        let words: Vec<_> = cause.split_whitespace().collect();
        Some(text::clipped(&text::visible(words.join(" ")), 300).into_owned())
    })
}

/// The innermost frame of a report that is in one of the user's own files.
fn place<'a>(stderr: &str, program: &'a Program) -> Option<(&'a UserPath, usize)> {
    let mut frames = Vec::new();
    for file in program.files() {
        let name = file.to_string();
        for (at, _) in stderr.match_indices(&name) {
            let rest = &stderr[at + name.len()..];
            let number = rest
                .strip_prefix(':')
                .or(rest.strip_prefix("\", line "))
                .unwrap_or_default();
            let digits = number
                .split(|c: char| !c.is_ascii_digit())
                .next()
                .unwrap_or_default();
            frames.extend(digits.parse().ok().map(|line| (at, file, line)));
        }
    }
    frames.sort();
    let frame = if stderr.contains("(most recent call last)") {
        frames.last()
    } else {
        frames.first()
    };
    frame.map(|&(_, file, line)| (file, line))
}
