"""Numbers that describe a recording: body measures, symmetry, gait and signature windows."""

from stature.features.sample import Extractor, Sample

__all__ = ["Extractor", "Sample"]
