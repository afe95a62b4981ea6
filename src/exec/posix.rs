//! Plain POSIX, for macOS and the BSDs: the names of `linux/`, without its mechanisms.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use rustix::net::RecvFlags;
use rustix::process::{Pid, WaitOptions, waitpid};

use super::helper::Process;
use super::idle::Activity;
use super::{Access, Containment};

pub const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();
pub const UTF8_LOCALE: &str = "en_US.UTF-8";

/// A file with no name.
pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn cores() -> Vec<usize> {
    Vec::new()
}

pub fn split_code_mappings() {}

pub fn drop_code_pages() {}

pub fn enlarge_pipe(_: BorrowedFd<'_>) {}

pub fn close_inherited_on_exec() {
    for fd in 3..256 {
        // SAFETY: this only sets a flag, and fails harmlessly where nothing is open.
        unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

/// No mechanism is in force here, so the stubs below are never called.
pub fn confine(_: Containment, _: Option<Pid>) -> Containment {
    Containment::default()
}

pub fn in_namespaces(_: &Path, _: impl FnOnce() -> bool) -> bool {
    false
}

pub fn mounted_scratch_used() -> Option<u64> {
    None
}

pub fn descendants() -> Vec<Process> {
    Vec::new()
}

pub fn activity(_: Pid) -> Activity {
    Activity::Asleep
}

pub fn resident_together(_: &[Process]) -> u64 {
    0
}

pub fn stack_size(_: Pid) -> u64 {
    0
}

pub enum FileRules {}

impl FileRules {
    pub fn new(_: &Access, _: &Path) -> anyhow::Result<Self> {
        anyhow::bail!("Landlock needs Linux")
    }

    pub fn enforce(&self) -> Result<(), Errno> {
        match *self {}
    }
}

/// Starts children with `fork`, which is cheap from a process as small as the helper.
#[derive(Default)]
pub struct Spawner(());

impl Spawner {
    /// Runs `exec` in a new process. It returns only to say why it could not execute a program.
    ///
    /// # Safety
    ///
    /// The process has one thread, and `exec` neither allocates nor unwinds.
    pub unsafe fn spawn(&mut self, exec: &mut dyn FnMut() -> Errno) -> io::Result<Pid> {
        // Closed by a successful `exec`; otherwise it carries the reason.
        let (mut reader, writer) = io::pipe()?;
        // SAFETY: there is no other thread whose locks the child could inherit.
        let pid = unsafe { libc::fork() };
        if pid == 0 {
            _ = rustix::io::write(&writer, &exec().raw_os_error().to_ne_bytes());
            // SAFETY: leaves without running the helper's destructors.
            unsafe { libc::_exit(127) }
        }
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        drop(writer);
        let mut errno = [0; 4];
        if reader.read_exact(&mut errno).is_err() {
            return Ok(pid);
        }
        waitpid(Some(pid), WaitOptions::empty())?;
        Err(io::Error::from_raw_os_error(i32::from_ne_bytes(errno)))
    }
}
