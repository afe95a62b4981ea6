//! The sequence of inputs to try: small ones first.

use std::io::Read;
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};

use crate::build::Program;
use crate::exec::Launch;
use crate::input::{Description, Size};
use crate::judge::Runner;
use crate::text;
use crate::units::{Bytes, Limits, Time};
use crate::workspace::{Cleaning, Data, Problem};

const GENERATOR_LIMITS: Limits = Limits {
    time: Time::seconds(10),
    memory: Bytes::mib(2048),
    output: Bytes::mib(256),
};

/// Sizes grow for this many inputs and then start again, since most bugs show on small ones.
const ROUND: u64 = 500;
/// A reference that is too slow for sizes up to this is broken, not merely slow.
const TINY: u64 = 4;

pub struct InputStream<'a> {
    source: Maker<'a>,
    seed: u64,
    /// The most that the reference has not shown itself too slow for.
    ceiling: AtomicU64,
}

enum Maker<'a> {
    Description(&'a Description),
    Generator(Box<Generator>),
}

impl<'a> InputStream<'a> {
    pub fn described(description: &'a Description, seed: u64) -> Self {
        Self::new(Maker::Description(description), seed)
    }

    /// The generator gets `arguments` and then a number, which differs for each input.
    pub fn generated(program: Program, arguments: Vec<String>, seed: u64) -> Self {
        let mut launch = program.launch(GENERATOR_LIMITS);
        launch.argv.extend(arguments.into_iter().map(Into::into));
        Self::new(Maker::Generator(Generator { program, launch }.into()), seed)
    }

    fn new(source: Maker<'a>, seed: u64) -> Self {
        Self {
            source,
            seed,
            ceiling: AtomicU64::new(u64::MAX),
        }
    }

    pub(super) fn make(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        number: u64,
    ) -> Result<String> {
        match &self.source {
            Maker::Description(description) => {
                let seed = fastrand::Rng::with_seed(self.seed)
                    .u64(..)
                    .wrapping_add(number);
                Ok(description.generate(seed, self.size(number))?)
            }
            Maker::Generator(generator) => {
                let seed = self.seed.wrapping_add(number).to_string();
                generator
                    .generate(runner, problem, &seed)
                    .with_context(|| format!("the generator fails on seed {seed}"))
            }
        }
    }

    fn size(&self, number: u64) -> Size {
        let ceiling = self.ceiling.load(Relaxed);
        match number % ROUND {
            _ if number == 0 => Size::Smallest,
            step if ceiling == u64::MAX && step == ROUND - 1 => Size::Largest,
            step if ceiling == u64::MAX && step > 50 && step % 5 == 0 => Size::Edge,
            step => Size::UpTo(scale(step).min(ceiling)),
        }
    }

    /// Leaves the largest inputs, and those at the edges of the bounds, out from now on.
    pub(super) fn keep_small(&self) {
        self.ceiling.fetch_min(scale(ROUND), Relaxed);
    }

    /// Keeps later inputs smaller than this one, if it was large enough to excuse a slow reference.
    pub(super) fn back_off(&self, number: u64) -> bool {
        let scale = scale(number % ROUND).min(self.ceiling.load(Relaxed));
        self.ceiling.fetch_min((scale * 2 / 3).max(TINY), Relaxed);
        matches!(self.source, Maker::Description(_)) && (number >= ROUND || scale > TINY)
    }
}

/// From 2, slowly at first, to about a thousand at the end of a round.
fn scale(step: u64) -> u64 {
    2 + step / 15 + (step / 90).pow(4)
}

struct Generator {
    program: Program,
    /// All but the seed.
    launch: Launch,
}

impl Generator {
    fn generate(&self, runner: &mut Runner, problem: &Problem, seed: &str) -> Result<String> {
        let warm = runner.warm.generate(&self.launch, seed);
        match warm.map(|output| as_input(problem, &output)) {
            Some(Ok(input)) => Ok(input),
            _ => as_input(problem, &self.run_fresh(runner, seed)?),
        }
    }

    fn run_fresh(&self, runner: &mut Runner, seed: &str) -> Result<Vec<u8>> {
        let stdin = runner.sandbox.next_stdin()?;
        let mut capture =
            (runner.sandbox).start_with(&self.launch, Some(seed), stdin.as_fd(), None)?;
        let mut output = Vec::new();
        let read = capture.read_to_end(&mut output);
        let run = capture.finish()?;
        runner.sandbox.retire(stdin);
        read?;
        ensure!(
            run.execution.succeeded(),
            "{}\n{}",
            run.execution
                .stopped
                .map_or(run.execution.exit.to_string(), |stop| stop
                    .describe(&GENERATOR_LIMITS)),
            text::clipped(self.program.localise(&run.stderr).trim_end(), 2000)
        );
        Ok(output)
    }
}

fn as_input(problem: &Problem, output: &[u8]) -> Result<String> {
    let input = problem.as_fed(&Data::from(output))?;
    problem.validate(&input)?;
    String::from_utf8(input.read(Cleaning::LineEnds)?).context("its output is not UTF-8")
}
