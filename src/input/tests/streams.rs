use super::super::window::{AFTER, BEFORE, OWNED};
use super::*;

fn numbered_lines(len: usize) -> String {
    let mut text = String::new();
    for number in (1..).take_while(|number| number * 20 < len) {
        text += &format!("{number:08} é 已 😀\n");
    }
    text
}

#[test]
fn windows_own_each_byte_once() {
    for len in [1, OWNED, OWNED + AFTER, OWNED + AFTER + 1, 2 * OWNED + AFTER + 1, 3 * OWNED + 5] {
        let input: Vec<u8> = b"a line of text\n".iter().copied().cycle().take(len).collect();
        let (windows, warnings) = read(&input);
        assert_eq!(warnings, []);
        assert_eq!(windows.iter().map(Seen::text).collect::<String>().as_bytes(), input);
        for (index, window) in windows.iter().enumerate() {
            let start = index * OWNED;
            assert_eq!((window.span.start, window.span.line), (start as u64, 1 + start as u64 / 15));
            assert_eq!(window.ends, (index == 0, index + 1 == windows.len()));
            assert!(window.bytes.starts_with(b"a") && window.owned.start <= BEFORE);
            assert_eq!(window.bytes.len() - window.owned.end, if window.ends.1 { 0 } else { AFTER });
        }
    }
}

#[test]
fn empty_input_has_no_window() {
    assert_eq!(read(""), (vec![], vec![]));
}

#[test]
fn an_endless_line_is_cut_like_any_text() {
    let (windows, _) = read("x".repeat(3 * OWNED));
    assert_eq!(windows.iter().map(|window| window.owned.start).collect::<Vec<_>>(), [0, BEFORE, BEFORE]);
}

#[test]
fn spans_count_in_the_encoding_given() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [Encode; 3] =
        [|text| text.into(), |text| utf16(text, u16::to_le_bytes), |text| utf16(text, u16::to_be_bytes)];
    let text = numbered_lines(2 * OWNED);
    for (encode, bom) in encodings.into_iter().flat_map(|encode| [(encode, ""), (encode, "\u{FEFF}")]) {
        let input = encode(&format!("{bom}{text}"));
        let owned: Vec<u8> = read(&input).0.iter().flat_map(|seen| seen.bytes[seen.owned.clone()].to_vec()).collect();
        assert!(owned == text.as_bytes());
        let mut checked = 0;
        let mut sink = |piece: Piece<'_>| {
            let Piece::Window(mut window) = piece else { panic!("{piece:?}") };
            for index in [3, 400, 2, 700, 0] {
                let range = 21 * index..21 * index + 20;
                let line = str::from_utf8(&window.bytes[range.clone()]).unwrap();
                let span = window.span(range);
                assert_eq!(input[span.start as usize..span.end as usize], encode(line));
                assert_eq!(span.line, line[..8].parse::<u64>().unwrap());
                checked += 1;
            }
        };
        let mut source = Source::default();
        source.feed(&input, &mut sink);
        source.finish(&mut sink);
        assert_eq!(checked, 15);
    }
}

#[test]
fn appended_utf16_is_read() {
    let input = [b"first run\r\n".to_vec(), utf16("\u{FEFF}Killed\r\nthe second run\r\n", u16::to_le_bytes)].concat();
    assert_cleans(&read(input).0[0].bytes, "first run\nKilled\nthe second run");
}

#[test]
fn what_is_not_text_is_refused() {
    for magic in [&b"\x89PNG\r\n\x1a\n"[..], b"\xff\xd8\xff\xe0", b"%PDF-1.7\n", b"\x7fELF\x02", b"PK\x03\x04"] {
        assert_refused([magic, LOG.as_bytes()].concat(), "not-text");
    }
    let noise =
        std::iter::successors(Some(1_u32), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    let noise: Vec<u8> = noise.map(|state| state.to_be_bytes()[0]).take(200_000).collect();
    assert_refused(&noise[..300], "not-text");
    assert_refused(&noise, "not-text");
    assert_eq!(read([&noise[..2000], LOG.as_bytes()].concat()).1, []);
}

#[test]
fn compressed_input_is_refused() {
    for magic in [&b"\x1f\x8b\x08"[..], b"\x28\xb5\x2f\xfd", b"\xfd7zXZ\0"] {
        assert_refused(magic, "compressed");
    }
}

#[test]
fn nuls_and_stray_bytes_are_text() {
    for start in [vec![0; 70_000], b"\xff\xfe\x80 ".to_vec(), b"\xd2\xd1\xc9\xb1\xcb\xc0\n".to_vec()] {
        let input = [&start, LOG.as_bytes()].concat();
        let (windows, warnings) = read(&input);
        assert!(warnings.is_empty() && windows[0].bytes == input);
    }
}
