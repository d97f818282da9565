//! The face graph: where its landmarks are expected, and which are joined.

use std::sync::LazyLock;

use crate::gabor::CROP;

/// Landmarks on the midline and to its right, in eye distances from the point between the eyes.
/// Those off the midline are mirrored.
const HALF: [[f32; 2]; 15] = [
    [0.0, -0.65],  // 0: forehead
    [0.0, 0.0],    // 1: bridge of the nose
    [0.0, 0.6],    // 2: tip of the nose
    [0.0, 0.98],   // 3: upper lip
    [0.0, 1.28],   // 4: lower lip
    [0.0, 1.75],   // 5: chin
    [0.5, 0.0],    // 6: eye
    [0.22, -0.27], // 7: inner end of the brow
    [0.55, -0.35], // 8: top of the brow
    [0.85, -0.22], // 9: outer end of the brow
    [0.28, 0.66],  // 10: wing of the nose
    [0.42, 1.1],   // 11: corner of the mouth
    [0.95, 0.3],   // 12: cheekbone
    [0.8, 1.2],    // 13: jaw
    [0.6, -0.7],   // 14: temple
];

/// Pairs of [`HALF`] that are joined, on each side.
#[rustfmt::skip]
const JOINED: [[usize; 2]; 29] = [
    [0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [0, 7], [0, 14], [8, 14], [7, 8], [8, 9], [1, 7],
    [1, 6], [6, 7], [6, 8], [6, 9], [6, 10], [6, 12], [9, 12], [1, 10], [2, 10], [10, 11],
    [10, 12], [10, 13], [3, 11], [4, 11], [5, 11], [11, 13], [12, 13], [5, 13],
];

pub(crate) static LAYOUT: LazyLock<Layout> = LazyLock::new(Layout::new);

pub(crate) struct Layout {
    /// Where the eyes alone put each landmark, in pixels of the crop.
    pub landmarks: Vec<[f32; 2]>,
    /// The joined landmarks. A graph has a further node halfway along each edge.
    pub edges: Vec<[usize; 2]>,
}

impl Layout {
    fn new() -> Self {
        let midline = HALF.iter().filter(|[x, _]| *x == 0.0).count();
        let (eyes, unit) = (CROP.eyes, CROP.eyes.distance() as f32);
        let (middle, level) = (eyes.left.x.midpoint(eyes.right.x) as f32, eyes.left.y as f32);
        let points = HALF.into_iter().chain(HALF[midline..].iter().map(|&[x, y]| [-x, y]));
        let mirror = |at: usize| if at < midline { at } else { at + HALF.len() - midline };
        let mirrored = JOINED.iter().map(|edge| edge.map(mirror)).filter(|e| !JOINED.contains(e));
        Self {
            landmarks: points.map(|[x, y]| [middle + x * unit, level + y * unit]).collect(),
            edges: JOINED.into_iter().chain(mirrored).collect(),
        }
    }

    /// The landmarks that are joined to `landmark`.
    pub fn neighbours(&self, landmark: usize) -> impl Iterator<Item = usize> + Clone {
        let touching = self.edges.iter().filter(move |edge| edge.contains(&landmark));
        touching.map(move |[a, b]| a + b - landmark)
    }

    /// All nodes of the graph whose landmarks lie at `found`.
    pub fn nodes(&self, found: &[[f32; 2]]) -> Vec<[f32; 2]> {
        let halfway = |&[a, b]: &[usize; 2]| [0, 1].map(|i| found[a][i].midpoint(found[b][i]));
        found.iter().copied().chain(self.edges.iter().map(halfway)).collect()
    }
}
