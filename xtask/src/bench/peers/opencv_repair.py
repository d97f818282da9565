"""Wang and Ji's search of 81 eye pairs with a PCA matcher: the mean time for a probe."""

import csv
import itertools
from typing import NamedTuple

import cv2
import numpy as np

from protocol import Array, report, timed

WIDTH, HEIGHT, LEFT_EYE, EYE_DISTANCE = 30, 45, 7 + 15j, 15
STEP, DIMENSIONS = 0.03, 120
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH]
MASK = np.flatnonzero(
    ((2 * COLUMNS + 1) / WIDTH - 1) ** 2 + ((2 * ROWS + 1) / HEIGHT - 1) ** 2 <= 1
)
GRID = [STEP * complex(x, y) for x in (0, -1, 1) for y in (0, -1, 1)]
OFFSETS = np.array(list(itertools.product(GRID, GRID)))


class Face(NamedTuple):
    path: str
    set: str
    # The left and the right eye, as x + iy.
    eyes: Array


def crops(face: Face, offsets: Array) -> Array:
    """The masked, equalised and standardised pixels at each offset of the eyes."""
    distance = abs(face.eyes[1] - face.eyes[0])
    blur = np.sqrt(max(((distance / EYE_DISTANCE) ** 2 - 1) / 4 - 1 / 6, 0.01))
    image = cv2.GaussianBlur(np.asarray(cv2.imread(face.path, cv2.IMREAD_GRAYSCALE)), (0, 0), blur)
    left, right = (face.eyes + distance * offsets).T
    turn = (right - left) / EYE_DISTANCE
    shift = left - turn * LEFT_EYE
    maps = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = [
        cv2.warpAffine(image, each, (WIDTH, HEIGHT), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for each in np.ascontiguousarray(maps.transpose(2, 0, 1))
    ]
    masked = np.array(warped).reshape(len(offsets), -1).take(MASK, axis=1)
    pixels = np.array([cv2.equalizeHist(row[None])[0] for row in masked], np.float32)
    pixels -= pixels.mean(axis=1, keepdims=True)
    return unit(pixels)


def unit(rows: Array) -> Array:
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows


def read_faces() -> list[Face]:
    with open("manifest.csv", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [Face(row[0], row[2], np.array(row[3:7], float).view(complex)) for row in rows]


def repair(face: Face) -> int:
    """The top hit of the attempt whose top score stands furthest above its others."""
    scores = unit((crops(face, OFFSETS) - mean) @ projection) @ gallery.T
    top, others = scores.max(axis=1), scores.shape[1] - 1
    centre = (scores.sum(axis=1) - top) / others
    variance = (np.einsum("ij,ij->i", scores, scores) - top**2) / others - centre**2
    return int(scores[np.argmax((top - centre) / np.sqrt(variance))].argmax())


cv2.setNumThreads(1)
faces = read_faces()
enrolled = np.concatenate([crops(face, OFFSETS[:1]) for face in faces if face.set == "gallery"])
mean = enrolled.mean(axis=0)
_, spreads, axes = np.linalg.svd(enrolled - mean, full_matrices=False)
kept = min(DIMENSIONS, (len(enrolled) - 1) * 4 // 5)
projection = np.ascontiguousarray(axes[:kept].T / spreads[:kept])
gallery = unit((enrolled - mean) @ projection)
probes = [face for face in faces if face.set == "expression"]
picks, seconds = timed(lambda: [repair(face) for face in probes])
report({"job": seconds / len(probes)}, picks=picks)
