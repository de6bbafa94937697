"""Gait parameters by side, for people to read. No method identifies by them."""

from stature.features.gait_analysis.analysis import GaitAnalysis, SideGait
from stature.features.gait_analysis.angles import CYCLE_PERCENT, Angle, Curve
from stature.features.gait_analysis.parameters import CAUTION, PARAMETERS, Parameter

__all__ = [
    "CAUTION",
    "CYCLE_PERCENT",
    "PARAMETERS",
    "Angle",
    "Curve",
    "GaitAnalysis",
    "Parameter",
    "SideGait",
]
