//! Tables and figures as Markdown.

/// The cells of a table.
pub type Rows = Vec<Vec<String>>;

/// Prints a section with a table, unless it has no row.
pub fn table(title: &str, header: &[&str], rows: &[Vec<String>]) {
    if !rows.is_empty() {
        println!("### {title}\n\n| {} |\n{}|", header.join(" | "), "|---".repeat(header.len()));
        rows.iter().for_each(|row| println!("| {} |", row.join(" | ")));
        println!();
    }
}

/// A time, to three digits.
pub fn time(seconds: f64) -> String {
    let (value, unit) = match seconds {
        0.9995.. => (seconds, "s"),
        0.9995e-3.. => (seconds * 1e3, "ms"),
        _ => (seconds * 1e6, "µs"),
    };
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {unit}")
}

pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", count((bytes as f64 / 1e6).round() as usize))
}

/// A number with its thousands apart.
pub fn count(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

/// A target, and whether it was met.
pub fn verdict(target: &str, met: bool) -> String {
    format!("{target}: {}", if met { "met" } else { "**missed**" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits_and_a_unit() {
        assert_eq!(
            [0.9999, 0.0342, 0.5, 2.5e-6].map(time),
            ["1.00 s", "34.2 ms", "500 ms", "2.50 µs"]
        );
        assert_eq!([count(1_002_030), megabytes(1_204_800_000)], ["1,002,030", "1,205 MB"]);
    }
}
