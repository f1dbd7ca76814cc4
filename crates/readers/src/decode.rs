//! Bytes to text, whatever their encoding.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const SAMPLE_BYTES: usize = 4096;

/// The text in NFC, with `\n` for line ends and no terminal colours; none if the bytes are not text.
pub fn text(bytes: &[u8]) -> Option<String> {
    let (text, _, _) = encoding(bytes).decode(bytes);
    let text = pattern!(r"\x1b\[[0-9;]*m").replace_all(&text, "");
    let sample = || text.chars().take(SAMPLE_BYTES);
    let unprintable = sample().filter(|c| c.is_control() && !c.is_whitespace()).count();
    if unprintable * 20 > sample().count() {
        return None;
    }
    let text = without_double_encoding(&text);
    let text = crate::line::composed(&text);
    Some(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    })
}

/// Repairs UTF-8 that a scraper took for Latin-1 and encoded again.
fn without_double_encoding(text: &str) -> Cow<'_, str> {
    if !text.contains("â\u{80}") {
        return text.into();
    }
    pattern!(r"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{{2}}|\xf0[\x80-\xbf]{{3}}")
        .replace_all(text, |found: &regex::Captures| {
            let garbled = found.get_match().as_str();
            String::from_utf8(garbled.chars().map(|c| c as u8).collect())
                .unwrap_or_else(|_| garbled.to_owned())
        })
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = bytes.get(..SAMPLE_BYTES).unwrap_or(bytes);
    Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| utf16_without_mark(sample))
        .or_else(|| is_mostly_utf8(bytes).then_some(UTF_8))
        .or_else(|| declared(sample))
        .unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(SAMPLE_BYTES);
            let rest = bytes.get(start..).unwrap_or(bytes);
            let telling = rest.get(..64 * SAMPLE_BYTES).unwrap_or(rest);
            detector.feed(telling, telling.len() == rest.len());
            detector.guess(None, Utf8Detection::Deny)
        })
}

fn utf16_without_mark(sample: &[u8]) -> Option<&'static Encoding> {
    let zeros = |offset| sample.iter().skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    (even.max(odd) * 3 > sample.len() && even.min(odd) * 20 < sample.len())
        .then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

/// A stray byte must not turn every accent of a UTF-8 file into two wrong letters.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if std::str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid > 2 * invalid
}

fn declared(sample: &[u8]) -> Option<&'static Encoding> {
    let sample = String::from_utf8_lossy(sample);
    let found = pattern!(r#"(?i)<meta[^>]+charset=["']?([a-z0-9_-]+)"#).captures(&sample)?;
    Encoding::for_label_no_replacement(found.get(1)?.as_str().as_bytes())
        .filter(|encoding| encoding.output_encoding() != UTF_8)
}
