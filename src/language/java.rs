//! Reads what building Java has to know: the public class, the one with `main`, and those that a
//! source may take from other files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Debug, Default, PartialEq)]
pub struct Classes {
    /// The file must be named after it.
    pub public: Option<String>,
    /// With its package and any enclosing classes, as `java` wants it. Empty if `main` is in none.
    pub main: Option<String>,
}

pub fn classes(source: &str) -> Classes {
    let tokens = tokens(source);
    let mut found = Classes::default();
    let mut package = String::new();
    // Of several `main` methods: a true entry point, in the public class, or in `Main`, or the first.
    let mut best = [false; 4];
    // One entry for each open brace: the class that it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for (index, &token) in tokens.iter().enumerate() {
        let rest = &tokens[index + 1..];
        match (token, rest) {
            ("package", _) if scopes.is_empty() => {
                package = rest
                    .iter()
                    .copied()
                    .take_while(|&token| token != ";")
                    .chain(["."])
                    .collect();
            }
            ("public", _) => is_public = true,
            ("class" | "interface" | "enum" | "record", [name, ..])
                if name.starts_with(is_word) && declared.is_none() =>
            {
                declared = Some(*name);
                if is_public && scopes.is_empty() {
                    found.public = Some((*name).to_owned());
                }
            }
            ("void", ["main", "(", parameters @ ..]) => {
                let names: Vec<_> = scopes.iter().copied().flatten().collect();
                let takes_strings = parameters
                    .iter()
                    .take_while(|&&token| token != ")")
                    .any(|&token| token == "String");
                let is_top = |name: &str| names == [name];
                let rank = [
                    takes_strings,
                    found.public.as_deref().is_some_and(is_top),
                    is_top("Main"),
                    true,
                ];
                if rank > best && (takes_strings || parameters.first() == Some(&")")) {
                    (best, found.main) = (rank, Some(format!("{package}{}", names.join("$"))));
                }
            }
            ("{", _) => scopes.push(declared.take()),
            ("}", _) => (_, is_public) = (scopes.pop(), false),
            (";", _) => (declared, is_public) = (None, false),
            _ => {}
        }
    }
    // In a file that is itself a class, every other is nested.
    found.public.take_if(|_| found.main.as_deref() == Some(""));
    found
}

pub struct Outline {
    /// As a path: `a/b`.
    pub package: PathBuf,
    declared: BTreeSet<String>,
    pub has_main: bool,
    /// The file of every class that it could mean, from the top of the packages.
    pub uses: Vec<PathBuf>,
}

impl Outline {
    /// Whether it has the class that `javac` would look for in `file`.
    pub fn declares(&self, file: &Path) -> bool {
        let class = file.file_stem().unwrap_or_default().to_string_lossy();
        file.parent() == Some(&self.package) && self.declared.contains(&*class)
    }
}

pub fn outline(source: &str) -> Outline {
    let tokens = tokens(source);
    let is_class = |name: &str| name.starts_with(char::is_uppercase);
    let (mut package, mut wildcards) = (PathBuf::new(), Vec::new());
    let (mut declared, mut simple, mut uses) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for (index, &token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).map_or("", |index| tokens[index]);
        if before == "." || !token.starts_with(is_word) {
            continue;
        }
        let rest = tokens[index + 1..]
            .chunks_exact(2)
            .take_while(|pair| pair[0] == ".");
        let parts: Vec<_> = [token]
            .into_iter()
            .chain(rest.map(|pair| pair[1]))
            .collect();
        match (before, parts.iter().position(|part| is_class(part))) {
            ("package", _) => package = parts.iter().collect(),
            ("class" | "interface" | "enum" | "record", _) => _ = declared.insert(token.to_owned()),
            ("import", None) => wildcards.push(parts.iter().filter(|it| **it != "*").collect()),
            (_, Some(0)) => _ = simple.insert(token),
            (_, Some(class)) => _ = uses.insert(parts[..=class].iter().collect::<PathBuf>()),
            (_, None) => {}
        }
    }
    simple.retain(|name| !declared.contains(*name));
    for folder in wildcards.iter().chain([&package]) {
        uses.extend(simple.iter().map(|name| Path::join(folder, name)));
    }
    uses.retain(|class| !class.starts_with("java"));
    Outline {
        package,
        declared,
        has_main: classes(source).main.is_some(),
        uses: uses.iter().map(|it| it.with_extension("java")).collect(),
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and punctuation, without comments and literals.
fn tokens(mut source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let through = |close: &str, from: usize| {
            source[from..]
                .find(close)
                .map_or(source.len(), |at| from + at + close.len())
        };
        let length = if source.starts_with("//") {
            through("\n", 2)
        } else if source.starts_with("/*") {
            through("*/", 2)
        } else if source.starts_with("\"\"\"") {
            through("\"\"\"", 3)
        } else if matches!(first, '"' | '\'') {
            let mut escaped = true;
            let closes = |c: char| {
                !std::mem::replace(&mut escaped, false) && {
                    escaped = c == '\\';
                    c == first
                }
            };
            source.find(closes).map_or(source.len(), |at| at + 1)
        } else {
            let word = source.find(|c| !is_word(c)).unwrap_or(source.len());
            let token = &source[..word.max(first.len_utf8())];
            tokens.extend((!first.is_whitespace()).then_some(token));
            token.len()
        };
        source = &source[length..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helpers_main_is_passed_over() {
        let entry = "{ public static void main(String[] a) {} }";
        for source in [
            format!("class A {{ void main() {{}} }} class Main {entry}"),
            format!("class A {entry} class Main {entry}"),
        ] {
            assert_eq!(classes(&source).main.as_deref(), Some("Main"));
        }
    }

    #[test]
    fn main_is_found_past_comments_literals_and_other_classes() {
        let found = classes(
            r#"package a.b; // public class Comment {
            class Util { char c = '{'; String s = "\\"; String t = "\" void main(String"; Object o = Util.class; }
            public final class Outer { /* } */ static class Inner { public static void main(String... a) {} } }"#,
        );
        assert_eq!(found.public.as_deref(), Some("Outer"));
        assert_eq!(found.main.as_deref(), Some("a.b.Outer$Inner"));
    }
}
