//! Which workspace a call means. A caller's text only picks from a list: it never opens a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use super::Workspaces;
use crate::fs::real_path;
use crate::git::{self, Worktree};
use crate::text::{echo, first_few};
use crate::workspace::WorkspaceAdapter;
use crate::workspace::packages::{PREFIX, Package};

const MOST_LISTED: usize = 12;

/// What a call says about its workspace.
pub struct WorkspaceRequest<'a> {
    /// The `workspace` argument.
    pub name: Option<&'a str>,
    /// Every path among the other arguments.
    pub paths: &'a [String],
    pub only_reads: bool,
    pub is_undo: bool,
}

pub struct Chosen {
    pub workspace: Arc<WorkspaceAdapter>,
    /// A sentence that names the workspace, unless the caller can mean no other.
    pub label: Option<String>,
}

/// A root, or a root's folder in another worktree.
pub struct Checkout {
    pub folder: PathBuf,
    is_root: bool,
    worktree: Option<Worktree>,
}

impl Workspaces {
    pub fn choose(&self, request: &WorkspaceRequest) -> Result<Chosen> {
        let name = request.name.map(str::trim).filter(|name| !name.is_empty());
        if let Some(package) = name.and_then(|name| name.strip_prefix(PREFIX)) {
            ensure!(
                request.only_reads,
                "a package is only read: it is never edited, run or embedded. Nothing was changed. \
                 Leave workspace out to work on the project."
            );
            return self.package(package.trim());
        }
        let (absolute, relative): (Vec<&String>, Vec<&String>) =
            request.paths.iter().partition(|path| Path::new(path).is_absolute());
        if name.is_none() && absolute.is_empty() && request.only_reads {
            return Ok(Chosen { workspace: self.wake(self.first().path(), None)?, label: None });
        }
        let all = self.checkouts();
        let named = match name {
            Some(name) => by_name(&all, name)?,
            None if request.is_undo => self.last_edited(&all)?,
            None => &all[0],
        };
        let homes = absolute.iter().filter_map(|path| holding(&all, named, Path::new(path)));
        let mut homes: Vec<&Checkout> = homes.collect();
        // An edit does not guess between its workspace and a path that contradicts it.
        let is_bound = !relative.is_empty() || (name.is_some() && !request.only_reads);
        homes.extend((is_bound || homes.is_empty()).then_some(named));
        let chosen = homes[0];
        if let Some(other) = homes.iter().find(|it| it.folder != chosen.folder) {
            bail!(
                "the call names places in both {chosen} and {other}. Nothing was changed. One call \
                 works in one workspace: set workspace, and give paths inside it."
            );
        }
        let is_plain = chosen.folder == all[0].folder && request.only_reads && name.is_none();
        // A relative path may lead into a worktree that is nested in the chosen one.
        let inner = relative.iter().filter_map(|it| holding(&all, chosen, &chosen.folder.join(it)));
        let mut inner = inner.filter(|it| it.folder != chosen.folder);
        let label = match inner.find(|it| it.folder.starts_with(&chosen.folder)) {
            Some(inner) => Some(format!("In {inner}, reached from {chosen}.")),
            None => (all.len() > 1 && !is_plain).then(|| format!("In {chosen}.")),
        };
        Ok(Chosen { workspace: self.wake(&chosen.folder, None)?, label })
    }

    /// Where an undo that names no workspace works. Agents in several worktrees may share a server,
    /// so it does not guess between the default's last edit and a later one elsewhere.
    fn last_edited<'a>(&self, all: &'a [Checkout]) -> Result<&'a Checkout> {
        let state = self.state.lock();
        let last_edit = |checkout: &Checkout| {
            let there = state.opened.iter().filter(|it| it.adapter.path() == checkout.folder);
            there.filter_map(|it| it.adapter.edit_times.lock().back().copied()).max()
        };
        let mut edited: Vec<_> = all.iter().filter_map(|it| Some((last_edit(it)?, it))).collect();
        edited.sort_by_key(|(time, _)| *time);
        match edited[..] {
            [(_, only)] => Ok(only),
            [.., (_, before), (_, last)] if last.folder != all[0].folder => bail!(
                "the last edit was in {last}, and an earlier one in {before}. Nothing was changed. \
                 Set workspace to the one meant."
            ),
            _ => Ok(&all[0]),
        }
    }

    /// The roots, the default first, then their other worktrees as git has them now.
    pub fn checkouts(&self) -> Vec<Checkout> {
        let mut roots = self.roots();
        let first = roots[0].clone();
        roots.retain(|root| !root.is_accidental() || Arc::ptr_eq(root, &first));
        let own = |root: &Arc<WorkspaceAdapter>| Checkout {
            folder: root.path().to_owned(),
            is_root: true,
            worktree: None,
        };
        let mut all: Vec<Checkout> = roots.iter().map(own).collect();
        let usable = roots.iter().filter(|root| !root.is_accidental());
        for git::Counterpart { worktree, folder } in
            usable.flat_map(|it| git::counterparts(it.path()))
        {
            match all.iter_mut().find(|known| known.folder == folder) {
                Some(known) => known.worktree = Some(worktree),
                None => all.push(Checkout { folder, is_root: false, worktree: Some(worktree) }),
            }
        }
        all
    }

    fn package(&self, name: &str) -> Result<Chosen> {
        let (roots, mut refusal) = (self.roots(), None);
        roots[0].check_usable()?;
        for root in roots.iter().filter(|root| root.check_usable().is_ok()) {
            let found = match self.wake(root.path(), None)?.packages(name) {
                Ok(found) => found,
                Err(error) => {
                    refusal = refusal.or(Some(error));
                    continue;
                }
            };
            let Some((package, others)) = found.split_first() else { continue };
            let mut label = format!("In {package}, read-only.");
            if !others.is_empty() {
                label +=
                    &format!(" Also in use: {}.", first_few(others.iter().map(Package::id), 3));
            }
            let workspace = self.wake(&package.folder, Some(package))?;
            return Ok(Chosen { workspace, label: Some(label) });
        }
        Err(refusal.unwrap_or_else(|| {
            anyhow!(
                "{} is not installed for this project. Looked in its Python environment, \
                 node_modules, Cargo.lock and go.mod; standard libraries are not among them. Check \
                 the name, or install the project's dependencies first.",
                echo(name, 200)
            )
        }))
    }
}

impl Checkout {
    fn branch(&self) -> Option<&str> {
        self.worktree.as_ref()?.branch.as_deref()
    }

    fn top(&self) -> &Path {
        self.worktree.as_ref().map_or(&self.folder, |worktree| &worktree.path)
    }
}

impl std::fmt::Display for Checkout {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = if self.is_root { "workspace" } else { "worktree" };
        write!(formatter, "the {kind} {}", echo(&self.folder.to_string_lossy(), 300))?;
        self.branch().map_or(Ok(()), |branch| write!(formatter, " (branch {})", echo(branch, 100)))
    }
}

fn by_name<'a>(all: &'a [Checkout], name: &str) -> Result<&'a Checkout> {
    let spelled = match name.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => PathBuf::from(name),
    };
    let path = dunce::canonicalize(all[0].folder.join(&spelled)).unwrap_or_default();
    let is_called = |folder: &Path| folder.file_name() == Some(name.trim_end_matches('/').as_ref());
    let readings: [&dyn Fn(&Checkout) -> bool; 5] = [
        &|it| it.is_root && is_called(&it.folder),
        &|it| it.folder == path,
        &|it| it.top() == path,
        &|it| is_called(it.top()),
        &|it| it.branch() == Some(name),
    ];
    for is_meant in readings {
        match all.iter().filter(|it| is_meant(it)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(only),
            ref several => bail!(
                "{} may be {}. Give one's full path as workspace.",
                echo(name, 200),
                first_few(several.iter(), MOST_LISTED)
            ),
        }
    }
    // An agent's working folder stands for the checkout that it lies in.
    let around = all.iter().filter(|it| spelled.is_absolute() && path.starts_with(&it.folder));
    around.max_by_key(|it| it.folder.iter().count()).ok_or_else(|| {
        anyhow!(
            "{} is none of this server's workspaces. Give package:NAME for a dependency, or the \
             name or path of {}. The user can add a folder with --workspace.",
            echo(name, 200),
            first_few(all.iter(), MOST_LISTED)
        )
    })
}

/// The innermost checkout around an absolute path. But if `named` holds the path too, within the
/// same worktree, it wins over a root that is nested in it.
fn holding<'a>(all: &'a [Checkout], named: &'a Checkout, path: &Path) -> Option<&'a Checkout> {
    let path = real_path(path);
    let around = all.iter().filter(|it| path.starts_with(&it.folder));
    let innermost = around.max_by_key(|it| it.folder.iter().count())?;
    let is_same_checkout = innermost.worktree == named.worktree && path.starts_with(&named.folder);
    Some(if is_same_checkout { named } else { innermost })
}
