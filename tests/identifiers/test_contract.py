"""What every method promises."""

import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from stature.errors import InsufficientDataError, StatureError
from stature.features import Sample
from stature.identifiers import METHODS, make_identifier
from stature.identifiers.settings import changed_settings, configure, list_settings, show_value
from stature.named_arrays import from_arrays, to_arrays
from stature.skeleton import KINECT_V2
from tests.libraries import FITTABLE_METHODS
from tests.simulated import training_set, walk

PEOPLE = (3, 5, 8, 13)

every_method = pytest.mark.parametrize("method", FITTABLE_METHODS)


@cache
def fitted(method):
    return METHODS[method].fit(training_set(PEOPLE), seed=1)


@every_method
def test_a_new_walk_ranks_its_walker_first(method):
    for person in PEOPLE:
        scores = fitted(method).score(Sample.of(walk(person, take=9)))
        assert scores.best == scores.people[scores.order[0]] == person
        assert sorted(scores.people) == list(PEOPLE)
        assert ((scores.values >= 0) & (scores.values <= 1)).all()


@every_method
def test_ranking_many_gives_the_scores_of_each(method):
    model, probes = fitted(method), [Sample.of(walk(person, take=9)) for person in PEOPLE]
    ranked = model.rank(probes * 10)
    for scores, probe in zip(ranked, probes * 10, strict=True):
        np.testing.assert_allclose(scores.values, model.score(probe).values, atol=1e-4)
    assert model.rank([]) == []


@every_method
def test_a_stored_model_scores_the_same(method):
    arrays = to_arrays(fitted(method))
    assert not any(array.dtype.hasobject for array in arrays.values())
    restored = from_arrays(METHODS[method].model_type, arrays)
    probe = Sample.of(walk(3, take=9))
    assert np.array_equal(restored.score(probe).values, fitted(method).score(probe).values)


_SCORE_STORED_MODELS = """
import sys
import numpy as np
from stature.features import Sample
from stature.identifiers import METHODS
from stature.named_arrays import from_arrays
from stature.skeleton.simulation import Walker

probe = Sample.of(Walker.numbered(3).walk(9, seconds=5))
for name in sys.argv[1:]:
    print(from_arrays(METHODS[name].model_type, np.load(f"{name}.npz")).score(probe).best)
assert not {"keras", "sklearn", "tensorflow"} & set(sys.modules)
"""


def test_scoring_imports_no_library_that_trains(tmp_path):
    for method in FITTABLE_METHODS:
        np.savez(tmp_path / f"{method}.npz", **to_arrays(fitted(method)))
    command = [sys.executable, "-c", _SCORE_STORED_MODELS, *FITTABLE_METHODS]
    named = subprocess.check_output(command, cwd=tmp_path)
    assert named.split() == [b"3"] * len(FITTABLE_METHODS)


@every_method
def test_stored_features_and_the_seed_decide_the_model(method):
    identifier, data = METHODS[method], training_set(PEOPLE)
    stored = [sample.reduced_to(identifier.extractors) for sample in data.samples]
    again = identifier.fit(type(data)(stored, data.labels), seed=1)
    probe = Sample.of(walk(5, take=9))
    assert np.array_equal(again.score(probe).values, fitted(method).score(probe).values)


@every_method
def test_too_few_people_is_explained(method):
    identifier = METHODS[method]
    with pytest.raises(InsufficientDataError, match="at least"):
        identifier.check(KINECT_V2.skeleton(), identifier.fewest_people - 1)


@every_method
def test_default_settings_read_back_from_their_text(method):
    settings = list_settings(METHODS[method])
    shown = {name: show_value(each.default) for name, each in settings.items()}
    assert changed_settings(configure(METHODS[method], shown)) == {}


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("nope", {}, "no method 'nope'"),
        ("knn", {"depth": "1"}, "no setting 'depth'"),
        ("knn", {"k": "0"}, "whole number from 1 to 50"),
        ("knn", {"k": "1.5"}, "whole number"),
        ("knn", {"metric": "cosine"}, "euclidean, minkowski, or auto"),
    ],
)
def test_bad_settings_say_what_is_allowed(method, settings, message):
    with pytest.raises(StatureError, match=message):
        make_identifier(method, settings)
