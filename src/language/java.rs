//! Finds the classes that Java needs named: the public one, and the one with `main`.

#[derive(Debug, Default, PartialEq)]
pub struct Classes {
    /// The file must be named after it.
    pub public: Option<String>,
    /// With its package and any enclosing classes, as `java` wants it.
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
    found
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
