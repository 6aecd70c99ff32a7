"""Store checkpoints and pickles as this tree writes them: python -m tests.stored.write FILE.zip

expected.json, beside them, holds each answer and the number of tasks that resuming took.
"""

import json
import pickle
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from tests.stored import cases


def _run(call, path, most=None):
    executor = cases.Counting(most)
    answer = call(checkpoint=path, executor=executor, workers=1)
    return {"answer": cases.contents(answer), "tasks": executor.submitted}


def _checkpoints(archive, folder):
    for name, call in cases.calls().items():
        finished, half = folder / f"{name}.json", folder / f"{name}.half.json"
        tasks = _run(call, finished)["tasks"]
        if tasks > 1:
            with suppress(cases.Interrupted):
                _run(call, half, tasks // 2)
        for path in filter(Path.exists, (finished, half)):
            archive.write(path, path.name)
            yield path.name, _run(call, path)


def _can_pickle(value):
    with suppress(AttributeError):
        return bool(pickle.dumps(value))
    return False


def _pickles(archive):
    groups = [(name, cases.objects(name), X) for name, (_, X) in cases.families().items()]
    for name, objects, X in [*groups, ("other", cases.other_objects(), None)]:
        objects = {key: value for key, value in objects.items() if _can_pickle(value)}
        archive.writestr(f"{name}.pickle", pickle.dumps(objects))
        yield f"{name}.pickle", {key: cases.contents(value, X) for key, value in objects.items()}


def main(path):
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as archive:
        with tempfile.TemporaryDirectory() as folder:
            expected = {"checkpoints": dict(_checkpoints(archive, Path(folder)))}
        expected |= {"pickles": dict(_pickles(archive)), "python": sys.version_info[:2]}
        archive.writestr("expected.json", json.dumps(expected))


if __name__ == "__main__":
    main(sys.argv[1])
