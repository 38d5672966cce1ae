//! The permanent names of diagnoses and notices.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Diagnosis;

/// The permanent name of a diagnosis or a notice, such as `libdevice-not-found`.
///
/// ```
/// let report = tensordiag::diagnose("error: libdevice not found at ./libdevice.10.bc");
/// assert_eq!(report.findings[0].diagnosis.code(), "libdevice-not-found");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Code(pub(crate) Cow<'static, str>);

impl Code {
    /// The code of every diagnosis that this release knows.
    pub fn diagnoses() -> impl Iterator<Item = Self> {
        Diagnosis::TAGS.iter().map(|&tag| Self(Cow::Borrowed(tag)))
    }

    /// The code as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it names only a symptom, reported when the log does not show the cause.
    pub fn is_symptom(&self) -> bool {
        matches!(
            self.as_str(),
            "jit-compilation-failed"
                | "cudnn-init-failed"
                | "cudnn-execution-failed"
                | "cublas-execution-failed"
                | "collective-timeout"
                | "nccl-failed"
                | "peer-lost"
                | "native-crash"
                | "process-died"
                | "python-exception"
        )
    }
}

impl PartialEq<str> for Code {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Code {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
