use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

/// The pieces that the steps react to, separated by `§`.
const PIECES: &str = "\n§\n§\n§\r§\x08§\0§\x1b§[§]§0m§;§#015§#033§^[§←§&§amp;§lt;§#10;§#x9b;§<§>§br§span a=§\\§_§*§**§```§(§)§\
    ](http§\"§\"\"§{§}§,§:§ § §\t§é§已§’§│ §╭─§\u{85}§{\"log\":\"§\\n§\\u§\\ud83d§\\u0000§{\"cells\":[§{\"outputs\":[§{\"text\":§\
    {\"traceback\":[§> §# § 3: §a | §[rank1]:§(pid=1) §2025-03-10T17:33:01Z §stderr P §\"Jul 29, 2023, 4:29:07 PM\",INFO,§\
    Jul 29, 2023, 4:29:09 PM | INFO | §Traceback (most recent§KeyError: §W0000 00:00:17.19 4 a.cc:6] §+ §+ CategoryInfo§\
    NativeCommandError§python : §twenty-four-bytes-of-text§7";

fn soup() -> impl Strategy<Value = Vec<u8>> {
    let known = select(PIECES.split('§').map(|piece| piece.as_bytes().to_vec()).collect::<Vec<_>>());
    let piece = prop_oneof![30 => known, 1 => prop::collection::vec(any::<u8>(), 1..6)];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_passage_keeps_its_promises(raw in soup()) {
        passage(raw);
    }

    #[test]
    fn any_stream_has_spans_inside_it(start in select(vec![&b""[..], b"\xff\xfe", b"{\"cells\":[{\"outputs\":["]), rest in soup()) {
        let input = [start, &rest].concat();
        for window in read(&input).0.iter().filter(|window| window.span.cell.is_none()) {
            prop_assert!(window.span.start < window.span.end && window.span.end <= input.len() as u64);
        }
    }
}
