//! What a log means: diagnoses, findings and reports, as plain data.

mod cancellation;
mod code;
mod environment;
mod finding;
mod fingerprint;
mod remedy;
mod report;
mod variants;

pub use self::cancellation::Cancellation;
pub use self::code::Code;
pub use self::environment::{Environment, Gpu, VersionRange};
pub use self::finding::{Confidence, Evidence, Finding, Impact, Retry, Role};
pub use self::remedy::{Basis, Purpose, Remedy, Shell};
pub use self::report::{Notice, Outcome, Report, Unrecognized, Warning};
pub use self::variants::Diagnosis;

/// With this much GPU memory free, lack of it is not why a library could not start.
pub(crate) const AMPLE_MEMORY: crate::ByteSize = crate::ByteSize::new(1 << 30);
