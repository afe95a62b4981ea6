//! `stress` forks Python scripts from a warm interpreter, and nobody can tell but by the speed.

use serde_json::Value;

use crate::support::*;

const SEED: &str = "import sys\nprint(sys.argv[-1])\n";
const ECHOES: &str = "print(input())\n";
/// Only the warm interpreter is started with `-c`.
#[cfg(target_os = "linux")]
const IS_WARM: &str = "is_warm = b'\\0-c\\0' in open('/proc/self/cmdline', 'rb').read()\n";

fn stress(solution: &str, brute: &str, generator: &str) -> Option<Value> {
    let folder = Folder::new();
    folder
        .write("a.py", solution)
        .write("brute.py", brute)
        .write("gen.py", generator);
    let line = "stress a.py --against brute.py --generator gen.py --runs 12 --seed 1 --no-save -j 1 --format json";
    has(&["python"]).then(|| folder.run(line).json())
}

#[track_caller]
fn assert_passes(result: Option<Value>, distinct: u64) {
    if let Some(result) = result {
        assert_eq!(
            (&result["verdict"], &result["distinct"]),
            (&Value::Null, &distinct.into()),
            "{result}"
        );
    }
}

#[test]
fn each_run_has_its_own_random_seed() {
    assert_passes(
        stress(
            ECHOES,
            ECHOES,
            "import random\nprint(random.getrandbits(99))",
        ),
        12,
    );
}

#[test]
fn each_run_starts_clean() {
    // Whatever a run left behind would show as a second input.
    for leaves in ["math.left = 1", "open('left', 'w').close()"] {
        let generator =
            format!("import math, os\nprint(hasattr(math, 'left'), os.listdir())\n{leaves}\n");
        assert_passes(stress(ECHOES, ECHOES, &generator), 1);
    }
}

#[test]
fn output_that_is_written_at_the_very_end_is_not_lost() {
    for late in [
        "out = open(1, 'w')\nout.write(sys.argv[-1])",
        "import atexit\natexit.register(print, sys.argv[-1])",
        "import threading\nthreading.Timer(0.01, print, sys.argv[-1:]).start()",
        "if __name__ == '__main__':\n    print(sys.argv[-1], end='')\n    sys.exit()",
    ] {
        assert_passes(stress(ECHOES, ECHOES, &format!("import sys\n{late}\n")), 12);
    }
}

#[test]
fn a_failure_is_found_whichever_way_it_ends() {
    for (fault, verdict) in [
        ("print(0)", "WA"),
        ("1 / 0", "RE"),
        ("raise SystemExit(3)", "RE"),
    ] {
        let solution = format!("n = int(input())\nprint(n)\nif n == 9:\n    {fault}\n");
        if let Some(result) = stress(&solution, ECHOES, SEED) {
            assert_eq!(
                (&result["verdict"], &result["input"]),
                (&verdict.into(), &"9\n".into())
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_counts_only_if_a_fresh_process_repeats_it() {
    let wrong_when_warm = format!("{IS_WARM}print(int(input()) + is_warm)");
    assert_passes(stress(&wrong_when_warm, ECHOES, SEED), 12);
    assert_passes(stress(ECHOES, &wrong_when_warm, SEED), 12);
    // This shows that the scripts above did run warm.
    let tells = format!("{IS_WARM}print(is_warm)");
    if let Some(result) = stress("print(input().replace('True', '0'))", ECHOES, &tells) {
        assert_eq!(result["input"], "True\n");
    }
}
