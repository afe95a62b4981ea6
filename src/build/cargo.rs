//! Asks Cargo what a package depends on, and has it build some of that.
//!
//! Cargo downloads crates and runs their build scripts, so it is the one tool that runs uncontained.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;

const POLL: Duration = Duration::from_millis(10);

/// A manifest's own profile could make libraries that a plain `rustc` cannot link.
const PROFILE: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_LTO", "false"),
    ("CARGO_PROFILE_RELEASE_PANIC", "unwind"),
    ("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only"),
];

pub(super) struct Cargo<'a> {
    pub program: PathBuf,
    pub rustc: &'a Path,
    pub manifest: &'a Path,
    pub target: &'a Path,
    pub cancel: &'a Cancel,
}

/// A package's dependencies, resolved.
#[derive(Serialize, Deserialize)]
pub(super) struct Graph {
    /// What a source in the package can name, and the id of each.
    pub externs: BTreeMap<String, String>,
    pub packages: BTreeMap<String, Package>,
    pub workspace_root: PathBuf,
}

#[derive(Hash, Serialize, Deserialize)]
pub(super) struct Package {
    /// Its manifest, if it is among the user's own files.
    pub local: Option<PathBuf>,
    pub features: Vec<String>,
    pub is_macro: bool,
    /// The ids of what its library links with.
    pub dependencies: Vec<String>,
}

/// A library that was built.
#[derive(Deserialize)]
pub(super) struct Artifact {
    pub package_id: String,
    pub filenames: Vec<PathBuf>,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

impl Target {
    fn is(&self, kinds: &[&str]) -> bool {
        self.kind.iter().any(|kind| kinds.contains(&kind.as_str()))
    }

    fn is_library(&self) -> bool {
        self.is(&["lib", "rlib", "proc-macro"])
    }
}

/// The parts of `cargo metadata` that matter here.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Listed>,
    resolve: Resolve,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    source: Option<String>,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    features: Vec<String>,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// `None` for an ordinary dependency.
    kind: Option<String>,
}

impl Edge {
    fn is(&self, kind: Option<&str>) -> bool {
        self.dep_kinds.iter().any(|it| it.kind.as_deref() == kind)
    }
}

impl Cargo<'_> {
    /// The inner error of each is what Cargo said.
    pub fn resolve(&self) -> Result<Result<Graph, String>> {
        let about = Command::new(self.rustc).arg("-vV").output()?.stdout;
        let about = String::from_utf8_lossy(&about);
        let host = about.lines().find_map(|line| line.strip_prefix("host: "));
        let mut arguments = vec!["metadata", "--format-version=1"];
        arguments.extend(
            host.into_iter()
                .flat_map(|host| ["--filter-platform", host]),
        );
        // The network is asked only for what is not here yet.
        let printed = match self.run(&[&arguments[..], &["--offline"]].concat())? {
            Err(_) => self.run(&arguments)?,
            printed => printed,
        };
        Ok(match printed {
            Ok(json) => Ok(Graph::new(
                serde_json::from_str(&json).context("cannot read what `cargo metadata` printed")?,
            )),
            Err(message) => Err(message),
        })
    }

    /// Builds the libraries of `wanted`, after forgetting those of `stale`.
    pub fn build(&self, wanted: &[&str], stale: &[&str]) -> Result<Result<Vec<Artifact>, String>> {
        let on = |command: &[&str], ids: &[&str]| {
            let packages = ids.iter().flat_map(|id| ["--package", id]);
            self.run(&command.iter().copied().chain(packages).collect::<Vec<_>>())
        };
        if !stale.is_empty()
            && let Err(message) = on(&["clean", "--release"], stale)?
        {
            return Ok(Err(message));
        }
        let json = "--message-format=json-render-diagnostics";
        let printed = on(&["build", "--release", "--lib", json], wanted)?;
        Ok(printed.map(|printed| {
            let artifacts = printed.lines().flat_map(serde_json::from_str::<Artifact>);
            artifacts.filter(|it| it.target.is_library()).collect()
        }))
    }

    fn run(&self, arguments: &[&str]) -> Result<Result<String, String>> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut child = Command::new(&self.program)
            .args(arguments)
            .args(["--quiet", "--color=never", "--manifest-path"])
            .arg(self.manifest)
            .current_dir(self.manifest.parent().unwrap_or(self.manifest))
            .env("RUSTC", self.rustc)
            .env("CARGO_TARGET_DIR", self.target)
            .envs(PROFILE)
            .stdin(Stdio::null())
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .process_group(0)
            .spawn()
            .with_context(|| format!("cannot start {}", self.program.display()))?;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if self.cancel.is_raised() {
                _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
            }
            std::thread::sleep(POLL);
        };
        self.cancel.check()?;
        Ok(if status.success() {
            Ok(text_of(stdout)?)
        } else {
            Err(text_of(stderr)?)
        })
    }
}

fn text_of(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim_end().to_owned())
}

impl Graph {
    fn new(metadata: Metadata) -> Self {
        let Resolve { root, nodes } = metadata.resolve;
        let (mut externs, mut packages) = (BTreeMap::new(), BTreeMap::new());
        for node in nodes {
            let Some(listed) = metadata.packages.iter().find(|it| it.id == node.id) else {
                continue;
            };
            let library = listed.targets.iter().find(|target| target.is_library());
            if node.id == root {
                let usable =
                    (node.deps.iter()).filter(|edge| edge.is(None) || edge.is(Some("dev")));
                externs.extend(usable.map(|edge| (edge.name.clone(), edge.pkg.clone())));
                externs.extend(library.map(|it| (it.name.replace('-', "_"), root.clone())));
            }
            let linked = node.deps.into_iter().filter(|edge| edge.is(None));
            let package = Package {
                local: (listed.source.is_none()).then(|| listed.manifest_path.clone()),
                features: node.features,
                is_macro: library.is_some_and(|it| it.is(&["proc-macro"])),
                dependencies: linked.map(|edge| edge.pkg).collect(),
            };
            packages.insert(node.id, package);
        }
        Self {
            externs,
            packages,
            workspace_root: metadata.workspace_root,
        }
    }

    /// The packages that `rustc` loads in order to use `ids`. A macro's own are linked into it.
    pub fn closure<'a>(&'a self, ids: &[&'a str]) -> BTreeMap<&'a str, &'a Package> {
        let (mut reached, mut pending) = (BTreeMap::new(), ids.to_vec());
        while let Some(id) = pending.pop() {
            if let Some(package) = self.packages.get(id)
                && reached.insert(id, package).is_none()
                && !package.is_macro
            {
                pending.extend(package.dependencies.iter().map(String::as_str));
            }
        }
        reached
    }
}
