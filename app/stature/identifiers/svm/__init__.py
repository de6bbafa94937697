"""Support vector machines: fitted with scikit-learn, scored with NumPy."""

from stature.identifiers.svm.on_gait import GaitFusion
from stature.identifiers.svm.on_measures import CostSvm, NuSvm

__all__ = ["CostSvm", "GaitFusion", "NuSvm"]
