import numpy as np
import pytest

from stature.gallery import Recipe, current_model, describe_model, inspect_model, train_method
from stature.identifiers import make_identifier
from stature.identifiers.closeness import closeness_between
from tests.simulated import enrol


@pytest.fixture
def train(gallery):
    for person in (1, 2, 3):
        enrol(gallery, person)
    enrol(gallery, 4, takes=[1])
    return lambda method, **values: train_method(gallery, Recipe(make_identifier(method, values)))[
        0
    ]


@pytest.mark.parametrize(
    ("method", "settings", "searched"),
    [
        ("knn", {}, {"k", "metric", "weights"}),
        ("knn", {"metric": "minkowski", "k": 1}, {"exponent", "weights"}),
        ("knn", {"exponent": 0.86, "k": 1, "weights": "equal"}, set()),
        ("svm", {"gamma": 0.01}, {"c"}),
        ("signature", {}, set()),
    ],
)
def test_training_says_what_auto_chose(gallery, train, method, settings, searched):
    status = train(method, **settings)
    assert set(status.chosen) == searched
    assert ("auto chose" in describe_model(status)) == bool(searched)
    model = current_model(gallery, method, status.skeleton)
    assert model.chosen() == status.chosen
    if searched:
        assert model.search_grid().tested == 9


def test_an_exponent_asks_for_minkowski_unless_a_metric_is_set(gallery, train):
    for settings, expected in (({}, ("minkowski", 3)), ({"metric": "euclidean"}, ("euclidean", 2))):
        model = current_model(gallery, "knn", train("knn", exponent=3, **settings).skeleton)
        assert (model.metric, model.exponent) == expected


@pytest.mark.parametrize("method", ["signature", "cwa", "svm-fcm"])
def test_a_model_says_who_is_close_and_who_needs_a_walk(gallery, train, method):
    insight = inspect_model(gallery, train(method))
    assert np.array_equal(insight.closeness, insight.closeness.T, equal_nan=True)
    assert insight.standings[3].need == "only 1 walk"
    clusters = insight.model.cluster_map()
    assert (clusters is not None) == (method == "svm-fcm")
    if clusters:
        assert (clusters.means.shape, clusters.centres.shape) == ((4, 2), (3, 2))


def test_closeness_finds_the_pair_and_survives_zeros_and_people_without_scores():
    scores = [[np.array([0.9, 0.1, 0, 0])], [np.array([0.2, 0.8, 0, 0])], [], []]
    closeness = closeness_between(scores)
    assert np.nanargmax(closeness) == 1
    assert np.isnan(closeness[2, 3])
    assert closeness_between([[np.array([0.9, 0.1])]] * 2) is None
