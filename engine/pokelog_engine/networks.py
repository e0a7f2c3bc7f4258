"""The shipped value networks. `tools/training/train.py` makes their weights."""

import hashlib
from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec

from pokelog_engine.value.material import Material
from pokelog_engine.value.network import Network
from pokelog_engine.value.valuer import Valuer

# Each network is named after the search whose self-play trained it.
ValueName = Literal["mcts", "expectimax", "material"]


class Weights(msgspec.Struct):
    """`value.network.Network` says what each list is."""

    command: str  # that trained them
    shared: list[list[float]]
    opposed: list[list[float]]
    biases: list[float]
    outputs: list[float]
    direct: list[float]


def network_of(name: str, weights: Weights) -> Network:
    numbers = (weights.shared, weights.opposed, weights.biases, weights.outputs, weights.direct)
    digest = hashlib.sha256(msgspec.json.encode(numbers)).hexdigest()[:12]
    return Network(f"{name}-{digest}", *numbers)


@cache
def valuer_named(name: str) -> Valuer:
    if name == "material":
        return Material()
    stored = files("pokelog_engine").joinpath(f"data/networks/{name}.json").read_bytes()
    return network_of(name, msgspec.json.decode(stored, type=Weights))
