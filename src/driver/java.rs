//! The Java driver and stub.
//!
//! The main file describes the signature to the runtime, which finds the method by reflection: the site
//! declares `int[]` in one problem and `List<Integer>` in the next.

use std::ops::Range;

use super::signature::{CallResult, Method, Parameter, Shape, Signature, Type};
use super::{Wrapped, join, node_comment, unreserved};

const MAIN_FILE: &str = "ArbiterDriver.java";
const USER_FILE: &str = "arbiter_main.java";
const RUNTIME: &str = include_str!("runtime/ArbiterRuntime.java");

/// Classes that the site provides: name, file and text.
const PROVIDED: [(&str, &str, &str); 3] = [
    (
        "ListNode",
        "ListNode.java",
        include_str!("runtime/ListNode.java"),
    ),
    (
        "TreeNode",
        "TreeNode.java",
        include_str!("runtime/TreeNode.java"),
    ),
    ("Pair", "Pair.java", include_str!("runtime/Pair.java")),
];

/// These share the user's first line, so that no line moves.
const IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.function.*; import java.util.regex.*; import java.util.stream.*; ";

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if import int \
    interface long native new null package private public return short static super switch this \
    throw true try void while";

pub fn wrap(signature: &Signature, source: &str) -> Wrapped {
    let run = match &signature.shape {
        Shape::Function(method) => format!("runFunction({})", describe(method)),
        Shape::Class(class) => format!(
            "runClass({}, {})",
            call(&class.name, "null", -1, &class.constructor),
            join(class.methods.iter().map(describe), ", ")
        ),
    };
    let driver = format!(
        "public class ArbiterDriver {{
    public static void main(String[] args) throws Throwable {{
        ArbiterRuntime.{run};
    }}
}}
"
    );
    let tokens = top_level_tokens(source);
    let mut files = vec![
        (MAIN_FILE, driver),
        ("ArbiterRuntime.java", RUNTIME.to_owned()),
        (USER_FILE, format!("{IMPORTS}{}", adapt(source, &tokens))),
    ];
    for (name, file, text) in PROVIDED {
        if source.contains(name) && !declares(&tokens, name) {
            files.push((file, text.to_owned()));
        }
    }
    Wrapped::new(MAIN_FILE, USER_FILE, files)
}

fn describe(method: &Method) -> String {
    let (returns, changes) = match &method.result {
        CallResult::Returned(ty) => (format!("\"{}\"", ty.descriptor()), -1),
        CallResult::InPlace(index) => ("null".to_owned(), index.cast_signed()),
        CallResult::Nothing => ("null".to_owned(), -1),
    };
    call(&method.name, &returns, changes, &method.parameters)
}

fn call(name: &str, returns: &str, changes: isize, parameters: &[Parameter]) -> String {
    let quote = |p: &Parameter| format!(", \"{}\"", p.ty.descriptor());
    let types: String = parameters.iter().map(quote).collect();
    format!("new ArbiterRuntime.Call(\"{name}\", {returns}, {changes}{types})")
}

/// A word or a mark outside all braces, comments and literals.
struct Token<'a> {
    text: &'a str,
    span: Range<usize>,
}

fn top_level_tokens(source: &str) -> Vec<Token<'_>> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut tokens, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        if let Some(length) = comment_or_literal(rest) {
            start += length;
            continue;
        }
        let word = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
        let span = start..start + word.max(first.len_utf8());
        start = span.end;
        match first {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 || first.is_whitespace() => {}
            _ => tokens.push(Token {
                text: &source[span.clone()],
                span,
            }),
        }
    }
    tokens
}

/// The length of the comment or literal that `text` starts with.
fn comment_or_literal(text: &str) -> Option<usize> {
    const BLOCK: &str = r#"""""#;
    let delimiters = [
        ("//", "\n"),
        ("/*", "*/"),
        (BLOCK, BLOCK),
        ("\"", "\""),
        ("'", "'"),
    ];
    let (open, close) = delimiters.iter().find(|(open, _)| text.starts_with(open))?;
    let mut chars = text[open.len()..].chars();
    while !chars.as_str().starts_with(close) {
        match chars.next() {
            None => return Some(text.len()),
            Some('\\') if open == close => _ = chars.next(),
            Some(_) => {}
        }
    }
    Some(text.len() - chars.as_str().len() + close.len())
}

fn declares(tokens: &[Token], name: &str) -> bool {
    tokens.windows(2).any(|pair| {
        matches!(pair[0].text, "class" | "record" | "interface" | "enum") && pair[1].text == name
    })
}

/// Blanks out what would tie the file to a name, a folder or JavaFX: `public` on a class, the
/// `package` line and the import of `Pair`.
fn adapt(source: &str, tokens: &[Token]) -> String {
    let mut adapted = source.to_owned();
    let mut dropping = false;
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map(|next| next.text);
        dropping |= matches!(
            (token.text, next),
            ("package", _) | ("import", Some("javafx"))
        );
        if dropping || token.text == "public" {
            adapted.replace_range(token.span.clone(), &" ".repeat(token.span.len()));
        }
        dropping &= token.text != ";";
    }
    adapted
}

pub fn stub(signature: &Signature) -> String {
    let nodes = node_comment(
        signature,
        "//",
        "class ListNode { int val; ListNode next; }, ListNode(val, next)",
        "class TreeNode { int val; TreeNode left, right; }, TreeNode(val, left, right)",
    );
    let function = |head: &str, parameters: &[Parameter]| {
        let declare =
            |p: &Parameter| format!("{} {}", type_name(&p.ty), unreserved(&p.name, KEYWORDS));
        let parameters = join(parameters.iter().map(declare), ", ");
        format!("    public {head}({parameters}) {{\n\n    }}\n")
    };
    let method = |method: &Method| {
        let returns = method.returns().map_or("void".to_owned(), type_name);
        function(&format!("{returns} {}", method.name), &method.parameters)
    };
    match &signature.shape {
        Shape::Function(only) => format!("{nodes}class Solution {{\n{}}}\n", method(only)),
        Shape::Class(class) => {
            let constructor = function(&class.name, &class.constructor);
            let methods = join(class.methods.iter().map(method), "\n");
            format!(
                "{nodes}class {} {{\n{constructor}\n{methods}}}\n",
                class.name
            )
        }
    }
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Bool => "boolean".to_owned(),
        Type::String => "String".to_owned(),
        Type::Array(element) => format!("{}[]", type_name(element)),
        Type::List(element) => format!("List<{}>", boxed_name(element)),
        _ => ty.to_string(),
    }
}

fn boxed_name(ty: &Type) -> String {
    match ty {
        Type::Int => "Integer",
        Type::Long => "Long",
        Type::Double => "Double",
        Type::Bool => "Boolean",
        Type::Char => "Character",
        _ => return type_name(ty),
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_code_is_adapted() {
        let source = "package a.b;\nimport javafx.util.Pair; // public \\\n\
                      public class S { public char c = '}', d = '\\''; String s = \"}é\\\"\"; public int n; }";
        let expected = format!(
            "{:12}\n{:24} // public \\\n{:6} class S {{{}",
            "",
            "",
            "",
            source.split_once('{').unwrap().1
        );
        assert_eq!(adapt(source, &top_level_tokens(source)), expected);
    }

    #[test]
    fn a_class_is_provided_unless_the_user_declares_it() {
        let signature = "f() -> int".parse().unwrap();
        for (source, provided) in [
            ("class Solution { Pair<Long, Long> p; }", true),
            ("/* class Pair {} */ class Solution {}", true),
            ("class Solution { class Pair {} }", true),
            ("class Solution {} record Pair(int a, int b) {}", false),
            ("class Solution {}", false),
            ("class Pair { /* never closed", false),
        ] {
            let files = wrap(&signature, source).files;
            let found = files.iter().any(|(name, _)| name == "Pair.java");
            assert_eq!(found, provided, "{source}");
        }
    }
}
