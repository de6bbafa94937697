"""Rebuild the shipped encoder and prior from public data sets.

    python -m stature.identifiers.signature.rebuild DATA

DATA holds kgbd/, gist/, gist-gaits/, kindergator/, nucla/ and utkinect/.
"""

import sys
from pathlib import Path

from stature.features.frame_encoder import ENCODER_FILE
from stature.identifiers.signature.prior import PRIOR_FILE
from stature.identifiers.signature.rebuild.assembly import build_prior
from stature.identifiers.signature.rebuild.encoder_training import train_encoder, train_on_halves
from stature.identifiers.signature.rebuild.labs import CHANGE_LABS, KGBD, read_lab
from stature.identifiers.signature.rebuild.statistics import fit_near_side
from stature.named_arrays import save_arrays, widened


def rebuild(data: Path) -> None:
    clips = {lab: read_lab(data, lab) for lab in (KGBD, *CHANGE_LABS)}
    for lab, each in clips.items():
        print(f"{lab.name}: {len(each):,} recordings", flush=True)
    near_side = fit_near_side(clips[KGBD])
    print("Training the encoder, and one on each half of its people", flush=True)
    encoder = train_encoder(clips[KGBD], near_side)
    halves = train_on_halves(clips[KGBD], near_side)
    print("Fitting and calibrating the prior", flush=True)
    prior = build_prior(clips, widened(encoder), halves, CHANGE_LABS)
    save_arrays(encoder, ENCODER_FILE)
    save_arrays(prior, PRIOR_FILE)
    print(f"Wrote {ENCODER_FILE} and {PRIOR_FILE}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rebuild(Path(sys.argv[1]))
