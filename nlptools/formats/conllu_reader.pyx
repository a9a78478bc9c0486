"""From lines of CoNLL-U (https://universaldependencies.org/format.html) to documents.

What a document has no column for is kept in its `source`, as the UTF-8 lines that were read, with
an empty line after each sentence. To save memory, a word's line starts at the tab before HEAD.
"""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from nlptools.core.columns cimport (
    DEPREL,
    ENTITY,
    FEATS,
    N_LABEL_COLUMNS,
    UPOS,
    XPOS,
    Columns,
    LabelColumn,
    Slice,
    Word,
)
from nlptools.core.labels cimport Labels
from nlptools.core.memory cimport reserve
from nlptools.core.strings cimport Char, KeyMap, PyUnicode_AsUCS4, hash_chars, is_space, to_str
from nlptools.formats.output cimport Output, utf8

from nlptools.core.document import Document
from nlptools.core.errors import DataError

FIELD_NAMES = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()

cdef enum:
    ID, FORM, LEMMA, UPOS_FIELD, XPOS_FIELD, FEATS_FIELD, HEAD, DEPREL_FIELD, DEPS, MISC, N_FIELDS

cdef enum:
    MAX_SENTENCES = 10_000  # in a document
    MAX_LINES = 1_000_000  # in a sentence
    MAX_LABELS = 20_000  # then the tables start anew, so that memory does not grow with the file


# What the text shows of one word, or of the words of a range line.
cdef struct Token:
    Slice form
    int first, size
    bint space_after


def read_documents(lines, str name, bint refuse_cycles=False):
    """The documents in some lines, lazily. Errors call the input `name`."""
    cdef DocumentBuilder builder = DocumentBuilder(name, refuse_cycles)
    cdef bint in_document = False
    for sentence, first_line in _sentences(lines):
        text, new_document, new_paragraph = read_comments(sentence)
        if new_document and builder.n_sentences:
            yield builder.take_document()
        in_document |= new_document
        builder.add_sentence(sentence, first_line, text, new_paragraph)
        if not in_document or builder.n_sentences == MAX_SENTENCES:
            yield builder.take_document()
    if builder.n_sentences:
        yield builder.take_document()


def read_document(lines, str name):
    """All of some lines as one document."""
    cdef DocumentBuilder builder = DocumentBuilder(name, False)
    for sentence, first_line in _sentences(lines):
        text, new_document, new_paragraph = read_comments(sentence)
        builder.add_sentence(sentence, first_line, text, new_document or new_paragraph)
    return builder.take_document() if builder.n_sentences else Document()


def _sentences(lines):
    """The lines of each sentence, and the number of the first. Lone comments join the next."""
    cdef list sentence = []
    cdef Py_ssize_t number = 0
    cdef bint has_words = False
    cdef str line
    for line in lines:
        number += 1
        if line and line[0] == "\ufeff":  # also where files were joined
            line = line[1:]
        if line and not line.isspace():
            sentence.append(line)
            has_words |= line[0] != "#"
            if len(sentence) > MAX_LINES:
                break
        elif has_words:
            yield sentence, number - len(sentence)
            sentence, has_words = [], False
    if has_words or len(sentence) > MAX_LINES:
        yield sentence, number + 1 - len(sentence)


def read_comments(list lines not None):
    """A sentence's `# text`, and whether it has a `# newdoc` and a `# newpar`."""
    cdef str line, text = None
    cdef bint new_document = False, new_paragraph = False
    for line in lines:
        if not line.startswith("#"):
            break
        key, _, value = line[1:].partition("=")
        key = key.strip()
        if key == "text":
            text = value
        new_document |= key in ("newdoc", "newdoc id", "newdoc_id")
        new_paragraph |= key in ("newpar", "newpar id", "newpar_id")
    return text, new_document, new_paragraph


@cython.final
cdef class DocumentBuilder:
    """Collects sentences, and makes a document of them on request."""

    cdef str name
    cdef bint refuse_cycles, has_entities
    cdef bint space_after  # the last sentence
    cdef list tables, label_numbers
    cdef Output source
    cdef Char* chars  # the lines read since the last document: slices point into these
    cdef Char* text
    cdef Word* words
    cdef Token* tokens  # of the open sentence
    cdef Py_ssize_t n_chars, n_text, n_words, n_tokens, line_number
    cdef Py_ssize_t chars_room, text_room, words_room, tokens_room
    cdef Py_ssize_t n_sentences

    def __cinit__(self, str name not None, bint refuse_cycles):
        self.name, self.refuse_cycles, self.source = name, refuse_cycles, Output()
        self.new_tables()

    def __dealloc__(self):
        free(self.chars)
        free(self.text)
        free(self.words)
        free(self.tokens)

    cdef new_tables(self):
        self.tables = [Labels() for _ in range(N_LABEL_COLUMNS)]
        self.label_numbers = [KeyMap() for _ in range(N_LABEL_COLUMNS)]

    cdef int fail(self, str cause) except -1:
        raise DataError(f"{self.name}, line {self.line_number}: {cause}")

    # Strings

    cdef Slice keep(self, str line) except *:
        cdef Slice kept = Slice(self.n_chars, len(line))
        if self.n_chars + len(line) > 1 << 29:
            self.fail("the document is too long; divide it with # newdoc")
        reserve(&self.chars, &self.chars_room, self.n_chars + len(line) + 1, sizeof(Char))
        PyUnicode_AsUCS4(line, self.chars + kept.start, kept.length, False)
        self.n_chars += kept.length
        return kept

    cdef str string(self, Slice field):
        return to_str(self.chars + field.start, field.length)

    cdef inline bint is_blank(self, Slice field) noexcept:
        return field.length == 1 and self.chars[field.start] == ord("_")

    cdef inline bint same(self, Slice field, const Char* chars) noexcept:
        return memcmp(self.chars + field.start, chars, field.length * sizeof(Char)) == 0

    cdef int number(self, Slice field) noexcept:
        """The value of a field of digits, else -1."""
        cdef int i, value = 0
        for i in range(field.start, field.start + field.length):
            if not ord("0") <= self.chars[i] <= ord("9") or field.length > 9:
                return -1
            value = 10 * value + self.chars[i] - ord("0")
        return value

    cdef int label(self, LabelColumn column, Slice field) except -1:
        cdef KeyMap numbers = self.label_numbers[column]
        cdef unsigned long long key = hash_chars(self.chars + field.start, field.length)
        cdef int number = numbers.get(key)
        if number < 0:
            number = (<Labels>self.tables[column]).add(self.string(field))
            numbers.put(key, number)
        return number

    cdef inline int optional_label(self, LabelColumn column, Slice field) except -1:
        return 0 if self.is_blank(field) else self.label(column, field)

    # Lines

    cdef add_sentence(self, list lines, Py_ssize_t first_line, str text, bint paragraph):
        """Add the lines of a sentence, given its `# text` and whether it opens a paragraph."""
        cdef Py_ssize_t i, first = self.n_words
        cdef list word_lines = []
        cdef str line
        self.n_tokens = 0
        for i, line in enumerate(lines):
            self.line_number = first_line + i
            if line.startswith("#"):
                self.source.encoded(utf8(line.rstrip("\n")))
            elif self.add_line(line, first):
                word_lines.append(i)
            self.source.byte(b"\n")
        self.source.byte(b"\n")
        if len(lines) > MAX_LINES:
            self.fail(f"the sentence has more than {<int>MAX_LINES:,} lines")
        if self.n_words == first:
            self.fail("the sentence has no words")
        if self.words_in_tokens(first) > self.n_words - first:
            self.fail("a range goes beyond the last word of the sentence")
        for i in range(first, self.n_words):
            if self.words[i].head >= self.n_words:
                self.line_number = first_line + word_lines[i - first]
                self.fail(f"the head {self.words[i].head - first + 1} is beyond the sentence, "
                          f"which has {self.n_words - first} words")
        i = self.word_in_cycle(first) if self.refuse_cycles else -1
        if i >= 0:
            self.line_number = first_line + word_lines[i - first]
            self.fail("the heads form a cycle")
        self.add_text(text, paragraph)
        self.n_sentences += 1

    cdef int words_in_tokens(self, int first) noexcept:
        if self.n_tokens == 0:
            return 0
        return self.tokens[self.n_tokens - 1].first + self.tokens[self.n_tokens - 1].size - first

    cdef int split(self, Slice line, Slice* fields) except -1:
        cdef int i, count = 0, start = line.start, end = line.start + line.length
        while end > start and is_space(self.chars[end - 1]):
            end -= 1
        self.chars[end] = ord("\t")
        for i in range(start, end + 1):
            if self.chars[i] == ord("\t"):
                if count < N_FIELDS:
                    fields[count] = Slice(start, i - start)
                count, start = count + 1, i + 1
        if count != N_FIELDS:
            self.fail(f"expected 10 columns with tabs between them, but found {count}: "
                      f"{self.string(Slice(line.start, min(40, end - line.start)))!r}")
        for i in range(N_FIELDS):
            if fields[i].length == 0:
                self.fail(f"{FIELD_NAMES[i]} is empty; CoNLL-U has _ for a missing value")
        if is_space(self.chars[fields[FORM].start]) and self.string(fields[FORM]).isspace():
            self.fail("FORM is only white space")
        return 0

    cdef bint add_line(self, str line, int first) except -1:
        """Add a word, a range or an empty node, and say whether it was a word."""
        cdef Slice[N_FIELDS] fields
        cdef Slice whole = self.keep(line)
        self.split(whole, fields)
        cdef int expected = self.n_words - first + 1, start = whole.start
        cdef Py_ssize_t tokens_before = self.n_tokens
        cdef bint is_word = self.number(fields[ID]) == expected
        cdef bint in_range = self.words_in_tokens(first) >= expected
        if is_word:
            self.add_word(fields, first)
            if not in_range:
                self.add_token(fields[FORM], self.n_words - 1, 1)
            start = fields[HEAD].start - 1
        else:
            name = self.string(fields[ID])
            low, _, high = name.replace(".", "-").partition("-")
            if not (low.isdecimal() and high.isdecimal() and len(name) < 20):
                self.fail(f"expected the ID {expected}, but found {name[:40]!r}")
            if "-" in name:
                if in_range or not expected == int(low) < int(high) < 10**9:
                    self.fail(f"the range {name} must cover two or more words from word "
                              f"{expected} on, and overlap no other")
                self.add_token(fields[FORM], self.n_words, int(high) - expected + 1)
        self.read_misc(fields[MISC], is_word, is_token=self.n_tokens > tokens_before)
        self.source.chars(self.chars + start, fields[MISC].start + fields[MISC].length - start)
        return is_word

    cdef int add_token(self, Slice form, int first, int size) except -1:
        reserve(&self.tokens, &self.tokens_room, self.n_tokens + 1, sizeof(Token))
        self.tokens[self.n_tokens] = Token(form, first, size, True)
        self.n_tokens += 1
        return 0

    cdef int add_word(self, Slice* fields, int first) except -1:
        reserve(&self.words, &self.words_room, self.n_words + 1, sizeof(Word))
        cdef Word* word = &self.words[self.n_words]
        memset(word, 0, sizeof(Word))
        word.form, word.sentence, word.head = fields[FORM], self.n_sentences, -1
        word.lemma = Slice(0, -1) if self.is_blank(fields[LEMMA]) else fields[LEMMA]
        word.labels[<int>UPOS] = self.optional_label(UPOS, fields[UPOS_FIELD])
        word.labels[<int>XPOS] = self.optional_label(XPOS, fields[XPOS_FIELD])
        word.labels[<int>DEPREL] = self.optional_label(DEPREL, fields[DEPREL_FIELD])
        # On a tagged word, _ means "no features" rather than "unknown".
        if word.labels[<int>UPOS] or not self.is_blank(fields[FEATS_FIELD]):
            word.labels[<int>FEATS] = self.label(FEATS, fields[FEATS_FIELD])
        cdef int head = self.number(fields[HEAD])
        if head == self.n_words - first + 1:
            self.fail("the word is its own head, which is a cycle; the head of a root is 0")
        elif head >= 0:
            word.head = first + head - 1 if head else self.n_words
        elif not self.is_blank(fields[HEAD]):
            self.fail(f"HEAD must be a number or _, not {self.string(fields[HEAD])[:40]!r}")
        self.n_words += 1
        return 0

    cdef int read_misc(self, Slice misc, bint is_word, bint is_token) except -1:
        cdef int i, start = misc.start, end = misc.start + misc.length
        for i in range(start, end + 1):
            if i == end or self.chars[i] == ord("|"):
                if is_token and i - start == 13 and self.has_prefix(start, "SpaceAfter=No"):
                    self.tokens[self.n_tokens - 1].space_after = False
                elif is_word and i - start > 4 and self.has_prefix(start, "NER="):
                    self.words[self.n_words - 1].labels[<int>ENTITY] = self.label(
                        ENTITY, Slice(start + 4, i - start - 4))
                    self.has_entities = True
                start = i + 1
        return 0

    cdef inline bint has_prefix(self, int start, const char* prefix) noexcept:
        cdef int i = 0
        while prefix[i] and self.chars[start + i] == <Char>prefix[i]:
            i += 1
        return prefix[i] == 0

    cdef int word_in_cycle(self, int first) except -2:
        """Walk up from each word, marking the way. A walk that meets its own mark is a cycle."""
        cdef int start, at
        cdef list marks = [None] * (self.n_words - first)
        for start in range(first, self.n_words):
            at = start
            while marks[at - first] is None and self.words[at].head not in (at, -1):
                marks[at - first] = start
                at = self.words[at].head
            if marks[at - first] == start:
                return at
        return -1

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
        cdef int outside = (<Labels>self.tables[ENTITY]).add("O") if self.has_entities else 0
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
