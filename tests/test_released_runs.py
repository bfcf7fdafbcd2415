import json
from pathlib import Path

from seeded_runs import digests


def test_every_seeded_run_is_as_the_first_release_made_it():
    released = json.loads((Path(__file__).parent / "data/seeded-runs-v1.json").read_text(encoding="utf-8"))
    assert digests() == released
