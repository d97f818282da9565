//! How much one subject's probes may count.

use rankcast_core::Groups;

/// Scales down the weights of frequent visitors, so that no group sums to more than a cap.
///
/// The cap is the total that 95% of the groups stay within. With many groups it rises to a
/// hundredth of their number, since a large sample can afford larger groups.
pub fn capped(groups: &[u32], weights: &[f64]) -> Vec<f64> {
    let groups = Groups::of(groups.iter().copied());
    let mut totals = vec![0.0; groups.count];
    groups.index.iter().zip(weights).for_each(|(&group, weight)| totals[group as usize] += weight);
    let mut sorted: Vec<f64> = totals.iter().copied().filter(|&total| total > 0.0).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let Some(&largest) = sorted.last() else { return weights.to_vec() };
    let usual = sorted[(sorted.len() * 95).div_ceil(100) - 1];
    let cap = usual.max(sorted.len() as f64 / 100.0).min(largest);
    let scale = |(&group, weight): (&u32, &f64)| weight * (cap / totals[group as usize]).min(1.0);
    groups.index.iter().zip(weights).map(scale).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_frequent_visitor_is_scaled_down() {
        let groups: Vec<u32> = (0..60).map(|probe| probe / 2).chain([99; 40]).collect();
        let weights = capped(&groups, &[1.0; 100]);
        assert_eq!((weights[0], weights[99]), (1.0, 0.05));
    }
}
