"""Training the beam search with max-violation updates (Huang, Fayong and Guo 2012)."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from nlptools.engine.batch cimport Batch, Sentence
from nlptools.learning.perceptron cimport Perceptron
from nlptools.learning.random cimport chance
from nlptools.learning.simd cimport BLOCK
from nlptools.parsing.beam cimport Beam
from nlptools.parsing.moves cimport N_MOVES, State, makes_wrong_arc, oracle


@cython.final
cdef class MaxViolation:
    """`heads` gives each column of the batch its gold head, in projective trees."""

    cdef Batch batch
    cdef Beam beam
    cdef readonly Perceptron perceptron
    cdef const int[::1] heads
    cdef int width, cost
    cdef double dropout, greedy_share
    cdef uint64_t random

    def __cinit__(self, templates, Batch batch not None, heads, int bits, options):
        self.batch, self.heads, self.perceptron = batch, heads, Perceptron(bits, len(templates))
        self.beam = Beam(templates, self.perceptron, options.beam, options.training_margin)
        self.beam.outline.survey(batch)
        self.width, self.cost, self.dropout = options.beam, options.cost, options.dropout
        self.greedy_share, self.random = options.greedy_share, options.seed

    def learn(self, const Py_ssize_t[::1] sentences):
        cdef Py_ssize_t i
        with nogil:
            for i in range(sentences.shape[0]):
                self.perceptron.next_example(self.dropout, &self.random)
                # A model that has only ever had a beam to fall back on parses badly without.
                self.beam.width = 1 if chance(&self.random, self.greedy_share) else self.width
                self.learn_sentence(&self.batch.sentences[sentences[i]])

    cdef int learn_sentence(self, const Sentence* sentence) except -1 nogil:
        """Search with the gold state last in each round; update where it is furthest behind."""
        cdef const int* heads = &self.heads[0]
        cdef int32_t* scores
        cdef int _step, state, move, first = 0, gold = 1, stop, worst = -1, worst_gold = -1
        cdef long long violation, largest = -1
        self.beam.n_states = 0
        self.beam.open(sentence)
        self.beam.open(sentence)
        for _step in range(2 * sentence.size):
            stop = self.beam.n_states
            self.beam.score_round(self.batch.words, first, stop)
            scores = self.beam.scores
            # Wrong arcs get a head start, so the gold tree has to win by a margin.
            for state in range(first, gold):
                for move in range(N_MOVES):
                    if makes_wrong_arc(&self.beam.states[state], move, heads):
                        scores[N_MOVES * (state - first) + move] += self.cost
            self.beam.expand(first, gold)
            move = oracle(self.beam.states, gold, heads)
            self.beam.follow(gold, move,
                             self.beam.states[gold].score + scores[N_MOVES * (gold - first) + move])
            first, gold = stop, self.beam.n_states - 1
            violation = self.beam.states[first].score - self.beam.states[gold].score
            if violation >= largest:
                largest, worst, worst_gold = violation, first, gold
        if worst >= 0:
            self.update(worst_gold, worst)
        return 0

    cdef int update(self, int gold, int guess) except -1 nogil:
        """Reward the gold moves and punish the guessed ones, from where they part."""
        cdef const State* states = self.beam.states
        cdef int right = gold, wrong = guess, steps = 0, differing = 0
        while states[right].previous >= 0:
            steps += 1
            if states[right].move != states[wrong].move:
                differing = steps
            right, wrong = states[right].previous, states[wrong].previous
        self.reward(gold, differing, 1)
        self.reward(guess, differing, -1)
        return 0

    cdef int reward(self, int state, int steps, int amount) except -1 nogil:
        cdef int[<int>BLOCK] moves
        cdef int item, count
        while steps > 0:
            count = min(steps, <int>BLOCK)
            for item in range(count):
                moves[item], state = self.beam.states[state].move, self.beam.states[state].previous
                self.beam.describe(state, item)
            self.beam.extractor.extract(self.batch.words, self.beam.items, 0, count)
            for item in range(count):
                self.perceptron.update(&self.beam.extractor.keys[0, item], moves[item], amount)
            steps -= count
        return 0
