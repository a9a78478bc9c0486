cdef struct Node:
    int label
    int state  # the label's row and column of the transitions
    int back  # the node before it on its best path
    float emission
    float path  # the score of that path
    double potential, forward, backward


cdef class Lattice:
    cdef const float[:, ::1] transitions
    cdef const float[:, ::1] potentials  # exp(transitions), or None if those are still changing
    cdef Node* nodes
    cdef int* starts  # the first node of each item, then the end of the last
    cdef int[::1] places
    cdef Py_ssize_t n_items, nodes_room, starts_room

    cdef int add(self, const float* scores, int first, int width, float margin,
                 int keep) except -1 nogil
    cdef void viterbi(self, int first, int stop, int* best) noexcept nogil
    cdef void forward_backward(self, int first, int stop) noexcept nogil
    cdef double potential(self, Node* before, Node* after) noexcept nogil

    cdef inline double marginal(self, int node) noexcept nogil:
        return self.nodes[node].forward * self.nodes[node].backward
