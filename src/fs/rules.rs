//! Ignore rules: git's at every level, then `.ignore` and `.moatlessignore`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::checkout::{CheckoutSettings, Sources};
use super::{Root, Stamp, read, repository};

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
    settings: Arc<CheckoutSettings>,
    /// Where git is asked what it tracks here, if not in the workspace's root: a nested repository.
    nested_top: Option<Arc<Path>>,
    /// The verdict on the folder itself. Nothing inside it gets a milder one.
    floor: Verdict,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    #[default]
    Seen,
    /// Git's rules do not apply to what it tracks.
    SeenIfTracked,
    Hidden,
}

/// The nearest rule that matches decides.
#[derive(Clone, Default)]
struct Chain(Option<Arc<Level>>);

struct Level {
    matcher: Gitignore,
    outer: Chain,
}

impl Rules {
    /// The rules that reach `root` from outside it, unless they would hide it.
    pub fn above(root: &Root, sources: &mut Sources) -> Self {
        if root.is_package() {
            return Self::default();
        }
        let path = root.path();
        let repository = path.ancestors().find(|folder| folder.join(".git").exists());
        let settings = root.checkouts().settings(path);
        let bare = Self { settings: settings.clone(), ..Self::default() };
        let mut rules = Self::default().in_checkout(repository.unwrap_or(path), settings, sources);
        let mut folders: Vec<&Path> = path.ancestors().collect();
        folders.retain(|folder| repository.is_none_or(|top| folder.starts_with(top)));
        let (outermost, mut is_hidden) = (rules.clone(), false);
        for pair in folders.windows(2).rev() {
            let (inner, folder) = (pair[0], pair[1]);
            let files = RULE_FILES.map(|name| folder.join(name));
            sources.extend(files.iter().map(|file| (file.clone(), Stamp::at(file))));
            rules = rules.entering(root, folder, |_| true, sources);
            is_hidden |= rules.judge(inner, true) != Verdict::Seen;
        }
        // `*` beside `!*/`, or `project/**`, spares the folder and hides all that is in it.
        let hides_all = |rules: &Self| rules.judge(&path.join("any-name"), false) != Verdict::Seen;
        let mut candidates = [rules, outermost].into_iter().skip(usize::from(is_hidden));
        candidates.find(|rules| !hides_all(rules)).unwrap_or(bare)
    }

    /// The rules inside `folder`, where `has` tells which names exist.
    pub fn entering(
        &self,
        root: &Root,
        folder: &Path,
        has: impl Fn(&str) -> bool,
        sources: &mut Sources,
    ) -> Self {
        if root.is_package() {
            return Self::default();
        }
        let (mut rules, mut git_files) = (self.clone(), Vec::new());
        if has(".git")
            && let Some(common) = repository::common_dir(folder)
        {
            if !root.path().starts_with(folder) {
                rules = rules.in_checkout(folder, root.checkouts().settings(folder), sources);
                (rules.nested_top, rules.floor) = (Some(folder.into()), Verdict::Seen);
            }
            let exclude = common.join("info/exclude");
            sources.push((exclude.clone(), Stamp::at(&exclude)));
            git_files.push(exclude);
            rules.git = Chain::default();
        }
        let [gitignore, own @ ..] = RULE_FILES.map(|name| has(name).then(|| folder.join(name)));
        git_files.extend(gitignore);
        let own_files: Vec<PathBuf> = own.into_iter().flatten().collect();
        rules.own = rules.own.with(folder, &own_files, false);
        rules.git = rules.git.with(folder, &git_files, rules.settings.ignores_case);
        rules
    }

    /// For a folder on which `verdict` was given.
    pub fn at_least(self, verdict: Verdict) -> Self {
        Self { floor: self.floor.max(verdict), ..self }
    }

    pub fn nested_top(&self) -> Option<&Path> {
        self.nested_top.as_deref()
    }

    pub fn judge(&self, path: &Path, is_dir: bool) -> Verdict {
        let chains = [
            (&self.own, Verdict::Hidden),
            (&self.git, Verdict::SeenIfTracked),
            (&self.global, Verdict::SeenIfTracked),
        ];
        let verdict = chains.into_iter().find_map(|(chain, if_ignored)| {
            Some(if chain.ignores(path, is_dir)? { if_ignored } else { Verdict::Seen })
        });
        verdict.unwrap_or_default().max(self.floor)
    }

    fn in_checkout(
        self,
        top: &Path,
        settings: Arc<CheckoutSettings>,
        sources: &mut Sources,
    ) -> Self {
        let excludes = settings.excludes_file.as_slice();
        sources.extend(settings.sources.iter().cloned());
        sources.extend(excludes.iter().map(|file| (file.clone(), Stamp::at(file))));
        Self {
            global: Chain::default().with(top, excludes, settings.ignores_case),
            settings,
            ..self
        }
    }
}

impl Chain {
    /// `None` if no rule matches.
    fn ignores(&self, path: &Path, is_dir: bool) -> Option<bool> {
        let mut levels = std::iter::successors(self.0.as_deref(), |level| level.outer.0.as_deref());
        levels.find_map(|level| match level.matcher.matched(path, is_dir) {
            Match::None => None,
            found => Some(found.is_ignore()),
        })
    }

    fn with(&self, folder: &Path, files: &[PathBuf], ignores_case: bool) -> Self {
        if files.is_empty() {
            return self.clone();
        }
        let mut builder = GitignoreBuilder::new(folder);
        builder.case_insensitive(ignores_case).ok();
        for file in files {
            if let Some(text) =
                read(file, LARGEST_RULE_FILE).ok().and_then(crate::text::decode_owned)
            {
                for line in text.lines() {
                    // To git, a malformed rule matches nothing.
                    builder.add_line(None, &with_plain_braces(line)).ok();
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

/// To git, braces are plain characters whether or not they are escaped.
fn with_plain_braces(rule: &str) -> String {
    let (mut plain, mut is_escaped) = (String::new(), false);
    for character in rule.chars() {
        if matches!(character, '{' | '}') && !is_escaped {
            plain.push('\\');
        }
        plain.push(character);
        is_escaped = character == '\\' && !is_escaped;
    }
    plain
}
