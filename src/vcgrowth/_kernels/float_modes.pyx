"""Read, reset and restore the floating-point modes of the calling thread."""

cdef extern from "<fenv.h>" nogil:
    ctypedef struct fenv_t:
        pass

    const fenv_t *FE_DFL_ENV
    int fegetenv(fenv_t *modes)
    int fesetenv(const fenv_t *modes)

cdef extern from "base/float_modes.h" nogil:
    bint vcg_keeps_subnormals()
    bint vcg_rounds_to_nearest()


def keeps_subnormals():
    return vcg_keeps_subnormals()


def rounds_to_nearest():
    return vcg_rounds_to_nearest()


cdef class DefaultModes:
    """A context in which the modes are those that a C program starts with."""

    cdef fenv_t saved

    def __enter__(self):
        fegetenv(&self.saved)
        fesetenv(FE_DFL_ENV)

    def __exit__(self, *_):
        fesetenv(&self.saved)
