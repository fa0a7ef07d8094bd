"""A reader's copy of a chapter outlives an upgrade, so what chapters import must keep its form."""

import ast
import inspect
import json
from pkgutil import resolve_name

import nbformat
from graphs import ROOT

RECORD = ROOT / "tests" / "editions.json"


def parameters(name):
    """The parameters of the function with this full name, with "=" after the optional ones."""
    found = resolve_name(name)
    listed = inspect.signature(found).parameters.values() if inspect.isfunction(found) else ()
    return [p.name + "=" * (p.default is not p.empty) for p in listed]


def imported_names(book):
    for path in sorted(book.glob("*.ipynb")):
        for cell in nbformat.read(path, 4).cells:
            for node in ast.parse(cell.source).body if cell.cell_type == "code" else ():
                if isinstance(node, ast.ImportFrom) and node.module.startswith("dsepnb"):
                    yield from (f"{node.module}.{alias.name}" for alias in node.names)


def recorded():
    return json.loads(RECORD.read_text(encoding="utf-8"))


def test_what_any_edition_imports_still_takes_the_same_arguments():
    for name, signature in recorded().items():
        before, now = signature.split(), parameters(name)
        assert len(now) >= len(before), name
        assert all(new in (old, f"{old}=") for old, new in zip(before, now, strict=False)), name
        assert all(added.endswith("=") for added in now[len(before) :]), name


def test_this_edition_is_on_record():
    missing = set(imported_names(ROOT / "nbs")) - recorded().keys()
    assert not missing, "run `python tests/test_editions.py`"


if __name__ == "__main__":
    record = {name: " ".join(parameters(name)) for name in imported_names(ROOT / "nbs")}
    record |= recorded()
    RECORD.write_text(json.dumps(record, indent=0, sort_keys=True) + "\n", encoding="utf-8")
