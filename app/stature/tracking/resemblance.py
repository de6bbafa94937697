"""Whether two recordings from one file show one person, judged with no gallery."""

import numpy as np

from stature.features import Sample
from stature.identifiers import TrainingSet, make_verifier
from stature.skeleton import Recording
from stature.skeleton.quality import bone_wobble

# Thresholds on `resemblance`. Between pieces of real walks, about 1 genuine pair in 20 falls below
# NOT_UNLIKE. About 1 impostor pair in 8 reaches POSSIBLE, 1 in 30 LIKELY, and 1 in 200 ALIKE.
NOT_UNLIKE, POSSIBLE, LIKELY, ALIKE = -3.35, -2.5, -1.5, 0.0

_USUAL_WOBBLE = 0.05
_PER_STEADINESS = 1.5


def resemblance(first: Recording, second: Recording) -> float:
    """The log-likelihood ratio that the shorter recording shows the longer one's person."""
    shorter, longer = sorted([first, second], key=len)
    shared = first.skeleton & second.skeleton
    alone = TrainingSet([Sample.of(longer, shared)], np.ones(1, int))
    model = make_verifier({"encoder": False}).fit(alone)
    # Under a steady tracker everyone looks more alike, and a person far more like themselves.
    steadiness = np.log(_USUAL_WOBBLE / np.clip(bone_wobble(longer), 1e-3, _USUAL_WOBBLE))
    log_ratio = model.weigh(Sample.of(shorter, shared)).log_ratios[0]
    return float(max(log_ratio - _PER_STEADINESS * steadiness, min(log_ratio, NOT_UNLIKE)))
