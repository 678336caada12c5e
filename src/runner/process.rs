//! Runs a command in a process group of its own, and ends that group whatever happens.

use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::log::Log;
use super::reaper::Reaper;
#[cfg(unix)]
use super::strays;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Cancelled,
}

/// How the caller follows and limits a run.
pub struct Supervisor<'a> {
    pub deadline: Instant,
    pub is_cancelled: &'a dyn Fn() -> bool,
    /// Called about once a second with the last line of output.
    pub progress: &'a dyn Fn(&str),
}

/// Ends every running group at once, and lets no new one start. For a server about to exit.
pub fn kill_all() {
    EXITING.store(true, Ordering::SeqCst);
    for child in RUNNING.lock().iter() {
        kill(child.lock().as_mut());
    }
}

/// Runs `command` without input until it exits, and gathers both of its streams in `log`.
pub fn run(mut command: Command, log: &mut Log, supervisor: &Supervisor) -> io::Result<Ending> {
    // One pipe keeps the two streams in the order in which they were written.
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let output = read_in_background(reader)?;
    let group = Group::spawn(command)?;

    let mut reported = Instant::now();
    let ending = loop {
        if !collect(&output, log, POLL) {
            thread::sleep(POLL / 4);
        }
        if let Some(status) = group.exit_status()? {
            break Ending::Exited(status);
        } else if (supervisor.is_cancelled)() {
            break Ending::Cancelled;
        } else if Instant::now() >= supervisor.deadline {
            break Ending::TimedOut;
        } else if reported.elapsed() >= PROGRESS_INTERVAL {
            reported = Instant::now();
            (supervisor.progress)(&log.last_line());
        }
    };

    // An interrupted runner says which test hung and reports those that had finished.
    if ending == Ending::TimedOut && group.interrupt() {
        let interrupted = Instant::now();
        while interrupted.elapsed() < GRACE && group.exit_status()?.is_none() {
            if !collect(&output, log, POLL) {
                thread::sleep(POLL);
            }
        }
    }
    drop(group);
    // Only a process that left the group can still hold the pipe, and it is not waited for.
    let ended = Instant::now();
    while ended.elapsed() < DRAIN && collect(&output, log, POLL) {}
    Ok(ending)
}

const POLL: Duration = Duration::from_millis(20);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
const GRACE: Duration = Duration::from_secs(1);
const DRAIN: Duration = Duration::from_millis(500);

type SharedChild = Arc<Mutex<Box<dyn ChildWrapper>>>;

static RUNNING: Mutex<Vec<SharedChild>> = Mutex::new(Vec::new());
static EXITING: AtomicBool = AtomicBool::new(false);

/// A command and all that it starts. Dropping it, even in a panic, ends them.
struct Group {
    child: SharedChild,
    _reaper: Reaper,
}

impl Group {
    fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        // A session has no terminal, so a password prompt fails instead of waiting.
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);

        let mut running = RUNNING.lock();
        if EXITING.load(Ordering::SeqCst) {
            return Err(io::Error::other("the server is exiting"));
        }
        let mut reaper = Reaper::new();
        let child = command.spawn()?;
        reaper.watch(child.id());
        let child = Arc::new(Mutex::new(child));
        running.push(Arc::clone(&child));
        Ok(Self { child, _reaper: reaper })
    }

    /// The status of the command alone. The wrapper would also wait for what it left behind.
    fn exit_status(&self) -> io::Result<Option<ExitStatus>> {
        self.child.lock().inner_mut().try_wait()
    }

    /// Sends what Ctrl-C would, and says whether it could.
    fn interrupt(&self) -> bool {
        #[cfg(unix)]
        return {
            let child = self.child.lock();
            // Once the command has exited, nothing ties the sessions that it started to it.
            strays::kill(child.id(), strays::Reach::OtherSessions);
            child.signal(libc::SIGINT).is_ok()
        };
        #[cfg(not(unix))]
        false
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        kill(self.child.lock().as_mut());
        RUNNING.lock().retain(|child| !Arc::ptr_eq(child, &self.child));
        if let Err(error) = self.child.lock().inner_mut().wait() {
            tracing::debug!("cannot wait for a test run: {error}");
        }
    }
}

fn kill(child: &mut dyn ChildWrapper) {
    #[cfg(unix)]
    strays::kill(child.id(), strays::Reach::All);
    // This fails when the group is already empty, which is the usual case.
    child.start_kill().ok();
}

fn read_in_background(mut pipe: PipeReader) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = mpsc::sync_channel(16);
    thread::Builder::new().name("test output".into()).spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Ok(read @ 1..) if sender.send(buffer[..read].to_vec()).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    })?;
    Ok(receiver)
}

/// Waits for one piece of output. False once the pipe has closed.
fn collect(output: &Receiver<Vec<u8>>, log: &mut Log, patience: Duration) -> bool {
    match output.recv_timeout(patience) {
        Ok(bytes) => log.push(&bytes),
        Err(RecvTimeoutError::Timeout) => {}
        Err(RecvTimeoutError::Disconnected) => return false,
    }
    true
}
