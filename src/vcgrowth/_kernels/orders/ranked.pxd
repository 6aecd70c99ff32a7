from libc.stdint cimport int32_t


cdef extern from "orders/ranked.h" nogil:
    ctypedef struct vcg_ranked:
        size_t size, dim
        const int32_t *rows
        const int32_t *ranks


cdef inline vcg_ranked as_ranked(const int32_t[:, ::1] rows,
                                 const int32_t[:, ::1] ranks) noexcept nogil:
    return vcg_ranked(rows.shape[1], rows.shape[0], &rows[0, 0], &ranks[0, 0])
