//! Runs a program many times without starting it each time: it is started once, contained, and
//! forks for each run.
//!
//! This is only ever a short cut to an uneventful run. Whatever else happens gives `None`, and the
//! caller then uses a fresh process, so no failure and no timing comes from here.

mod server;

use std::time::{Duration, Instant};

pub use server::LINKED_SERVER;

use self::server::{Kind, Server};
use super::{Launch, platform};
use crate::cancel::Cancel;

/// A request must fit in a pipe, so that writing it cannot block.
const LARGEST_INPUT: usize = 16_000;
/// A server is replaced after this much work. That changes its addresses, and Python's seed for
/// hashing strings.
const LIFETIME: Duration = Duration::from_secs(2);

/// The warm programs of one worker.
pub struct ForkServers {
    /// `None` for a program that cannot be run in this way.
    programs: Vec<(Launch, Option<Warm>)>,
    core: Option<usize>,
    cancel: Cancel,
}

struct Warm {
    kind: Kind,
    core: Option<usize>,
    /// With how long it has worked.
    server: Option<(Server, Duration)>,
    /// The time that may yet be lost on runs that must be repeated. It grows with each that is not.
    credit: Duration,
    /// The output of the last run that had an argument.
    generated: Vec<u8>,
}

impl ForkServers {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            programs: Vec::new(),
            core: None,
            cancel: cancel.clone(),
        }
    }

    /// Where each core has a worker, its servers stay on it. Left to the scheduler, the short runs
    /// of two workers often queue on one core while another idles.
    pub fn share_cores<'a>(workers: impl ExactSizeIterator<Item = &'a mut Self>) {
        let cores = platform::cores();
        if cores.len() == workers.len() {
            for (worker, core) in workers.zip(cores) {
                worker.core = Some(core);
            }
        }
    }

    pub fn can_run(&mut self, launch: &Launch) -> bool {
        self.find(launch).is_some()
    }

    /// The output of `launch`, if it can run warm, and ended well and far within its limits.
    pub fn run(&mut self, launch: &Launch, input: &[u8]) -> Option<Vec<u8>> {
        let cancel = self.cancel.clone();
        let warm = self.find(launch).filter(|_| input.len() <= LARGEST_INPUT)?;
        warm.run(launch, None, input, &cancel)
    }

    /// Like [`Self::run`] with no input, and with `seed` after the launch's own arguments.
    pub fn generate(&mut self, launch: &Launch, seed: &str) -> Option<Vec<u8>> {
        let cancel = self.cancel.clone();
        let warm = self.find(launch)?;
        let output = warm.run(launch, Some(seed), b"", &cancel)?;
        // Some generators take their seed from an address, which differs only in a fresh process.
        let last = std::mem::replace(&mut warm.generated, output.clone());
        (output != last).then_some(output)
    }

    fn find(&mut self, launch: &Launch) -> Option<&mut Warm> {
        let known = self.programs.iter().position(|(it, _)| it == launch);
        let index = known.unwrap_or_else(|| {
            (self.programs).push((
                launch.clone(),
                Kind::of(launch).map(|kind| Warm::new(kind, self.core)),
            ));
            self.programs.len() - 1
        });
        (self.programs[index].1.as_mut()).filter(|it| !it.credit.is_zero())
    }
}

impl Warm {
    fn new(kind: Kind, core: Option<usize>) -> Self {
        Self {
            kind,
            core,
            server: None,
            credit: Duration::from_secs(1),
            generated: Vec::new(),
        }
    }

    fn run(
        &mut self,
        launch: &Launch,
        argument: Option<&str>,
        input: &[u8],
        cancel: &Cancel,
    ) -> Option<Vec<u8>> {
        let began = Instant::now();
        // The server has one run's limits for all of its runs together.
        let lifetime = LIFETIME.min(launch.limits.time.0 / 2);
        let start = || Server::start(launch, self.kind, argument.is_some(), cancel);
        let server = (self.server.take().filter(|(_, worked)| *worked < lifetime))
            .or_else(|| Some((start().ok()?, Duration::ZERO)));
        let output = server.and_then(|(mut server, worked)| {
            let argument = argument.unwrap_or_default();
            let output = server.ask(self.core, argument, input).ok()?;
            self.server = Some((server, worked + began.elapsed()));
            output
        });
        self.credit = match output {
            Some(_) => self.credit + self.kind.saving(),
            None => self.credit.saturating_sub(began.elapsed()),
        };
        output
    }
}
