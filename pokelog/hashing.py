"""The one hash behind agent ids, slots, digests and derived seeds."""

import hashlib

import msgspec

_encode = msgspec.json.Encoder(order="sorted").encode


def short_hash(*parts: object) -> str:
    """16 hex digits of the SHA-256 of the parts as a compact JSON array with sorted keys."""
    return hashlib.sha256(_encode(parts)).hexdigest()[:16]


def derive_seed(*parts: object) -> int:
    """A 63-bit seed that does not reveal the parts."""
    return int(short_hash(*parts), 16) >> 1
