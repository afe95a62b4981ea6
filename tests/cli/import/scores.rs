//! Points and groups, from Polygon, CMS and Kattis packages.

use super::{POLYGON, polygon, workspace};
use crate::kattis::package;
use crate::support::{Folder, has};

/// Of a Python program that adds the numbers on a line, but for those lines in `wrong`.
#[track_caller]
fn score(folder: &Folder, problem: &str, wrong: &[&str]) -> f64 {
    let code =
        format!("line = input()\nprint(0 if line in {wrong:?} else sum(map(int, line.split())))");
    folder.write("mine.py", code);
    let judged = folder.run(&format!("judge {problem} mine.py --format json"));
    judged.solutions()[0]["score"].as_f64().unwrap()
}

#[test]
fn polygons_groups_keep_their_policies_and_dependencies() {
    if !has(&["python"]) {
        return;
    }
    let tests = r#"<tests><test sample="true" group="1" points="5"/><test group="1" points="15"/>
        <test group="2" points="10"/><test group="2" points="40"/><test points="30"/></tests>
        <groups><group name="1" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group>
        </groups></testset></judging>"#;
    let (start, end) = (
        POLYGON.find("<tests>").unwrap(),
        POLYGON.find("<assets>").unwrap(),
    );
    let xml = [&POLYGON[..start], tests, &POLYGON[end..]].concat();
    let folder = polygon(&xml.replace("<test-count>2", "<test-count>5"));
    for number in 3..=5 {
        folder.write(&format!("p/tests/0{number}"), format!("{number} 0\n"));
    }
    folder.run("import p --id p").exits(0);
    for (wrong, points) in [
        ("", 100.0),
        ("1 2", 30.0),
        ("3 0", 90.0),
        ("4 0", 60.0),
        ("5 0", 70.0),
    ] {
        assert_eq!(score(&folder, "p", &[wrong]), points, "{wrong}");
    }
}

fn cms(yaml: &str, script: &str) -> Folder {
    let folder = workspace();
    let limits = "name: add\ntitle: Add\ntime_limit: 9\nmemory_limit: 256\ninfile: ''\noutfile: ''";
    (folder.write("t/task.yaml", format!("{limits}\n{yaml}")))
        .write("t/gen/GEN", script)
        .write("t/gen/generator.py", "import sys\nprint(*sys.argv[1:])")
        .write("t/att/example.txt", "1 1\n")
        .write("t/sol/solution.py", "print(sum(map(int, input().split())))");
    folder
}

const SCRIPT: &str = "#ST: 0\n#COPY: att/example.txt\n# ST: 40\n2 2\n3 3 # why\n#ST: 60\n4 4\n";

#[test]
fn a_cms_task_is_scored_as_cms_would() {
    if !has(&["python"]) {
        return;
    }
    let by_pattern =
        "score_type: GroupMin\nscore_type_parameters: [[30, '00[01]'], [70, '00[1-3]']]";
    for (yaml, script, scores) in [
        ("", SCRIPT, [100.0, 60.0, 40.0]),
        (
            "total_value: 200",
            "1 1\n2 2\n3 3\n4 4",
            [150.0, 150.0, 150.0],
        ),
        (by_pattern, SCRIPT, [70.0, 0.0, 30.0]),
    ] {
        let folder = cms(yaml, script);
        (folder.run("import t").exits(0)).says("add  Add   9 s · 256 MiB · 4 cases");
        let wrong = ["1 1", "2 2", "4 4"];
        assert_eq!(wrong.map(|line| score(&folder, "add", &[line])), scores);
    }
}

#[test]
fn a_cms_checker_gives_a_share_of_the_points() {
    if !has(&["python"]) {
        return;
    }
    let yaml = "score_type: GroupMul\nscore_type_parameters: [[100, 4]]";
    let folder = cms(yaml, SCRIPT);
    let checker = "import sys\nanswer, output = (int(open(name).read()) for name in sys.argv[2:])\n\
                   print(1.0 if answer == output else 0.5 if output == 0 else 'fine')";
    folder.write("t/check/checker", "\0");
    folder.run("import t").exits(2).says("has no source");
    folder.write("t/check/checker.py", checker);
    (folder.run("import t").exits(0)).says("not imported: check/checker\n");
    assert_eq!(score(&folder, "add", &[]), 100.0);
    assert_eq!(score(&folder, "add", &["1 1", "3 3"]), 25.0);
    folder.write("mine.py", "print(-1)");
    (folder.run("judge add mine.py").exits(2)).says("printed no number from 0 to 1");
}

#[test]
fn cms_tasks_of_other_kinds_are_refused_by_name() {
    for (yaml, file, complaint) in [
        ("output_only: True", "att/a", "output-only"),
        ("", "check/manager.cpp", "communication task"),
        ("n_input: 5", "att/a", "gen/GEN has 4 tests"),
        (
            "score_type: GroupThreshold\nscore_type_parameters: []",
            "att/a",
            "`GroupThreshold`",
        ),
    ] {
        let folder = cms(yaml, SCRIPT);
        folder.write(&format!("t/{file}"), "");
        folder.run("import t").exits(2).says(complaint);
        assert!(folder.files("problems").is_empty());
    }
}

#[test]
fn a_kattis_packages_scores_survive_its_import() {
    if !has(&["python"]) {
        return;
    }
    for (aggregation, stays_a_package, points) in [("sum", false, 30.0), ("min", true, 0.0)] {
        let folder = package("problem_format_version: 2025-09\ntype: scoring\n");
        std::fs::remove_dir_all(folder.path("pkg/data/secret")).unwrap();
        let settings = format!("score_aggregation: {aggregation}");
        (folder.write("arbiter.toml", "")).write("pkg/data/secret/test_group.yaml", settings);
        for (group, points) in [("a", 30), ("b", 70)] {
            let path = |name| format!("pkg/data/secret/{group}/{name}");
            (folder.write(&path("test_group.yaml"), format!("max_score: {points}")))
                .write(&path("1.in"), format!("{points} 0"))
                .write(&path("1.ans"), points.to_string());
        }
        assert_eq!(score(&folder, "./pkg", &["70 0"]), points);
        folder.run("import pkg --id p").exits(0);
        assert_eq!(
            folder.path("problems/p/problem.yaml").exists(),
            stays_a_package
        );
        assert_eq!(score(&folder, "p", &["70 0"]), points);
    }
}

#[test]
fn a_package_without_its_secret_cases_is_no_pass_once_imported() {
    let folder = package("");
    std::fs::remove_dir_all(folder.path("pkg/data/secret")).unwrap();
    (folder.write("arbiter.toml", "")).write("pkg/submissions/accepted/a.rs", crate::support::SUM);
    (folder.run("import pkg --id p").exits(0)).says("lacks tests that we cannot make");
    folder.run("verify p").exits(2);
}
