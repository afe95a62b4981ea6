//! What a signature says, and how it prints.

use std::fmt::{self, Display, Formatter};

use super::join;

/// How far a double may be from the expected one.
const TOLERANCE: f64 = 1e-5;

/// What a solution must define: one method of `Solution`, or a class of its own.
#[derive(Clone, Debug)]
pub struct Signature {
    pub(super) shape: Shape,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Function(Method),
    Class(Class),
}

/// A design problem: one object, and a series of calls to it.
#[derive(Clone, Debug)]
pub(super) struct Class {
    pub name: String,
    pub constructor: Vec<Parameter>,
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug)]
pub(super) struct Method {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: CallResult,
}

/// What is printed after a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum CallResult {
    Returned(Type),
    /// The parameter at this index, as the call left it.
    InPlace(usize),
    /// `null`, for a void method of a class.
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Int,
    Long,
    Double,
    Bool,
    Char,
    String,
    ListNode,
    TreeNode,
    Array(Box<Type>),
    /// An array in all but Java's stub, where it is a `List`.
    List(Box<Type>),
}

impl Signature {
    /// The tolerance that the result calls for: some when it holds doubles.
    pub fn tolerance(&self) -> Option<f64> {
        let mut results = self.methods().iter().filter_map(Method::result_type);
        results
            .any(|ty| *ty.innermost() == Type::Double)
            .then_some(TOLERANCE)
    }

    /// The name of each line of the input. A design class has none.
    pub fn parameter_names(&self) -> Option<Vec<String>> {
        match &self.shape {
            Shape::Function(method) => {
                Some(method.parameters.iter().map(|p| p.name.clone()).collect())
            }
            Shape::Class(_) => None,
        }
    }

    pub(super) fn mentions(&self, wanted: &Type) -> bool {
        let constructor: &[Parameter] = match &self.shape {
            Shape::Function(_) => &[],
            Shape::Class(class) => &class.constructor,
        };
        let parameters = self.methods().iter().flat_map(|method| &method.parameters);
        let results = self.methods().iter().filter_map(Method::result_type);
        let mut types = parameters.chain(constructor).map(|p| &p.ty).chain(results);
        types.any(|ty| ty.innermost() == wanted)
    }

    fn methods(&self) -> &[Method] {
        match &self.shape {
            Shape::Function(method) => std::slice::from_ref(method),
            Shape::Class(class) => &class.methods,
        }
    }
}

impl Method {
    /// The type of what is printed after a call.
    pub fn result_type(&self) -> Option<&Type> {
        match self.result {
            CallResult::InPlace(index) => Some(&self.parameters[index].ty),
            _ => self.returns(),
        }
    }

    /// The declared return type, unless it is void.
    pub fn returns(&self) -> Option<&Type> {
        match &self.result {
            CallResult::Returned(ty) => Some(ty),
            CallResult::InPlace(_) | CallResult::Nothing => None,
        }
    }
}

impl Type {
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::Array(element) | Self::List(element) => Some(element),
            _ => None,
        }
    }

    /// The spelling that the Python and Java runtimes read: arrays are always `[]`.
    pub fn descriptor(&self) -> String {
        match self.element() {
            Some(element) => element.descriptor() + "[]",
            None => self.to_string(),
        }
    }

    fn innermost(&self) -> &Type {
        self.element().map_or(self, Self::innermost)
    }
}

impl Display for Signature {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Function(method) => method.fmt(f),
            Shape::Class(class) => {
                let constructor = parameter_list(&class.constructor);
                let methods = join(class.methods.iter().map(Method::to_string), "; ");
                write!(f, "class {}({constructor}) {{ {methods} }}", class.name)
            }
        }
    }
}

impl Display for Method {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}({}) -> ", self.name, parameter_list(&self.parameters))?;
        match &self.result {
            CallResult::Returned(ty) => ty.fmt(f),
            CallResult::InPlace(0) | CallResult::Nothing => f.write_str("void"),
            CallResult::InPlace(index) => write!(f, "void({})", self.parameters[*index].name),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Int => "int",
            Self::Long => "long",
            Self::Double => "double",
            Self::Bool => "bool",
            Self::Char => "char",
            Self::String => "string",
            Self::ListNode => "ListNode",
            Self::TreeNode => "TreeNode",
            Self::Array(element) => return write!(f, "{element}[]"),
            Self::List(element) => return write!(f, "list<{element}>"),
        })
    }
}

pub(super) fn parameter_list(parameters: &[Parameter]) -> String {
    let declare = |p: &Parameter| format!("{}: {}", p.name, p.ty);
    join(parameters.iter().map(declare), ", ")
}
