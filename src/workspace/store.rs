//! Writes to a workspace so that a crash or a full disk leaves each file whole or absent.

use std::fs::{self, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use anyhow::{Context, Result, bail, ensure};

use super::{Data, Problem, is_clutter};
use crate::path::UserPath;

/// Replaces an existing file only if `overwrite` is set.
pub fn write_atomically(path: &UserPath, bytes: &[u8], overwrite: bool) -> Result<()> {
    Unpublished::new(path, bytes)?.publish(overwrite)
}

/// A file that is fully on disk, under a hidden name beside its own.
struct Unpublished<'a> {
    file: tempfile::NamedTempFile,
    path: &'a UserPath,
}

impl<'a> Unpublished<'a> {
    fn new(path: &'a UserPath, bytes: &[u8]) -> Result<Self> {
        let write = || {
            let folder = &path.folder();
            fs::create_dir_all(folder)?;
            let mut file = tempfile::Builder::new()
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(folder)?;
            file.write_all(bytes)?;
            file.as_file().sync_all().map(|()| file)
        };
        let file = write().with_context(|| format!("cannot write {}", path))?;
        Ok(Self { file, path })
    }

    fn publish(self, overwrite: bool) -> Result<()> {
        let published = if overwrite {
            self.file.persist(self.path)
        } else {
            self.file.persist_noclobber(self.path)
        };
        match published.map_err(|failure| failure.error) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{} exists: --force replaces it", self.path)
            }
            result => result
                .map(drop)
                .with_context(|| format!("cannot write {}", self.path)),
        }
    }
}

/// A place for a case among a problem's tests.
pub struct NewCase {
    pub name: String,
    pub input: UserPath,
    pub answer: UserPath,
    overwrite: bool,
}

impl Problem {
    /// Checks the name, and that it is free unless `overwrite` is set.
    pub fn place_case(&self, name: &str, overwrite: bool) -> Result<NewCase> {
        self.ensure_changeable()?;
        let name = name.strip_suffix(".in").unwrap_or(name);
        let is_plain = |part: &str| {
            !part.is_empty() && !is_clutter(part.as_ref()) && !part.contains(char::is_control)
        };
        ensure!(
            name.split('/').all(is_plain),
            "{name:?} cannot name a case: use a name such as `edge-1` or `large/2`"
        );
        let existing = self.cases.iter().find(|case| case.name == name);
        let file = |data: Option<&Data>, extension| match data {
            Some(Data::File(path)) => path.clone(),
            _ => self.tests.join(format!("{name}.{extension}")),
        };
        let place = NewCase {
            name: name.to_owned(),
            input: file(existing.map(|case| &case.input), "in"),
            answer: file(existing.and_then(|case| case.answer.as_ref()), "out"),
            overwrite,
        };
        if let Some(taken) = place.files().find(|path| !overwrite && path.exists()) {
            bail!(
                "{} exists: choose another name, or replace it with --force",
                taken
            );
        }
        Ok(place)
    }

    /// The first of `PREFIX1`, `PREFIX2`, … that is free.
    pub fn place_next_case(&self, prefix: &str, also_taken: &[&str]) -> Result<NewCase> {
        self.place_case(&format!("{prefix}1"), true)?;
        let names = (1..).map(|number| format!("{prefix}{number}"));
        let mut places = names
            .filter(|name| !also_taken.contains(&&**name))
            .flat_map(|name| self.place_case(&name, false));
        Ok(places.next().expect("the numbers do not run out"))
    }
}

impl NewCase {
    fn files(&self) -> impl Iterator<Item = UserPath> {
        [
            self.input.clone(),
            self.answer.clone(),
            self.answer.with_extension("ans"),
            self.answer.with_extension("out"),
        ]
        .into_iter()
    }

    /// Both files are on disk before either takes its name, and the input comes last: it is what
    /// makes a case.
    pub fn write(&self, input: &[u8], answer: &[u8]) -> Result<()> {
        let drafts = [
            Unpublished::new(&self.answer, answer)?,
            Unpublished::new(&self.input, input)?,
        ];
        drafts
            .into_iter()
            .try_for_each(|draft| draft.publish(self.overwrite))?;
        // On a disk that ignores letter case, another name may be the very file just written.
        let identity = |path: &UserPath| path.metadata().map(|file| file.ino()).ok();
        let is_stale = |path: &UserPath| {
            path.exists()
                && ![&self.input, &self.answer]
                    .map(identity)
                    .contains(&identity(path))
        };
        for stale in self.files().filter(is_stale) {
            fs::remove_file(&stale).with_context(|| format!("cannot remove {}", stale))?;
        }
        Ok(())
    }
}
