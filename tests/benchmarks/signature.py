"""The figures of docs/signature.md, each beside its target.

    STATURE_DATA=DIR python -m tests.benchmarks.signature [PART]...

The parts are listed in `PARTS`. Without any, all of them run, which takes about fifteen minutes.
Every decision is made by `rank_then_decide`, as in the window and on the command line.
"""

import sys
import time
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise, product
from unittest.mock import patch

import numpy as np

from stature.evaluation import split_by_recording, training_set
from stature.evaluation.open_set import attempt
from stature.evaluation.open_set_results import OpenSetRates
from stature.features import Sample
from stature.features.signature import SIGNATURE
from stature.gallery.records.identification import NEAR_MISS_CHANCE
from stature.identifiers import VERIFIER, Strictness, TrainingSet, make_verifier, rank_then_decide
from stature.identifiers.audit import doubt_about, find_look_alikes, find_misfits
from stature.identifiers.signature import comparison
from stature.skeleton import OPENNI
from stature.skeleton.simulation import Walker
from tests.benchmarks.protocols import (
    Round,
    ShippedRound,
    across,
    altered,
    changed,
    clips,
    dataset,
    is_unseen,
    kgbd_160,
    people_of,
    same_visit,
    turns,
    unseen_kgbd,
    walks,
    whole,
    with_guests,
)
from tests.variations import scaled, tilted


def against(figure, must, aim=None):
    if must is None:
        return ""
    verdict = (
        "aim met" if aim and figure >= aim / 100 else "met" if figure >= must / 100 else "MISSED"
    )
    return f"must {must}{f', aim {aim}' if aim else ''}: {verdict}"


def rank(title, rounds, must=None, aim=None, *, probes=whole, verifier=VERIFIER):
    """Print rank-1, and that of the person who fares worst."""
    hits = defaultdict(list)
    for each in rounds:
        model = each.fit(verifier)
        for walk in each.tried:
            if walk.person in model.people:
                hits[walk.person] += [
                    model.score(probe).best == walk.person for probe in probes(walk)
                ]
    every = np.concatenate(list(hits.values()))
    worst = min(np.mean(own) for own in hits.values() if own)
    print(
        f"{title:46}{every.mean():8.2%} of {len(every):6}  worst person {worst:4.0%}  "
        f"{against(every.mean(), must, aim)}",
        flush=True,
    )


def tally(rounds, probes=whole, strictness=Strictness.STANDARD):
    """The attempts of all rounds, and the walk behind each."""
    tried = [
        (walk, attempt(probe, walk.person, model, model, strictness))
        for each in rounds
        for model in [each.fit()]
        for walk in each.tried
        for probe in probes(walk)
    ]
    return OpenSetRates([each for _, each in tried]), [walk for walk, _ in tried]


def show(title, counted, must=None, aim=None, strictness=Strictness.STANDARD):
    over = counted.strangers_accepted > 2 / strictness.one_in
    print(
        f"{title:46}right {counted.right_names:6.1%} of {len(counted.members):5}  "
        f"wrong {counted.wrong_names:5.2%}  strangers {counted.strangers_accepted:6.2%} "
        f"of {len(counted.strangers):6}{' OVER' if over else ''}  "
        f"{against(counted.right_names, must, aim)}",
        flush=True,
    )


def name(
    title, rounds, must=None, aim=None, *, probes=whole, strictness=Strictness.STANDARD, by=None
):
    """Print the rates, and with `by`, those of each group that it puts a walk in."""
    counted, behind = tally(rounds, probes, strictness)
    show(title, counted, must, aim, strictness)
    for group in sorted(set(map(by, behind))) if by else ():
        pairs = zip(behind, counted.attempts, strict=True)
        show(f"  {group}", OpenSetRates([each for walk, each in pairs if by(walk) == group]))


def kgbd_folds():
    """All 160 people enrolled, and the probes of those whom the prior has not seen."""
    return [Round(fold.train, [*filter(is_unseen, fold.test)]) for fold in kgbd_160().folds]


def folds_of(name):
    return [Round(fold.train, fold.test) for fold in split_by_recording(dataset(name)).folds]


def enrol_only(walks, chosen):
    return Round([w for w in walks if chosen(w)], [w for w in walks if not chosen(w)])


def gist_gaits(galleries=40):
    return across(walks("gist"), walks("gist-gaits"), 5, galleries)


def calgary_gaits(galleries=400):
    usual, others = (
        walks("calgary", lambda run: run < "3"),
        walks("calgary", lambda run: run >= "3"),
    )
    return across(usual, others, 13, galleries)


def kindergator_motions(galleries=20):
    usual = walks("kindergator", lambda motion: "walk-in-place" in motion)
    return across(
        usual, walks("kindergator", lambda motion: "in-place" not in motion), 10, galleries
    )


def nucla_views():
    return [
        enrol_only(walks("nucla", lambda s: "walkaround" in s), lambda w: "view1" in w.key.stem)
    ]


def nucla_carrying():
    return [
        Round(*(walks("nucla", lambda s, act=act: act in s) for act in ("walkaround", "carry")))
    ]


def utkinect_actions():
    return [enrol_only(walks("utkinect"), lambda walk: walk.key.stem.startswith("walk"))]


def ranking():
    rank("kgbd-160, probes of 001-082, whole", kgbd_folds(), 99, 99.7)
    rank("  tilted by 10 degrees", kgbd_folds(), 96.5, probes=changed(lambda r: tilted(r, 10)))
    rank("  every 3 s clip", kgbd_folds(), 94, 97, probes=clips(3))
    rank("  every 1 s clip", kgbd_folds(), 90, 94, probes=clips(1))
    rank("  six frames of every second", kgbd_folds(), 81, 90, probes=clips(0.2, every=5))
    turn = turns(kgbd_160().dataset.walks)
    third = enrol_only(kgbd_160().dataset.walks, lambda walk: turn[walk] == 2)
    rank(
        "  only the third walk enrolled",
        [replace(third, tried=[*filter(is_unseen, third.tried)])],
        94.3,
    )
    rank("gist", folds_of("gist"), 98)
    sensors = [
        enrol_only(walks("gist"), lambda walk, end=f"sensor{sensor}": walk.key.stem.endswith(end))
        for sensor in range(1, 7)
    ]
    rank("gist, one sensor enrolled, five tested", sensors, 97)
    rank("calgary", folds_of("calgary"), 93.6)
    rank("nucla, other views", nucla_views(), 65, 85)
    rank("nucla, carrying", nucla_carrying(), 50, 75)


def changes():
    """The person or the room is not as at enrolment."""

    def gait(walk):
        return "normal" if walk.key.stem.startswith("walk") else walk.key.stem.split("_")[0]

    def runs(walk):
        return ("runs 1-2", "runs 3-4", "runs 5-6")[(int(walk.key.stem) - 1) // 2]

    def age(walk):
        return walk.key.parent.name.rstrip("0123456789")

    name("gist, then gist-gaits; 5 enrolled", gist_gaits(), 30, 70, by=gait)
    name("calgary 1-2, then 3-6; 13 enrolled", calgary_gaits(), 55, 85, by=runs)
    name("kindergator, other motions; 10 enrolled", kindergator_motions(), 20, 60, by=age)
    for size in (1, 3):
        usual = walks("kindergator", lambda motion: "walk-in-place" in motion)
        others = walks("kindergator", lambda motion: "in-place" not in motion)[::4]
        name(f"kindergator, other motions; {size} enrolled", across(usual, others, size, 40))
    for title, rounds in {"nucla, other views": nucla_views, "utkinect": utkinect_actions}.items():
        [everyone] = rounds()
        for size in (1, 5):
            name(f"{title}; {size} enrolled", across(everyone.enrolled, everyone.tried, size, 30))


def rooms():
    """A few people from one room in another room's gallery, and the strangers from their room."""
    usual = walks("kindergator", lambda motion: "in-place" in motion)
    for hosts, guests, *both in (
        ("calgary", "gist", walks("calgary"), walks("gist")),
        ("gist", "calgary", walks("gist"), walks("calgary")),
        ("KGBD", "kindergator", unseen_kgbd()[:100], usual),
        ("kindergator", "KGBD", usual, unseen_kgbd()),
    ):
        for count in (1, 2, 3):
            rounds = list(
                with_guests(*both, count, min(len(people_of(both[1])), 20) * min(count, 2))
            )
            tallies = [tally([each])[0] for each in rounds]
            show(
                f"{hosts} with {count} from {guests}",
                OpenSetRates([a for t in tallies for a in t.attempts]),
            )
            print(f"  worst gallery: strangers {max(t.strangers_accepted for t in tallies):.1%}")


def shipped():
    """The same with the prior that users get, which has seen GIST but not Calgary."""
    for count in (1, 2, 3):
        rounds = with_guests(walks("calgary"), walks("gist"), count, 10 * min(count, 2))
        name(f"calgary with {count} from gist", [ShippedRound(**vars(each)) for each in rounds])


def kgbd():
    """KGBD 001-082, each walk as at enrolment."""
    unseen = unseen_kgbd()
    name("20 enrolled", same_visit(unseen, 20, 30), 93, 97)
    name("20, 3 s clips", same_visit(unseen, 20, 15), 77, 90, probes=clips(3))
    name("40 with one walk", same_visit(unseen, 40, 30, one_walk=True), 85, 93)
    for size, galleries, must in ((1, 100, 95), (2, 100, 87.5), (5, 60, 89), (40, 30, 88.9)):
        name(f"{size} enrolled", same_visit(unseen, size, galleries), must)
    name("1 with one walk", same_visit(unseen, 1, 100, one_walk=True), 87)
    name("5 with one walk", same_visit(unseen, 5, 60, one_walk=True), 77.3)

    everyone = [walk for walk in walks("kgbd") if is_unseen(walk)]
    groups = []
    for group in np.reshape(people_of(everyone)[1:81], (10, 8)):
        enrolled = [w for w in everyone if w.person in group and w.key.stem == "2"]
        tried = [w for w in everyone if w.key.stem in ("3", "4", "5")]
        groups.append(tally([Round(enrolled, tried)])[0])
    show("ten groups of eight, walk 2", OpenSetRates([each for t in groups for each in t.attempts]))
    show("  the worst for names", min(groups, key=lambda each: each.right_names), 60, 85)
    show("  the worst for strangers", max(groups, key=lambda each: each.strangers_accepted))


def conditions():
    """Other strictness levels, bodies, joints and frame rates, on KGBD 001-082."""
    unseen = unseen_kgbd()
    for level, must in ((Strictness.LENIENT, 90.7), (Strictness.STRICT, 82.2)):
        name(f"20 enrolled, {level}", same_visit(unseen, 20, 30), must, strictness=level)
    name("20 enrolled, 1 s clips", same_visit(unseen, 20, 5), 43.2, probes=clips(1))
    small = altered(unseen, lambda recording: scaled(recording, 0.7))
    name("5 enrolled, everyone at 70% size", same_visit(small, 5, 30), 88.7)
    bare = altered(unseen, lambda recording: recording.with_joints(OPENNI.joints))
    name("5 enrolled, 15 joints", same_visit(bare, 5, 30), 82.7)
    slow = changed(lambda recording: recording.take(slice(None, None, 15)))
    name("5 enrolled, probes at 2 Hz", same_visit(unseen, 5, 30), 73.3, probes=slow)


def development():
    """The other sets, each recording as at enrolment."""
    gist, calgary = walks("gist"), walks("calgary")
    name("gist, 1 enrolled", same_visit(gist, 1, 60), 85.2)
    name("gist, 5 enrolled", same_visit(gist, 5, 60), 94)
    name("gist, 5 with one walk", same_visit(gist, 5, 180, one_walk=True), 60.9)
    for size, must in ((1, 84.8), (5, 89.1), (15, 89.2)):
        name(f"calgary, {size} enrolled", same_visit(calgary, size, 120), must)
    name("calgary, 5 with one walk", same_visit(calgary, 5, 120, one_walk=True), 54.2)
    name("cad60, 2 enrolled", same_visit(walks("cad60"), 2, 24), 2.2)


def chances():
    """How often the first candidate is right, by the chance shown; strangers weigh half."""
    unseen, edges = unseen_kgbd(), np.array([0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 1.01])
    print(f"{'shown':34}", *(f"{low:4.0%}-{min(high, 1):<5.0%}" for low, high in pairwise(edges)))
    pooled = []
    for title, rounds, probes in (
        ("KGBD 001-082, 20, 3 s clips", same_visit(unseen, 20, 10), clips(3)),
        ("KGBD 001-082, 10 with one walk", same_visit(unseen, 10, 40, one_walk=True), whole),
        ("gist, then gist-gaits", gist_gaits(), whole),
        ("calgary 1-2, then 3-6", calgary_gaits(100), whole),
        ("calgary, 5 with one walk", same_visit(walks("calgary"), 5, 120, one_walk=True), whole),
        ("kindergator, other motions", kindergator_motions(), whole),
    ):
        shown, right, member, named = np.transpose(
            [
                (
                    ruling.chances.max(),
                    ruling.subject == walk.person,
                    walk.person in model.people,
                    ruling.verdict.decision == "match",
                )
                for each in rounds
                for model in [each.fit()]
                for walk in each.tried
                for probe in probes(walk)
                for ruling in [rank_then_decide(probe, model, model)]
            ]
        )
        pooled.append([shown, right, np.where(member, 1 / member.sum(), 1 / (1 - member).sum())])
        asked = (shown >= NEAR_MISS_CHANCE) & (named == 0)
        missed = (member == 1) & (named == 0)
        print(
            f"{title:34}",
            *reliability(*pooled[-1], edges),
            f" asked rightly of {(asked * right)[missed].mean():.0%} of the unnamed, "
            f"wrongly of {(asked * (1 - right))[missed].mean():.0%}, "
            f"and of {asked[member == 0].mean():.0%} of strangers",
        )
    shown, right, weights = np.hstack(pooled)
    print(f"{'all: right':34}", *reliability(shown, right, weights, edges))
    print(f"{'all: mean shown':34}", *reliability(shown, shown, weights, edges))


def reliability(shown, right, weights, edges):
    bins = ((low <= shown) & (shown < high) for low, high in pairwise(edges))
    return [
        f"{np.average(right[b], weights=weights[b]):9.1%} " if b.any() else " " * 10 for b in bins
    ]


def encoder():
    """Rank-1 with and without the encoder, on people and labs that it never saw."""
    for title, rounds, probes in (
        ("kgbd-160, 3 s", kgbd_folds, clips(3)),
        ("kgbd-160, six frames", kgbd_folds, clips(0.2, every=5)),
        ("kindergator", lambda: kindergator_motions(6), whole),
        ("nucla, other views", nucla_views, whole),
        ("nucla, carrying", nucla_carrying, whole),
        ("utkinect, other actions", utkinect_actions, whole),
    ):
        for used in (False, True):
            verifier = make_verifier({"encoder": used})
            rank(f"{title}, encoder={used}", rounds(), probes=probes, verifier=verifier)


def learning():
    """What a yes to "Is it X?" teaches: one walk of each altered gait joins the gallery."""
    rounds = []
    for each in gist_gaits():
        members = people_of(each.enrolled)
        added = [w for w in walks("gist-gaits", lambda s: "walk01" in s) if w.person in members]
        rounds.append(Round(each.enrolled + added, [w for w in each.tried if w not in added]))
    name("gist-gaits, after one yes for each gait", rounds)


def doubts():
    """Enrolment's warnings, with 20 of KGBD 001-082 enrolled with two walks each."""
    unseen, rng = unseen_kgbd(), np.random.default_rng(0)
    turn, raised = turns(unseen), defaultdict(list)
    for _ in range(10):
        members = rng.choice(people_of(unseen), 20, replace=False)
        each = enrol_only(unseen, lambda w, ids=members: w.person in ids and turn[w] < 2)
        model = each.fit()
        for walk in each.tried:
            who = "an enrolled person" if walk.person in members else "a new person"
            names = {"own": walk.person, "another's": rng.choice(members[members != walk.person])}
            for which, person in names.items():
                doubt = doubt_about(walk.sample, person, model)
                raised[f"{who}, under {which} name"].append(bool(doubt))
    for case, warnings in sorted(raised.items()):
        print(f"{case:46}{np.mean(warnings):6.1%} of {len(warnings)} raise a doubt")

    everyone = dataset("kgbd")
    data = training_set(everyone.walks)
    model = VERIFIER.fit(data)
    misfits = find_misfits(data, VERIFIER, model)
    print(f"{len(misfits)} of KGBD's {len(everyone.walks)} walks raise a doubt")
    for misfit in misfits[:10]:
        path, nearest = everyone.walks[misfit.sample].key, everyone.labels[misfit.nearest]
        print(f"  {path.parent.name}/{path.name}: {misfit.doubt.reason}; nearest is {nearest}")
    for pair in find_look_alikes(model):
        print(f"  alike: {everyone.labels[pair.first]} and {everyone.labels[pair.second]}")


def updating():
    """Eleven people join 110, by an update or by a refit. Only KGBD 001-082 are tried."""
    unseen, rng, attempts = unseen_kgbd(), np.random.default_rng(0), defaultdict(list)
    turn, seen = turns(unseen), [walk for walk in walks("kgbd") if not is_unseen(walk)]
    for _ in range(8):
        early = rng.choice(people_of(unseen), 28, replace=False)
        late = rng.choice(np.setdiff1d(people_of(unseen), early), 11, replace=False)
        first = seen + [walk for walk in unseen if walk.person in early and turn[walk] < 3]
        later = [walk for walk in unseen if walk.person in late and turn[walk] < 3]
        tried = [walk for walk in unseen if turn[walk] >= 3 and walk.person not in early]
        models = {
            "refitted": Round(first + later, tried).fit(),
            "updated": Round(first, tried).fit().updated(training_set(later), ()),
        }
        for (how, model), walk in product(models.items(), tried):
            for probe in clips(3, every=2)(walk):
                attempts[how].append(attempt(probe, walk.person, model, model, Strictness.STANDARD))
    for how, made in attempts.items():
        show(f"the newcomers' 3 s clips, {how}", OpenSetRates(made))


def shortlist():
    """No real set is large enough to need one, so here it is cut to a tenth of the gallery."""
    for size in (160, 16):
        with patch.object(comparison, "SHORTLIST", size):
            rank(f"kgbd-160, 3 s, {size} on the shortlist", kgbd_folds(), probes=clips(3))
    for size in (40, 4):
        with patch.object(comparison, "SHORTLIST", size):
            rounds = same_visit(unseen_kgbd(), 40, 10)
            name(f"40 enrolled, 3 s, {size} on the shortlist", rounds, probes=clips(3, every=2))


def milliseconds(work, repeats):
    """The median processor time, which other programs disturb less than the clock."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return f"{1000 * np.median(times):8.2f} ms"


def speed():
    data, recording = training_set(walks("kgbd")), walks("kgbd")[0].sample.recording
    stored = sum(array.nbytes for array in data.samples[0][SIGNATURE].values())

    def decide(recording, model):
        probe = Sample.of(recording)
        return lambda: rank_then_decide(replace(probe, features={}), model, model)

    model = VERIFIER.fit(data)
    print("a walk's signature    ", milliseconds(lambda: SIGNATURE.compute(recording), 200), stored)
    print("a decision on 3 s     ", milliseconds(decide(recording.clip(0, 3), model), 200))
    print("a decision on 19 s    ", milliseconds(decide(recording, model), 200))
    print("refit, 164 people     ", milliseconds(lambda: VERIFIER.fit(data), 5))
    people = np.repeat(np.arange(2000), 5)
    crowd = [
        Sample.of(Walker.numbered(person).walk(take, seconds=6)).reduced_to([SIGNATURE])
        for take, person in enumerate(people.tolist())
    ]
    large = TrainingSet(crowd, people)
    print("refit, 2,000 simulated", milliseconds(lambda: VERIFIER.fit(large), 3))
    probe = Walker.numbered(1).walk(9, seconds=10)
    print("a decision among them ", milliseconds(decide(probe, VERIFIER.fit(large)), 200))


PARTS = {
    part.__name__: part
    for part in (
        *(changes, rooms, shipped, kgbd, conditions, development),
        *(ranking, encoder, chances, learning, doubts, updating, shortlist, speed),
    )
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part}")
        PARTS[part]()
