//! The time in a log prefix.

use std::fmt;

use crate::open_enum::serde_as_text;

/// The time in a log prefix, with only the parts that the prefix gave.
///
/// It displays as `2025-03-10T14:33:02.197081`, with `--03-10` for the date when the prefix has
/// no year, and with `Z` only when it held Unix time. Times order by their fields, so comparing
/// them makes sense only between prefixes of one format and one zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Time {
    pub(crate) year: Option<u16>,
    pub(crate) month: u8,
    pub(crate) day: u8,
    pub(crate) hour: u8,
    pub(crate) minute: u8,
    pub(crate) second: u8,
    pub(crate) microsecond: u32,
    pub(crate) utc: bool,
}

impl Time {
    /// The year, if the prefix has one.
    pub fn year(self) -> Option<u16> {
        self.year
    }

    /// The month and the day, from 1.
    pub fn month_and_day(self) -> (u8, u8) {
        (self.month, self.day)
    }

    /// The time since midnight.
    pub fn time_of_day(self) -> std::time::Duration {
        let seconds = (u64::from(self.hour) * 60 + u64::from(self.minute)) * 60 + u64::from(self.second);
        std::time::Duration::from_micros(seconds * 1_000_000 + u64::from(self.microsecond))
    }

    /// Whether it is known to be UTC. Otherwise the zone is unknown.
    pub fn is_utc(self) -> bool {
        self.utc
    }

    /// The UTC time that many seconds after 1970 began.
    pub(crate) fn from_unix(seconds: u32, microsecond: u32) -> Self {
        // Counting from 1 March 1968 puts each leap day last in a four-year cycle.
        let (days, clock) = (seconds / 86_400 + 671, seconds % 86_400);
        // 2100 is the one year in range that breaks the cycle.
        let days = days + u32::from(days >= 48_212);
        let years = (4 * days + 3) / 1461;
        let day_of_year = days - 1461 * years / 4;
        let month_from_march = (5 * day_of_year + 2) / 153;
        Self {
            year: Some((1968 + years + u32::from(month_from_march >= 10)) as u16),
            month: ((month_from_march + 2) % 12 + 1) as u8,
            day: (day_of_year - (153 * month_from_march + 2) / 5 + 1) as u8,
            hour: (clock / 3600) as u8,
            minute: (clock / 60 % 60) as u8,
            second: (clock % 60) as u8,
            microsecond,
            utc: true,
        }
    }

    /// Reads the displayed form.
    fn parse(text: &str) -> Option<Self> {
        let (year, rest) = match text.strip_prefix("--") {
            Some(rest) => (None, rest),
            None => text.split_once('-').and_then(|(year, rest)| Some((Some(year.parse().ok()?), rest)))?,
        };
        let mut parts = rest.trim_end_matches('Z').split(['-', 'T', ':', '.']);
        let mut small = || parts.next()?.parse::<u8>().ok();
        let (month, day, hour, minute, second) = (small()?, small()?, small()?, small()?, small()?);
        let microsecond = parts.next()?.parse().ok()?;
        Some(Self { year, month, day, hour, minute, second, microsecond, utc: rest.ends_with('Z') })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { year, month, day, hour, minute, second, microsecond, utc } = *self;
        match year {
            Some(year) => write!(formatter, "{year:04}")?,
            None => formatter.write_str("-")?,
        }
        let zone = if utc { "Z" } else { "" };
        write!(formatter, "-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{microsecond:06}{zone}")
    }
}

serde_as_text!(Time, "a time such as 2025-03-10T14:33:02.197081");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unix_time_becomes_a_date() {
        for (seconds, expected) in [
            (0, "1970-01-01T00:00:00.000007Z"),
            (1_709_251_199, "2024-02-29T23:59:59.000007Z"),
            (1_741_627_981, "2025-03-10T17:33:01.000007Z"),
            (4_107_542_399, "2100-02-28T23:59:59.000007Z"),
            (4_107_542_400, "2100-03-01T00:00:00.000007Z"),
        ] {
            assert_eq!(Time::from_unix(seconds, 7).to_string(), expected);
        }
    }

    #[test]
    fn displayed_times_read_back() {
        for text in ["2025-03-10T17:33:01.458921Z", "2025-03-10T14:33:02.000001", "--12-25T02:47:40.293552"] {
            assert_eq!(Time::parse(text).unwrap().to_string(), text);
        }
    }
}
