//! What to tell the user about one diagnosis.

use super::fix::Fix;
use super::system::System;
use crate::{Confidence, Finding, Impact, Platform, Remedy, Retry};

const WITHOUT_A_GPU: &str = "On a machine without an NVIDIA GPU there is nothing to fix.";
const ON_A_CLUSTER: &str = "On a cluster, this is for the administrators.";
const IN_A_NOTEBOOK: &str = "Restart the notebook's kernel afterwards.";
const VARIABLES_IN_A_NOTEBOOK: &str =
    "For a notebook, start Jupyter from this shell, or set the variable in `os.environ` before the first import.";

/// A summary, the fixes in order, and the outlook for a retry.
pub(super) struct Advice {
    summary: String,
    fixes: Vec<Fix>,
    retry: Retry,
    is_cpu_fallback: bool,
}

impl Advice {
    /// `summary` is written to follow "Most likely, ": its first word is a name or in lower case.
    pub(super) fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), fixes: Vec::new(), retry: Retry::AfterFix, is_cpu_fallback: false }
    }

    /// Adds the next fix to try.
    pub(super) fn then(self, fix: impl Into<Fix>) -> Self {
        self.then_all([fix])
    }

    /// Adds the next fix to try, where it applies.
    pub(super) fn then_if(self, applies: bool, fix: impl Into<Fix>) -> Self {
        self.then_all(applies.then_some(fix))
    }

    /// Adds the next fixes to try.
    pub(super) fn then_all(mut self, fixes: impl IntoIterator<Item = impl Into<Fix>>) -> Self {
        self.fixes.extend(fixes.into_iter().map(Into::into));
        self
    }

    /// Adds the fixes of more general advice.
    pub(super) fn then_fixes_of(self, general: Self) -> Self {
        self.then_all(general.fixes)
    }

    pub(super) fn retry(self, retry: Retry) -> Self {
        Self { retry, ..self }
    }

    /// Marks a diagnosis that a healthy machine without a GPU gets too, as a degradation.
    pub(super) fn cpu_fallback(self) -> Self {
        Self { is_cpu_fallback: true, ..self }
    }

    /// The fixes, written for this system.
    pub(super) fn remedies(&self, system: &System) -> Vec<Remedy> {
        debug_assert!(self.fixes.iter().all(|fix| fix.build(system.shell()).is_some()), "a remedy has no text");
        let mut remedies: Vec<Remedy> = self.fixes.iter().filter_map(|fix| fix.build(system.shell())).collect();
        if system.has(Platform::Cluster) {
            remedies.sort_by_key(|remedy| remedy.needs_root);
        }
        for remedy in &mut remedies {
            if system.is_pytorch() {
                drop_tensorflow_code(remedy);
            }
            if let Some(note) = platform_note(remedy, system) {
                remedy.why = format!("{} {note}", remedy.why);
            }
        }
        remedies
    }

    /// Writes the summary, the remedies and the outlook into the finding.
    pub(super) fn apply(self, finding: &mut Finding, system: &System) {
        finding.remedies = self.remedies(system);
        finding.retry = self.retry;
        finding.summary = sentence(&self.summary, finding.confidence);
        if self.is_cpu_fallback && finding.impact == Impact::Degraded {
            finding.summary += " The program goes on without the GPU.";
            // A log that names a GPU has settled the question.
            if let (Some(first), []) = (finding.remedies.first_mut(), system.environment.gpus.as_slice()) {
                first.why = format!("{WITHOUT_A_GPU} {}", first.why);
            }
        }
    }
}

/// The advice holds for any framework, but its example does not.
fn drop_tensorflow_code(remedy: &mut Remedy) {
    let is_tensorflow = |code: &mut String| ["tf.", "keras.", "model.fit("].iter().any(|sign| code.contains(sign));
    if remedy.python.take_if(is_tensorflow).is_some() {
        remedy.placeholders.retain(|word| remedy.commands.iter().any(|command| command.contains(word.as_str())));
    }
}

fn platform_note(remedy: &Remedy, system: &System) -> Option<&'static str> {
    if remedy.needs_root {
        return system.has(Platform::Cluster).then_some(ON_A_CLUSTER);
    }
    let installs = remedy.commands.iter().any(|command| command.contains(" install "));
    let note = if remedy.env.is_empty() { installs.then_some(IN_A_NOTEBOOK) } else { Some(VARIABLES_IN_A_NOTEBOOK) };
    note.filter(|_| system.has(Platform::Notebook))
}

/// The summary as a sentence that sounds as sure as the finding is.
fn sentence(summary: &str, confidence: Confidence) -> String {
    match confidence {
        Confidence::Possible => format!("Possibly, {summary}"),
        Confidence::Likely => format!("Most likely, {summary}"),
        Confidence::Certain => {
            let first_word = summary.split(' ').next().unwrap_or_default();
            let is_name = first_word.contains(|letter: char| letter.is_ascii_uppercase() || letter.is_ascii_digit());
            let mut sentence = summary.to_owned();
            if let (false, Some(initial)) = (is_name, sentence.get_mut(..1)) {
                initial.make_ascii_uppercase();
            }
            sentence
        }
    }
}
