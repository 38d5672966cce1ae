//! Amounts of memory.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An amount of memory. JSON holds the number of bytes; it displays in binary units.
///
/// A size that the log printed rounded, such as `1.5GiB`, is only as exact as that.
///
/// ```
/// assert_eq!(tensordiag::ByteSize::new(3 << 29).to_string(), "1.50 GiB");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct ByteSize(u64);

impl ByteSize {
    /// That many bytes.
    pub const fn new(bytes: u64) -> Self {
        Self(bytes)
    }

    /// The number of bytes.
    pub const fn bytes(self) -> u64 {
        self.0
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let power = self.0.checked_ilog2().unwrap_or(0) / 10;
        if power == 0 {
            return write!(formatter, "{} B", self.0);
        }
        let scaled = self.0 as f64 / (1u64 << (10 * power)) as f64;
        write!(formatter, "{scaled:.2} {}", UNITS[power as usize])
    }
}
