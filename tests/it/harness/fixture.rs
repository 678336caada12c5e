//! Files under `tests/fixtures`.

use std::path::{Path, PathBuf};

use super::Project;

pub fn fixture(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(relative)
}

/// The paths and texts of a tree kept as one file, in which `=== path` starts each member.
pub fn packed_tree(relative: &str) -> Vec<(String, String)> {
    let text = format!("\n{}", std::fs::read_to_string(fixture(relative)).unwrap());
    let member = |part: &str| {
        let (path, text) = part.split_once('\n').unwrap();
        (path.to_owned(), format!("{}\n", text.trim_end_matches('\n')))
    };
    text.split("\n=== ").skip(1).map(member).collect()
}

impl Project {
    pub fn unpack(&self, relative: &str) {
        packed_tree(relative).iter().for_each(|(path, text)| self.write(path, text));
    }
}
