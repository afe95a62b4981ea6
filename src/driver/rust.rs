//! The Rust driver and stub.
//!
//! The user's file is the crate root, with one line added at its end. So inner attributes work, and
//! so does the doc comment that the site leaves dangling after a design class.

use super::signature::{CallResult, Class, Method, Parameter, Shape, Signature, Type};
use super::{Wrapped, indent, join, node_comment, unreserved};

const USER_FILE: &str = "arbiter_main.rs";
const RUNTIME: &str = include_str!("runtime/runtime.rs");

/// The import is a glob, because the user's own imports and definitions win over one.
const LAST_LINE: &str = "#[allow(warnings)] mod arbiter_driver; \
    #[allow(unused_imports)] use arbiter_driver::prelude::*; \
    fn main() { arbiter_driver::main() }";

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for if impl in let loop macro match mod move mut override priv pub \
    ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

pub fn wrap(signature: &Signature, source: &str) -> Wrapped {
    let body = match &signature.shape {
        Shape::Function(method) => indent(call(method, "Solution", None), 1),
        Shape::Class(class) => class_body(class),
    };
    let driver = format!(
        "{RUNTIME}
pub fn main() {{
    let (mut input, mut output) = start();
{body}    output.finish()
}}
"
    );
    let files = vec![
        (USER_FILE, format!("{source}\n{LAST_LINE}\n")),
        ("arbiter_driver.rs", driver),
    ];
    Wrapped::new(USER_FILE, USER_FILE, files)
}

fn class_body(class: &Class) -> String {
    let name = &class.name;
    let reads = indent(read_arguments(&class.constructor), 1);
    let arguments = join((0..class.constructor.len()).map(pass), ", ");
    let arm = |method: &Method| {
        let body = indent(call(method, name, Some("&mut object")), 4);
        format!(
            "            \"{}\" => {{\n{body}            }}\n",
            method.name
        )
    };
    let arms: String = class.methods.iter().map(arm).collect();
    format!(
        r#"    let calls: Vec<String> = input.read();
    input.open();
    input.open();
{reads}    let mut object = crate::{name}::new({arguments});
    output.push("[null");
    for call in &calls[1..] {{
        input.close();
        input.open();
        output.push(",");
        match call.as_str() {{
{arms}            _ => unreachable!(),
        }}
    }}
    output.push("]");
"#
    )
}

/// Statements that read the arguments, make the call and print its result.
fn call(method: &Method, owner: &str, receiver: Option<&str>) -> Vec<String> {
    let arguments = (0..method.parameters.len()).map(|index| {
        if method.result == CallResult::InPlace(index) {
            format!("&mut argument{index}")
        } else {
            pass(index)
        }
    });
    let arguments = join(
        receiver.map(String::from).into_iter().chain(arguments),
        ", ",
    );
    let returns = method.returns().map_or("()".to_owned(), type_name);
    let name = method_name(method);
    let mut lines = read_arguments(&method.parameters);
    lines.push(format!(
        "let result: {returns} = crate::{owner}::{name}({arguments});"
    ));
    lines.push(match method.result {
        CallResult::Returned(_) => "output.write(result);".to_owned(),
        CallResult::InPlace(index) => format!("output.write(argument{index});"),
        CallResult::Nothing => r#"output.push("null");"#.to_owned(),
    });
    lines
}

fn read_arguments(parameters: &[Parameter]) -> Vec<String> {
    let types = parameters.iter().map(|p| type_name(&p.ty)).enumerate();
    let read = |(index, ty)| format!("let mut argument{index}: {ty} = input.read();");
    types.map(read).collect()
}

fn pass(index: usize) -> String {
    format!("Argument::pass(&mut argument{index})")
}

pub fn stub(signature: &Signature) -> String {
    let mut text = node_comment(
        signature,
        "//",
        "struct ListNode { val: i32, next: Option<Box<ListNode>> }, ListNode::new(val)",
        "struct TreeNode { val: i32, left, right: Option<Rc<RefCell<TreeNode>>> }, TreeNode::new(val)",
    );
    if signature.mentions(&Type::TreeNode) {
        text += "use std::cell::RefCell;\nuse std::rc::Rc;\n\n";
    }
    let function = |head: String| format!("    {head} {{\n        todo!()\n    }}\n");
    let head = |method: &Method, receiver: Option<&str>| {
        let declared = declare(&method.parameters, &method.result);
        let parameters = join(receiver.map(String::from).into_iter().chain(declared), ", ");
        let returns = method.returns().map(|ty| format!(" -> {}", type_name(ty)));
        let returns = returns.unwrap_or_default();
        format!("fn {}({parameters}){returns}", method_name(method))
    };
    text + &match &signature.shape {
        Shape::Function(method) => {
            let method = function(format!("pub {}", head(method, None)));
            format!("impl Solution {{\n{method}}}\n")
        }
        Shape::Class(class) => {
            let name = &class.name;
            let parameters = declare(&class.constructor, &CallResult::Nothing).join(", ");
            let new = function(format!("fn new({parameters}) -> Self"));
            let method = |method| function(head(method, Some("&mut self")));
            let methods = join(class.methods.iter().map(method), "\n");
            format!("struct {name} {{}}\n\nimpl {name} {{\n{new}\n{methods}}}\n")
        }
    }
}

fn declare(parameters: &[Parameter], result: &CallResult) -> Vec<String> {
    let declare = |(index, parameter): (usize, &Parameter)| {
        let name = unreserved(&snake_case(&parameter.name), KEYWORDS);
        let changed = *result == CallResult::InPlace(index);
        let borrow = if changed { "&mut " } else { "" };
        format!("{name}: {borrow}{}", type_name(&parameter.ty))
    };
    parameters.iter().enumerate().map(declare).collect()
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Int => "i32",
        Type::Long => "i64",
        Type::Double => "f64",
        Type::Bool => "bool",
        Type::Char => "char",
        Type::String => "String",
        Type::ListNode => "Option<Box<ListNode>>",
        Type::TreeNode => "Option<Rc<RefCell<TreeNode>>>",
        Type::Array(element) | Type::List(element) => {
            return format!("Vec<{}>", type_name(element));
        }
    }
    .to_owned()
}

fn method_name(method: &Method) -> String {
    let name = snake_case(&method.name);
    if KEYWORDS.split_whitespace().any(|keyword| keyword == name) {
        format!("r#{name}")
    } else {
        name
    }
}

/// A run of capitals is one word, but for the last if it starts the next: `solve_n_queens`.
fn snake_case(name: &str) -> String {
    let bytes = name.as_bytes();
    let mut snake = String::new();
    for (index, byte) in bytes.iter().enumerate() {
        if index > 0 && byte.is_ascii_uppercase() && bytes[index - 1] != b'_' {
            let starts_word = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
            if starts_word || !bytes[index - 1].is_ascii_uppercase() {
                snake.push('_');
            }
        }
        snake.push(byte.to_ascii_lowercase().into());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::snake_case;

    #[test]
    fn names_become_snake_case() {
        for (name, expected) in [
            ("solveNQueens", "solve_n_queens"),
            ("isValidBST", "is_valid_bst"),
            ("maximum69Number", "maximum69_number"),
            ("find132pattern", "find132pattern"),
            ("two_sum", "two_sum"),
        ] {
            assert_eq!(snake_case(name), expected);
        }
    }
}
