"""Navigation in a dependency tree, given as a plain list of heads."""

from collections.abc import Sequence


class Tree:
    """The children and the edges of each word. Arcs may cross, so a subtree may have gaps.

    A root is its own head, and a word with the head -1 is not attached.
    """

    def __init__(self, heads: Sequence[int]) -> None:
        self.children: list[list[int]] = [[] for _ in heads]
        top_down = []
        for word, head in enumerate(heads):
            if head in (word, -1):
                top_down.append(word)
            else:
                self.children[head].append(word)
        self.depths = [0] * len(heads)
        for word in top_down:
            for child in self.children[word]:
                self.depths[child] = self.depths[word] + 1
                top_down.append(child)
        if len(top_down) < len(heads):
            raise ValueError("the heads of the sentence form a cycle")

        self.left_edges = list(range(len(heads)))
        self.right_edges = list(range(len(heads)))
        for word in reversed(top_down):
            for child in self.children[word]:
                self.left_edges[word] = min(self.left_edges[word], self.left_edges[child])
                self.right_edges[word] = max(self.right_edges[word], self.right_edges[child])

    def subtree(self, word: int) -> list[int]:
        """The word and its descendants, in sentence order."""
        found = [word]
        for descendant in found:
            found.extend(self.children[descendant])
        return sorted(found)
