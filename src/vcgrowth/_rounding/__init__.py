"""The warning that an exact answer rests on rounding. Each public function makes one call here."""

from vcgrowth._rounding.answers import (
    warn_about_counts,
    warn_about_families,
    warn_about_rule,
    warn_about_shattering,
)

__all__ = ["warn_about_counts", "warn_about_families", "warn_about_rule", "warn_about_shattering"]
