from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stature.errors import InsufficientDataError, StatureError
from stature.evaluation import Dataset, Walk, split_by_recording
from stature.features import Sample
from stature.skeleton import KINECT_V1
from tests.evaluation.datasets import dataset_of, simulated_dataset


def keys(walks):
    return [each.key for each in walks]


def test_fold_k_tests_everyones_kth_walk():
    split = split_by_recording(simulated_dataset())
    assert [keys(fold.test) for fold in split.folds] == [[0, 3, 6], [1, 4, 7], [2, 5, 8]]
    assert keys(split.folds[0].train) == [1, 2, 4, 5, 7, 8]
    assert not split.notes


def test_many_walks_are_dealt_to_five_folds():
    split = split_by_recording(simulated_dataset((1, 2), range(1, 8)))
    assert [len(fold.test) for fold in split.folds] == [4, 4, 2, 2, 2]


def test_a_person_with_one_recording_or_copies_of_it_only_trains():
    entries = [(1, 1, 1), (1, 1, 2), (2, 2, 1), (3, 3, 1), (3, 3, 1)]
    split = split_by_recording(dataset_of(entries))
    assert [keys(fold.test) for fold in split.folds] == [[0], [1]]
    assert "people with one recording, who train but are not tested: 2" in split.notes


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 14)), max_size=30))
def test_no_recording_is_on_both_sides_whoever_it_is_filed_under(entries):
    entries = [(1, 100), (1, 101), (2, 102), *entries]
    walks = [
        Walk(key, person, Sample(KINECT_V1.skeleton(), str(content)))
        for key, (person, content) in enumerate(entries)
    ]
    split = split_by_recording(Dataset(walks, {}))
    for fold in split.folds:
        trained = {each.sample.content_hash for each in fold.train}
        assert not trained & {each.sample.content_hash for each in fold.test}
        assert {each.person for each in fold.train} == {person for person, _ in entries}
        assert sorted(keys(fold.train) + keys(fold.test)) == keys(walks)
    assert max(Counter(key for fold in split.folds for key in keys(fold.test)).values()) == 1


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([], "no recordings"),
        ([(1, 1, 1), (1, 1, 2)], "these recordings are of Simulated 01"),
        ([(1, 1, 1), (2, 2, 1)], "at least two different recordings"),
        ([(1, 1, 1), (1, 1, 1), (2, 2, 1)], "at least two different recordings"),
    ],
)
def test_a_dataset_that_cannot_be_split_says_why(entries, reason):
    with pytest.raises(InsufficientDataError, match=reason):
        split_by_recording(dataset_of(entries))


def test_layouts_are_never_mixed():
    walks = [*simulated_dataset().walks, *simulated_dataset(layout=KINECT_V1).walks]
    with pytest.raises(StatureError, match="Kinect v1 and Kinect v2"):
        Dataset(walks, {})
