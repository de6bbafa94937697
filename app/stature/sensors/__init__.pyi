from .azure import AzureKinect
from .azure_recording import AzureRecording
from .frames import Body, Frame
from .kinds import (
    SOURCES,
    Argument,
    SourceKind,
    SourceOptions,
    SourceSpec,
    open_source,
)
from .kinect2 import Kinect2
from .osc import DIALECTS, Address, OscSource, send_frames
from .process import ProcessSource
from .replay import Replay
from .simulator import DEMO_PEOPLE, DEMO_STRANGER, ENROLMENT_TAKES, Simulator
from .source import Drop, SensorError, Source
from .supervisor import SourceState, SourceStatus, Supervisor

__all__ = [
    "DEMO_PEOPLE",
    "DEMO_STRANGER",
    "DIALECTS",
    "ENROLMENT_TAKES",
    "SOURCES",
    "Address",
    "Argument",
    "AzureKinect",
    "AzureRecording",
    "Body",
    "Drop",
    "Frame",
    "Kinect2",
    "OscSource",
    "ProcessSource",
    "Replay",
    "SensorError",
    "Simulator",
    "Source",
    "SourceKind",
    "SourceOptions",
    "SourceSpec",
    "SourceState",
    "SourceStatus",
    "Supervisor",
    "open_source",
    "send_frames",
]
