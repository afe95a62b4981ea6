//! What is particular to a problem whose solutions are run by a driver.

use anyhow::Result;

use super::{Cleaning, Data, Problem};
use crate::driver::Exchange;

impl Problem {
    /// `None` if a solution reads the input that it is `fed` as it is, and prints its own result.
    pub fn exchange(&self, fed: &Data) -> Result<Option<Exchange<'_>>> {
        let Some(signature) = self.signature().filter(|it| !it.is_plain()) else {
            return Ok(None);
        };
        let canonical = String::from_utf8(fed.read(Cleaning::None)?)?;
        Ok(Some(signature.exchange(&canonical)?))
    }
}
