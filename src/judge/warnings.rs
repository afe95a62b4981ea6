//! What the compiler warned of in a solution that has failed.
//!
//! The built-in commands turn on only warnings that point at bugs, so any other was asked for.

use regex_lite::Regex;

use crate::build::Program;
use crate::results::Explanation;
use crate::text;

const MOST_SHOWN: usize = 5;

/// Of the many that rustc gives unasked, these point at bugs.
const RUST_BUGS: [&str; 4] = [
    "without recursing",
    "comparison is useless",
    "unreachable",
    "is never read",
];

/// Adds them to the explanation of a failure. With none, the first warning stands in for it.
pub fn with_warnings(explanation: Option<Explanation>, program: &Program) -> Option<Explanation> {
    let said = program.localise(&program.compiler_output());
    let forms = r"(?m)^(.+?):(\d+)(:\d+|): (?:warning|SyntaxWarning): (.*)|^warning: (.*)\n\s*--> (.+?):(\d+)(:\d+)";
    let language = program.language();
    let mut flags = language
        .compile
        .words()
        .iter()
        .chain(language.flags.words());
    let asks_for_all = flags.any(|word| word.starts_with("-W") || word.starts_with("--warn"));
    let mut warnings = Vec::new();
    for found in Regex::new(forms)
        .expect("the pattern is valid")
        .captures_iter(&said)
    {
        let (name, line, column, message) = match found.extract() {
            (_, [message, name, line, column]) if found.get(5).is_some() => {
                if !asks_for_all && !RUST_BUGS.iter().any(|bug| message.contains(bug)) {
                    continue;
                }
                (name, line, column, message)
            }
            (_, [name, line, column, message]) => (name, line, column, message),
        };
        let file = program.files().find(|file| file.to_string() == name);
        warnings.extend(
            file.zip(line.parse::<usize>().ok())
                .map(|(file, line)| (file, line, column, message)),
        );
    }
    warnings.dedup();
    warnings.sort_by_key(|(.., message)| {
        !message.contains("uninitialized") && !message.contains("return")
    });

    let mut warnings = warnings.into_iter().take(MOST_SHOWN);
    let mut explanation = explanation.or_else(|| {
        let (file, line, _, message) = warnings.next()?;
        Some(Explanation::at(
            format!("{}{message}", Explanation::WARNING),
            file,
            line,
        ))
    })?;
    let shown = |(file, line, column, message)| {
        text::visible(format!("{file}:{line}{column}: warning: {message}"))
    };
    explanation
        .warnings
        .extend(warnings.map(|it| text::clipped(&shown(it), 300).into_owned()));
    Some(explanation)
}
