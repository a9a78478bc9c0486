"""The tutorial's spelling: `import NLPTools` gives the package `nlptools` itself."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

import nlptools


class _Alias:
    """Imports NLPTools.x as nlptools.x, where Python would run the module a second time."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith("NLPTools.") else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        sys.modules[name] = import_module(name.replace("NLPTools", "nlptools", 1))


sys.meta_path.insert(0, _Alias())
sys.modules[__name__] = nlptools
