//! The uses in a component's markup that are less sure than its script makes them look.

use super::{Base, Expr, ExprId, Program, ScopeId, Use};
use crate::syntax::embedded::Template;

impl Program {
    /// Takes and gives an indexed program.
    pub(super) fn with_template(mut self, template: &Template) -> Self {
        let of_instance =
            self.uses_in(template.instance.start as u32..template.instance.end as u32).to_vec();
        for id in of_instance {
            let Expr::Use(name) = &self[id] else { continue };
            let Base::Scope(scope) = name.base else { continue };
            let outwards = std::iter::successors(Some(scope), |it| self[*it].parent);
            let mut visible =
                outwards.filter(|it| *it != ScopeId::FILE || !template.is_apart_from_script);
            if visible.all(|it| self.bindings_named(it, &name.name).is_empty()) {
                self[id] = Expr::Use(Use { base: Base::Member(ExprId::UNKNOWN), ..name.clone() });
            }
        }
        self.broken.extend(template.shorthands.iter().map(|it| it.start as u32..it.end as u32));
        self.indexed()
    }
}
