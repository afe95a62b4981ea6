//! Compiles the fork server that C and C++ programs are linked with, for `stress` to wake.

use std::fs;

use anyhow::Result;

use super::cache::{Cache, CacheEntry, Key};
use super::compile::run_compiler;
use super::recipe::Recipe;
use super::stage::Stage;
use crate::exec::{LINKED_SERVER, Sandbox};

pub(super) const OBJECT: &str = "arbiter_fork_server.o";
const SOURCE: &str = "arbiter_fork_server.c";

/// Its text, if this build is to have it. A language with no optional flags gets nothing unasked.
pub(super) fn source(recipe: &Recipe) -> Option<&'static str> {
    let language = &recipe.language;
    let is_wanted = cfg!(target_os = "linux")
        && ["c", "cpp"].contains(&language.name.as_str())
        && !language.optional_flags.words().is_empty()
        && (recipe.compiler()).is_some_and(|it| it.is_gcc() || it.is_clang());
    is_wanted.then_some(LINKED_SERVER)
}

/// The entry that holds [`OBJECT`]. None of the user's flags go into it, so each compiler has one.
pub(super) fn build(
    cache: &Cache,
    sandbox: &mut Sandbox,
    recipe: &Recipe,
) -> Result<Option<CacheEntry>> {
    let Some(source) = source(recipe) else {
        return Ok(None);
    };
    let cancel = sandbox.cancel().clone();
    let entry = cache.get_or_make(Key::of(&(source, recipe.compiler())), &cancel, |folder| {
        fs::write(folder.join(SOURCE), source)?;
        let mut launch = recipe.compile(&Stage::default(), folder);
        let words = ["-x", "c", "-O1", "-fPIC", "-c", SOURCE, "-o", OBJECT];
        launch.argv.splice(1.., words.map(Into::into));
        Ok(run_compiler(sandbox, &launch)?.map(drop))
    })?;
    Ok(entry.ok())
}
