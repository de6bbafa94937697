"""The shipped files, and the code that builds them."""

from dataclasses import replace

import numpy as np
import pytest

from stature.features import Sample
from stature.features.frame_encoder import ENCODER_FILE, shipped_encoder
from stature.features.signature_poses import full_code, pose_code
from stature.identifiers.signature import Signature
from stature.identifiers.signature.calibration import Calibration
from stature.identifiers.signature.enrolled import Enrolled
from stature.identifiers.signature.prior import PRIOR_FILE, shipped_prior
from stature.identifiers.signature.rebuild import assembly, trials
from stature.identifiers.signature.rebuild.augmentation import augmented_people
from stature.identifiers.signature.rebuild.encoder_training import train_encoder
from stature.identifiers.signature.rebuild.labs import CHANGE_LABS, KGBD, Clip, read_lab
from stature.identifiers.signature.rebuild.regression import fit_calibration
from stature.identifiers.signature.rebuild.statistics import fit_near_side
from stature.named_arrays import widened
from stature.skeleton import AZURE, KINECT_V1, KINECT_V2, OPENNI
from tests.simulated import training_set, walk
from tests.variations import waving


def clips(people, layout=KINECT_V1):
    usual = [
        Clip(each, True, walk(each, take, layout=layout)) for each in people for take in (1, 2)
    ]
    return usual + [Clip(each, False, waving(walk(each, 3, layout=layout))) for each in people]


def test_the_shipped_files_are_small():
    assert PRIOR_FILE.stat().st_size + ENCODER_FILE.stat().st_size < 2_000_000


def test_narrowing_picks_the_measures_that_fewer_joints_would_give():
    recording = walk(1, layout=KINECT_V1)
    fewer = recording.with_joints(OPENNI.joints)
    code = pose_code(fewer.skeleton)
    narrowed = full_code().describe(recording.positions)[code.in_full_code]
    assert np.allclose(narrowed, code.describe(fewer.positions), atol=1e-5)


def test_each_tracker_borrows_the_changes_of_its_own_kind_alone():
    prior = shipped_prior().without({"GIST"})

    def borrows(layout):
        data = training_set([1], layout=layout)
        return bool(prior.expectation(Enrolled.of(data), data.skeleton).change.any())

    layouts = (KINECT_V1, OPENNI, KINECT_V2, AZURE)
    assert [borrows(layout) for layout in layouts] == [True, True, False, False]


@pytest.mark.parametrize("lab", [KGBD, *CHANGE_LABS], ids=lambda lab: lab.name)
def test_a_lab_is_withheld_when_one_of_its_recordings_is_held_out(lab):
    prior = shipped_prior()
    [part] = [each for each in (*prior.populations, *prior.changes) if each.lab == lab.name]
    held_out = {min(part.recordings)}
    layout = KINECT_V2 if lab.name == "GIST" else KINECT_V1
    data, probe = training_set(range(1, 5), layout=layout), Sample.of(walk(1, 9, layout=layout))
    usual, fair = Signature().fit(data), Signature().fit(replace(data, held_out=held_out))
    assert fair.calibration.left_out == ("" if lab is KGBD else lab.name)
    assert not np.allclose(usual.weigh(probe).similarities, fair.weigh(probe).similarities)
    assert lab.name in Signature().withheld(held_out)
    assert Signature().withheld({"0" * 64}) == Signature(prior=False).withheld(held_out) == ""


def test_augmented_people_keep_their_movement_and_change_their_build():
    real, variant, *others = augmented_people(clips([1, 2]), np.random.default_rng(0))
    lengths = [full_code().describe(each)[full_code().rigid] for each in (real, variant)]
    change = np.abs(np.log(lengths[1].mean(axis=1) / lengths[0].mean(axis=1)))
    assert len(others) == 78
    assert 0.005 < np.median(change) < 0.2
    assert np.allclose(lengths[1].std(axis=1), lengths[0].std(axis=1), atol=0.01)


def test_a_trained_encoder_tells_new_people_apart_in_numpy():
    encoder = widened(train_encoder(clips([1, 2, 3]), shipped_encoder().near_side, epochs=1))

    def embedding(person, take):
        poses = full_code().describe(walk(person, take, layout=KINECT_V1).positions)
        return encoder.embed(encoder.near_side.orient(full_code(), poses).T).mean(axis=0)

    first, second = ([embedding(person, take) for person in range(10, 16)] for take in (1, 2))
    assert (np.inner(first, second) / np.linalg.norm(second, axis=1)).argmax(axis=1).tolist() == [
        *range(6)
    ]


def test_the_regression_finds_the_calibration_that_made_its_trials():
    rng, shipped = np.random.default_rng(0), shipped_prior().calibrations[0]
    true = Calibration(shipped.detection, shipped.floor, np.float32([4, 1, 2]))
    cues = rng.normal([2, 2, 0, 0, 1, 0.5, 1], [1.5, 1.5, 1, 0.4, 1, 0.3, 0], (60_000, 1, 7))
    ratios = true.ratios(cues)
    is_member = rng.random(ratios.shape) < ratios / (ratios + 5)
    detection = trials.Trials(cues.astype("f4"), cues[..., :3], np.full(len(cues), 5), is_member)
    similarities = rng.normal(0, 0.3, (20_000, 4, 3))
    winners = (similarities @ true.ranking + rng.gumbel(size=(20_000, 4))).argmax(axis=1)
    crowd = replace(detection, similarities=similarities, truth=np.eye(4, dtype=bool)[winners])

    fitted = fit_calibration([(1, [detection])], [crowd], "")
    errors = np.log(fitted.ratios(cues) / ratios)
    assert np.allclose(fitted.ranking, true.ranking, atol=0.15)
    assert np.median(np.abs(errors - np.median(errors))) < 0.1


def test_a_prior_is_built_with_a_calibration_that_leaves_a_lab_out(monkeypatch):
    monkeypatch.setattr(trials, "_ROUNDS", 1)
    monkeypatch.setattr(trials, "_GALLERY_SIZES", (2,))
    gist, other, *_ = CHANGE_LABS
    labs = {
        KGBD: clips(range(1, 11)),
        gist: clips(range(11, 17), KINECT_V2),
        other: clips(range(21, 27)),
    }
    prior = assembly.build_prior(labs, shipped_encoder(), [shipped_encoder()] * 2, [gist])
    assert [each.left_out for each in prior.calibrations] == ["", "GIST"]
    assert prior.labs_that_saw({labs[other][0].recording.content_hash}) == [other.name]
    assert all(np.isfinite(each.detection).all() for each in prior.calibrations)


def test_the_shipped_aggregates_are_what_the_code_builds(real_data):
    labs = {lab: read_lab(real_data, lab) for lab in (KGBD, *CHANGE_LABS)}
    rebuilt, shipped = assembly.fit_aggregates(labs, shipped_encoder()), shipped_prior()

    def same_scatter(ours, theirs):
        ours, theirs = (rows.astype(float).T @ rows.astype(float) for rows in (ours, theirs))
        return np.linalg.norm(ours - theirs) < 0.01 * np.linalg.norm(theirs)

    assert np.allclose(
        fit_near_side(labs[KGBD]).scatter, shipped_encoder().near_side.scatter, atol=1e-6
    )
    [ours], [theirs] = rebuilt.populations, shipped.populations
    assert ours.recordings == theirs.recordings
    assert same_scatter(ours.between_walks, theirs.between_walks)
    assert same_scatter(ours.between_people, theirs.between_people)
    for ours, theirs in zip(rebuilt.changes, shipped.changes, strict=True):
        assert ours.recordings == theirs.recordings
        assert same_scatter(ours.rows, theirs.rows)
