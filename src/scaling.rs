//! How a solution does on the largest inputs, and how its time grows on the way there.

use serde::Serialize;

use crate::input::Measure;
use crate::units::{Bytes, Time, as_kib, as_millis};

/// Below this, a difference in CPU time is noise.
const MEASURABLE_MS: f64 = 8.0;

#[derive(Clone, Debug, Serialize)]
pub struct Scaling {
    /// The shapes that were tried at the largest size.
    pub shapes: Vec<String>,
    /// The one that took the longest.
    pub worst_shape: String,
    /// Such as "n = 200,000". `None` if inputs have no size.
    pub size: Option<String>,
    /// The description's bounds are guesses, so passing a limit is not a sure failure.
    pub is_guessed: bool,
    /// The most that any shape took.
    #[serde(rename = "cpu_ms", with = "as_millis")]
    pub cpu: Time,
    #[serde(rename = "memory_kib", with = "as_kib")]
    pub memory: Bytes,
    #[serde(rename = "time_limit_ms", with = "as_millis")]
    pub time_limit: Time,
    #[serde(rename = "memory_limit_kib", with = "as_kib")]
    pub memory_limit: Bytes,
    /// The worst shape at growing sizes.
    pub curve: Vec<Point>,
    /// Such as "about n²: some 40 s at n = 200,000".
    pub growth: Option<String>,
    /// The seconds that the largest input would take, if it was too slow to measure.
    #[serde(skip)]
    pub estimate: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub size: u64,
    #[serde(rename = "cpu_ms", with = "as_millis")]
    pub cpu: Time,
    /// It was stopped at the time limit, so it would have taken longer.
    pub is_stopped: bool,
}

/// The growth in words and, if the curve ends early, the seconds at the largest size. The exponent
/// is taken from the end of the curve, where the start-up counts for least.
pub fn growth(curve: &[Point], largest: &Measure) -> Option<(String, Option<f64>)> {
    let start_up = curve.iter().map(|point| point.cpu).min()?.as_millis();
    let finished = curve.iter().filter(|point| !point.is_stopped);
    let points = finished.map(|point| (point.size as f64, point.cpu.as_millis() - start_up));
    let points = Vec::from_iter(points.filter(|&(size, time)| size > 0.0 && time > MEASURABLE_MS));
    let (&(size, time), name) = (points.last()?, &largest.name);
    let (power, words) = match slope(&points[points.len().saturating_sub(6)..])? {
        ..0.4 => return Some((format!("hardly at all with {name}"), None)),
        ..1.45 => (1.0, format!("about {name}, or {name} log {name}")),
        ..1.75 => (1.5, format!("about {name}√{name}")),
        ..2.5 => (2.0, format!("about {name}²")),
        ..3.6 => (3.0, format!("about {name}³")),
        _ => return Some((format!("faster than {name}³, perhaps exponentially"), None)),
    };
    if size >= largest.value as f64 {
        return Some((words, None));
    }
    let seconds = (start_up + time * (largest.value as f64 / size).powf(power)) / 1e3;
    let words = format!("{words}: some {} at {largest}", roughly(seconds));
    Some((words, Some(seconds)))
}

/// Of the line that fits the points best, on logarithmic axes.
fn slope(points: &[(f64, f64)]) -> Option<f64> {
    let logs = || points.iter().map(|(size, time)| (size.ln(), time.ln()));
    let middle = logs().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let rise: f64 = logs().map(|(x, y)| (x - middle) * y).sum();
    let spread: f64 = logs().map(|(x, _)| (x - middle).powi(2)).sum();
    (points.len() > 1).then_some(rise / spread)
}

/// To one significant figure, which is all that such an estimate has.
pub fn roughly(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
    let fitting = units.into_iter().find(|(scale, _)| seconds >= 2.0 * scale);
    let (scale, unit) = fitting.unwrap_or((1.0, "s"));
    let rounded = format!("{:.0e}", seconds / scale).parse::<f64>();
    format!("{} {unit}", rounded.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_power_is_read_through_the_start_up_and_carried_to_the_largest_size() {
        let of = |sizes: &[u64], ms: fn(f64) -> f64| {
            let point = |&size: &u64| Point {
                size,
                cpu: Time(Duration::from_secs_f64((30.0 + ms(size as f64)) / 1e3)),
                is_stopped: false,
            };
            let (name, value) = ("n".into(), 200_000);
            growth(
                &Vec::from_iter(sizes.iter().map(point)),
                &Measure { name, value },
            )
            .map(|(words, _)| words)
        };
        let sizes = [100, 5_000, 10_000, 20_000];
        let square = of(&sizes, |n| n * n / 1e6).unwrap();
        assert_eq!(square, "about n²: some 40 s at n = 200,000");
        let cube = of(&sizes, |n| n * n * n / 1e10).unwrap();
        assert_eq!(cube, "about n³: some 10 min at n = 200,000");
        let sort = of(&[100, 50_000, 200_000], |n| n * n.ln() / 1e4).unwrap();
        assert_eq!(sort, "about n, or n log n");
        let subsets = of(&[5, 20, 25], |n| n.exp2() / 1e4).unwrap();
        assert!(subsets.contains("exponentially"));
        assert_eq!(of(&sizes, |n| n / 1e4), None);
    }
}
