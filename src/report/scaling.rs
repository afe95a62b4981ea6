//! What `stress` found on the largest inputs, with a chart of how time grows.

use super::ranking::bar;
use super::style::{BAD, FAINT, GOOD, WARNING};
use crate::scaling::Scaling;
use crate::text::visible;
use crate::units::{counted, grouped};

/// The chart shows the end of the curve, as the start of it is flat.
const CHART_ROWS: usize = 6;

pub fn scaling(scaling: &Scaling) -> String {
    let (cpu, time_limit) = (scaling.cpu, scaling.time_limit);
    let (memory, memory_limit) = (scaling.memory, scaling.memory_limit);
    let size = scaling.size.as_ref().map(|size| visible(size) + ", ");
    let guess = if scaling.is_guessed { "a guess, " } else { "" };
    let time = if cpu > time_limit {
        format!("{BAD}over {time_limit}{BAD:#}")
    } else {
        format!("{cpu} of {time_limit}")
    };
    let mut text = format!(
        "  {FAINT}largest ({}{guess}{}):{FAINT:#} {time} on {}, {memory} of {memory_limit}\n",
        size.unwrap_or_default(),
        counted(scaling.shapes.len(), "shape"),
        visible(&scaling.worst_shape),
    );
    let curve = &scaling.curve[scaling.curve.len().saturating_sub(CHART_ROWS)..];
    let longest = (curve.iter()).fold(1e-3, |most, it| it.cpu.as_millis().max(most));
    let width = curve.last().map_or(0, |last| grouped(last.size).len());
    for point in curve.iter().filter(|_| curve.len() > 1) {
        let (colour, more) = match point.is_stopped {
            true => (BAD, " …"),
            false => (GOOD, ""),
        };
        let (size, cpu) = (grouped(point.size), point.cpu);
        let bar = bar(cpu.as_millis() / longest);
        text += &format!("    {size:>width$}  {cpu:>7}  {colour}{bar}{more}{colour:#}\n");
    }
    if let Some(growth) = &scaling.growth {
        text += &format!("  {WARNING}time grows{WARNING:#} {}\n", visible(growth));
    }
    text
}
