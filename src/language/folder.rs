//! A program that is a folder: which of its files belong to it, and which one starts it.

use std::path::Path;

use regex_lite::Regex;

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
