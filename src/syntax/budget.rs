//! The processor time that one text may take. Error recovery and some scanners are quadratic, so
//! counting the parser's steps does not bound them.

use std::time::{Duration, Instant};

/// Several times what ordinary source takes, so that only hostile text gives results that depend
/// on the machine.
const SECONDS_PER_MIB: f64 = 4.0;
const LEAST_SECONDS: f64 = 2.0;
const MOST_SECONDS: f64 = 10.0;

pub(super) struct Budget {
    allowed: Duration,
    started: Instant,
    thread_time: Option<Duration>,
}

impl Budget {
    pub fn for_text(text: &str) -> Self {
        let seconds = SECONDS_PER_MIB * text.len() as f64 / f64::from(1 << 20);
        Self {
            allowed: Duration::from_secs_f64(seconds.clamp(LEAST_SECONDS, MOST_SECONDS)),
            started: Instant::now(),
            thread_time: thread_time(),
        }
    }

    /// Whether a parse should read no more text, and finish with what it has.
    pub fn is_spent(&self) -> bool {
        self.has_used(self.allowed)
    }

    /// Whether a parse or a query must stop at once, although its work is then lost.
    pub fn is_overdrawn(&self) -> bool {
        self.has_used(self.allowed + Duration::from_secs(1))
    }

    /// Waiting for a core does not count, or a busy machine would cut ordinary files short.
    fn has_used(&self, time: Duration) -> bool {
        self.started.elapsed() > time
            && (thread_time().zip(self.thread_time))
                .is_none_or(|(now, then)| now.saturating_sub(then) > time)
    }
}

#[cfg(unix)]
fn thread_time() -> Option<Duration> {
    let mut time = std::mem::MaybeUninit::uninit();
    // SAFETY: the pointer is valid, and the call fills it in whenever it returns zero.
    let time: libc::timespec = unsafe {
        (libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, time.as_mut_ptr()) == 0)
            .then(|| time.assume_init())?
    };
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(windows)]
fn thread_time() -> Option<Duration> {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};

    let mut times = [FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 }; 4];
    let [created, exited, kernel, user] = &mut times;
    // SAFETY: the handle stands for this thread and needs no closing, and all four pointers are valid.
    let is_known =
        unsafe { GetThreadTimes(GetCurrentThread(), created, exited, kernel, user) } != 0;
    let ticks =
        |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    is_known.then(|| Duration::from_nanos(100 * (ticks(kernel) + ticks(user))))
}
