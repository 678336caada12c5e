//! One file as `resolve` reads it, the same in every language: scopes, the names that they bind,
//! and expressions reduced to what decides a name's meaning.
//!
//! A program comes in two forms. The *outline* holds what other files can see, and is stored. An
//! *excerpt* holds the definitions around some offsets whole, and is worked out on demand. Offsets
//! are bytes of the file in both, so an offset identifies a binding across them.

mod excerpt;
mod expr;
mod lowering;
mod outline;
pub(super) mod paths;
mod semantics;
mod sources;
mod template;

use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};
pub use smol_str::SmolStr as Text;

pub use excerpt::Focus;
pub use expr::{Argument, Base, Expr, Role, Space, Use};
pub(super) use lowering::{Lowering, NodeExt};
pub(super) use semantics::OutlineFrom;
pub use semantics::{BareMembers, Extensions, Globals, Located, Project, Semantics, Subtyping};
pub(super) use sources::stored_outline;
pub use sources::{excerpt, prelude, whole_outline};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// First, so that they can be read without the rest.
    pub imports: Vec<Import>,
    /// Only the imports are here. `whole_outline` gives the rest.
    pub is_partial: bool,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub exprs: Vec<Expr>,
    /// The names written in an excerpt, in source order.
    #[serde(skip)]
    uses: Vec<ExprId>,
    /// Text that did not parse, in order and without overlaps.
    #[serde(skip)]
    broken: Vec<Range<u32>>,
    #[serde(skip)]
    bindings_by_name: Vec<BindingId>,
    #[serde(skip)]
    bindings_by_scope: Vec<BindingId>,
    #[serde(skip)]
    bindings_by_offset: Vec<BindingId>,
    #[serde(skip)]
    scopes_by_offset: Vec<ScopeId>,
}

/// A module or file that this one names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// What the language's module rules take: as written, without quotes.
    pub specifier: Text,
    /// Where it is written.
    pub bytes: Range<u32>,
    /// The names that are taken from it, each of which may be a module too.
    pub names: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub at: u32,
    /// Names before this offset are in its head, and see only its type parameters.
    pub body_at: u32,
    pub traits: Traits,
    /// The binding that it is the inside of.
    pub owner: Option<BindingId>,
    /// A namespace's own part of its path.
    pub name: Text,
    pub generics: Vec<ExprId>,
    /// Without the receiver.
    pub parameters: Vec<BindingId>,
    /// A type's supertypes, the interfaces that an extension implements, or a function's receiver.
    pub bases: Vec<ExprId>,
    /// What a function returns, the type that an extension adds to, or a type's companion.
    pub value: ExprId,
    /// The type that its place expects of a lambda or an object literal.
    #[serde(skip)]
    pub expected: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ScopeKind {
    File,
    /// A module written inside a file.
    Module,
    /// Shared with every file that declares the same path.
    Namespace,
    Type,
    /// Adds members to a type that is defined elsewhere.
    Extension,
    /// An object literal or a type without a name.
    Object,
    Function,
    Block,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    /// `*` brings in every member of its value.
    pub name: Text,
    pub at: u32,
    pub scope: ScopeId,
    pub kind: BindingKind,
    pub traits: Traits,
    /// A variable's type or value, an alias's target, or a type parameter's bounds.
    pub value: ExprId,
    pub inner: Option<ScopeId>,
    /// Zero if the whole scope sees it.
    pub visible_from: u32,
    /// Where the branch ends in which an assignment stands. Zero outside any.
    pub branch_end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BindingKind {
    Type,
    Alias,
    /// A type parameter or an associated type.
    Generic,
    Function,
    Value,
    Parameter,
    Module,
    Macro,
    /// Another name for what its value means, and nothing by itself.
    Import,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits(u32);

bitflags::bitflags! {
    impl Traits: u32 {
        /// Its type, or a function's result, is written and not inferred.
        const TYPED = 1;
        /// One of possibly several assignments to one variable.
        const ASSIGNED = 1 << 1;
        /// Other files cannot name it, and no subtype overrides it.
        const PRIVATE = 1 << 2;
        /// Reached only as a member, never by its bare name.
        const UNSEEN = 1 << 3;
        /// A function without a body.
        const BODILESS = 1 << 4;
        /// A parameter that a call may leave out, or a function that has only such.
        const OPTIONAL = 1 << 5;
        /// A parameter that takes all further arguments. Its value is the collection of them.
        const REST = 1 << 6;
        /// A function that is read as a field.
        const PROPERTY = 1 << 7;
        /// Belongs to its type, and overrides nothing.
        const STATIC = 1 << 8;
        /// Says that it overrides something.
        const OVERRIDE = 1 << 9;
        /// Its name alone, or after a path, is no value: an interface, a tag, a field in Rust.
        const NO_VALUE = 1 << 10;
        /// A type that only describes others: an interface, trait or protocol.
        const INTERFACE = 1 << 11;
        /// A type whose members may be spread over several declarations.
        const PARTIAL = 1 << 12;
        /// A module scope that does not see the scopes around it, or a file that shares no globals.
        const CLOSED = 1 << 13;
        /// Named as its type is, such as a constructor in Java or an embedded field in Go.
        const NAMED_BY_TYPE = 1 << 14;
        /// An object that is one thing with the type of its name beside it.
        const COMPANION = 1 << 15;
        /// A parameter whose name is part of its function's.
        const LABELLED = 1 << 16;
        /// Only the modules inside its own see it, so a glob from elsewhere does not bring it in.
        const RESTRICTED = 1 << 17;
        /// A glob of a module around it.
        const FROM_ABOVE = 1 << 18;
        /// A parameter that a call can give only by its name.
        const NAMED_ONLY = 1 << 19;
    }
}

macro_rules! ids {
    ($($id:ident: $field:ident[$item:ty]),*) => {$(
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
        )]
        pub struct $id(u32);

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl std::ops::IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    )*};
}

ids!(ScopeId: scopes[Scope], BindingId: bindings[Binding], ExprId: exprs[Expr]);

impl ScopeId {
    pub const FILE: Self = Self(0);
}

impl ExprId {
    pub const UNKNOWN: Self = Self(0);
    pub const NOTHING: Self = Self(1);
    pub const PRIMITIVE: Self = Self(2);
    pub const DEFERRED: Self = Self(3);
    /// Every program starts with these, in the order of their ids.
    const FIXED: [Expr; 4] = [Expr::Unknown, Expr::Nothing, Expr::Primitive, Expr::Deferred];
}

impl Default for Program {
    fn default() -> Self {
        Self {
            imports: Vec::new(),
            is_partial: false,
            scopes: vec![Scope::new(ScopeKind::File, None, 0)],
            bindings: Vec::new(),
            exprs: ExprId::FIXED.into(),
            uses: Vec::new(),
            broken: Vec::new(),
            bindings_by_name: Vec::new(),
            bindings_by_scope: Vec::new(),
            bindings_by_offset: Vec::new(),
            scopes_by_offset: Vec::new(),
        }
    }
}

impl Program {
    /// An outline as the index stores it.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok().map(Self::indexed)
    }

    pub fn imports_from_bytes(bytes: &[u8]) -> Vec<Import> {
        postcard::from_bytes(bytes).unwrap_or_default()
    }

    /// What `scope` itself binds to `name`, in source order.
    pub fn bindings_named(&self, scope: ScopeId, name: &str) -> &[BindingId] {
        equal_run(self.bindings_called(name), |id| self[id].scope.cmp(&scope))
    }

    /// The bindings of `name` in every scope.
    pub fn bindings_called(&self, name: &str) -> &[BindingId] {
        equal_run(&self.bindings_by_name, |id| self[id].name.as_str().cmp(name))
    }

    pub fn bindings_in(&self, scope: ScopeId) -> &[BindingId] {
        equal_run(&self.bindings_by_scope, |id| self[id].scope.cmp(&scope))
    }

    /// The bindings whose name starts at `offset`.
    pub fn bindings_at(&self, offset: u32) -> &[BindingId] {
        equal_run(&self.bindings_by_offset, |id| self[id].at.cmp(&offset))
    }

    pub fn binding_ids(&self) -> impl Iterator<Item = BindingId> + use<> {
        (0..self.bindings.len() as u32).map(BindingId)
    }

    pub fn scope_ids(&self) -> impl Iterator<Item = ScopeId> + use<> {
        (0..self.scopes.len() as u32).map(ScopeId)
    }

    pub fn scope_at(&self, offset: u32, kind: ScopeKind) -> Option<ScopeId> {
        let order = |id: ScopeId| (self[id].at, self[id].kind).cmp(&(offset, kind));
        equal_run(&self.scopes_by_offset, order).first().copied()
    }

    /// The names written within `bytes`. One word can be two uses, as in a shorthand property.
    pub fn uses_in(&self, bytes: Range<u32>) -> &[ExprId] {
        let from = |offset: u32| self.uses.partition_point(|id| self.offset_of(*id) < offset);
        &self.uses[from(bytes.start)..from(bytes.end.max(bytes.start))]
    }

    pub fn is_broken_at(&self, offset: u32) -> bool {
        let next = self.broken.partition_point(|range| range.end <= offset);
        self.broken.get(next).is_some_and(|range| range.start <= offset)
    }

    /// About how much memory it holds.
    pub fn weight(&self) -> usize {
        size_of_val(&*self.scopes)
            + size_of_val(&*self.bindings)
            + size_of_val(&*self.exprs)
            + size_of_val(&*self.imports)
    }

    fn offset_of(&self, id: ExprId) -> u32 {
        self[id].as_use().map_or(0, |it| it.at)
    }

    fn indexed(mut self) -> Self {
        let mut bindings: Vec<BindingId> = self.binding_ids().collect();
        bindings.sort_by_key(|id| self[*id].at);
        self.bindings_by_offset = bindings.clone();
        bindings.sort_by_key(|id| self[*id].scope);
        self.bindings_by_scope = bindings.clone();
        bindings.sort_by_key(|id| self[*id].name.as_str());
        self.bindings_by_name = bindings;
        let mut scopes: Vec<ScopeId> = self.scope_ids().collect();
        scopes.sort_by_key(|id| (self[*id].at, self[*id].kind));
        self.scopes_by_offset = scopes;
        let mut uses = std::mem::take(&mut self.uses);
        uses.sort_by_key(|id| self.offset_of(*id));
        self.uses = uses;
        self.broken.sort_by_key(|range| range.start);
        self.broken.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        self.exprs.shrink_to_fit();
        self
    }

    fn push_scope(&mut self, scope: Scope) -> ScopeId {
        self.scopes.push(scope);
        ScopeId(self.scopes.len() as u32 - 1)
    }

    fn push_binding(&mut self, binding: Binding) -> BindingId {
        self.bindings.push(binding);
        BindingId(self.bindings.len() as u32 - 1)
    }

    fn push_expr(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr);
        ExprId(self.exprs.len() as u32 - 1)
    }
}

impl Scope {
    fn new(kind: ScopeKind, parent: Option<ScopeId>, at: u32) -> Self {
        Self {
            kind,
            parent,
            at,
            body_at: 0,
            traits: Traits::empty(),
            owner: None,
            name: Text::default(),
            generics: Vec::new(),
            parameters: Vec::new(),
            bases: Vec::new(),
            value: ExprId::UNKNOWN,
            expected: ExprId::UNKNOWN,
        }
    }
}

impl ScopeKind {
    /// Whether its bindings are the members of a value.
    pub fn has_members(self) -> bool {
        matches!(self, Self::Type | Self::Extension | Self::Object)
    }

    /// Whether its bindings live only while code runs in it.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Function | Self::Block)
    }
}

impl Binding {
    fn new(name: Text, at: u32, scope: ScopeId, kind: BindingKind) -> Self {
        Self {
            name,
            at,
            scope,
            kind,
            traits: Traits::empty(),
            value: ExprId::UNKNOWN,
            inner: None,
            visible_from: 0,
            branch_end: 0,
        }
    }

    pub fn has(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }
}

/// The items of a sorted list for which `order` says equal.
fn equal_run<T: Copy>(items: &[T], order: impl Fn(T) -> std::cmp::Ordering) -> &[T] {
    let rest = &items[items.partition_point(|item| order(*item).is_lt())..];
    &rest[..rest.partition_point(|item| order(*item).is_eq())]
}
