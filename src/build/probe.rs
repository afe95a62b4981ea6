//! Builds and runs a language's tiny `probe`, to find out whether its toolchain works here, and
//! which of its optional flags do.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::Path;

use anyhow::Result;

use super::cache::{self, Cache, Key};
use super::compile::run_compiler;
use super::recipe::Recipe;
use super::stage::Stage;
use super::{BuildFailure, BuildRequest, Builder};
use crate::exec::Sandbox;
use crate::language::Source;
use crate::units::Limits;

impl Builder {
    /// Puts the probe through all that `source` would go through. The inner error says what failed.
    pub fn try_out(&self, sandbox: &mut Sandbox, source: &Source) -> Result<Result<(), String>> {
        let tools = self
            .toolchains
            .of(&source.language)
            .map_err(BuildFailure::Unsupported)?;
        let recipe = Recipe::new(tools, &BuildRequest::plain(source), &self.cache);
        let stage = Stage::of_probe(&recipe);
        let program = match self.build_stage(sandbox, source, recipe, stage, &|| {})? {
            Ok(program) => program,
            Err(failure) => return Ok(Err(format!("a tiny program does not build:\n{failure}"))),
        };
        let launch = program.launch(Limits::default());
        let (run, _) = sandbox.run(&launch, File::open("/dev/null")?.as_fd())?;
        let end = match run.execution.stopped {
            None if run.execution.succeeded() => return Ok(Ok(())),
            None => run.execution.exit.to_string(),
            Some(stop) => stop.describe(&launch.limits),
        };
        let said = program.localise(&run.stderr);
        Ok(Err(format!("a tiny program does not run: {end}\n{said}")))
    }
}

/// The answer is kept in the cache, as an empty file named by the index of each flag that works.
pub(super) fn working_flags(
    cache: &Cache,
    sandbox: &mut Sandbox,
    recipe: &Recipe,
) -> Result<Vec<OsString>> {
    let flags = recipe.optional_flags();
    if flags.is_empty() {
        return Ok(flags);
    }
    let recipe = &recipe.for_probe();
    let stage = Stage::of_probe(recipe);
    let key = Key::of(&("probe", recipe.key(&stage)));
    let cancel = sandbox.cancel().clone();
    let entry = cache.get_or_make(key, &cancel, |folder| {
        let mut works = |chosen: &[usize]| {
            let chosen = chosen.iter().map(|&index| flags[index].clone());
            works_with(sandbox, recipe, &stage, folder, chosen.collect())
        };
        let mut kept = Vec::from_iter(0..flags.len());
        if !works(&kept)? {
            kept.clear();
            for index in 0..flags.len() {
                kept.push(index);
                if !works(&kept)? {
                    kept.pop();
                }
            }
        }
        for index in kept {
            fs::write(folder.join(index.to_string()), "")?;
        }
        Ok(Ok(()))
    })?;
    let is_kept = |index: usize| {
        entry
            .as_ref()
            .is_ok_and(|entry| entry.folder().join(index.to_string()).exists())
    };
    Ok(flags
        .into_iter()
        .enumerate()
        .filter_map(|(index, flag)| is_kept(index).then_some(flag))
        .collect())
}

fn works_with(
    sandbox: &mut Sandbox,
    recipe: &Recipe,
    stage: &Stage,
    folder: &Path,
    flags: Vec<OsString>,
) -> Result<bool> {
    stage.write(folder)?;
    let mut launch = recipe.compile(stage, folder);
    launch.argv.extend(flags);
    // Clang accepts some of GCC's flags, and complains of them in every message.
    let mut works = run_compiler(sandbox, &launch)?
        .is_ok_and(|said| !said.contains("argument unused") && !said.contains("is not supported"));
    if works {
        cache::make_executable(folder)?;
        let launch = recipe.run(stage, folder, Limits::default());
        works = sandbox
            .run(&launch, File::open("/dev/null")?.as_fd())?
            .0
            .execution
            .succeeded();
    }
    cache::empty(folder)?;
    Ok(works)
}
