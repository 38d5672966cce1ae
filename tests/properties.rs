//! What holds for any input. The cases are seeded, so every run tries the same ones.

#[path = "../fuzz/src/lib.rs"]
mod invariants;
mod support;

use invariants::{check_analyzer, check_parse, check_rules};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use support::{codes, disguise, fixtures, spans};
use tensordiag::{Analyzer, Outcome, diagnose};

/// The parser cuts its input into blocks of about this size.
const BLOCK: usize = 128 * 1024;

const PROGRESS: &str = "118/782 [===>..........................] - ETA: 31s - loss: 1.2204 - accuracy: 0.5631\n";

/// Bytes that mean something to one stage or another.
const FRAGMENTS: &[&[u8]] = &[
    b"\n",
    b"\r",
    b"\0",
    b" ",
    b"\x1b[",
    b"\x08",
    b"\xff\xfe",
    b"\xe3\x81",
    b"\\",
    b"&#",
    b"<",
    b"\"",
    b"]",
    b": ",
    b"#033",
    b"{\"cells\":[",
    b"[rank1]: ",
    b"-",
    b"99999999999999999999999",
    b"Traceback (most recent call last):",
    "é日İ".as_bytes(),
];

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn fixture() -> impl Strategy<Value = &'static str> {
    any::<Index>().prop_map(|index| index.get(fixtures()).text.as_str())
}

/// A fixture in one of the forms in which logs arrive.
fn disguised() -> impl Strategy<Value = Vec<u8>> {
    use disguise::{LINE_ENDS, OTHER_WRAPPERS, PASTES, RANK_WRAPPERS, REFLOWS, TERMINALS, WORKER_WRAPPERS};
    let forms = [LINE_ENDS, TERMINALS, RANK_WRAPPERS, WORKER_WRAPPERS, OTHER_WRAPPERS, PASTES, REFLOWS].concat();
    prop_oneof![
        3 => fixture().prop_map(Vec::from),
        4 => (fixture(), select(forms)).prop_map(|(log, (_, apply))| apply(log).into_bytes()),
        1 => fixture().prop_map(|log| disguise::utf16(log, u16::to_le_bytes)),
        1 => fixture().prop_map(|log| disguise::notebook(log).into_bytes()),
    ]
}

/// `original` with some stretches replaced by fragments or by noise.
fn mutated(original: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let insertion = prop_oneof![select(FRAGMENTS).prop_map(Vec::from), vec(any::<u8>(), 0..4)];
    (original, vec((any::<Index>(), 0..24usize, insertion), 0..12)).prop_map(|(mut bytes, edits)| {
        for (place, length, insertion) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), insertion);
        }
        bytes
    })
}

/// Pieces of several fixtures, cut anywhere.
fn spliced() -> impl Strategy<Value = Vec<u8>> {
    let piece = (disguised(), any::<Index>(), 1..800usize)
        .prop_map(|(log, start, length)| log.iter().skip(start.index(log.len())).take(length).copied().collect());
    vec(piece, 1..8).prop_map(|pieces: Vec<Vec<u8>>| pieces.concat())
}

fn chunk_lengths() -> impl Strategy<Value = Vec<usize>> {
    vec(prop_oneof![1..8usize, 1..500usize, BLOCK - 2..BLOCK + 3], 1..6)
}

fn check_all(input: &[u8], chunk_lengths: &[usize]) {
    check_parse(input);
    check_analyzer(input, chunk_lengths);
}

proptest! {
    #![proptest_config(config(192))]

    #[test]
    fn any_bytes(input in vec(any::<u8>(), 0..600), lengths in chunk_lengths()) {
        check_all(&input, &lengths);
    }

    #[test]
    fn any_fragments(fragments in vec(select(FRAGMENTS), 0..80), lengths in chunk_lengths()) {
        check_all(&fragments.concat(), &lengths);
    }

    #[test]
    fn mutated_fixtures(input in mutated(disguised()), lengths in chunk_lengths()) {
        check_all(&input, &lengths);
    }

    #[test]
    fn spliced_fixtures(input in spliced(), lengths in chunk_lengths()) {
        check_all(&input, &lengths);
    }

    #[test]
    fn mutated_rules(input in mutated(Just(include_bytes!("../fuzz/seeds/rules.toml").to_vec()))) {
        check_rules(&input);
    }

    #[test]
    fn a_report_midway_is_that_of_the_log_so_far_and_changes_nothing(input in disguised(), place in any::<Index>()) {
        let (head, tail) = input.split_at(place.index(input.len()));
        let mut analyzer = Analyzer::new();
        analyzer.feed(head);
        prop_assert_eq!(analyzer.report(), diagnose(head));
        analyzer.feed(tail);
        prop_assert_eq!(analyzer.finish(), diagnose(&input));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 16, ..config(6) })]

    #[test]
    fn inputs_of_several_blocks(
        parts in vec((mutated(disguised()), 1200..1500usize), 3),
        line_end in select(&["\n", "\r", " "][..]),
        lengths in chunk_lengths(),
    ) {
        let filler = PROGRESS.replace('\n', line_end);
        let stretches = parts.into_iter().flat_map(|(log, lines)| [filler.repeat(lines).into_bytes(), log]);
        let input: Vec<u8> = stretches.flatten().collect();
        prop_assert!(input.len() > 300 * 1024);
        check_all(&input, &lengths);
    }
}

#[test]
fn every_fixture_fed_a_byte_at_a_time() {
    fixtures().iter().for_each(|fixture| check_all(fixture.text.as_bytes(), &[1]));
}

#[test]
fn a_failure_is_found_wherever_a_block_ends_in_it() {
    let log = support::read("diagnoses/libdevice-not-found.log");
    let alone = diagnose(&log);
    assert_eq!(codes(&alone), ["libdevice-not-found"]);
    for overhang in (0..log.len()).step_by(2 * PROGRESS.len()) {
        let input = PROGRESS.repeat((BLOCK - overhang) / PROGRESS.len()) + &log;
        let report = diagnose(&input);
        assert_eq!(report.findings.len(), 1, "{overhang} bytes before the end of a block");
        assert_eq!(report.findings[0].diagnosis, alone.findings[0].diagnosis, "{overhang} bytes before it");
        support::assert_no_faults(spans::faults(input.as_bytes(), &report));
    }
}

#[test]
fn empty_input_is_unknown() {
    check_all(b"", &[1]);
    assert_eq!(diagnose("").outcome, Outcome::Unknown);
}

#[test]
fn inputs_kept_from_fuzzing() {
    for name in support::file_names("fuzz/regressions") {
        println!("fuzz/regressions/{name}");
        let input = std::fs::read(support::project_path("fuzz/regressions").join(name)).unwrap();
        check_all(&input, &invariants::chunk_lengths_of(&input));
        check_rules(&input);
    }
}
