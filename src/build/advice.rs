//! What to do about a compile error that is no mistake in the source: a compiler that is too old
//! for a feature, or a library that is not there.

use regex_lite::Regex;

use crate::driver::Dialect;
use crate::language::{Family, Language};
use crate::{os, text};

/// What an error mentions, the feature, and the first GCC and the first Clang that have it.
const CPP_FEATURES: [(&str, &str, u32, u32); 12] = [
    (r"<print>|\bprint(ln)?\b", "std::print", 14, 18),
    (r"<format>|\bformat\b", "std::format", 13, 17),
    (r"\(\s*this\s+\w", "an explicit `this` parameter", 14, 18),
    (r"ranges::to\b", "std::ranges::to", 14, 17),
    (r"views::zip\b", "std::views::zip", 13, 15),
    (
        r"views::(enumerate|adjacent|pairwise|chunk|slide|stride|cartesian_product|join_with|repeat)",
        "this view of C++23",
        13,
        23,
    ),
    (
        r"ranges::(fold_|contains|iota|find_last)",
        "this algorithm of C++23",
        13,
        18,
    ),
    (
        r"\b(append|insert|assign)_range\b|\bfrom_range\b",
        "filling a container from a range",
        15,
        17,
    ),
    (
        r"\bflat_(multi)?(map|set)\b",
        "std::flat_map or std::flat_set",
        15,
        21,
    ),
    (r"<generator>|\bgenerator<", "std::generator", 14, 23),
    (r"<expected>|\bexpected<", "std::expected", 12, 16),
    (r"\bmdspan\b", "std::mdspan", 16, 17),
];

/// Advice on a compiler's `message`. `version` is asked only if the advice turns on it.
pub(super) fn on(
    language: Family,
    message: &str,
    version: impl FnOnce() -> Option<String>,
) -> Option<String> {
    let missing = |name| how_to_add(language, name, message);
    match language {
        Family::C => missing("c"),
        Family::Cpp => on_cpp(message, version).or_else(|| missing("cpp")),
        Family::Rust => on_rust(message, version),
        Family::Java => on_java(message, version).or_else(|| missing("java")),
        _ => None,
    }
}

/// Advice on a module that a runtime says it cannot find.
pub(super) fn on_missing_library(language: &Language, stderr: &str) -> Option<String> {
    // The site has none of the user's folders, and a TypeScript program is one file.
    let has_libraries =
        language.bundle_of.is_none() && language.driver != Some(Dialect::TypeScript);
    how_to_add(language.family, &language.name, stderr).filter(|_| has_libraries)
}

/// For a missing header or module. `name` is the language's in the settings.
fn how_to_add(language: Family, name: &str, message: &str) -> Option<String> {
    let pattern = match language {
        Family::C | Family::Cpp => {
            r"fatal error: '?(\w[^'\n:]*)(?:: No such file|' file not found)"
        }
        Family::Python => r"(?m)^ModuleNotFoundError: No module named '(\w[^'\n]*)'$",
        Family::Java => r"error: package (\S+) does not exist",
        Family::JavaScript => r"Cannot find module '(\w[^'\n]*)",
        _ => return None,
    };
    let found = Regex::new(pattern).ok()?.captures(message)?;
    let missing = text::clipped(&found[1], 100);
    let (what, example) = match (language, found[1].split(['/', '.']).next()?) {
        (Family::Python, "atcoder") => (
            "Run `pip install ac-library-python`. Or, if you have a copy, add its folder",
            "ac-library-python",
        ),
        (Family::Python, _) => (
            "If it is a package, install it with pip. If it is in your library, add that folder",
            "my-library",
        ),
        (_, "atcoder") => (
            "Get AtCoder Library from github.com/atcoder/ac-library, and add its folder",
            "ac-library",
        ),
        _ => ("If it is in your library, add that folder", "my-library"),
    };
    Some(text::visible(format!(
        "`{missing}` is not found. {what} to `include_dirs` under `[languages.{name}]` in {}. \
         If there is no such list yet, write `include_dirs = [\"~/{example}\"]`",
        os::settings_file().display(),
    )))
}

fn on_cpp(message: &str, version: impl FnOnce() -> Option<String>) -> Option<String> {
    if matches(r"(pb_ds/\S+|extc\+\+\.h)' file not found", message) {
        return Some("this header is GCC's own: install GCC (on a Mac, `brew install gcc`)".into());
    }
    // The first error and its line of source. Later ones quote the library at length.
    let lines = message.lines().skip_while(|line| !line.contains("error: "));
    let first = lines.take(2).collect::<Vec<_>>().join("\n");
    let is_unknown = r"No such file|not found|not declared|not a member|no member|undeclared|no template|not name a|before .this|parameter declarator";
    let (_, feature, gcc, clang) = (CPP_FEATURES.iter())
        .find(|(pattern, ..)| matches(pattern, &first) && is_about(pattern, &first))
        .filter(|_| matches(is_unknown, &first))?;
    let version = version()?;
    let is_clang = version.contains("clang");
    let needed = if is_clang { clang } else { gcc };
    let or_clang = (*clang < 23).then(|| format!(" or Clang {clang}"));
    (major(&version)? < *needed).then(|| {
        let or_clang = or_clang.unwrap_or_default();
        format!("{feature} needs GCC {gcc}{or_clang}, and this compiler is too old: {version}")
    })
}

/// A bare word such as `print` must be what the error names, and not just be on its line.
fn is_about(pattern: &str, error: &str) -> bool {
    let headline = error.lines().next().unwrap_or_default();
    let said = headline.split_once("error: ").map_or("", |(_, said)| said);
    !pattern.contains(r"|\bprint") && !pattern.contains(r"|\bformat") || matches(pattern, said)
}

fn on_java(message: &str, version: impl FnOnce() -> Option<String>) -> Option<String> {
    let bare_main = r"(?s)(record expected|preview feature).*\bvoid\s+main\s*\(";
    let version = matches(bare_main, message).then(version)??;
    (major(&version) < Some(25))
        .then(|| format!("a `main` outside any class needs JDK 25, and {version} is too old"))
}

fn on_rust(message: &str, version: impl FnOnce() -> Option<String>) -> Option<String> {
    let missing = r"(?:unlinked crate|undeclared crate or module|missing crate|can't find crate for|no external crate) `(\w+)`";
    if let Some(found) = Regex::new(missing).ok()?.captures(message) {
        let name = &found[1];
        return Some(format!(
            "there is no crate `{name}` here. For AtCoder's usual crates, put the line \
             languages.rust.crates = \"atcoder\" at the top of arbiter.toml; for any other, \
             add it to a Cargo.toml in or above the source's folder"
        ));
    }
    let version = message.contains("E0658").then(version)??;
    Some(format!(
        "{version} is too old for this feature, unless only nightly has it: try `rustup update`"
    ))
}

fn matches(pattern: &str, text: &str) -> bool {
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

/// Of the first number with a dot in it.
fn major(version: &str) -> Option<u32> {
    let number = Regex::new(r"\b(\d+)\.\d").ok()?;
    number.captures(version)?[1].parse().ok()
}
