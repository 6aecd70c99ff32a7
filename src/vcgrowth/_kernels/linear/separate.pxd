from libc.stdint cimport int64_t

from vcgrowth._kernels.control cimport vcg_status, vcg_stop


cdef vcg_status nearest(const double *rows, size_t count, size_t width, double *point,
                        int64_t *support, size_t *support_size, vcg_stop *stop) noexcept nogil
