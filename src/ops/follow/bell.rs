//! Says when files are worth looking at again.
//!
//! A change is always found by comparing listings. On Linux the kernel rings when a folder is
//! written in, so that the looks between can be rare. Where it cannot, they are frequent.

use std::os::fd::OwnedFd;
use std::path::Path;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

const OFTEN: Duration = Duration::from_millis(50);
const SELDOM: Duration = Duration::from_millis(500);

/// `None` where the kernel does not ring.
pub struct Bell(Option<OwnedFd>);

#[cfg(target_os = "linux")]
impl Bell {
    pub fn new() -> Self {
        use rustix::fs::inotify::{CreateFlags, init};
        Self(init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok())
    }

    /// Also rings for the files in `folder`, if it exists.
    pub fn add(&mut self, folder: &Path) {
        use rustix::fs::inotify::{WatchFlags as Flags, add_watch};
        let writes = Flags::CLOSE_WRITE | Flags::MOVE | Flags::CREATE | Flags::DELETE;
        let flags = writes | Flags::MODIFY | Flags::ATTRIB | Flags::ONLYDIR;
        let is_over_quota =
            |fd: &mut OwnedFd| add_watch(fd, folder, flags) == Err(rustix::io::Errno::NOSPC);
        self.0.take_if(is_over_quota);
    }
}

#[cfg(not(target_os = "linux"))]
impl Bell {
    pub fn new() -> Self {
        Self(None)
    }

    pub fn add(&mut self, _folder: &Path) {}
}

impl Bell {
    /// Returns when it is time to look, given what the last look `cost`. Says if the bell rang.
    pub fn wait(&self, cost: Duration) -> bool {
        let Some(fd) = &self.0 else {
            thread::sleep(OFTEN.max(cost * 20));
            return false;
        };
        // A folder that is written in all the time must not keep a core busy.
        thread::sleep(cost * 3);
        let patience = Timespec::try_from(SELDOM.max(cost * 500)).ok();
        _ = poll(&mut [PollFd::new(fd, PollFlags::IN)], patience.as_ref());
        self.has_rung()
    }

    pub fn has_rung(&self) -> bool {
        let rings = |fd| rustix::io::read(fd, &mut [0; 16 << 10]).is_ok();
        self.0.as_ref().is_some_and(rings)
    }

    /// For a file system that has been seen not to ring, such as a network's or Windows' in WSL.
    pub fn distrust(&mut self) {
        self.0 = None;
    }
}
