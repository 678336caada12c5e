//! Building extension functions, the names that can mean them, and members that are only implied.

use tree_sitter::Node;

use super::Lowering;
use crate::syntax::program::{
    Argument, Base, BindingId, BindingKind, Expr, ExprId, ScopeId, ScopeKind, Space, Traits,
};

/// The member of a record whose parameters are what a pattern takes out of it.
const FIELDS: &str = "<fields>";

impl Lowering<'_> {
    /// A bare name, which may be a member of an implicit receiver.
    pub fn extended_name(&mut self, node: Node, space: Space) -> ExprId {
        let base = Base::Extended { of: None, scope: self.scope(), within: ExprId::UNKNOWN };
        self.written(base, self.text(node), node, space)
    }

    /// A member of `of`, which is written at `receiver`, or an extension function for it.
    pub fn extended_member(
        &mut self,
        of: ExprId,
        receiver: Node,
        name: Node,
        space: Space,
    ) -> ExprId {
        let base = Base::Extended { of: Some(of), scope: self.scope(), within: ExprId::UNKNOWN };
        let member = self.written_after(base, receiver, name, space);
        self.put_within(of, member)
    }

    /// A call whose arguments help to tell which overload its callee means.
    pub fn extended_call(
        &mut self,
        callee: ExprId,
        generics: Vec<ExprId>,
        arguments: Vec<Argument>,
    ) -> ExprId {
        let call = self.generic_call(callee, generics, arguments);
        self.put_within(callee, call)
    }

    /// The value of a call that looks like a constructor's. A type from outside keeps its name.
    pub fn construction(&mut self, call: ExprId) -> ExprId {
        let Expr::Call { callee, arguments, generics } = self[call].clone() else { return call };
        if !self[callee].as_use().is_some_and(|it| it.name.starts_with(char::is_uppercase)) {
            return call;
        }
        // The result can hold whatever the call is given.
        let given = generics.iter().copied().chain(arguments.iter().map(|it| it.value));
        let to = self.instance(callee, given.collect());
        let built = self.push(Expr::Narrowed { value: call, to });
        self.or(built, call)
    }

    pub fn lambda(&mut self, node: Node, lower: impl FnOnce(&mut Self)) -> ExprId {
        let scope = self.within(ScopeKind::Function, node, lower);
        self.push(Expr::Function(scope))
    }

    /// The type of a function. Its parameters are named `_0`, `_1` and so on.
    pub fn function_type(
        &mut self,
        node: Node,
        receiver: Option<ExprId>,
        parameters: Vec<ExprId>,
        result: ExprId,
    ) -> ExprId {
        self.lambda(node, |cx| {
            cx.current().bases.extend(receiver);
            for (index, declared) in parameters.into_iter().enumerate() {
                cx.implied_parameter(&format!("_{index}"), node, Some(declared));
            }
            cx.returns(Some(result));
        })
    }

    /// A parameter of the current function that no text names.
    pub fn implied_parameter(
        &mut self,
        name: &str,
        node: Node,
        declared: Option<ExprId>,
    ) -> BindingId {
        let (parameter, at) = (self.parameter(None, node, declared), self.end(node));
        // No word starts where a node ends.
        (self[parameter].name, self[parameter].at) = (name.into(), at);
        parameter
    }

    /// Like `define`, for a name that differs from the text of `at`.
    pub fn define_as(
        &mut self,
        kind: BindingKind,
        name: &str,
        (at, node): (Node, Node),
        lower: impl FnOnce(&mut Self),
    ) -> BindingId {
        let binding = self.define(kind, at, node, lower);
        self[binding].name = name.into();
        binding
    }

    /// Binds `name` in the current scope to the same function as `function`.
    pub fn also_named(&mut self, function: BindingId, name: &str) -> BindingId {
        let (original, scope) = (self[function].clone(), self.scope());
        let copy = self.state.program.push_binding(original);
        (self[copy].name, self[copy].scope) = (name.into(), scope);
        copy
    }

    /// Says that patterns take the current type apart into the parameters of `constructor`.
    pub fn takes_apart_as(&mut self, constructor: BindingId) {
        self.also_named(constructor, FIELDS);
    }

    /// What a pattern takes out of a record at this position.
    pub fn component(&mut self, record: ExprId, index: usize) -> ExprId {
        let of = self.implied_member(record, FIELDS);
        self.push(Expr::ParameterOf { of, index: index as u32 })
    }

    /// Lets `function` be called as a member of `receiver`, without its first `skipped` parameters.
    pub fn offer_as_extension(
        &mut self,
        function: BindingId,
        node: Node,
        receiver: ExprId,
        skipped: usize,
    ) {
        let Some(inner) = self[function].inner else { return };
        let (name, at, this) = (self[function].name.clone(), self[function].at, self.this());
        let holder = self.within(ScopeKind::Extension, node, |cx| {
            let (copy, mut scope) = (cx.also_named(function, &name), cx[inner].clone());
            (scope.at, scope.parent, scope.owner) = (at, Some(cx.scope()), Some(copy));
            scope.bases = vec![receiver];
            scope.parameters.drain(..skipped.min(scope.parameters.len()));
            let scope = cx.state.program.push_scope(scope);
            cx[copy].inner = Some(scope);
            cx[copy].traits.remove(Traits::STATIC);
        });
        (self[holder].at, self[holder].value) = (at, this);
    }

    /// The bindings that the current scope has got from the start of `node` on.
    pub fn bound_since(&self, node: Node) -> Vec<BindingId> {
        let start = self.start(node);
        let recent = self.bindings().take_while(|it| self[*it].at >= start);
        recent.filter(|it| self[*it].scope == self.scope()).collect()
    }

    /// Whether a function or block around has a variable of this name by now.
    pub fn has_local(&self, name: &str) -> bool {
        /// A script may have any number, and each name would cost as much.
        const MOST_SEARCHED: usize = 4096;
        let around = std::iter::successors(Some(self.scope()), |id| self[*id].parent);
        let around: Vec<ScopeId> = around.take_while(|id| self[*id].kind.is_local()).collect();
        let Some(start) = around.last().map(|id| self[*id].at) else { return false };
        let recent = self.bindings().take(MOST_SEARCHED).map(|id| &self[id]);
        recent.take_while(|it| it.at >= start).any(|it| {
            it.name == name && it.kind != BindingKind::Function && around.contains(&it.scope)
        })
    }

    /// Runs `lower` in the nearest namespace, or else at the top of the file.
    pub fn in_namespace<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let namespace = self.enclosing(|it| it.kind == ScopeKind::Namespace);
        self.inside(namespace.unwrap_or(ScopeId::FILE), lower)
    }

    /// The names of the namespaces around, from the outermost.
    pub fn namespaces(&self) -> Vec<String> {
        let around = std::iter::successors(Some(self.scope()), |id| self[*id].parent);
        let named = around.map(|id| &self[id]).filter(|it| it.kind == ScopeKind::Namespace);
        let mut names: Vec<String> = named.map(|it| it.name.to_string()).collect();
        names.retain(|it| !it.is_empty());
        names.reverse();
        names
    }

    fn put_within(&mut self, name: ExprId, whole: ExprId) -> ExprId {
        if let Some(Base::Extended { within, .. }) = self.head(name).map(|it| &mut it.base) {
            *within = whole;
        }
        whole
    }
}
