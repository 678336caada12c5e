//! How work is run: stopping it, reporting on it and spreading it over cores.

mod control;
pub mod parallel;
pub mod signals;

pub use control::{Control, Progress};

/// Puts the calling thread behind those that answer calls. It cannot be undone.
pub fn lower_priority() {
    // Only Linux gives each thread a niceness of its own.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), 12);
    #[cfg(target_os = "macos")]
    // SAFETY: the call takes plain values and changes only the calling thread's scheduling.
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0);
    }
}

/// glibc would make eight heaps for each core as calls come in on new threads. Each keeps its own
/// free pages and 64 MB of address space.
pub fn limit_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` is thread-safe, and takes plain values.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, parallel::cores().clamp(2, 64) as i32 + 1);
    }
}

/// Hands freed memory back to the system, which glibc does not do unasked.
pub fn release_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` is thread-safe and touches only free pages.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Some clients start a server on Windows without the variables by which programs are found there.
pub fn complete_environment() {
    #[cfg(windows)]
    {
        let has_programs = |list: String| list.to_ascii_uppercase().contains(".EXE");
        let system = std::env::var("SystemRoot").unwrap_or_else(|_| r"C:\Windows".into());
        // SAFETY: on Windows, the system guards the environment with a lock.
        unsafe {
            if !std::env::var("PATHEXT").is_ok_and(has_programs) {
                std::env::set_var("PATHEXT", ".COM;.EXE;.BAT;.CMD");
            }
            if std::env::var_os("COMSPEC").is_none() {
                std::env::set_var("COMSPEC", format!(r"{system}\System32\cmd.exe"));
            }
        }
    }
}
