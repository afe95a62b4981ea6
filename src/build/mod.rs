//! Turns sources into runnable programs. One path serves solutions, checkers and generators.
//!
//! A build sees a copy of exactly the files that its cache key was made from, so a cached program
//! cannot be stale: what the key overlooked, the compiler could not have read.

mod cache;
mod header;
mod inputs;
mod manifest;
mod names;
mod probe;
mod program;
mod recipe;
mod stage;
mod toolchain;

use std::fs::File;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};

pub use cache::Cache;
pub use header::{PRECOMPILE_ARGUMENT, run_precompile};
pub use manifest::{PathDependency, path_dependencies};
pub use program::Program;
pub use toolchain::{Missing, Toolchains, on_path};

use self::recipe::Recipe;
use self::stage::Stage;
use crate::driver::Signature;
use crate::exec::{Launch, Sandbox};
use crate::language::Source;
use crate::path::UserPath;
use crate::units::Bytes;

/// With less free space than this, a failed build says nothing about the source.
const ROOM_TO_BUILD: Bytes = Bytes::mib(16);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// As on a real judge.
    #[default]
    Normal,
    /// With sanitizers, checks and line numbers.
    Debug,
}

/// What to build.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    /// Wraps the source in a LeetCode-style driver.
    pub signature: Option<&'a Signature>,
    pub profile: Profile,
    /// Test data, which neither the compiler nor the program may read.
    pub hidden: &'a [UserPath],
}

/// Why there is no program. These are outcomes, not failures of the judge.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BuildFailure {
    /// The compiler's message.
    #[error("{0}")]
    Rejected(String),
    #[error("{0}")]
    Unsupported(Missing),
}

impl BuildFailure {
    /// Says which program this is about.
    pub fn naming(self, program: &UserPath) -> Self {
        match self {
            Self::Rejected(message) => {
                Self::Rejected(format!("{program} does not compile:\n{message}"))
            }
            Self::Unsupported(why) => {
                Self::Unsupported(Missing(format!("cannot run {program}: {why}")))
            }
        }
    }
}

pub type Built = Result<Program, BuildFailure>;

pub struct Builder {
    cache: Cache,
    toolchains: Toolchains,
    wanted_headers: Mutex<Vec<header::Job>>,
    grew: AtomicBool,
}

impl Builder {
    pub fn new(cache: Cache, base: &Path) -> Self {
        Self {
            toolchains: Toolchains::new(cache.clone(), base),
            cache,
            wanted_headers: Mutex::default(),
            grew: AtomicBool::new(false),
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn toolchains(&self) -> &Toolchains {
        &self.toolchains
    }

    /// A file in the cache for a small fact about `subject`.
    pub fn note(&self, subject: &impl std::hash::Hash) -> PathBuf {
        self.cache.note(cache::Key::of(subject))
    }

    pub fn build(&self, sandbox: &mut Sandbox, request: BuildRequest<'_>) -> Result<Built> {
        let language = &request.source.language;
        let tools = match self.toolchains.of(language) {
            Ok(tools) => tools,
            Err(missing) => return Ok(Err(BuildFailure::Unsupported(missing))),
        };
        let recipe = Recipe::new(language, tools, &request, &self.cache);
        let stage = match Stage::collect(&request, &recipe)? {
            Ok(stage) => stage,
            Err(failure) => return Ok(Err(failure)),
        };
        let cancel = sandbox.cancel().clone();
        let entry = self
            .cache
            .get_or_make(recipe.key(&stage), &cancel, |folder| {
                self.grew.store(true, Ordering::Relaxed);
                stage.write(folder)?;
                self.compile(sandbox, &recipe, &stage, folder)
            })?;
        Ok(match entry {
            Ok(entry) => Ok(Program::new(entry, recipe, stage)),
            Err(message) => Err(BuildFailure::Rejected(message)),
        })
    }

    fn compile(
        &self,
        sandbox: &mut Sandbox,
        recipe: &Recipe,
        stage: &Stage,
        folder: &Path,
    ) -> Result<Result<(), String>> {
        if recipe.language.compile.is_empty() {
            return Ok(Ok(()));
        }
        let _shared = recipe.hold_shared_cache(&self.cache, sandbox.cancel())?;
        let mut launch = recipe.compile(stage, folder);
        launch
            .argv
            .extend(probe::working_flags(&self.cache, sandbox, recipe)?);
        let header = header::Job::for_build(recipe, stage, &self.cache);
        let quick = header
            .as_ref()
            .map(|header| header.compile_with(sandbox, &launch));
        let outcome = match quick.transpose()?.flatten() {
            Some(outcome) => outcome,
            None => run_compiler(sandbox, &launch)?
                .inspect(|()| self.wanted_headers.lock().unwrap().extend(header)),
        };
        Ok(outcome.map_err(|message| stage.names.localise(&message, folder)))
    }

    /// Housekeeping that must not delay a verdict: call it when the results are out.
    pub fn tidy_up(&self) {
        if self.grew.swap(false, Ordering::Relaxed) {
            self.cache.trim();
        }
        header::start_in_background(std::mem::take(&mut self.wanted_headers.lock().unwrap()));
    }
}

/// The inner error is the compiler's message.
fn run_compiler(sandbox: &mut Sandbox, launch: &Launch) -> Result<Result<(), String>> {
    let (finished, mut message) = sandbox.run(launch, File::open("/dev/null")?.as_fd())?;
    let execution = finished.execution;
    if execution.succeeded() {
        return Ok(Ok(()));
    }
    message.extend(finished.stderr);
    let message = String::from_utf8_lossy(&message);
    let message = message.trim_end();
    // A linker that fills the disk may say so, or just die of a bus error.
    if let Some(folder) = &launch.folder
        && let Ok(disk) = rustix::fs::statvfs(folder)
        && disk.f_bavail * disk.f_frsize < ROOM_TO_BUILD.0
    {
        let folder = Path::new(folder).display();
        bail!(
            "the build failed with almost no disk space left for {folder}: free some, or run `arbiter clean`"
        );
    }
    Ok(Err(match execution.stopped {
        Some(stop) => format!(
            "the compiler was stopped: {}\n{message}",
            stop.describe(&launch.limits)
        ),
        None if message.is_empty() => format!("the compiler ended with {}", execution.exit),
        None => message.to_owned(),
    }))
}
