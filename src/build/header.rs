//! Precompiles `bits/stdc++.h`, which is most of the time that a C++ build takes.
//!
//! That takes longer than several builds, so nobody waits for it: once the results are out, a
//! detached process at the lowest priority makes it for later runs. The compiler finds it through
//! `-I`, and falls back on the plain header whenever it would not mean the same.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::cache::{Cache, Key};
use super::recipe::{EXECUTABLE, Recipe};
use super::run_compiler;
use super::stage::Stage;
use crate::cancel::Cancel;
use crate::exec::{Launch, Sandbox};

/// The first argument that makes this binary precompile a header.
pub const PRECOMPILE_ARGUMENT: &str = "__precompile";

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    cache: Cache,
    key: Key,
    header: String,
    source: (String, String),
    launch: Launch,
}

impl Job {
    /// The precompiled header that this build could use, if any.
    pub fn for_build(recipe: &Recipe, build: &Stage, cache: &Cache) -> Option<Self> {
        let header = &recipe.language.precompile;
        // The user's own copy of the header may change at any time, and is never precompiled.
        let is_own = build.outside().any(|file| file.ends_with(header));
        if header.is_empty() || !build.mentions(header) || is_own {
            return None;
        }
        let text = format!("#include <{header}>\n{}", include_str!("warm_up.hpp"));
        let stage = Stage::of_text(&recipe.language, &text);
        let key = Key::of(&("header", recipe.key(&stage)));
        let mut launch = recipe.compile(&stage, &cache.folder(key));
        launch.argv.splice(1..1, ["-x".into(), "c++-header".into()]);
        launch
            .argv
            .retain(|word| !word.as_encoded_bytes().starts_with(b"-l"));
        Some(Self {
            cache: cache.clone(),
            key,
            header: header.clone(),
            source: (stage.main.to_string_lossy().into_owned(), text),
            launch,
        })
    }

    /// Runs the compiler with the precompiled header, or gives `None` if there is no sound one.
    /// Checking its 100 MB takes a tenth as long as the build, so the two go side by side.
    pub fn compile_with(
        &self,
        sandbox: &mut Sandbox,
        launch: &Launch,
    ) -> Result<Option<Result<(), String>>> {
        let Some(entry) = self.cache.get_unchecked(self.key) else {
            return Ok(None);
        };
        let mut launch = launch.clone();
        launch
            .argv
            .splice(1..1, ["-I".into(), entry.folder().into()]);
        launch.access.read.push(entry.folder().into());
        std::thread::scope(|scope| {
            let check = scope.spawn(|| self.cache.is_intact(self.key));
            let outcome = run_compiler(sandbox, &launch)?;
            Ok(check
                .join()
                .is_ok_and(|is_sound| is_sound)
                .then_some(outcome))
        })
    }

    fn make(&self) -> Result<()> {
        let make = |folder: &Path| {
            fs::write(folder.join(&self.source.0), &self.source.1)?;
            // A compiler that cannot do it leaves an entry with no header, and is not asked again.
            if run_compiler(&mut Sandbox::new(&Cancel::default()), &self.launch)?.is_ok() {
                let precompiled = folder.join(format!("{}.gch", self.header));
                fs::create_dir_all(precompiled.parent().unwrap_or(folder))?;
                fs::rename(folder.join(EXECUTABLE), precompiled)?;
            }
            Ok(Ok(()))
        };
        self.cache.try_make(self.key, make)?;
        self.cache.trim();
        Ok(())
    }
}

/// Does nothing in CI, where there is no later run and nothing should outlive a step.
pub(super) fn start_in_background(mut jobs: Vec<Job>) {
    if jobs.is_empty() || std::env::var_os("CI").is_some_and(|value| !value.is_empty()) {
        return;
    }
    let mut seen = std::collections::HashSet::new();
    jobs.retain(|job| seen.insert(job.key));
    let start = || -> Result<_> {
        Ok(Command::new(std::env::current_exe()?)
            .args([PRECOMPILE_ARGUMENT, &serde_json::to_string(&jobs)?])
            .current_dir("/")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?)
    };
    if let Ok(mut child) = start() {
        std::thread::spawn(move || child.wait());
    }
}

/// The background process's `main`.
pub fn run_precompile(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    _ = rustix::process::nice(19);
    let mut run = || -> Result<()> {
        let jobs: Vec<Job> =
            serde_json::from_slice(arguments.next().context("no jobs")?.as_encoded_bytes())?;
        jobs.iter().try_for_each(Job::make)
    };
    run().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
