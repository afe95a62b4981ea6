//! Numbers in text, and when two are close enough.

/// A longer token is a word.
const MAX_LENGTH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// As a share of the expected value. Either bound is enough.
    pub relative: f64,
    /// Two integers must be equal, and an expected integer is never matched by its neighbour.
    pub exact_integers: bool,
}

impl Tolerance {
    /// The `tolerance` setting.
    pub fn absolute_or_relative(error: f64) -> Self {
        Self {
            absolute: error,
            relative: error,
            exact_integers: true,
        }
    }

    pub(super) fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        let (Some(x), Some(y)) = (parse(expected), parse(actual)) else {
            return false;
        };
        let error = (x - y).abs();
        if self.exact_integers && is_integer(expected) {
            const EXACT_IN_F64: f64 = (1u64 << 53) as f64;
            if is_integer(actual) || x.abs() >= EXACT_IN_F64 {
                return whole_digits(expected) == whole_digits(actual);
            }
            if error >= 0.5 {
                return false;
            }
        }
        error <= self.absolute || error <= self.relative * x.abs()
    }
}

/// A finite decimal number. `nan`, `inf` and hexadecimal are words.
pub fn parse(token: &[u8]) -> Option<f64> {
    let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
    if token.len() > MAX_LENGTH || !token.iter().all(is_numeric) {
        return None;
    }
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// An integer's text without what does not change its value: the sign of 0, and zeroes after a point.
fn whole_digits(token: &[u8]) -> &[u8] {
    let point = token.iter().position(|&byte| byte == b'.');
    let point = point.filter(|&point| token[point + 1..].iter().all(|&digit| digit == b'0'));
    match &token[..point.unwrap_or(token.len())] {
        b"-0" => b"0",
        digits => digits,
    }
}

pub fn is_integer(token: &[u8]) -> bool {
    let digits = match token {
        [b'+' | b'-', digits @ ..] => digits,
        digits => digits,
    };
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}
