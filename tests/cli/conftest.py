import pytest

from vcgrowth._cli.reading import Dialect, read_dataset

_CHOICES = ("columns", "label", "positive", "missing", "categorical")


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read the file with these options."""

    def read(content, name="points", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        chosen = {key: options.pop(key) for key in _CHOICES if key in options}
        return read_dataset(str(path), Dialect(**options), **chosen)

    return read
