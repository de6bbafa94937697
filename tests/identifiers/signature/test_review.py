from dataclasses import replace

import numpy as np
from stature.identifiers.signature.review import (
    advise_on_gallery,
    advise_on_person,
    find_look_alikes,
    find_misfits,
)

from stature.features import Sample
from stature.identifiers.signature import Signature
from tests.simulated import training_set, walk

PEOPLE = range(1, 7)


def fit(people=PEOPLE, **options):
    return Signature().fit(training_set(people, **options))


def test_ordinary_walks_and_new_people_raise_no_doubt():
    model = fit()
    assert not any(model.doubt(Sample.of(walk(each, 9)), each) for each in range(1, 13))


def test_a_walk_under_the_wrong_name_points_to_its_walker():
    model = fit()
    assert [model.doubt(Sample.of(walk(2, 9)), name).other for name in (3, 99)] == [2, 2]


def test_most_strangers_under_a_known_name_disagree_with_its_walks():
    model = fit()
    doubts = [model.doubt(Sample.of(walk(each)), 1) for each in range(101, 121)]
    assert sum(doubt is not None and doubt.other is None for doubt in doubts) >= 15


def test_a_misfiled_walk_is_found_first():
    data = training_set(PEOPLE, takes=(1, 2, 3, 4))
    assert find_misfits(data) == []
    data.labels[5] = 4
    worst = find_misfits(data)[0]
    assert (worst.sample, worst.doubt.other, worst.nearest) == (5, 2, 2)


def test_single_walks_have_nothing_to_disagree_with():
    assert find_misfits(training_set(PEOPLE, takes=(1,))) == []


def test_one_walker_under_two_names_is_found():
    data = training_set(PEOPLE, takes=(1, 2, 3, 4))
    assert find_look_alikes(Signature().fit(data)) == []
    split = replace(data, labels=np.concatenate([[50, 50], data.labels[2:]]))
    [pair] = find_look_alikes(Signature().fit(split))
    assert (pair.first, pair.second) == (1, 50)


def test_advice_asks_for_walks_then_time_then_people_and_then_stops():
    assert "Add 2 walks" in advise_on_person(fit(takes=(1,)), 1)
    assert "6 people of 6 have fewer" in advise_on_gallery(fit(takes=(1,)))
    assert "15 s in all" in advise_on_person(fit(), 1)
    assert "With 2 people" in advise_on_gallery(fit([1, 2]))
    ample = fit(takes=(1, 2, 3, 4, 5))
    assert advise_on_person(ample, 1) is advise_on_gallery(ample) is None
