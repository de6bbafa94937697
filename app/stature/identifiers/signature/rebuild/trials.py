"""Genuine and impostor trials drawn from one lab's recordings, to fit the calibration on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from stature.arrays import Floats, Mask
from stature.features import Sample
from stature.features.frame_encoder import FrameEncoder
from stature.features.signature import SIGNATURE
from stature.identifiers.protocol import TrainingSet
from stature.identifiers.signature.method import fit_signatures
from stature.identifiers.signature.prior import Prior
from stature.identifiers.signature.rebuild.labs import Clip

_GALLERY_SIZES = (1, 2, 3, 5, 10, 20, 30)
_WALKS_EACH = (1, 2, 4, 12)
_ROUNDS = 3
_CUT_SECONDS = (3.0, 1.0, 0.2)
_MOST_PROBES = 120
"""Of the enrolled people, and as many again of strangers, for each gallery."""


@dataclass(frozen=True, eq=False)
class Trials:
    """Probes against one gallery.

    Attributes:
        cues: For detection, shape (probes, people, 7).
        similarities: Shape (probes, people, 3).
        seconds: Shape (probes,).
        truth: Who each probe is, shape (probes, people); nobody for a stranger.
    """

    cues: Floats
    similarities: Floats
    seconds: Floats
    truth: Mask


@dataclass(frozen=True, eq=False)
class Signed:
    """A clip's signature, and those of a few shorter cuts of it."""

    clip: Clip
    whole: Sample
    cuts: Sequence[Sample]


def sign(clips: Sequence[Clip], encoder: FrameEncoder) -> list[Signed]:
    rng = np.random.default_rng(0)

    def cuts(clip: Clip) -> Iterator[Sample]:
        for seconds in _CUT_SECONDS:
            if (spare := clip.recording.seconds - seconds) > seconds:
                start = rng.uniform(0, spare)
                if len(cut := clip.recording.clip(start, start + seconds)):
                    yield replace(clip, recording=cut).signed(encoder)

    return [Signed(clip, clip.signed(encoder), list(cuts(clip))) for clip in clips]


def run_trials(signed: Sequence[Signed], enrollable: Sequence[int], prior: Prior) -> list[Trials]:
    """Trials for random galleries of each size, with probes drawn from the other recordings."""
    rng = np.random.default_rng(0)
    usual = {
        person: [each for each in signed if each.clip.is_usual and each.clip.person == person]
        for person in enrollable
    }
    usual = {person: walks for person, walks in usual.items() if walks}
    strangers_needed = 3
    largest = min(len(usual), len({each.clip.person for each in signed}) - strangers_needed)
    sizes = [size for size in _GALLERY_SIZES if size <= largest]
    counts = [count for count in _WALKS_EACH if count <= max(map(len, usual.values()))]

    trials = []
    # One or two lone walks may get a cautious guess, which the calibration must not undo.
    shapes = [(size, count) for size in sizes for count in counts if size > 2 or count > 1]
    for size, count in shapes * _ROUNDS:
        people = rng.choice(list(usual), size, replace=False).tolist()
        enrolled = [
            usual[person][at]
            for person in people
            for at in rng.permutation(len(usual[person]))[:count]
        ]
        others = [each for each in signed if each not in enrolled]
        probes = [
            *_draw([each for each in others if each.clip.person in people], rng),
            *_draw([each for each in others if each.clip.person not in people], rng),
        ]
        trials.append(_try(enrolled, probes, prior))
    return trials


def _draw(signed: Sequence[Signed], rng: np.random.Generator) -> Iterator[tuple[int, Sample]]:
    """Random probes: usual and changed equally often, if there are both; half of them cut short."""
    kinds = [[each for each in signed if each.clip.is_usual == usual] for usual in (True, False)]
    kinds = [kind for kind in kinds if kind]
    for kind in kinds:
        for at in rng.integers(len(kind), size=_MOST_PROBES // len(kinds)):
            each = kind[at]
            is_cut = each.cuts and rng.random() < 0.5
            yield (
                each.clip.person,
                each.cuts[rng.integers(len(each.cuts))] if is_cut else each.whole,
            )


def _try(enrolled: Sequence[Signed], probes: Sequence[tuple[int, Sample]], prior: Prior) -> Trials:
    labels = np.array([each.clip.person for each in enrolled])
    model = fit_signatures(TrainingSet([each.whole for each in enrolled], labels), prior)
    people, samples = zip(*probes, strict=True)
    mean, blocks, weights, seconds = (
        np.stack([sample[SIGNATURE][key] for sample in samples])
        for key in ("mean", "blocks", "weights", "seconds")
    )
    cues = model.cues(mean[:, None] + blocks, weights, seconds)
    truth = np.equal.outer(people, model.people)
    return Trials(cues.for_detection()[:, 0], cues.similarities[:, 0], seconds, truth)
