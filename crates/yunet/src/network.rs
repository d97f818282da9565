//! The network itself: loading it, running it on one tile, and reading its outputs.

use std::error::Error as AnyError;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use image::RgbImage;
use rankcast_core::{Error, Eyes, Point, Result};
use rten::{Dimension, Model, ModelOptions, NodeId, RunOptions, ThreadPool, Value, op_registry};

use crate::detection::{Detection, LEAST_VOTE};

/// The largest model file that is read. YuNet is about 300 kB.
pub const MAX_MODEL_BYTES: u64 = 16 << 20;

/// The most pixels along a side of a tile: the size of the smallest fixed export.
pub(crate) const TILE: u32 = 320;

/// The largest side of a fixed export.
const LARGEST_INPUT: usize = 2048;

/// The pixels between the cells of each of the three output grids.
const STRIDES: [usize; 3] = [8, 16, 32];

/// Each grid's outputs, and their numbers a cell.
const HEADS: [(&str, usize); 4] = [("cls", 1), ("obj", 1), ("bbox", 4), ("kps", 10)];

type Attempt<T> = Result<T, Box<dyn AnyError + Send + Sync>>;

thread_local! {
    /// One worker for each calling thread, so that the caller decides how many cores are used.
    static WORKER: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
}

pub(crate) struct Network {
    model: Model,
    input: NodeId,
    /// The heads of each stride in turn.
    outputs: Vec<NodeId>,
    /// The width and height that the export demands, if it does.
    fixed: Option<[usize; 2]>,
}

impl Network {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        Self::read(path).map_err(|cause| {
            Error::Data(format!(
                "cannot use {} as a detector: {cause}; give an ONNX export of YuNet, such as yunet_n_dynamic.onnx",
                path.display()
            ))
        })
    }

    fn read(path: &Path) -> Attempt<Self> {
        let mut bytes = Vec::new();
        if File::open(path)?.take(MAX_MODEL_BYTES + 1).read_to_end(&mut bytes)? as u64
            > MAX_MODEL_BYTES
        {
            return Err(format!("it is over {MAX_MODEL_BYTES} bytes").into());
        }
        // Naming the operators keeps the others out of the binary.
        let operators = op_registry!(
            Add, Concat, Conv, Gather, Identity, MaxPool, Relu, Reshape, Resize, Shape, Sigmoid,
            Transpose, Unsqueeze
        );
        let model = ModelOptions::with_ops(operators).load(bytes)?;
        let names =
            STRIDES.iter().flat_map(|stride| HEADS.map(|(head, _)| format!("{head}_{stride}")));
        let outputs = names.map(|name| model.node_id(&name)).collect::<Result<_, _>>()?;
        let usable = |side: usize| (TILE as usize..=LARGEST_INPUT).contains(&side);
        let fixed = match model.input_shape(0).as_deref() {
            Some(&[_, _, Dimension::Fixed(height), Dimension::Fixed(width)]) => {
                if !(usable(width) && usable(height)) {
                    return Err(format!(
                        "its input is not {TILE} to {LARGEST_INPUT} pixels a side"
                    )
                    .into());
                }
                Some([width, height])
            }
            _ => None,
        };
        let input = *model.input_ids().first().ok_or("it has no input")?;
        let network = Self { model, input, outputs, fixed };
        network.propose(&RgbImage::new(1, 1))?;
        Ok(network)
    }

    /// The proposals for an image of at most [`TILE`] pixels a side.
    pub(crate) fn run(&self, tile: &RgbImage) -> Result<Vec<Detection>> {
        self.propose(tile).map_err(|cause| Error::Matcher(format!("the detector failed: {cause}")))
    }

    fn propose(&self, tile: &RgbImage) -> Attempt<Vec<Detection>> {
        let padded = [tile.width(), tile.height()].map(|side| side.next_multiple_of(32) as usize);
        let [width, height] = self.fixed.unwrap_or(padded);
        let mut planes = vec![0.0; 3 * width * height];
        for (x, y, pixel) in tile.enumerate_pixels() {
            // The network takes blue, green and red, from 0 to 255.
            for (plane, &value) in pixel.0.iter().rev().enumerate() {
                planes[(plane * height + y as usize) * width + x as usize] = f32::from(value);
            }
        }
        let inputs = vec![(self.input, Value::from_shape([1, 3, height, width], planes)?.into())];
        let options = RunOptions::default().with_thread_pool(Some(WORKER.with(Arc::clone)));
        // A rayon worker that waited on another pool would start on more photographs meanwhile,
        // and hold them all in memory. Waiting for a plain thread, it does not.
        let run = || self.model.run(inputs, &self.outputs, Some(options));
        let outputs = std::thread::scope(|scope| scope.spawn(run).join());
        let outputs = outputs.map_err(|_| "the network panicked")??.into_iter();
        let heads = outputs.map(|output| Ok(output.into_shape_vec::<f32, 3>()?.1));
        let heads = heads.collect::<Attempt<Vec<_>>>()?;

        let mut proposals = Vec::new();
        for (stride, heads) in STRIDES.into_iter().zip(heads.as_chunks::<4>().0) {
            let (columns, rows) = (width / stride, height / stride);
            if heads.iter().zip(HEADS).any(|(head, (_, each))| head.len() != columns * rows * each)
            {
                return Err("its outputs do not have YuNet's shapes".into());
            }
            proposals.extend(decode(heads, stride, columns));
        }
        Ok(proposals)
    }
}

/// The proposals of one grid. Places are offsets from the cell and sizes are logarithms, both in
/// strides. The first two key points are the eyes.
fn decode(heads: &[Vec<f32>; 4], stride: usize, columns: usize) -> impl Iterator<Item = Detection> {
    let [classes, objects, boxes, points] = heads;
    let stride = stride as f64;
    (0..classes.len()).filter_map(move |cell| {
        let score = f64::from(classes[cell] * objects[cell]).sqrt();
        let (frame, points) = (&boxes[4 * cell..][..4], &points[10 * cell..][..4]);
        let place = |offset: &[f32]| Point {
            x: ((cell % columns) as f64 + f64::from(offset[0])) * stride,
            y: ((cell / columns) as f64 + f64::from(offset[1])) * stride,
        };
        (score >= LEAST_VOTE && frame.iter().chain(points).all(|v| v.is_finite())).then(|| {
            Detection {
                score,
                centre: place(frame),
                size: [frame[2], frame[3]].map(|log| f64::from(log).exp() * stride),
                eyes: Eyes { left: place(points), right: place(&points[2..]) },
            }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_the_one_cell_that_scores() {
        let mut heads = HEADS.map(|(_, each)| vec![0.0; 6 * each]);
        (heads[0][5], heads[1][5]) = (1.0, 0.25);
        heads[2][20..].copy_from_slice(&[0.5, 0.25, 0.0, 0.0]);
        heads[3][50..54].copy_from_slice(&[-0.25, 0.0, 0.75, 0.125]);
        let (centre, eyes) =
            (Point { x: 40.0, y: 20.0 }, Eyes::from_array([28.0, 16.0, 44.0, 18.0]));
        let expected = Detection { score: 0.5, centre, size: [16.0; 2], eyes };
        assert_eq!(decode(&heads, 16, 3).collect::<Vec<_>>(), [expected]);
    }

    #[test]
    fn refuses_files_that_are_not_yunet() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::fs::write(path("empty.onnx"), "").unwrap();
        std::fs::write(path("page.onnx"), "<!DOCTYPE html><html></html>").unwrap();
        File::create(path("huge.onnx")).unwrap().set_len(MAX_MODEL_BYTES + 1).unwrap();
        for name in ["absent.onnx", "empty.onnx", "page.onnx", "huge.onnx"] {
            let refusal = Network::load(&path(name)).err();
            assert!(
                matches!(&refusal, Some(Error::Data(text)) if text.contains(name)),
                "{refusal:?}"
            );
        }
    }
}
