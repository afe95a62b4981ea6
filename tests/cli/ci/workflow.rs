//! The workflow that `init --github` writes, with its shell steps run as a runner would run them.

use std::os::unix::fs::PermissionsExt;

use yaml_rust2::{Yaml, YamlLoader};

use super::*;

/// A repository with the workflow, and a home folder whose `cargo` writes down what it is asked.
struct Runner {
    repository: Folder,
    home: Folder,
    workflow: Yaml,
}

impl Runner {
    fn new(origin: &str) -> (Self, Outcome) {
        let (repository, home) = (Folder::new(), Folder::new());
        let init = Outcome::of(
            repository
                .command("init --github")
                .env("ARBITER_ORIGIN", origin),
        );
        git(&repository, "init -q");
        let cargo = format!(
            "#!/bin/sh\necho \"$@\" > ~/asked\nmkdir -p ~/.arbiter/bin\nln -s '{ARBITER}' ~/.arbiter/bin/arbiter\n"
        );
        home.write("bin/cargo", cargo);
        std::fs::set_permissions(home.path("bin/cargo"), PermissionsExt::from_mode(0o755)).unwrap();
        let text = repository.read(".github/workflows/verify.yml");
        let workflow = YamlLoader::load_from_str(&text).unwrap().remove(0);
        (
            Self {
                repository,
                home,
                workflow,
            },
            init.exits(0),
        )
    }

    fn step(&self, name: &str) -> Outcome {
        git(&self.repository, "add .");
        let steps = self.workflow["jobs"]["verify"]["steps"].as_vec().unwrap();
        let step = steps
            .iter()
            .find(|step| step["name"].as_str() == Some(name));
        let mut bash = Command::new("bash");
        bash.args(["-e", "-c", step.unwrap()["run"].as_str().unwrap()]);
        for (name, value) in self.workflow["env"].as_hash().unwrap() {
            bash.env(name.as_str().unwrap(), value.as_str().unwrap());
        }
        let (bin, path) = (self.home.path("bin"), std::env::var("PATH").unwrap());
        bash.env("PATH", format!("{}:{path}", bin.display()));
        bash.env("HOME", self.home.root())
            .env_remove("GITHUB_ACTIONS");
        bash.env("ARBITER_CACHE_DIR", self.home.path("cache"));
        bash.env("GITHUB_OUTPUT", self.home.path("output"));
        bash.env("GITHUB_STEP_SUMMARY", self.home.path("summary"));
        Outcome::of(bash.current_dir(self.repository.root()))
    }
}

#[test]
fn it_installs_the_pinned_source_once_there_is_something_to_verify() {
    if !has(&["c"]) || !has_program("git") {
        return;
    }
    let commit = "1".repeat(40);
    let (runner, _) = Runner::new(&format!("git@example.com:me/arbiter.git#{commit}"));
    let Runner {
        repository, home, ..
    } = &runner;
    repository
        .write("problems/é/problem.toml", "")
        .case("é/1", "", "1");
    runner
        .step("Look for solutions")
        .exits(0)
        .says("nothing was verified");
    assert!(!home.path("output").exists());

    repository.write("lib/a.c", "// problem: é\nint main() {}");
    runner.step("Look for solutions").exits(0);
    assert_eq!(home.read("output"), "found=true\n");
    runner.step("Install arbiter").exits(0);
    let pinned = format!("--git https://example.com/me/arbiter.git --rev {commit} ");
    assert!(home.read("asked").contains(&pinned));
    runner.step("Verify").exits(1);
    runner.step("Write the job's summary").exits(0);
    assert!(home.read("summary").contains("WA"));
}

#[test]
fn with_no_known_source_it_says_what_to_fill_in_and_installs_nothing() {
    if !has_program("git") {
        return;
    }
    let (runner, init) = Runner::new("");
    init.says("ARBITER_GIT");
    runner
        .step("Install arbiter")
        .exits(1)
        .says("set ARBITER_GIT");
    assert!(!runner.home.path("asked").exists());

    let mut unpinned = runner.home.command("init --github");
    unpinned.env("ARBITER_ORIGIN", "https://example.com/arbiter#main");
    Outcome::of(&mut unpinned).exits(2).says("full hash");
}
