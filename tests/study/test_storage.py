"""The .tbm file, whole and under faults."""

import json
import os
import random
import shutil
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from tbmgui.basics.problems import Refusal
from tbmgui.study import storage
from tbmgui.study.study import Study
from tests.small_study import saved_form, trained

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits and permissions")


@pytest.fixture
def saved(tmp_path):
    Study(trained()).save(tmp_path / "drive.tbm")
    return tmp_path / "drive.tbm"


def rewritten(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def saving_again(path, before):
    """Change the study and save it in another process, in which `before` sets up the fault."""
    script = f"""
import os, pathlib, sys
from tbmgui.study.study import Study
path, progress = pathlib.Path(sys.argv[1]), lambda done, doing: None
study = Study.open(path)
study.edit("Seed", study.contents.with_recipe(seed=77))
study.save(path.with_name("warm-up.tbm"))
path.with_name("warm-up.tbm").unlink()
{before}
study.save(path, progress)
"""
    return subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)


def test_a_study_opens_whole(saved):
    opened = Study.open(saved)
    assert saved_form(opened.contents) == saved_form(trained())
    assert not opened.unsaved
    x = trained().run.sample.x
    np.testing.assert_array_equal(opened.contents.run.predict(x), trained().run.predict(x))


def test_a_newer_format_is_refused_and_left_untouched(saved):
    rewritten(saved, lambda members: members.update({"format.json": b'{"format": 99}'}))
    before = saved.read_bytes()
    with pytest.raises(Refusal, match="newer tbmgui"):
        Study.open(saved)
    assert saved.read_bytes() == before


def test_altered_bytes_are_refused_or_change_nothing(saved):
    whole, rng, refused = saved.read_bytes(), random.Random(0), 0
    for trial in range(150):
        altered = bytearray(whole[: rng.randrange(len(whole))] if trial % 5 == 0 else whole)
        # Half of the trials aim at the zip's directory, which no checksum covers.
        altered[rng.randrange(-3000 if trial % 2 else 0, 0 if trial % 2 else len(altered))] ^= 0xFF
        saved.write_bytes(altered)
        try:
            assert saved_form(Study.open(saved).contents) == saved_form(trained())
        except Refusal:
            refused += 1
    assert refused > 75


def test_altered_json_is_refused_or_opens(saved):
    whole, rng, refused = saved.read_bytes(), random.Random(1), 0

    def alter(members):
        node = tree = json.loads(members["study.json"])
        while True:
            key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (isinstance(node[key], dict | list) and node[key]) or rng.random() < 0.15:
                break
            node = node[key]
        node[key] = rng.choice([None, -1, 1e308, "__import__('os')", [], {}, [[1]], {"table": "x"}])
        members["study.json"] = json.dumps(tree)

    for _trial in range(120):
        saved.write_bytes(whole)
        rewritten(saved, alter)
        try:
            Study.open(saved)
        except Refusal:
            refused += 1
    assert refused > 60


def test_a_file_that_unpacks_beyond_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(storage, "MOST_CELLS", 1000)
    with pytest.raises(Refusal, match="larger than a study"):
        Study.open(saved)


def test_being_killed_while_saving_leaves_the_last_save(saved):
    killed = saving_again(saved, "progress = lambda done, doing: done > 0.5 and os._exit(9)")
    assert killed.returncode == 9
    assert saved_form(Study.open(saved).contents) == saved_form(trained())


@posix_only
@pytest.mark.parametrize(
    "fault",
    [
        # Past this limit the system refuses each write, as it does on a full disk.
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))",
        # Permissions do not bind root.
        "path.parent.chmod(0o555); os.geteuid() or os.seteuid(65534)",
    ],
)
def test_a_full_disk_or_a_read_only_folder_leaves_the_last_save(saved, fault):
    failed = saving_again(saved, fault)
    saved.parent.chmod(0o755)
    assert "Refusal: Cannot write" in failed.stderr
    assert list(saved.parent.iterdir()) == [saved]
    assert saved_form(Study.open(saved).contents) == saved_form(trained())


def test_a_removed_folder_leaves_the_study_to_be_saved_elsewhere(tmp_path):
    study, gone = Study(trained()), tmp_path / "gone"
    gone.mkdir()
    study.save(gone / "drive.tbm")
    study.edit("Seed", study.contents.with_recipe(seed=1))
    shutil.rmtree(gone)
    with pytest.raises(Refusal, match="Cannot write"):
        study.save(study.path)
    assert study.unsaved
    study.save(tmp_path / "drive.tbm")
    assert Study.open(tmp_path / "drive.tbm").contents.recipe.seed == 1


def test_another_writer_is_noticed(saved):
    ours, theirs = Study.open(saved), Study.open(saved)
    theirs.save(saved)
    assert (ours.changed_on_disk, theirs.changed_on_disk) == (True, False)


def test_tables_that_are_written_in_many_parts_open_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "_CELLS_AT_ONCE", 97)
    Study(trained()).save(tmp_path / "drive.tbm")
    assert saved_form(Study.open(tmp_path / "drive.tbm").contents) == saved_form(trained())
