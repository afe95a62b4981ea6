//! Opens a file in the user's editor.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::build::on_path;
use crate::path::UserPath;
use crate::workspace::Workspace;

/// These draw in the terminal, and all take `+LINE`.
const IN_TERMINAL: [&str; 12] = [
    "editor", "hx", "jed", "joe", "kak", "mcedit", "micro", "nano", "ne", "nvim", "vi", "vim",
];

pub struct Editor {
    /// `{file}` and `{line}` stand for those.
    words: Vec<String>,
    /// It was chosen for arbiter, not for every program.
    is_chosen: bool,
}

impl Editor {
    /// The first of: `given`, the workspace's `editor`, VS Code if this is its terminal, `$VISUAL`
    /// and `$EDITOR`. An empty command means none.
    pub fn find(workspace: &Workspace, given: Option<&str>) -> Result<Option<Self>> {
        let chosen = given.or(workspace.settings.editor.as_deref());
        let variable = |name| env::var(name).ok().filter(|it| !it.is_empty());
        let is_in_code = variable("TERM_PROGRAM").as_deref() == Some("vscode")
            && on_path("code", &workspace.base).is_some();
        let command = (chosen.map(str::to_owned))
            .or(is_in_code.then(|| "code --goto {file}:{line}".to_owned()))
            .or_else(|| variable("VISUAL"))
            .or_else(|| variable("EDITOR"))
            .unwrap_or_default();
        let words = shlex::split(&command)
            .with_context(|| format!("the editor's command has an open quote: {command}"))?;
        let is_chosen = chosen.is_some();
        Ok((!words.is_empty()).then_some(Self { words, is_chosen }))
    }

    /// It must be given the terminal, and waited for.
    pub fn needs_terminal(&self) -> bool {
        let program = Path::new(&self.words[0]).file_stem().unwrap_or_default();
        let has = |start: &str| self.words.iter().any(|word| word.starts_with(start));
        IN_TERMINAL.iter().any(|name| program == *name) && !has("--remote")
            || has("-nw")
            || has("--tty")
    }

    /// Whether a new solution is opened unasked. `$EDITOR` alone never takes the screen away.
    pub fn opens_new_files(&self) -> bool {
        self.is_chosen || !self.needs_terminal()
    }

    /// No shell reads it, so a file's name stays one word.
    pub fn command(&self, file: &UserPath, line: Option<usize>) -> Command {
        let (name, number) = (file.to_string_lossy(), line.unwrap_or(1).to_string());
        let fill = |word: &String| word.replace("{line}", &number).replace("{file}", &name);
        let mut command = Command::new(&self.words[0]);
        command.args(self.words[1..].iter().map(fill));
        if !self.words.iter().any(|word| word.contains("{file}")) {
            let line = line.filter(|_| self.needs_terminal());
            command.args(line.map(|line| format!("+{line}")));
            command.arg(file.as_os_str());
        }
        command.current_dir(file.base());
        if !self.needs_terminal() {
            // In a group of its own, its window outlives the terminal.
            (command.stdin(Stdio::null()).stdout(Stdio::null()))
                .stderr(Stdio::null())
                .process_group(0);
        }
        command
    }
}
