"""dlib's ResNet face model as a matcher for rankcast (see docs/command-matcher.md).

    rankcast evaluate --dataset manifest.csv --matcher command \\
        --param program='python examples/dlib/matcher.py'

It needs dlib, NumPy and Pillow, and dlib's weights: either the package face-recognition-models,
or a folder with the two .dat files as its argument.
"""

import importlib.util
import json
import sys
from pathlib import Path
from typing import Any

import dlib
import numpy as np
from PIL import Image, ImageOps

# The model's input, and where dlib's own alignment puts the eyes in it.
SIDE = 150
LEFT_EYE, RIGHT_EYE = 46.2 + 47.8j, 101.2 + 47.8j


class NoTemplate(Exception):
    """This sample gives no template; the run goes on."""


class Model:
    """Makes 128 numbers of a face."""

    def __init__(self, weights: Path) -> None:
        self.detect = dlib.get_frontal_face_detector()
        self.landmarks = dlib.shape_predictor(str(weights / "shape_predictor_5_face_landmarks.dat"))
        self.network = dlib.face_recognition_model_v1(
            str(weights / "dlib_face_recognition_resnet_model_v1.dat")
        )

    def vector(self, path: str, eyes: list[float] | None) -> list[float]:
        """Aligns by the given eyes if there are any: moving them is how rankcast repairs."""
        try:
            with Image.open(path) as file:
                image = ImageOps.exif_transpose(file).convert("RGB")
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            raise NoTemplate(str(error)) from error
        chip = chip_by_eyes(image, eyes) if eyes else self.chip_by_detection(np.array(image))
        return list(self.network.compute_face_descriptor(np.array(chip)))

    def chip_by_detection(self, pixels: Any) -> Any:
        faces = self.detect(pixels, 0) or self.detect(pixels, 1)
        if not faces:
            raise NoTemplate("no face")
        largest = max(faces, key=lambda face: face.area())
        return dlib.get_face_chip(pixels, self.landmarks(pixels, largest), SIDE)


def chip_by_eyes(image: Image.Image, eyes: list[float]) -> Image.Image:
    """Turns, scales and crops. Points are complex numbers, so that is one multiplication."""
    # Pillow's origin is the corner of the first pixel, and rankcast's is its centre.
    left, right = (
        complex(eyes[0] + 0.5, eyes[1] + 0.5),
        complex(eyes[2] + 0.5, eyes[3] + 0.5),
    )
    if left == right:
        raise NoTemplate("both eyes are at one point")
    # Shrinking a large photograph first keeps the sampling from aliasing.
    factor = max(1, min(int(abs(right - left) / abs(RIGHT_EYE - LEFT_EYE)), *image.size))
    step = (right - left) / factor / (RIGHT_EYE - LEFT_EYE)
    origin = left / factor - step * LEFT_EYE
    affine = (step.real, -step.imag, origin.real, step.imag, step.real, origin.imag)
    return image.reduce(factor).transform(
        (SIDE, SIDE), Image.Transform.AFFINE, affine, Image.Resampling.BILINEAR
    )


def find_weights() -> Path:
    if len(sys.argv) > 1:
        return Path(sys.argv[1])
    # The package is not imported, since that needs pkg_resources, which setuptools has dropped.
    package = importlib.util.find_spec("face_recognition_models")
    if package is None or package.origin is None:
        sys.exit("no weights: pip install face-recognition-models, or name their folder")
    return Path(package.origin).parent / "models"


def answer(model: Model, request: dict[str, Any]) -> dict[str, Any]:
    if request["op"] == "hello":
        return {"name": "dlib-resnet-v1", "metric": "l2"}
    try:
        return {"vector": model.vector(request["path"], request["eyes"])}
    except NoTemplate as reason:
        return {"failure": str(reason)}


def main() -> None:
    model = Model(find_weights())
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(model, request)}), flush=True)


if __name__ == "__main__":
    main()
