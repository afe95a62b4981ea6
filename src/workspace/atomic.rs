//! Writes files so that a crash or a full disk leaves each whole or absent, and a pair of them
//! both new or both old once the next command has cleared up.

use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::path::UserPath;

/// A file on its way is called `.arbiter-TAG-NAME`, where the tag is random.
const PREFIX: &str = ".arbiter-";
/// Of a pair, the one that takes its name last is `.arbiter-TAG+NAME`.
const MARKS: [char; 2] = ['-', '+'];
const TAG_LENGTH: usize = 8;

/// Replaces an existing file only if `overwrite` is set.
pub fn write_atomically(path: &UserPath, bytes: &[u8], overwrite: bool) -> Result<()> {
    Unpublished::new(path, bytes, &tag(), MARKS[0])?.publish(overwrite)
}

/// Both are on disk before either takes its name, which they do in this order.
pub(super) fn write_pair(files: [(&UserPath, &[u8]); 2], overwrite: bool) -> Result<()> {
    let tag = tag();
    let first = Unpublished::new(files[0].0, files[0].1, &tag, MARKS[0])?;
    let last = Unpublished::new(files[1].0, files[1].1, &tag, MARKS[1])?;
    first.publish(overwrite)?;
    last.publish(overwrite)
}

/// Clears up after killed writers, `depth` levels down: a pair that was half published is
/// finished, and any other file on its way is removed.
pub(super) fn clear_leftovers(folder: &UserPath, depth: usize) {
    let entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten();
    let leftovers = Vec::from_iter(entries.filter_map(|entry| {
        let (tag, rest) = entry
            .file_name()
            .to_str()?
            .strip_prefix(PREFIX)?
            .split_at_checked(TAG_LENGTH)?;
        let last = rest
            .strip_prefix(MARKS[1])
            .map(|name| entry.path().with_file_name(name));
        rest.starts_with(MARKS)
            .then(|| (tag.to_owned(), last, entry.path().to_owned()))
    }));
    // The last of a pair is dealt with while it still shows whether the first was published.
    let (lasts, firsts): (Vec<_>, Vec<_>) = leftovers.iter().partition(|it| it.1.is_some());
    for (tag, last, file) in lasts.into_iter().chain(firsts.iter().copied()) {
        // A writer that is alive holds the lock. What fails here is tried again next time.
        if File::open(file).is_ok_and(|file| file.try_lock().is_ok()) {
            _ = match last
                .as_ref()
                .filter(|_| firsts.iter().all(|first| first.0 != *tag))
            {
                Some(name) => fs::rename(file, name),
                None => fs::remove_file(file),
            };
        }
    }
}

fn tag() -> String {
    String::from_iter((0..TAG_LENGTH).map(|_| fastrand::alphanumeric()))
}

/// A file that is fully on disk, under a hidden name beside its own.
struct Unpublished<'a> {
    file: NamedTempFile,
    path: &'a UserPath,
}

impl<'a> Unpublished<'a> {
    fn new(path: &'a UserPath, bytes: &[u8], tag: &str, mark: char) -> Result<Self> {
        // Only the last of a pair needs its name, which may be too long to add to.
        let name = if mark == MARKS[1] {
            path.name()
        } else {
            String::new()
        };
        let write = || {
            fs::create_dir_all(path.folder())?;
            let mut file = tempfile::Builder::new()
                .prefix(&format!("{PREFIX}{tag}{mark}{name}"))
                .rand_bytes(0)
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(path.folder())?;
            // Some network file systems have no locks, and then nothing is cleared up on them.
            _ = file.as_file().lock();
            file.write_all(bytes)?;
            file.as_file().sync_all().map(|()| file)
        };
        let file = write().with_context(|| format!("cannot write {path}"))?;
        Ok(Self { file, path })
    }

    fn publish(self, overwrite: bool) -> Result<()> {
        let Self { file, path } = self;
        let published = if overwrite {
            file.persist(path)
        } else {
            file.persist_noclobber(path)
        };
        match published.map_err(|failure| failure.error) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{path} exists: --force replaces it")
            }
            result => result
                .map(drop)
                .with_context(|| format!("cannot write {path}")),
        }
    }
}
