"""Finding phrases, word patterns and tree patterns in annotated documents."""

from nlptools.matching.dependency_matcher import DependencyMatch, DependencyMatcher
from nlptools.matching.phrase_matcher import PhraseMatcher
from nlptools.matching.token_matcher import Matcher

__all__ = ["DependencyMatch", "DependencyMatcher", "Matcher", "PhraseMatcher"]
