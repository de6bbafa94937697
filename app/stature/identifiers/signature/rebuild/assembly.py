"""Putting the prior together, and calibrating it on people whom it has not seen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from stature.features.frame_encoder import FrameEncoder
from stature.identifiers.signature.calibration import Calibration
from stature.identifiers.signature.prior import TRACKER_KINDS, Prior
from stature.identifiers.signature.rebuild.labs import KGBD, Clip, Lab, half_of
from stature.identifiers.signature.rebuild.regression import fit_calibration
from stature.identifiers.signature.rebuild.statistics import fit_change, fit_population
from stature.identifiers.signature.rebuild.trials import Signed, Trials, run_trials, sign

_UNCALIBRATED = (Calibration(np.zeros(0), 0.0, np.zeros(0)),)


@dataclass(frozen=True, eq=False)
class _Setting:
    """Some of a lab's recordings, and a prior that has not seen those who may be enrolled."""

    signed: Sequence[Signed]
    enrollable: Sequence[int]
    prior: Prior


def fit_aggregates(clips: Mapping[Lab, Sequence[Clip]], encoder: FrameEncoder) -> Prior:
    changes = tuple(fit_change(lab, clips[lab], encoder) for lab in clips if lab is not KGBD)
    return Prior((fit_population(KGBD, clips[KGBD], encoder),), changes, _UNCALIBRATED)


def build_prior(
    clips: Mapping[Lab, Sequence[Clip]],
    encoder: FrameEncoder,
    halves: Sequence[FrameEncoder],
    each_left_out: Sequence[Lab] = (),
) -> Prior:
    """The aggregates, with one calibration on every lab and one without each of those listed.

    Args:
        halves: Encoders trained on each `half_of` KGBD, to try the other half with.
    """
    prior = fit_aggregates(clips, encoder)
    settings = {lab: list(_settings(lab, clips[lab], prior, encoder, halves)) for lab in clips}
    trials = {lab: _run(each) for lab, each in settings.items()}
    calibrations = []
    for left_out in ("", *(lab.name for lab in each_left_out)):
        # A lab is tried again if it borrowed from the one that is left out.
        tried = {
            lab: _run(each, left_out) if _borrows(each, left_out) else trials[lab]
            for lab, each in settings.items()
            if lab.name != left_out
        }
        weighed = [(lab.weight, each) for lab, each in tried.items()]
        calibrations.append(fit_calibration(weighed, tried[KGBD], left_out))
    return replace(prior, calibrations=tuple(calibrations))


def _settings(
    lab: Lab,
    clips: Sequence[Clip],
    prior: Prior,
    encoder: FrameEncoder,
    halves: Sequence[FrameEncoder],
) -> Iterator[_Setting]:
    tracker = TRACKER_KINDS[clips[0].recording.layout]
    borrowed = [each for each in prior.changes if each.tracker == tracker and each.lab != lab.name]
    prior = replace(prior, changes=tuple(borrowed))
    if lab is KGBD:
        for half, trained in enumerate(halves):
            population = fit_population(lab, half_of(clips, half), trained)
            others = half_of(clips, 1 - half)
            yield _Setting(
                sign(others, trained), _ids(others), replace(prior, populations=(population,))
            )
    elif borrowed:
        yield _Setting(sign(clips, encoder), _ids(clips), prior)
    else:
        # The only lab of its kind of tracker: half of its people show how the others may change.
        signed = sign(clips, encoder)
        for half in range(2):
            change = fit_change(lab, half_of(clips, half), encoder)
            yield _Setting(
                signed, _ids(half_of(clips, 1 - half)), replace(prior, changes=(change,))
            )


def _borrows(settings: Sequence[_Setting], lab: str) -> bool:
    return any(change.lab == lab for each in settings for change in each.prior.changes)


def _run(settings: Sequence[_Setting], left_out: str = "") -> list[Trials]:
    return [
        trials
        for each in settings
        for trials in run_trials(each.signed, each.enrollable, each.prior.without({left_out}))
    ]


def _ids(clips: Sequence[Clip]) -> list[int]:
    return sorted({clip.person for clip in clips})
