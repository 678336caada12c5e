//! From the paths and names that a runner prints to places in the workspace.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::report::{Failure, Frame, Report};
use super::tree::existing;
use super::{Framework, Plan, manifest};
use crate::fs::{Root, ancestors, stem};
use crate::text::pattern;

/// Finds the workspace's own file that a printed path means.
pub struct PathLocator<'a> {
    root: &'a Root,
    bases: Vec<PathBuf>,
    /// Go puts a package's import path before its files.
    has_import_paths: bool,
    known: HashMap<String, Option<String>>,
}

pub struct FailureLocator<'a> {
    paths: PathLocator<'a>,
    rust_files: &'a [String],
    rust_tests: OnceCell<HashMap<String, Vec<Frame>>>,
}

impl<'a> FailureLocator<'a> {
    pub fn new(plan: &'a Plan, root: &'a Root) -> Self {
        let above = ancestors(&plan.command.folder).map(|folder| root.locate(folder));
        let mut paths = PathLocator::new(root, above.chain(plan.source_folders.clone()).collect());
        paths.has_import_paths = plan.project.framework == Framework::Go;
        Self { paths, rust_files: &plan.rust_files, rust_tests: OnceCell::new() }
    }

    pub fn relocate(&mut self, report: &mut Report) {
        report.test_files = report.test_files.iter().filter_map(|it| self.paths.find(it)).collect();
        for failure in report.failures.iter_mut().chain(&mut report.build_errors) {
            self.relocate_failure(failure);
        }
    }

    /// Rewrites the paths of `failure`, and drops the frames that are not the workspace's own.
    fn relocate_failure(&mut self, failure: &mut Failure) {
        failure.file = failure.file.take().and_then(|file| self.paths.find(&file));
        failure.frames.retain_mut(|frame| {
            self.paths.find(&frame.path).map(|path| frame.path = path).is_some()
        });
        failure.frames.dedup();
        if let Some(test) = self.rust_test(&failure.test)
            && !failure.frames.iter().any(|at| at.path == test.path && at.line >= test.line)
        {
            failure.frames.insert(0, test.clone());
        }
    }

    /// Rust's harness says where a panic was, which may be far from the test, or nothing at all.
    fn rust_test(&self, test: &str) -> Option<&Frame> {
        let (modules, name) = test.rsplit_once("::").unwrap_or(("", test));
        let namesakes = self.rust_tests.get_or_init(|| self.find_rust_tests()).get(name)?;
        let fits = |frame: &&Frame| {
            let file = stem(frame.path.trim_end_matches("/mod.rs"));
            namesakes.len() == 1 || modules.split("::").any(|module| module == file)
        };
        let mut fitting = namesakes.iter().filter(fits);
        fitting.next().filter(|_| fitting.next().is_none())
    }

    fn find_rust_tests(&self) -> HashMap<String, Vec<Frame>> {
        let test = pattern!(r"#\[[\w:]*test\b.*?\]\s*(?:#\[.*?\]\s*)*(?:pub )?(?:async )?fn (\w+)");
        let mut tests: HashMap<String, Vec<Frame>> = HashMap::new();
        for path in self.rust_files {
            let text = manifest::text(&self.paths.root.locate(path));
            let (mut line, mut counted) = (1, 0);
            for name in test.captures_iter(&text).filter_map(|found| found.get(1)) {
                line += text[counted..name.start()].matches('\n').count() as u32;
                counted = name.start();
                let frame = Frame { path: path.clone(), line };
                tests.entry(name.as_str().to_owned()).or_default().push(frame);
            }
        }
        tests
    }
}

impl<'a> PathLocator<'a> {
    /// A relative path starts from the first of `bases` that has it.
    pub fn new(root: &'a Root, bases: Vec<PathBuf>) -> Self {
        Self { root, bases, has_import_paths: false, known: HashMap::new() }
    }

    pub fn find(&mut self, printed: &str) -> Option<String> {
        if let Some(known) = self.known.get(printed) {
            return known.clone();
        }
        let shortened = printed.match_indices('/').map(|(at, _)| &printed[at + 1..]);
        let shortened =
            shortened.filter(|_| self.has_import_paths && Path::new(printed).is_relative());
        let found = [printed].into_iter().chain(shortened).find_map(|path| {
            let mut files = self.bases.iter().map(|base| base.join(path));
            existing(self.root, &files.find(|file| file.is_file())?)
        });
        let is_installed = |part: &str| matches!(part, "node_modules" | "site-packages");
        let found = found.filter(|path| !path.split('/').any(is_installed));
        self.known.insert(printed.to_owned(), found.clone());
        found
    }
}
