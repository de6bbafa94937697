"""Face and body together, weighted by correlation and reliability (Gharghabi et al. 2016)."""

from stature.identifiers.fusion.methods import (
    AllFeaturesFusion,
    Fusion,
    ReliableFeaturesFusion,
)
from stature.identifiers.fusion.model import FusionModel

__all__ = ["AllFeaturesFusion", "Fusion", "FusionModel", "ReliableFeaturesFusion"]
