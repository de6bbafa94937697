from pathlib import Path

import pytest

from stature.errors import StatureError
from stature.evaluation import Dataset, Walk, compare, load_folder, split_kgbd_160, sweep
from stature.features import Sample
from stature.skeleton import KINECT_V1, KINECT_V2

NAMES = [f"Person{person:03}/{take}" for person in range(1, 165) for take in range(1, 7)]


def lookalike(names=NAMES, copies=(), layout=KINECT_V1):
    """A dataset with KGBD's file names. `copies` pairs a name with the one that it repeats."""
    walks = [
        Walk(Path(f"{name}.txt"), int(name[6:9]), Sample(layout.skeleton(), content))
        for name in names
        for content in [dict(copies).get(name, name)]
    ]
    return Dataset(walks, {each.person: each.key.parent.name for each in walks})


def test_the_published_walks_make_five_folds_of_160_people():
    split = split_kgbd_160(lookalike(copies=[("Person064/5", "Person064/4")]))
    assert [(len(fold.train), len(fold.test)) for fold in split.folds] == [(640, 160)] * 5
    assert not {2, 15, 158, 164} & set(split.dataset.people)
    takes = [each.key.stem for fold in split.folds for each in fold.test if each.person == 3]
    assert takes == ["1", "2", "3", "5", "6"]
    assert "not its published coordinates" in split.notes[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"names": NAMES[1:]}, "lacks 1 of the 800 walks, such as Person001/1"),
        ({"names": NAMES + NAMES[:1]}, "Person001/1 twice"),
        ({"layout": KINECT_V2}, "from Kinect v2"),
        ({"copies": [("Person005/2", "Person005/1")]}, "are the same recording"),
    ],
)
def test_another_folder_is_refused(options, cause):
    with pytest.raises(StatureError, match=cause):
        split_kgbd_160(lookalike(**options))


def test_the_real_set_is_recognised_and_knn_reaches_its_figure(real_data):
    split = split_kgbd_160(load_folder(real_data / "kgbd").dataset)
    assert "Person064/4 and Person064/5 are identical" in split.notes[0]
    [result] = compare(split, sweep(["knn"], {}))
    assert result.tested == 800
    assert result.rank1 >= 0.845
