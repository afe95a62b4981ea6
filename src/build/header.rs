//! Precompiles `bits/stdc++.h`, which is most of the time that a C++ build takes.
//!
//! That takes as long as a few builds, so nobody waits for it unless many need it: once the results
//! are out, a detached process at a low priority makes it. GCC finds it through `-I`, and falls
//! back on the plain header whenever it would not mean the same. Clang takes it on trust, so it is
//! given it only for sources that start with the header.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::cache::{Cache, Key};
use super::compile::{STOPPED, run_compiler};
use super::reads::Record;
use super::recipe::{EXECUTABLE, Recipe};
use super::stage::Stage;
use super::supplied;
use crate::cancel::Cancel;
use crate::exec::{Launch, Sandbox};

/// Low, but not so low that a busy machine never gets it done.
const NICENESS: i32 = 10;

/// Making it takes about as long as it saves on so many builds.
const BUILDS_TO_PAY: usize = 3;

/// Two of libstdc++'s headers leave templates for each build to instantiate, which is a fifth of its
/// time, and contests need neither. These are their include guards.
const SLOW_PARTS: [&str; 2] = ["_GLIBCXX_FUTURE", "_GLIBCXX_FILESYSTEM"];
/// Every name that they declare has one of these in it. Other sources cannot tell if they are there.
const WORDS_OF_SLOW_PARTS: [&str; 6] = [
    "async",
    "filesystem",
    "future",
    "launch",
    "packaged_task",
    "promise",
];

/// The first argument that makes this binary precompile a header.
pub const PRECOMPILE_ARGUMENT: &str = "__precompile";

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    cache: Cache,
    key: Key,
    header: String,
    is_for_clang: bool,
    /// It lacks the [`SLOW_PARTS`].
    is_lean: bool,
    files: Vec<(PathBuf, String)>,
    launch: Launch,
}

impl Job {
    /// The precompiled header that this build could use, if any.
    pub fn for_build(
        recipe: &Recipe,
        build: &Stage,
        optional_flags: &[OsString],
        cache: &Cache,
    ) -> Option<Self> {
        let header = &recipe.language.precompile;
        // The user's own copy of the header may change at any time, and is never precompiled.
        let is_own = build.outside().any(|file| file.ends_with(header));
        if header.is_empty() || !build.mentions(header) || is_own {
            return None;
        }
        let is_for_clang = recipe.compiler().is_some_and(|tool| tool.is_clang());
        let starts_with_it = |unit: &PathBuf| starts_with(build.text(unit), header);
        if is_for_clang
            && !(build.units.iter().all(starts_with_it) && recipe.forced_headers().is_empty())
        {
            return None;
        }
        let is_lean = header == supplied::EVERYTHING
            && recipe.has_libstdcxx()
            && !build.is_open_ended
            && !WORDS_OF_SLOW_PARTS.iter().any(|word| build.mentions(word));
        let mut stage = Stage::of_text(&recipe.language, &source(header, is_lean));
        stage.add_extras(recipe);
        // Clang remembers where its sources were.
        let key = Key::of(&(
            "header",
            forwarder(header),
            cache.root(),
            recipe.key(&stage),
        ));
        let mut launch = recipe.compile(&stage, Path::new(""));
        launch.argv.splice(1..1, ["-x".into(), "c++-header".into()]);
        launch.argv.extend(optional_flags.iter().cloned());
        launch
            .argv
            .extend(is_for_clang.then(|| "-fpch-instantiate-templates".into()));
        let is_for_linker = |word: &OsString| {
            let word = word.as_encoded_bytes();
            word.starts_with(b"-l") || word.starts_with(b"-Wl,")
        };
        launch.argv.retain(|word| !is_for_linker(word));
        Some(Self {
            cache: cache.clone(),
            key,
            header: header.clone(),
            is_for_clang,
            is_lean,
            files: stage.into_texts(),
            launch,
        })
    }

    fn precompiled(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.gch", self.header))
    }

    /// Runs the compiler with the precompiled header, and gives the files that that stands for, or
    /// `None` if there is no sound one.
    pub fn compile_with(
        &mut self,
        sandbox: &mut Sandbox,
        launch: &Launch,
    ) -> Result<Option<Result<Vec<PathBuf>, String>>> {
        let (entry, record) = loop {
            let entry = self.cache.get(self.key);
            let Some((record, entry)) = entry.and_then(|it| Some((Record::of(&it)?, it))) else {
                return Ok(None);
            };
            match record.successor(self.key) {
                Some(successor) => self.key = successor,
                None => break (entry, record),
            }
        };
        let (mut launch, precompiled) = (launch.clone(), self.precompiled(entry.folder()));
        if precompiled.exists() {
            let flags = match self.is_for_clang {
                true => ["-include-pch".into(), precompiled.into()],
                false => ["-I".into(), entry.folder().into()],
            };
            launch.argv.splice(1..1, flags);
            launch.access.read.push(entry.folder().into());
        }
        let outcome = run_compiler(sandbox, &launch)?;
        // A library that is installed with the system's may count on the parts left out.
        let signs: &[&str] = match (self.is_for_clang, self.is_lean) {
            (true, _) => &["PCH", "precompiled", "AST file"],
            (false, true) => &WORDS_OF_SLOW_PARTS,
            (false, false) => &[],
        };
        let is_refusal = |said: &String| signs.iter().any(|it| said.contains(it));
        let is_refused = outcome.as_ref().is_err_and(is_refusal);
        Ok((!is_refused).then(|| outcome.map(|_| record.files().collect())))
    }

    /// Whether the builds that have gone without it would already have paid for making it.
    pub fn is_overdue(&self, missed: &[Self]) -> bool {
        missed.iter().filter(|it| it.key == self.key).count() >= BUILDS_TO_PAY
    }

    /// Does nothing if it is there, or if another is making it.
    pub fn make(&self, sandbox: &mut Sandbox) -> Result<()> {
        // Another job may have made it. Finding that out must not keep builds from using it.
        if self.cache.get(self.key).is_some() {
            return Ok(());
        }
        let mut make = |folder: &Path| {
            for (name, text) in &self.files {
                fs::create_dir_all(folder.join(name).parent().unwrap_or(folder))?;
                fs::write(folder.join(name), text)?;
            }
            let mut launch = self.launch.clone();
            launch.folder = Some(folder.into());
            launch.access.write.push(folder.into());
            match run_compiler(sandbox, &launch)? {
                Ok(_) => {
                    let precompiled = self.precompiled(folder);
                    fs::create_dir_all(precompiled.parent().unwrap_or(folder))?;
                    fs::rename(folder.join(EXECUTABLE), precompiled)?;
                    fs::write(folder.join(&self.header), forwarder(&self.header))?;
                }
                Err(message) if message.starts_with(STOPPED) => return Ok(Err(message)),
                // A compiler that cannot do it leaves an entry with no header, and is not asked again.
                Err(_) => {}
            }
            Ok(Ok(Vec::new()))
        };
        (self.cache).try_make(self.key, |folder| Record::keep(folder, || make(folder)))?;
        self.cache.stamp(self.key)?;
        self.cache.trim();
        Ok(())
    }
}

/// What is precompiled. A part that is left out can still be included afterwards.
fn source(header: &str, is_lean: bool) -> String {
    let guards = SLOW_PARTS.iter().filter(|_| is_lean);
    let [before, after] = ["#define", "#undef"]
        .map(|order| String::from_iter(guards.clone().map(|it| [order, " ", it, "\n"].concat())));
    let warm_up = include_str!("warm_up.hpp");
    format!("{before}#include <{header}>\n{after}{warm_up}")
}

/// Lies beside the precompiled header, where GCC looks if a source includes the header again, as
/// `bits/extc++.h` and most libraries do.
fn forwarder(header: &str) -> String {
    format!("#pragma GCC system_header\n#include_next <{header}>\n")
}

/// Whether nothing but comments comes before the line that includes `header`.
fn starts_with(source: &[u8], header: &str) -> bool {
    let header = regex_lite::escape(header);
    let harmless = format!(r"\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/|#if __has_include\(<{header}>\)");
    Regex::new(&format!(
        r#"^(?:{harmless})*#\s*include\s*[<"]{header}[>"]"#
    ))
    .is_ok_and(|start| start.is_match(&String::from_utf8_lossy(source)))
}

/// Does nothing in CI, where there is no later run and nothing should outlive a step.
pub(super) fn start_in_background(mut jobs: Vec<Job>) {
    if jobs.is_empty() || std::env::var_os("CI").is_some_and(|value| !value.is_empty()) {
        return;
    }
    let mut seen = std::collections::HashSet::new();
    jobs.retain(|job| seen.insert(job.key));
    // One argument holds them all, and the system bounds its length.
    jobs.truncate(4);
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
    _ = rustix::process::nice(NICENESS);
    let mut run = || -> Result<()> {
        let jobs: Vec<Job> =
            serde_json::from_slice(arguments.next().context("no jobs")?.as_encoded_bytes())?;
        let mut sandbox = Sandbox::new(&Cancel::default());
        jobs.iter().try_for_each(|job| job.make(&mut sandbox))
    };
    run().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
