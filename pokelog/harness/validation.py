"""Checks a model's answer. Spelling is forgiven; nothing is guessed and nothing is repaired."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pokelog.harness.calls import BadAnswer
from pokelog.harness.observation import Candidate
from pokelog_engine.dex import to_id

_ACTION_FIELDS = ("action", "choice")
_ROUNDING = 0.005  # of a probability given to two decimals
_THINKING = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_END_OF_THINKING = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_LONGEST_NAME = 60


class Unusable(Exception):
    """The answer cannot be played. The reason is logged, and told to the model."""

    def __init__(self, verdict: BadAnswer, reason: str) -> None:
        super().__init__(reason)
        self.verdict: BadAnswer = verdict


def label_candidates(candidates: Sequence[Candidate]) -> dict[str, Candidate]:
    """The names that models choose by: "move earthquake", "switch gengar"."""
    labels = [
        f"switch {to_id(each.name)}" if each.kind == "switch" else each.id for each in candidates
    ]
    counts = Counter(labels)
    return {
        label if counts[label] == 1 else candidate.id: candidate
        for label, candidate in zip(labels, candidates, strict=True)
    }


def final_text(reply: str) -> str:
    """The reply without the reasoning that some models put before it, in tags."""
    answer = _END_OF_THINKING.split(reply)[-1]
    return _THINKING.split(answer)[0].strip()


def final_object(reply: str) -> dict[str, Any] | None:
    """The JSON object that is the reply, its one code fence, or its closing lines.

    An object that prose quotes in passing is not an answer, and neither are two that differ.
    """
    text = final_text(reply)
    if (whole := _object(text)) is not None:
        return whole
    *parts, tail = text.split("```")
    blocks = [block.strip().removeprefix("json").removeprefix("JSON") for block in parts[1::2]]
    blocks.append(tail[max(tail.find("\n{"), 0) :] if not tail.lstrip().startswith("{") else tail)
    found = [each for each in map(_object, blocks) if each is not None]
    if any(each != found[0] for each in found):
        raise Unusable("malformed", "the reply holds several different answers")
    return found[0] if found else None


def _object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text, object_pairs_hook=_without_contradictions)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _without_contradictions(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if any(fields[name] is not value and fields[name] != value for name, value in pairs):
        raise Unusable("malformed", "the reply gives one field two values")
    return fields


def read_action(reply: str, labels: Mapping[str, Candidate]) -> Candidate:
    """The candidate that a chat model's reply chooses."""
    answer = final_object(reply)
    if answer is None:
        text = final_text(reply).strip("`").strip()
        bare = len(text) <= _LONGEST_NAME and not text.endswith("?")
        if bare and (_matches(text, labels) or re.fullmatch(r"(move|switch) \w+", text)):
            return match_action(text, labels)
        raise Unusable("malformed", 'the reply is not a JSON object like {"action": "..."}')
    name = next((answer[field] for field in _ACTION_FIELDS if field in answer), None)
    if not isinstance(name, str):
        raise Unusable("malformed", 'the reply has no "action" string')
    return match_action(name, labels)


def match_action(name: str, labels: Mapping[str, Candidate]) -> Candidate:
    matches = [labels[name]] if name in labels else _matches(name, labels)
    quoted = json.dumps(name[:_LONGEST_NAME])
    if not matches:
        raise Unusable("illegal", f"{quoted} is not one of the legal actions")
    if len(matches) > 1:
        raise Unusable("illegal", f"{quoted} could mean several actions")
    return matches[0]


def _matches(name: str, labels: Mapping[str, Candidate]) -> list[Candidate]:
    # Letters of other scripts could say anything, "not" included, and an id would drop them.
    if any(letter.isalpha() and not letter.isascii() and letter not in "éÉ" for letter in name):
        return []
    wanted = to_id(name.replace("é", "e"))
    return [each for label, each in labels.items() if wanted in _spellings(label, each)]


def _spellings(label: str, candidate: Candidate) -> set[str]:
    name = to_id(candidate.name.replace("é", "e")) + "terastallize" * candidate.terastallize
    verbs = ("", "move", "use") if candidate.kind == "move" else ("", "switch", "switchto")
    return {to_id(label), to_id(candidate.id), *(verb + name for verb in verbs)}


def check_probabilities(given: object, labels: Mapping[str, Candidate]) -> dict[str, float]:
    """The map by candidate id, with its numbers as given. Raises `ValueError` with the reason."""
    if not isinstance(given, dict):
        raise ValueError("the probabilities are not a map")
    if given.keys() != labels.keys():
        raise ValueError("the probabilities do not cover exactly the legal actions")
    if any(as_probability(value) is None for value in given.values()):
        raise ValueError("a probability is not a number from 0 to 1")
    total = sum(given.values())
    if abs(total - 1) > _ROUNDING * len(given) + 1e-9:
        raise ValueError(f"the probabilities sum to {total:.3f}")
    return {candidate.id: float(given[label]) for label, candidate in labels.items()}


def as_probability(value: object) -> float | None:
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1:
        return float(value)
    return None
