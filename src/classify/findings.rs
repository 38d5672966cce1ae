//! Folds the conclusions of all runs into findings, and ranks them.

use std::cmp::Reverse;

use super::conclude::Conclusion;
use super::sign::Force;
use crate::{Diagnosis, Finding, Impact, Retry, Rules};

/// How many distinct findings a report holds.
pub(super) const MAX_FINDINGS: usize = 32;

/// The findings so far, each with the latest run in which it was concluded.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    concluded: Vec<(Conclusion, u64)>,
    /// How many were dropped at the cap.
    pub(super) dropped: u64,
}

/// Greater for the finding that comes first. One number compares faster than its three parts.
fn standing(conclusion: &Conclusion) -> u128 {
    u128::from(!conclusion.is_embedded) << 96 | (conclusion.force as u128) << 64 | u128::from(conclusion.position)
}

impl Findings {
    pub(super) fn add(&mut self, mut new: Conclusion, run: u64) {
        if let Some(index) = self.concluded.iter().position(|(known, _)| known.key == new.key) {
            let (known, known_run) = &mut self.concluded[index];
            if new.is_embedded && !known.is_embedded {
                return;
            }
            if new.is_embedded == known.is_embedded {
                // A long failure may have been concluded in two parts.
                let is_continued = *known_run == run && known.occasions.1 == new.occasions.0;
                known.occurrences += new.occurrences - u64::from(is_continued);
                if is_continued || new.force < known.force {
                    (known.position, known.occasions.1) =
                        (known.position.max(new.position * u64::from(is_continued)), new.occasions.1);
                    *known_run = run;
                    return;
                }
                new.occurrences = known.occurrences;
                new.confidence = new.confidence.max(known.confidence);
                // What stopped an earlier run says nothing of what stopped this one.
                if !matches!(new.diagnosis, Diagnosis::JobCancelled { .. }) {
                    new.diagnosis.absorb(&known.diagnosis);
                }
            }
            self.concluded.swap_remove(index);
        }
        self.concluded.push((new, run));
        if self.concluded.len() > MAX_FINDINGS {
            self.drop_one();
        }
    }

    /// Drops the oldest symptom, or else the oldest cause, but never the answer.
    fn drop_one(&mut self) {
        let answer = self.concluded.iter().map(|(known, _)| standing(known)).max();
        let others = self.concluded.iter().enumerate().filter(|(_, (known, _))| Some(standing(known)) != answer);
        let least = others.min_by_key(|(_, (known, _))| u128::from(!known.is_symptom) << 127 | standing(known));
        self.concluded.swap_remove(least.map_or(0, |(index, _)| index));
        self.dropped += 1;
    }

    /// The findings in order. The remedy stage gives them their fingerprints, and words where no site rule has.
    pub(super) fn finish(mut self, rules: &Rules) -> Vec<Finding> {
        // An exit code alone says only that the error which the prose quotes did end the program.
        if self.concluded.iter().any(|(known, _)| known.is_embedded && known.force == Force::Fatal && !known.is_symptom)
        {
            self.concluded.retain(|(known, _)| !matches!(known.diagnosis, Diagnosis::ProcessDied { .. }));
        }
        self.concluded.sort_by_key(|(conclusion, _)| Reverse(standing(conclusion)));
        // Prose that quotes a symptom is talking about the failure that the log shows.
        let has_logged_failure =
            self.concluded.iter().any(|(known, _)| !known.is_embedded && known.force == Force::Fatal);
        self.concluded.retain(|(known, _)| !(has_logged_failure && known.is_embedded && known.is_symptom));
        self.concluded.into_iter().map(|(conclusion, run)| finding(conclusion, run, rules)).collect()
    }
}

fn finding(conclusion: Conclusion, run: u64, rules: &Rules) -> Finding {
    let Conclusion { diagnosis, force, confidence, occurrences, rank, evidence, .. } = conclusion;
    let rule = match &diagnosis {
        Diagnosis::Custom { id: Some(id) } => rules.get(id),
        _ => None,
    };
    Finding {
        fingerprint: String::new(),
        symptom: diagnosis.code().is_symptom(),
        diagnosis,
        impact: if force == Force::Fatal { Impact::Fatal } else { Impact::Degraded },
        confidence,
        occurrences,
        run,
        rank,
        retry: rule.map_or(Retry::Unknown, |rule| rule.retry),
        summary: rule.map(|rule| rule.summary.clone()).unwrap_or_default(),
        evidence,
        remedies: rule.map(|rule| rule.remedies.clone()).unwrap_or_default(),
    }
}
