# distutils: sources = csrc/orders/tree_sets/*.c
"""The labellings of decision trees as sets of bits, without their complements.

A function that takes `most_bytes` returns None if it would need more.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from vcgrowth._kernels.control cimport VCG_OK, VCG_UNDECIDED, StopFlag, check, vcg_status, vcg_stop
from vcgrowth._kernels.orders.ranked cimport as_ranked, vcg_ranked

import numpy as np


cdef extern from "orders/tree_sets/pieces.h" nogil:
    ctypedef struct vcg_set_list:
        uint64_t *sets
        size_t count, room

    ctypedef struct vcg_pieces:
        size_t count, words
        uint64_t *ends
        uint64_t *sets
        uint32_t *hashes
        uint32_t *index

    vcg_status vcg_count_tree_labellings(vcg_ranked points, size_t depth, size_t most_bytes,
                                         uint64_t *half, vcg_stop *stop)
    vcg_status vcg_pieces_build(vcg_ranked points, size_t depth, size_t most_bytes,
                                vcg_pieces *pieces, vcg_stop *stop)
    void vcg_pieces_free(vcg_pieces *pieces)
    vcg_status vcg_pieces_join(const vcg_pieces *pieces, unsigned bits, uint64_t first,
                               uint64_t last, uint64_t *count, vcg_set_list *found, vcg_stop *stop)


cdef object copied(const void *source, shape, dtype):
    result = np.empty(shape, dtype=dtype)
    cdef unsigned char[::1] target = result.reshape(-1).view(np.uint8)
    if target.shape[0]:
        with nogil:
            memcpy(&target[0], source, target.shape[0])
    return result


def count_each(const int32_t[:, :, ::1] rows not None, const int32_t[:, :, ::1] ranks not None,
               size_t depth, size_t most_bytes, StopFlag stop not None):
    """For each point set, how many sets there are. All are held in memory."""
    result = np.zeros(rows.shape[0], dtype=np.uint64)
    cdef uint64_t[::1] counts = result
    cdef vcg_status status = VCG_OK
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            status = vcg_count_tree_labellings(as_ranked(rows[i], ranks[i]), depth, most_bytes,
                                               &counts[i], &stop.flag)
            if status != VCG_OK:
                break
    if status == VCG_UNDECIDED:
        return None
    check(status)
    return result.tolist()


def build_pieces(points, size_t depth, size_t most_bytes, StopFlag stop not None):
    """The arrays ends, sets, hashes and index of pieces.h, for points that have a cut."""
    cdef vcg_ranked ranked = as_ranked(points[0], points[1])
    cdef vcg_pieces p
    cdef vcg_status status
    with nogil:
        status = vcg_pieces_build(ranked, depth, most_bytes, &p, &stop.flag)
    try:
        if status == VCG_UNDECIDED:
            return None
        check(status)
        total = p.ends[2 * p.count - 1] if p.count else 0
        return (
            copied(p.ends, 2 * p.count, np.uint64),
            copied(p.sets, (total, p.words), np.uint64),
            copied(p.hashes, total, np.uint32),
            copied(p.index, total, np.uint32),
        )
    finally:
        vcg_pieces_free(&p)


def join(pieces, unsigned bits, bint listing, task, StopFlag stop not None):
    """The number of sets in the buckets range(*task), or if `listing`, the sets."""
    cdef const uint64_t[::1] ends = pieces[0]
    cdef const uint64_t[:, ::1] sets = pieces[1]
    cdef const uint32_t[::1] hashes = pieces[2], index = pieces[3]
    cdef vcg_pieces p = vcg_pieces(ends.shape[0] // 2, sets.shape[1], <uint64_t *>&ends[0],
                                   <uint64_t *>&sets[0, 0], <uint32_t *>&hashes[0],
                                   <uint32_t *>&index[0])
    cdef vcg_set_list found = vcg_set_list(NULL, 0, 0)
    cdef uint64_t first = task[0], last = task[1], count
    cdef vcg_status status
    with nogil:
        status = vcg_pieces_join(&p, bits, first, last, &count, &found if listing else NULL,
                                 &stop.flag)
    try:
        check(status)
        return copied(found.sets, (count, p.words), np.uint64) if listing else count
    finally:
        free(found.sets)
