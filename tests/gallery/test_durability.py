"""Crashes, full disks, read-only files and rival writers lose nothing that was confirmed."""

import multiprocessing
import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from stature.gallery import GalleryError, open_gallery
from stature.gallery.erasure import erase_people
from stature.gallery.models import train
from stature.gallery.people import list_people, list_profiles
from stature.gallery.preferences import Recipe
from stature.gallery.recognition import Recogniser
from stature.gallery.recordings import list_recordings, load_recording
from stature.identifiers import METHODS
from stature_db import engine
from tests.simulated import enrol, walk, walk_file

KILLS = 50


def churn(path, first, report):
    """Enrol, train and erase without end, saying what is begun and what is confirmed."""
    with open_gallery(path) as gallery:
        for number in range(first, first + 1000):
            report.send(("enrolling", number))
            enrol(gallery, number, takes=[1], name=f"P{number}", seconds=2.0)
            report.send(("enrolled", number))
            people = list_people(gallery)
            if len(people) > 1:
                report.send(("training", None))
                train(gallery, Recipe(METHODS["knn"]))
            if len(people) > 4:
                report.send(("erasing", int(people[0].name[1:])))
                erase_people(gallery, [people[0].id])
                report.send(("erased", int(people[0].name[1:])))


def drain(pipe):
    messages = []
    try:
        while True:
            messages.append(pipe.recv())
    except (EOFError, OSError):
        return messages


def test_a_kill_at_any_moment_loses_nothing_that_was_confirmed(gallery):
    gallery.close()
    rng = random.Random(0)
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if forks else "spawn")
    context.set_forkserver_preload(["pytest", "tests.simulated", "stature.gallery.recognition"])
    confirmed, erased, interrupted = set(), set(), set()
    for turn in range(KILLS):
        ours, theirs = context.Pipe(duplex=False)
        child = context.Process(target=churn, args=(gallery.path, 1000 * (turn + 1), theirs))
        child.start()
        theirs.close()
        # Aiming at each kind of work in turn reaches all three on a machine of any speed.
        aim = ("enrolling", "training", "erasing")[turn % 3]
        messages = [ours.recv()]
        while messages[-1][0] != aim:
            messages.append(ours.recv())
        time.sleep(rng.uniform(0, 0.02))
        child.kill()
        child.join()
        messages += drain(ours)
        interrupted.add(messages[-1][0])
        confirmed |= {number for event, number in messages if event == "enrolled"}
        confirmed -= {number for event, number in messages if event == "erasing"}
        erased |= {number for event, number in messages if event == "erased"}

        with open_gallery(gallery.path) as opened:
            held = {int(each.person.name[1:]): each for each in list_profiles(opened)}
            assert confirmed <= held.keys()
            assert not erased & held.keys()
            for number, profile in held.items():
                [stored] = list_recordings(opened, profile.person.id)
                expected = walk(number, seconds=2.0).content_hash
                assert load_recording(opened, stored.id).content_hash == expected
        with closing(sqlite3.connect(gallery.path)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
    assert interrupted >= {"enrolling", "training", "erasing"}


def with_pragma(monkeypatch, pragma):
    """Root ignores file modes and tests cannot fill a disk, so SQLite is told to act the part."""
    connect = engine.connect

    def limited(path):
        connection = connect(path)
        connection.execute(f"PRAGMA {pragma}")
        return connection

    monkeypatch.setattr(engine, "connect", limited)


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("max_page_count = 1", "disk is full"), ("query_only = ON", "read-only")],
)
def test_a_gallery_that_cannot_be_written_says_why_and_keeps_everything(
    gallery, people, monkeypatch, pragma, message
):
    gallery.close()
    with monkeypatch.context() as patch:
        with_pragma(patch, pragma)
        with open_gallery(gallery.path) as stuck:
            with pytest.raises(GalleryError, match=message):
                enrol(stuck, 6)
            assert list_people(stuck) == list(people.values())
    assert enrol(gallery, 6).name == "Simulated 06"
    assert len(list_recordings(gallery)) == 18


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a process's files")
def test_a_write_that_the_system_cuts_short_keeps_everything(gallery, people, tmp_path):
    import resource

    Recogniser(gallery).identify(walk(1))  # so that enrolling starts without a refit
    gallery.close()
    paths = [walk_file(tmp_path, 6, take, seconds=8.0) for take in range(1, 7)]
    command = [sys.executable, "-m", "stature", "--db", gallery.path, "enroll", *paths]
    ran = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
    )
    confirmed = ran.stdout.count("enrolled as")
    assert (ran.returncode, "is full" in ran.stderr, "Traceback" in ran.stderr) == (1, True, False)
    assert 0 < confirmed < 6
    assert len(list_recordings(gallery)) == 15 + confirmed


def test_two_programs_can_write_at_once(gallery, people, tmp_path):
    paths = [walk_file(tmp_path, number, take) for number in range(10, 20) for take in (1, 2)]
    command = [sys.executable, "-m", "stature", "--db", gallery.path, "enroll", *paths]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as other:
        ours = 0
        while other.poll() is None:
            ours += 1
            enrol(gallery, 100 + ours % 3, takes=[ours], seconds=2.0)
    assert other.returncode == 0
    assert len(list_recordings(gallery)) == 15 + 20 + ours
