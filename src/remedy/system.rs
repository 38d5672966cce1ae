//! The questions that remedies ask about a log's system.

use crate::{Environment, Os, Platform, Shell};

/// The system that remedies are written for.
pub(super) struct System<'a> {
    pub(super) environment: &'a Environment,
}

impl<'a> System<'a> {
    pub(super) fn new(environment: &'a Environment) -> Self {
        Self { environment }
    }

    pub(super) fn has(&self, platform: Platform) -> bool {
        self.environment.platforms.contains(&platform)
    }

    pub(super) fn is_windows(&self) -> bool {
        self.environment.os == Some(Os::Windows)
    }

    pub(super) fn shell(&self) -> Shell {
        if self.is_windows() { Shell::Powershell } else { Shell::Posix }
    }
}
