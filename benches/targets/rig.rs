//! A folder to measure in, and interleaved timing.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct Rig {
    folder: tempfile::TempDir,
    arbiter: PathBuf,
}

impl Rig {
    pub fn new() -> Self {
        let built = || env!("CARGO_BIN_EXE_arbiter").into();
        let rig = Self {
            folder: tempfile::tempdir().unwrap(),
            arbiter: std::env::var_os("ARBITER_BINARY").map_or_else(built, PathBuf::from),
        };
        rig.write("arbiter.toml", "");
        rig
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Runs a program directly, so that no shell's start-up is counted.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let program = match words[0].as_str() {
            "arbiter" => self.arbiter.clone(),
            local if local.starts_with("./") => self.path(local),
            other => other.into(),
        };
        let mut command = Command::new(program);
        command.args(&words[1..]).current_dir(self.folder.path());
        command
            .env("ARBITER_CACHE_DIR", self.path("cache"))
            .env("XDG_CACHE_HOME", self.path("cache"));
        // Cargo's library path would slow down every dynamically linked program.
        command.env_remove("CI").env_remove("LD_LIBRARY_PATH");
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command
    }

    /// Seconds. A failure stops the benchmark: a wrong run has no speed.
    pub fn time(&self, line: &str) -> f64 {
        let mut command = self.command(line);
        let started = Instant::now();
        let status = command.status().unwrap();
        assert!(status.success(), "`{line}` ended with {status}");
        started.elapsed().as_secs_f64()
    }

    /// Its stdout, however it ends.
    pub fn output(&self, line: &str) -> String {
        let output = self.command(line).stdout(Stdio::piped()).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    /// The median time of each command, over rounds that run them in turn, after one to warm up.
    pub fn race<const N: usize>(&self, rounds: usize, lines: [&str; N]) -> [f64; N] {
        let round = || lines.map(|line| self.time(line));
        round();
        let times: Vec<_> = (0..rounds).map(|_| round()).collect();
        std::array::from_fn(|index| median(times.iter().map(|round| round[index])))
    }

    /// The peak resident memory of the command's own process, in MiB, where `/proc` tells.
    pub fn peak_memory(&self, line: &str) -> f64 {
        let mut child = self.command(line).spawn().unwrap();
        let status = format!("/proc/{}/status", child.id());
        let mut peak = f64::NAN;
        while child.try_wait().unwrap().is_none() {
            let text = fs::read_to_string(&status).unwrap_or_default();
            let kib = text.lines().find_map(|line| {
                line.strip_prefix("VmHWM:")?
                    .split_whitespace()
                    .next()?
                    .parse::<f64>()
                    .ok()
            });
            peak = kib.map_or(peak, |kib| kib / 1024.0);
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(child.wait().unwrap().success(), "`{line}` failed");
        peak
    }

    /// Compiles a C or C++ file as the judge does, for the baselines to run.
    pub fn compile(&self, source: &Path, program: &str) {
        let compiler = if source.extension() == Some("c".as_ref()) {
            "cc"
        } else {
            "c++"
        };
        let built = |flags: &str| {
            self.command(&format!("{compiler} -O2 {flags} -o {program}"))
                .arg(source)
                .status()
                .unwrap()
                .success()
        };
        assert!(
            built("-static") || built(""),
            "cannot compile {}",
            source.display()
        );
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
