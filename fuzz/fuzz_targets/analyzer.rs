//! Reports on any bytes, in any chunks.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    tensordiag_fuzz::check_analyzer(input, &tensordiag_fuzz::chunk_lengths_of(input));
});
