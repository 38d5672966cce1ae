//! Turns a run's linked clues into one conclusion for each root cause.

use super::link::Links;
use super::sign::{Basis, Clue, Force};
use crate::{Confidence, Diagnosis, Evidence, Role};

/// How many lines are shown as the cause, and how many as what followed.
const MAX_CAUSES: usize = 4;
const MAX_CONSEQUENCES: usize = 5;
const MAX_CONTEXT: usize = 2;

/// A diagnosis's code, and a hash of its identity if one code can make several findings.
type Key = (usize, Option<u64>);

/// One root cause in one run.
#[derive(Clone, Debug)]
pub(super) struct Conclusion {
    pub(super) diagnosis: Diagnosis,
    /// Equal for conclusions that are one finding.
    pub(super) key: Key,
    pub(super) force: Force,
    pub(super) confidence: Confidence,
    /// The first and last occasion on which it showed, and how many there were.
    pub(super) occasions: (u64, u64),
    pub(super) occurrences: u64,
    /// The position by which it is ranked: the later, the higher.
    pub(super) position: u64,
    pub(super) rank: Option<u32>,
    pub(super) is_embedded: bool,
    pub(super) is_symptom: bool,
    pub(super) evidence: Vec<Evidence>,
}

/// Two exceptions, modules or site rules are two findings. Other diagnoses are one for each code.
fn key(clue: &Clue) -> Key {
    let diagnosis = &clue.sign.diagnosis;
    let is_distinct = match diagnosis {
        Diagnosis::ModuleMissing { module } => module.is_some(),
        other => matches!(other, Diagnosis::PythonException { .. } | Diagnosis::Custom { .. }),
    };
    (clue.code, is_distinct.then(|| diagnosis.identity_hash()))
}

/// The conclusions of at least that force.
pub(super) fn conclude(clues: &[Clue], cudnn_line: Option<&Evidence>, least: Force) -> Vec<Conclusion> {
    let links = Links::new(clues);
    let roots: Vec<usize> = (0..clues.len()).map(|index| links.root(index)).collect();
    // An identity is costly, so a run of equal diagnoses shares one.
    let keys: Vec<Key> = clues
        .chunk_by(|one, next| one.sign.diagnosis == next.sign.diagnosis)
        .flat_map(|equal| std::iter::repeat_n(key(&equal[0]), equal.len()))
        .collect();
    let groups: Vec<_> = roots
        .iter()
        .map(|&root| (clues[root].sign.basis != Basis::Mute).then_some((keys[root], clues[root].is_embedded)))
        .collect();
    let mut conclusions = Vec::new();
    let mut firsts = Vec::new();
    let mut seen = Vec::new();
    for index in (0..clues.len()).filter(|&index| roots[index] == index) {
        let Some(group @ (key, _)) = groups[index].filter(|group| !seen.contains(group)) else { continue };
        seen.push(group);
        let in_group = || (0..clues.len()).filter(|&member| groups[member] == Some(group));
        let members: Vec<&Clue> = in_group().map(|member| &clues[member]).collect();
        let same = in_group().filter(|&member| keys[member].0 == key.0 && (key.1.is_none() || keys[member] == key));
        let causes = same.map(|member| &clues[member]).filter(|clue| clue.sign.basis != Basis::Mute).collect();
        if let Some(conclusion) =
            conclusion(key, &members, causes, cudnn_line).filter(|conclusion| conclusion.force >= least)
        {
            firsts.push(members.iter().filter(|clue| clue.is_fatal()).map(|clue| clue.first).min());
            conclusions.push(conclusion);
        }
    }
    put_first_rank_first(&mut conclusions, &firsts);
    conclusions
}

/// When ranks fail together in different ways, the one that failed first is the answer.
fn put_first_rank_first(conclusions: &mut [Conclusion], firsts: &[Option<u64>]) {
    let ranked = || {
        conclusions.iter().zip(firsts).enumerate().filter(|(_, (found, first))| found.rank.is_some() && first.is_some())
    };
    let Some((_, (latest, _))) = ranked().max_by_key(|(_, (found, _))| found.position) else { return };
    let together = ranked().filter(|(_, (found, _))| found.occasions.1 == latest.occasions.1);
    let earliest = together.min_by_key(|(_, (_, first))| **first).filter(|(_, (found, _))| found.rank != latest.rank);
    if let Some((index, position)) = earliest.map(|(index, _)| (index, latest.position + 1)) {
        conclusions[index].position = position;
    }
}

/// `causes` are those of the members that have the conclusion's own diagnosis.
fn conclusion<'a>(
    key: Key,
    members: &[&'a Clue],
    mut causes: Vec<&'a Clue>,
    cudnn_line: Option<&Evidence>,
) -> Option<Conclusion> {
    let force = members.iter().map(|clue| clue.force).max()?;
    let strongest = || members.iter().filter(move |clue| clue.force == force);
    // The surest and most serious statement leads, and the others add their facts to it.
    causes.sort_by_key(|clue| std::cmp::Reverse((clue.force, clue.sign.basis == Basis::Stated, clue.sign.confidence)));
    let lead = *causes.first()?;
    let mut diagnosis = lead.sign.diagnosis.clone();
    causes.iter().skip(1).for_each(|clue| diagnosis.absorb(&clue.sign.diagnosis));
    for clue in members.iter().filter(|clue| !std::ptr::eq(**clue, lead)) {
        inherit(&mut diagnosis, clue.sign.diagnosis.clone());
    }
    let is_inferred = lead.force == Force::Hint || (lead.force < force && lead.sign.basis == Basis::Guess);
    let ceiling = match strongest().all(|clue| clue.sign.basis == Basis::CutOff) && lead.force < force {
        true => Confidence::Possible,
        false if is_inferred => Confidence::Likely,
        false => lead.confidence_limit,
    };
    let mut occasions: Vec<u64> = strongest().map(|clue| clue.place.occasion).collect();
    occasions.dedup();
    let mut evidence = evidence(members, &causes);
    if matches!(diagnosis, Diagnosis::ZlibMissing { .. }) {
        evidence.extend(cudnn_line.cloned());
        evidence
            .sort_by_key(|item| item.span.map_or((u32::MAX, u64::MAX), |span| (span.cell.unwrap_or(0), span.start)));
    }
    Some(Conclusion {
        diagnosis,
        key,
        force,
        confidence: lead.sign.confidence.min(ceiling),
        occasions: (*occasions.first()?, *occasions.last()?),
        occurrences: if force == Force::Fatal { occasions.len() as u64 } else { 1 },
        // Twice the event's, which leaves room to put one conclusion just above another.
        position: 2 * strongest().map(|clue| clue.last).max()?,
        rank: causes.iter().min_by_key(|clue| (clue.force < force, clue.first)).and_then(|clue| clue.evidence.rank),
        is_embedded: lead.is_embedded,
        is_symptom: lead.is_symptom(),
        evidence,
    })
}

/// Takes the facts that a consequence knows about its cause.
fn inherit(diagnosis: &mut Diagnosis, mut consequence: Diagnosis) {
    diagnosis.fill("exit", consequence.field_mut::<Option<crate::Exit>>("exit").and_then(Option::take));
    diagnosis.fill("op", consequence.field_mut::<Option<String>>("op").and_then(Option::take));
}

/// The lines to show, in the order of the log. `causes` are sorted with the best first.
fn evidence<'a>(members: &[&'a Clue], causes: &[&'a Clue]) -> Vec<Evidence> {
    let is_cause = |clue: &&Clue| causes.iter().any(|cause| std::ptr::eq(*cause, *clue));
    let is_context = |clue: &&Clue| clue.evidence.role == Role::Context;
    let mut chosen: Vec<(&Clue, Role)> = Vec::new();
    let mut choose = |clues: &mut dyn Iterator<Item = &'a Clue>, role, limit| {
        let mut count = 0;
        for clue in clues {
            if count < limit && !chosen.iter().any(|(shown, _)| says_the_same(&shown.evidence, &clue.evidence)) {
                chosen.push((clue, role));
                count += 1;
            }
        }
    };
    choose(&mut causes.iter().copied().filter(|clue| !is_context(clue)), Role::Cause, MAX_CAUSES);
    choose(&mut causes.iter().copied().filter(is_context), Role::Context, MAX_CONTEXT);
    let others = || members.iter().copied().filter(|clue| !is_cause(clue));
    // How it ended matters most, and then what came first.
    choose(&mut others().rfind(|clue| clue.is_fatal()).into_iter(), Role::Consequence, 1);
    choose(&mut others().filter(|clue| clue.force > Force::Hint), Role::Consequence, MAX_CONSEQUENCES - 1);
    chosen.sort_by_key(|(clue, _)| clue.first);
    chosen.into_iter().map(|(clue, role)| Evidence { role, ..clue.evidence.clone() }).collect()
}

fn says_the_same(one: &Evidence, other: &Evidence) -> bool {
    let overlaps =
        one.span.zip(other.span).is_some_and(|(a, b)| a.cell == b.cell && a.start < b.end && b.start < a.end);
    one.text == other.text || (overlaps && one.source == other.source)
}
