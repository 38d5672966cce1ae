//! Links each clue of a run to the clue that explains it.

use std::cmp::Reverse;

use super::sign::{Basis, Clue, Force};
use crate::Diagnosis;

/// How many lines after a failure a crash is still taken for its consequence.
const CRASH_REACH_LINES: u64 = 40;

/// How many lines before a cut-off traceback a warning is taken to be why it was posted.
const CUT_OFF_REACH_LINES: u64 = 3;

/// What a process raises when the one at the other end of its pipe has failed.
const BROKEN_CONNECTIONS: &[&str] = &["BrokenPipeError", "EOFError", "ConnectionResetError"];
/// How a native module that did not finish loading shows in the code that uses it.
const HALF_LOADED_MODULE: &[&str] = &["TypeError", "AttributeError"];

/// For each clue, the one that explains it.
pub(super) struct Links<'a> {
    clues: &'a [Clue],
    parents: Vec<Option<usize>>,
}

impl<'a> Links<'a> {
    pub(super) fn new(clues: &'a [Clue]) -> Self {
        let mut links = Self { clues, parents: vec![None; clues.len()] };
        links.link_where(Clue::can_be_caused, |cause, effect| cause.can_cause(effect) && is_in_reach(cause, effect));
        links.join_chains();
        links.link_where(can_follow_anything, explains_whatever_it_is);
        links
    }

    /// The clue at the end of the line of causes.
    pub(super) fn root(&self, mut index: usize) -> usize {
        while let Some(parent) = self.parents[index] {
            index = parent;
        }
        index
    }

    /// Gives each clue that has no cause yet the best of those that `explains` allows.
    ///
    /// `is_open` saves the search for a clue that `explains` would refuse with any cause.
    fn link_where(&mut self, is_open: impl Fn(&Clue) -> bool, explains: impl Fn(&Clue, &Clue) -> bool) {
        for (index, effect) in self.clues.iter().enumerate() {
            if self.parents[index].is_some() || !is_open(effect) {
                continue;
            }
            let candidates = self.clues.iter().enumerate().filter(|&(other, cause)| {
                cause.is_embedded == effect.is_embedded && explains(cause, effect) && self.root(other) != index
            });
            let best = candidates.max_by_key(|&(other, cause)| {
                let is_same_episode = cause.place.episode == effect.place.episode;
                let root = &self.clues[self.root(other)];
                let distance = cause.first.abs_diff(effect.first);
                (cause.force, is_same_episode, !root.is_symptom(), Reverse(cause.priority()), Reverse(distance))
            });
            self.parents[index] = best.map(|(other, _)| other);
        }
    }

    /// Makes each chain of exceptions, with all that their messages say, one failure.
    fn join_chains(&mut self) {
        let mut chains: Vec<u64> = self.clues.iter().filter_map(|clue| clue.place.chain).collect();
        chains.sort_unstable();
        for chain in chains.chunk_by(u64::eq).filter(|members| members.len() > 1).map(|members| members[0]) {
            let is_member = |index: &usize| self.clues[*index].place.chain == Some(chain);
            let members: Vec<usize> = (0..self.clues.len()).filter(is_member).collect();
            let best = members.iter().copied().max_by_key(|&member| {
                let root = &self.clues[self.root(member)];
                // Of exceptions that say nothing, the last is the one that ended the program.
                let order = if is_unspecific(root) { member } else { self.clues.len() - member };
                let is_stated = root.sign.basis == Basis::Stated;
                let is_logged_before = root.place.chain != Some(chain);
                (
                    root.sign.basis != Basis::Mute,
                    !is_unspecific(root),
                    !is_routinely_caught(root),
                    is_logged_before,
                    is_stated,
                    !root.is_symptom(),
                    order,
                )
            });
            let Some(best) = best else { continue };
            for member in members {
                // A cause outside the chain keeps its own standing; only the chain's part moves.
                let root = self.root(member);
                let moved = if self.clues[root].place.chain == Some(chain) { root } else { member };
                if root != self.root(best) {
                    self.parents[moved] = Some(best);
                }
            }
        }
    }
}

fn is_unspecific(clue: &Clue) -> bool {
    matches!(clue.sign.diagnosis, Diagnosis::PythonException { .. } | Diagnosis::ProcessDied { .. })
}

/// Whether programs provoke it on purpose, to find out what is there.
fn is_routinely_caught(clue: &Clue) -> bool {
    matches!(clue.sign.diagnosis, Diagnosis::ModuleMissing { .. } | Diagnosis::FileNotFound { .. })
        || (clue.is_exception && clue.sign.basis != Basis::Ending)
        || clue.sign.basis == Basis::Wrapper
}

/// Whether a cause stands where it can explain the effect.
fn is_in_reach(cause: &Clue, effect: &Clue) -> bool {
    let is_same_episode = cause.place.episode == effect.place.episode;
    let is_earlier = cause.first < effect.last;
    match (cause.force, effect.force) {
        // A warning holds for the rest of the run, and start-up warnings come in any order.
        (Force::Hint | Force::Degraded, Force::Fatal) => is_earlier || is_same_episode || effect.is_symptom(),
        (_, Force::Hint | Force::Degraded) => !cause.is_fatal() || is_same_episode,
        // People paste the exception first and the lines that explain it after.
        _ if effect.is_symptom() => true,
        _ => {
            let is_same_occasion = cause.place.occasion == effect.place.occasion;
            let is_follow_up =
                effect.place.chain.is_none() || cause.evidence.rank != effect.evidence.rank || is_import(cause);
            is_same_episode || (is_same_occasion && is_follow_up && (is_earlier || effect.sign.basis == Basis::Ending))
        }
    }
}

/// Whether it breaks an import, which Python may then try again by another route.
fn is_import(clue: &Clue) -> bool {
    matches!(clue.sign.diagnosis, Diagnosis::NumpyVersionMismatch { .. })
}

/// False only for an effect that [`explains_whatever_it_is`] never accepts.
fn can_follow_anything(effect: &Clue) -> bool {
    effect.sign.basis != Basis::Program
        || effect.is_lost_peer()
        || is_of_class(effect, BROKEN_CONNECTIONS)
        || is_of_class(effect, HALF_LOADED_MODULE)
}

/// Whether the effect is of a kind that any failure can lead to, and the cause stands where it can.
fn explains_whatever_it_is(cause: &Clue, effect: &Clue) -> bool {
    if effect.sign.basis == Basis::CutOff {
        let is_just_before = cause.first < effect.first && effect.line().abs_diff(cause.line()) <= CUT_OFF_REACH_LINES;
        return is_just_before && cause.force > Force::Hint && cause.sign.basis == Basis::Stated;
    }
    if !cause.is_fatal() || !effect.is_fatal() || cause.sign.basis == Basis::Mute {
        return false;
    }
    let is_same_episode = cause.place.episode == effect.place.episode;
    let is_same_occasion = cause.place.occasion == effect.place.occasion;
    let is_earlier = cause.first < effect.first;
    let is_other_rank = cause.evidence.rank != effect.evidence.rank;
    if effect.is_lost_peer() {
        let is_aftermath =
            matches!(cause.sign.diagnosis, Diagnosis::ProcessDied { .. } | Diagnosis::JobCancelled { .. })
                || (!is_earlier
                    && (cause.is_symptom()
                        || cause.sign.basis == Basis::Ending
                        || matches!(cause.sign.diagnosis, Diagnosis::JobTimeLimit { .. })));
        let is_elsewhere = is_other_rank || !is_same_episode || cause.sign.basis == Basis::Stated;
        return !cause.is_lost_peer() && !is_aftermath && is_elsewhere && (is_same_occasion || is_other_rank);
    }
    match effect.sign.basis {
        Basis::Ending => explains_ending(cause, effect),
        Basis::Wrapper => {
            let is_telling =
                !matches!(cause.sign.basis, Basis::Wrapper | Basis::Ending) || (cause.is_final && is_earlier);
            (is_same_episode && is_telling) || (is_same_occasion && is_earlier && is_import(cause))
        }
        Basis::Program if is_of_class(effect, BROKEN_CONNECTIONS) => is_same_occasion && is_earlier,
        Basis::Program => is_same_occasion && is_earlier && is_import(cause) && is_of_class(effect, HALF_LOADED_MODULE),
        Basis::Mute => is_same_episode || (is_same_occasion && is_earlier),
        Basis::Stated | Basis::Guess | Basis::CutOff => false,
    }
}

fn is_of_class(clue: &Clue, classes: &[&str]) -> bool {
    matches!(&clue.sign.diagnosis, Diagnosis::PythonException { exception_type: Some(name), .. } if classes.contains(&name.as_str()))
}

fn explains_ending(cause: &Clue, ending: &Clue) -> bool {
    use Diagnosis::*;
    let is_earlier = cause.first < ending.first;
    let is_supplied = ending.evidence.span.is_none();
    let is_near = cause.line().abs_diff(ending.line()) <= CRASH_REACH_LINES || is_supplied;
    let is_related = cause.place.occasion == ending.place.occasion
        || cause.place.episode == ending.place.episode
        || (cause.is_final && is_near && cause.sign.basis != Basis::Ending);
    let is_ending = cause.sign.basis == Basis::Ending;
    match (&cause.sign.diagnosis, &ending.sign.diagnosis) {
        _ if !is_related || cause.code == ending.code => false,
        (ProcessDied { .. }, _) => false,
        (_, ProcessDied { .. }) => is_earlier || is_near || is_ending || cause.is_final,
        (JobTimeLimit { .. }, _) => true,
        // Both end a job from outside, and a scheduler kills what does not stop when it is told to.
        (JobCancelled { job: Some(_), .. }, HostOutOfMemory { .. }) => is_earlier,
        (JobCancelled { .. }, _) => is_earlier && is_near,
        (_, JobCancelled { .. }) => is_earlier && (cause.is_exception || cause.is_final || cause.place.chain.is_some()),
        // A failed check is a symptom of whatever its own line goes on to say.
        (_, NativeCrash { .. }) if !is_earlier => !is_ending && cause.line().abs_diff(ending.line()) <= 2,
        (_, NativeCrash { .. }) => is_near || (cause.is_final && !is_ending),
        // What an exit status suggests gives way to a failure that the log states.
        (NativeCrash { .. }, HostOutOfMemory { .. }) => is_earlier && is_near,
        (NativeCrash { check, .. }, _) => is_earlier && is_near && check.is_some(),
        _ => {
            is_earlier
                && !is_ending
                && (is_near || cause.is_final)
                && (cause.is_final
                    || cause.place.chain.is_some()
                    || matches!(ending.sign.diagnosis, ZlibMissing { .. }))
        }
    }
}
