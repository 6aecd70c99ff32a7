# distutils: sources = csrc/margin/*.c
"""Hyperplanes with a margin. csrc/margin/margin.h describes the arguments."""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

from vcgrowth._kernels.backend cimport chosen_backend, vcg_backend
from vcgrowth._kernels.control cimport StopFlag, check, vcg_status, vcg_stop

import numpy as np


cdef extern from "margin/margin.h" nogil:
    ctypedef struct problem "vcg_margin_problem":
        const double *points
        size_t size, dim, width
        bint bias
        double accept_above, refute_below
        int (*decide)(const problem *, const double *) noexcept nogil
        int (*visit)(const problem *, const double *) noexcept nogil
        void *context

    ctypedef struct vcg_widest:
        double *weights
        int64_t *rows
        double *multipliers
        size_t size

    ctypedef struct vcg_margin_kernels:
        vcg_status (*widest)(const problem *, const int8_t *, vcg_widest *, vcg_stop *) nogil
        vcg_status (*decide)(const problem *, const int8_t *, size_t, uint8_t *, vcg_stop *) nogil
        vcg_status (*count)(const problem *, const int8_t *, uint64_t *, vcg_stop *) nogil
        vcg_status (*cheapest)(const problem *, const int64_t *, int64_t, vcg_stop *) nogil
        vcg_status (*sample)(const problem *, const int8_t *, uint64_t, size_t, double *, double *,
                             vcg_stop *) nogil

    const vcg_margin_kernels *vcg_margin_for(vcg_backend backend)


cdef class Solver:
    """The kernels on one set of points, for one thread.

    `decide(signs)` gives the exact verdict where floating point proves none.
    """

    cdef problem c
    cdef const vcg_margin_kernels *kernels
    cdef StopFlag stop
    cdef object points, decide, emit, error
    cdef uint8_t[:, ::1] labellings
    cdef Py_ssize_t filled

    def __cinit__(self, points, bint bias, double accept_above, double refute_below, decide,
                  StopFlag stop not None):
        size, dim = points.shape
        if not size or refute_below > 1:
            raise ValueError("there must be a point, and no margin above 1 can be refuted")
        self.points = np.zeros((size, max(dim + -dim % 4, 4)))
        self.points[:, :dim] = points
        cdef const double[:, ::1] padded = self.points
        self.c = problem(&padded[0, 0], size, dim, padded.shape[1], bias, accept_above,
                         refute_below, ask, NULL, <void *>self)
        self.kernels, self.decide, self.stop = vcg_margin_for(chosen_backend()), decide, stop

    cdef const int8_t *checked(self, const int8_t[::1] signs) except NULL:
        if signs is None or <size_t>signs.shape[0] != self.c.size:
            raise ValueError("there must be a sign for each point")
        return &signs[0]

    cdef int finish(self, vcg_status status) except -1:
        if self.error is not None:
            error, self.error = self.error, None
            raise error
        return check(status)

    def widest(self, signs):
        """Unproved: the weights, the support and its multipliers."""
        cdef const int8_t *given = self.checked(signs)
        cdef double[::1] weights = np.zeros(self.c.width), multipliers = np.zeros(self.c.dim + 2)
        cdef int64_t[::1] rows = np.zeros(self.c.dim + 2, dtype=np.int64)
        cdef vcg_widest found = vcg_widest(&weights[0], &rows[0], &multipliers[0], 0)
        cdef vcg_status status
        with nogil:
            status = self.kernels.widest(&self.c, given, &found, &self.stop.flag)
        self.finish(status)
        support = np.array(rows)[: found.size], np.array(multipliers)[: found.size]
        return np.array(weights)[: self.c.dim], *support

    def verdicts(self, const int8_t[:, ::1] signs not None):
        result = np.zeros(signs.shape[0], dtype=np.uint8)
        if not signs.shape[0]:
            return result.view(bool)
        cdef const int8_t *given = self.checked(signs[0])
        cdef uint8_t[::1] found = result
        cdef vcg_status status
        with nogil:
            status = self.kernels.decide(&self.c, given, signs.shape[0], &found[0], &self.stop.flag)
        self.finish(status)
        return result.view(bool)

    def count(self, signs, emit=None, size_t chunk_rows=1):
        """The number of labellings with these signs. `emit` gets them as rows of bools."""
        cdef const int8_t *given = self.checked(signs)
        cdef uint64_t total = 0
        cdef vcg_status status
        self.collect(emit, chunk_rows)
        with nogil:
            status = self.kernels.count(&self.c, given, &total, &self.stop.flag)
        self.finish(status)
        if self.filled:
            self.flush()
        return total

    def cheapest(self, const int64_t[::1] gains not None, int64_t cost, emit):
        """Emit ever cheaper labellings, each as one row of bools."""
        if <size_t>gains.shape[0] != self.c.size:
            raise ValueError("there must be a gain for each point")
        cdef vcg_status status
        self.collect(emit, 1)
        with nogil:
            status = self.kernels.cheapest(&self.c, &gains[0], cost, &self.stop.flag)
        self.finish(status)

    def sample(self, signs, uint64_t seed, size_t paths):
        """Two rows: log₂ of the estimates of the count, and of its steps."""
        cdef const int8_t *given = self.checked(signs)
        cdef double[:, ::1] bits = np.zeros((2, paths + 1))
        cdef vcg_status status
        with nogil:
            status = self.kernels.sample(&self.c, given, seed, paths, &bits[0, 0], &bits[1, 0],
                                         &self.stop.flag)
        self.finish(status)
        return np.array(bits)[:, :paths]

    cdef collect(self, emit, size_t chunk_rows):
        self.emit, self.filled, self.c.visit = emit, 0, NULL
        if emit is not None:
            self.labellings = np.empty((max(chunk_rows, <size_t>1), self.c.size), dtype=np.uint8)
            self.c.visit = visit

    cdef flush(self):
        rows, self.filled = np.array(self.labellings[: self.filled], dtype=bool), 0
        self.emit(rows)


cdef int ask(const problem *c, const double *signs) noexcept with gil:
    cdef Solver solver = <Solver>c.context
    try:
        return bool(solver.decide(np.array(<const double[:c.size]>signs, dtype=np.int8)))
    except BaseException as error:
        solver.error = error
        return -1


cdef int hand_over(const problem *c) noexcept with gil:
    cdef Solver solver = <Solver>c.context
    try:
        solver.flush()
    except BaseException as error:
        solver.error = error
        return -1
    return 0


cdef int visit(const problem *c, const double *signs) noexcept nogil:
    cdef uint8_t *row = &(<Solver>c.context).labellings[(<Solver>c.context).filled, 0]
    cdef size_t i
    for i in range(c.size):
        row[i] = signs[i] > 0
    (<Solver>c.context).filled = (<Solver>c.context).filled + 1
    if (<Solver>c.context).filled < (<Solver>c.context).labellings.shape[0]:
        return 0
    return hand_over(c)
