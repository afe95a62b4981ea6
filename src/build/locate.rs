//! Finds the real program behind a version manager's shim.
//!
//! A shim is slow, and needs the user's home folder, which a contained program cannot read. So it
//! is run once, uncontained, with arguments that make the real program say where it is.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::cache::{self, Cache, Key};
use super::toolchain::{Stamp, Tool, installation};

/// What makes a shim choose a version: variables, and files in this folder, above it or at home.
/// Every variable that ends in `_VERSION` counts too.
const SELECTOR_VARIABLES: [&str; 6] = [
    "PATH",
    "HOME",
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "VIRTUAL_ENV",
    "JAVA_HOME",
];
const SELECTOR_FILES: [&str; 15] = [
    "rust-toolchain.toml",
    "rust-toolchain",
    ".python-version",
    ".java-version",
    ".node-version",
    ".go-version",
    ".tool-versions",
    "mise.toml",
    ".mise.toml",
    ".rustup/settings.toml",
    ".pyenv/version",
    ".jenv/version",
    ".nodenv/version",
    ".goenv/version",
    ".config/mise/config.toml",
];

pub(super) struct Locator {
    arguments: &'static [&'static str],
    /// What comes before the path on stderr. With none, stdout has the program's path or prefix,
    /// and then other folders that it reads.
    labels: &'static [&'static str],
}

impl Locator {
    pub fn of(program: &Path) -> Option<Self> {
        const PYTHON: &str =
            "import sys; print(sys.executable, sys.base_prefix, *sys.path, sep='\\n')";
        const JAVA_HOME: &[&str] = &["java.home = "];
        let name = program.file_name()?.to_str()?;
        let is_shim = program.parent()?.ends_with("shims");
        let (arguments, labels): (&[&str], &[&str]) =
            match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-') {
                "rustc" => (&["--print", "sysroot"], &[]),
                "python" | "pypy" => (&["-c", PYTHON], &[]),
                "node" | "nodejs" => (&["-p", "process.execPath"], &[]),
                "go" => (&["env", "GOROOT"], &[]),
                "java" => (&["-XshowSettings:properties", "-version"], JAVA_HOME),
                "javac" => (&["-J-XshowSettings:properties", "-version"], JAVA_HOME),
                // Elsewhere, a script of this name is there to add flags.
                "cc" | "gcc" | "g++" | "clang" | "clang++" if is_shim => {
                    (&["-v"], &["COLLECT_GCC=", "InstalledDir: "])
                }
                _ => return None,
            };
        Some(Self { arguments, labels })
    }

    /// `None` if the shim has nothing behind it. Asking takes up to 100 ms, so the answer is kept
    /// until something that decides it changes.
    pub fn behind(&self, shim: &Path, base: &Path, cache: &Cache) -> Option<Tool> {
        let home = std::env::home_dir();
        let folders = base.ancestors().chain(home.as_deref());
        let files = folders.flat_map(|folder| SELECTOR_FILES.map(|file| folder.join(file)));
        let stamps: Vec<_> = files
            .filter_map(|file| Some((Stamp::of(&file)?, file)))
            .collect();
        let selects = |name: &str| SELECTOR_VARIABLES.contains(&name) || name.ends_with("_VERSION");
        let mut variables: Vec<_> = std::env::vars_os()
            .filter(|(name, _)| name.to_str().is_some_and(selects))
            .collect();
        variables.sort();
        let link = (shim.canonicalize().ok(), Stamp::of(shim));
        let note = cache.note(Key::of(&(shim, link, stamps, variables)));

        let known = fs::read(&note)
            .ok()
            .and_then(|json| serde_json::from_slice::<Tool>(&json).ok());
        known
            .filter(|tool| Stamp::of(&tool.path).as_ref() == Some(&tool.stamp))
            .or_else(|| {
                let tool = self.ask(shim, base)?;
                cache::write_note(&note, &serde_json::to_vec(&tool).ok()?);
                Some(tool)
            })
    }

    fn ask(&self, shim: &Path, base: &Path) -> Option<Tool> {
        let output = Command::new(shim)
            .args(self.arguments)
            .current_dir(base)
            .env_remove("PYTHONPATH")
            .stdin(Stdio::null())
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let labelled = |line| {
            self.labels
                .iter()
                .find_map(|it| str::trim(line).strip_prefix(it))
        };
        let lines = stderr.lines().filter_map(labelled).chain(stdout.lines());
        let mut paths =
            (lines.map(PathBuf::from)).filter(|path| path.is_absolute() && path.exists());
        let name = shim.file_name()?;
        let real = match paths.next() {
            // A JDK 8 calls its `jre` folder its home.
            Some(prefix) if prefix.is_dir() => ["bin", "../bin"]
                .map(|bin| prefix.join(bin).join(name))
                .into_iter()
                .find(|program| program.exists()),
            program => program,
        };
        let real = real.unwrap_or_else(|| shim.to_owned());
        let mut roots: Vec<_> = paths.collect();
        // A link is no shim, and its program may use what is installed around it, as in conda.
        if real.canonicalize().ok() == shim.canonicalize().ok() {
            roots.push(installation(shim));
        }
        Tool::at(real, roots)
    }
}
