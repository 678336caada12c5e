//! Reduces a program to what other files can see of it.

use foldhash::{HashMap, HashSet};

use super::expr::Link;
use super::{
    Binding, BindingId, BindingKind, Expr, ExprId, Program, Scope, ScopeId, ScopeKind, Traits,
};
use crate::syntax::{Definition, Kind, Testing};

/// An inferred value with more parts than this is left to an excerpt.
const MOST_INFERRED_PARTS: usize = 6;

pub(super) fn reduced(whole: &Program) -> Program {
    let mut members: Vec<Vec<BindingId>> = vec![Vec::new(); whole.scopes.len()];
    whole.binding_ids().for_each(|id| members[whole[id].scope.0 as usize].push(id));
    let mut copy = Reduction {
        whole,
        members,
        outline: Program { imports: whole.imports.clone(), ..Program::default() },
        scopes: HashMap::default(),
        bindings: HashMap::default(),
        exprs: HashMap::default(),
        unfilled: vec![ScopeId::FILE],
    };
    copy.scopes.insert(ScopeId::FILE, ScopeId::FILE);
    // No binding leads to an extension or a namespace, yet other files see their members.
    let mut is_local = vec![false; whole.scopes.len()];
    for id in whole.scope_ids() {
        let Scope { kind, parent, .. } = whole[id];
        let is_within_local = parent.is_some_and(|parent| is_local[parent.0 as usize]);
        is_local[id.0 as usize] = is_within_local || kind.is_local();
        if !is_within_local && matches!(kind, ScopeKind::Extension | ScopeKind::Namespace) {
            copy.scope(id);
        }
    }
    while let Some(scope) = copy.unfilled.pop() {
        copy.fill(scope);
    }
    copy.outline
}

/// Binds the definitions that lowering did not see: macros, test methods that were left out, and
/// those that a syntax error hid.
pub(super) fn adopt(outline: &mut Program, definitions: &[Definition], is_broken: bool) {
    let inner_at: HashMap<u32, Option<ScopeId>> =
        outline.bindings.iter().map(|it| (it.at, it.inner)).collect();
    let top = outline
        .scope_ids()
        .find(|id| outline[*id].kind == ScopeKind::Namespace && outline[*id].at == 0);
    // For each definition, the scope of its members.
    let mut insides: Vec<Option<ScopeId>> = Vec::with_capacity(definitions.len());
    for definition in definitions {
        let at = definition.name_bytes.start as u32;
        let scope = match definition.parent {
            _ if definition.kind == Kind::Macro => Some(ScopeId::FILE),
            Some(parent) if definition.testing == Testing::Named => insides[parent as usize],
            _ if !is_broken => None,
            Some(parent) => insides[parent as usize],
            None => definition.scope.is_empty().then_some(top.unwrap_or(ScopeId::FILE)),
        };
        let inside = match (inner_at.get(&at), scope, binding_kind(definition.kind)) {
            (Some(inner), ..) => *inner,
            (None, Some(scope), Some(kind)) => bind(outline, definition, scope, kind),
            _ => None,
        };
        insides.push(inside.filter(|_| !definition.kind.is_callable()));
    }
}

fn bind(
    outline: &mut Program,
    definition: &Definition,
    scope: ScopeId,
    kind: BindingKind,
) -> Option<ScopeId> {
    let at = definition.name_bytes.start as u32;
    let owner =
        outline.push_binding(Binding::new(definition.name.as_str().into(), at, scope, kind));
    let inside = match kind {
        BindingKind::Type => ScopeKind::Type,
        BindingKind::Module => ScopeKind::Module,
        _ => return None,
    };
    // Its supertypes are not known, and one unknown base says so.
    let (owner_id, bases) = (Some(owner), vec![ExprId::UNKNOWN]);
    let inner = Scope { owner: owner_id, bases, ..Scope::new(inside, Some(scope), at) };
    outline[owner].inner = Some(outline.push_scope(inner));
    outline[owner].inner
}

fn binding_kind(kind: Kind) -> Option<BindingKind> {
    Some(match kind {
        Kind::Impl => return None,
        Kind::Module => BindingKind::Module,
        Kind::Macro => BindingKind::Macro,
        Kind::Type => BindingKind::Alias,
        _ if kind.is_type() => BindingKind::Type,
        _ if kind.is_callable() => BindingKind::Function,
        _ => BindingKind::Value,
    })
}

struct Reduction<'a> {
    whole: &'a Program,
    /// The bindings of each scope of `whole`.
    members: Vec<Vec<BindingId>>,
    outline: Program,
    scopes: HashMap<ScopeId, ScopeId>,
    bindings: HashMap<BindingId, BindingId>,
    exprs: HashMap<ExprId, ExprId>,
    /// Scopes of `whole` whose copies are still empty.
    unfilled: Vec<ScopeId>,
}

impl Reduction<'_> {
    fn scope(&mut self, id: ScopeId) -> ScopeId {
        let whole = self.whole;
        let around = std::iter::successors(Some(id), |id| whole[*id].parent);
        let missing: Vec<ScopeId> = around.take_while(|id| !self.scopes.contains_key(id)).collect();
        for id in missing.into_iter().rev() {
            let Scope { kind, parent, at, .. } = whole[id];
            let parent = parent.map(|parent| self.scopes[&parent]);
            self.scopes.insert(id, self.outline.push_scope(Scope::new(kind, parent, at)));
            self.unfilled.push(id);
        }
        self.scopes[&id]
    }

    fn fill(&mut self, id: ScopeId) {
        let whole = self.whole;
        let scope = &whole[id];
        for member in std::mem::take(&mut self.members[id.0 as usize]) {
            if !scope.kind.is_local() || whole[member].kind == BindingKind::Generic {
                self.binding(member);
            }
        }
        let is_written = scope.kind != ScopeKind::Function || scope.traits.contains(Traits::TYPED);
        let copy = self.scopes[&id];
        self.outline[copy] = Scope {
            parent: self.outline[copy].parent,
            owner: scope.owner.map(|owner| self.binding(owner)),
            name: scope.name.clone(),
            generics: scope.generics.iter().map(|it| self.expr(*it)).collect(),
            parameters: scope.parameters.iter().map(|it| self.binding(*it)).collect(),
            bases: scope.bases.iter().map(|it| self.expr(*it)).collect(),
            value: if is_written { self.expr(scope.value) } else { ExprId::DEFERRED },
            expected: ExprId::UNKNOWN,
            ..*scope
        };
    }

    fn binding(&mut self, id: BindingId) -> BindingId {
        if let Some(copy) = self.bindings.get(&id) {
            return *copy;
        }
        let binding = &self.whole[id];
        let scope = self.scope(binding.scope);
        let inner = binding.inner.map(|inner| self.scope(inner));
        let copy = self.outline.push_binding(Binding { scope, inner, ..binding.clone() });
        self.bindings.insert(id, copy);
        let is_written = binding.has(Traits::TYPED) || binding.kind == BindingKind::Import;
        self.outline[copy].value = match binding.kind {
            _ if is_written || self.is_plain(binding.value) => self.expr(binding.value),
            BindingKind::Parameter => ExprId::UNKNOWN,
            _ => ExprId::DEFERRED,
        };
        copy
    }

    fn expr(&mut self, id: ExprId) -> ExprId {
        if (id.0 as usize) < ExprId::FIXED.len() {
            return id;
        }
        if let Some(copy) = self.exprs.get(&id) {
            return *copy;
        }
        let mut expr = self.whole[id].clone();
        for link in expr.links() {
            match link {
                Link::Expr(it) => *it = stacker::maybe_grow(64 << 10, 1 << 20, || self.expr(*it)),
                Link::Scope(it) => *it = self.scope(*it),
                Link::Binding(it) => *it = self.binding(*it),
            }
        }
        let copy = self.outline.push_expr(expr);
        self.exprs.insert(id, copy);
        copy
    }

    /// Whether a value is short, and owes nothing to the inside of a function or a literal.
    fn is_plain(&self, id: ExprId) -> bool {
        let (mut pending, mut seen) = (vec![id], HashSet::default());
        while let Some(id) = pending.pop() {
            let mut expr = self.whole[id].clone();
            let is_literal = matches!(expr, Expr::Function(_) | Expr::Object(_) | Expr::Deferred);
            if is_literal || (seen.insert(id) && seen.len() > MOST_INFERRED_PARTS) {
                return false;
            }
            for link in expr.links() {
                match link {
                    Link::Expr(it) => pending.push(*it),
                    Link::Scope(it) if self.whole[*it].kind.is_local() => return false,
                    _ => {}
                }
            }
        }
        true
    }
}
