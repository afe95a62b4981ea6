//! Templates, and advice that can be followed without leaving the workbench.

use super::Command::*;
use super::*;

#[test]
fn a_template_is_no_problem_and_a_solution_of_another_day_is_still_untouched() {
    let template = [
        ("template.py", "# $date$\n"),
        ("template_matching.py", RIGHT),
    ];
    let Some(mut user) = User::solving("# 2020-02-03\n", &template) else {
        return;
    };
    user.finds("/is_untouched", "true").gets("· ·");
    let ids = [0, 1, 2].map(|it| user.sees(&format!("/problems/{it}/id")));
    assert_eq!(json!(ids), json!(["a", "template_matching", null]));
}

#[test]
fn letter_case_is_hinted_at_beside_another_bug() {
    let cases = [("a-1.out", "YES\nNO\n"), ("a-2.out", "NO\n")];
    let Some(mut user) = User::solving("print('Yes\\nYes')\n", &cases) else {
        return;
    };
    let advice = user.gets("WA WA").sees("/cases/0/advice");
    let text = "it prints Yes where the answer has YES, and something else is wrong too";
    assert_eq!(advice["text"], text);
    assert_eq!(advice["actions"][0]["command"], "toggle_letter_case");
    user.runs(ToggleLetterCase).finds("/cases/0", "expected NO");
    assert!(user.sees("/cases/0/advice").is_null());
}

#[test]
fn advice_names_a_setting_where_the_command_line_has_a_flag() {
    let source = "print(sum(map(int, open('sum.in').read().split())))\n";
    let Some(mut user) = User::solving(source, &[]) else {
        return;
    };
    let advice = "put `input_file = \\\"sum.in\\\"` in a.problem.toml";
    user.finds("/cases/0/advice/text", advice);
    user.writes("a.problem.toml", "time_limit = 20\ninput_file = \"sum.in\"");
    user.gets("AC AC").writes("gen.py", "").writes("gen.c", "");
    user.runs(Stress).is_told("rename or remove one");
}

#[test]
fn a_missing_module_says_where_to_name_its_folder() {
    let library = [("lib/sums.py", "total = sum(map(int, input().split()))\n")];
    let Some(mut user) = User::solving("from sums import total\nprint(total)\n", &library) else {
        return;
    };
    user.finds("/cases/0/advice/text", "under `[languages.python]`");
    user.writes("arbiter.toml", "[languages.python]\ninclude_dirs = ['lib']");
    user.gets("AC AC");
    user.writes(
        "a.py",
        "raise ModuleNotFoundError(\"No module named 'atcoder'\")\n",
    )
    .finds("/cases/0/advice/text", "pip install ac-library-python");
}

#[test]
fn an_interactive_problem_is_known_and_keeps_its_dialogue_after_a_pass() {
    let files = [
        ("problem.toml", "time_limit = 20\nuse_statement = false\n"),
        ("statement.md", "This problem is interactive.\n"),
        ("a.py", "print(input().replace('i', 'o'))\n"),
    ];
    let Some(mut user) = User::with(&files) else {
        return;
    };
    user.finds("/next_step/actions", "start_interactor");
    let check = "time_limit = 20\n[check]\nmode = 'testlib'\ninteractor = 'interactor.py'\n";
    let interactor = "print('ping', flush=True)\nexit(input() != 'pong')\n";
    user.writes("interactor.py", interactor)
        .writes("problem.toml", check);
    let dialogue = user.gets("AC").sees("/cases/0/texts/transcript/text");
    assert_eq!(dialogue, "< ping\n> pong");
}
