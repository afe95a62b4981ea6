//! Finds out which of a language's optional flags work here, by building and running a tiny program.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::Path;

use anyhow::Result;

use super::cache::{self, Cache, Key};
use super::recipe::Recipe;
use super::run_compiler;
use super::stage::Stage;
use crate::exec::Sandbox;
use crate::units::Limits;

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
    let stage = Stage::of_text(&recipe.language, &recipe.language.probe);
    let key = Key::of(&("probe", recipe.key(&stage)));
    let cancel = sandbox.cancel().clone();
    let entry = cache.get_or_make(key, &cancel, |folder| {
        let mut works = |chosen: &[usize]| {
            let chosen = chosen.iter().map(|&index| flags[index].clone());
            try_out(sandbox, recipe, &stage, folder, chosen.collect())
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

fn try_out(
    sandbox: &mut Sandbox,
    recipe: &Recipe,
    stage: &Stage,
    folder: &Path,
    flags: Vec<OsString>,
) -> Result<bool> {
    stage.write(folder)?;
    let mut launch = recipe.compile(stage, folder);
    launch.argv.extend(flags);
    let mut works = run_compiler(sandbox, &launch)?.is_ok();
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
