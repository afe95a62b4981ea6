//! The README's commands work and print what it shows, and the manual's links lead somewhere.

use std::fs;
use std::path::Path;

use crate::support::*;

fn blocks(language: &str) -> Vec<String> {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let blocks = readme.split("```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect()
}

fn run(script: &str, folder: &Path) -> Outcome {
    Outcome::of(&mut shell(script, folder))
}

/// Without times, sizes and alignment, which vary.
fn steady(text: &str) -> String {
    let measured = regex_lite::Regex::new(r"[\d.]+ (ms|s|KiB|MiB)\b").unwrap();
    measured
        .replace_all(text, "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_readmes_commands_succeed() {
    let [first_screen, walk_through] = &blocks("sh")[..] else {
        panic!("a block is not tested")
    };
    // The others are this test run, and what `.ci/check-install` does.
    let judge = first_screen
        .lines()
        .find_map(|line| line.strip_prefix("cargo run --"))
        .unwrap();
    run(&format!("arbiter{judge}"), repository()).exits(0);
    run(walk_through, Folder::new().root())
        .exits(0)
        .says("1 passed")
        .says("practice/1/A.cpp");
}

#[test]
fn the_readmes_output_is_real() {
    if !has(&["c", "cpp", "python", "java"]) {
        return;
    }
    for block in blocks("console") {
        let (command, shown) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        assert_eq!(steady(&run(command, repository()).stdout), steady(shown));
    }
}

#[test]
fn links_lead_to_files() {
    let link = regex_lite::Regex::new(r"\]\(([\w./-]+)[#)]").unwrap();
    let pages = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|page| page.unwrap().path());
    for page in pages.chain([repository().join("README.md")]) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            assert!(
                page.with_file_name(&found[1]).exists(),
                "{}: {}",
                page.display(),
                &found[1]
            );
        }
    }
}
