//! The sequence of inputs to try: small ones first.

use std::borrow::Cow;
use std::io::Read;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, bail};

use super::search::TINY_INPUT;
use crate::build::Program;
use crate::exec::{Launch, Stdin};
use crate::input::{Description, Size};
use crate::judge::{Runner, shows_crashed_thread};
use crate::results::Doubt;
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
/// Large enough for an answer to pass a modulus, and small enough for a cubic program.
const MEDIUM: u64 = 100;
/// A reference that is too slow for sizes up to this is broken, not merely slow.
const TINY: u64 = 4;

/// A generator that prints nothing for this many seeds never will.
const EMPTY_SEEDS: u64 = 10;

pub struct Inputs<'a> {
    source: InputSource<'a>,
    /// For the largest inputs beside a generator's, which are small.
    bounds: Option<&'a Description>,
    pub seed: u64,
    /// The largest size to make. Until it is lowered, edge cases and the largest inputs come too.
    ceiling: AtomicU64,
    has_small_values: AtomicBool,
}

pub enum InputSource<'a> {
    Description(Cow<'a, Description>),
    Generator(Box<Generator>),
}

pub struct Input {
    pub number: u64,
    pub text: String,
    /// `None` for a generator's.
    size: Option<Size>,
}

impl Input {
    pub fn is_large(&self) -> bool {
        matches!(self.size, Some(Size::Edge | Size::Largest))
    }

    /// It is short, and has a number of at least three digits.
    fn has_large_values(&self) -> bool {
        let mut numbers = self.text.split(|it: char| !it.is_ascii_digit());
        self.text.len() <= TINY_INPUT && numbers.any(|it| it.len() > 2)
    }
}

impl<'a> Inputs<'a> {
    pub fn new(source: InputSource<'a>, seed: u64) -> Self {
        Self {
            source,
            bounds: None,
            seed,
            ceiling: AtomicU64::new(u64::MAX),
            has_small_values: AtomicBool::new(false),
        }
    }

    pub fn description(&self) -> Option<&Description> {
        match &self.source {
            InputSource::Description(description) => Some(description),
            InputSource::Generator(_) => None,
        }
    }

    pub fn with_bounds(self, bounds: Option<&'a Description>) -> Self {
        Self { bounds, ..self }
    }

    /// What makes the largest inputs.
    pub fn bounds(&self) -> Option<&Description> {
        self.description().or(self.bounds)
    }

    /// Its name.
    pub fn generator(&self) -> Option<&str> {
        match &self.source {
            InputSource::Description(_) => None,
            InputSource::Generator(generator) => Some(&generator.name),
        }
    }

    /// The generator's.
    pub fn program(&self) -> Option<&Program> {
        match &self.source {
            InputSource::Description(_) => None,
            InputSource::Generator(generator) => Some(&generator.program),
        }
    }

    /// Asked before the search, in which an empty input could make a right solution crash.
    pub fn doubt_if_empty(&self, runner: &mut Runner) -> Result<Option<Doubt>> {
        let InputSource::Generator(generator) = &self.source else {
            return Ok(None);
        };
        for number in 0..EMPTY_SEEDS {
            let output = generator.run_fresh(runner, self.seed.wrapping_add(number))?;
            if !output.trim_ascii().is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(Doubt::EmptyInputs {
            generator: generator.name.clone(),
        }))
    }

    pub fn make(&self, runner: &mut Runner, problem: &Problem, number: u64) -> Result<Input> {
        let (text, size) = match &self.source {
            InputSource::Description(description) => {
                let first = fastrand::Rng::with_seed(self.seed).u64(..);
                let size = self.size(number);
                let text = description.generate(first.wrapping_add(number), size)?;
                (text, Some(size))
            }
            InputSource::Generator(generator) => {
                let seed = self.seed.wrapping_add(number);
                (generator.generate(runner, problem, seed)?, None)
            }
        };
        Ok(Input { number, text, size })
    }

    fn size(&self, number: u64) -> Size {
        let ceiling = self.ceiling.load(Relaxed);
        let step = number % ROUND;
        // A slow program gets through only a few hundred inputs, so some of them grow sooner.
        let size = match step > 50 && step % 5 == 2 {
            true => scale(step).max(scale(3 * step).min(MEDIUM)),
            false => scale(step),
        };
        match step {
            _ if number == 0 => Size::Smallest,
            _ if self.has_small_values.load(Relaxed) => Size::SmallValues(size.min(ceiling)),
            _ if ceiling == u64::MAX && step == ROUND - 1 => Size::Largest,
            _ if ceiling == u64::MAX && step > 50 && step.is_multiple_of(5) => Size::Edge,
            _ => Size::UpTo(size.min(ceiling)),
        }
    }

    /// Leaves the largest inputs, and those at the edges of the bounds, out from now on.
    pub fn keep_small(&self) {
        self.ceiling.fetch_min(scale(ROUND), Relaxed);
    }

    /// Keeps later inputs smaller than this one. Returns false if they cannot be.
    pub fn stay_below(&self, input: &Input) -> bool {
        match input.size {
            None | Some(Size::Smallest) => false,
            // So short an input can be slow only for its values.
            Some(Size::UpTo(_) | Size::Edge | Size::Largest) if input.has_large_values() => {
                self.has_small_values.store(true, Relaxed);
                true
            }
            Some(Size::Edge | Size::Largest) => {
                self.keep_small();
                true
            }
            Some(Size::UpTo(size) | Size::SmallValues(size)) => {
                self.ceiling.fetch_min((size * 2 / 3).max(TINY), Relaxed);
                input.number >= ROUND || size > TINY
            }
        }
    }
}

/// From 2, slowly at first, to about a thousand at the end of a round.
fn scale(step: u64) -> u64 {
    2 + step / 15 + (step / 90).pow(4)
}

pub struct Generator {
    name: String,
    program: Program,
    /// All but the seed.
    launch: Launch,
}

impl Generator {
    /// It gets `arguments` and then a number, which differs for each input.
    pub fn new(name: String, program: Program, arguments: Vec<String>) -> Self {
        let mut launch = program.launch(GENERATOR_LIMITS);
        launch.argv.extend(arguments.into_iter().map(Into::into));
        Self {
            name,
            program,
            launch,
        }
    }

    fn generate(&self, runner: &mut Runner, problem: &Problem, seed: u64) -> Result<String> {
        let warm = runner.generate_warm(&self.program, &self.launch, &seed.to_string());
        match warm.map(|output| as_input(problem, &output)) {
            Some(Ok(input)) => Ok(input),
            _ => as_input(problem, &self.run_fresh(runner, seed)?)
                .with_context(|| format!("the generator fails on seed {seed}")),
        }
    }

    fn run_fresh(&self, runner: &mut Runner, seed: u64) -> Result<Vec<u8>> {
        let (sandbox, seed) = (&mut runner.sandbox, seed.to_string());
        let stdin = sandbox.next_stdin()?;
        let mut capture =
            sandbox.start_with(&self.launch, Some(&seed), Stdin::File(&stdin), None)?;
        let mut output = Vec::new();
        let read = capture.read_to_end(&mut output);
        let run = capture.finish()?;
        sandbox.retire(stdin);
        read?;
        let fault = match run.execution.stopped {
            Some(stop) => stop.describe(&GENERATOR_LIMITS),
            None if !run.execution.succeeded() => run.execution.exit.to_string(),
            None if shows_crashed_thread(&run.stderr) => "a thread crashed".to_owned(),
            None => return Ok(output),
        };
        bail!(
            "the generator fails on seed {seed}: {fault}\n{}",
            text::clipped(self.program.localise(&run.stderr).trim_end(), 2000)
        )
    }
}

fn as_input(problem: &Problem, output: &[u8]) -> Result<String> {
    let input = problem.as_fed(&Data::from(output))?;
    problem.validate(&input)?;
    String::from_utf8(input.read(Cleaning::LineEnds)?).context("its output is not UTF-8")
}
