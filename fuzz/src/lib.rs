//! What must hold for any bytes. Each function panics when it does not.
//!
//! The fuzz targets call these, and `tests/properties.rs` includes this file to run them too.

use tensordiag::{Analyzer, Error, Event, Options, Report, Rules, classify, diagnose, parse, records};

/// Events lie within the input and survive JSON, and records are parts of it.
pub fn check_parse(input: &[u8]) {
    for event in parse(input) {
        // In a notebook, a span counts within a cell's decoded outputs.
        if let Some(span) = event.span.filter(|span| span.cell.is_none()) {
            assert!(span.start <= span.end && span.end <= input.len() as u64, "{event:?} lies outside the input");
            assert!((1..=span.start + 1).contains(&span.line), "{event:?} is on an impossible line");
        }
        let json = serde_json::to_string(&event).unwrap();
        assert_eq!(serde_json::from_str::<Event>(&json).unwrap(), event);
    }
    let text = String::from_utf8_lossy(input);
    for record in records(&text) {
        assert!(record.message.is_empty() || text.as_bytes().as_ptr_range().contains(&record.message.as_ptr()));
    }
}

/// Every way to diagnose gives one report, which survives JSON and renders without control codes.
///
/// The analyzer is fed chunks of the lengths in `chunk_lengths`, over and over.
pub fn check_analyzer(input: &[u8], chunk_lengths: &[usize]) {
    let report = diagnose(input);
    assert_eq!(classify(parse(input)), report);

    let mut analyzer = Analyzer::new();
    let mut lengths = chunk_lengths.iter().cycle();
    let mut rest = input;
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(lengths.next().map_or(1, |&length| length.clamp(1, rest.len())));
        analyzer.feed(chunk);
        rest = after;
    }
    assert_eq!(analyzer.finish(), report);
    check_report(&report);
}

/// A rules file is either refused with one of its lines, or usable. A NUL parts it from the log.
pub fn check_rules(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let (file, log) = text.split_once('\0').unwrap_or((&text, &text));
    match Rules::parse(file) {
        Ok(rules) => {
            let mut analyzer = Analyzer::with_options(&Options::new().rules(rules));
            analyzer.feed(log);
            check_report(&analyzer.finish());
        }
        Err(Error::Rules { line, .. }) => assert!((1..=file.split('\n').count()).contains(&line), "line {line}"),
        Err(other) => panic!("not an error about rules: {other}"),
    }
}

fn check_report(report: &Report) {
    let json = serde_json::to_string(report).unwrap();
    assert_eq!(&serde_json::from_str::<Report>(&json).unwrap(), report);
    for page in [report.to_string(), report.to_markdown()] {
        assert!(!page.contains(|it: char| it.is_control() && it != '\n'), "a control code is in {page:?}");
    }
}

/// A chunking that the input itself decides, so that a fuzzer's input is a plain log.
pub fn chunk_lengths_of(input: &[u8]) -> Vec<usize> {
    input.iter().rev().take(4).map(|&byte| usize::from(byte)).collect()
}
