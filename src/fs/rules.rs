//! Ignore rules: git's at every level, then `.ignore` and `.moatlessignore`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Stamp, read, repository};

/// A later file overrules an earlier one.
pub const RULE_FILES: [&str; 3] = [".gitignore", ".ignore", ".moatlessignore"];
const LARGEST_RULE_FILE: u64 = 1 << 20;

/// The rules in force in one folder. The first chain with a matching rule decides.
#[derive(Clone, Default)]
pub struct Rules {
    /// From `.ignore` and `.moatlessignore`.
    own: Chain,
    /// From the innermost repository only, as in git.
    git: Chain,
    global: Chain,
}

/// The nearest rule that matches decides.
#[derive(Clone, Default)]
struct Chain(Option<Arc<Level>>);

struct Level {
    matcher: Gitignore,
    outer: Chain,
}

/// Rule files that no watch on the workspace covers, as they were when read.
pub type Sources = Vec<(PathBuf, Stamp)>;

impl Rules {
    /// The rules that reach `root` from outside it, unless they would hide it.
    pub fn above(root: &Path, sources: &mut Sources) -> Self {
        let repository = root.ancestors().find(|folder| folder.join(".git").exists());
        let mut rules = Self::default();
        if let Some(global) = ignore::gitignore::gitconfig_excludes_path() {
            let global = dunce::canonicalize(&global).unwrap_or(global);
            sources.push((global.clone(), Stamp::at(&global)));
            rules.global = rules.global.with(repository.unwrap_or(root), &[global]);
        }
        let mut folders: Vec<&Path> = root.ancestors().collect();
        folders.retain(|folder| repository.is_none_or(|top| folder.starts_with(top)));
        let (outermost, mut is_hidden) = (rules.clone(), false);
        for pair in folders.windows(2).rev() {
            let (inner, folder) = (pair[0], pair[1]);
            let files = RULE_FILES.map(|name| folder.join(name));
            sources.extend(files.iter().map(|file| (file.clone(), Stamp::at(file))));
            rules = rules.entering(folder, |_| true, sources);
            is_hidden |= rules.ignores(inner, true);
        }
        // `*` beside `!*/`, or `project/**`, spares the folder and hides all that is in it.
        let hides_all = |rules: &Self| rules.ignores(&root.join("any-name"), false);
        [rules, outermost]
            .into_iter()
            .skip(usize::from(is_hidden))
            .find(|rules| !hides_all(rules))
            .unwrap_or_default()
    }

    /// The rules inside `folder`, where `has` tells which names exist.
    pub fn entering(
        &self,
        folder: &Path,
        has: impl Fn(&str) -> bool,
        sources: &mut Sources,
    ) -> Self {
        let (mut git, mut git_files) = (self.git.clone(), Vec::new());
        if has(".git")
            && let Some(common) = repository::common_dir(folder)
        {
            let exclude = common.join("info/exclude");
            sources.push((exclude.clone(), Stamp::at(&exclude)));
            git_files.push(exclude);
            git = Chain::default();
        }
        let [gitignore, own @ ..] = RULE_FILES.map(|name| has(name).then(|| folder.join(name)));
        git_files.extend(gitignore);
        let own_files: Vec<PathBuf> = own.into_iter().flatten().collect();
        Self {
            own: self.own.with(folder, &own_files),
            git: git.with(folder, &git_files),
            global: self.global.clone(),
        }
    }

    pub fn ignores(&self, path: &Path, is_dir: bool) -> bool {
        let levels = [&self.own, &self.git, &self.global].into_iter().flat_map(|chain| {
            std::iter::successors(chain.0.as_deref(), |level| level.outer.0.as_deref())
        });
        let mut verdicts = levels.map(|level| level.matcher.matched(path, is_dir));
        matches!(verdicts.find(|verdict| !verdict.is_none()), Some(Match::Ignore(_)))
    }
}

impl Chain {
    fn with(&self, folder: &Path, files: &[PathBuf]) -> Self {
        if files.is_empty() {
            return self.clone();
        }
        let mut builder = GitignoreBuilder::new(folder);
        for file in files {
            if let Some(text) =
                read(file, LARGEST_RULE_FILE).ok().and_then(crate::text::decode_owned)
            {
                for line in text.lines() {
                    // To git, braces are plain characters and a malformed rule matches nothing.
                    let _ = builder.add_line(None, &line.replace('{', "\\{").replace('}', "\\}"));
                }
            }
        }
        match builder.build() {
            Ok(matcher) if !matcher.is_empty() => {
                Self(Some(Arc::new(Level { matcher, outer: self.clone() })))
            }
            _ => self.clone(),
        }
    }
}
