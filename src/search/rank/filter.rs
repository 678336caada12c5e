//! Which chunks a caller wants at all.

use crate::index::Role;
use crate::index::segment::format::StoredChunk;
use crate::syntax::Kind;

#[derive(Clone, Copy, Debug, Default)]
pub struct Filter {
    pub category: Option<Category>,
    pub kind: Option<ChunkKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Implementation,
    Test,
    Docs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkKind {
    Class,
    Function,
    Method,
    /// Lines that belong to no class or function.
    Context,
}

impl Filter {
    pub fn admits(&self, role: Role, chunk: &StoredChunk) -> bool {
        // Without a filter the chunk is not read, which saves a cache miss for each posting.
        let is_test = || role == Role::Test || chunk.is_test();
        let in_category = self.category.is_none_or(|category| match category {
            Category::Implementation => !is_test() && !matches!(role, Role::Docs | Role::Config),
            Category::Test => is_test(),
            Category::Docs => role == Role::Docs,
        });
        in_category
            && self.kind.is_none_or(|wanted| match chunk.kind() {
                Some(Kind::Function) => wanted == ChunkKind::Function,
                Some(Kind::Method) => wanted == ChunkKind::Method,
                Some(kind) if kind.is_type() => wanted == ChunkKind::Class,
                _ => wanted == ChunkKind::Context,
            })
    }
}
