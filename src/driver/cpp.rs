//! The C++ driver and stub.
//!
//! The main file is the runtime, an `#include` of the user's file, and `main`. With the runtime first,
//! the user's macros cannot reach it.

use super::signature::{CallResult, Class, Method, Parameter, Shape, Signature, Type};
use super::{Wrapped, indent, join, node_comment, unreserved};

const MAIN_FILE: &str = "arbiter_driver.cpp";
const USER_FILE: &str = "arbiter_main.cpp";
const RUNTIME: &str = include_str!("runtime/runtime.hpp");

const KEYWORDS: &str = "and auto bool break case catch char class const continue default delete \
    do double else enum explicit export false float for friend goto if int long namespace new not \
    operator or private public register requires return short signed static struct switch \
    template this throw true try union unsigned using virtual void while xor";

pub fn wrap(signature: &Signature, source: &str) -> Wrapped {
    let body = match &signature.shape {
        Shape::Function(method) => {
            "    auto* object = new Solution();\n".to_owned() + &indent(call(method), 1)
        }
        Shape::Class(class) => class_body(class),
    };
    // `signed`, because of `#define int long long`.
    let driver = format!(
        "{RUNTIME}
#include \"{USER_FILE}\"

signed main() {{
    arbiter::Input input;
    arbiter::Output output;
{body}    output.finish();
}}
"
    );
    let files = vec![(MAIN_FILE, driver), (USER_FILE, source.to_owned())];
    Wrapped::new(MAIN_FILE, USER_FILE, files)
}

fn class_body(class: &Class) -> String {
    let name = &class.name;
    let reads = indent(read_arguments(&class.constructor), 1);
    let arguments = argument_list(&class.constructor);
    let branch = |method: &Method| {
        let (name, body) = (&method.name, indent(call(method), 3));
        format!("if (calls[call] == \"{name}\") {{\n{body}        }}")
    };
    let branches = join(class.methods.iter().map(branch), " else ");
    format!(
        r#"    const auto calls = input.read<vector<string>>();
    input.open();
    input.open();
{reads}    auto* object = new {name}({arguments});
    output.push("[null");
    for (size_t call = 1; call < calls.size(); ++call) {{
        input.close();
        input.open();
        output.push(",");
        {branches}
    }}
    output.push("]");
"#
    )
}

/// Statements that read the arguments, make the call and print its result.
fn call(method: &Method) -> Vec<String> {
    let call = format!(
        "object->{}({})",
        method.name,
        argument_list(&method.parameters)
    );
    let write = |ty, value: &str| format!("output.write<{}>({value});", type_name(ty));
    let mut lines = read_arguments(&method.parameters);
    match &method.result {
        CallResult::Returned(ty) => lines.push(write(ty, &call)),
        CallResult::InPlace(index) => {
            let changed = write(&method.parameters[*index].ty, &format!("argument{index}"));
            lines.extend([call + ";", changed]);
        }
        CallResult::Nothing => lines.extend([call + ";", r#"output.push("null");"#.to_owned()]),
    }
    lines
}

/// The arguments are never freed, since an object may keep a reference to one.
fn read_arguments(parameters: &[Parameter]) -> Vec<String> {
    let types = parameters.iter().map(|p| type_name(&p.ty)).enumerate();
    let read = |(index, ty)| format!("auto& argument{index} = *new auto(input.read<{ty}>());");
    types.map(read).collect()
}

/// Variables bind to parameters by value and by reference alike.
fn argument_list(parameters: &[Parameter]) -> String {
    join((0..parameters.len()).map(|i| format!("argument{i}")), ", ")
}

pub fn stub(signature: &Signature) -> String {
    let nodes = node_comment(
        signature,
        "//",
        "struct ListNode { int val; ListNode* next; }, ListNode(val, next)",
        "struct TreeNode { int val; TreeNode *left, *right; }, TreeNode(val, left, right)",
    );
    let function = |head: &str, parameters: &[Parameter]| {
        let parameters = join(parameters.iter().map(declare), ", ");
        format!("    {head}({parameters}) {{\n\n    }}\n")
    };
    let method = |method: &Method| {
        let returns = method.returns().map_or("void".to_owned(), type_name);
        function(&format!("{returns} {}", method.name), &method.parameters)
    };
    let (name, members) = match &signature.shape {
        Shape::Function(only) => ("Solution", method(only)),
        Shape::Class(class) => {
            let constructor = function(&class.name, &class.constructor);
            let methods = join(class.methods.iter().map(method), "\n");
            (class.name.as_str(), format!("{constructor}\n{methods}"))
        }
    };
    format!("{nodes}class {name} {{\npublic:\n{members}}};\n")
}

fn declare(Parameter { name, ty }: &Parameter) -> String {
    let reference = if ty.element().is_some() { "&" } else { "" };
    format!(
        "{}{reference} {}",
        type_name(ty),
        unreserved(name, KEYWORDS)
    )
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Int | Type::Double | Type::Bool | Type::Char | Type::String => ty.to_string(),
        Type::Long => "long long".to_owned(),
        Type::ListNode | Type::TreeNode => format!("{ty}*"),
        Type::Array(element) | Type::List(element) => format!("vector<{}>", type_name(element)),
    }
}
