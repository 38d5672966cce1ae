//! Events and records of any bytes.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| tensordiag_fuzz::check_parse(input));
