//! Order statistics.

/// The value that `share` of the others lie below, rounding down in the order; `None` if there is
/// none.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let last = values.len().checked_sub(1)?;
    let at = ((last as f64 * share) as usize).min(last);
    Some(*values.select_nth_unstable_by(at, f64::total_cmp).1)
}

/// The middle value, or the lower of the middle two; `None` if there is none.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_numpys_lower_quantile() {
        // numpy.quantile(values, [0, 0.5, 0.8, 1], method="lower")
        let values = [7.0, 1.0, 9.0, 3.0, 5.0, 2.0];
        let found = [0.0, 0.5, 0.8, 1.0].map(|share| quantile(values, share).unwrap());
        assert_eq!(found, [1.0, 3.0, 7.0, 9.0]);
        assert_eq!([-1.0, 2.0].map(|share| quantile(values, share)), [Some(1.0), Some(9.0)]);
        assert_eq!(median([]), None);
    }
}
