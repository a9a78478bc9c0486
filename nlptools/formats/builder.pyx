"""Putting a document together from a treebank's words: its text, offsets and columns."""

from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from nlptools.core.columns cimport ENTITY, N_LABEL_COLUMNS
from nlptools.core.labels cimport Labels
from nlptools.core.memory cimport reserve
from nlptools.core.strings cimport KeyMap, PyUnicode_AsUCS4, hash_chars, is_space, to_str

from nlptools.core.document import Document

cdef enum:
    MAX_LABELS = 20_000  # then the tables start anew, so that memory does not grow with the file


cdef class DocumentBuilder:
    """Collects sentences, and makes a document of them on request."""

    def __cinit__(self):
        self.source = Output()
        self.new_tables()

    def __dealloc__(self):
        free(self.chars)
        free(self.text)
        free(self.words)
        free(self.tokens)

    cdef new_tables(self):
        self.tables = [Labels() for _ in range(N_LABEL_COLUMNS)]
        self.label_numbers = [KeyMap() for _ in range(N_LABEL_COLUMNS)]

    cdef Slice keep(self, str line) except *:
        cdef Slice kept = Slice(self.n_chars, len(line))
        reserve(&self.chars, &self.chars_room, self.n_chars + len(line) + 1, sizeof(Char))
        PyUnicode_AsUCS4(line, self.chars + kept.start, kept.length, False)
        self.n_chars += kept.length
        return kept

    cdef str string(self, Slice field):
        return to_str(self.chars + field.start, field.length)

    cdef bint same(self, Slice field, const Char* chars) noexcept:
        return memcmp(self.chars + field.start, chars, field.length * sizeof(Char)) == 0

    cdef int label(self, LabelColumn column, Slice field) except -1:
        cdef KeyMap numbers = self.label_numbers[<int>column]
        cdef unsigned long long key = hash_chars(self.chars + field.start, field.length)
        cdef int number = numbers.get(key)
        if number < 0:
            number = (<Labels>self.tables[<int>column]).add(self.string(field))
            numbers.put(key, number)
        return number

    cdef int add_token(self, Slice form, int first, int size) except -1:
        reserve(&self.tokens, &self.tokens_room, self.n_tokens + 1, sizeof(Token))
        self.tokens[self.n_tokens] = Token(form, first, size, True)
        self.n_tokens += 1
        return 0

    # The text

    cdef int append(self, Slice piece) except -1:
        reserve(&self.text, &self.text_room, self.n_text + piece.length + 1, sizeof(Char))
        memcpy(self.text + self.n_text, self.chars + piece.start, piece.length * sizeof(Char))
        self.n_text += piece.length
        return 0

    cdef int add_text(self, str text, bint paragraph) except -1:
        cdef Slice space = self.keep(" ")
        cdef Py_ssize_t i
        if self.n_sentences and (paragraph or self.space_after):
            self.append(self.keep("\n\n") if paragraph else space)
        self.space_after = self.tokens[self.n_tokens - 1].space_after
        if text is None or not self.follow_text(self.keep(text.strip())):
            for i in range(self.n_tokens):
                if i and self.tokens[i - 1].space_after:
                    self.append(space)
                self.place(&self.tokens[i], self.n_text)
                self.append(self.tokens[i].form)
        return 0

    cdef bint follow_text(self, Slice text) except -1:
        """Use the sentence's `# text`, if it is just the tokens and white space."""
        cdef int i, at = text.start, end = text.start + text.length
        cdef Token* token
        for i in range(self.n_tokens):
            token = &self.tokens[i]
            while at < end and is_space(self.chars[at]):
                at += 1
            if token.form.length > end - at or not self.same(token.form, self.chars + at):
                return False
            self.place(token, self.n_text + at - text.start)
            at += token.form.length
        if at == end:
            self.append(text)
        return at == end

    cdef void place(self, Token* token, int start) noexcept:
        """Give offsets to a token's words: their own if they spell it, else the token's."""
        cdef Word* words = &self.words[token.first]
        cdef int i, at = 0
        cdef bint spelled = True
        for i in range(token.size):
            spelled = (spelled and at + words[i].form.length <= token.form.length
                       and self.same(words[i].form, self.chars + token.form.start + at))
            words[i].start, words[i].end = start + at, start + at + words[i].form.length
            words[i].token_size = 0 if i else token.size
            at += words[i].form.length
        if not spelled or at < token.form.length:
            for i in range(token.size):
                words[i].start, words[i].end = start, start + token.form.length

    # The result

    cdef take_document(self):
        """The sentences added since the last call, of which there must be some."""
        cdef Columns doc = Document(to_str(self.text, self.n_text))
        cdef int outside = (<Labels>self.tables[<int>ENTITY]).add("O") if self.has_entities else 0
        cdef Py_ssize_t i
        reserve(&doc.words, &doc.words_room, max(16, self.n_words), sizeof(Word))
        for i in range(self.n_words):
            if self.words[i].sentence > doc.n_sentences:
                doc.end_sentence()
            self.copy_word(&self.words[i], doc, outside)
        doc.end_sentence()
        doc.normalize_forms()
        doc.tables, doc.source = list(self.tables), self.source.take()
        self.n_chars = self.n_text = self.n_words = self.n_sentences = self.has_entities = 0
        for table in doc.tables:
            if len((<Labels>table).names) > MAX_LABELS:
                self.new_tables()
        return doc

    cdef int copy_word(self, Word* read, Columns doc, int outside) except -1:
        cdef Word* word = doc.add_word(read.start, read.end)
        cdef Slice form
        if not (read.form.length == word.form.length
                and self.same(read.form, doc.chars + word.start)):
            doc.store(self.chars + read.form.start, read.form.length, &form)
            doc.set_form(word, form)
        if read.lemma.length == word.form.length and self.same(read.lemma,
                                                               self.chars + read.form.start):
            word.lemma = word.form
        elif read.lemma.length >= 0:
            doc.store(self.chars + read.lemma.start, read.lemma.length, &word.lemma)
        word.labels, word.head, word.token_size = read.labels, read.head, read.token_size
        word.labels[<int>ENTITY] = read.labels[<int>ENTITY] or outside
        return 0
