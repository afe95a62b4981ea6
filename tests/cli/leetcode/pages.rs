//! From a copied page, or a file on its own, to a verdict.

use crate::support::*;

const PAGE: &str = "Problem List\nDescription\n7. Repeated Stamps\nMedium\nTopics\n\
You have a sorted array stamps.\u{a0}Return each stamp that occurs at least k times, in any order.\n\n\
Example 1:\n\nInput: stamps = [1,1,2,5,5],\u{a0}k\u{200b} = 2\nOutput: [5,1]\nExplanation: 2 occurs once.\n\n\
Example 2:\n\nInput: stamps = [3,\n4], k = 1\n\nOutput: [3,4]\n\nBoth do.\n\n\
Constraints:\n\n1 <= stamps.length <= 104\n-109 <= stamps[i] <= 109\n1 <= k <= stamps.length\n\
No stamp is forged.\nSeen this question in a real interview before?\n";

const RIGHT: &str = "class Solution:\n    def count(self, a: List[int], x: int) -> int:\n        return a.count(x)\n\n    \
def repeated(self, a: List[int], k: int) -> List[int]:\n        return [x for x in set(a) if self.count(a, x) >= k]\n";

fn with_page() -> Folder {
    let folder = Folder::new();
    folder
        .write("arbiter.toml", "")
        .write("page.txt", PAGE)
        .write("a.py", RIGHT);
    folder
}

#[test]
fn a_page_and_a_solution_make_the_whole_problem() {
    if !has(&["python"]) {
        return;
    }
    let folder = with_page();
    folder
        .run("import page.txt --solution a.py")
        .exits(0)
        .says("any order")
        .says("may break \"No stamp is forged.\"");
    assert_eq!(
        folder.read("problems/repeated-stamps/problem.toml"),
        "title = \"Repeated Stamps\"\nsignature = \"repeated(stamps: int[], k: int) -> int[]\"\n\
         input = \"\"\"\nstamps[stamps_length in 1..10^4] in -10^9..10^9 sorted\nk in 1..stamps_length\n\
         # From the statement. Write each rule above, or delete it:\n? No stamp is forged.\n\"\"\"\n\n\
         [check]\nany_order = 1\n"
    );
    let statement = folder.read("problems/repeated-stamps/statement.md");
    assert!(
        statement.starts_with("# Repeated Stamps\n\nYou have") && statement.ends_with("forged.\n")
    );
    folder.run("judge repeated-stamps").exits(0).says("2/2");

    // It passes both examples.
    folder
        .write("solutions/repeated-stamps/b.py", RIGHT.replace(">= k", "== k"))
        .run("stress solutions/repeated-stamps/b.py --against solutions/repeated-stamps/a.py --seed 1")
        .exits(2)
        .says("wrong answer if this input follows the statement's rule: No stamp is forged.");
}

#[test]
fn order_is_free_only_where_the_page_says_so() {
    if !has(&["python"]) {
        return;
    }
    for (asked, is_free) in [
        ("Return all stamps that occur at least k times.", false),
        ("Return the array after all merges in any order.", false),
        ("Return all combinations of k stamps.", false),
        ("Return those stamps with any order you want.", true),
    ] {
        let folder = with_page();
        let page = PAGE.replace("a sorted array", "an array");
        let page = page.replace(
            "Return each stamp that occurs at least k times, in any order.",
            asked,
        );
        let imported = folder
            .write("page.txt", page)
            .run("import page.txt --solution a.py");
        imported.exits(0).says("any_order = 1");
        // It gives [1,5] where the example has [5,1].
        let judged = folder.run("judge repeated-stamps");
        match is_free {
            true => judged.exits(0),
            false => judged
                .exits(1)
                .says("only the order differs; `any_order = 1`"),
        };
    }
}

#[test]
fn what_cannot_be_imported_writes_nothing() {
    let folder = with_page();
    folder
        .write("news.txt", "Input is welcome.\n")
        .write("long.txt", &(PAGE.to_owned() + &" ".repeat(1 << 20)))
        .write(
            "endless.txt",
            PAGE.replace("2,5,5]", "...]").replace("[3,\n", "[...,"),
        )
        .write("broken.txt", PAGE.replace("[3,4]", "either of them"))
        .write(
            "other.py",
            "class Solution:\n    def f(self, n: int) -> int: ...\n",
        );
    for (command, why) in [
        ("news.txt --solution a.py", "`Input` and `Output`"),
        ("long.txt --solution a.py", "at most 1 MiB"),
        ("broken.txt --solution a.py", "example 2"),
        ("page.txt --solution other.py", "`f` takes 1"),
        ("endless.txt --solution a.py", "in `stamps = [1,1,...]"),
        ("page.txt", "--solution FILE"),
    ] {
        folder.run(&format!("import {command}")).exits(2).says(why);
        assert!(!folder.path("problems/repeated-stamps").exists());
    }
}

#[test]
fn only_an_example_of_a_follow_up_question_may_be_left_out() {
    if !has(&["python"]) {
        return;
    }
    let other = "Input: stamps = [1], more = [1], k = 2\nOutput: [1]\n\nSeen this";
    // An input with no output is no example, and does not count as one.
    let page = PAGE.replace("Example 1", "Input: is sorted.\n\nExample 1");
    let with_third = |heading: &str| page.replace("Seen this", &format!("{heading}\n\n{other}"));
    let folder = with_page();
    let import = |page: String| {
        folder
            .write("page.txt", page)
            .run("import page.txt --solution a.py")
    };

    let asked_first =
        with_third("Example 3:").replace("Example 1", "Follow up: in place?\n\nExample 1");
    import(asked_first).exits(2).says("3 values");
    import(with_third(
        "Follow up: what of two albums?\n\nFollow-up Example:",
    ))
    .exits(0)
    .says("example 3 is left out");
    folder.run("judge repeated-stamps").exits(0).says("2/2");
}

#[test]
fn add_takes_every_example_under_any_names() {
    let folder = with_page();
    folder
        .write(
            "problems/p/problem.toml",
            "signature = 'repeated(a: int[], least: int) -> int[]'",
        )
        .run("add p --input page.txt")
        .exits(0);
    assert_eq!(folder.read("testdata/p/1.in"), "[1,1,2,5,5]\n2\n");
    assert_eq!(folder.read("testdata/p/2.out").trim(), "[3,4]");

    folder
        .write(
            "problems/q/problem.toml",
            "signature = 'f(nums: int[]) -> int'",
        )
        .write(
            "example.txt",
            "Input: nums = [5,5,6]\nOutput: 2, nums = [5,6,_]\n",
        )
        .run("add q --input example.txt")
        .exits(2)
        .says("-> prefix(nums)");
}

#[test]
fn a_solution_with_tests_beside_it_needs_no_settings() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    let depth = "class Solution:\n    def depth(self, root):\n        \
                 return 1 + max(self.depth(root.left), self.depth(root.right)) if root else 0\n";
    folder
        .write("a.py", depth)
        .write("1.in", "root = [1,null,2]\n")
        .write("1.out", "2\n");
    folder.run("judge a.py").exits(0);
    folder
        .write("a.py", depth.replace("max", "min"))
        .run("judge a.py")
        .exits(1)
        .says("expected 2, got 1");
    // A whole program stays one, whatever its classes are called.
    folder
        .write("a.py", "class Solution:\n    def f(self, s):\n        return s.count(',')\nprint(Solution().f(input()))\n")
        .run("judge a.py")
        .exits(0);
}

#[test]
fn the_right_node_with_another_value_is_wrong() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    let source =
        "class Solution:\n    def find(self, root, p):\n        p.val += 0\n        return p\n";
    folder
        .write(
            "a.problem.toml",
            "signature = 'find(root: TreeNode, p: node(root)) -> node(root)'",
        )
        .write("1.in", "[1,null,2]\n2\n")
        .write("1.out", "2\n");
    folder.write("a.py", source).run("judge a.py").exits(0);
    let changed = folder
        .write("a.py", source.replace("+= 0", "+= 1"))
        .run("judge a.py");
    changed.exits(1).says("the value of node 2 was changed");
}

#[test]
fn order_is_free_at_the_level_that_the_page_frees() {
    if !has(&["python"]) {
        return;
    }
    let page = "Return two lists: first the indices of the even values, then those of the odd values.\n\
        You can return the indices in any order.\n\nExample 1:\nInput: a = [2,4,5]\nOutput: [[0,1],[2]]\n";
    let returning = |result: &str| {
        format!(
            "class Solution:\n    def split(self, a: list[int]) -> list[list[int]]:\n        return {result}\n"
        )
    };
    let folder = with_page();
    folder
        .write("page.txt", page)
        .write("a.py", returning("[[1, 0], [2]]"))
        .write("swapped.py", returning("[[2], [0, 1]]"))
        .run("import page.txt --solution a.py --id p")
        .exits(0)
        .says("any_order = [2]");
    folder.run("judge p a.py").exits(0);
    folder.run("judge p swapped.py").exits(1);
    folder
        .write(
            "page.txt",
            page.replace("the indices in any", "the answer in any"),
        )
        .run("import page.txt --solution a.py --id strict")
        .exits(0);
    folder
        .run("judge strict")
        .exits(1)
        .says("`any_order = [2]`");
}

#[test]
fn a_change_in_place_that_the_examples_do_not_show_is_no_pass() {
    if !has(&["python"]) {
        return;
    }
    let page = "Remove every 0 from the array, in place. Return its new length.\n\n\
        Example 1:\nInput: a = [1,0,2]\nOutput: 2\nExplanation: 1 and 2 are left.\n";
    let lazy = "class Solution:\n    def drop(self, a: List[int]) -> int:\n        return len(a) - a.count(0)\n";
    let folder = with_page();
    folder.write("a.py", lazy);
    let import = |page: &str, rest: &[&str]| {
        let mut command = folder
            .write("page.txt", page)
            .command("import page.txt --solution a.py");
        Outcome::of(command.args(rest))
    };
    import(page, &["--id", "p"])
        .exits(2)
        .says("`Output: 2, a = [1,2]`");

    // Each piece of advice works.
    import(
        &page.replace("Output: 2", "Output: 2, a = [1,2]"),
        &["--id", "p"],
    )
    .exits(0);
    folder.run("judge p").exits(1).says("expected 2, got 0");
    let as_void = ["--id", "q", "--signature", "drop(a: int[]) -> void(a)"];
    import(&page.replace("Output: 2", "Output: [1,2]"), &as_void).exits(0);
    folder.run("judge q").exits(1).says("expected 2, got 0");

    import(
        &page.replace(", in place", ". You need not do it in place"),
        &["--id", "r"],
    )
    .exits(0);
}

#[test]
fn a_deep_copy_is_checked_whatever_the_method_is_called() {
    if !has(&["python"]) {
        return;
    }
    let folder = with_page();
    folder
        .write("page.txt", "Return a deep copy of the list.\n\nExample 1:\nInput: head = [1,2]\nOutput: [1,2]\n")
        .write("a.py", "class Solution:\n    def twin(self, head: ListNode) -> ListNode:\n        return head\n")
        .run("import page.txt --solution a.py --id p")
        .exits(0);
    folder.run("judge p").exits(1).says("not a copy");
}
