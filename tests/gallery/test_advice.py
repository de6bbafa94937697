from stature.gallery.enrolling.advice import advice
from tests.simulated import enrol


def test_advice_asks_for_walks_then_time_then_people_and_then_stops(gallery):
    first = enrol(gallery, 1, takes=(1,))
    assert "Add 2 walks" in advice(gallery, first.id)
    assert "1 person of 1 has fewer" in advice(gallery)
    enrol(gallery, 1, takes=(2, 3))
    assert "15 s in all" in advice(gallery, first.id)
    assert "With 1 person" in advice(gallery)
    enrol(gallery, 1, takes=(4, 5))
    for number in range(2, 6):
        enrol(gallery, number)
    assert advice(gallery, first.id) is advice(gallery) is None
