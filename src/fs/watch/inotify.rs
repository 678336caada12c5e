//! Linux queues an event before the write that caused it returns. Reading the queue on the asking
//! thread therefore misses nothing, where a watcher with a thread of its own would lag.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{PipeReader, PipeWriter};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::{Mode, Watcher};
use crate::fs::names;

/// NFS, SMB, CIFS, SMB2, FUSE, 9p, Ceph and VirtualBox, which other machines change unheard.
const REMOTE_FILE_SYSTEMS: [u32; 8] =
    [0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x6573_5546, 0x0102_1997, 0x00C3_6400, 0x786F_4256];

pub struct Inotify {
    queue: OwnedFd,
    /// A pipe whose writer is dropped to wake whoever waits.
    closed: PipeReader,
    open: Mutex<Option<PipeWriter>>,
    folders: Mutex<HashMap<i32, String>>,
    most_folders: usize,
    shortfall: OnceLock<&'static str>,
}

impl Inotify {
    pub fn new(root: &Path, mode: Mode) -> std::io::Result<Self> {
        let shortfall = OnceLock::new();
        if REMOTE_FILE_SYSTEMS.contains(&(rustix::fs::statfs(root)?.f_type as u32)) {
            let _ = shortfall.set("a network or virtual file system");
        }
        let (closed, open) = std::io::pipe()?;
        Ok(Self {
            closed,
            open: Mutex::new(Some(open)),
            queue: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?,
            folders: Mutex::default(),
            most_folders: if let Mode::AtMost(most) = mode { most } else { usize::MAX },
            shortfall,
        })
    }
}

impl Watcher for Inotify {
    fn add(&self, relative: &str, absolute: &Path) {
        let events = WatchFlags::CREATE
            | WatchFlags::DELETE
            | WatchFlags::MODIFY
            | WatchFlags::CLOSE_WRITE
            | WatchFlags::ATTRIB
            | WatchFlags::MOVE
            | WatchFlags::DELETE_SELF
            | WatchFlags::ONLYDIR
            | WatchFlags::DONT_FOLLOW
            | WatchFlags::EXCL_UNLINK;
        let added = match self.folders.lock().len() < self.most_folders {
            true => Ok(()),
            false => Err(Errno::NOSPC),
        };
        match added.and_then(|()| inotify::add_watch(&self.queue, absolute, events)) {
            // A renamed folder keeps its watch, which gets the new name here.
            Ok(watch) => drop(self.folders.lock().insert(watch, relative.to_owned())),
            Err(Errno::NOSPC | Errno::NOMEM) => {
                let _ = self
                    .shortfall
                    .set("no inotify watches left; raise fs.inotify.max_user_watches");
            }
            Err(_) => {}
        }
    }

    fn drain(&self) -> Vec<String> {
        let mut buffer = [MaybeUninit::uninit(); 16 * 1024];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let (mut changed, mut folders) = (Vec::new(), self.folders.lock());
        while let Ok(event) = events.next() {
            if event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
                changed.push(String::new());
            } else if event.events().contains(ReadFlags::IGNORED) {
                changed.extend(folders.remove(&event.wd()));
            } else if let Some((folder, name)) = folders.get(&event.wd()).zip(event.file_name()) {
                changed
                    .push(names::join(folder, &names::escape(OsStr::from_bytes(name.to_bytes()))));
            }
        }
        changed
    }

    fn wait(&self) {
        let descriptors = [self.queue.as_raw_fd(), self.closed.as_raw_fd()];
        let mut readable =
            descriptors.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
        // SAFETY: the pointer is to two live `pollfd`s, whose descriptors `self` keeps open.
        unsafe { libc::poll(readable.as_mut_ptr(), 2, -1) };
    }

    fn close(&self) {
        *self.open.lock() = None;
    }

    fn shortfall(&self) -> Option<&'static str> {
        self.shortfall.get().copied()
    }
}
