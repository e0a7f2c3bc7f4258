"""Whether this installation's engine is compiled or interpreted."""

from importlib.util import find_spec


def is_compiled() -> bool:
    spec = find_spec("pokelog_engine.battle.state")
    return spec is not None and not (spec.origin or "").endswith(".py")
