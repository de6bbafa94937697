"""Joints, sensor layouts and recordings: the vocabulary of every other package."""

from stature.skeleton.cleanup import clean_recording
from stature.skeleton.joints import Bone, Joint, Side, Tracking
from stature.skeleton.layouts import (
    AZURE,
    KINECT_V1,
    KINECT_V2,
    LAYOUTS,
    MEDIAPIPE,
    NUITRACK,
    OPENNI,
    OTHER,
    Layout,
    Skeleton,
)
from stature.skeleton.recording import Face, Recording

__all__ = [
    "AZURE",
    "KINECT_V1",
    "KINECT_V2",
    "LAYOUTS",
    "MEDIAPIPE",
    "NUITRACK",
    "OPENNI",
    "OTHER",
    "Bone",
    "Face",
    "Joint",
    "Layout",
    "Recording",
    "Side",
    "Skeleton",
    "Tracking",
    "clean_recording",
]
