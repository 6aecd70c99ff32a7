cdef extern from "base/backend.h" nogil:
    ctypedef enum vcg_backend:
        VCG_AVX2

    bint vcg_can_run(vcg_backend backend)


cdef vcg_backend chosen_backend() except *
