//! A long dialogue through the judge, against the same two programs joined by pipes.

use crate::rig::Rig;
use crate::{Target, here, row};

/// Counts down to 0 from the number in its input file, and wants each number back.
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int left, reply;
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%d", &left) != 1) return 3;
    while (left--) {
        printf("%d\n", left), fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != left) return 1;
    }
}
"#;

const SOLUTION: &str = r#"#include <stdio.h>
int main(void) {
    for (int x = 1; x && scanf("%d", &x) == 1;) printf("%d\n", x), fflush(stdout);
}
"#;

pub fn measure(rig: &Rig) {
    let settings =
        "time_limit = '100s'\n[check]\nmode = 'testlib'\ninteractor = 'i.c'\ntime_limit = '100s'";
    rig.write("problems/echo/problem.toml", settings);
    rig.write("problems/echo/i.c", INTERACTOR);
    rig.write("solutions/echo/a.c", SOLUTION);
    rig.write("testdata/echo/1.in", "1\n");
    rig.compile(&rig.path("problems/echo/i.c"), "i");
    rig.compile(&rig.path("solutions/echo/a.c"), "a");
    rig.compile(&here("benches/targets/pipes.c"), "pipes");
    let lines = ["arbiter judge echo", "./pipes ./i testdata/echo/1.in ./a"];
    rig.time(lines[0]);
    // Each takes up to a minute, so there is one round.
    rig.write("testdata/echo/1.in", "1000000\n");
    let [judged, plain] = lines.map(|line| rig.time(line));
    row(
        "A million exchanges: arbiter / plain pipes",
        judged,
        plain,
        Target::AtMost(2.0),
    );
}
