"""The base class of families that are made of other families."""

from collections.abc import Sequence

from vcgrowth._families.estimator import as_family
from vcgrowth._families.protocol.abilities import Abilities, most_seen
from vcgrowth._families.protocol.built_in import BuiltIn
from vcgrowth._families.protocol.family import Family
from vcgrowth._points import Points


class Composite(BuiltIn):
    @property
    def _parts(self) -> Sequence[Family]:
        raise NotImplementedError

    @property
    def exact(self) -> bool:  # type: ignore[override]
        return all(part.exact for part in self._parts)

    @property
    def _abilities(self) -> Abilities:  # type: ignore[override]
        parts = [part._abilities for part in self._parts]
        return Abilities(
            capacity_is_exact=False,
            runs_user_code=any(part.runs_user_code for part in parts),
            abstains=any(part.abstains for part in parts),
            sees=most_seen(parts),
        )

    def capacity(self, dim: int) -> int | None:
        """An upper bound on the VC dimension."""
        return self.growth(dim).capacity

    def _check(self, points: Points) -> None:
        for part in self._parts:
            part._check(points)

    def _set_families(self, families: Sequence[Family]) -> None:
        if not families:
            raise ValueError(f"{type(self).__name__} needs at least one family, not none")
        object.__setattr__(self, "families", tuple(map(as_family, families)))
