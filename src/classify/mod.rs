//! Events to findings.

use crate::{Event, Options, Report};

/// Turns a stream of events into a report.
#[derive(Clone, Debug, Default)]
pub struct Classifier;

impl Classifier {
    /// A classifier with the default options.
    pub fn new() -> Self {
        Self
    }
    /// A classifier with site rules or hints.
    pub fn with_options(_: &Options) -> Self {
        Self
    }
    /// Takes the next event.
    pub fn push(&mut self, _event: Event) {}
    /// The report if the events ended here.
    pub fn report(&self) -> Report {
        Report::default()
    }
    /// Ends the events.
    pub fn finish(self) -> Report {
        Report::default()
    }
}

impl Extend<Event> for Classifier {
    fn extend<I: IntoIterator<Item = Event>>(&mut self, events: I) {
        events.into_iter().for_each(|event| self.push(event));
    }
}
