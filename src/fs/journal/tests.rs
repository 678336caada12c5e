use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::fs::Policy;
use crate::fs::write::Attributes;

struct Scene {
    _folder: tempfile::TempDir,
    root: PathBuf,
    cache: PathBuf,
}

impl Scene {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        let scene = Self { root: base.join("ws"), cache: base.join("cache"), _folder: folder };
        for path in ["a", "linked", "gone/deep/b", "pkg/c", "pkg/d", "solo", "z"] {
            fs::create_dir_all(scene.root.join(path).parent().unwrap()).unwrap();
            fs::write(scene.root.join(path), "old").unwrap();
        }
        fs::hard_link(scene.root.join("linked"), base.join("twin")).unwrap();
        scene
    }

    fn journal_at(&self, folder: &str) -> Journal {
        let policy = Policy {
            allow_hidden: true,
            allow_version_control: true,
            forbidden_dirs: Vec::new(),
            max_file_size: 1000,
            private_dirs: Vec::new(),
        };
        Journal::new(Root::new(&self.root.join(folder), policy).unwrap(), &self.cache, "key")
    }

    fn journal(&self) -> Journal {
        self.journal_at("")
    }

    /// An edit with every kind of step.
    fn edit(&self) -> Edit<'static> {
        let (old, new) = (Entry::File(b"old"), Entry::File(b"longer text"));
        let changes = [
            ("a", &old, &new),
            ("fresh/e", &Entry::Absent, &new),
            ("gone", &Entry::Folder, &Entry::Absent),
            ("gone/deep", &Entry::Folder, &Entry::Absent),
            ("gone/deep/b", &old, &Entry::Absent),
            ("linked", &old, &new),
            ("pkg/c", &old, &new),
            ("solo", &old, &new),
            ("z", &old, &new),
        ];
        let change = |(path, before, after): (&str, &Entry<'static>, &Entry<'static>)| Change {
            path: self.root.join(path),
            before: before.clone(),
            after: after.clone(),
            attributes: self.root.join(path).metadata().ok().map(|it| Attributes::of(&it)),
        };
        let moved = |(from, to)| Move { from: self.root.join(from), to: self.root.join(to) };
        let mut edit = Edit {
            title: "Did it all.".into(),
            changes: changes.map(change).into(),
            moves: [("pkg", "lib/pkg"), ("solo", "lib/duo")].map(moved).into(),
            passengers: vec![Passenger::new(self.root.join("pkg/d"), b"old")],
        };
        edit.fit_folders();
        edit
    }

    fn commit(&self, journal: &Journal) -> Result<()> {
        let (edit, control) = (self.edit(), Control::default());
        let lock = journal.lock_for(&edit, None, &control)?;
        journal.commit(edit, &lock, &control)
    }

    fn tree(&self) -> Vec<String> {
        let (mut found, mut ahead) = (Vec::new(), vec![self.root.clone()]);
        while let Some(path) = ahead.pop() {
            ahead.extend(path.read_dir().into_iter().flatten().flatten().map(|it| it.path()));
            let name = path.strip_prefix(&self.root).unwrap().display();
            found.push(format!("{name}={}", fs::read_to_string(&path).unwrap_or_default()));
        }
        found.sort();
        found
    }
}

/// Makes `allowed` steps and no clean-up. Says whether that was all of them.
fn make_until_killed(steps: &Steps, allowed: usize) -> bool {
    let made = AtomicUsize::new(0);
    let go_on = || match made.fetch_add(1, Ordering::Relaxed) < allowed {
        true => Ok(()),
        false => Err(io::Error::other("killed")),
    };
    steps.make(&go_on).is_ok()
}

#[test]
fn a_kill_at_any_step_of_an_edit_is_taken_back() {
    for allowed in 0.. {
        let scene = Scene::new();
        let (before, killed, edit) = (scene.tree(), scene.journal(), scene.edit());
        let pending = killed.store.begin("1", &edit).unwrap();
        let was_whole = make_until_killed(&killed.steps(&edit, "1", false), allowed);
        assert!(!scene.journal().settle(&Control::default()).unwrap(), "its server is alive");
        drop(pending);

        let next = scene.journal();
        assert!(next.settle(&Control::default()).unwrap());
        assert_eq!(scene.tree(), before, "after {allowed} steps");
        assert_eq!(next.take_notices(), ["An interrupted edit was taken back: Did it all."]);
        assert!(next.store.pending_ids().is_empty());
        if was_whole {
            assert!(allowed > 15);
            break;
        }
    }
}

#[test]
fn a_kill_at_any_step_of_an_undo_is_completed() {
    for allowed in 0.. {
        let scene = Scene::new();
        let (before, killed) = (scene.tree(), scene.journal());
        scene.commit(&killed).unwrap();
        let (id, records) = (&killed.store.finished_ids()[0], killed.last(1, Whose::ThisServer));
        let (records, pending) = (records.unwrap(), killed.store.reopen(id).unwrap());
        let inverse = records[0].inverse().unwrap();
        let was_whole = make_until_killed(&killed.steps(&inverse, id, true), allowed);
        drop(pending);

        scene.journal().settle(&Control::default()).unwrap();
        assert_eq!(scene.tree(), before, "after {allowed} steps");
        if was_whole {
            break;
        }
    }
}

#[test]
fn settling_keeps_what_someone_wrote_since_and_stays_in_its_workspace() {
    let scene = Scene::new();
    let (killed, edit) = (scene.journal(), scene.edit());
    drop(killed.store.begin("1", &edit).unwrap());
    assert!(make_until_killed(&killed.steps(&edit, "1", false), usize::MAX));
    fs::write(scene.root.join("a"), "mine").unwrap();
    assert!(!scene.journal_at("lib").settle(&Control::default()).unwrap());

    let next = scene.journal();
    next.settle(&Control::default()).unwrap();
    assert!(next.take_notices()[0].ends_with("Changed by someone since, and left alone: a."));
    let text = |path| fs::read_to_string(scene.root.join(path)).unwrap();
    assert_eq!(["a", "z", "pkg/c"].map(text), ["mine", "old", "old"]);
}

#[test]
fn a_hard_linked_file_that_a_kill_tore_is_mended() {
    for torn in ["oldger", "oldger text", "lodger text"] {
        let scene = Scene::new();
        drop(scene.journal().store.begin("1", &scene.edit()).unwrap());
        fs::write(scene.root.join("linked"), torn).unwrap();
        scene.journal().settle(&Control::default()).unwrap();
        assert_eq!(fs::read_to_string(scene.root.join("linked")).unwrap(), "old");
    }
}

#[test]
fn files_already_written_are_put_back_when_a_later_one_fails() {
    let scene = Scene::new();
    fs::write(scene.root.join("z"), "own").unwrap();
    let (before, journal) = (scene.tree(), scene.journal());
    assert_eq!(
        scene.commit(&journal).unwrap_err().to_string(),
        "cannot write z: another program changed it meanwhile; read it and try again. Nothing was changed."
    );
    assert_eq!(scene.tree(), before);
    assert!(journal.store.pending_ids().is_empty() && journal.store.finished_ids().is_empty());
}

#[test]
fn a_record_reads_back_unless_it_is_cut_or_damaged() {
    let (edit, mut record) = (Scene::new().edit(), Vec::new());
    format::write(&edit, &mut record).unwrap();
    assert_eq!(format::parse(&record), Some(edit));
    for at in 0..record.len() {
        assert_eq!(format::parse(&record[..at]), None);
        record[at] ^= 1;
        assert_eq!(format::parse(&record), None);
        record[at] ^= 1;
    }
}

#[test]
fn old_records_and_those_past_the_limit_are_dropped() {
    let scene = Scene::new();
    let (journal, folder) = (scene.journal(), scene.cache.join("journal"));
    let put = |path: &str, days: u64| {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        let time = std::time::SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        fs::File::create(folder.join(path)).unwrap().set_modified(time).unwrap();
    };
    (0..store::MOST_EDITS + 2).for_each(|number| put(&format!("key/{number:04}.edit"), 0));
    let others = [("other/1.edit", 8), ("other/2.edit", 6), ("other/0.txt", 8)];
    others.iter().for_each(|(path, days)| put(path, *days));
    journal.prune();
    assert_eq!(journal.store.finished_ids()[0], "0002");
    assert_eq!(others.map(|(path, _)| folder.join(path).exists()), [false, true, true]);
}

#[test]
fn an_edit_waits_for_a_lock_above_or_below_it_until_it_is_cancelled() {
    let scene = Scene::new();
    let lock = |path: &str, control: &Control| {
        Lock::acquire([scene.root.join(path).as_path()].into_iter(), control)
    };
    for (held, wanted) in [("a", "pkg/c"), ("pkg/c", "a"), ("pkg/c", "pkg/new/e")] {
        let (_held, control) = (lock(held, &Control::default()).unwrap(), Control::default());
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| lock(wanted, &control).map(drop));
            std::thread::sleep(Duration::from_millis(20));
            control.cancel();
            let error = waiter.join().unwrap().unwrap_err().to_string();
            assert_eq!(error, "the call was cancelled. Nothing was changed.");
        });
    }
}
