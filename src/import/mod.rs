//! Brings problems into a workspace.
//!
//! Each format is read into a [`Draft`], which touches nothing. [`install`] then writes drafts
//! whole or not at all.

mod archive;
mod companion;
mod draft;
mod install;
mod kattis;
mod listener;
mod plain;
mod polygon;

use std::fs::File;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

pub use companion::Task;
pub use draft::Draft;
pub use install::install;
pub use listener::{Delivery, Listener};

use self::draft::slug;
use crate::cancel::Cancel;
use crate::path::UserPath;
use crate::text;
use crate::units::Bytes;
use crate::workspace::{Problem, Tree, Workspace, is_clutter, is_package};

const LARGEST_FILE: Bytes = Bytes::mib(1024);
const LARGEST_IMPORT: Bytes = Bytes::mib(8 * 1024);

/// Gives a problem whose package states no time limit one.
pub type Timer<'a> = &'a dyn Fn(&mut Problem) -> Result<()>;

/// A folder or a file to import from. Its drafts are good for as long as it lives.
pub struct ImportSource {
    /// For a problem that does not name itself.
    name: String,
    content: Content,
}

enum Content {
    Task(Box<Task>),
    Files {
        tree: Tree,
        _unpacked: Option<TempDir>,
    },
}

impl ImportSource {
    /// An archive is unpacked in a hidden folder in `room`, since `/tmp` is often small.
    pub fn open(path: &UserPath, room: &UserPath, cancel: &Cancel) -> Result<Self> {
        if path.is_dir() {
            let tree = Tree::open(path)?;
            let is_telling = |name: &&std::ffi::OsStr| *name != "test" && *name != "tests";
            let name = tree.root().iter().rfind(is_telling).unwrap_or_default();
            return Ok(Self {
                name: name.to_string_lossy().into_owned(),
                content: Content::Files {
                    tree,
                    _unpacked: None,
                },
            });
        }
        ensure!(path.exists(), "it does not exist");
        ensure!(path.is_file(), "it is neither a file nor a folder");
        let mut head = Vec::new();
        File::open(path)?.take(256).read_to_end(&mut head)?;
        let content = if head.starts_with(b"PK") {
            let unpacked = install::hidden_folder_in(room)?;
            let folder = room.join(unpacked.path());
            archive::unpack(path, &folder, cancel)?;
            Content::Files {
                tree: Tree::open(&folder)?,
                _unpacked: Some(unpacked),
            }
        } else if head.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{') {
            let is_small = path.metadata()?.len() <= Task::LARGEST.0;
            ensure!(is_small, "it is over {}, the limit", Task::LARGEST);
            Content::Task(Box::new(Task::parse(&text::read(path)?)?))
        } else {
            bail!(
                "it is not a zip or Competitive Companion's JSON. \
                 If it is another kind of archive, unpack it and import the folder"
            );
        };
        let stem = path.file_stem().unwrap_or_default();
        Ok(Self {
            name: stem.to_string_lossy().into_owned(),
            content,
        })
    }

    /// One draft or, for a contest's folder of packages, one for each.
    pub fn drafts(&self, workspace: &Workspace, timer: Timer<'_>) -> Result<Vec<Draft>> {
        let tree = match &self.content {
            Content::Task(task) => return Ok(vec![task.draft()?]),
            Content::Files { tree, .. } => tree,
        };
        let packages = packages_in(tree.root(), 3);
        if packages.is_empty() {
            return Ok(vec![plain::draft(tree, &self.name)?]);
        }
        let draft = |folder: &UserPath| {
            let package = Tree::open(folder)?;
            let is_top = package.root() == tree.root();
            let name = if is_top {
                self.name.clone()
            } else {
                package.root().name()
            };
            let draft = if polygon::is_package(folder) {
                polygon::draft(&package, &name, &workspace.languages)
            } else {
                kattis::draft(workspace, &package, &name, timer)
            };
            match draft {
                Err(error) if !is_top => Err(error).context(tree.name_of(folder)),
                draft => draft,
            }
        };
        packages.iter().map(draft).collect()
    }
}

/// Looks `depth` levels down: a zip of a contest has `CONTEST/problems/NAME/`.
fn packages_in(folder: &UserPath, depth: usize) -> Vec<UserPath> {
    if polygon::is_package(folder) || is_package(folder) {
        return vec![folder.clone()];
    }
    let mut packages = Vec::new();
    if depth > 0 {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder && !is_clutter(&entry.file_name()) {
                packages.extend(packages_in(&folder.join(entry.path()), depth - 1));
            }
        }
    }
    packages.sort();
    packages
}

/// Keeps count of what an import holds, and refuses it as soon as that is too much.
#[derive(Default)]
struct Allowance {
    used: u64,
}

impl Allowance {
    fn take(&mut self, name: &str, size: u64) -> Result<()> {
        ensure!(
            size <= LARGEST_FILE.0,
            "{name} is {}, and the limit for a file is {LARGEST_FILE}",
            Bytes(size)
        );
        self.used += size;
        ensure!(
            self.used <= LARGEST_IMPORT.0,
            "its files come to over {LARGEST_IMPORT}, which is the limit"
        );
        Ok(())
    }
}
