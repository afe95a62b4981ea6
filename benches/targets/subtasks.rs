//! What is saved on a scored problem, whose subtasks repeat the cases of the ones before.

use crate::rig::Rig;
use crate::{Target, row};

/// Takes as many milliseconds as its input says, times `SLOWNESS` for a large input.
const SPIN: &str = "#include <stdio.h>
#include <time.h>
int main(void) {
    long ms;
    if (scanf(\"%ld\", &ms) != 1) return 1;
    while (clock() < ms * (ms > 20 ? SLOWNESS : 1) * (CLOCKS_PER_SEC / 1000)) {}
    puts(\"done\");
}
";

pub fn measure(rig: &Rig) {
    for id in ["repeated", "distinct"] {
        let mut settings = "time_limit = '200ms'\n".to_owned();
        for group in 1..=4 {
            settings += &format!("[groups.g{group}]\npoints = 25\n");
            for case in 1..=8 * group {
                // The solutions do not read the second line.
                let mark = if id == "distinct" { group } else { 0 };
                let name = format!("testdata/{id}/g{group}/{case:02}");
                rig.write(&format!("{name}.in"), format!("{}\n{mark}\n", case + 4));
                rig.write(&format!("{name}.out"), "done\n");
            }
        }
        rig.write(&format!("problems/{id}/problem.toml"), settings);
        for (name, slowness, score) in [("fast", 1, 100), ("slow", 100, 50)] {
            let head = format!("// expect: score {score}\n#define SLOWNESS {slowness}\n");
            rig.write(&format!("solutions/{id}/{name}.c"), head + SPIN);
        }
    }
    let lines = [
        "arbiter verify distinct -j 1",
        "arbiter verify repeated -j 1",
        "arbiter verify repeated -j 1 --lazy",
    ];
    let [every_case, shared, lazy] = rig.race(3, lines);
    let work = "Nested subtasks: shared runs / a run for every case";
    row(work, shared, every_case, Target::None);
    let work = "Nested subtasks: `--lazy` / a run for every case";
    row(work, lazy, every_case, Target::AtMost(0.5));
}
