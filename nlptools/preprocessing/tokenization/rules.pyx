"""Rules for what a treebank rarely shows. Each decides some cuts in a chunk, in linear time."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from nlptools.core.strings cimport hash_chars, mix
from nlptools.preprocessing.tokenization.pieces cimport (
    DIGIT,
    EMOJI,
    INVISIBLE,
    MARK,
    NO_CUT,
    TOKEN_CUT,
    UNDECIDED,
    UPPER,
    WORD_CUT,
    fold,
    is_alphabetic,
    is_alphanumeric,
)

cdef Char JOINER = 0x200D
cdef int ANY_ABBREVIATION = ABBREVIATION | LEADING | TRAILING


cdef KeyMap index_lists(lists):
    """Map each string to its bits, and each of its prefixes to 0."""
    cdef KeyMap listed = KeyMap()
    cdef uint64_t key
    cdef Py_UCS4 char
    for bit, strings in lists:
        for string in strings:
            key = hash_chars(NULL, 0)
            for char in <str?>string:
                key = mix(key, char)
                listed.put(key, max(0, listed.get(key)))
            listed.put(key, max(0, listed.get(key)) | bit)
    return listed


cdef inline bint stands_alone(Py_UCS4 char) noexcept nogil:
    return char in "“”„‚«»‹›–—…。！？"


cdef inline bint is_flag_letter(Char char) noexcept nogil:
    return 0x1F1E6 <= char <= 0x1F1FF


@cython.final
cdef class Rules:
    def __cinit__(self, Vocabulary vocabulary not None, lists):
        """`lists` has pairs of a bit of `Listed` and its strings."""
        self.vocabulary, self.listed = vocabulary, index_lists(lists)
        # The lists hold a language's exceptions. Without them it follows its treebank alone.
        self.has_lists = any([bit == LEADING and strings for bit, strings in lists])
        self.has_ordinals = any([bit == BEFORE_ORDINAL and strings for bit, strings in lists])

    cdef int lists(self, const Char* text, int start, int end) noexcept nogil:
        return max(0, self.listed.get(hash_chars(text + start, end - start)))

    cdef void apply(self, const Char* chars, int length, uint8_t* cuts) noexcept nogil:
        """Set the cut before each character of a chunk. Later rules overrule earlier ones."""
        self.chars, self.length, self.cuts = chars, length, cuts
        memset(cuts, UNDECIDED, length)
        self.mark_characters()
        if self.has_lists:
            self.cut_punctuation()
        self.protect_addresses()
        self.protect_listed()
        self.cut_clitics()
        cuts[0] = TOKEN_CUT

    cdef void balance(self) noexcept nogil:
        """Once all is decided: a mark between two letters is cut on both sides or none."""
        cdef int i
        for i in range(1, self.length - 1 if self.has_lists else 0):
            if (<Py_UCS4>self.chars[i] in "-/,:" and (self.cuts[i] or self.cuts[i + 1])
                    and is_alphanumeric(self.kind(i - 1)) and is_alphanumeric(self.kind(i + 1))):
                self.cuts[i] = self.cuts[i + 1] = TOKEN_CUT

    cdef void protect(self, int start, int end) noexcept nogil:
        """Make one token of a stretch, with any marks that follow it."""
        if start < end:
            while INVISIBLE <= self.kind(end) <= MARK:
                end += 1
            memset(self.cuts + start, NO_CUT, end - start)
            self.cuts[start] = TOKEN_CUT
            if end < self.length:
                self.cuts[end] = TOKEN_CUT

    cdef void mark_characters(self) noexcept nogil:
        """Marks stay with their base. Emoji sequences, printer's quotes and dashes stand alone."""
        cdef int i, base = 0
        cdef Char char
        for i in range(1, self.length):
            char = self.chars[i]
            if self.kind(i) <= MARK:
                self.cuts[i] = NO_CUT
                continue
            if self.kind(i) == EMOJI or self.kind(base) == EMOJI:
                self.cuts[i] = TOKEN_CUT
                if self.kind(i) == self.kind(base) and self.chars[i - 1] == JOINER:
                    self.cuts[i] = NO_CUT
                elif is_flag_letter(char) and is_flag_letter(self.chars[base]):
                    self.cuts[i] = TOKEN_CUT if self.cuts[base] == NO_CUT else NO_CUT
            elif char != self.chars[base] and (stands_alone(char)
                                               or stands_alone(self.chars[base])):
                self.cuts[i] = TOKEN_CUT
            base = i

    # URLs, e-mail addresses, hashtags and handles

    cdef void protect_addresses(self) noexcept nogil:
        cdef int start = 0, end, host
        while start < self.length:
            end = self.name_end(start)
            if end == start:
                end += 1
            elif self.reads(end, "://"):
                start = end
                while is_alphabetic(self.kind(start - 1)) and self.cuts[start] != TOKEN_CUT:
                    start -= 1
                end = self.url_end(end)
                self.protect(start, end)
            elif self.reads(start, "mailto:"):
                end = self.url_end(end)
                self.protect(start, end)
            elif self.reads(end, "@") or self.reads(end, "...@"):  # archives shorten addresses
                host = end + (1 if self.reads(end, "@") else 4)
                if is_alphanumeric(self.kind(host)):
                    end = self.name_end(host)
                    self.protect(start, end)
            elif (start and <Py_UCS4>self.chars[start - 1] in "#@"
                  and is_alphabetic(self.kind(start))
                  and not is_alphanumeric(self.kind(start - 2))):
                self.protect(start - 1, end)
            elif self.is_domain(start, end):
                if self.reads(end, "/") or self.reads(end, ":") or self.reads(end, "?"):
                    end = self.url_end(end)
                self.protect(start, end)
            start = end

    cdef int name_end(self, int i) noexcept nogil:
        """The end of letters and digits with single marks between them, as in a host's name."""
        cdef int end = i
        while is_alphanumeric(self.kind(i)):
            while is_alphanumeric(self.kind(i)) or self.kind(i) == MARK:
                i += 1
            end = i
            if i < self.length and <Py_UCS4>self.chars[i] in ".-_+%":
                i += 1
        return end

    cdef bint is_domain(self, int start, int end) noexcept nogil:
        return end - start > 4 and (
            self.reads(start, "www.") or self.reads(end - 3, ".de") or self.reads(end - 3, ".uk")
            or self.reads(end - 4, ".com") or self.reads(end - 4, ".org")
            or self.reads(end - 4, ".net") or self.reads(end - 4, ".edu")
            or self.reads(end - 4, ".gov")
        )

    cdef int url_end(self, int i) noexcept nogil:
        """A URL keeps the brackets that it opens, but no punctuation at its end."""
        cdef int end = i, depth = 0
        cdef Py_UCS4 char
        while i < self.length:
            char = self.chars[i]
            depth += (char in "([") - (char in ")]")
            if depth < 0 or char in '<>"' or char >= 0x80 and self.kind(i) >= EMOJI:
                break
            i += 1
            if char not in ".,;:!?'*([":
                end = i
        return end

    # Abbreviations and protected words

    cdef void cut_punctuation(self) noexcept nogil:
        """Cut off the marks that no word holds, and its last period, which a later rule or
        periods.pyx may give back."""
        cdef int i
        cdef Py_UCS4 char
        for i in range(self.length):
            char = self.chars[i]
            if char in '!?;"()[]{}<>°' or char == "." and (self.reads(i - 1, ".")
                                                           or self.reads(i + 1, ".")):
                if is_alphanumeric(self.kind(i - 1)):
                    self.cuts[i] = TOKEN_CUT
                if is_alphanumeric(self.kind(i + 1)) and char != "°":
                    self.cuts[i + 1] = TOKEN_CUT
            elif char in ".," and not is_alphanumeric(self.kind(i + 1)):
                if not (char == "." and self.reads(i - 2, ".") and self.kind(i - 1) == UPPER):
                    self.cuts[i] = TOKEN_CUT  # but LL.M. is the classifier's

    cdef void protect_listed(self) noexcept nogil:
        cdef int start = 0, end
        while start < self.length:
            end = start
            if self.cuts[start] != NO_CUT and not (is_alphanumeric(self.kind(start))
                                                   and is_alphanumeric(self.kind(start - 1))):
                end = max(self.acronym_end(start), self.listed_end(start))
                self.protect(start, end)
            start = max(end, start + 1)

    cdef int acronym_end(self, int start) noexcept nogil:
        """The end of two or more letters that each have a period, as in U.S.A."""
        cdef int end = start
        if self.reads(start - 1, ".") and is_alphanumeric(self.kind(start - 2)):
            return start
        while is_alphabetic(self.kind(end)) and self.reads(end + 1, "."):
            end += 2
        if end - start < 4 or is_alphanumeric(self.kind(end)) or self.reads(end, ".."):
            return start
        return end

    cdef int listed_end(self, int start) noexcept nogil:
        """The end of the longest listed string that starts here and is no part of a word."""
        cdef uint64_t key = hash_chars(NULL, 0)
        cdef int i, lists, end = start
        cdef bint inside = is_alphanumeric(self.kind(start - 2)) and (
            self.reads(start - 1, ".") or self.reads(start - 1, "'"))
        for i in range(start + 1, self.length + 1):
            key = mix(key, self.chars[i - 1])
            lists = self.listed.get(key)
            if lists < 0:
                break
            if lists & PROTECTED:
                if not (is_alphanumeric(self.kind(i - 1)) and is_alphanumeric(self.kind(i))):
                    end = i
            elif lists & ANY_ABBREVIATION and not inside:
                if not (is_alphabetic(self.kind(i)) or self.reads(i, "..")):
                    end = i
        return end

    cdef void cut_clitics(self) noexcept nogil:
        """A listed ending with an apostrophe, such as n't, is a word of its host's token."""
        cdef int start, end, last
        for start in range(1, self.length):
            if self.cuts[start] == NO_CUT:
                continue
            if self.reads(start, "'") or self.reads(start + 1, "'"):
                last = start - 1 - self.reads(start - 1, ".")  # the U.S.'s
                end = self.clitic_end(start)
                if end > start and MARK <= self.kind(last) < DIGIT:
                    self.protect(start, end)
                    self.cuts[start] = WORD_CUT
                    if last < start - 1:
                        self.cuts[start - 1] = NO_CUT

    cdef int clitic_end(self, int start) noexcept nogil:
        cdef uint64_t key = hash_chars(NULL, 0)
        cdef int end, lists
        for end in range(start + 1, self.length + 1):
            key = mix(key, fold(self.chars[end - 1]))
            lists = self.listed.get(key)
            if lists < 0:
                break
            if lists & CLITIC and not is_alphanumeric(self.kind(end)):
                return end
        return start
