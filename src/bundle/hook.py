import sys as _sys
from importlib import machinery as _machinery
from types import ModuleType as _Module


class _Bundled:
    """Imports the modules whose texts follow."""

    modules: "dict[str, tuple[bool, str]]" = {}  # noqa: RUF012

    @classmethod
    def add(cls, name: str, is_package: bool, text: str) -> None:
        cls.modules[name] = is_package, text

    @classmethod
    def find_spec(cls, name: str, *_: object) -> "_machinery.ModuleSpec | None":
        if name not in cls.modules:
            return None
        return _machinery.ModuleSpec(name, cls, is_package=cls.modules[name][0])  # type: ignore

    @staticmethod
    def create_module(_: object) -> None:
        return None

    @classmethod
    def exec_module(cls, module: _Module) -> None:
        module.__file__ = module.__name__.replace(".", "/") + ".py"
        text = cls.modules[module.__name__][1]
        exec(compile(text, module.__file__, "exec", dont_inherit=True), vars(module))  # noqa: S102


_sys.meta_path.insert(_sys.meta_path.index(_machinery.PathFinder), _Bundled)
