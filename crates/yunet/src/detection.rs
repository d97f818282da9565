//! Found faces: merging those that are one, and choosing among those that are not.

use rankcast_core::{Error, Eyes, Point, Result};

/// A face needs one proposal with this score.
const LEAST_SCORE: f64 = 0.6;

/// Proposals with this score have a say in where the face is.
pub(crate) const LEAST_VOTE: f64 = 0.3;

/// A face with this share of the leader's prominence might as well be the subject.
const RIVAL: f64 = 0.8;

/// A face, in the pixels of the photograph.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Detection {
    /// The network's confidence, from 0 to 1.
    pub score: f64,
    /// The middle of the face's box.
    pub centre: Point,
    /// The width and height of the box.
    pub size: [f64; 2],
    /// The eyes.
    pub eyes: Eyes,
}

impl Detection {
    /// The side of a square of the box's area.
    pub(crate) fn side(&self) -> f64 {
        (self.size[0] * self.size[1]).sqrt()
    }

    /// The face with `place` applied to its points, which enlarges it by `zoom`.
    pub(crate) fn moved(self, zoom: f64, place: impl Fn(Point) -> Point) -> Self {
        let eyes = Eyes { left: place(self.eyes.left), right: place(self.eyes.right) };
        Self { centre: place(self.centre), size: self.size.map(|side| side * zoom), eyes, ..self }
    }

    pub(crate) fn contains(&self, point: Point) -> bool {
        2.0 * (point.x - self.centre.x).abs() <= self.size[0]
            && 2.0 * (point.y - self.centre.y).abs() <= self.size[1]
    }
}

/// One face for each cluster of proposals, surest first. A proposal belongs to the first surer one
/// whose box holds its centre. A cluster's box and eyes are its members' mean, weighted by the
/// fourth power of the score, which is steadier than the surest member alone.
pub(crate) fn merge(mut proposals: Vec<Detection>) -> Vec<Detection> {
    proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut clusters: Vec<Vec<Detection>> = Vec::new();
    for proposal in proposals {
        match clusters.iter_mut().find(|cluster| cluster[0].contains(proposal.centre)) {
            Some(cluster) => cluster.push(proposal),
            None if proposal.score >= LEAST_SCORE => clusters.push(vec![proposal]),
            None => {}
        }
    }
    clusters.iter().map(|cluster| average(cluster)).collect()
}

fn average(cluster: &[Detection]) -> Detection {
    let total: f64 = cluster.iter().map(|face| face.score.powi(4)).sum();
    let mean = |of: &dyn Fn(&Detection) -> f64| {
        cluster.iter().map(|face| face.score.powi(4) * of(face)).sum::<f64>() / total
    };
    Detection {
        score: cluster[0].score,
        centre: Point { x: mean(&|face| face.centre.x), y: mean(&|face| face.centre.y) },
        size: std::array::from_fn(|axis| mean(&|face| face.size[axis])),
        eyes: Eyes::from_array(std::array::from_fn(|i| mean(&|face| face.eyes.to_array()[i]))),
    }
}

/// The face that a photograph of this `width` and `height` is about.
///
/// A face's prominence is its size, falling to half from the middle of the photograph to an edge.
/// With no face, or with a second that has 80% of the leader's prominence, the result is an
/// [`Error::Sample`]: a guess would search for the wrong person.
pub fn subject(faces: &[Detection], width: u32, height: u32) -> Result<Detection> {
    let prominence = |face: &Detection| {
        let off_centre = |at: f64, side: u32| (2.0 * at + 1.0) / f64::from(side) - 1.0;
        face.side()
            / (1.0 + off_centre(face.centre.x, width).hypot(off_centre(face.centre.y, height)))
    };
    let leader = faces.iter().max_by(|a, b| prominence(a).total_cmp(&prominence(b)));
    let leader = leader.ok_or_else(|| Error::Sample("no face was found".to_owned()))?;
    match faces.iter().filter(|face| prominence(face) >= RIVAL * prominence(leader)).count() {
        0 | 1 => Ok(*leader),
        rivals => Err(Error::Sample(format!(
            "{rivals} faces are about equally prominent; crop the image to one, or mark its eyes"
        ))),
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn face(score: f64, x: f64, y: f64, side: f64) -> Detection {
        let eyes = Eyes::from_array([x - side / 5.0, y, x + side / 5.0, y]);
        Detection { score, centre: Point { x, y }, size: [side; 2], eyes }
    }

    #[test]
    fn weak_proposals_move_a_face_but_make_none() {
        let faces = merge(vec![
            face(0.5, 117.0, 50.0, 60.0),
            face(0.7, 170.0, 50.0, 60.0),
            face(0.5, 300.0, 50.0, 60.0),
            face(1.0, 100.0, 50.0, 60.0),
        ]);
        let found: Vec<_> =
            faces.iter().map(|face| (face.score, face.eyes.left.x.round())).collect();
        assert_eq!(found, [(1.0, 89.0), (0.7, 158.0)]);
    }

    #[test]
    fn the_subject_is_large_or_central_and_never_a_guess() {
        let (central, aside) = (face(0.7, 320.0, 240.0, 100.0), face(0.9, 80.0, 240.0, 110.0));
        assert_eq!(subject(&[aside, central], 640, 480), Ok(central));
        assert_eq!(subject(&[aside, face(0.9, 320.0, 240.0, 30.0)], 640, 480), Ok(aside));
        for (faces, word) in
            [(&[][..], "no face"), (&[aside, face(0.9, 540.0, 240.0, 100.0)], "2 faces")]
        {
            let refusal = subject(faces, 640, 480).unwrap_err();
            assert!(matches!(&refusal, Error::Sample(text) if text.contains(word)), "{refusal}");
        }
    }
}
