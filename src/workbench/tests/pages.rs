//! Pasting a site's page, the input description, and the helpers' templates.

use super::Command::*;
use super::*;

const PAGE: &str = "# A. Add Two\n\ntime limit per test: 20 seconds\n\nAdd two numbers.\n\n\
    ## Input\n\nThe only line contains two integers $a$ and $b$ ($1 \\le a, b \\le 99$).\n\n\
    ## Output\n\nPrint their sum.\n\n\
    ## Example\n\nInput\n```\n1 2\n```\nOutput\n```\n3\n```\nInput\n```\n20 22\n```\nOutput\n```\n42\n```\n";

#[test]
fn a_page_completes_the_open_problem_and_another_page_makes_its_own() {
    let Some(mut user) = User::solving(RIGHT, &[]) else {
        return;
    };
    let before = user.gets("AC AC").files();
    user.bench.paste(PAGE);
    user.is_told("completed a with")
        .finds("/description", "1..99");
    assert_eq!(user.read("a.statement.md"), PAGE);
    assert_eq!(user.runs(Undo).gets("AC AC").files(), before);

    let other = PAGE
        .replace("A. Add Two", "B. Other")
        .replace("1 2\n", "2 1\n");
    user.bench.paste(&other.replace("20 22", "22 20"));
    user.finds("/problem/title", "B. Other");
    assert_eq!(user.read("b-other/test/sample-2.in"), "22 20\n");
    assert_eq!(user.read("a.problem.toml"), CASES[4].1);

    // The first page finds its problem again, though that is not on the screen.
    user.bench.paste(PAGE);
    user.is_told("completed a with").gets("AC AC");
}

#[test]
fn an_example_with_its_copy_buttons_is_one_case_and_no_page() {
    let Some(mut user) = User::solving(RIGHT, &[]) else {
        return;
    };
    let example = "Input\nCopy\n5 6\nOutput\nCopy\n11\n";
    user.gets("AC AC").bench.paste(example);
    let form = user.bench.state().form.as_ref().unwrap();
    assert_eq!(form.split_example(example).unwrap(), ["5 6", "11"]);
    user.runs(CloseForm).bench.paste(&example.repeat(2));
    assert!(user.is_told("that is 2 examples").sees("/form").is_null());
}

#[test]
fn a_saved_statement_is_judged_and_its_description_is_edited_in_place() {
    let Some(mut user) = User::with(&[("a.py", WRONG)]) else {
        return;
    };
    user.finds("/problem/id", "a")
        .writes("a.statement.md", PAGE);
    user.gets("AC WA").runs(EditDescription);
    assert!(user.sees("/form/texts/0").to_string().contains("1..99"));
    user.types("a in 1..9\nb on 1..9", "").is_told("line 2: ");
    user.types("a b in 1..9", "")
        .is_told("case sample-2 does not fit");
    user.types("a b in 1..50", "")
        .finds("/description", "1..50");
    user.writes("a.statement.md", &PAGE.replace("42", "2"))
        .gets("AC AC");
}

#[test]
fn where_several_answers_are_right_a_difference_is_unsure_until_it_is_allowed() {
    let page = PAGE.replace(
        "their sum.",
        "a digit. If there are several answers, print any of them.",
    );
    let Some(mut user) = User::with(&[("a.statement.md", &page), ("a.py", WRONG)]) else {
        return;
    };
    user.gets("AC ?");
    let result = user.bench.state().results.result.as_ref().unwrap();
    assert_eq!(result.verdict, crate::verdict::Verdict::Unsure);
    user.runs(AllowOutput).gets("AC AC");
}

#[test]
fn a_helper_that_is_still_the_template_passes_and_accuses_nothing() {
    let Some(mut user) = User::solving(RIGHT, &[]) else {
        return;
    };
    user.gets("AC AC").runs(StartGenerator).is_told("a_gen.py");
    user.gets("AC AC")
        .runs(Stress)
        .is_told("generator is still the template");
    user.runs(StartBruteForce).is_told("a_brute.py");
    user.gets("AC AC")
        .runs(Stress)
        .is_told("a_brute.py is still the template");
    user.runs(StartBruteForce)
        .is_told("has a brute force already");
    user.runs(StartInteractor).gets("JE JE");
    user.runs(Undo).gets("AC AC");
}

#[test]
fn one_solution_in_another_language_does_not_change_that_of_the_next() {
    let Some(mut user) = User::solving(RIGHT, &[]) else {
        return;
    };
    let saved = |name| (user.folder.join(name), std::time::UNIX_EPOCH);
    user.bench.sources = ["c.c", "b.py", "a.py"].map(saved).into();
    let page = PAGE
        .replace("A. Add Two", "D. Other")
        .replace("1 2\n", "2 1\n");
    user.bench.paste(&page.replace("20 22", "22 20"));
    user.is_told("received d-other/d-other.py");
}
