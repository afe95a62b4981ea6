//! The Python driver and stub.
//!
//! The main file is the runtime and one line that describes the signature to it. The user's file is
//! untouched: the runtime runs it in a module that already holds the site's imports.

use super::signature::{CallResult, Method, Parameter, Shape, Signature, Type};
use super::{Wrapped, join, node_comment, unreserved};

const MAIN_FILE: &str = "arbiter_driver.py";
const USER_FILE: &str = "arbiter_main.py";
const RUNTIME: &str = include_str!("runtime/runtime.py");

const KEYWORDS: &str = "and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return self try \
    while with yield";

pub fn wrap(signature: &Signature, source: &str) -> Wrapped {
    let run = match &signature.shape {
        Shape::Function(method) => format!("run_function(\"{USER_FILE}\", {})", describe(method)),
        Shape::Class(class) => format!(
            "run_class(\"{USER_FILE}\", Method(\"{}\", {}), [{}])",
            class.name,
            descriptors(&class.constructor),
            join(class.methods.iter().map(describe), ", ")
        ),
    };
    let files = vec![
        (MAIN_FILE, format!("{RUNTIME}\n\n{run}\n")),
        (USER_FILE, source.to_owned()),
    ];
    Wrapped::new(MAIN_FILE, USER_FILE, files)
}

fn describe(method: &Method) -> String {
    let result = match &method.result {
        CallResult::Returned(ty) => format!(", returns=\"{}\"", ty.descriptor()),
        CallResult::InPlace(index) => format!(", changes={index}"),
        CallResult::Nothing => String::new(),
    };
    let parameters = descriptors(&method.parameters);
    format!("Method(\"{}\", {parameters}{result})", method.name)
}

fn descriptors(parameters: &[Parameter]) -> String {
    let quoted = parameters
        .iter()
        .map(|p| format!("\"{}\"", p.ty.descriptor()));
    format!("[{}]", join(quoted, ", "))
}

pub fn stub(signature: &Signature) -> String {
    let nodes = node_comment(
        signature,
        "#",
        "ListNode(val=0, next=None)",
        "TreeNode(val=0, left=None, right=None)",
    );
    let function = |name: &str, parameters: &[Parameter], returns: Option<&Type>| {
        let declare =
            |p: &Parameter| format!(", {}: {}", unreserved(&p.name, KEYWORDS), type_name(&p.ty));
        let parameters: String = parameters.iter().map(declare).collect();
        let returns = returns.map_or("None".to_owned(), type_name);
        format!("    def {name}(self{parameters}) -> {returns}:\n        pass\n")
    };
    let method = |method: &Method| function(&method.name, &method.parameters, method.returns());
    match &signature.shape {
        Shape::Function(only) => format!("{nodes}class Solution:\n{}", method(only)),
        Shape::Class(class) => {
            let constructor = function("__init__", &class.constructor, None);
            let methods = join(class.methods.iter().map(method), "\n");
            format!("{nodes}class {}:\n{constructor}\n{methods}", class.name)
        }
    }
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Int | Type::Long => "int".to_owned(),
        Type::Double => "float".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Char | Type::String => "str".to_owned(),
        Type::ListNode | Type::TreeNode => format!("Optional[{ty}]"),
        Type::Array(element) | Type::List(element) => format!("List[{}]", type_name(element)),
    }
}
