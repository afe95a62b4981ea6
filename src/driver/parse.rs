//! Reads a signature, by recursive descent.
//!
//! ```text
//! signature  = method | "class" NAME [parameters] "{" { method [";"] } "}"
//! method     = NAME parameters "->" (type | "void" ["(" NAME ")"])
//! parameters = "(" [NAME ":" type {"," NAME ":" type}] ")"
//! type       = (NAME | "list" "<" type ">") {"[" "]"}
//! ```
//!
//! Names are ASCII identifiers, so they are safe to write into generated code.

use std::str::FromStr;

use super::signature::{CallResult, Class, Method, Parameter, Shape, Signature, Type};

/// Bounds the recursion of everything that walks a type.
const MAX_NESTING: usize = 16;

const FUNCTION_EXAMPLE: &str = "twoSum(nums: int[], target: int) -> int[]";
const CLASS_EXAMPLE: &str = "class Counter(start: int) { add(n: int) -> void; get() -> int }";

#[derive(Debug, thiserror::Error)]
pub enum SignatureError {
    #[error("expected {wanted}, found {found}; a signature looks like `{example}`")]
    Syntax {
        wanted: String,
        found: String,
        example: &'static str,
    },
    #[error(
        "unknown type `{0}`; use int, long, double, bool, char, string, ListNode or TreeNode, \
         with `[]` for an array"
    )]
    UnknownType(String),
    #[error("arrays nest at most {MAX_NESTING} deep")]
    TooDeep,
    #[error("the name `{0}` is used twice; rename one")]
    Duplicate(String),
    #[error("`void({0})` names no parameter; name the one that the method changes")]
    UnknownParameter(String),
    #[error(
        "the result of a void method is a parameter that it changes: an array, ListNode or \
         TreeNode; put that one first, or name it as in `-> void(nums)`"
    )]
    NothingToChange,
}

type Result<T> = std::result::Result<T, SignatureError>;

impl FromStr for Signature {
    type Err = SignatureError;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser {
            rest: text.trim(),
            in_class: false,
        };
        let shape = if parser.eat_word("class") {
            parser.in_class = true;
            Shape::Class(parser.class()?)
        } else {
            Shape::Function(parser.method()?)
        };
        if !parser.rest.is_empty() {
            return Err(parser.expected("the end"));
        }
        Ok(Self { shape })
    }
}

/// The identifier that `text` starts with, or nothing.
pub(super) fn leading_name(text: &str) -> &str {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return "";
    }
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

struct Parser<'a> {
    /// Never starts with white space.
    rest: &'a str,
    in_class: bool,
}

impl Parser<'_> {
    fn class(&mut self) -> Result<Class> {
        let name = self.name("the class's name")?;
        let constructor = if self.rest.starts_with('(') {
            self.parameters()?
        } else {
            Vec::new()
        };
        self.expect("{")?;
        let mut methods: Vec<Method> = Vec::new();
        while methods.is_empty() || !self.eat("}") {
            if self.rest.is_empty() {
                return Err(self.expected("a method or `}`"));
            }
            let method = self.method()?;
            if method.name == name || methods.iter().any(|other| other.name == method.name) {
                return Err(SignatureError::Duplicate(method.name));
            }
            methods.push(method);
            self.eat(";");
        }
        Ok(Class {
            name,
            constructor,
            methods,
        })
    }

    fn method(&mut self) -> Result<Method> {
        let name = self.name("a method's name")?;
        let parameters = self.parameters()?;
        self.expect("->")?;
        let result = if !self.eat_word("void") {
            CallResult::Returned(self.ty()?)
        } else if self.in_class {
            CallResult::Nothing
        } else {
            CallResult::InPlace(self.changed_parameter(&parameters)?)
        };
        Ok(Method {
            name,
            parameters,
            result,
        })
    }

    fn changed_parameter(&mut self, parameters: &[Parameter]) -> Result<usize> {
        let mut index = 0;
        if self.eat("(") {
            let name = self.name("a parameter's name")?;
            self.expect(")")?;
            let position = parameters.iter().position(|p| p.name == name);
            index = position.ok_or(SignatureError::UnknownParameter(name))?;
        }
        match parameters.get(index).map(|p| &p.ty) {
            Some(Type::Array(_) | Type::List(_) | Type::ListNode | Type::TreeNode) => Ok(index),
            _ => Err(SignatureError::NothingToChange),
        }
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>> {
        self.expect("(")?;
        let mut parameters: Vec<Parameter> = Vec::new();
        while !self.eat(")") {
            let name = self.name("a parameter's name")?;
            if parameters.iter().any(|other| other.name == name) {
                return Err(SignatureError::Duplicate(name));
            }
            self.expect(":")?;
            let ty = self.ty()?;
            parameters.push(Parameter { name, ty });
            if !self.eat(",") && !self.rest.starts_with(')') {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(parameters)
    }

    fn ty(&mut self) -> Result<Type> {
        self.nested_type(&mut 0)
    }

    /// `levels` counts the arrays met so far in the whole type.
    fn nested_type(&mut self, levels: &mut usize) -> Result<Type> {
        let name = self.name("a type")?;
        let mut ty = match name.to_ascii_lowercase().as_str() {
            "int" | "integer" => Type::Int,
            "long" => Type::Long,
            "double" => Type::Double,
            "bool" | "boolean" => Type::Bool,
            "char" | "character" => Type::Char,
            "string" => Type::String,
            "listnode" => Type::ListNode,
            "treenode" => Type::TreeNode,
            "list" => {
                deepen(levels)?;
                self.expect("<")?;
                let element = self.nested_type(levels)?;
                self.expect(">")?;
                Type::List(Box::new(element))
            }
            _ => return Err(SignatureError::UnknownType(name)),
        };
        while self.eat("[") {
            deepen(levels)?;
            self.expect("]")?;
            ty = Type::Array(Box::new(ty));
        }
        Ok(ty)
    }

    fn name(&mut self, wanted: &str) -> Result<String> {
        match leading_name(self.rest) {
            "" => Err(self.expected(wanted)),
            name => {
                self.eat(name);
                Ok(name.to_owned())
            }
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn eat_word(&mut self, word: &str) -> bool {
        leading_name(self.rest) == word && self.eat(word)
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{token}`")))
        }
    }

    fn expected(&self, wanted: &str) -> SignatureError {
        SignatureError::Syntax {
            wanted: wanted.to_owned(),
            found: excerpt(self.rest),
            example: if self.in_class {
                CLASS_EXAMPLE
            } else {
                FUNCTION_EXAMPLE
            },
        }
    }
}

fn deepen(levels: &mut usize) -> Result<()> {
    *levels += 1;
    if *levels > MAX_NESTING {
        return Err(SignatureError::TooDeep);
    }
    Ok(())
}

/// The start of the user's text, short and safe to show in a message.
pub(super) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 30;
    let Some(line) = text.lines().next() else {
        return "the end".to_owned();
    };
    let mut chars = line.chars();
    let visible = |c: char| if c.is_control() { '\u{fffd}' } else { c };
    let shown: String = chars.by_ref().take(SHOWN).map(visible).collect();
    let ellipsis = if chars.next().is_some() { "…" } else { "" };
    format!("`{shown}{ellipsis}`")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str) -> String {
        let printed = text.parse::<Signature>().unwrap().to_string();
        assert_eq!(printed.parse::<Signature>().unwrap().to_string(), printed);
        printed
    }

    #[test]
    fn spellings_print_in_one_form() {
        for (text, expected) in [
            ("f(n:int)->string [ ] []", "f(n: int) -> string[][]"),
            (
                "f(a: integer[], b: Boolean, c: character,) -> List<list<String>>",
                "f(a: int[], b: bool, c: char) -> list<list<string>>",
            ),
            ("classify() -> list<int[]>[]", "classify() -> list<int[]>[]"),
            ("f(a: int[]) -> void(a)", "f(a: int[]) -> void"),
            (
                "f(k: int, t: treenode) -> void(t)",
                "f(k: int, t: TreeNode) -> void(t)",
            ),
            (
                "\r\nclass Bag {\r\n  put(x: long) -> void\r\n  mean() -> double;\r\n}\r\n",
                "class Bag() { put(x: long) -> void; mean() -> double }",
            ),
        ] {
            assert_eq!(printed(text), expected);
        }
    }

    #[test]
    fn errors_name_the_cause() {
        let deep_list = format!("f() -> {}", "list<".repeat(100_000));
        let deep_array = format!("f() -> int{}", "[]".repeat(100_000));
        for (text, expected) in [
            ("", "expected a method's name, found the end"),
            ("f(int n) -> int", "expected `:`, found `n) -> int`"),
            ("f(a: int b: int) -> int", "expected `,` or `)`"),
            ("f(n: int)", "expected `->`, found the end"),
            ("f(n: int) -> int int", "expected the end, found `int`"),
            ("f(n: i32) -> int", "unknown type `i32`"),
            ("f(é: int) -> int", "expected a parameter's name"),
            ("f(n: int, n: int) -> int", "`n` is used twice"),
            ("f(n: int) -> void", "a parameter that it changes"),
            ("f() -> void", "a parameter that it changes"),
            ("f(a: int[]) -> void(b)", "`void(b)` names no parameter"),
            ("class A {}", "looks like `class Counter"),
            ("class A { f() -> int", "expected a method or `}`"),
            ("class A { f() -> int; f() -> int }", "`f` is used twice"),
            (&deep_list, "at most 16 deep"),
            (&deep_array, "at most 16 deep"),
        ] {
            let message = text.parse::<Signature>().unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
