//! Writes a problem's cases and settings.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::MetadataExt;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::DocumentMut;

use super::atomic::{clear_leftovers, write_pair};
use super::{Case, Data, Origin, Problem, is_clutter, lone, write_atomically};
use crate::path::UserPath;
use crate::text;

/// A place for a case among a problem's tests.
pub struct NewCase {
    pub name: String,
    pub input: UserPath,
    pub answer: UserPath,
    overwrite: bool,
}

impl Problem {
    /// Where its settings are, or would be. A package has its own format.
    pub fn settings_file(&self) -> Result<UserPath> {
        match &self.origin {
            Origin::Workspace => Ok(self.read_from[0].join(Self::FILE)),
            Origin::Lone(source) => lone::settings_file(source),
            Origin::Package { .. } => bail!(
                "{} is a Kattis package, which is never changed: `arbiter import` makes a copy",
                self.id
            ),
        }
    }

    /// Changes its settings as they are on disk now, and keeps the file's comments and layout.
    pub fn edit_settings(&self, edit: impl FnOnce(&mut DocumentMut)) -> Result<UserPath> {
        let file = self.settings_file()?;
        let text = if file.is_present()? {
            text::read(&file)?
        } else {
            String::new()
        };
        let mut document = text
            .parse()
            .with_context(|| format!("{file} is not valid TOML"))?;
        edit(&mut document);
        let real = file.real().unwrap_or(file.clone());
        write_atomically(&real, document.to_string().as_bytes(), true).map(|()| file)
    }

    /// The case that has this input already, if there is one.
    pub fn case_with_input(&self, input: &[u8]) -> Option<&Case> {
        self.cases.iter().find(|case| {
            let head = case.input.head(2 * input.len() as u64 + 8, self.cleaning());
            head.is_ok_and(|(head, is_whole)| is_whole && head == input)
        })
    }

    /// Where its new cases go. Those that join cph's go beside the source.
    pub(super) fn case_folder(&self) -> UserPath {
        match &self.origin {
            Origin::Lone(source) if self.tests.is_file() => source.folder(),
            _ => self.tests.clone(),
        }
    }

    /// The name that makes a case this problem's, in a folder that others share.
    pub(super) fn own_case_name(&self, name: &str) -> String {
        let prefix = &self.case_prefix;
        format!("{prefix}{}", name.strip_prefix(prefix).unwrap_or(name))
    }

    /// Clears away what a killed command left among its tests.
    pub fn clear_leftovers(&self) {
        let folder = self.case_folder();
        let is_shared = matches!(&self.origin, Origin::Lone(source) if source.folder() == folder);
        clear_leftovers(&folder, if is_shared { 1 } else { usize::MAX });
    }

    /// The place for the answer of a case that has none, if the case is in a file of its own.
    pub fn place_answer(case: &Case) -> Option<UserPath> {
        let Data::File(input) = &case.input else {
            return None;
        };
        let answer = input
            .folder()
            .join(super::pairing::answer_for(&input.name()));
        if answer != *input {
            // `a.out` is what a compiler would write over.
            return Some(if answer.name() == "a.out" {
                answer.with_extension("ans")
            } else {
                answer
            });
        }
        let side = input.ancestors().find(|it| {
            it.file_name()
                .and_then(|it| it.to_str())
                .is_some_and(super::pairing::is_side_folder)
        })?;
        let side = input.join(side);
        Some(
            side.folder()
                .join(super::pairing::answer_for(&side.name()))
                .join(input.strip_prefix(&side).ok()?),
        )
    }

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
        let in_files = || {
            self.cases
                .iter()
                .filter(|case| matches!(case.input, Data::File(_)))
        };
        let own = self.own_case_name(name);
        let existing = in_files()
            .find(|case| case.name == name)
            .or_else(|| in_files().find(|case| case.name == own));
        let name = existing.map_or(&own, |case| &case.name);
        let file = |data: Option<&Data>, extension| match data {
            Some(Data::File(path)) => path.clone(),
            _ => self.case_folder().join(format!("{name}.{extension}")),
        };
        let place = NewCase {
            name: name.to_owned(),
            input: file(existing.map(|case| &case.input), "in"),
            answer: existing
                .filter(|case| case.answer.is_none())
                .and_then(Self::place_answer)
                .unwrap_or_else(|| file(existing.and_then(|case| case.answer.as_ref()), "out")),
            overwrite,
        };
        if let Some(taken) = place.files().find(|path| !overwrite && path.exists()) {
            bail!("{taken} exists: choose another name, or replace it with --force");
        }
        Ok(place)
    }

    /// The first of `PREFIX1`, `PREFIX2`, … that is free.
    pub fn place_next_case(&self, prefix: &str, also_taken: &[&str]) -> Result<NewCase> {
        self.place_case(&format!("{prefix}1"), true)?;
        let taken = self
            .cases
            .iter()
            .map(|case| &*case.name)
            .chain(also_taken.iter().copied());
        let taken = HashSet::<&str>::from_iter(taken);
        let mut places = (1..)
            .map(|number| format!("{prefix}{number}"))
            .filter(|name| !taken.contains(&**name) && !taken.contains(&*self.own_case_name(name)))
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

    /// Returns the files written, as the user would name them, the input first. On disk it takes
    /// its name last: it is what makes a case.
    pub fn write(&self, input: &[u8], answer: Option<&[u8]>) -> Result<Vec<String>> {
        let Some(answer) = answer else {
            write_atomically(&self.input, input, false)?;
            return Ok(vec![self.input.to_string()]);
        };
        write_pair(
            [(&self.answer, answer), (&self.input, input)],
            self.overwrite,
        )?;
        // On a disk that ignores letter case, another name may be the very file just written.
        let identity = |path: &UserPath| path.metadata().map(|file| file.ino()).ok();
        let is_stale = |path: &UserPath| {
            path.exists()
                && ![&self.input, &self.answer]
                    .map(identity)
                    .contains(&identity(path))
        };
        for stale in self.files().filter(is_stale) {
            fs::remove_file(&stale).with_context(|| format!("cannot remove {stale}"))?;
        }
        Ok(vec![self.input.to_string(), self.answer.to_string()])
    }
}
