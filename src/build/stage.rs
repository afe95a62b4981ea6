//! Gathers the files of one build: the source, what it includes, and any driver.

use std::collections::BTreeMap;
use std::fs;
use std::hash::Hash;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use walkdir::WalkDir;

use super::names::Names;
use super::recipe::Recipe;
use super::{BuildFailure, BuildRequest, Missing};
use crate::driver::{self, Signature};
use crate::language::{Language, java};
use crate::path::UserPath;
use crate::text;
use crate::units::Bytes;

/// A lone source is always compiled under this name, so that its own (`random.py`, `-x.c`,
/// `my file.rs`) can never upset a compiler.
const MAIN_STEM: &str = "arbiter_main";
const MAX_FILE: Bytes = Bytes::mib(64);

#[derive(Default)]
pub(super) struct Stage {
    /// By their names in the build folder.
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// Includes that the compiler finds by an absolute path, and reads where they are.
    outside: BTreeMap<PathBuf, Vec<u8>>,
    pub main: PathBuf,
    /// The files that are handed to the compiler.
    pub units: Vec<PathBuf>,
    pub class: String,
    pub names: Names,
    /// Every place where an include was looked for, whether or not it was there.
    pub searched: Vec<PathBuf>,
}

impl Stage {
    pub fn collect(
        request: &BuildRequest<'_>,
        recipe: &Recipe,
    ) -> Result<Result<Self, BuildFailure>> {
        let (path, language) = (&request.source.path, &request.source.language);
        let mut stage = if path.is_dir() {
            Self::of_folder(path, language)?
        } else {
            Self::of_file(path, recipe)?
        };
        stage.add_extras(language);
        if let Some(signature) = request.signature {
            let Some(dialect) = language.driver else {
                let why = format!(
                    "{} has no LeetCode driver: use Rust, C++, Python or Java",
                    language.name
                );
                return Ok(Err(BuildFailure::Unsupported(Missing(why))));
            };
            stage.wrap(dialect, signature, language);
        } else if language.run.uses("class") && !stage.name_classes() {
            return Ok(Err(BuildFailure::Rejected(
                "no class has `public static void main(String[] args)`".to_owned(),
            )));
        }
        Ok(Ok(stage))
    }

    pub fn of_text(language: &Language, text: &str) -> Self {
        let main = Path::new(MAIN_STEM).with_extension(language.extension());
        Self {
            files: BTreeMap::from([(main.clone(), text.into())]),
            units: vec![main.clone()],
            main,
            ..Self::default()
        }
    }

    fn of_file(path: &UserPath, recipe: &Recipe) -> Result<Self> {
        let language = &recipe.language;
        let path = path.real()?;
        let mut stage = Self::default();
        let local = stage.follow_includes(&path, recipe)?;
        // The copies keep their places relative to one another, so that `../lib.h` still resolves.
        let top = path
            .ancestors()
            .skip(1)
            .find(|top| local.keys().all(|file| file.starts_with(top)));
        for (file, bytes) in local {
            let mut name = file.strip_prefix(top.unwrap_or(Path::new("/")))?.to_owned();
            if file == *path {
                name = name
                    .with_file_name(MAIN_STEM)
                    .with_extension(language.extension());
                stage.main.clone_from(&name);
            }
            stage.add(name, path.join(file), bytes);
        }
        stage.units = vec![stage.main.clone()];
        Ok(stage)
    }

    /// Returns the files reached by relative names, `main` among them, and notes the others.
    fn follow_includes(
        &mut self,
        main: &UserPath,
        recipe: &Recipe,
    ) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        let (language, folders) = (&recipe.language, recipe.include_folders());
        let patterns = language
            .includes
            .iter()
            .map(|include| Ok((Regex::new(&include.pattern)?, &include.files)));
        let patterns = patterns.collect::<Result<Vec<_>>>()?;
        let mut local = BTreeMap::new();
        let forced = recipe
            .forced_headers()
            .into_iter()
            .map(|header| (header, false));
        let mut pending = Vec::from_iter(forced.chain([(main.to_path_buf(), true)]));
        while let Some((file, is_local)) = pending.pop() {
            let found = if is_local {
                &mut local
            } else {
                &mut self.outside
            };
            if found.contains_key(&file) {
                continue;
            }
            let bytes = read(&main.join(&file))?;
            for name in included_names(&String::from_utf8_lossy(&bytes), &file, &patterns) {
                let beside = tidy(&file.with_file_name(&name));
                let stays_local = is_local && Path::new(&name).is_relative();
                let elsewhere = folders
                    .iter()
                    .map(|folder| (tidy(&folder.join(&name)), false));
                let places = [(beside, stays_local)].into_iter().chain(elsewhere);
                self.searched.extend(places.clone().map(|(place, _)| place));
                pending.extend(places.filter(|(place, _)| place.is_file() && !is_test_data(place)));
            }
            found.insert(file, bytes);
        }
        Ok(local)
    }

    fn of_folder(folder: &UserPath, language: &Language) -> Result<Self> {
        let mut stage = Self::default();
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_visible)
        {
            let entry = entry?;
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(folder)?.to_owned();
                let file = folder.join(entry.path());
                stage.add(name, file.clone(), read(&file)?);
            }
        }
        stage.units = stage
            .files
            .keys()
            .filter(|name| language.owns(name))
            .cloned()
            .collect();
        let rank = |name: &&PathBuf| {
            let is_main = |stem: &str| ["main", "__main__"].contains(&stem.to_lowercase().as_str());
            let named_main = name
                .file_stem()
                .and_then(|stem| stem.to_str())
                .is_some_and(is_main);
            let has_main = memchr::memmem::find(&stage.files[*name], b"main").is_some();
            (!named_main, !has_main, name.components().count())
        };
        stage.main = stage
            .units
            .iter()
            .min_by_key(rank)
            .cloned()
            .unwrap_or_default();
        Ok(stage)
    }

    fn add_extras(&mut self, language: &Language) {
        let extras = language
            .files
            .iter()
            .filter_map(|(name, text)| Some((Path::new(name).file_name()?, text)));
        self.files
            .extend(extras.map(|(name, text)| (name.into(), text.clone().into())));
    }

    fn add(&mut self, name: PathBuf, original: UserPath, bytes: Vec<u8>) {
        self.names.0.push((name.clone(), original));
        self.files.insert(name, bytes);
    }

    /// Takes the main file out of the stage, to be put back as `name`.
    fn rename_main(&mut self, name: &Path) -> Vec<u8> {
        let staged = self
            .names
            .0
            .iter_mut()
            .map(|(staged, _)| staged)
            .chain(&mut self.units);
        staged
            .filter(|staged| **staged == self.main)
            .for_each(|staged| name.clone_into(staged));
        let old = std::mem::replace(&mut self.main, name.to_owned());
        self.files.remove(&old).unwrap_or_default()
    }

    fn wrap(&mut self, dialect: driver::Dialect, signature: &Signature, language: &Language) {
        let folder = self.main.parent().map(Path::to_owned).unwrap_or_default();
        let source = String::from_utf8_lossy(&self.files[&self.main]).into_owned();
        let wrapped = driver::wrap(dialect, signature, &source);
        self.rename_main(&folder.join(&wrapped.user_file));
        self.main = folder.join(&wrapped.entry);
        self.class = self
            .main
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        self.files.extend(
            wrapped
                .files
                .into_iter()
                .map(|(name, text)| (folder.join(name), text.into())),
        );
        self.units = match dialect {
            driver::Dialect::Java | driver::Dialect::Python => self
                .files
                .keys()
                .filter(|name| language.owns(name))
                .cloned()
                .collect(),
            _ => vec![self.main.clone()],
        };
    }

    /// Finds the class to run, and names its file as `javac` demands. False if there is none.
    fn name_classes(&mut self) -> bool {
        let classes = |unit: &PathBuf| {
            (
                unit.clone(),
                java::classes(&String::from_utf8_lossy(&self.files[unit])),
            )
        };
        let runnable = [&self.main]
            .into_iter()
            .chain(&self.units)
            .map(classes)
            .find(|(_, found)| found.main.is_some());
        let Some((
            unit,
            java::Classes {
                public,
                main: Some(class),
            },
        )) = runnable
        else {
            return false;
        };
        let name = public.map_or(unit.clone(), |public| {
            unit.with_file_name(public).with_extension("java")
        });
        (self.main, self.class) = (unit, class);
        // `javac` turns down a comment in a legacy encoding, which no other compiler minds.
        let text = String::from_utf8_lossy(&self.rename_main(&name)).into_owned();
        self.files.insert(name, text.into());
        true
    }

    pub fn content(&self) -> impl Hash {
        (&self.files, &self.outside)
    }

    pub fn outside(&self) -> impl Iterator<Item = PathBuf> {
        self.outside.keys().cloned()
    }

    pub fn mentions(&self, phrase: &str) -> bool {
        self.files
            .values()
            .any(|text| memchr::memmem::find(text, phrase.as_bytes()).is_some())
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        for (name, bytes) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .and_then(|()| fs::set_permissions(&path, fs::Permissions::from_mode(0o755)))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    /// Drops the files' contents, which a built program has no use for.
    pub fn forget_contents(&mut self) {
        self.files.clear();
        self.outside.clear();
    }
}

fn read(file: &UserPath) -> Result<Vec<u8>> {
    let unreadable = || format!("cannot read {}", file);
    let mut bytes = Vec::new();
    let opened = fs::File::open(file).with_context(unreadable)?;
    opened
        .take(MAX_FILE.0 + 1)
        .read_to_end(&mut bytes)
        .with_context(unreadable)?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE.0,
        "{} is over {MAX_FILE}, the limit for a source",
        file
    );
    text::decode(&bytes).with_context(unreadable)
}

fn included_names(source: &str, file: &Path, patterns: &[(Regex, &Vec<String>)]) -> Vec<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = Vec::new();
    for (pattern, files) in patterns {
        for found in source.lines().flat_map(|line| pattern.captures_iter(line)) {
            for file in *files {
                let mut name = String::new();
                found.expand(&file.replace("{stem}", &stem), &mut name);
                if name.contains("{module}") {
                    let list = found.get(1).map_or("", |list| list.as_str());
                    names.extend(modules(list).map(|module| name.replace("{module}", &module)));
                } else {
                    names.push(name);
                }
            }
        }
    }
    names
}

/// The paths that an import list leads through: `a.b as c, d` gives `a`, `a/b` and `d`.
fn modules(list: &str) -> impl Iterator<Item = String> {
    let dotted = list
        .split(',')
        .filter_map(|item| item.split_whitespace().next());
    dotted.flat_map(|name| {
        let parts: Vec<_> = name.trim_start_matches('.').split('.').collect();
        (1..=parts.len()).map(move |count| parts[..count].join("/"))
    })
}

/// A solution may not pass by including the answer.
fn is_test_data(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["in", "out", "ans"]
        .iter()
        .any(|data| extension.eq_ignore_ascii_case(data))
}

/// Resolves `.` and `..` by spelling alone.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = tidied.pop(),
            other => tidied.push(other),
        }
    }
    tidied
}
