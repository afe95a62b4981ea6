//! Languages as data: how each is compiled and run, and which one a file is written in.

pub mod java;
mod template;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

pub use template::{Template, Values};

use crate::driver::Dialect;
use crate::path::UserPath;
use crate::text;

/// A language's entry in `builtin.toml` or `arbiter.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    extensions: Option<Vec<String>>,
    compile: Option<Template>,
    run: Option<Template>,
    optional_flags: Option<Template>,
    probe: Option<String>,
    precompile: Option<String>,
    debug_flags: Option<Template>,
    env: Option<BTreeMap<String, String>>,
    debug_env: Option<BTreeMap<String, String>>,
    files: Option<BTreeMap<String, String>>,
    read: Option<Vec<String>>,
    driver: Option<Dialect>,
    install: Option<String>,
    out_of_memory: Option<Vec<String>>,
    crashed: Option<Vec<String>>,
    includes: Option<Vec<Include>>,
}

/// A way in which one source file names another.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Include {
    /// A regular expression, tried on each line.
    pub pattern: String,
    /// The files that a match may mean.
    pub files: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// Empty when there is nothing to compile.
    pub compile: Template,
    pub run: Template,
    /// Each is added to `compile` if the program in `probe` builds and runs with it.
    pub optional_flags: Template,
    pub probe: String,
    /// A header worth precompiling.
    pub precompile: String,
    /// Added to `compile` for a build that explains its crashes.
    pub debug_flags: Template,
    pub env: BTreeMap<String, String>,
    pub debug_env: BTreeMap<String, String>,
    /// Texts that are put beside every source, by their names.
    pub files: BTreeMap<String, String>,
    /// Folders that the toolchain needs, beyond those around its programs.
    pub read: Vec<String>,
    pub driver: Option<Dialect>,
    pub install: String,
    /// What the runtime prints when its heap is exhausted.
    pub out_of_memory: Vec<String>,
    /// What the runtime prints on a crash that its exit code does not give away.
    pub crashed: Vec<String>,
    pub includes: Vec<Include>,
    /// What relative paths in the commands start from.
    pub workspace: PathBuf,
}

impl Language {
    fn apply(&mut self, definition: Definition) {
        macro_rules! overlay {
            ($($key:ident),*) => {
                let Definition { driver, $($key),* } = definition;
                self.driver = driver.or(self.driver);
                $(if let Some(value) = $key { self.$key = value; })*
            };
        }
        overlay!(
            extensions,
            compile,
            run,
            optional_flags,
            probe,
            precompile,
            debug_flags,
            env,
            debug_env,
            files,
            read,
            install,
            out_of_memory,
            crashed,
            includes
        );
        for extension in &mut self.extensions {
            *extension = extension.trim_start_matches('.').to_owned();
        }
    }

    pub fn extension(&self) -> &str {
        self.extensions.first().map_or("", String::as_str)
    }

    pub fn owns(&self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        self.extensions.iter().any(|own| extension == own.as_str())
    }

    pub fn reports_out_of_memory(&self, stderr: &[u8]) -> bool {
        mentions_any(stderr, &self.out_of_memory)
    }

    pub fn reports_crash(&self, stderr: &[u8]) -> bool {
        mentions_any(stderr, &self.crashed)
    }
}

fn mentions_any(text: &[u8], phrases: &[String]) -> bool {
    phrases
        .iter()
        .any(|phrase| memchr::memmem::find(text, phrase.as_bytes()).is_some())
}

/// Every known language, in the order in which they claim an extension.
#[derive(Debug)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The built-in languages, with a workspace's own definitions laid over them.
    pub fn new(overrides: BTreeMap<String, Definition>, workspace: &Path) -> Result<Self> {
        for (name, own) in &overrides {
            for include in own.includes.iter().flatten() {
                let pattern = regex_lite::Regex::new(&include.pattern);
                pattern.with_context(|| {
                    format!("[languages.{name}] has a bad pattern in `includes`")
                })?;
            }
        }
        let builtin: BTreeMap<String, Definition> =
            toml::from_str(include_str!("builtin.toml")).expect("the built-in languages are valid");
        let mut claims: Vec<_> = overrides
            .iter()
            .filter(|(_, own)| own.extensions.is_some())
            .map(|(name, _)| name.clone())
            .collect();
        claims.push("python".to_owned());

        let mut languages = BTreeMap::<String, Language>::new();
        for (name, definition) in builtin.into_iter().chain(overrides) {
            let blank = || Language {
                name: name.clone(),
                install: format!("install it, or correct [languages.{name}] in arbiter.toml"),
                workspace: workspace.to_owned(),
                ..Language::default()
            };
            languages
                .entry(name.clone())
                .or_insert_with(blank)
                .apply(definition);
        }
        for (name, language) in &languages {
            let is_complete =
                !language.run.is_empty() && (!language.extensions.is_empty() || name == "scripts");
            ensure!(
                is_complete,
                "[languages.{name}] is not a built-in language, so it needs `extensions` and `run`.{}",
                text::did_you_mean(
                    name,
                    languages
                        .keys()
                        .map(String::as_str)
                        .filter(|other| other != name)
                )
            );
        }
        let mut languages: Vec<_> = languages.into_values().map(Arc::new).collect();
        languages.sort_by_key(|language| {
            claims
                .iter()
                .position(|name| *name == language.name)
                .unwrap_or(usize::MAX)
        });
        Ok(Self(languages))
    }

    /// The languages that files are written in.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0
            .iter()
            .filter(|language| !language.extensions.is_empty())
    }

    /// By name or by extension: `python` or `py`.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let by_name = self.0.iter().find(|language| language.name == name);
        match by_name.or_else(|| self.by_extension(name)) {
            Some(language) => Ok(language),
            None => {
                let names: Vec<_> = self.iter().map(|language| &*language.name).collect();
                bail!("no language is called {name:?}: use {}", names.join(", "))
            }
        }
    }

    /// By its extension or, where languages share one, by a `#!` line that names one of them.
    pub fn of_file(&self, file: &UserPath) -> Option<&Arc<Language>> {
        let language = self.by_extension(file.extension()?.to_str()?)?;
        let mut rivals = self
            .iter()
            .filter(|other| other.name != language.name && other.owns(file))
            .peekable();
        let source = rivals
            .peek()
            .and_then(|_| text::read(file).ok())
            .unwrap_or_default();
        let shebang = source.lines().next().filter(|line| line.starts_with("#!"));
        let named = rivals.find(|rival| shebang.is_some_and(|line| line.contains(&rival.name)));
        // Nearly every script's line says "python", which is no choice between interpreters.
        Some(
            named
                .filter(|rival| rival.name != "python")
                .unwrap_or(language),
        )
    }

    fn by_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        let claiming = |extension: &str| {
            self.iter()
                .find(|language| language.extensions.iter().any(|own| own == extension))
        };
        claiming(extension).or_else(|| claiming(&extension.to_lowercase()))
    }
}

/// A program's text: a file, or a folder of files.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: UserPath,
    pub language: Arc<Language>,
}

impl Source {
    /// Fails if there is nothing at `path`, or nothing in a known language.
    pub fn new(path: &UserPath, languages: &Languages) -> Result<Self> {
        ensure!(path.exists(), "{path} does not exist");
        let language = if !path.is_dir() {
            languages.of_file(path)
        } else if path.join("run").is_file() || path.join("build").is_file() {
            languages.named("scripts").ok()
        } else {
            let files = walkdir::WalkDir::new(path)
                .sort_by_file_name()
                .into_iter()
                .flatten();
            let found: Vec<_> = files
                .filter_map(|file| languages.of_file(&path.join(file.path())))
                .collect();
            let share = |language: &&Arc<Language>| {
                found
                    .iter()
                    .filter(|other| other.name == language.name)
                    .count()
            };
            found.iter().copied().max_by_key(share)
        };
        match language {
            Some(language) => Ok(Self {
                path: path.clone(),
                language: Arc::clone(language),
            }),
            None => bail!(
                "{path} is in no known language: add one to arbiter.toml, as [languages.NAME]"
            ),
        }
    }
}
