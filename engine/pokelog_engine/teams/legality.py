"""What is wrong with a team in an edition, as problems that people and programs can read."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Final, Literal

import msgspec

from pokelog_engine.dex import DEX, STATS, to_id
from pokelog_engine.editions import EDITIONS, Edition
from pokelog_engine.teams.picks import NO_EVS, PERFECT_IVS, Pick, Spread, Team

TEAM_SIZE: Final = 6
MAX_MOVES: Final = 4
MAX_EV: Final = 252
MAX_EV_TOTAL: Final = 510
MAX_IV: Final = 31
STAT_NAMES: Final = dict(zip(STATS, ("HP", "Atk", "Def", "SpA", "SpD", "Spe"), strict=True))

Kind = Literal[
    "team_size",
    "species_clause",
    "item_clause",
    "unknown_species",
    "move_count",
    "duplicate_move",
    "unknown_move",
    "banned_move",
    "unlearnable_move",
    "unknown_ability",
    "banned_ability",
    "wrong_ability",
    "wrong_gender",
    "unknown_item",
    "unknown_nature",
    "ev_range",
    "ev_total",
    "iv_range",
    "edition_limit",
    "unreadable",  # this and the next are found by readers of text, never by check_team
    "no_team",
]
Field = Literal["team", "species", "moves", "ability", "gender", "item", "nature", "evs", "ivs"]

_BAN_REASONS: Final = {
    "arenatrap": "traps nearly every foe",
    "neutralizinggas": "switches off other abilities",
}
_GENDERS: Final = {"M": "male", "F": "female", "N": "genderless"}
_NAMES: Final[dict[Field, dict[str, str]]] = {
    "species": {key: species.name for key, species in DEX.species.items()},
    "moves": {key: move.name for key, move in DEX.moves.items()},
    "ability": DEX.abilities,
    "item": DEX.items,
    "nature": {key: nature.name for key, nature in DEX.natures.items()},
}
_LONGEST_QUOTE: Final = 40


class Problem(msgspec.Struct, frozen=True):
    """One broken rule. `str()` gives the message with its suggestion and its edition."""

    kind: Kind
    field: Field
    message: str
    pick: int | None = None  # an index into Team.picks; None for the team as a whole
    move: int | None = None  # an index into Pick.moves
    suggestion: str | None = None  # the name that was probably meant
    allowed_in: str | None = None  # the first edition that permits it

    def __str__(self) -> str:
        meant = f" Did you mean {self.suggestion}?" if self.suggestion else ""
        allowed = f" Edition {self.allowed_in} allows it." if self.allowed_in else ""
        return self.message + meant + allowed


class IllegalTeam(ValueError):
    def __init__(self, team: Team, edition: str, problems: list[Problem]) -> None:
        super().__init__(team, edition, problems)
        self.team = team
        self.edition = edition
        self.problems = problems

    def __str__(self) -> str:
        lines = [f"Team {quoted(self.team.name)} is not legal in {self.edition}:", *self.problems]
        return "\n  ".join(map(str, lines))


def require_legal(team: Team, edition: str) -> None:
    if problems := check_team(team, edition):
        raise IllegalTeam(team, edition, problems)


def check_team(team: Team, edition: str, *, suggestions: int = 100) -> list[Problem]:
    """Every problem of the team: its size first, then pick by pick. Empty when it is legal.

    Finding near names is slow, so only the first `suggestions` problems get one.
    """
    rules = EDITIONS[edition]
    problems = []
    if len(team.picks) != TEAM_SIZE:
        message = f"A team needs exactly {TEAM_SIZE} Pokémon; this one has {len(team.picks)}."
        problems.append(Problem("team_size", "team", message))
    species: set[str] = set()
    items: set[str] = set()
    for index, pick in enumerate(team.picks):
        found = check_pick(pick, edition)
        if pick.species in species:
            message = f"Species Clause: the team already has {_name('species', pick.species)}."
            found.append(Problem("species_clause", "species", message))
        if pick.item and pick.item in items:
            message = f"Item Clause: a teammate already holds {_name('item', pick.item)}."
            found.append(Problem("item_clause", "item", message))
        species.add(pick.species)
        if rules.items:
            items.add(pick.item)
        problems += [msgspec.structs.replace(problem, pick=index) for problem in found]
    problems[:suggestions] = [_with_suggestion(problem, team) for problem in problems[:suggestions]]
    return problems


def check_pick(pick: Pick, edition: str) -> list[Problem]:
    """The problems that a pick has whatever its teammates are, without suggestions."""
    rules = EDITIONS[edition]
    return [
        *_check_species(pick),
        *_check_item(pick, rules),
        *_check_ability(pick),
        *_check_spread(pick, rules),
        *_check_moves(pick),
    ]


def quoted(text: str) -> str:
    """Someone's text for a message: short, in quotes, with control codes escaped."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def _name(field: Field, key: str) -> str:
    return _NAMES[field].get(key) or quoted(key)


def _with_suggestion(problem: Problem, team: Team) -> Problem:
    if problem.pick is None:
        return problem
    pick, field = team.picks[problem.pick], problem.field
    own: tuple[str, ...] = ()
    if species := DEX.species.get(pick.species):
        own = {"moves": species.moves, "ability": species.abilities}.get(field, ())
    if problem.kind == "unlearnable_move" or problem.kind.startswith("unknown_"):
        text = getattr(pick, field) if problem.move is None else pick.moves[problem.move]
        key = to_id(text[:_LONGEST_QUOTE])
        suggestion = _nearest(field, key, own)
        if suggestion is None and problem.kind != "unlearnable_move":
            suggestion = _nearest(field, key, ())
        return msgspec.structs.replace(problem, suggestion=suggestion)
    return problem


@lru_cache(maxsize=4096)
def _nearest(field: Field, key: str, among: tuple[str, ...]) -> str | None:
    names = _NAMES[field]
    matches = get_close_matches(key, among or names, n=1, cutoff=0.75)
    return names[matches[0]] if matches else None


def _unknown(kind: Kind, field: Field, text: str) -> Problem:
    if to_id(text) in _NAMES[field]:
        return Problem(kind, field, f"{quoted(text)} must be written as an id: {to_id(text)!r}.")
    message = f"The pool has no {kind.removeprefix('unknown_')} called {quoted(text)}."
    return Problem(kind, field, message)


def _check_species(pick: Pick) -> Iterator[Problem]:
    species = DEX.species.get(pick.species)
    if species is None:
        yield _unknown("unknown_species", "species", pick.species)
    elif pick.gender and pick.gender not in (genders := tuple(species.gender or "MF")):
        allowed = " or ".join(f"{_GENDERS[gender]} ({gender})" for gender in genders)
        message = f"{species.name} is {allowed}, not {quoted(pick.gender)}."
        yield Problem("wrong_gender", "gender", message)


def _check_item(pick: Pick, rules: Edition) -> Iterator[Problem]:
    if not pick.item:
        return
    known = pick.item in DEX.items
    if not known:
        yield _unknown("unknown_item", "item", pick.item)
    if not rules.items:
        holder, item = _name("species", pick.species), _name("item", pick.item)
        message = f"{holder} holds {item}, but {rules.name} has no items."
        first = next(name for name, edition in EDITIONS.items() if edition.items)
        yield Problem("edition_limit", "item", message, allowed_in=first if known else None)


def _check_ability(pick: Pick) -> Iterator[Problem]:
    species = DEX.species.get(pick.species)
    own = species.abilities if species else ()
    if not pick.ability or pick.ability in own:
        return
    if (key := to_id(pick.ability)) in DEX.banned_abilities:
        message = f"{DEX.banned_abilities[key]} is banned in every edition ({_BAN_REASONS[key]})."
        yield Problem("banned_ability", "ability", message)
    elif pick.ability not in DEX.abilities:
        yield _unknown("unknown_ability", "ability", pick.ability)
    elif species:
        choices = " or ".join(DEX.abilities[ability] for ability in own)
        message = f"{species.name} cannot have {DEX.abilities[key]}, only {choices}."
        yield Problem("wrong_ability", "ability", message)


def _check_spread(pick: Pick, rules: Edition) -> Iterator[Problem]:
    nature = DEX.natures.get(pick.nature or "serious")
    if nature is None:
        yield _unknown("unknown_nature", "nature", pick.nature)
    elif nature.plus and not rules.spreads:
        yield _needs_spreads(pick, "nature", f"is {nature.name}", "only neutral natures", rules)
    if pick.evs != NO_EVS:
        wrong = list(_check_range(pick, "ev_range", "evs", pick.evs, MAX_EV))
        if (total := sum(pick.evs.values())) > MAX_EV_TOTAL:
            owner = _name("species", pick.species)
            message = f"{owner} has {total} EVs in all; the limit is {MAX_EV_TOTAL}."
            wrong.append(Problem("ev_total", "evs", message))
        yield from wrong
        if not rules.spreads:
            yield _needs_spreads(pick, "evs", "has EVs", "none", rules, sound=not wrong)
    if pick.ivs != PERFECT_IVS:
        wrong = list(_check_range(pick, "iv_range", "ivs", pick.ivs, MAX_IV))
        yield from wrong
        if not rules.spreads:
            limit = f"{MAX_IV} in every stat"
            yield _needs_spreads(pick, "ivs", "has its own IVs", limit, rules, sound=not wrong)


def _needs_spreads(
    pick: Pick, field: Field, fact: str, limit: str, rules: Edition, *, sound: bool = True
) -> Problem:
    message = f"{_name('species', pick.species)} {fact}, but {rules.name} has {limit}."
    first = next(name for name, edition in EDITIONS.items() if edition.spreads)
    return Problem("edition_limit", field, message, allowed_in=first if sound else None)


def _check_range(
    pick: Pick, kind: Kind, field: Field, spread: Spread, most: int
) -> Iterator[Problem]:
    for stat, value in zip(STAT_NAMES.values(), spread.values(), strict=True):
        if not 0 <= value <= most:
            owner, unit = _name("species", pick.species), field[:2].upper()
            message = f"{owner} has {value} {stat} {unit}s; a stat takes 0 to {most}."
            yield Problem(kind, field, message)


def _check_moves(pick: Pick) -> Iterator[Problem]:
    if not 1 <= len(pick.moves) <= MAX_MOVES:
        owner = _name("species", pick.species)
        message = f"{owner} has {len(pick.moves)} moves; it needs 1 to {MAX_MOVES}."
        yield Problem("move_count", "moves", message)
    seen: set[str] = set()
    for index, move in enumerate(pick.moves):
        if move in seen:
            message = f"{_name('species', pick.species)} already has {_name('moves', move)}."
            yield Problem("duplicate_move", "moves", message, move=index)
        elif problem := _move_problem(pick, move):
            yield msgspec.structs.replace(problem, move=index)
        seen.add(move)


def _move_problem(pick: Pick, move: str) -> Problem | None:
    species = DEX.species.get(pick.species)
    learnset = species.moves if species else ()
    if move in learnset:
        return None
    if reason := DEX.banned_moves.get(to_id(move)):
        message = f"{quoted(move)} is banned in every edition ({reason})."
        return Problem("banned_move", "moves", message)
    if move not in DEX.moves:
        return _unknown("unknown_move", "moves", move)
    if species is None:
        return None
    message = f"{species.name} cannot learn {DEX.moves[move].name}."
    return Problem("unlearnable_move", "moves", message)
