from dataclasses import replace

import numpy as np
import pytest

from stature.features import Sample
from stature.identifiers import VERIFIER, audit
from stature.identifiers.audit import doubt_about, find_look_alikes, find_misfits
from tests.simulated import training_set, walk

PEOPLE = range(1, 7)


def fit():
    return VERIFIER.fit(training_set(PEOPLE))


def misfits(data):
    return find_misfits(data, VERIFIER, VERIFIER.fit(data))


def test_ordinary_walks_and_new_people_raise_no_doubt():
    model = fit()
    assert not any(doubt_about(Sample.of(walk(each, 9)), each, model) for each in range(1, 13))


def test_a_walk_under_the_wrong_name_points_to_its_walker():
    model = fit()
    assert [doubt_about(Sample.of(walk(2, 9)), name, model).other for name in (3, 99)] == [2, 2]


def test_most_strangers_under_a_known_name_disagree_with_its_walks():
    model = fit()
    doubts = [doubt_about(Sample.of(walk(each)), 1, model) for each in range(101, 121)]
    assert sum(doubt is not None and doubt.other is None for doubt in doubts) >= 15


@pytest.mark.parametrize("fewest_to_screen", [1, 400])
def test_a_misfiled_walk_is_found_first(fewest_to_screen, monkeypatch):
    monkeypatch.setattr(audit, "_FEWEST_TO_SCREEN", fewest_to_screen)
    data = training_set(range(1, 21), takes=(1, 2, 3, 4))
    assert misfits(data) == []
    data.labels[5] = 4
    worst = misfits(data)[0]
    assert (worst.sample, worst.doubt.other, worst.nearest) == (5, 2, 2)


def test_a_glance_clears_most_walks_but_not_those_that_the_model_learned_wrongly():
    data = training_set(range(1, 21), takes=(1, 2, 3, 4))
    data.labels[[5, 30]] = 4, 12
    plain = VERIFIER.fit(data).fit_plainly(data)
    assert not plain[[5, 30]].any()
    assert plain.mean() > 0.75


@pytest.mark.parametrize("erased", [1, 6])
def test_a_glance_clears_nobody_who_was_erased_meanwhile(erased):
    data, model = training_set(PEOPLE), fit().updated(None, [erased])
    plain = model.fit_plainly(data)
    assert plain.any()
    assert not plain[data.labels == erased].any()


def test_single_walks_have_nothing_to_disagree_with():
    assert misfits(training_set(PEOPLE, takes=(1,))) == []


def test_one_walker_under_two_names_is_found():
    data = training_set(PEOPLE, takes=(1, 2, 3, 4))
    assert find_look_alikes(VERIFIER.fit(data)) == []
    split = replace(data, labels=np.concatenate([[50, 50], data.labels[2:]]))
    [pair] = find_look_alikes(VERIFIER.fit(split))
    assert (pair.first, pair.second) == (1, 50)
