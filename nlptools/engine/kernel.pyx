"""Running compiled steps over documents."""

from cpython.exc cimport PyErr_CheckSignals

cdef int BATCH_WORDS = 4096  # few enough for the batch's tables to stay in the cache
cdef int BATCHES_UNINTERRUPTED = 16  # then Ctrl-C gets its chance


cdef class Kernel:
    """One step's scratch memory, which one thread holds at a time, and the loop that uses it."""

    cdef int prepare(self, Columns doc) except -1:
        """Do what needs the GIL, such as giving the document the step's label tables."""
        return 0

    cdef int annotate(self, Batch batch) except -1 nogil:
        return 0


def run_kernels(list kernels not None, list docs not None, Batch batch not None):
    """Annotate the documents with each kernel in turn, a batch at a time, without the GIL."""
    cdef void* steps[8]
    cdef int step, n_steps = len(kernels), done = 0
    if n_steps > 8 or None in kernels:
        raise ValueError("expected at most 8 kernels")
    for step in range(n_steps):
        steps[step] = <void*><Kernel?>kernels[step]
        for doc in docs:
            (<Kernel>steps[step]).prepare(<Columns?>doc)
    batch.enqueue(docs)
    with nogil:
        while batch.advance(BATCH_WORDS):
            for step in range(n_steps):
                (<Kernel>steps[step]).annotate(batch)
            done += 1
            if done % BATCHES_UNINTERRUPTED == 0:
                with gil:
                    PyErr_CheckSignals()
    batch.enqueue([])
