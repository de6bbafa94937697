"""Skeletons over UDP, in the OSC dialects of three Kinect bridges."""

from stature.sensors.osc.address import Address
from stature.sensors.osc.dialects import DIALECTS
from stature.sensors.osc.receiver import OscSource
from stature.sensors.osc.sender import send_frames

__all__ = ["DIALECTS", "Address", "OscSource", "send_frames"]
