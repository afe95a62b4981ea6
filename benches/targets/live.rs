//! How soon the live screen starts a build, and what it costs while nothing happens.

use std::thread::sleep;
use std::time::{Duration, SystemTime};

use crate::rig::{Rig, median};
use crate::{Target, figure, sum_problem};

/// Its compiler fails at once, with the time at which it was started.
const CLOCK: &str = r#"[languages.clock]
extensions = ["clock"]
compile = "sh -c 'date +started=%s.%N=; exit 1'"
run = "true"
"#;

pub fn measure(rig: &Rig) {
    rig.write("arbiter.toml", CLOCK);
    (0..100).for_each(|number| sum_problem(rig, &format!("p{number}"), 10));
    let tmux = |arguments: &str| rig.output(&format!("tmux -f /dev/null -S .tmux {arguments}"));
    let arbiter = rig.command("arbiter").get_program().display().to_string();
    let pid = tmux(&format!(
        "new-session -d -P -F '#{{pane_pid}}' '{arbiter}' live --port 0"
    ));
    sleep(Duration::from_secs(3));

    // Every other save goes to another problem than the one on screen.
    let delay = |save: usize| {
        sleep(Duration::from_millis(300));
        let saved = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
        rig.write(
            &format!("solutions/p{}/a.clock", save / 2),
            save.to_string(),
        );
        let started = (0..100).find_map(|_| {
            sleep(Duration::from_millis(200));
            let started = tmux("capture-pane -p")
                .split('=')
                .nth(1)?
                .parse::<f64>()
                .ok();
            started.filter(|&started| started > saved)
        });
        1e3 * (started.expect("the build starts") - saved)
    };
    let delays = Vec::from_iter((0..22).map(delay));
    for (first, work) in [(1, "the file on screen"), (0, "another file")] {
        let delay = median(delays[first..].iter().step_by(2).copied());
        let work = format!("`live`, among 100 problems: from saving {work} to its compiler");
        figure(&work, "", delay, " ms", Target::AtMost(100.0));
    }

    let ticks = || {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())).ok()?;
        let times = stat.split(' ').skip(13).take(2);
        Some(times.flat_map(str::parse::<f64>).sum::<f64>())
    };
    let before = ticks();
    sleep(Duration::from_secs(10));
    if let Some((before, after)) = before.zip(ticks()) {
        // A tick is a hundredth of a second.
        figure(
            "`live`, idle: share of a core",
            "",
            (after - before) / 10.0,
            "%",
            Target::AtMost(1.0),
        );
    }
    tmux("kill-server");
}
