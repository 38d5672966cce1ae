//! What the text and the Markdown both say.

use std::collections::HashSet;

use crate::{
    Basis, Component, Confidence, Diagnosis, Environment, Evidence, Finding, Gpu, Notice, Os, Outcome, Platform,
    Purpose, Remedy, Report, Retry, Role, Shell, Unrecognized, VersionRange,
};

/// How much of a finding is shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// Its cause and the commands of one fix.
    Brief,
    /// Its evidence, one fix in full and the titles of the others.
    Full,
    /// Everything.
    Verbose,
}

/// How many findings, and how many unrecognised lines, are shown unless all are asked for.
pub(super) const LIST_LIMIT: usize = 5;

/// `1 run`, `2 runs`.
pub(super) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The code, with a site rule's id.
pub(super) fn name(diagnosis: &Diagnosis) -> String {
    match diagnosis {
        Diagnosis::Custom { id: Some(id) } => format!("custom:{id}"),
        other => other.code().to_string(),
    }
}

/// The command that explains a diagnosis. A site's rule and a later release's code have none.
pub(super) fn explain(report: &Report) -> Option<String> {
    let diagnosis = &report.findings.first()?.diagnosis;
    let is_explained = !matches!(diagnosis, Diagnosis::Custom { .. } | Diagnosis::Unknown { .. });
    is_explained.then(|| format!("Run `tensordiag explain {}` for the background and every fix.", diagnosis.code()))
}

/// ` (likely)` for a headline, unless the finding is certain or its summary says so itself.
pub(super) fn doubt(finding: &Finding) -> String {
    let is_said = ["Most likely, ", "Possibly, "].iter().any(|hedge| finding.summary.starts_with(hedge));
    if is_said || finding.confidence == Confidence::Certain {
        String::new()
    } else {
        format!(" ({})", finding.confidence)
    }
}

/// Whether the end of the input, where a failure would stand, could not be read.
pub(super) fn is_partial(report: &Report) -> bool {
    report.warnings.iter().any(|warning| matches!(warning.code.as_str(), "truncated-archive" | "corrupt-archive"))
}

/// A word and a sentence for a report without findings.
pub(super) fn verdict(report: &Report) -> (&'static str, &'static str) {
    match report.outcome {
        _ if report.is_refused() => ("refused", "The input was not diagnosed."),
        Outcome::Clean | Outcome::Unknown if is_partial(report) => (
            "incomplete",
            "The archive is cut short or damaged, so how the run ended is not known. \
             The part that could be read shows no known problem.",
        ),
        Outcome::Clean if report.unrecognized.is_empty() => ("clean", "No problem was found."),
        Outcome::Clean => ("clean", "No known problem was found."),
        Outcome::Failed => ("failed", "The run failed, but the log does not show why."),
        Outcome::Degraded => ("degraded", "The run went on worse than intended, but the log does not show why."),
        Outcome::Unknown if !report.unrecognized.is_empty() => ("unknown", "No known failure was recognised."),
        Outcome::Unknown => (
            "unknown",
            "Nothing was recognised, so the run may or may not have worked. \
             Frameworks log to standard error: capture it too, with `2>&1`.",
        ),
    }
}

/// `train.log:12`, `a.ipynb, cell 3, line 2` or `line 12`. Empty when nothing is known.
pub(super) fn place(source: Option<&str>, line: Option<u64>, cell: Option<u32>) -> String {
    if let (Some(source), Some(line), None) = (source, line, cell) {
        return format!("{source}:{line}");
    }
    join([source.map(str::to_owned), cell.map(|cell| format!("cell {cell}")), line.map(|line| format!("line {line}"))])
}

/// What a piece of evidence shows, and who printed it.
pub(super) fn label(evidence: &Evidence) -> String {
    let role = match evidence.role {
        Role::Cause => "cause",
        Role::Consequence => "followed from it",
        Role::Context => "context",
    };
    qualified(role, join([evidence.rank.map(|rank| format!("rank {rank}")), evidence.worker.clone()]))
}

/// The evidence to show, in the order of the log.
pub(super) fn evidence(finding: &Finding, detail: Detail) -> Vec<&Evidence> {
    if detail == Detail::Verbose {
        return finding.evidence.iter().collect();
    }
    // Lines that differ only in numbers say the same, unless different ranks printed them.
    let distinct = |role| {
        let mut seen = HashSet::new();
        let mut is_new =
            |evidence: &Evidence| seen.insert((evidence.text.replace(char::is_numeric, ""), evidence.rank));
        let of_role = finding.evidence.iter().enumerate().filter(|(_, evidence)| evidence.role == role);
        of_role.filter(|(_, evidence)| is_new(evidence)).collect::<Vec<_>>()
    };
    let [mut causes, mut consequences, context] = [Role::Cause, Role::Consequence, Role::Context].map(distinct);
    // A message over several lines tends to give its facts last, so keep the two ends.
    if causes.len() > 2 {
        causes.drain(1..causes.len() - 1);
    }
    // The last consequence is the error that the user saw.
    consequences.reverse();
    let quotas = match detail {
        Detail::Brief if !causes.is_empty() => [2, 0, 0],
        Detail::Brief => [0, 1, 1],
        Detail::Full | Detail::Verbose => [2, 3, 2],
    };
    let roles = [causes, consequences, context].into_iter().zip(quotas);
    let mut chosen: Vec<_> = roles.flat_map(|(lines, quota)| lines.into_iter().take(quota)).collect();
    chosen.sort_by_key(|&(index, _)| index);
    chosen.into_iter().map(|(_, evidence)| evidence).collect()
}

/// How sure a finding is, how often and where it occurred, and whether it still matters.
pub(super) fn notes(finding: &Finding, report: Option<&Report>, detail: Detail) -> Vec<String> {
    let confidence = match finding.confidence {
        _ if detail == Detail::Brief => None,
        Confidence::Certain => None,
        Confidence::Likely => Some("The log does not state this cause: it is inferred from a known pattern."),
        Confidence::Possible => Some("This cause fits the log, but so do others."),
    };
    let retry = match finding.retry {
        Retry::AsIs => Some("Running it again unchanged may work."),
        Retry::OtherNode => Some("Running it again on another machine may work."),
        Retry::AfterFix | Retry::Unknown => None,
    };
    let stale = report.filter(|report| finding.run < report.runs).map(|report| {
        let last_run = match report.last_run_outcome {
            Outcome::Clean if detail != Detail::Brief => " The last run is clean, so this may be fixed already.",
            _ => "",
        };
        format!("Last seen in run {} of {}.{last_run}", finding.run, report.runs)
    });
    let repeats = (finding.occurrences > 1).then(|| format!("It occurred {} times.", finding.occurrences));
    let rank = finding.rank.map(|rank| format!("Rank {rank} showed it first."));
    [confidence.map(str::to_owned), rank, repeats, stale, retry.map(str::to_owned)].into_iter().flatten().collect()
}

/// A remedy's title, with what must be known before choosing it.
pub(super) fn title(remedy: &Remedy) -> String {
    let purpose = (remedy.purpose != Purpose::Fix).then(|| remedy.purpose.to_string());
    let inferred = is_unconfirmed(remedy).then(|| "inferred".to_owned());
    let root = remedy.needs_root.then(|| format!("needs {}", superuser(remedy)));
    qualified(remedy.title.trim_end_matches('.'), join([purpose, root, inferred]))
}

/// What to know before pasting a remedy's commands.
pub(super) fn cautions(remedy: &Remedy) -> Vec<String> {
    let placeholders = join(remedy.placeholders.iter().map(|placeholder| Some(format!("`{placeholder}`"))));
    let powershell = remedy.shell == Shell::Powershell && !remedy.commands.is_empty();
    let purpose = match remedy.purpose {
        Purpose::Fix => None,
        Purpose::Workaround => Some("This is a workaround: the cause remains."),
        Purpose::Investigation => Some("This is an investigation: it shows more, and mends nothing by itself."),
    };
    let cautions = [
        purpose.map(str::to_owned),
        (!placeholders.is_empty()).then(|| format!("Fill in {placeholders} first.")),
        powershell.then(|| "The commands are for PowerShell.".to_owned()),
        remedy.needs_root.then(|| format!("It needs {}.", superuser(remedy))),
        is_unconfirmed(remedy).then(|| "This fix is inferred: we know of no report that confirms it.".to_owned()),
    ];
    cautions.into_iter().flatten().collect()
}

/// An investigation claims no cure, so there is nothing to confirm.
fn is_unconfirmed(remedy: &Remedy) -> bool {
    remedy.basis == Basis::Inferred && remedy.purpose != Purpose::Investigation
}

fn superuser(remedy: &Remedy) -> &'static str {
    if remedy.shell == Shell::Powershell { "an administrator" } else { "root" }
}

/// The findings past [`LIST_LIMIT`], by name.
pub(super) fn further_findings(report: &Report) -> Option<String> {
    let rest = report.findings.get(LIST_LIMIT..).filter(|rest| !rest.is_empty())?;
    let mut names: Vec<_> = rest.iter().map(|finding| format!("`{}`", name(&finding.diagnosis))).collect();
    names.sort_unstable();
    names.dedup();
    Some(format!("{}: {}.", count(rest.len(), "further finding"), names.join(", ")))
}

/// The heading over the unrecognised lines, of which the first `limit` are shown.
pub(super) fn unrecognized_heading(lines: &[Unrecognized], limit: usize) -> String {
    let shown = if lines.len() > limit { format!("the first {limit} are shown") } else { String::new() };
    qualified(&format!("{} that tensordiag does not know", count(lines.len(), "error line")), shown)
}

/// An unrecognised line, after how often and in which input and cell it stood.
pub(super) fn unrecognized(line: &Unrecognized) -> String {
    let repeats = (line.count > 1).then(|| count(line.count, "time"));
    match join([line.source.clone(), line.cell.map(|cell| format!("cell {cell}")), repeats]).as_str() {
        "" => line.text.clone(),
        remark => format!("({remark}) {}", line.text),
    }
}

/// `9 messages that look alarming and are not`.
pub(super) fn harmless(notices: &[Notice]) -> Option<String> {
    match notices.iter().fold(0_u64, |total, notice| total.saturating_add(notice.count)) {
        0 => None,
        1 => Some("1 message that looks alarming and is not".to_owned()),
        total => Some(format!("{total} messages that look alarming and are not")),
    }
}

/// The system in one line.
pub(super) fn environment(environment: &Environment) -> Option<String> {
    let Environment {
        os, platforms, framework, python, tensorflow, tensorflow_range, cuda, cudnn, driver, gpus, ..
    } = environment;
    let os = os.map(|os| match os {
        Os::Linux => "Linux",
        Os::Windows => "Windows",
        Os::Macos => "macOS",
    });
    let platforms = platforms.iter().map(|platform| match platform {
        Platform::Wsl => "WSL",
        Platform::Jetson => "Jetson",
        other => other.as_str(),
    });
    let release = tensorflow.as_ref().map(ToString::to_string).or_else(|| releases(tensorflow_range.as_ref()?));
    let framework = match framework {
        Some(Component::Jax) => Some("JAX"),
        Some(Component::Pytorch) => Some("PyTorch"),
        Some(Component::Tensorflow) if release.is_none() => Some("TensorFlow"),
        _ => None,
    };
    let versions = [("Python", python), ("CUDA", cuda), ("cuDNN", cudnn), ("driver", driver)];
    let line = join(
        (os.into_iter().chain(platforms).chain(framework).map(|name| Some(name.to_owned())))
            .chain([release.map(|release| format!("TensorFlow {release}"))])
            .chain(versions.map(|(name, version)| Some(format!("{name} {}", version.as_ref()?))))
            .chain(gpus.iter().map(|device| Some(gpu(device)))),
    );
    (!line.is_empty()).then_some(line)
}

fn releases(range: &VersionRange) -> Option<String> {
    let text = match (&range.earliest, &range.latest) {
        (Some(earliest), Some(latest)) if earliest == latest => earliest.to_string(),
        (Some(earliest), Some(latest)) => format!("{earliest} to {latest}"),
        (Some(earliest), None) => format!("{earliest} or later"),
        (None, Some(latest)) => format!("{latest} or earlier"),
        (None, None) => return None,
    };
    Some(format!("{text} (inferred)"))
}

fn gpu(gpu: &Gpu) -> String {
    let capability = gpu.compute_capability.as_ref().map(|capability| format!("capability {capability}"));
    qualified(gpu.name.as_deref().unwrap_or("GPU"), join([capability, gpu.memory.map(|memory| memory.to_string())]))
}

/// `text (remark)`, or `text` alone.
fn qualified(text: &str, remark: String) -> String {
    if remark.is_empty() { text.to_owned() } else { format!("{text} ({remark})") }
}

fn join(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
