"""Pickles name modules and classes by their paths. These are the paths that have since moved.

This one module stands in for all the old ones, and holds every name that was stored under them.
"""

# ruff: noqa: F401
import sys

from vcgrowth._algorithms.orders.growth_bounds import box_growth, stump_growth
from vcgrowth._base.combinatorics import cover_count, subsets_up_to
from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.results import LowerBound
from vcgrowth._families.boxes import BoxRule
from vcgrowth._families.intervals import IntervalsRule
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.growth import GrowthFunction
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._families.stumps import StumpRule
from vcgrowth._families.thresholds import ThresholdRule
from vcgrowth._measures.best_fit import BestFit
from vcgrowth._measures.effective_vc_dimension import EffectiveDimension
from vcgrowth._measures.entropy.result import EntropyCurve
from vcgrowth._measures.estimate_count import CountEstimate
from vcgrowth._measures.fit_share import FitShare
from vcgrowth._measures.growth_function.result import GrowthCurve
from vcgrowth._measures.separate import Separation
from vcgrowth._measures.shatters import Shattering
from vcgrowth._measures.vc_dimension.result import VCDimension

_OLD_MODULES = """
    _combinatorics _dimension _dimension.result _effective _entropy _entropy.result _estimation
    _families.base _families.growth _families.proofs _fitting _growth _growth.result _limits _orders
    _orders.rules _orders.worst_cases _random_labels _results _separation _shattering
"""

sys.modules.update({f"vcgrowth.{name}": sys.modules[__name__] for name in _OLD_MODULES.split()})
