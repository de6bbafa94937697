"""Drawn faces that the detector takes for real ones, shared between tests."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from PIL import Image

from stature.features.face_detection import only_face
from stature.skeleton import Face

SIDE = 120


@cache
def portrait(person, take=1):
    """A tight crop. Each person has their own pattern on the skin, and each take its own noise."""
    picture = np.full((SIDE, SIDE), 70, np.uint8)
    cv2.ellipse(picture, (60, 60), (40, 52), 0, 0, 360, 185, -1)
    for x in (43, 77):
        cv2.ellipse(picture, (x, 50), (11, 6), 0, 0, 360, 70, -1)
        cv2.line(picture, (x - 10, 40), (x + 10, 40), 90, 3)
    cv2.ellipse(picture, (60, 73), (8, 3), 0, 0, 360, 120, -1)
    cv2.ellipse(picture, (60, 89), (15, 4), 0, 0, 360, 90, -1)
    pattern = cv2.GaussianBlur(np.random.default_rng(person).normal(size=picture.shape), (0, 0), 2)
    noise = np.random.default_rng([person, take]).normal(0, 2, picture.shape)
    drawn = cv2.GaussianBlur(picture, (0, 0), 3) + 20 * pattern / pattern.std() + noise
    return drawn.clip(0, 255).astype(np.uint8)


def scene(*portraits):
    """The portraits side by side in a larger, otherwise plain picture."""
    picture = np.full((2 * SIDE, (2 * len(portraits) + 1) * SIDE), 70, np.uint8)
    for place, each in enumerate(portraits):
        picture[50 : 50 + SIDE, (2 * place + 1) * SIDE :][:, :SIDE] = each
    return picture


@cache
def crop(person, take=1):
    return only_face(portrait(person, take))


def with_face(recording, person, take=9):
    return replace(recording, faces=(Face(crop(person, take)),))


def save(picture, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(path, **options)
    return path
