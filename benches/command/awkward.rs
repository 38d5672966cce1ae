//! Inputs that tempt a parser to hold everything, to read it again and again, or to do much for few bytes.

use crate::common::corpora::{Corpus, Generator};

/// A start that keeps a log from being refused as binary data or as JSON.
const TEXT: &str = include_str!("../../corpus/clean/start-up-2-15.log");

pub const AWKWARD: [Corpus; 12] = [
    Corpus::new("one-line", |generator| format!("0.{} ", generator.below(1 << 30))),
    Corpus { start: "Traceback (most recent call last):\n", ..Corpus::new("endless-traceback", frame) },
    Corpus::new("distinct-errors", distinct_error),
    Corpus::new("unfinished-message", |_| "Loaded runtime CuDNN library: ".into()),
    Corpus::new("dense-exceptions", |generator| format!("ValueError: {}\n", name(generator))),
    Corpus::new("dense-killed", |_| "Killed\n".repeat(16)),
    Corpus::new("colons-and-brackets", |_| "ERROR a:1] [(1:1:1: [[::((".into()),
    Corpus::new("tiny-lines", |_| "ERROR\n".to_owned() + &"a\n\n".repeat(40)),
    Corpus { encode: utf16, ..Corpus::new("utf-16", frame) },
    Corpus { encode: gbk, ..Corpus::new("legacy-encoding", |_| "ERROR 找不到指定的模块\n".into()) },
    Corpus { start: TEXT, encode: strays, ..Corpus::new("stray-bytes", |_| "ERROR \x01 x\x01\n".into()) },
    Corpus { start: TEXT, ..Corpus::new("nuls", |generator| "a\0b\n".to_owned() + &"\0".repeat(generator.below(64))) },
];

fn frame(generator: &mut Generator) -> String {
    format!("  File \"/srv/model.py\", line {}, in call\n    raise ValueError(x)\n", generator.count)
}

/// Letters, since errors that differ only in a number may be folded into one.
fn name(generator: &mut Generator) -> String {
    (0..8).map(|_| char::from(b'a' + generator.below(26) as u8)).collect()
}

fn distinct_error(generator: &mut Generator) -> String {
    let name = name(generator);
    match generator.count % 2 {
        0 => format!("{}: E tensorflow/core/{name}.cc:7] The {name} went wrong\n", generator.time()),
        _ => format!("ValueError: the value of {name} is not one of those that the layer accepts\n"),
    }
}

fn utf16(text: String) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn gbk(text: String) -> Vec<u8> {
    encoding_rs::GBK.encode(&text).0.into_owned()
}

/// Puts a byte that is not UTF-8 for each `\x01`.
fn strays(text: String) -> Vec<u8> {
    text.bytes().map(|byte| if byte == 1 { 0xE9 } else { byte }).collect()
}
