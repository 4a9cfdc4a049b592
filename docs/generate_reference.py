"""Write docs/reference.md from the signatures and docstrings: `make docs`."""

import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import fastact as fa

DOCS = Path(__file__).parent
MODULES = (
    *("fastact", "fastact.nn", "fastact.estimators", "fastact.torch"),
    *("fastact.studies", "fastact.plotting", "fastact.baselines"),
)
PARAMETER = r"[a-z_]+(?:, [a-z_]+)* ?: "
INTRODUCTION = """\
# Reference

Every public name, from its signature and docstring. `make docs` writes this page, and `help()`
shows the same text. [Calling](usage.md) explains what all activations have in common.
"""


def is_ours(thing: Any) -> bool:
    return (getattr(thing, "__module__", None) or "").startswith("fastact")


def signature(name: str, thing: Any) -> str:
    """Without annotations, which would hide the names."""
    parameters = inspect.signature(thing).parameters.values()
    shown = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return f"{name}{inspect.Signature(shown)}"


def markdown(doc: str | None) -> Iterator[str]:
    # A heading in scikit-learn's style would become one of this page's.
    text = re.sub(r"(\w+)\n-{4,}\n", r"**\1**\n\n", inspect.cleandoc(doc or ""))
    for paragraph in text.split("\n\n"):
        if paragraph.startswith(">>>"):
            yield f"```pycon\n{paragraph}\n```\n"
        elif re.match(PARAMETER, paragraph):
            items = map(one_line, re.split(rf"\n(?={PARAMETER})", paragraph))
            yield from (re.sub(r"(.*?) ?:", r"- `\1`:", item, count=1) for item in items)
            yield ""
        elif paragraph:
            yield paragraph + "\n"


def one_line(text: str) -> str:
    return " ".join(text.split())


def members(kind: type, public: list[Any]) -> Iterator[str]:
    """Its documented methods and properties, but for those that a public base class shows."""
    listed = [base for base in kind.__mro__[1:] if base in public]
    own = [
        base
        for base in kind.__mro__
        if is_ours(base) and not any(issubclass(b, base) for b in listed)
    ]
    found = {name: member for base in own[::-1] for name, member in vars(base).items()}
    for name, member in found.items():
        is_method = inspect.isfunction(member)
        if (
            not name.startswith("_")
            and (is_method or isinstance(member, property))
            and member.__doc__
        ):
            head = signature(name, member) if is_method else name
            yield f"- `.{head}`: {one_line(member.__doc__)}"
    yield ""


def forms(activation: fa.Activation) -> Iterator[str]:
    if activation.aliases:
        yield f"Also called {', '.join(f'`{alias}`' for alias in activation.aliases)}.\n"
    names = [name for name in activation._definition.forms if name and not name.startswith("_")]
    calls = [
        f"`.{name}({', '.join(o.name for o in getattr(activation, name).description.required)})`"
        for name in names
    ]
    yield f"Forms, with the same parameters: {', '.join(calls)}.\n"
    for name, doc in activation._definition.method_docs.items():
        yield f"- `.{name}`: {one_line(doc)}"
    yield ""


def public_names(module: ModuleType) -> list[str]:
    """Functions and classes first, then the activations. An alias has no entry of its own."""
    names = [name for name in module.__all__ if name not in fa.catalog]
    aliases = {alias for entry in fa.catalog.values() for alias in entry.aliases}
    return sorted(set(names) - aliases, key=lambda name: (name.lower(), name)) + list(
        fa.catalog if module is fa else ()
    )


def entries(module: ModuleType) -> Iterator[str]:
    public = {name: getattr(module, name) for name in public_names(module)}
    if module.__name__ == "fastact.studies":
        for study in list(public.values()):
            result = study.__annotations__["return"]
            result = study.__globals__.get(result, result)
            public[result.__name__] = result
    for name, thing in public.items():
        yield f"### `{name}`\n"
        if not (callable(thing) and is_ours(thing)):
            yield from markdown(comment_above(module, name))
            continue
        if not (inspect.isclass(thing) and issubclass(thing, Exception | fa.Activation)):
            yield f"`{signature(name, thing)}`\n"
        yield from markdown(thing.__doc__)
        if isinstance(thing, fa.Activation):
            yield from forms(thing)
        elif inspect.isclass(thing):
            yield from members(thing, list(public.values()))


def comment_above(module: ModuleType, name: str) -> str:
    """A value or a type alias has no docstring, so a comment that starts with #: stands for one."""
    for path in sorted(Path(module.__file__ or "").parent.rglob("*.py")):
        if found := re.search(rf"^((?:#: .*\n)+){name}\b", path.read_text("utf-8"), re.MULTILINE):
            return found[1].replace("#: ", "")
    raise ValueError(f"{module.__name__}.{name} is not documented")


def page() -> str:
    lines = [INTRODUCTION, " · ".join(f"[`{m}`](#{m.replace('.', '')})" for m in MODULES) + "\n"]
    for module in map(importlib.import_module, MODULES):
        lines += [f"## `{module.__name__}`\n", *markdown(module.__doc__), *entries(module)]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).rstrip() + "\n"


if __name__ == "__main__":
    (DOCS / "reference.md").write_text(page(), encoding="utf-8")
