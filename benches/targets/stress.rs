//! `stress` against the least that spawning can do, and against a shell loop.

use crate::rig::Rig;
use crate::{Target, figure, here, row};

pub fn measure(rig: &Rig) {
    for name in ["sol.cpp", "brute.cpp", "gen.cpp", "brute.py", "gen.py"] {
        let source = here("benches/targets/stress").join(name);
        rig.write(name, std::fs::read(&source).unwrap());
        if let Some(program) = name.strip_suffix(".cpp") {
            rig.compile(&source, program);
        }
    }
    rig.compile(&here("benches/targets/stress/floor.c"), "floor");
    let stress = |language: &str, runs: u32, workers: u32| {
        format!(
            "arbiter stress sol.cpp --against brute.{language} --generator gen.{language} \
             --seed 1 --runs {runs} -j {workers}"
        )
    };

    let lines = [
        "./floor ./gen ./sol ./brute 5000",
        &stress("cpp", 5000, 1),
        &stress("cpp", 5000, 2),
    ];
    let [floor, one, two] = rig.race(5, lines);
    row(
        "Stress, 5,000 inputs in C++: `stress/floor.c` / `-j 1`",
        floor,
        one,
        Target::AtLeast(0.85),
    );
    row("The same: `-j 1` / `-j 2`", one, two, Target::AtLeast(1.8));

    // The loop gets the interpreter itself: a version manager's shim would be most of its time.
    let python = rig.output("python3 -c 'import sys; print(sys.executable)'");
    let python = python.trim();
    rig.write(
        "loop.sh",
        format!(
            "for ((i = 1; i <= 100; i++)); do
                '{python}' gen.py $i > in; ./sol < in > a; '{python}' brute.py < in > b
                cmp -s a b || exit 1
            done"
        ),
    );
    let [shell, one, two] = rig.race(
        3,
        [
            "bash loop.sh",
            &stress("py", 1000, 1),
            &stress("py", 1000, 2),
        ],
    );
    let (shell_rate, rate) = (100.0 / shell, 1000.0 / one);
    figure(
        "Stress, Python generator and brute force: `-j 1` / bash loop",
        &format!("{rate:.0} / {shell_rate:.0} inputs a second"),
        rate / shell_rate,
        "×",
        Target::AtLeast(8.0),
    );
    row("The same: `-j 1` / `-j 2`", one, two, Target::AtLeast(1.8));
}
