//! Reads the ranks of a job from the names of its files.

/// The rank of each path: the number after `rank`, or else the last number that differs among them.
pub fn from_names(paths: &[String]) -> Vec<Option<u32>> {
    let labelled: Vec<_> = paths.iter().map(|path| after_label(path)).collect();
    if differ(&labelled) {
        return labelled;
    }
    let shared = shared_folder(paths);
    let numbers: Vec<_> = paths.iter().map(|path| numbers_from_end(&path[shared..])).collect();
    let column = |index| numbers.iter().map(|own| own.get(index).copied().flatten()).collect::<Vec<_>>();
    let mut columns = (0..numbers.iter().map(Vec::len).max().unwrap_or(0)).map(column);
    columns.find(|column| differ(column)).unwrap_or(labelled)
}

fn differ(ranks: &[Option<u32>]) -> bool {
    let mut known = ranks.iter().flatten();
    known.next().is_some_and(|first| known.any(|rank| rank != first))
}

fn after_label(path: &str) -> Option<u32> {
    let path = path.to_ascii_lowercase();
    path.rmatch_indices("rank").find_map(|(index, label)| {
        let rest = path[index + label.len()..].trim_start_matches(['-', '_', '.', '=']);
        rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
    })
}

/// The length of the folder that all paths start with.
fn shared_folder(paths: &[String]) -> usize {
    let Some(first) = paths.first() else { return 0 };
    let mut ends = first.rmatch_indices(std::path::is_separator).map(|(index, _)| index + 1);
    ends.find(|&end| paths.iter().all(|path| path.starts_with(&first[..end]))).unwrap_or(0)
}

/// A number too large for a rank keeps its place, as `None`.
fn numbers_from_end(name: &str) -> Vec<Option<u32>> {
    let runs = name.rsplit(|character: char| !character.is_ascii_digit()).filter(|digits| !digits.is_empty());
    runs.map(|digits| digits.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_that_tells_files_apart_is_the_rank() {
        for (paths, expected) in [
            (["run7/rank-3.pid88.log", "run7/rank_10.pid99.log", "run7/slurm-5.out"], [Some(3), Some(10), None]),
            (["x1/task.0.4711.err", "x1/task.1.4711.err", "x1/launcher.err"], [Some(0), Some(1), None]),
            (
                ["attempt_0/0/stderr.log", "attempt_0/1/stderr.log", "attempt_0/1/stdout.log"],
                [Some(0), Some(1), Some(1)],
            ),
            (["job9/chief.log", "job9/worker.log", "job9/ps.log"], [None, None, None]),
        ] {
            assert_eq!(from_names(&paths.map(String::from)), expected, "{paths:?}");
        }
    }
}
