//! The sequence of inputs to try: small ones first.

use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};

use crate::build::Program;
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
    Generator(Box<Program>, Vec<String>),
}

impl<'a> InputStream<'a> {
    pub fn described(description: &'a Description, seed: u64) -> Self {
        Self::new(Maker::Description(description), seed)
    }

    /// The generator gets `arguments` and then a number, which differs for each input.
    pub fn generated(generator: Program, arguments: Vec<String>, seed: u64) -> Self {
        Self::new(Maker::Generator(generator.into(), arguments), seed)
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
            Maker::Generator(generator, arguments) => {
                let seed = self.seed.wrapping_add(number).to_string();
                generate(runner, problem, generator, arguments, &seed)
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

fn generate(
    runner: &mut Runner,
    problem: &Problem,
    generator: &Program,
    arguments: &[String],
    seed: &str,
) -> Result<String> {
    let mut launch = generator.launch(GENERATOR_LIMITS);
    launch.argv.extend(
        arguments
            .iter()
            .map(String::as_str)
            .chain([seed])
            .map(Into::into),
    );
    let mut capture = runner
        .sandbox
        .start(&launch, File::open("/dev/null")?.as_fd(), None)?;
    let mut output = Vec::new();
    let read = capture.read_to_end(&mut output);
    let run = capture.finish()?;
    read?;
    ensure!(
        run.execution.succeeded(),
        "{}\n{}",
        run.execution
            .stopped
            .map_or(run.execution.exit.to_string(), |stop| stop
                .describe(&GENERATOR_LIMITS)),
        text::clipped(generator.localise(&run.stderr).trim_end(), 2000)
    );
    let input = problem.as_fed(&Data::from(&output[..]))?;
    problem.validate(&input)?;
    String::from_utf8(input.read(Cleaning::LineEnds)?).context("its output is not UTF-8")
}
