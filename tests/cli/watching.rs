//! `judge --watch`.

use std::fs;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// Ends the watcher even if the test fails.
struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn every_kind_of_save_is_judged_again() {
    let folder = Folder::with_sum();
    folder
        .write("solutions/sum/a.rs", SUM)
        .write("problems/sum/problem.toml", "time_limit = '1h'");
    let log = fs::File::create(folder.path("log")).unwrap();
    let mut watcher = Watcher(
        folder
            .command("judge sum --watch")
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    let mut read = 0;
    let mut expect = |phrase: &str| {
        eventually(phrase, || {
            folder.read("log")[read..]
                .find(phrase)
                .map(|at| read += at + phrase.len())
                .is_some()
        });
    };
    let save_by_rename = |name: &str, content: &str| {
        folder.write("draft", content);
        fs::rename(folder.path("draft"), folder.path(name)).unwrap();
    };
    expect("1 passed");

    save_by_rename("testdata/sum/big.out", "0");
    expect("wrong answer on big");
    expect("Watching");
    save_by_rename("testdata/sum/big.out", "1");
    expect("· 1 case");
    expect("the last failure still");

    save_by_rename("problems/sum/problem.toml", "oops");
    expect("problem.toml:1");
    save_by_rename("problems/sum/problem.toml", "time_limit = '1h'");
    expect("Watching");

    // This run would outlast the test's patience, were it not cancelled by the next save.
    save_by_rename(
        "solutions/sum/a.rs",
        "fn main() { std::thread::sleep(std::time::Duration::from_secs(200)) }",
    );
    std::thread::sleep(std::time::Duration::from_secs(1));
    save_by_rename("testdata/sum/big.out", "4000000000");
    save_by_rename("solutions/sum/a.rs", SUM);
    expect("1 passed");

    kill_process(Pid::from_child(&watcher.0), Signal::INT).unwrap();
    assert_eq!(watcher.0.wait().unwrap().code(), Some(130));
}
