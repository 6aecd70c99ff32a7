"""Random streams that depend on the seed and the task, never on who runs it."""

import numpy as np

from vcgrowth._base.types import Seed
from vcgrowth._work.options import Work


def root_seed(rng: Seed) -> int:
    """Draw the one integer from which all of a call's randomness follows."""
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"rng must be None, a whole number from 0 or a NumPy Generator, not {rng!r}"
        ) from error
    return int(generator.integers(2**63))


def resumable_seed(rng: Seed, work: Work) -> int:
    """Like `root_seed`, but a checkpoint keeps the seed, and refuses another one."""
    seed = root_seed(rng)
    if work.journal is None:
        return seed
    stored = work.journal.remember("seed", seed)
    if rng is not None and stored != seed:
        raise work.journal.refusal("belongs to another job: it differs in the seed")
    return stored


def generator_for(seed: int, *task: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=task))
