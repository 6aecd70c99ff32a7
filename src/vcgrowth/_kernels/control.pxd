cdef extern from "base/control.h" nogil:
    ctypedef enum vcg_status:
        VCG_OK
        VCG_STOPPED
        VCG_NO_MEMORY
        VCG_UNDECIDED

    ctypedef struct vcg_stop:
        pass

    void vcg_stop_set(vcg_stop *stop, bint value)
    bint vcg_stopped(vcg_stop *stop)


cdef class StopFlag:
    cdef vcg_stop flag


cdef int check(vcg_status status) except -1
