//! The 4-point Daubechies transform, with reflection at both ends.

/// The scaling filter: (1 + √3, 3 + √3, 3 - √3, 1 - √3) / (4 √2).
const SMOOTH: [f64; 4] =
    [0.48296291314453416, 0.8365163037378079, 0.2241438680420134, -0.12940952255126037];
const DETAIL: [f64; 4] = [SMOOTH[3], -SMOOTH[2], SMOOTH[1], -SMOOTH[0]];

/// Replaces `signal` by its wavelet coefficients: the smooth part, then the details from the
/// coarsest to the finest.
///
/// Coefficient i of a level reads points 2i - 1 to 2i + 2, and the point past each end is the
/// end's mirror image. Centring the filter so keeps the transform invertible; starting it at
/// point 0 would lose part of the two best scores. The smooth part is split again for as long as
/// its length is even, so a power of two is decomposed fully and an odd length not at all.
pub fn transform(signal: &mut [f64]) {
    for length in levels(signal.len()) {
        let level = &mut signal[..length];
        let mirrored = [&level[..1], level, &level[length - 1..]].concat();
        for (index, points) in mirrored.windows(4).step_by(2).enumerate() {
            let apply = |filter: [f64; 4]| filter.iter().zip(points).map(|(f, x)| f * x).sum();
            level[index] = apply(SMOOTH);
            level[length / 2 + index] = apply(DETAIL);
        }
    }
}

/// Undoes [`transform`].
pub fn inverse(coefficients: &mut [f64]) {
    for length in levels(coefficients.len()).into_iter().rev() {
        let level = &mut coefficients[..length];
        let mut mirrored = vec![0.0; length + 2];
        for index in 0..length / 2 {
            for tap in 0..4 {
                mirrored[2 * index + tap] +=
                    SMOOTH[tap] * level[index] + DETAIL[tap] * level[length / 2 + index];
            }
        }
        level.copy_from_slice(&mirrored[1..=length]);
        // An end and its mirror image are seen by one filter position only, which projects the
        // pair onto the direction of its two taps.
        let kept = |own: f64, other: f64| own * (own + other) / (own * own + other * other);
        level[0] /= kept(SMOOTH[1], SMOOTH[0]);
        level[length - 1] /= kept(SMOOTH[2], SMOOTH[3]);
    }
}

fn levels(length: usize) -> Vec<usize> {
    let halves = std::iter::successors(Some(length), |length| Some(length / 2));
    halves.take_while(|&length| length > 0 && length % 2 == 0).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Each level is `[c[1:-1] for c in pywt.dwt(pywt.pad(x, 1, "symmetric"), "db2", "zero")]`.
    #[test]
    fn agrees_with_pywavelets() {
        let mut signal = [0.91, 0.74, 0.73, 0.55, 0.41, 0.40, 0.22, 0.05];
        transform(&mut signal);
        let expected = [
            2.511513505444,
            -0.256915185882,
            0.095283620039,
            -0.149449500548,
            -0.055274447269,
            0.002681102308,
            0.065280457303,
            -0.08339779046,
        ];
        assert!(signal.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-11), "{signal:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_transform_inverts(signal in prop::collection::vec(-9.0..9.0, 0..33)) {
            let mut again = signal.clone();
            transform(&mut again);
            inverse(&mut again);
            prop_assert!(signal.iter().zip(again).all(|(a, b)| (a - b).abs() < 1e-9));
        }

        #[test]
        fn a_shift_moves_no_detail(signal in prop::collection::vec(-9.0..9.0, 16), shift in -99.0..99.0) {
            let mut shifted: Vec<f64> = signal.iter().map(|x| x + shift).collect();
            let mut signal = signal;
            transform(&mut signal);
            transform(&mut shifted);
            prop_assert!(signal.iter().zip(shifted).skip(1).all(|(a, b)| (a - b).abs() < 1e-9));
        }
    }
}
