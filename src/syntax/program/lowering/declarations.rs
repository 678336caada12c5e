//! Opening scopes and binding names.

use tree_sitter::Node;

use super::Lowering;
use crate::syntax::program::{
    Binding, BindingId, BindingKind, Expr, ExprId, Import, Role, Scope, ScopeId, ScopeKind, Text,
    Traits,
};

impl Lowering<'_> {
    pub fn scope(&self) -> ScopeId {
        self.state.scope
    }

    /// The current scope, to be filled in.
    pub fn current(&mut self) -> &mut Scope {
        &mut self.state.program[self.state.scope]
    }

    /// The nearest scope around that passes `test`, the current one included.
    pub fn enclosing(&self, test: impl Fn(&Scope) -> bool) -> Option<ScopeId> {
        std::iter::successors(Some(self.scope()), |id| self[*id].parent).find(|id| test(&self[*id]))
    }

    /// Runs `lower` in a new scope that starts at `node`.
    pub fn within(
        &mut self,
        kind: ScopeKind,
        node: Node,
        lower: impl FnOnce(&mut Self),
    ) -> ScopeId {
        let scope = Scope::new(kind, Some(self.scope()), self.start(node));
        let id = self.state.program.push_scope(scope);
        if kind != ScopeKind::Function {
            self.inside(id, lower);
            return id;
        }
        self.state.results.push(Vec::new());
        let branch_end = std::mem::take(&mut self.state.branch_end);
        self.inside(id, |cx| cx.with_role(Role::Other, lower));
        self.state.branch_end = branch_end;
        let results = self.state.results.pop().unwrap_or_default();
        if !self[id].traits.contains(Traits::TYPED) {
            self[id].value = self.either(results);
        }
        id
    }

    /// Runs `lower` in a scope that exists already.
    pub fn inside<T>(&mut self, scope: ScopeId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.scope, scope);
        let result = lower(self);
        self.state.scope = outer;
        result
    }

    /// Lowers the children of `node` in a block, and gives the value of the last.
    pub fn block(&mut self, node: Node) -> ExprId {
        self.in_block(node, |cx| cx.last(node))
    }

    pub fn in_block(&mut self, node: Node, lower: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let mut value = ExprId::UNKNOWN;
        self.within(ScopeKind::Block, node, |cx| value = lower(cx));
        value
    }

    /// Runs `lower` in a namespace, whose `name` is its dotted path from the one around it.
    pub fn namespace(&mut self, name: &str, node: Node, lower: impl FnOnce(&mut Self)) -> ScopeId {
        self.within(ScopeKind::Namespace, node, |cx| {
            cx.current().name = name.into();
            lower(cx);
        })
    }

    /// Binds `name` to a type, function or module, and runs `lower` inside it.
    pub fn define(
        &mut self,
        kind: BindingKind,
        name: Node,
        node: Node,
        lower: impl FnOnce(&mut Self),
    ) -> BindingId {
        let binding = self.bind(kind, name, ExprId::UNKNOWN);
        let inside = match kind {
            BindingKind::Type => ScopeKind::Type,
            BindingKind::Module => ScopeKind::Module,
            BindingKind::Function => ScopeKind::Function,
            _ => ScopeKind::Block,
        };
        let inner = self.within(inside, node, |cx| {
            cx.current().owner = Some(binding);
            lower(cx);
        });
        self[binding].inner = Some(inner);
        binding
    }

    /// Binds a type alias. `lower` declares its type parameters and gives its type.
    pub fn alias(
        &mut self,
        name: Node,
        node: Node,
        lower: impl FnOnce(&mut Self) -> ExprId,
    ) -> BindingId {
        let mut value = ExprId::UNKNOWN;
        let binding = self.define(BindingKind::Alias, name, node, |cx| value = lower(cx));
        self[binding].value = value;
        self.mark(binding, Traits::TYPED, true)
    }

    /// Binds `name` in the whole of the current scope.
    pub fn bind(&mut self, kind: BindingKind, name: Node, value: ExprId) -> BindingId {
        self.bind_as(kind, self.text(name), name, value)
    }

    /// The same for a name that differs from the text of its node.
    pub fn bind_as(&mut self, kind: BindingKind, name: &str, at: Node, value: ExprId) -> BindingId {
        let binding =
            Binding::new(name.trim_matches('`').into(), self.start(at), self.scope(), kind);
        self.state.program.push_binding(Binding { value, ..binding })
    }

    /// Binds a variable, field or constant. A declared type is what its value is expected to have.
    pub fn variable(&mut self, name: Node, declared: Option<ExprId>, value: ExprId) -> BindingId {
        if let Some(declared) = declared {
            self.expect(value, |_| declared);
        }
        self.forget(name);
        let binding = self.bind(BindingKind::Value, name, declared.unwrap_or(value));
        self.mark(binding, Traits::TYPED, declared.is_some())
    }

    /// Makes a local binding visible only from an offset on, where it hides earlier ones.
    pub fn visible_from(&mut self, binding: BindingId, offset: u32) -> BindingId {
        if self[self[binding].scope].kind.is_local() {
            self[binding].visible_from = offset;
        }
        binding
    }

    /// Makes a binding one of the assignments to a variable, which takes effect at `offset`.
    pub fn assigned(&mut self, binding: BindingId, offset: u32) -> BindingId {
        (self[binding].visible_from, self[binding].branch_end) = (offset, self.state.branch_end);
        self.mark(binding, Traits::ASSIGNED, true)
    }

    pub fn mark(&mut self, binding: BindingId, traits: Traits, condition: bool) -> BindingId {
        if condition {
            self[binding].traits |= traits;
        }
        binding
    }

    /// Runs `lower`, and marks what it binds in the current scope.
    pub fn marking<T>(&mut self, traits: Traits, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (first, scope) = (self.state.program.bindings.len(), self.scope());
        let result = lower(self);
        let added = self.state.program.bindings[first..].iter_mut();
        added.filter(|it| it.scope == scope).for_each(|it| it.traits |= traits);
        result
    }

    /// The bindings made so far, latest first.
    pub fn bindings(&self) -> impl Iterator<Item = BindingId> + use<> {
        (0..self.state.program.bindings.len() as u32).rev().map(BindingId)
    }

    /// Adds a parameter to the current function. One without a declared type has the type that the
    /// function's place expects. `node` stands in for the name of a pattern or an unnamed one.
    pub fn parameter(
        &mut self,
        name: Option<Node>,
        node: Node,
        declared: Option<ExprId>,
    ) -> BindingId {
        let value = declared.unwrap_or_else(|| {
            let index = self.current().parameters.len() as u32;
            let of = self.push(Expr::Expected(self.scope()));
            self.push(Expr::ParameterOf { of, index })
        });
        let text = name.map_or("", |name| self.text(name));
        let binding = self.bind_as(BindingKind::Parameter, text, name.unwrap_or(node), value);
        if name.is_none() {
            // Its start is that of its type's name, which must not read as a definition.
            self[binding].at = self.end(node);
        }
        self.current().parameters.push(binding);
        self.mark(binding, Traits::TYPED, declared.is_some())
    }

    /// Adds a type parameter to the current scope.
    pub fn generic(&mut self, name: Node, bounds: Vec<ExprId>) -> BindingId {
        let value = self.all(bounds);
        let binding = self.bind(BindingKind::Generic, name, value);
        let generic = self.push(Expr::Generic(binding));
        self.current().generics.push(generic);
        self.mark(binding, Traits::TYPED, true)
    }

    /// Lowers a supertype of the current scope.
    pub fn base(&mut self, node: Node) -> ExprId {
        let base = self.lower(node);
        self.set_role(base, Role::Inherits);
        self.current().bases.push(base);
        base
    }

    /// Says that the head of the current scope ends where `body` starts.
    pub fn body_starts(&mut self, body: Option<Node>) {
        self.current().body_at = body.map_or(u32::MAX, |body| self.start(body));
    }

    /// Declares what the current function returns.
    pub fn returns(&mut self, declared: Option<ExprId>) {
        if let Some(declared) = declared {
            self.current().value = declared;
            self.current().traits |= Traits::TYPED;
        }
    }

    /// Records a value that the enclosing function returns.
    pub fn result(&mut self, value: ExprId) -> ExprId {
        if let Some(function) = self.enclosing(|it| it.kind == ScopeKind::Function) {
            self.expect(value, |cx| match cx[function].traits.contains(Traits::TYPED) {
                true => cx[function].value,
                false => {
                    let expected = cx.push(Expr::Expected(function));
                    cx.call(expected, Vec::new())
                }
            });
        }
        if let Some(results) = self.state.results.last_mut() {
            results.push(value);
        }
        ExprId::NOTHING
    }

    /// Records an import whose specifier is written at `node`, and gives its module.
    pub fn module(&mut self, specifier: &str, node: Node) -> ExprId {
        self.module_at(specifier, self.start(node)..self.end(node))
    }

    /// The same for an import that the language implies.
    pub fn implied_module(&mut self, specifier: &str) -> ExprId {
        self.module_at(specifier, 0..0)
    }

    fn module_at(&mut self, specifier: &str, bytes: std::ops::Range<u32>) -> ExprId {
        let imports = &mut self.state.program.imports;
        imports.push(Import { specifier: specifier.into(), bytes, names: Vec::new() });
        let index = imports.len() as u32 - 1;
        self.push(Expr::Module(index))
    }

    /// Records that `name` is taken from a module.
    pub fn takes(&mut self, module: ExprId, name: &str) {
        if let Expr::Module(index) = self[module] {
            self.state.program.imports[index as usize].names.push(Text::from(name));
        }
    }

    /// Makes `name` another name for what `target` means.
    pub fn import(&mut self, name: Node, target: ExprId) -> BindingId {
        self.bind(BindingKind::Import, name, target)
    }

    /// Brings in every member of `of`.
    pub fn glob(&mut self, node: Node, of: ExprId) -> BindingId {
        self.bind_as(BindingKind::Import, "*", node, of)
    }
}
