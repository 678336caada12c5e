//! Building expressions.

use tree_sitter::Node;

use super::Lowering;
use crate::syntax::program::{Argument, Base, Expr, ExprId, Role, Space, Use};

/// The member of a prelude's collection that has the type of its items.
const ITEM: &str = "__item";

impl Lowering<'_> {
    pub fn push(&mut self, expr: Expr) -> ExprId {
        self.state.program.push_expr(expr)
    }

    /// A name written at `node`, to be looked up in the scopes around it.
    pub fn name(&mut self, node: Node, space: Space) -> ExprId {
        self.written(Base::Scope(self.scope()), self.text(node), node, space)
    }

    /// A member whose name is written at `node`.
    pub fn member(&mut self, of: ExprId, node: Node, space: Space) -> ExprId {
        self.written(Base::Member(of), self.text(node), node, space)
    }

    /// Lowers `receiver`, and takes its member `name`.
    pub fn access(&mut self, receiver: Option<Node>, name: Option<Node>, space: Space) -> ExprId {
        let of = receiver.map(|node| self.lower(node)).unwrap_or_default();
        let Some(name) = name else { return ExprId::UNKNOWN };
        self.member_after(of, receiver.unwrap_or(name), name, space)
    }

    /// A member of `of`, which is the value of the text at `receiver`.
    pub fn member_after(&mut self, of: ExprId, receiver: Node, name: Node, space: Space) -> ExprId {
        self.written_after(Base::Member(of), receiver, name, space)
    }

    /// A use of `name` in an expression that starts with `receiver`.
    pub fn written_after(
        &mut self,
        base: Base,
        receiver: Node,
        name: Node,
        space: Space,
    ) -> ExprId {
        let (member, from) =
            (self.written(base, self.text(name), name, space), self.start(receiver));
        if let Expr::Use(it) = &mut self[member] {
            it.from = from;
        }
        member
    }

    /// A use of `name`, which the text at `node` may spell in another way.
    pub fn written(&mut self, base: Base, name: &str, node: Node, space: Space) -> ExprId {
        // Backticks let a keyword be a name, and are no part of it.
        let offset = node.start_byte() + usize::from(name.starts_with('`'));
        self.written_at(base, name.trim_matches('`'), offset, space)
    }

    /// The same for a name at an offset of the text that starts no node.
    pub fn written_at(&mut self, base: Base, name: &str, offset: usize, space: Space) -> ExprId {
        let id = self.implied(base, name, (self.place)(offset) as u32, space);
        self.set_role(id, self.state.role);
        self.state.program.uses.push(id);
        id
    }

    /// A name that the language implies at `node`, and that is no reference.
    pub fn implied_name(&mut self, name: &str, node: Node, space: Space) -> ExprId {
        self.implied(Base::Scope(self.scope()), name, self.start(node), space)
    }

    /// A member that the language implies, such as `__iter__` for a loop.
    pub fn implied_member(&mut self, of: ExprId, name: &str) -> ExprId {
        match of {
            ExprId::UNKNOWN => of,
            _ => self.implied(Base::Member(of), name, 0, Space::Any),
        }
    }

    /// The result of calling each of these methods in turn, without arguments.
    pub fn implied_calls(&mut self, of: ExprId, methods: &[&str]) -> ExprId {
        methods.iter().fold(of, |of, method| {
            let callee = self.implied_member(of, method);
            if callee == ExprId::UNKNOWN { callee } else { self.call(callee, Vec::new()) }
        })
    }

    /// An item of a collection of the prelude's.
    pub fn item(&mut self, of: ExprId) -> ExprId {
        self.implied_member(of, ITEM)
    }

    /// A key of a literal of the type `of`, or a label in a `switch` on it.
    pub fn key(&mut self, of: ExprId, node: Node) -> ExprId {
        self.written(Base::Key(of, self.scope()), self.text(node), node, Space::Field)
    }

    pub fn unwrapped(&mut self, of: ExprId, member: &str) -> ExprId {
        self.push(Expr::Unwrapped { of, member: member.into() })
    }

    pub fn call(&mut self, callee: ExprId, arguments: Vec<Argument>) -> ExprId {
        self.generic_call(callee, Vec::new(), arguments)
    }

    /// Lowers `nodes` as the arguments of a call, each by its position.
    pub fn call_with(&mut self, callee: ExprId, nodes: Vec<Node>) -> ExprId {
        let arguments = self.each(nodes).into_iter().map(Argument::from).collect();
        self.call(callee, arguments)
    }

    /// A call with type arguments written.
    pub fn generic_call(
        &mut self,
        callee: ExprId,
        generics: Vec<ExprId>,
        arguments: Vec<Argument>,
    ) -> ExprId {
        let is_counted = arguments.iter().all(|it| !it.is_spread);
        if let Some(name) = self.head(callee) {
            name.role = Role::Call;
            name.labels = arguments.iter().filter(|it| it.label.is_some()).take(255).count() as u8;
            name.arity = u8::try_from(arguments.len()).ok().filter(|_| is_counted);
        }
        let values: Vec<ExprId> = arguments.iter().map(|it| it.value).collect();
        let (arguments, generics) = (arguments.into(), generics.into());
        let call = self.push(Expr::Call { callee, arguments, generics });
        for (index, value) in (0..).zip(values) {
            self.expect(value, |cx| cx.push(Expr::ArgumentOf { call, index }));
        }
        call
    }

    /// An argument that names its parameter.
    pub fn labelled(&mut self, callee: ExprId, label: Node, value: ExprId) -> Argument {
        let name = self.text(label);
        self.written(Base::Label(callee), name, label, Space::Any);
        Argument { label: Some(name.into()), value, is_spread: false }
    }

    /// A value of the type that `of` names.
    pub fn instance(&mut self, of: ExprId, generics: Vec<ExprId>) -> ExprId {
        self.push(Expr::Instance { of, generics: generics.into() })
    }

    /// A value of the type whose bare name is `node`.
    pub fn named_type(&mut self, node: Node) -> ExprId {
        let name = self.name(node, Space::Type);
        self.instance(name, Vec::new())
    }

    /// `plain` with type arguments.
    pub fn applied(&mut self, plain: ExprId, generics: Vec<ExprId>) -> ExprId {
        let of = self.type_of(plain);
        self.instance(of, generics)
    }

    pub fn type_of(&mut self, value: ExprId) -> ExprId {
        match &self[value] {
            Expr::Instance { of, generics } if generics.is_empty() => *of,
            _ => self.push(Expr::TypeOf(value)),
        }
    }

    pub fn builtin(&mut self, name: &str, generics: &[ExprId]) -> ExprId {
        self.push(Expr::Builtin { name: name.into(), generics: generics.into() })
    }

    /// A literal collection of these values.
    pub fn collection(&mut self, name: &str, values: Vec<ExprId>) -> ExprId {
        let item = self.either(values);
        self.builtin(name, &[item])
    }

    pub fn tuple(&mut self, items: Vec<ExprId>) -> ExprId {
        self.push(Expr::Tuple(items.into()))
    }

    pub fn nth(&mut self, of: ExprId, index: usize) -> ExprId {
        self.push(Expr::Nth { of, index: index as u32 })
    }

    pub fn either(&mut self, mut values: Vec<ExprId>) -> ExprId {
        values.retain(|it| *it != ExprId::NOTHING);
        values.dedup();
        match values[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => self.push(Expr::Either(values.into())),
        }
    }

    pub fn all(&mut self, values: Vec<ExprId>) -> ExprId {
        match values[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.push(Expr::All(values.into())),
        }
    }

    pub fn or(&mut self, first: ExprId, second: ExprId) -> ExprId {
        if first == ExprId::UNKNOWN { second } else { self.push(Expr::Or(first, second)) }
    }

    /// The instance of the nearest type or extension.
    pub fn this(&mut self) -> ExprId {
        let scope = self.enclosing(|it| it.kind.has_members());
        scope.map(|scope| self.push(Expr::This(scope))).unwrap_or_default()
    }

    pub fn superclass(&mut self) -> ExprId {
        let scope = self.enclosing(|it| it.kind.has_members());
        scope.map(|scope| self.push(Expr::Super(scope))).unwrap_or_default()
    }

    /// Tells the lambdas and object literals in `value` which type their place expects.
    pub fn expect(&mut self, value: ExprId, expected: impl FnOnce(&mut Self) -> ExprId) {
        let mut expected = Some(expected);
        let mut whole = ExprId::UNKNOWN;
        // Each comes with the number of collections around it.
        let mut pending = vec![(value, 0)];
        while let Some((value, depth)) = pending.pop() {
            match &self[value] {
                Expr::Either(values) | Expr::All(values) => {
                    pending.extend(values.iter().map(|it| (*it, depth)));
                }
                Expr::Builtin { generics, .. } if depth < 3 => {
                    pending.extend(generics.last().map(|it| (*it, depth + 1)));
                }
                &Expr::Function(scope) | &Expr::Object(scope)
                    if self[scope].expected == ExprId::UNKNOWN =>
                {
                    whole = expected.take().map_or(whole, |expected| expected(self));
                    self[scope].expected = (0..depth).fold(whole, |of, _| self.item(of));
                }
                _ => {}
            }
        }
    }

    /// Gives `role` to the name that `value` ends in.
    pub fn set_role(&mut self, value: ExprId, role: Role) {
        if let Some(name) = self.head(value) {
            name.role = role;
        }
    }

    /// The last name in `a.b.C<D>`.
    pub fn head(&mut self, mut value: ExprId) -> Option<&mut Use> {
        while let Expr::Instance { of, .. }
        | Expr::TypeOf(of)
        | Expr::Or(of, _)
        | Expr::Narrowed { value: of, .. } = self[value]
        {
            value = of;
        }
        match &mut self[value] {
            Expr::Use(name) => Some(name),
            _ => None,
        }
    }

    fn implied(&mut self, base: Base, name: &str, at: u32, space: Space) -> ExprId {
        let role = Role::Other;
        self.push(Expr::Use(Use {
            name: name.into(),
            base,
            space,
            at,
            arity: None,
            labels: 0,
            from: at,
            role,
        }))
    }
}
