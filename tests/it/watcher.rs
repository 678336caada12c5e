//! The portable watcher by itself. In a small tree each call also scans, which would hide its faults.

use std::collections::BTreeMap;
use std::fs;

use moatless_mcp::fs::watch::{self, Mode};
use moatless_mcp::fs::{Policy, Root, is_within};

use crate::harness::{Project, eventually, files_below};

type Files = BTreeMap<String, Vec<u8>>;

/// The file at `path`, or those below it.
fn read(root: &Root, path: &str) -> Files {
    let place = root.locate(path);
    let files = files_below(&place).into_iter().chain([place]);
    files.filter_map(|file| root.relative(&file).zip(fs::read(&file).ok())).collect()
}

#[test]
fn reading_only_what_it_reports_keeps_a_copy_true_to_the_disk() {
    let project = Project::new(&[]);
    let policy = Policy {
        allow_hidden: true,
        allow_version_control: true,
        forbidden_dirs: Vec::new(),
        max_file_size: 1 << 20,
        private_dirs: Vec::new(),
    };
    let root = Root::new(&project.root, policy).unwrap();
    let (watcher, mut copy) = (watch::start(&root, Mode::Scan), Files::new());
    let mut rng = fastrand::Rng::with_seed(4);
    for step in 0..60 {
        let mut folder = || rng.choice(["a", "b", "a/c", "b/c/d"]).unwrap();
        let (first, second) = (folder(), folder());
        let (file, other) =
            (format!("{first}/{}", rng.u8(..2)), format!("{second}/{}", rng.u8(..2)));
        // Some changes cannot be made in the tree as it stands, which does no harm.
        let _ = match rng.u8(..8) {
            0 => fs::remove_file(project.path(&file)),
            1 => fs::rename(project.path(&file), project.path(&other)),
            2 => fs::rename(project.path(first), project.path(second)),
            3 => fs::remove_dir_all(project.path(first)),
            _ => {
                project.write(&file, step.to_string());
                Ok(())
            }
        };
        // A new folder is watched only after its report, so a second mark shows that it now is.
        for mark in [format!("mark-{step}"), format!("second-mark-{step}")] {
            project.write(&mark, "");
            eventually(&format!("step {step} is reported"), || {
                for path in watcher.drain() {
                    copy.retain(|known, _| !is_within(known, &path));
                    copy.extend(read(&root, &path));
                }
                copy == read(&root, "")
            });
        }
    }
}
