# distutils: sources = csrc/orders/box_fit/*.c
"""The box with the fewest errors."""

from libc.stdint cimport int32_t, int64_t, uint8_t

from vcgrowth._kernels.control cimport VCG_OK, VCG_UNDECIDED, StopFlag, check, vcg_status, vcg_stop
from vcgrowth._kernels.orders.orders cimport as_orders, vcg_orders

import numpy as np


cdef extern from "orders/box_fit/fit.h" nogil:
    ctypedef struct vcg_box_fit:
        vcg_orders orders
        const uint8_t *labels
        const int64_t *weights
        uint8_t *inside
        int64_t errors
        double steps

    vcg_status vcg_box_descend(vcg_box_fit *fit, size_t kicks, vcg_stop *stop)
    vcg_status vcg_box_search(vcg_box_fit *fit, vcg_stop *stop)


def improve(const int32_t[:, ::1] rows not None, const uint8_t[:, ::1] starts not None,
            const uint8_t[::1] labels not None, uint8_t[::1] inside not None, size_t kicks,
            double steps, StopFlag stop not None, weights=None):
    """Improve the box `inside` in place, and return whether it is proved the best.

    A local search with so many `kicks` does it, or, with none, branch and bound.
    """
    cdef const int64_t[::1] each = np.ones(len(labels), np.int64) if weights is None else weights
    cdef int64_t errors = np.dot(np.not_equal(labels, inside), each)
    cdef vcg_box_fit fit = vcg_box_fit(as_orders(rows, starts), &labels[0], &each[0], &inside[0],
                                       errors, steps)
    cdef vcg_status status
    with nogil:
        if kicks:
            status = vcg_box_descend(&fit, kicks, &stop.flag)
        else:
            status = vcg_box_search(&fit, &stop.flag)
    if status != VCG_UNDECIDED:
        check(status)
    return not fit.errors or (not kicks and status == VCG_OK)
