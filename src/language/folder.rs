//! A program that is a folder: which of its files belong to it, and which one starts it.

use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

use super::{Languages, Source};
use crate::path::UserPath;
use crate::text;

/// A folder with more entries than this is a collection, and is not read through to find that out.
const MOST_ENTRIES: usize = 2000;

impl Source {
    /// The file itself, or a folder's file that is called `main`.
    pub fn main_file(&self) -> Option<UserPath> {
        if !self.path.is_dir() {
            return Some(self.path.clone());
        }
        let folders = [self.path.clone(), self.path.join("src")];
        let mut files = folders.iter().flat_map(UserPath::entries).flatten();
        files.find(|file| is_named_main(file) && self.language.owns(file))
    }

    /// The one program that `folder` holds, and how many sources it has. `None` if it holds
    /// several, or none that is called `main`.
    pub fn of_folder(folder: &UserPath, languages: &Languages) -> Option<(Self, usize)> {
        let mut tops = [folder.clone(), folder.join("src")]
            .into_iter()
            .flat_map(|it| it.entries())
            .flatten();
        let main = tops.find(|file| is_named_main(file) && languages.of_file(file).is_some())?;
        let source = Self {
            path: folder.clone(),
            language: languages.of_file(&main)?.clone(),
        };
        let entries = WalkDir::new(folder).min_depth(1).into_iter();
        let entries = entries.filter_entry(|entry| !is_made_by_tools(entry.path()));
        let files: Vec<_> = (entries.flatten().take(MOST_ENTRIES))
            .map(|it| folder.join(it.path()))
            .collect();
        let is_other = |file: &&UserPath| {
            **file != main && file.is_file() && languages.of_file(file).is_some()
        };
        let read = |file| Some((file, text::read(file).ok()?));
        let others: Vec<_> = files
            .iter()
            .filter(is_other)
            .map(read)
            .collect::<Option<_>>()?;
        let main_text = text::read(&main).ok()?;

        // Any script could be a program, so there a part is one that some other file imports.
        let is_script = source.language.run.uses("source");
        let is_imported = |file: &UserPath| {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let import = format!(
                r"\b(?:import|from|require)\b.*\b{}\b",
                regex_lite::escape(&stem)
            );
            let mut texts = others.iter().map(|(_, text)| text).chain([&main_text]);
            stem == "__init__"
                || Regex::new(&import).is_ok_and(|it| texts.any(|text| it.is_match(text)))
        };
        let is_part = |(file, text): &(&UserPath, String)| {
            source.language.owns(file)
                && if is_script {
                    is_imported(file)
                } else {
                    !defines_main(text)
                }
        };
        let is_whole = files.len() < MOST_ENTRIES
            && (is_script || defines_main(&main_text))
            && others.iter().all(is_part);
        let count = others.len() + 1;
        is_whole.then_some((source, count))
    }
}

/// Hidden files, Python's bytecode, and folders such as Cargo's `target` that are marked as caches.
pub fn is_made_by_tools(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name == b"__pycache__" || path.join("CACHEDIR.TAG").exists()
}

pub fn is_named_main(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("main") || stem == "__main__"
}

/// Whether a source in a compiled language has an entry point.
pub fn defines_main(source: &str) -> bool {
    let definition = Regex::new(r"\b(?:int|int32_t|signed|void|auto|fn|func)\s+main\s*\(");
    source.contains("main") && definition.is_ok_and(|it| it.is_match(source))
}
