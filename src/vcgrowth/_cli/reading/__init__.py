"""Files as people save them. Nothing is dropped or retyped without a note or an error."""

from vcgrowth._cli.reading.classes import Classes
from vcgrowth._cli.reading.dataset import Dataset, read_dataset
from vcgrowth._cli.reading.dialect import Dialect
from vcgrowth._cli.reading.formats.choice import FORMATS
from vcgrowth._cli.reading.limits import allowing_wide

__all__ = ["FORMATS", "Classes", "Dataset", "Dialect", "allowing_wide", "read_dataset"]
