//! Ten classic problems. `stress`, with nothing to compare against, must catch each one's slow
//! solution quickly and accuse no right one.

use std::fs;
use std::time::Instant;

use crate::rig::Rig;
use crate::{Target, figure, here};

pub fn classics(rig: &Rig) {
    let (mut caught, mut accused, mut longest) = (0, 0, 0.0_f64);
    for entry in fs::read_dir(here("benches/classics")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let (id, slow) = match name.split_once('.') {
            Some((id, "cpp")) => (id, "#define SLOW"),
            Some((id, "py")) => (id, "SLOW = True"),
            _ => continue,
        };
        let read = |name: &str| fs::read_to_string(here("benches/classics").join(name)).unwrap();
        rig.write(
            &format!("{id}/problem.toml"),
            read(&format!("{id}.problem.toml")),
        );
        let stress = |code: String| {
            rig.write(&format!("{id}/{name}"), code);
            let line =
                format!("arbiter stress {id}/{name} --no-save --seed 1 --runs 200 --format json");
            let output = rig
                .command(&line)
                .stdout(std::process::Stdio::piped())
                .output()
                .unwrap();
            serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["verdict"].clone()
        };
        accused += u32::from(!stress(read(&name)).is_null());
        let started = Instant::now();
        caught += u32::from(stress(format!("{slow}\n{}", read(&name))) == "TLE");
        longest = longest.max(started.elapsed().as_secs_f64());
    }
    let work = |what| format!("`stress` alone on ten classics: {what}");
    figure(
        &work("slow solutions caught"),
        "",
        caught.into(),
        "",
        Target::AtLeast(10.0),
    );
    figure(
        &work("right ones accused"),
        "",
        accused.into(),
        "",
        Target::AtMost(0.0),
    );
    figure(
        &work("the longest catch, builds included"),
        "",
        longest,
        " s",
        Target::AtMost(10.0),
    );
}
