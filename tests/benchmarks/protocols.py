"""The public data sets, and galleries drawn from them, for the benchmarks of `signature`."""

import os
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import gettempdir
from zlib import crc32

import numpy as np

from stature.evaluation import load_folder, split_kgbd_160, training_set
from stature.features import Sample
from stature.features.frame_encoder import shipped_encoder
from stature.features.signature import SIGNATURE
from stature.features.signature_poses import pose_code
from stature.identifiers import VERIFIER
from stature.identifiers.signature.enrolled import Enrolled, principal_rows
from stature.identifiers.signature.method import fit_signatures
from stature.identifiers.signature.prior import PRIOR_FILE, Prior
from stature.identifiers.signature.rebuild.assembly import build_prior
from stature.identifiers.signature.rebuild.labs import CHANGE_LABS, KGBD, Lab, read_lab
from stature.named_arrays import load_arrays, save_arrays

_FOLDERS = ("kgbd", "gist", "calgary", "kindergator", "nucla", "utkinect", "cad60")


@cache
def folder(name):
    return load_folder(Path(os.environ["STATURE_DATA"], name))


@cache
def dataset(name):
    """People's ids differ between sets, except that `gist-gaits` has those of `gist`."""
    loaded = folder(name).dataset
    first = 1000 * _FOLDERS.index(name.removesuffix("-gaits"))
    return replace(
        loaded,
        walks=[replace(walk, person=first + walk.person) for walk in loaded.walks],
        labels={first + person: label for person, label in loaded.labels.items()},
    )


def walks(name, chosen=lambda stem: True):
    return [walk for walk in dataset(name).walks if chosen(walk.key.stem)]


@cache
def kgbd_160():
    return split_kgbd_160(dataset("kgbd"))


def is_unseen(walk):
    """Whether a walk is of one of KGBD's people who took no part in the prior or the encoder."""
    return dataset("kgbd").labels.get(walk.person, "~") < KGBD.first_person


@cache
def unseen_kgbd():
    return [walk for walk in kgbd_160().dataset.walks if is_unseen(walk)]


def altered(walks, change):
    return [replace(walk, sample=Sample.of(change(walk.sample.recording))) for walk in walks]


def whole(walk):
    return [walk.sample]


@cache
def changed(change):
    return cache(lambda walk: [Sample.of(change(walk.sample.recording)).reduced_to([SIGNATURE])])


@cache
def clips(seconds, every=1):
    def cut(walk):
        recording = walk.sample.recording
        starts = seconds * np.arange(int(recording.seconds / seconds + 1e-6))[every // 2 :: every]
        parts = (recording.clip(start, start + seconds) for start in starts)
        return [Sample.of(part).reduced_to([SIGNATURE]) for part in parts if len(part)]

    return cache(cut)


def turns(walks):
    """Each walk's place among its person's walks."""
    counts, places = {}, {}
    for walk in walks:
        places[walk] = counts[walk.person] = counts.get(walk.person, -1) + 1
    return places


def people_of(walks):
    return sorted({walk.person for walk in walks})


@dataclass(frozen=True)
class Round:
    """One gallery, and what is tried against it."""

    enrolled: list
    tried: list

    def fit(self, verifier=VERIFIER):
        """As a gallery fits it, less whatever was learned beforehand from the sets on trial."""
        sets = {_set_of(walk) for walk in self.tried}
        held_out = frozenset().union(*map(_hashes, sets))
        data = replace(training_set(self.enrolled), held_out=held_out)
        if "gist" in sets and "calgary" not in sets and verifier.prior:
            return fit_signatures(data, _prior_with_calgary_for_gist())
        return verifier.fit(data)


class ShippedRound(Round):
    """With the whole shipped prior, as users have it."""

    def fit(self, verifier=VERIFIER):
        return verifier.fit(training_set(self.enrolled))


def same_visit(walks, size, galleries, *, one_walk=False):
    """Random galleries. The k-th holds out each person's k-th walk, or enrols only that."""
    rng, turn = np.random.default_rng(size), turns(walks)
    usual = int(np.median(np.bincount([walk.person for walk in walks])[people_of(walks)]))
    cycle = usual if one_walk else min(usual, 6)
    for gallery in range(galleries):
        chosen = [walk for walk in walks if (turn[walk] % cycle == gallery % cycle) == one_walk]
        members = rng.choice(people_of(chosen), size, replace=False)
        enrolled = [walk for walk in chosen if walk.person in members]
        yield Round(enrolled, [walk for walk in walks if walk not in enrolled])


def across(usual, others, size, galleries):
    """Random galleries of usual walks. Strangers come both as those enrolled did and changed."""
    rng = np.random.default_rng(size)
    for _ in range(galleries):
        members = rng.choice(people_of(usual), size, replace=False)
        enrolled = [walk for walk in usual if walk.person in members]
        yield Round(enrolled, others + [walk for walk in usual if walk.person not in members])


def with_guests(hosts, guests, count, galleries):
    """One room's gallery, and three walks each of a few people from another room."""
    shared = hosts[0].sample.skeleton & guests[0].sample.skeleton
    hosts, guests = (
        altered(each, lambda r: r.with_joints(shared.joints)) for each in (hosts, guests)
    )
    rng, turn, people = np.random.default_rng(count), turns(guests), people_of(guests)
    for gallery in range(galleries):
        order = np.roll(rng.permutation(people) if count > 1 else people, gallery)
        few = [walk for walk in guests if walk.person in order[:count] and turn[walk] < 3]
        yield Round(hosts + few, [walk for walk in guests if walk not in few])


def _set_of(walk):
    return _FOLDERS[walk.person // 1000]


@cache
def _hashes(name):
    tested = unseen_kgbd() if name == "kgbd" else dataset(name).walks
    return frozenset(walk.sample.content_hash for walk in tested)


@cache
def _prior_with_calgary_for_gist():
    """The prior as it would be had Calgary been its time-of-flight lab, in place of GIST.

    Building it takes two minutes, so it is kept in the temporary folder until the prior changes.
    """
    path = Path(gettempdir(), f"stature-benchmark-{crc32(PRIOR_FILE.read_bytes()):x}.npz")
    if not path.exists():
        save_arrays(_build_with_calgary(), path)
    return load_arrays(Prior, path)


def _build_with_calgary():
    from stature.identifiers.signature.rebuild.encoder_training import train_on_halves

    gist, *others = CHANGE_LABS
    calgary = Lab("Calgary", ("calgary",), lambda path: path.stem in ("1", "2"), gist.weight)
    data, encoder = Path(os.environ["STATURE_DATA"]), shipped_encoder()
    labs = {lab: read_lab(data, lab) for lab in (KGBD, calgary, *others)}
    prior = build_prior(labs, encoder, train_on_halves(labs[KGBD], encoder.near_side))

    # Calgary lacks the hands, so their measures are regressed on the others, over KGBD's frames.
    change, *_ = prior.changes
    known, every = (
        pose_code(labs[calgary][0].recording.skeleton).signature_columns,
        change.rows.shape[1],
    )
    kgbd = Enrolled.of(training_set([w for w in walks("kgbd") if not is_unseen(w)]))
    rows = np.vstack([kgbd.frames, kgbd.windows])[:, :every].astype(float)
    scatter = rows.T @ rows + 1e-6 * np.eye(every)
    spread = np.linalg.solve(scatter[np.ix_(known, known)], scatter[known])
    unexplained = kgbd.windows[:, :every] - kgbd.windows[:, known] @ spread
    rows = principal_rows(np.vstack([change.rows[:, known] @ spread, unexplained]), 256)
    return replace(prior, changes=(replace(change, rows=rows),))
