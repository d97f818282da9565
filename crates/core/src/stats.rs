//! Statistics of one probe's row of scores.

/// The statistics of every score in a row, failed comparisons aside.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RowStats {
    /// How many scores there are.
    pub count: usize,
    /// Their mean.
    pub mean: f64,
    /// Their population standard deviation (divided by `count`).
    pub deviation: f64,
    /// The lowest score, if it was asked for.
    pub minimum: Option<f64>,
}

impl RowStats {
    /// The statistics of the finite scores, or `None` if there is none.
    pub fn of(scores: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let finite = scores.filter(|score| score.is_finite());
        // Sums are taken about the first score, so that a large offset costs no precision.
        let origin = finite.clone().next()?;
        let (mut count, mut sum, mut squares, mut minimum) = (0, 0.0, 0.0, origin);
        for score in finite {
            count += 1;
            sum += score - origin;
            squares += (score - origin).powi(2);
            minimum = minimum.min(score);
        }
        Some(Self::from_sums(count, origin, sum, squares, Some(minimum)))
    }

    /// As [`of`](Self::of), in eight sums side by side, which vectorise.
    #[inline]
    pub fn of_row(row: &[f64]) -> Option<Self> {
        let (origin, (eights, rest)) = (*row.first()?, row.as_chunks::<8>());
        let (mut sums, mut squares, mut least) = ([0.0; 8], [0.0; 8], [origin; 8]);
        let mut padded = [origin; 8];
        padded[..rest.len()].copy_from_slice(rest);
        for eight in eights.iter().chain([&padded]) {
            for (lane, &score) in eight.iter().enumerate() {
                sums[lane] += score - origin;
                squares[lane] += (score - origin).powi(2);
                least[lane] = if score < least[lane] { score } else { least[lane] };
            }
        }
        let [sum, squares] = [sums, squares].map(|lanes| lanes.iter().sum::<f64>());
        if !sum.is_finite() {
            return Self::of(row.iter().copied());
        }
        Some(Self::from_sums(row.len(), origin, sum, squares, least.into_iter().reduce(f64::min)))
    }

    /// Statistics from the sums of `score - origin` and of its square.
    pub fn from_sums(
        count: usize,
        origin: f64,
        sum: f64,
        squares: f64,
        minimum: Option<f64>,
    ) -> Self {
        let shift = sum / count as f64;
        let deviation = (squares / count as f64 - shift * shift).max(0.0).sqrt();
        Self { count, mean: origin + shift, deviation, minimum }
    }

    /// The statistics with the given scores of the row taken out, or `None` if none is left. The
    /// minimum stays as it is.
    pub fn without(&self, scores: impl IntoIterator<Item = f64>) -> Option<Self> {
        let (mut count, mut sum) = (self.count, 0.0);
        let mut squares = self.deviation.powi(2) * count as f64;
        for score in scores.into_iter().filter(|score| score.is_finite()) {
            count = count.checked_sub(1)?;
            sum -= score - self.mean;
            squares -= (score - self.mean).powi(2);
        }
        (count > 0).then(|| Self::from_sums(count, self.mean, sum, squares, self.minimum))
    }
}
