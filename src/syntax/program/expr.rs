//! Expressions, reduced to what decides their type.
//!
//! Types have no forms of their own: a type is written as a typical value of it. So `A | B` is
//! `Either` of two `Instance`s, and a function type is a `Function` without a body.

use serde::{Deserialize, Serialize};

use super::{BindingId, ExprId, ScopeId, Text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// No value, such as `null` or a `throw`. It adds nothing to an `Either`.
    Nothing,
    /// A number or another value of the language's own, with no members of the project's.
    Primitive,
    /// Left out of an outline. An excerpt has it.
    Deferred,
    Use(Use),
    /// The module that the import with this index names.
    Module(u32),
    /// The namespace with this dotted path. The empty one is the root.
    Namespace(Text),
    /// An instance of the type that the scope defines or extends, or of a subtype.
    This(ScopeId),
    /// The same, seen without that type's own members.
    Super(ScopeId),
    /// A value whose type is this type parameter.
    Generic(BindingId),
    Call {
        callee: ExprId,
        arguments: Box<[Argument]>,
        generics: Box<[ExprId]>,
    },
    /// A value of the type that `of` names.
    Instance {
        of: ExprId,
        generics: Box<[ExprId]>,
    },
    /// A value of a type in the language's prelude, whatever the project means by that name.
    Builtin {
        name: Text,
        generics: Box<[ExprId]>,
    },
    /// The type of a value, as a value.
    TypeOf(ExprId),
    Function(ScopeId),
    /// A value with the members of this scope, or the module that it is.
    Object(ScopeId),
    Tuple(Box<[ExprId]>),
    /// A tuple's item.
    Nth {
        of: ExprId,
        index: u32,
    },
    /// One of these values.
    Either(Box<[ExprId]>),
    /// A value that is all of these at once.
    All(Box<[ExprId]>),
    /// The first if anything is known of it, else the second.
    Or(ExprId, ExprId),
    /// The member of each alternative that has it, and the others as they are: what `await` gives.
    Unwrapped {
        of: ExprId,
        member: Text,
    },
    /// A value that a test or a pattern has shown to be of the type `to`.
    Narrowed {
        value: ExprId,
        to: ExprId,
    },
    /// What its place expects of the lambda or object literal with this scope.
    Expected(ScopeId),
    /// The implicit receiver that a function of this type has.
    ReceiverOf(ExprId),
    /// What the callee of `call` takes as that argument.
    ArgumentOf {
        call: ExprId,
        index: u32,
    },
    /// What the function `of` takes as that parameter.
    ParameterOf {
        of: ExprId,
        index: u32,
    },
}

/// A name that refers to a binding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Use {
    pub name: Text,
    pub base: Base,
    pub space: Space,
    pub at: u32,
    /// How many arguments it is called with, if it is called and that is certain.
    pub arity: Option<u8>,
    /// How many of those have a label.
    #[serde(skip)]
    pub labels: u8,
    /// Where a member's receiver starts, or else `at`.
    #[serde(skip)]
    pub from: u32,
    #[serde(skip)]
    pub role: Role,
}

/// Where a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Base {
    Scope(ScopeId),
    Member(ExprId),
    /// Among the parameters of this callee.
    Label(ExprId),
    /// Among the members of a value, and in the scope if it is a map or has no such member: the key
    /// of a composite literal, or the label of a `case`.
    Key(ExprId, ScopeId),
    /// Among the members of `of` and the extension functions in sight. Without `of`, in the scope
    /// and its implicit receivers.
    Extended {
        of: Option<ExprId>,
        scope: ScopeId,
        /// In an excerpt, the call or the member that starts with this name.
        #[serde(skip)]
        within: ExprId,
    },
}

/// Which bindings a name can mean, in languages that keep types, fields and methods apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Space {
    Any,
    Type,
    /// A type's own name, and no alias of it.
    Tag,
    /// Anything that is not marked as no value.
    Value,
    /// Anything but a function.
    Field,
    Method,
    Macro,
    /// A type with this many type parameters.
    Generic(u8),
    /// A method of an instance, or a static one if the receiver is a type.
    Message,
    /// What a `Message` to a type looks for.
    StaticMessage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Other,
    Call,
    Import,
    Inherits,
    /// A string that names it, as in `__all__` or `object["name"]`.
    Quoted,
    /// Part of a definition that must spell this name, such as a constructor or a prototype.
    Definition,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Argument {
    pub label: Option<Text>,
    pub value: ExprId,
    /// It stands for any number of arguments.
    pub is_spread: bool,
}

impl Argument {
    /// The label of a lambda after the brackets, which goes to the last parameter.
    pub const TRAILING: &str = "{}";
}

impl From<ExprId> for Argument {
    fn from(value: ExprId) -> Self {
        Self { label: None, value, is_spread: false }
    }
}

/// An id that an expression holds.
pub(super) enum Link<'a> {
    Expr(&'a mut ExprId),
    Scope(&'a mut ScopeId),
    Binding(&'a mut BindingId),
}

impl Expr {
    pub fn as_use(&self) -> Option<&Use> {
        match self {
            Self::Use(it) => Some(it),
            _ => None,
        }
    }

    pub(super) fn links(&mut self) -> Vec<Link<'_>> {
        fn all(ids: &mut [ExprId]) -> impl Iterator<Item = Link<'_>> {
            ids.iter_mut().map(Link::Expr)
        }
        match self {
            Self::Unknown | Self::Nothing | Self::Primitive | Self::Deferred => Vec::new(),
            Self::Module(_) | Self::Namespace(_) => Vec::new(),
            Self::Use(Use { base: Base::Key(of, scope), .. }) => {
                vec![Link::Expr(of), Link::Scope(scope)]
            }
            Self::Use(Use { base: Base::Extended { of, scope, .. }, .. }) => {
                of.iter_mut().map(Link::Expr).chain([Link::Scope(scope)]).collect()
            }
            Self::Generic(binding) => vec![Link::Binding(binding)],
            Self::Use(Use { base: Base::Scope(scope), .. })
            | Self::This(scope)
            | Self::Super(scope)
            | Self::Function(scope)
            | Self::Object(scope)
            | Self::Expected(scope) => vec![Link::Scope(scope)],
            Self::Use(Use { base: Base::Member(of) | Base::Label(of), .. })
            | Self::TypeOf(of)
            | Self::ReceiverOf(of)
            | Self::Unwrapped { of, .. }
            | Self::Nth { of, .. }
            | Self::ArgumentOf { call: of, .. }
            | Self::ParameterOf { of, .. } => vec![Link::Expr(of)],
            Self::Or(first, second) | Self::Narrowed { value: first, to: second } => {
                vec![Link::Expr(first), Link::Expr(second)]
            }
            Self::Builtin { generics: items, .. }
            | Self::Tuple(items)
            | Self::Either(items)
            | Self::All(items) => all(items).collect(),
            Self::Instance { of, generics } => all(generics).chain([Link::Expr(of)]).collect(),
            Self::Call { callee, arguments, generics } => {
                let values = arguments.iter_mut().map(|it| Link::Expr(&mut it.value));
                values.chain(all(generics)).chain([Link::Expr(callee)]).collect()
            }
        }
    }
}
