"""The spelling of a type in a change's hash, which users store in waivers."""

from lakelint.model.types.model import Type
from lakelint.model.types.parser import parse


def hashed_spelling(text: str) -> str:
    """The first release did not read the shape of a logical map or vector, so hashes omit it."""
    return str(_shapeless(parse(text))) if " as map<" in text or " as vector(" in text else text


def _shapeless(type: Type) -> Type:
    logical = type.logical
    if logical:
        logical = Type(logical.name) if logical.name in ("map", "vector") else _shapeless(logical)
    members = type.members and tuple(m._replace(type=_shapeless(m.type)) for m in type.members)
    return type._replace(parts=tuple(map(_shapeless, type.parts)), members=members, logical=logical)
