//! Keeps chunks as they are while definitions improve.
//!
//! A chunk's lines and its definition's name make the text that is embedded, and a change to that
//! text makes users embed their code again. So chunks follow only the `Base` definitions, which
//! must not change for a released language. Every later correction is a layer on top of those.

use foldhash::HashMap;

use super::nesting::arrange;
use super::{Extracted, RawDefinition, members};
use crate::syntax::{Code, Definition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// Reported, and followed by chunks.
    Base,
    /// Was `Base`, and is no longer reported.
    ChunksOnly,
    /// Reported, and unknown to chunks.
    Added,
    /// Gives its kind to the definition that has the same name node.
    Recast,
    /// An assignment to an attribute of `self` or `this`, of which the first defines a field.
    Member,
    /// A call such as `it("...")`, which is no definition.
    TestCase,
    /// A call such as `describe("...")`.
    TestSuite,
}

pub struct Layers {
    pub reported: Vec<Definition>,
    /// `None` if chunks follow the reported definitions.
    pub chunked: Option<Vec<Definition>>,
    pub test_blocks: Vec<Definition>,
}

impl Layers {
    pub fn of(code: &Code, found: Vec<RawDefinition>) -> Self {
        let (tests, found): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|one| matches!(one.layer, Layer::TestCase | Layer::TestSuite));
        let test_blocks = arrange(code, tests);
        if found.iter().all(|one| one.layer == Layer::Base) {
            return Self { reported: arrange(code, found), chunked: None, test_blocks };
        }
        let of = |layers: &[Layer]| -> Vec<RawDefinition> {
            found.iter().filter(|one| layers.contains(&one.layer)).cloned().collect()
        };
        let recast: HashMap<_, _> =
            of(&[Layer::Recast]).into_iter().map(|one| (one.name.offset, one.kind)).collect();
        let mut reported = of(&[Layer::Base, Layer::Added]);
        for one in &mut reported {
            one.kind = recast.get(&one.name.offset).copied().unwrap_or(one.kind);
        }
        let assignments = of(&[Layer::Member]);
        if !assignments.is_empty() {
            // Offsets must stay those of the code, as the assignments' are.
            let plain = Code::plain(code.language, code.text());
            reported.extend(members::fields(assignments, &arrange(&plain, reported.clone())));
        }
        let chunked = Some(arrange(code, of(&[Layer::Base, Layer::ChunksOnly])));
        Self { reported: arrange(code, reported), chunked, test_blocks }
    }
}

impl Extracted {
    /// Reports this reading of a text, while chunks follow the `first` one.
    pub fn superseding(mut self, first: Vec<RawDefinition>) -> Self {
        self.found.retain(|one| one.layer != Layer::ChunksOnly);
        for one in self.found.iter_mut().filter(|one| one.layer == Layer::Base) {
            one.layer = Layer::Added;
        }
        let chunked =
            first.into_iter().filter(|one| matches!(one.layer, Layer::Base | Layer::ChunksOnly));
        self.found.extend(chunked.map(|one| RawDefinition { layer: Layer::ChunksOnly, ..one }));
        self
    }

    /// Stops reporting definitions that a grammar invents.
    pub fn withdraw(&mut self, is_invented: impl Fn(&RawDefinition) -> bool) {
        self.found.retain(|one| one.layer != Layer::Added || !is_invented(one));
        for one in self.found.iter_mut().filter(|one| one.layer == Layer::Base && is_invented(one))
        {
            one.layer = Layer::ChunksOnly;
        }
    }
}
