//! The judge's handle on a helper process.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use rustix::event::PollFd;

use super::fd_pool::FdPool;
use super::wire::{Channel, Handshake, Reply, Request};
use super::{Containment, Execution, HELPER_ARGUMENT, Launch, Scratch, platform};
use crate::cancel::Cancel;

/// Runs programs one at a time, each contained and with an empty scratch folder.
/// The helper process starts on first use.
pub struct Sandbox {
    helper: Option<Helper>,
    /// Started by `warm_up`; its handshake has not been read yet.
    starting: Option<Keeper>,
    pub(super) fds: FdPool,
    cancel: Cancel,
}

/// The re-executed process, which ends when its socket is shut.
struct Keeper {
    process: Child,
    channel: Channel,
}

struct Helper {
    keeper: Keeper,
    containment: Containment,
    scratch: Scratch,
    last: Option<Launch>,
    state: HelperState,
}

#[derive(PartialEq)]
enum HelperState {
    Clean,
    LeftFiles,
    /// Its last run is still going, or could not start.
    Busy,
}

impl Sandbox {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            helper: None,
            starting: None,
            fds: FdPool::default(),
            cancel: cancel.clone(),
        }
    }

    /// Lets the helper set itself up while the caller does something else.
    pub fn warm_up(&mut self) {
        // A failure will come again, and be reported, on first use.
        self.starting = Keeper::start().ok();
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    pub fn containment(&mut self) -> Result<Containment> {
        Ok(self.ready()?.containment)
    }

    /// An empty file with no name, for the next run's stdin.
    pub fn next_stdin(&mut self) -> io::Result<File> {
        self.fds.file()
    }

    /// Closes a run's stdin later, while the next program runs.
    pub fn retire(&mut self, stdin: File) {
        self.fds.close_later([stdin.into()]);
    }

    /// The scratch folder of the next run, to put files in.
    pub fn next_scratch(&mut self) -> Result<&Scratch> {
        Ok(&self.ready()?.scratch)
    }

    /// The scratch folder as the last run left it.
    pub fn last_scratch(&self) -> Option<&Scratch> {
        self.helper.as_ref().map(|helper| &helper.scratch)
    }

    /// Starts a program on the given stdin, stdout and stderr.
    pub(super) fn spawn(&mut self, launch: &Launch, stdio: [BorrowedFd; 3]) -> Result<Running<'_>> {
        self.cancel.check()?;
        self.ready()?;
        let helper = self.helper.as_mut().expect("just made ready");
        let changed = (helper.last.as_ref() != Some(launch)).then(|| {
            helper.last = Some(launch.clone());
            Box::new(launch.clone())
        });
        helper.state = HelperState::Busy;
        let request = Request::Run(changed);
        helper.keeper.channel.send(&request, &stdio).context(LOST)?;
        self.fds.refill();
        Ok(Running {
            helper,
            fds: &mut self.fds,
            cancel: &self.cancel,
            reaped: false,
        })
    }

    fn ready(&mut self) -> Result<&mut Helper> {
        let reusable = self.helper.take().and_then(|mut helper| {
            // If the scratch folder cannot be emptied, a new helper brings a new one.
            if helper.state == HelperState::LeftFiles && helper.scratch.wipe().is_ok() {
                helper.state = HelperState::Clean;
            }
            (helper.state == HelperState::Clean).then_some(helper)
        });
        Ok(self.helper.insert(match reusable {
            Some(helper) => helper,
            None => Helper::connect(self.starting.take().map_or_else(Keeper::start, Ok)?)?,
        }))
    }
}

const LOST: &str = "lost the helper process that runs programs";

impl Keeper {
    fn start() -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(platform::own_executable()?)
            .arg0("arbiter")
            .arg(HELPER_ARGUMENT)
            .arg(serde_json::to_string(&Containment::wanted()?)?)
            .arg(std::env::temp_dir())
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start the helper process that runs programs")?;
        Ok(Self {
            process,
            channel: Channel(ours),
        })
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        _ = self.channel.0.shutdown(Shutdown::Both);
        _ = self.process.wait();
    }
}

impl Helper {
    fn connect(keeper: Keeper) -> Result<Self> {
        let (handshake, mut fds) = keeper
            .channel
            .receive::<Result<Handshake, String>>()
            .context(LOST)?;
        let Handshake {
            containment,
            scratch,
        } = handshake.map_err(|why| anyhow!(why))?;
        Ok(Self {
            keeper,
            containment,
            scratch: Scratch::new(fds.pop().context(LOST)?, scratch, containment.namespaces),
            last: None,
            state: HelperState::Clean,
        })
    }
}

/// A program that has been started. Its descriptor becomes readable when it has ended.
pub(super) struct Running<'a> {
    helper: &'a mut Helper,
    pub fds: &'a mut FdPool,
    cancel: &'a Cancel,
    reaped: bool,
}

impl Running<'_> {
    pub fn kill(&self) -> Result<()> {
        let channel = &self.helper.keeper.channel;
        channel.send(&Request::Kill, &[]).context(LOST)
    }

    /// Blocks until one of `fds` is ready, or the work is cancelled.
    pub fn wait_for(&self, fds: &mut [PollFd<'_>]) -> Result<()> {
        self.cancel.wait_for(fds)
    }

    /// Takes the helper's report.
    pub fn reap(&mut self) -> Result<Execution> {
        self.reaped = true;
        match self.helper.keeper.channel.receive().context(LOST)?.0 {
            Reply::Ended {
                execution,
                left_files,
            } => {
                self.helper.state = if left_files {
                    HelperState::LeftFiles
                } else {
                    HelperState::Clean
                };
                Ok(execution)
            }
            Reply::CannotExecute { errno } => {
                let launch = self.helper.last.as_ref().expect("set by spawn");
                let error = io::Error::from_raw_os_error(errno);
                let advice = match error.kind() {
                    ErrorKind::PermissionDenied => {
                        ". If its folder forbids execution (noexec), \
                         set ARBITER_CACHE_DIR to one that allows it"
                    }
                    _ => "",
                };
                let program = Path::new(&launch.argv[0]).display();
                bail!("cannot execute {program}: {error}{advice}")
            }
            Reply::Failed(why) => bail!("cannot run a program under limits: {why}"),
        }
    }
}

impl AsFd for Running<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.helper.keeper.channel.as_fd()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if !self.reaped {
            _ = self.kill();
            _ = self.reap();
        }
    }
}
