//! Deleting and moving whole files, links and folders.

use std::fs::Metadata;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use super::planner::MOST_BYTES;
use super::{Content, FileChange, Planner};
use crate::fs::journal::Passenger;
use crate::fs::write::Attributes;
use crate::fs::{self, Access, Resolved};

const MOST_ENTRIES: usize = 50_000;

impl Planner<'_> {
    /// Deletes a file, a link, or a folder with all in it. Gives its place and those of its files.
    pub fn delete(&mut self, path: &str) -> Result<(Resolved, Vec<String>)> {
        let top = self.existing(path)?;
        let (files, mut deleted) = (self.files, Vec::new());
        let refuse = |error: anyhow::Error| {
            let cause = error.to_string().replace(" Nothing was changed.", "");
            anyhow!("{} was not deleted: {cause} Nothing was changed.", top.relative)
        };
        for (place, metadata) in self.entries(&top, |_| true).map_err(refuse)? {
            files.root().check_deletable(&place, &top, metadata.is_dir()).map_err(refuse)?;
            let before = if metadata.is_symlink() {
                Content::Link(place.absolute.read_link()?)
            } else if metadata.is_dir() {
                Content::Folder
            } else {
                self.load(&place).map_err(refuse)?;
                self.seen[&place.absolute].before.clone()
            };
            deleted.extend((!metadata.is_dir()).then(|| place.relative.clone()));
            let (after, attributes) = (Content::Absent, Some(Attributes::of(&metadata)));
            self.seen
                .insert(place.absolute.clone(), FileChange { place, before, after, attributes });
        }
        deleted.sort();
        Ok((top, deleted))
    }

    /// Moves a file, link or folder, never onto another. Gives both places.
    pub fn move_entry(&mut self, path: &str, new_path: &str) -> Result<(Resolved, Resolved)> {
        let from = self.existing(path)?;
        let to = self.free_place(&from, new_path)?;
        let is_nested = |a: &Resolved, b: &Resolved| {
            a.absolute.starts_with(&b.absolute) || b.absolute.starts_with(&a.absolute)
        };
        ensure!(
            !is_nested(&from, &to),
            "{} cannot be moved into itself. Nothing was changed. Give a new_path outside it.",
            from.relative
        );
        let ends = self.plan.moves.iter().flat_map(|(from, to)| [from, to]);
        let written = self.seen.values().filter(|it| !matches!(it.after, Content::Absent));
        ensure!(
            !ends.into_iter().any(|end| is_nested(end, &from) || is_nested(end, &to))
                && !written.into_iter().any(|it| is_nested(&it.place, &to)),
            "{} is taken by another part of the edit. Nothing was changed.",
            to.relative
        );
        let (root, mut room) = (self.files.root(), MOST_BYTES as u64);
        let entries = self.entries(&from, |place| root.policy.allows(&place.relative))?;
        for (place, metadata) in entries {
            ensure!(
                !fs::in_version_control(&place.relative),
                "{} belongs to version control, which is never moved. Use its own commands.",
                place.relative
            );
            if metadata.is_file()
                && let Ok(bytes) = fs::read(&place.absolute, room.min(root.policy.max_file_size))
            {
                room -= bytes.len() as u64;
                self.plan.passengers.push(Passenger::new(place.absolute, &bytes));
            }
        }
        self.plan.moves.push((from.clone(), to.clone()));
        Ok((from, to))
    }

    /// The entry at `path`. A link stands for itself.
    fn existing(&self, path: &str) -> Result<Resolved> {
        let place = self.files.root().resolve_entry(path, Access::Write)?;
        ensure!(
            !place.relative.is_empty(),
            "that is the whole workspace. Nothing was changed. Name a file or folder in it."
        );
        match place.absolute.symlink_metadata() {
            Ok(_) => Ok(place),
            Err(_) => Err(self.files.not_found(&place.relative)),
        }
    }

    /// Where `from` goes. A path that ends in `/` is the folder to put it in.
    fn free_place(&self, from: &Resolved, new_path: &str) -> Result<Resolved> {
        let (root, own_name) = (self.files.root(), fs::file_name(&from.relative));
        let is_folder = from.absolute.symlink_metadata().is_ok_and(|it| it.is_dir());
        let mut to = root.resolve_entry(new_path, Access::Write)?;
        if new_path.ends_with(['/', '\\']) && (!is_folder || to.absolute.is_dir()) {
            to = root.resolve_entry(&[new_path, own_name].concat(), Access::Write)?;
        }
        let name = Path::new(new_path).file_name().and_then(|it| it.to_str()).unwrap_or_default();
        // Where case is ignored, a name that differs only in case resolves to the old one.
        if to == *from && name != own_name && name.to_lowercase() == own_name.to_lowercase() {
            return Ok(self.place(&from.absolute.with_file_name(name)));
        }
        if to.absolute.is_dir() && to != *from {
            bail!(
                "{}/ is a folder. Nothing was changed. To move into it, end new_path with /.",
                if to.relative.is_empty() { "." } else { &to.relative }
            );
        }
        ensure!(
            to.absolute.symlink_metadata().is_err(),
            "{} already exists. Nothing was changed. Give another new_path, or delete it first.",
            to.relative
        );
        let above = to.absolute.ancestors().find(|folder| folder.exists());
        if let Some(file) = above.filter(|it| !it.is_dir()) {
            let file = self.place(file).relative;
            bail!("{file} is a file, not a folder. Nothing was changed. Give another new_path.");
        }
        ensure!(
            !is_folder || root.policy.allows(&to.relative),
            "{} would be a forbidden folder. Nothing was changed. Give another new_path.",
            to.relative
        );
        Ok(to)
    }

    /// `top` and all below it, ignored or not, each folder before what it holds.
    fn entries(
        &self,
        top: &Resolved,
        enters: impl Fn(&Resolved) -> bool,
    ) -> Result<Vec<(Resolved, Metadata)>> {
        let (mut found, mut ahead) = (Vec::new(), vec![top.clone()]);
        while let Some(place) = ahead.pop() {
            let unreadable = |error| anyhow!("cannot read {}: {error}.", place.relative);
            let metadata = place.absolute.symlink_metadata().map_err(unreadable)?;
            if metadata.is_dir() && enters(&place) && !fs::in_version_control(&place.relative) {
                for entry in place.absolute.read_dir().map_err(unreadable)? {
                    ahead.push(self.place(&entry.map_err(unreadable)?.path()));
                }
            }
            found.push((place, metadata));
            ensure!(
                found.len() + ahead.len() <= MOST_ENTRIES,
                "{} holds over {MOST_ENTRIES} entries, the limit for one edit. Take its folders one at a time.",
                top.relative
            );
        }
        found.sort_by(|a, b| a.0.absolute.cmp(&b.0.absolute));
        Ok(found)
    }

    fn place(&self, absolute: &Path) -> Resolved {
        let relative = self.files.root().relative(absolute).unwrap_or_default();
        Resolved { relative, absolute: absolute.to_owned() }
    }
}
