//! The library's throughput, beside a `RegexSet` search and a count of line feeds.
//!
//! `cargo bench --bench throughput -- FILTER` runs only the matching names, such as `diagnose`.

mod common;

use std::hint::black_box;
use std::io;
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput};
use regex::Regex;
use regex::bytes::{RegexSet, RegexSetBuilder};

/// Ten times apart, so that a cost that is not linear shows as a drop in throughput.
const MEGABYTES: [usize; 2] = [1, 10];

/// The fields that `records` reads from TensorFlow's usual prefix.
const PREFIX: &str = r"^([0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}\.[0-9]+): ([IWEF]) +(?:([0-9]+) )?([^ \]]+):([0-9]+)\] ?";

struct Baselines {
    phrases: RegexSet,
    prefix: Regex,
}

fn main() -> io::Result<()> {
    let phrases = RegexSetBuilder::new(common::phrases()?.iter().map(|phrase| regex::escape(phrase)))
        // With the default cache the lazy DFA gives up, which would make an unfair baseline.
        .dfa_size_limit(256 << 20)
        .size_limit(256 << 20)
        .build()
        .map_err(io::Error::other)?;
    let baselines = Baselines { phrases, prefix: Regex::new(PREFIX).map_err(io::Error::other)? };
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .nresamples(2000)
        .configure_from_args();

    let posts = [common::fixtures("forum")?, common::fixtures("diagnoses")?].concat();
    for megabytes in MEGABYTES {
        let size = megabytes * 1_000_000;
        for corpus in common::corpora::TYPICAL {
            let mut log = Vec::new();
            corpus.write(size / 2, size / 2, &mut log)?;
            measure(&mut criterion, &format!("{}-{megabytes}MB", corpus.name), &[&log], &baselines);
        }
        let count = size * posts.len() / posts.iter().map(String::len).sum::<usize>();
        let posts: Vec<_> = posts.iter().map(String::as_bytes).cycle().take(count).collect();
        measure(&mut criterion, &format!("small-posts-{megabytes}MB"), &posts, &baselines);
    }
    for (name, path) in common::user_logs()? {
        measure(&mut criterion, &name, &[&std::fs::read(path)?], &baselines);
    }
    criterion.final_summary();
    Ok(())
}

/// Measures every stage on each of `logs` in turn. All rates are in bytes of log.
fn measure(criterion: &mut Criterion, name: &str, logs: &[&[u8]], baselines: &Baselines) {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::BytesDecimal(logs.iter().map(|log| log.len() as u64).sum()));

    let mut over_bytes = |name: &str, count: &dyn Fn(&[u8]) -> usize| {
        group.bench_function(name, |bencher| bencher.iter(|| logs.iter().map(|log| count(log)).sum::<usize>()));
    };
    over_bytes("newlines", &|log| memchr::memchr_iter(b'\n', log).count());
    over_bytes("regex-set", &|log| baselines.phrases.matches(log).iter().count());
    over_bytes("parse", &|log| tensordiag::parse(log).map(black_box).count());
    over_bytes("diagnose", &|log| black_box(tensordiag::diagnose(log)).findings.len());

    let texts: Vec<_> = logs.iter().map(|log| String::from_utf8_lossy(log)).collect();
    group.bench_function("records", |bencher| {
        bencher.iter(|| texts.iter().flat_map(|text| tensordiag::records(text)).map(black_box).count());
    });
    group.bench_function("records-regex", |bencher| {
        let mut captures = baselines.prefix.capture_locations();
        let lines = || texts.iter().flat_map(|text| text.lines());
        bencher.iter(|| lines().filter(|line| baselines.prefix.captures_read(&mut captures, line).is_some()).count());
    });

    let events = std::cell::LazyCell::new(|| logs.iter().map(|log| tensordiag::parse(log).collect()).collect());
    group.bench_function("classify", |bencher| {
        let classify = |logs: Vec<Vec<_>>| logs.into_iter().map(tensordiag::classify).map(black_box).count();
        bencher.iter_batched(|| Vec::clone(&events), classify, BatchSize::PerIteration);
    });
    group.finish();
}
