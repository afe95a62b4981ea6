//! `bench`.

use crate::support::*;

#[test]
fn solutions_are_ranked_and_wrong_ones_have_no_time() {
    let folder = Folder::with_sum();
    folder
        .write("solutions/sum/a|b.rs", SUM)
        .write("solutions/sum/c.rs", SUM);
    folder.write("solutions/sum/known.rs", format!("// expect: WA\n{ECHO}"));
    folder
        .run("bench sum --runs 2")
        .exits(0)
        .says("1.0×")
        .says("█")
        .says("2 interleaved rounds")
        .never_says("known.rs");
    folder
        .run("bench sum --runs 1 --format markdown")
        .exits(0)
        .says("<code>a&#124;b&#46;rs</code>");

    let json = folder
        .write("solutions/sum/0.rs", ECHO)
        .run("bench sum --runs 3 --format json")
        .exits(1)
        .json();
    let [first, second, wrong] = &json["solutions"].as_array().unwrap()[..] else {
        panic!("{json}")
    };
    assert_eq!(first["ratio"], 1.0);
    assert!(first["median_ms"].as_f64().unwrap() <= second["median_ms"].as_f64().unwrap());
    assert!(wrong["verdict"] == "WA" && wrong["median_ms"].is_null());
}
