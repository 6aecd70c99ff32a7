from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef extern from "orders/orders.h" nogil:
    ctypedef struct vcg_orders:
        size_t size, dim
        const int32_t *rows
        const uint8_t *starts


cdef extern from "orders/point_sets.h" nogil:
    ctypedef struct vcg_tally:
        uint64_t low, high


cdef inline vcg_orders as_orders(const int32_t[:, ::1] rows,
                                 const uint8_t[:, ::1] starts) noexcept nogil:
    return vcg_orders(rows.shape[1], rows.shape[0], &rows[0, 0], &starts[0, 0])


cdef inline object as_int(vcg_tally tally):
    return <object>tally.high << 64 | tally.low
