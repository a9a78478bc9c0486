"""The names behind the integers of a label column."""

cimport cython

from nlptools.core.strings cimport hash_text

UD_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())


def parse_features(str features not None):
    """'Case=Nom|Number=Sing' as a dict."""
    if features == "_":
        return {}
    return dict([feature.partition("=")[::2] for feature in features.split("|")])


def format_features(features):
    """The reverse of `parse_features`, in the order that CoNLL-U demands."""
    return "|".join([f"{name}={features[name]}" for name in sorted(features, key=str.lower)]) or "_"


@cython.final
cdef class Labels:
    """A table of labels that only grows, so that documents can share it. Label 0 is None."""

    def __cinit__(self, names=()):
        self.names, self.ids, self.key_arrays = [None], {None: 0}, []
        self.store_keys("")
        for name in names:
            self.add(name)

    def __len__(self):
        return len(self.names)

    def __reduce__(self):
        return Labels, (self.names,)

    cpdef int add(self, name) except -1:
        """The number of a label, which is added if it is new."""
        number = self.ids.get(name)
        if number is None:
            if not isinstance(name, str):
                raise TypeError(f"a label must be a string, not {type(name).__name__}")
            name = str(name)
            self.names.append(name)
            self.store_keys(name)
            number = self.ids[name] = len(self.names) - 1
        return number

    cdef int store_keys(self, str name) except -1:
        cdef Py_ssize_t number = len(self.names) - 1
        if number & (number - 1) == 0:
            # Full. The old array stays alive, since a kernel in another thread may be reading it.
            grown = bytearray(max(1, 2 * number) * sizeof(LabelKeys))
            grown[:number * sizeof(LabelKeys)] = (<char*>self.keys)[:number * sizeof(LabelKeys)]
            self.key_arrays.append(grown)
            self.keys = <LabelKeys*><char*>grown
        features = parse_features(name)
        self.keys[number] = LabelKeys(
            hash_text(name),
            hash_text(features.get("Case", "")),
            hash_text(features.get("Number", "") + features.get("Gender", "")),
        )
        return 0
