//! Under GitHub Actions: annotations, and no workflow command but those.

use super::*;

/// The lines that GitHub's runner would obey.
fn commands(text: &str) -> Vec<&str> {
    let is_command = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
    text.split(['\n', '\r']).filter(is_command).collect()
}

fn run_in_actions(folder: &Folder, arguments: &str) -> Outcome {
    let mut command = folder.command(arguments);
    Outcome::of(
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", folder.root()),
    )
}

#[test]
fn annotations_name_the_file_in_the_repository_and_the_line() {
    let folder = Folder::new();
    folder.write("cp/problems/sum/problem.toml", "");
    folder
        .write("cp/testdata/sum/1.in", "one\n")
        .write("cp/testdata/sum/1.out", "1\n");
    folder.write("cp/solutions/sum/a,b%.rs", SUM);
    folder.write("cp/solutions/sum/broken.rs", "fn main() {\n    nope\n}\n");
    folder.write("cp/solutions/sum/wrong.rs", expecting("WA", ECHO));
    let outcome = run_in_actions(&folder, "-C cp/testdata verify --format json").exits(1);
    assert_eq!(outcome.verdicts(), "a,b%.rs RE, broken.rs CE, wrong.rs WA");
    let heads: Vec<_> = commands(&outcome.stderr)
        .iter()
        .map(|line| line.split("::").nth(1).unwrap())
        .collect();
    assert_eq!(
        heads,
        [
            "error file=cp/solutions/sum/a%2Cb%25.rs,line=3,title=a%2Cb%25.rs%3A runtime error",
            "error file=cp/solutions/sum/broken.rs,line=2,title=broken.rs%3A compile error",
        ]
    );
    folder.run("-C cp verify").exits(1).never_says("::error");
}

#[test]
fn output_and_names_stay_text_in_every_format() {
    let folder = Folder::new();
    let file = "::error::<script>.rs";
    folder.write(
        &format!("problems/{TRICKY}/problem.toml"),
        format!("title = '{TRICKY}'"),
    );
    folder.case(
        &format!("{TRICKY}/{TRICKY}\n::warning::"),
        format!("{TRICKY}\n\x1b[2J\0\r{TRICKY}\n"),
        "1\n",
    );
    folder.write(&format!("solutions/{TRICKY}/{file}"), ECHO);
    folder.write(&format!("solutions/{TRICKY}/x\n::error::.unknown"), "");

    for format in [
        "human",
        "human --color always",
        "json",
        "junit",
        "markdown",
        "html",
    ] {
        let outcome = run_in_actions(&folder, &format!("verify --format {format}")).exits(1);
        let stdout = &outcome.stdout;
        let plain = anstream::adapter::strip_str(stdout).to_string();
        assert_eq!(commands(&plain), [""; 0], "{format}");
        assert_eq!(commands(&outcome.stderr).len(), 1, "{}", outcome.stderr);
        assert!(
            !stdout.contains("\x1b[2J") && !stdout.contains('\0'),
            "{format}"
        );
        match format {
            "json" => assert_eq!(outcome.json()["problems"][0]["id"], TRICKY),
            "junit" | "html" => assert!(!stdout.contains("<script") && !stdout.contains("]]>")),
            "markdown" => {
                let mut outside_fences = stdout.split("\n````").step_by(2);
                assert!(
                    outside_fences.all(|text| !text.contains("<script") && !text.contains("```"))
                );
            }
            _ => {}
        }
    }

    folder.run("verify --report r.xml").exits(1);
    if has_program("xmllint") {
        let mut xmllint = Command::new("xmllint");
        xmllint
            .args(["--xpath", "string(//testsuite/@name)"])
            .arg(folder.path("r.xml"));
        assert_eq!(Outcome::of(&mut xmllint).exits(0).stdout.trim_end(), TRICKY);
    }
}
