//! A site's own patterns.

/// A site's own patterns.
#[derive(Clone, Debug, Default)]
pub struct Rules;
