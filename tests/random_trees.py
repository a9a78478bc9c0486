"""Random dependency trees as lists of heads, with -1 for the root."""


def random_tree(random, size):
    order = random.sample(range(size), size)
    heads = [-1] * size
    for place, word in enumerate(order[1:], 1):
        heads[word] = random.choice(order[:place])
    return heads


def ancestors(heads, word):
    found = []
    while heads[word] >= 0:
        word = heads[word]
        found.append(word)
        assert len(found) <= len(heads), "a cycle"
    return found


def has_crossing_arcs(heads):
    arcs = [sorted(arc) for arc in enumerate(heads)]
    return any(a < c < b < d for a, b in arcs for c, d in arcs)
