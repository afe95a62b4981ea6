//! The judge's own peak memory on large answers.

use crate::rig::Rig;
use crate::{Target, figure};

const CAT: &str = "#include <stdio.h>
int main(void) {
    static char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, stdin));) fwrite(block, 1, size, stdout);
}
";

const MIB: f64 = (1 << 20) as f64;

pub fn measure(rig: &Rig) {
    rig.write("solutions/cat/cat.c", CAT);
    // The solution prints its input.
    let peak = |output: &[u8], answer: &[u8], flags: &str| {
        rig.write("testdata/cat/1.in", output);
        rig.write("testdata/cat/1.out", answer);
        rig.peak_memory(&format!("arbiter judge cat --time-limit 60s {flags}"))
    };
    let multiple = |work: &str, [output, answer]: [String; 2], flags| {
        let (peak, size) = (
            peak(output.as_bytes(), answer.as_bytes(), flags),
            answer.len() as f64 / MIB,
        );
        let sizes = format!("{peak:.0} / {size:.0} MiB");
        figure(
            &format!("{work}: memory / the answer's size"),
            &sizes,
            peak / size,
            "×",
            Target::AtMost(5.0),
        );
    };

    let pairs = || (0..4_000_000u64).map(|i| (i * 7919 % 1_000_003, i % 100_000));
    let lines = |(a, b)| format!("{a} {b}\n");
    let texts = [
        pairs().rev().map(lines).collect(),
        pairs().map(lines).collect(),
    ];
    multiple("`any_order`, 4 million lines", texts, "--any-order 1");

    // The most items that a text of this size can hold.
    let digits =
        |step: u64| String::from_iter((0..10_000_000).map(|i| format!("{}\n", i * step % 10)));
    multiple(
        "`any_order`, 10 million digits",
        [digits(3), digits(7)],
        "--any-order 1",
    );

    let json = |gap: &str, pairs: &mut dyn Iterator<Item = (u64, u64)>| {
        format!(
            "[{}]",
            Vec::from_iter(pairs.map(|(a, b)| format!("[{a},{gap}{b}]"))).join(",")
        )
    };
    multiple(
        "`json`, 4 million pairs",
        [json(" ", &mut pairs()), json("", &mut pairs())],
        "--mode json",
    );
    let texts = [json("", &mut pairs().rev()), json("", &mut pairs())];
    multiple("The same in any order", texts, "--mode json --any-order 2");

    let text = String::from_iter(pairs().map(lines));
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    let utf16 = Vec::from_iter(units.flat_map(u16::to_le_bytes));
    rig.write("testdata/cat/1.ans", &utf16);
    let work = "100 MB of UTF-16 as the input, `.out` and `.ans`: the judge's own memory";
    figure(
        work,
        "",
        peak(&utf16, &utf16, ""),
        " MiB",
        Target::AtMost(32.0),
    );
}
