//! Guesses the legacy encoding of a line.

use chardetng::EncodingDetector;
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, IBM866, KOI8_R, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use once_cell::sync::Lazy;

use super::search::{count, run};

/// How many bytes outside ASCII are enough for a guess from one line alone.
const ENOUGH: usize = 12;
/// The most that the detector reads for one guess. It is slow.
const SAMPLE: usize = 256;

/// How what shells and Windows say of a failure begins. A word is too short for statistics.
static KNOWN_WORDS: Lazy<Vec<(Vec<u8>, &'static Encoding)>> = Lazy::new(|| {
    let russian = "Убит Завершено Прерван Аварийный Ошибка Недопустимая Исключение Отказано Вбит Припинено";
    let japanese = "強制終了 中止 コアダンプ バスエラー 浮動小数 指定された 例外コード 障害";
    let words = [
        (
            GBK,
            "已杀死 已终止 已放弃 段错误 非法指令 总线错误 浮点数例外 核心已转储 （核心 找不到 进程已 异常代码 错误 权限不够",
        ),
        (BIG5, "強制結束 終止 已經終止 程式記憶體 不合法 匯流排 浮點數 找不到"),
        (SHIFT_JIS, japanese),
        (EUC_JP, japanese),
        (EUC_KR, "죽었음 종료됨 중단됨 중지됨 세그멘테이션 명령어가 잘못된 버스 부동 지정된 허가 코어"),
        (WINDOWS_1251, russian),
        (IBM866, russian),
        (KOI8_R, "Убит Завершено Аварийный Ошибка Недопустимая"),
    ];
    let encoded = |(encoding, words): (&'static Encoding, &'static str)| {
        words.split(' ').map(move |word| (encoding.encode(word).0.into_owned(), encoding))
    };
    let mut known: Vec<_> = words.into_iter().flat_map(encoded).collect();
    known.sort_by(|(one, _), (other, _)| one.cmp(other));
    known
});

/// Guesses for the lines of one passage.
pub(super) struct Guesser<'a> {
    passage: &'a [u8],
    /// How many more lines get a guess of their own.
    allowance: usize,
    /// The guess from all lines together, for those that are too short.
    pooled: Option<&'static Encoding>,
}

impl<'a> Guesser<'a> {
    pub(super) fn new(passage: &'a [u8]) -> Self {
        Self { passage, allowance: 4 + passage.len() / (32 * SAMPLE), pooled: None }
    }

    /// The encoding of a line that is not UTF-8, or none if it only has stray bytes.
    pub(super) fn guess(&mut self, line: &[u8]) -> Option<&'static Encoding> {
        let foreign = &line[run(line, |byte| byte.is_ascii())..];
        // No word begins another, so only the last that sorts before the text can begin it.
        let candidate = foreign
            .get(3)
            .and_then(|_| KNOWN_WORDS[..KNOWN_WORDS.partition_point(|(word, _)| word.as_slice() <= foreign)].last());
        if let Some((_, encoding)) = candidate.filter(|(word, _)| foreign.starts_with(word)) {
            return Some(encoding);
        }
        let high = count(foreign, |byte| !byte.is_ascii());
        let is_in_word = |pair: &[u8]| match *pair {
            [0xFE | 0xFF | 0x80..=0x90, _] | [_, 0xFE | 0xFF | 0x80..=0x90] => false,
            [one, other] => {
                (one.is_ascii_alphabetic() && !other.is_ascii()) || (!one.is_ascii() && other.is_ascii_alphabetic())
            }
            _ => false,
        };
        let is_stray = foreign.iter().all(|byte| matches!(byte, 0..=0x7F | 0xFE | 0xFF));
        if is_stray || (high <= 3 && !line.windows(2).any(is_in_word)) {
            return None;
        }
        if high <= 2 && !foreign.windows(2).any(|pair| !pair[0].is_ascii() && !pair[1].is_ascii()) {
            return Some(WINDOWS_1252);
        }
        if high >= ENOUGH && self.allowance > 0 {
            self.allowance -= 1;
            return Some(detect(std::iter::once(line)));
        }
        Some(*self.pooled.get_or_insert_with(|| detect(self.passage.split(|&byte| byte == b'\n'))))
    }
}

/// Asks the detector about the words that are not UTF-8.
fn detect<'a>(lines: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    let lines = lines.filter(|line| str::from_utf8(line).is_err());
    let words = lines.flat_map(|line| line.split_inclusive(|&byte| byte == b' ')).filter(|word| !word.is_ascii());
    let sample: Vec<u8> = words.flatten().copied().take(SAMPLE).collect();
    let mut detector = EncodingDetector::new();
    detector.feed(&sample, false);
    detector.guess(None, false)
}
