//! The streaming front door: a parser that feeds a classifier.

use std::io;

use crate::{Classifier, Event, Exit, Options, Parser, Report, Warning};

/// Diagnoses a log as it arrives, in bounded memory. Any chunking gives the same report.
///
/// ```
/// let mut analyzer = tensordiag::Analyzer::new();
/// analyzer.feed("Epoch 3/10\n");
/// assert!(analyzer.report().findings.is_empty());
///
/// analyzer.exit(139);
/// assert_eq!(analyzer.finish().findings[0].diagnosis.code(), "native-crash");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Analyzer {
    parser: Parser,
    classifier: Classifier,
    exit: Option<Exit>,
}

impl Analyzer {
    /// An analyzer with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// An analyzer with site rules or hints.
    pub fn with_options(options: &Options) -> Self {
        Self { parser: Parser::with_options(options), classifier: Classifier::with_options(options), exit: None }
    }

    /// Takes the next bytes of the log. A chunk may end anywhere, even inside a character.
    pub fn feed(&mut self, chunk: impl AsRef<[u8]>) {
        self.parser.feed(chunk, |event| self.classifier.push(event));
    }

    /// Says how the process ended, which is evidence. It counts as coming after all of the log.
    pub fn exit(&mut self, status: impl Into<Exit>) {
        self.exit = Some(status.into());
    }

    /// Adds a warning of your own about the input, such as that its archive was cut short.
    pub fn warn(&mut self, warning: Warning) {
        self.classifier.push(warning.into());
    }

    /// The report if the log ended here.
    ///
    /// It parses the buffered end of the log again, so call it on a timer, not for every line.
    pub fn report(&self) -> Report {
        self.clone().finish()
    }

    /// Ends the log and gives its report.
    pub fn finish(self) -> Report {
        let Self { parser, mut classifier, exit } = self;
        parser.finish(|event| classifier.push(event));
        classifier.extend(exit.map(Event::from));
        classifier.finish()
    }
}

impl io::Write for Analyzer {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        self.feed(chunk);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
