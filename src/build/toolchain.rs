//! Finds compilers and interpreters, and tells one installation from another.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::cache::{Cache, Key};
use crate::language::{Language, Template};

/// Version managers put a shim on `PATH`, which is slow and needs the user's home folder. These
/// arguments make the real program say where it is: its path or prefix first, then other folders
/// that it reads. Failing means that the shim has nothing behind it.
const LOCATORS: [(&[&str], &[&str]); 5] = [
    (&["rustc"], &["--print", "sysroot"]),
    (
        &["python", "pypy"],
        &[
            "-c",
            "import sys; print(sys.executable, sys.base_prefix, *sys.path, sep='\\n')",
        ],
    ),
    (&["node", "nodejs"], &["-p", "process.execPath"]),
    (&["go"], &["env", "GOROOT"]),
    (&["java", "javac"], &["-version"]),
];

/// What makes a shim choose a version: variables, and files in this folder, above it or at home.
const SELECTOR_VARIABLES: [&str; 6] = [
    "PATH",
    "HOME",
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "VIRTUAL_ENV",
];
const SELECTOR_FILES: [&str; 8] = [
    "rust-toolchain.toml",
    "rust-toolchain",
    ".python-version",
    ".tool-versions",
    "mise.toml",
    ".rustup/settings.toml",
    ".pyenv/version",
    ".config/mise/config.toml",
];

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Tool {
    pub path: PathBuf,
    /// The folders that it needs to read.
    pub(super) roots: Vec<PathBuf>,
    stamp: Stamp,
}

/// Changes when a file is replaced.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Stamp(u64, i64, i64);

impl Stamp {
    pub fn of(file: &Path) -> Option<Self> {
        let file = file.metadata().ok()?;
        Some(Self(file.len(), file.mtime(), file.mtime_nsec()))
    }
}

/// The programs that a language's two commands start with, where they name one.
#[derive(Clone, Debug)]
pub struct Tools {
    pub compiler: Option<Arc<Tool>>,
    pub runner: Option<Arc<Tool>>,
}

/// Why a language cannot be used here, and what to do about it.
#[derive(Clone, Debug)]
pub struct Missing(pub String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Toolchains {
    cache: Cache,
    /// Where the user works, which is what a version manager goes by.
    base: PathBuf,
    found: Mutex<HashMap<String, Result<Arc<Tool>, String>>>,
}

impl Toolchains {
    pub(super) fn new(cache: Cache, base: &Path) -> Self {
        Self {
            cache,
            base: base.to_owned(),
            found: Mutex::default(),
        }
    }

    pub fn of(&self, language: &Language) -> Result<Tools, Missing> {
        let tool = |command: &Template| {
            let Some(word) = command.words().first() else {
                return Ok(None);
            };
            if ["{exe}", "{dir}", "{source}"]
                .iter()
                .any(|built| word.starts_with(built))
            {
                return Ok(None);
            }
            let mut found = self.found.lock().unwrap();
            let tool = found
                .entry(word.clone())
                .or_insert_with(|| self.find_any(word, language).map(Arc::new));
            tool.clone()
                .map(Some)
                .map_err(|why| Missing(format!("{why}: {}", language.install)))
        };
        Ok(Tools {
            compiler: tool(&language.compile)?,
            runner: tool(&language.run)?,
        })
    }

    /// `g++|clang++` is the first of the two that is installed.
    fn find_any(&self, names: &str, language: &Language) -> Result<Tool, String> {
        let values = super::recipe::place_values(language);
        let mut attempts = names
            .split('|')
            .map(|name| self.find(values.fill(name), &language.workspace));
        let first = attempts.next().expect("split yields at least one piece");
        first.or_else(|why| attempts.flatten().next().ok_or(why))
    }

    fn find(&self, name: OsString, workspace: &Path) -> Result<Tool, String> {
        let is_path = name.as_encoded_bytes().contains(&b'/');
        let path = if is_path {
            Some(workspace.join(&name))
        } else {
            on_path(&name, &self.base)
        };
        let name = name.to_string_lossy();
        let path = path
            .filter(|path| path.exists())
            .ok_or(format!("{name} was not found"))?;
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        // A program named by its path has no locator, so it only ever runs contained.
        match LOCATORS
            .iter()
            .find(|(families, _)| families.contains(&family))
        {
            Some((_, arguments)) => self.behind_shim(&path, arguments),
            None => Tool::at(path.clone(), Vec::new()),
        }
        .ok_or_else(|| format!("{} does not work", path.display()))
    }

    /// Asking takes up to 100 ms, so the answer is kept until something that decides it changes.
    fn behind_shim(&self, shim: &Path, arguments: &[&str]) -> Option<Tool> {
        let home = std::env::home_dir();
        let folders = self.base.ancestors().chain(home.as_deref());
        let files = folders.flat_map(|folder| SELECTOR_FILES.map(|file| folder.join(file)));
        let stamps: Vec<_> = files
            .filter_map(|file| Some((Stamp::of(&file)?, file)))
            .collect();
        let variables = SELECTOR_VARIABLES.map(std::env::var_os);
        let note = self
            .cache
            .note(Key::of(&(shim, Stamp::of(shim), stamps, variables)));

        let known = fs::read(&note)
            .ok()
            .and_then(|json| serde_json::from_slice::<Tool>(&json).ok());
        if let Some(tool) = known.filter(|tool| Stamp::of(&tool.path).as_ref() == Some(&tool.stamp))
        {
            return Some(tool);
        }
        let output = Command::new(shim)
            .args(arguments)
            .current_dir(&self.base)
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let mut paths = printed
            .lines()
            .map(PathBuf::from)
            .filter(|path| path.is_absolute() && path.exists());
        let real = match paths.next() {
            _ if !output.status.success() => return None,
            Some(prefix) if prefix.is_dir() => prefix.join("bin").join(shim.file_name()?),
            Some(program) => program,
            None => shim.to_owned(),
        };
        let tool = Tool::at(real, paths.collect())?;
        _ = fs::create_dir_all(note.parent()?);
        _ = fs::write(note, serde_json::to_vec(&tool).ok()?);
        Some(tool)
    }
}

impl Tool {
    fn at(path: PathBuf, mut roots: Vec<PathBuf>) -> Option<Self> {
        roots.extend([
            installation(&path),
            installation(&path.canonicalize().ok()?),
        ]);
        Some(Self {
            stamp: Stamp::of(&path)?,
            path,
            roots,
        })
    }

    /// The first line of what it says about itself.
    pub fn version(&self) -> Option<String> {
        ["--version", "version"].into_iter().find_map(|argument| {
            let output = Command::new(&self.path)
                .arg(argument)
                .stdin(Stdio::null())
                .output()
                .ok()?;
            let text = String::from_utf8(output.stdout)
                .ok()
                .filter(|_| output.status.success())?;
            text.lines().next().map(str::to_owned)
        })
    }
}

/// The folder above a program's `bin`, but never a whole home folder or the root.
fn installation(program: &Path) -> PathBuf {
    let folder = program.parent().unwrap_or(program);
    let prefix = folder.parent().filter(|_| folder.ends_with("bin"));
    let is_too_wide = |path: &Path| {
        path.parent().is_none() || std::env::home_dir().is_some_and(|home| home.starts_with(path))
    };
    prefix
        .into_iter()
        .chain([folder])
        .find(|path| !is_too_wide(path))
        .unwrap_or(program)
        .to_owned()
}

/// A relative folder in `PATH` starts from `base`.
pub fn on_path(name: impl AsRef<Path>, base: &Path) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let is_executable = |file: &PathBuf| {
        file.metadata()
            .is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
    };
    std::env::split_paths(&folders)
        .map(|folder| base.join(folder).join(&name))
        .find(is_executable)
}
