//! A language's commands, filled in for one build.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::cache::{Cache, Key};
use super::stage::Stage;
use super::toolchain::{Stamp, Tool, Tools};
use super::{BuildRequest, Profile};
use crate::cancel::Cancel;
use crate::exec::{Access, Launch};
use crate::language::{Language, Template, Values};
use crate::units::{Bytes, Limits, Time};

const COMPILER_LIMITS: Limits = Limits {
    time: Time::seconds(60),
    memory: Bytes::mib(2048),
    output: Bytes::mib(1024),
};

/// The user's variables that a compiler still sees: where headers are, then where macOS's SDK is.
const INCLUDE_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
const SDK_VARIABLES: [&str; 2] = ["SDKROOT", "DEVELOPER_DIR"];

const FOLDER_FLAGS: [&str; 3] = ["-I", "-isystem", "-iquote"];
/// Where people install headers of their own by hand.
const LOCAL_HEADERS: &str = "/usr/local/include";

pub(super) const EXECUTABLE: &str = "arbiter_program";

pub(super) struct Recipe {
    pub language: Arc<Language>,
    pub profile: Profile,
    tools: Tools,
    hidden: Vec<OsString>,
    shared_cache: PathBuf,
}

/// The placeholders that are the same for every build.
pub(super) fn place_values(language: &Language) -> Values {
    Values::default()
        .with("workspace", &language.workspace)
        .with("home", std::env::home_dir().unwrap_or_default())
}

impl Recipe {
    pub fn new(
        language: &Arc<Language>,
        tools: Tools,
        request: &BuildRequest<'_>,
        cache: &Cache,
    ) -> Self {
        Self {
            language: Arc::clone(language),
            profile: if language.debug_flags.is_empty() {
                Profile::Normal
            } else {
                request.profile
            },
            tools,
            hidden: request
                .hidden
                .iter()
                .map(|path| path.as_os_str().into())
                .collect(),
            shared_cache: cache.folder(Self::shared_key(language)),
        }
    }

    fn shared_key(language: &Language) -> Key {
        Key::of(&("shared", &language.name))
    }

    /// Covers everything that decides what the build yields.
    pub fn key(&self, stage: &Stage) -> Key {
        let launch = self.compile(stage, Path::new(""));
        let named_files: Vec<_> = named_paths(&launch.argv)
            .filter(|path| path.is_file())
            .map(|path| Stamp::of(&path))
            .collect();
        let env: Vec<_> = launch
            .env
            .iter()
            .filter(|(name, _)| name != "PATH")
            .collect();
        let commands = (&launch.argv, self.language.optional_flags.words(), env);
        Key::of(&(
            env!("CARGO_PKG_VERSION"),
            commands,
            &self.tools.compiler,
            named_files,
            stage.content(),
        ))
    }

    fn uses_shared_cache(&self) -> bool {
        self.language.compile.uses("cache")
            || self
                .language
                .env
                .values()
                .any(|value| value.contains("{cache}"))
    }

    pub fn hold_shared_cache(&self, cache: &Cache, cancel: &Cancel) -> Result<Option<File>> {
        let hold = || cache.hold(Self::shared_key(&self.language), cancel);
        self.uses_shared_cache().then(hold).transpose()
    }

    /// Where the compiler looks for the user's headers, besides beside the source.
    pub fn include_folders(&self) -> Vec<PathBuf> {
        let argv = self.compile_words(&place_values(&self.language));
        let names_folder = |pair: &&[OsString]| FOLDER_FLAGS.iter().any(|flag| pair[0] == *flag);
        let from_flags = argv
            .windows(2)
            .filter(names_folder)
            .map(|pair| PathBuf::from(&pair[1]));
        let variables = INCLUDE_VARIABLES.iter().filter_map(std::env::var_os);
        let from_variables =
            variables.flat_map(|value| std::env::split_paths(&value).collect::<Vec<_>>());
        let folders = from_flags
            .chain(from_variables)
            .chain([LOCAL_HEADERS.into()]);
        folders.filter(|folder| folder.is_absolute()).collect()
    }

    /// The headers that the command line includes in every source.
    pub fn forced_headers(&self) -> Vec<PathBuf> {
        let argv = self.compile_words(&place_values(&self.language));
        let names = argv
            .windows(2)
            .filter(|pair| pair[0] == "-include")
            .map(|pair| PathBuf::from(&pair[1]));
        let places = |name: PathBuf| {
            self.include_folders()
                .into_iter()
                .map(move |folder| folder.join(&name))
        };
        names
            .flat_map(places)
            .filter(|place| place.is_file())
            .collect()
    }

    /// The compile command. A path to headers becomes a word of its own, and absolute, since the
    /// compiler runs in the cache and not in the workspace.
    fn compile_words(&self, values: &Values) -> Vec<OsString> {
        let mut words = command(
            &self.language.compile,
            self.tools.compiler.as_deref(),
            values,
        );
        if self.profile == Profile::Debug {
            words.extend(self.language.debug_flags.expand(values));
        }
        let mut words = words.into_iter();
        let mut argv = Vec::new();
        while let Some(word) = words.next() {
            let split = |flag: &'static str| Some((flag, word.to_str()?.strip_prefix(flag)?));
            let (flag, path) = match FOLDER_FLAGS.into_iter().find_map(split) {
                Some((flag, "")) => (flag, words.next()),
                Some((flag, folder)) => (flag, Some(values.fill(folder))),
                None if word == "-include" => ("-include", words.next()),
                None => {
                    argv.push(word);
                    continue;
                }
            };
            // `-include bits/stdc++.h` names no file of the workspace's.
            let absolute = |path: OsString| match self.language.workspace.join(&path) {
                own if own.exists() || flag != "-include" => own.into(),
                _ => path,
            };
            argv.extend([flag.into()].into_iter().chain(path.map(absolute)));
        }
        argv
    }

    /// The compiler works inside `folder`, and is given relative names for tidy messages.
    pub fn compile(&self, stage: &Stage, folder: &Path) -> Launch {
        let values = self.values(stage, Path::new("."));
        let mut launch = self.launch(self.compile_words(&values), &values, COMPILER_LIMITS);
        let inherited = ["PATH"]
            .iter()
            .chain(&INCLUDE_VARIABLES)
            .chain(&SDK_VARIABLES);
        let inherited = inherited.filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
        launch.env.splice(0..0, inherited);
        launch.folder = Some(folder.into());
        launch.stack = Bytes::mib(64);
        let outside = self.include_folders().into_iter().chain(stage.outside());
        launch.access.read.extend(outside.map(OsString::from));
        launch.access.write.push(folder.into());
        launch.access.write.extend(
            self.uses_shared_cache()
                .then(|| self.shared_cache.clone().into()),
        );
        launch
    }

    pub fn optional_flags(&self) -> Vec<OsString> {
        match self.profile {
            Profile::Normal => self
                .language
                .optional_flags
                .expand(&place_values(&self.language)),
            Profile::Debug => Vec::new(),
        }
    }

    pub fn run(&self, stage: &Stage, folder: &Path, limits: Limits) -> Launch {
        // Runtimes that take a stack size want some of it left for themselves; the JVM's most is 1 GiB.
        let stack = limits
            .memory
            .min(crate::exec::largest_stack())
            .min(Bytes::mib(1024));
        let heap = limits.memory.as_mib().max(8);
        let values = self
            .values(stage, folder)
            .with("memory_mib", heap.to_string())
            .with("start_heap_mib", (heap / 2).min(64).to_string())
            .with("stack_kib", (stack.as_kib().max(1024) - 256).to_string());
        let argv = command(&self.language.run, self.tools.runner.as_deref(), &values);
        let mut launch = self.launch(argv, &values, limits);
        launch.access.read.push(folder.into());
        if self.profile == Profile::Debug {
            launch.env.extend(
                self.language
                    .debug_env
                    .iter()
                    .map(|(name, value)| (name.into(), values.fill(value))),
            );
        }
        launch
    }

    fn values(&self, stage: &Stage, folder: &Path) -> Values {
        let mut values = place_values(&self.language)
            .with("source", folder.join(&stage.main))
            .with("exe", folder.join(EXECUTABLE))
            .with("dir", folder)
            .with("class", &stage.class)
            .with("cache", &self.shared_cache);
        values.sources = stage
            .units
            .iter()
            .map(|unit| folder.join(unit).into())
            .collect();
        values
    }

    fn launch(&self, argv: Vec<OsString>, values: &Values, limits: Limits) -> Launch {
        let tools = self.tools.compiler.iter().chain(&self.tools.runner);
        let roots = tools.flat_map(|tool| tool.roots.clone());
        let declared = self
            .language
            .read
            .iter()
            .map(|path| self.language.workspace.join(values.fill(path)));
        Launch {
            env: self
                .language
                .env
                .iter()
                .map(|(name, value)| (name.into(), values.fill(value)))
                .collect(),
            folder: None,
            access: Access {
                read: roots
                    .chain(declared)
                    .chain(named_paths(&argv))
                    .map(Into::into)
                    .collect(),
                write: Vec::new(),
                hidden: self.hidden.clone(),
            },
            argv,
            limits,
            wall_limit: Time(limits.time.0 * 2 + Time::seconds(1).0),
            stack: limits.memory,
        }
    }
}

fn command(template: &Template, tool: Option<&Tool>, values: &Values) -> Vec<OsString> {
    let mut argv = template.expand(values);
    if let (Some(first), Some(tool)) = (argv.first_mut(), tool) {
        *first = tool.path.clone().into();
    }
    argv
}

/// The files and folders that a command names by their absolute paths, and so may read.
fn named_paths(argv: &[OsString]) -> impl Iterator<Item = PathBuf> {
    argv.iter()
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
}
