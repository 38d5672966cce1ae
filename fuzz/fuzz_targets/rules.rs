//! Rules files, and logs under them.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| tensordiag_fuzz::check_rules(input));
