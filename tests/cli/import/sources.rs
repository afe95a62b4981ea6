//! Folders of archives, stdin, what is not brought, and what a killed import leaves.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{task, workspace, zip};
use crate::kattis::package;
use crate::support::{Folder, Running, eventually};

fn tests() -> Vec<u8> {
    zip(&[("1.in", "1 2\n"), ("1.out", "3\n")])
}

#[test]
fn every_archive_in_a_folder_is_a_problem() {
    let folder = workspace();
    (folder.write("all/Sum.zip", tests()))
        .write("all/1068/tests.zip", tests())
        .write("all/cut.zip", &tests()[..60])
        .write("all/more/sum.ZIP", zip(&[("9.in", ""), ("9.out", "")]))
        .write("all/notes.txt", "");
    folder.run("import all --id a").exits(2).says("4 problems");
    (folder.run("import all --force").exits(2))
        .says("all/cut.zip: the zip is damaged")
        .says("is called sum too")
        .says("not imported: notes.txt")
        .says("imported 2 problems, and not cut.zip, ");
    assert_eq!(
        folder.files("problems"),
        ["1068/problem.toml", "sum/problem.toml"]
    );

    // Tests that lie beside an archive are what was meant.
    folder.write("all/1.in", "").write("all/1.out", "");
    let outcome = folder.run("import all").exits(0);
    outcome.says("1 case").says("Sum.zip");
}

#[test]
fn stdin_stands_for_any_file() {
    let folder = workspace();
    let import = |flags, content| folder.run_with_stdin(&format!("import - {flags}"), content);
    import("", tests()).exits(2).says("give --id");
    import("", Vec::new()).exits(2).says("it is empty");
    import("--id sum", tests()).exits(0).says("1 case");
    import("", task("A. Add", "").to_string().into()).exits(0);
    assert_eq!(
        folder.files("problems"),
        ["a-add/problem.toml", "sum/problem.toml"]
    );
    assert_eq!(folder.files("").len(), 7);
}

#[test]
fn what_is_not_brought_is_named() {
    let folder = package("");
    (folder.write("arbiter.toml", ""))
        .write("pkg/input_validators/v.ctd", "")
        .write("pkg/data/secret/1.png", "");
    for number in 1..=4 {
        folder.write(&format!("pkg/data/sample/{number}.desc"), "");
    }
    let list = "not imported: 4 of data/sample/*.desc, data/secret/1.png, input_validators/\n";
    folder.run("import pkg").exits(0).says(list);

    (folder
        .write("bare/secret/1.in", "")
        .write("bare/secret/1.ans", ""))
    .write("bare/output_validator/v.cpp", "");
    (folder.run("import bare").exits(0))
        .says("output_validator is not used")
        .says("not imported: output_validator/\n");
}

#[test]
fn the_next_import_clears_up_after_a_dead_one_and_not_a_living_one() {
    let folder = workspace();
    folder.write("a.zip", tests());
    let hidden = || {
        Vec::from_iter(
            folder
                .files("")
                .into_iter()
                .filter(|it| it.starts_with('.')),
        )
    };
    let mut waiting = folder.command("import - --id slow");
    let waiting = Running(waiting.stdin(Stdio::piped()).spawn().unwrap());
    eventually("it has begun", || hidden().len() == 1);
    folder.run("import a.zip").exits(0);
    assert_eq!(hidden().len(), 1);
    drop(waiting);
    folder.write("testdata/.import-abc/new/1.in", "");
    folder.write("testdata/.import-old/.replaced-1/mine.in", "");
    let outcome = folder.run("import a.zip --force").exits(0);
    outcome.says("testdata/.set-aside-old has what");
    assert_eq!(hidden().len(), 0);
    assert_eq!(
        folder.files("testdata"),
        [".set-aside-old/.replaced-1/mine.in", "a/1.in", "a/1.out"]
    );
}

/// The new description is in place, and the old tests are set aside with none in their place.
fn killed_while_replacing() -> Folder {
    let folder = workspace();
    (folder.write("a.zip", tests()))
        .write("problems/.import-p/old-0/problem.toml", "title = 'Old'")
        .write("problems/sum/problem.toml", "title = 'New'")
        .write("testdata/.import-t/old-1/mine.in", "")
        .write("testdata/.import-t/new/theirs.in", "");
    let step = |stage: &str, index: usize, place: &str, now: &str| {
        let inode = folder.path(now).metadata().unwrap().ino();
        let (new, old) = (format!("{stage}/new"), format!("{stage}/old-{index}"));
        json!({"stage": stage, "new": new, "old": old, "place": place, "inode": inode})
    };
    let journal = json!([
        step("problems/.import-p", 0, "problems/sum", "problems/sum"),
        step(
            "testdata/.import-t",
            1,
            "testdata/sum",
            "testdata/.import-t/new"
        ),
    ]);
    folder.write(".importing.json", journal.to_string());
    folder
}

#[test]
fn a_replacement_that_was_killed_is_undone() {
    let folder = killed_while_replacing();
    folder.run("import a.zip").exits(0).says("is undone");
    assert_eq!(folder.read("problems/sum/problem.toml"), "title = 'Old'");
    assert_eq!(
        folder.files("testdata"),
        ["a/1.in", "a/1.out", "sum/mine.in"]
    );
    assert!(!fs::exists(folder.path(".importing.json")).unwrap());

    // An edit made since then is not lost, and nor is what was set aside.
    let folder = killed_while_replacing();
    let edited = File::open(folder.path("problems/sum/problem.toml")).unwrap();
    (edited.set_modified(SystemTime::now() + Duration::from_secs(9))).unwrap();
    folder
        .run("import a.zip")
        .exits(0)
        .says("problems/.set-aside-p");
    assert_eq!(folder.read("problems/sum/problem.toml"), "title = 'New'");
    let old = folder.read("problems/.set-aside-p/old-0/problem.toml");
    assert_eq!(old, "title = 'Old'");
}
