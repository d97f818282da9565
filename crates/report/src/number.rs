//! Numbers as people read them.

/// What stands in for a figure that is undefined.
pub const UNDEFINED: &str = "n/a";

/// A count with its thousands set off: `12,345`.
pub fn count(count: usize) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A count with a noun that takes an s in the plural: `1 probe`, `2,000 probes`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A measured share as a percentage with one decimal, or with more where one would round a rare
/// event away: `64.2%`, `0.034%`, `99.98%`.
pub fn percent(share: f64) -> String {
    if !share.is_finite() {
        return UNDEFINED.to_owned();
    }
    format!("{}%", decimal(100.0 * share, percent_places(share)))
}

/// The decimals that [`percent`] gives `share`.
pub(crate) fn percent_places(share: f64) -> usize {
    let places = |rare: f64, digits: f64| (digits - 3.0 - rare.log10().floor()).clamp(1.0, 8.0);
    match share {
        _ if share > 0.0 && share < 0.01 => places(share, 2.0) as usize,
        _ if share > 0.999 && share < 1.0 => places(1.0 - share, 1.0) as usize,
        _ => 1,
    }
}

/// A chosen share as a percentage with no more decimals than it has: `5%`, `0.1%`.
pub fn level(share: f64) -> String {
    format!("{}%", significant(100.0 * share, 9))
}

/// The interval of a share, in a sentence: `60.1% to 68.3%`.
pub fn interval([low, high]: [f64; 2]) -> String {
    format!("{} to {}", percent(low), percent(high))
}

/// A number with a fixed count of decimals.
pub fn decimal(value: f64, places: usize) -> String {
    if !value.is_finite() {
        return UNDEFINED.to_owned();
    }
    let text = format!("{value:.*}", places.min(20));
    match text.strip_prefix('-') {
        Some(zero) if zero.bytes().all(|byte| matches!(byte, b'0' | b'.')) => zero.to_owned(),
        _ => text,
    }
}

/// A number of any size, such as a score, rounded to `digits` significant digits.
pub fn significant(value: f64, digits: usize) -> String {
    if value.is_nan() {
        return UNDEFINED.to_owned();
    }
    let rounded = format!("{value:.*e}", digits.clamp(1, 17) - 1).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".to_owned(),
        1e-7..1e9 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_read_as_expected() {
        assert_eq!([0, 999, 1000, 1_234_567].map(count), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([1, 2].map(|number| counted(number, "probe")), ["1 probe", "2 probes"]);
        assert_eq!(
            [0.0, 0.6424, 0.000_342, 0.0051, 0.9998, 1.0, f64::NAN].map(percent),
            ["0.0%", "64.2%", "0.034%", "0.51%", "99.98%", "100.0%", "n/a"]
        );
        assert_eq!([0.05, 0.001, 0.07, 1e-6].map(level), ["5%", "0.1%", "7%", "0.0001%"]);
        assert_eq!([-0.0001, -0.5].map(|value| decimal(value, 2)), ["0.00", "-0.50"]);
        assert_eq!(
            [-0.0, 0.123_456, 98_765.0, 1.5e-9, f64::NEG_INFINITY].map(|x| significant(x, 3)),
            ["0", "0.123", "98800", "1.5e-9", "-inf"]
        );
    }

    proptest! {
        #[test]
        fn a_rare_event_is_never_rounded_away(exponent in -9.0..-0.5f64) {
            let read = |share| percent(share).trim_end_matches('%').parse::<f64>().unwrap();
            let rare = 10f64.powf(exponent);
            prop_assert!(read(rare) > 0.0);
            prop_assert!(read(1.0 - rare) < 100.0);
        }
    }
}
