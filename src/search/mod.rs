//! Symbol look-up, grep, references and ranking, all over one snapshot.

pub mod calls;
pub mod chains;
pub mod changes;
pub mod explore;
pub mod grep;
pub mod pattern;
pub mod prominence;
pub mod rank;
pub mod references;
pub mod replace;
mod requirement;
pub mod symbols;

use std::time::Instant;

use crate::fs::Glob;
use crate::index::grams::Requirement;
use crate::index::{File, Snapshot};
use crate::work::Control;

/// Which files a search covers, and for how long.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub snapshot: &'a Snapshot,
    pub glob: Option<&'a Glob>,
    pub control: &'a Control,
    pub deadline: Instant,
}

impl<'a> Scope<'a> {
    pub fn includes(&self, file: &File) -> bool {
        self.glob.is_none_or(|glob| glob.matches(file.path()))
    }

    pub fn files(&self) -> impl Iterator<Item = File<'a>> + use<'a> {
        let scope = *self;
        self.snapshot.files().filter(move |file| scope.includes(file))
    }

    /// The files whose text may meet `requirement`: source first, then by path.
    pub fn candidates(&self, requirement: &Requirement) -> Vec<File<'a>> {
        let mut files = self.snapshot.candidates(requirement);
        files.retain(|file| self.includes(file));
        files.sort_by_key(|file| file.role_by_path());
        files
    }

    pub fn must_stop(&self) -> bool {
        self.control.is_cancelled() || Instant::now() >= self.deadline
    }
}
