//! A mapped file that another program may truncate without ending the server.
//!
//! Reading a page past a file's end raises SIGBUS. On Unix a handler then puts zeros in place of the
//! whole map and marks it damaged, and whoever read it checks that mark afterwards and starts over.
//! Windows lets no one truncate a mapped file.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use memmap2::{Mmap, MmapOptions};

pub struct Mapping {
    /// Declared first, so that it is dropped before the range is unmapped.
    guard: guard::Guard,
    map: Mmap,
    file: File,
    modified: SystemTime,
}

impl Mapping {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let modified = file.metadata()?.modified()?;
        // SAFETY: segment files appear by rename and are never written again. Against damage from
        // outside, readers check every offset, and ask `is_intact` before and after they use the map.
        let map = unsafe { MmapOptions::new().populate().map(&file)? };
        Ok(Self { guard: guard::Guard::new(&map)?, map, file, modified })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Takes the pages out of this process's memory. Those that are read again come back from the
    /// system's cache of the file.
    pub fn release_pages(&self) {
        #[cfg(unix)]
        // SAFETY: the map is a read-only view of a file, so its bytes stay the same.
        let _ = unsafe { self.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }

    /// Whether the file is still as it was when it was mapped.
    pub fn is_intact(&self) -> bool {
        !self.guard.has_faulted()
            && self.file.metadata().is_ok_and(|now| {
                now.len() == self.map.len() as u64 && now.modified().ok() == Some(self.modified)
            })
    }
}

#[cfg(unix)]
mod guard {
    use std::sync::OnceLock;
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicBool, AtomicUsize};
    use std::{io, mem, ptr};

    use libc::{c_int, c_void, siginfo_t};

    /// A signal handler may take no lock, so the maps are listed in a fixed table of atomics.
    static RANGES: [Range; 4096] = [const { Range::free() }; 4096];
    static EARLIER_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

    struct Range {
        /// Zero while the slot is free.
        start: AtomicUsize,
        length: AtomicUsize,
        has_faulted: AtomicBool,
    }

    pub struct Guard(&'static Range);

    impl Guard {
        pub fn new(map: &[u8]) -> io::Result<Self> {
            EARLIER_ACTION.get_or_init(install);
            let start = map.as_ptr() as usize;
            let claim = |it: &&Range| it.start.compare_exchange(0, start, SeqCst, SeqCst).is_ok();
            let range = RANGES.iter().find(claim).ok_or(io::ErrorKind::OutOfMemory)?;
            range.has_faulted.store(false, SeqCst);
            range.length.store(map.len(), SeqCst);
            Ok(Self(range))
        }

        pub fn has_faulted(&self) -> bool {
            self.0.has_faulted.load(SeqCst)
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            self.0.length.store(0, SeqCst);
            self.0.start.store(0, SeqCst);
        }
    }

    impl Range {
        const fn free() -> Self {
            let (start, length) = (AtomicUsize::new(0), AtomicUsize::new(0));
            Self { start, length, has_faulted: AtomicBool::new(false) }
        }
    }

    fn install() -> libc::sigaction {
        // SAFETY: zeros are a valid `sigaction`, and `on_fault` has the form that SA_SIGINFO asks for.
        unsafe {
            let (mut action, mut earlier): (libc::sigaction, _) = (mem::zeroed(), mem::zeroed());
            action.sa_sigaction = on_fault as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &raw const action, &raw mut earlier);
            earlier
        }
    }

    /// The instruction that faulted runs again when this returns.
    extern "C" fn on_fault(_: c_int, info: *mut siginfo_t, _: *mut c_void) {
        // SAFETY: the kernel passes a valid `siginfo_t` to a handler installed with SA_SIGINFO.
        let address = unsafe { (*info).si_addr() } as usize;
        for range in &RANGES {
            let (start, length) = (range.start.load(SeqCst), range.length.load(SeqCst));
            if address.wrapping_sub(start) < length && range.start.load(SeqCst) == start {
                range.has_faulted.store(true, SeqCst);
                let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
                // SAFETY: the range is one of our maps, which the faulting reader keeps alive, and
                // `mmap` is a bare system call.
                let zeros =
                    unsafe { libc::mmap(start as _, length, libc::PROT_READ, flags, -1, 0) };
                if zeros != libc::MAP_FAILED {
                    return;
                }
            }
        }
        // Any other fault goes to the earlier handler when it comes again.
        if let Some(earlier) = EARLIER_ACTION.get() {
            // SAFETY: `earlier` came from `sigaction`, which may be called in a handler.
            unsafe { libc::sigaction(libc::SIGBUS, earlier, ptr::null_mut()) };
        }
    }
}

#[cfg(not(unix))]
mod guard {
    pub struct Guard;

    impl Guard {
        pub fn new(_: &[u8]) -> std::io::Result<Self> {
            Ok(Self)
        }

        pub fn has_faulted(&self) -> bool {
            false
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_truncated_file_reads_as_zeros_and_is_known_to_be_damaged() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), vec![7; 1 << 20]).unwrap();
        let mapping = Mapping::open(file.path()).unwrap();
        assert!(mapping.is_intact());
        file.as_file().set_len(0).unwrap();
        assert_eq!(std::hint::black_box(mapping.bytes())[900_000], 0);

        file.as_file().set_len(1 << 20).unwrap();
        file.as_file().set_modified(mapping.modified).unwrap();
        assert!(!mapping.is_intact());
    }
}
