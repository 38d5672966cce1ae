//! What a code means, without a log.

use std::borrow::Cow;

use super::catalog::{NOTICES, PAGES};
use super::families;
use super::system::System;
use crate::{Code, Diagnosis, Environment, Impact, Remedy};

impl Code {
    /// The diagnosis or notice of that name.
    ///
    /// ```
    /// use tensordiag::Code;
    ///
    /// assert_eq!(Code::lookup("zlib-missing").unwrap(), "zlib-missing");
    /// assert_eq!(Code::lookup("no-such-code"), None);
    /// ```
    pub fn lookup(name: &str) -> Option<Self> {
        Self::diagnoses().find(|code| code == name).or_else(|| Self::notices().find(|code| code == name))
    }

    /// The code of every notice that this release knows, in alphabetical order.
    ///
    /// ```
    /// assert!(tensordiag::Code::notices().any(|code| code == "numa-node"));
    /// ```
    pub fn notices() -> impl Iterator<Item = Self> {
        NOTICES.keys().map(|name| Self(Cow::Borrowed(name)))
    }

    /// What it means, in one line. `None` for a code of a later release.
    ///
    /// ```
    /// let code = tensordiag::Code::lookup("job-time-limit").unwrap();
    /// assert_eq!(code.title(), Some("The job reached its time limit"));
    /// ```
    pub fn title(&self) -> Option<&'static str> {
        PAGES.get(self.as_str()).map(|page| page.title.as_str()).or_else(|| self.notice_sentence())
    }

    /// What it means, how it shows, its usual causes and the advice that does not work, in Markdown.
    ///
    /// For a notice it is the sentence on why it is harmless. `None` for a code of a later release.
    ///
    /// ```
    /// let code = tensordiag::Code::lookup("job-time-limit").unwrap();
    /// assert!(code.explanation().unwrap().contains("DUE TO TIME LIMIT"));
    /// ```
    pub fn explanation(&self) -> Option<&'static str> {
        PAGES.get(self.as_str()).map(|page| page.markdown()).or_else(|| self.notice_sentence())
    }

    /// The remedies for a system of which nothing is known. A notice has none.
    ///
    /// Those of a [`Finding`](crate::Finding) are better: they are chosen and filled for its log.
    ///
    /// ```
    /// let remedies = tensordiag::Code::lookup("job-time-limit").unwrap().remedies();
    /// assert_eq!(remedies[0].commands, ["sbatch --time=YOUR_HOURS:00:00 YOUR_JOB_SCRIPT"]);
    /// ```
    pub fn remedies(&self) -> Vec<Remedy> {
        let Some(diagnosis) = Diagnosis::blank(self.as_str()) else { return Vec::new() };
        let environment = Environment::default();
        let system = System::new(&environment, Impact::Fatal, &[]);
        families::advise(&diagnosis, &system).map(|advice| advice.remedies(&system)).unwrap_or_default()
    }

    fn notice_sentence(&self) -> Option<&'static str> {
        NOTICES.get(self.as_str()).map(String::as_str)
    }
}
