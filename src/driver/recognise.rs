//! Tells from some code alone which language it is in, and whether it is a whole program.

use regex_lite::Regex;

use super::Dialect;
use super::outline::{Function, Outline};

impl Dialect {
    /// The language of some code that comes with no file name.
    pub fn of_code(text: &str) -> Option<Self> {
        let signs = [
            (r"(?m)^\s*def \w+\(", Self::Python),
            (r"(?m)^\s*(pub |unsafe )*fn \w+", Self::Rust),
            (r"(?m)^func ", Self::Go),
            (r"(?m)^(function |\s+)\w+\((\s*\w+:|\): )", Self::TypeScript),
            (
                r"(?m)^(function |(var|const) \w+ = |\s+constructor\()",
                Self::JavaScript,
            ),
            (r"(?m)^\s*public\s+[\w<>\[\], ]+\(", Self::Java),
            (
                r"(?m)public:|^\s*[\w<>, :]+[\s*&]+\w+\([^:]*(::[^:]*)*\)\s*[{;]?\s*$",
                Self::Cpp,
            ),
        ];
        let is_seen = |pattern: &str| Regex::new(pattern).is_ok_and(|it| it.is_match(text));
        signs
            .into_iter()
            .find(|(sign, _)| is_seen(sign))
            .map(|(_, dialect)| dialect)
    }
}

/// Whether a file on its own is for a driver, and no whole program. `input` is that of a test.
pub fn needs_driver(dialect: Dialect, source: &str, input: &str) -> bool {
    const READERS: [&str; 19] = [
        "cin",
        "gets",
        "fgets",
        "getchar_unlocked",
        "scanf",
        "getchar",
        "read",
        "fread",
        "stdin",
        "Stdin",
        "input",
        "open",
        "ifstream",
        "Scanner",
        "BufferedReader",
        "Scan",
        "Fscan",
        "readFileSync",
        "readline",
    ];
    let outline = Outline::of(dialect, source);
    let is_owned = |function: &Function| function.owner == Some("Solution");
    let input = input.trim_start_matches(['\u{feff}', ' ', '\n']);
    let is_site_input =
        input.starts_with(['[', '"']) || input.starts_with("Input") || input.contains(" = ");
    let is_site_code = outline.functions.iter().any(is_owned);
    let has_main = if dialect.is_dynamic() {
        let starts = [
            "print", "console", "process", "if", "for", "while", "main", "Solution", "solve",
        ];
        source
            .lines()
            .any(|line| starts.contains(&super::parse::leading_name(line)))
    } else {
        outline.has_word("main")
    };
    // In a method, these may be only names.
    let reads = READERS.iter().any(|word| outline.has_word(word));
    match dialect {
        Dialect::Python if is_site_code && !has_main => !(reads && is_run(source)),
        Dialect::Go if !outline.has_word("package") => !has_main,
        Dialect::JavaScript | Dialect::TypeScript if !has_main => {
            !reads && !outline.functions.is_empty()
        }
        _ if !has_main && !dialect.is_dynamic() => is_site_code || is_site_input,
        _ => !reads && is_site_input && !outline.functions.is_empty(),
    }
}

/// Whether Python code does more at its top level than declare and import.
fn is_run(source: &str) -> bool {
    let starts = source.lines().map(super::parse::leading_name);
    starts
        .into_iter()
        .any(|word| !["", "class", "def", "import", "from"].contains(&word))
}
