//! Puts the times of a job on one scale. TensorFlow mixes local time with UTC, and years with none.

use tensordiag::Time;

const MINUTE: i64 = 60_000_000;
const DAY: i64 = 24 * 60 * MINUTE;

/// Zones lie a multiple of this apart, and at most `MAX_ZONE` from UTC.
const ZONE_STEP: i64 = 15 * MINUTE;
const MAX_ZONE: i64 = 14 * 60 * MINUTE;

/// What the times of a log tell of the parts that some of them lack.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    year: Option<u16>,
    /// Local time less UTC, in microseconds.
    zone: Option<i64>,
    previous: Option<Time>,
}

impl Clock {
    /// Learns from the next time of one log. A local time next to a UTC one gives the zone away.
    pub fn observe(&mut self, time: Time) {
        self.year = self.year.or(time.year());
        let previous = self.previous.replace(time);
        if let Some(previous) = previous.filter(|previous| self.zone.is_none() && previous.is_utc() != time.is_utc()) {
            let (utc, local) = if time.is_utc() { (time, previous) } else { (previous, time) };
            let gap = self.face(local) - self.face(utc);
            let zone = (gap + ZONE_STEP / 2).div_euclid(ZONE_STEP) * ZONE_STEP;
            self.zone = (zone.abs() <= MAX_ZONE && (gap - zone).abs() < MINUTE).then_some(zone);
        }
    }

    /// This clock, with what it did not learn taken from another.
    pub fn or(self, other: Self) -> Self {
        Self { year: self.year.or(other.year), zone: self.zone.or(other.zone), previous: None }
    }

    /// Microseconds from a fixed day, in UTC if the zone is known.
    pub fn instant(&self, time: Time) -> i64 {
        self.face(time) - self.zone.filter(|_| !time.is_utc()).unwrap_or(0)
    }

    fn face(&self, time: Time) -> i64 {
        let (month, day) = time.month_and_day();
        // A year that starts in March has its leap day last.
        let year = i64::from(time.year().or(self.year).unwrap_or(2000)) - i64::from(month < 3);
        let day_of_year = (153 * ((i64::from(month) + 9) % 12) + 2) / 5 + i64::from(day);
        (365 * year + year / 4 - year / 100 + year / 400 + day_of_year) * DAY + time.time_of_day().as_micros() as i64
    }
}
