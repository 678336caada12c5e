//! Ends a run if the server is killed, when none of the server's own code gets to run.

#[cfg(unix)]
pub use unix::Reaper;
#[cfg(windows)]
pub use windows::Reaper;

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// Reads a group's number, and kills that group when its input ends, as it does when the server dies.
    const SCRIPT: &str = r#"read -r group || exit; read -r _; kill -s KILL -- "-$group""#;

    /// A small shell beside the run. Where there is no shell, the run goes without.
    pub struct Reaper(Option<Child>);

    impl Reaper {
        pub fn new() -> Self {
            let mut shell = Command::new("/bin/sh");
            // A group of its own keeps it alive when a client kills the server's whole group.
            shell.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(0);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            Self(shell.spawn().ok())
        }

        pub fn watch(&mut self, group: u32) {
            if let Some(input) = self.0.as_mut().and_then(|shell| shell.stdin.as_mut()) {
                input.write_all(format!("{group}\n").as_bytes()).ok();
            }
        }
    }

    impl Drop for Reaper {
        fn drop(&mut self) {
            // It must be gone before its input closes, since the group's number may be reused.
            if let Some(shell) = &mut self.0 {
                shell.kill().and_then(|()| shell.wait()).ok();
            }
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::ptr::null;
    use std::sync::Once;

    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
        SetInformationJobObject,
    };
    use windows_sys::Win32::System::Threading::GetCurrentProcess;

    /// The server joins a job that ends with it, and all that it starts inherits that job.
    pub struct Reaper;

    impl Reaper {
        pub fn new() -> Self {
            static JOINED: Once = Once::new();
            JOINED.call_once(|| {
                let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
                limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
                let (class, size) =
                    (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
                // SAFETY: `limits` is of the class and size given and outlives the call. A null
                // handle only makes the calls fail. The system closes the handle when we exit.
                unsafe {
                    let job = CreateJobObjectW(null(), null());
                    if SetInformationJobObject(job, class, (&raw const limits).cast(), size) != 0 {
                        AssignProcessToJobObject(job, GetCurrentProcess());
                    }
                }
            });
            Self
        }

        pub fn watch(&mut self, _process: u32) {}
    }
}
