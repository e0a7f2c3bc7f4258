"""Works out the decisions of a replay, which holds neither requests nor choices.

A player is taken to have had the Pokémon and moves that the replay ever shows, and no others.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Final

import attrs
from msgspec.structs import replace

from pokelog.arenas.showdown.adapter.builds import likely_builds, usual_stats
from pokelog.arenas.showdown.adapter.lines import Line, seat_in
from pokelog.arenas.showdown.adapter.observer import Observer
from pokelog.arenas.showdown.adapter.request import Member, Options, Request, Slot, Squad
from pokelog.arenas.showdown.adapter.sightings import Camp, Details, Seen
from pokelog.arenas.showdown.adapter.tracker import Tracker
from pokelog.harness.agent import Choice
from pokelog.harness.observation import Candidate, Observation
from pokelog.log.events import GameEvent, Observed, Step, Steps
from pokelog.log.transcript import Transcript
from pokelog_engine.dex import to_id

_MOST_DECISIONS: Final = 2000
_MOST_CHARACTERS: Final = 2_000_000
_MOST_MOVES: Final = 8  # its own, and those of an Illusion of it
_GUESS: Final = "its own stats, and any item or ability that it never showed, are usual ones"
_LIFT_FAILURES: Final = (
    *("corrosion", "infiltrator", "moldbreaker", "prankster", "scrappy"),
    *("galvanize", "liquidvoice", "pixilate", "contrary", "triage", "galewings"),
)


@attrs.frozen
class _Deed:
    heard: int  # lines, when it was chosen
    turn: int
    seat: int
    move: str = ""
    newcomer: str = ""  # a nickname
    terastallizes: bool = False
    is_replacement: bool = False


def reconstruct(told: Transcript) -> list[GameEvent]:
    """A step for each choice that shows, of one seat each. Only plain Gen 9 singles have any."""
    if "|gen|9" not in told.lines or any(line.startswith("|switch|p1b") for line in told.lines):
        return []
    whole = Tracker()
    whole.catch_up(told.lines)
    teams = [camp.team.values() for camp in whole.camps]
    if sum(map(len, told.lines)) > _MOST_CHARACTERS or any(
        len(team) > 6 or any(len(mon.spent) > _MOST_MOVES for mon in team) for team in teams
    ):
        return []
    observers = [Observer(told.format, seat, [_GUESS]) for seat in (0, 1)]
    events: list[GameEvent] = []
    logged = 0
    for deed in sorted(_deeds(told.lines), key=lambda deed: deed.heard)[:_MOST_DECISIONS]:
        # An Illusion can make a choice look impossible, and it is then left out.
        with contextlib.suppress(LookupError, ValueError, ArithmeticError, StopIteration):
            history = told.lines[: deed.heard]
            seen, chosen = _observe(observers[deed.seat], whole.camps[deed.seat], history, deed)
            choice = Choice(chosen.id, by="agent" if len(seen.candidates) > 1 else "forced")
            news = replace(seen, history=seen.history[logged:])
            events.append(Observed(step=len(events) // 2, observation=news, milliseconds=0))
            events.append(Steps(steps=(Step((None, choice) if deed.seat else (choice, None), 0),)))
            logged = deed.heard
    return events


def _deeds(lines: Sequence[str]) -> Iterator[_Deed]:
    turn = turn_began = upkeep = 0
    choosing: set[int] = set()  # seats whose choice for this turn has not shown yet
    terastallized: set[int] = set()
    for index, line in enumerate(map(Line.parse, lines)):
        if line.kind == "turn":
            turn, turn_began, upkeep = int(line.args[0]), index + 1, 0
            choosing, terastallized = {0, 1}, set()
        elif line.kind == "upkeep":
            upkeep, choosing = index + 1, set()
        elif turn and line.args and line.args[0].startswith(("p1a: ", "p2a: ")):
            seat = seat_in(line.args[0])
            if line.kind == "-terastallize":
                terastallized.add(seat)
            elif line.kind == "switch" and seat in choosing:
                yield _Deed(turn_began, turn, seat, newcomer=line.name)
            elif line.kind == "switch":
                yield _Deed(upkeep or index, turn, seat, newcomer=line.name, is_replacement=True)
            elif line.kind == "move" and seat in choosing and not line.cause and line.args[1:]:
                yield _Deed(turn_began, turn, seat, to_id(line.args[1]), "", seat in terastallized)
            if line.kind in ("switch", "drag", "move", "cant", "faint"):
                choosing.discard(seat)
            if line.kind == "faint" and upkeep:  # on entering, so a further choice follows
                upkeep = index + 1


def _observe(
    observer: Observer, whole: Camp, history: Sequence[str], deed: _Deed
) -> tuple[Observation, Candidate]:
    observer.tracker.catch_up(history)
    camp = observer.tracker.camps[deed.seat]
    names = list(whole.team)
    now = [camp.team.get(name) or Seen(_untouched(whole.team[name])) for name in names]
    members = tuple(
        _member(name, mon, whole.team[name], name == camp.stay.name, observer.format)
        for name, mon in zip(names, now, strict=True)
    )
    active = names.index(camp.stay.name)
    moves = tuple(map(Slot, dict.fromkeys([*members[active].moves, *filter(None, [deed.move])])))
    if deed.terastallizes:
        tera = whole.tera_type
        members = tuple(replace(each, tera_type=tera * each.active) for each in members)
    options = () if deed.is_replacement else (Options(moves, False, deed.terastallizes),)
    seen = observer.observe(history, deed.turn, Request(Squad(members), options, (not options,)))
    team = tuple(
        replace(each, ability=mon.ability or _ability(whole.team[name]), item=mon.item)
        for name, mon, each in zip(names, now, seen.own.team, strict=True)
    )
    candidates = seen.candidates
    abilities = now[active].details.species.abilities
    if team[active].ability is None and any(each in _LIFT_FAILURES for each in abilities):
        candidates = tuple(map(_without_certainty, candidates))
    wanted = f"switch {names.index(deed.newcomer) + 1}" if deed.newcomer else f"move {deed.move}"
    wanted += " terastallize" * deed.terastallizes
    chosen = next(each for each in candidates if each.id == wanted)
    return replace(seen, own=replace(seen.own, team=team), candidates=candidates), chosen


def _untouched(mon: Seen) -> Details:
    return attrs.evolve(mon.details, tera="")


def _ability(mon: Seen) -> str | None:
    options = mon.possible_abilities
    return options[0] if len(options) == 1 else None


def _member(name: str, mon: Seen, last: Seen, is_active: bool, format_: str) -> Member:
    details, health = mon.details, mon.health
    build = likely_builds(mon, mon.ability or last.ability, format_)[0][0]
    stats = usual_stats(details.species, details.level)
    most = stats.pop("hp")
    hp = health.hp and max(1, most * health.hp // health.most)
    return Member(
        ident=f": {name}",
        details=f"{details.species.name}, L{details.level}, {details.gender}",
        condition=f"{hp}/{most} {health.status}".strip(),
        active=is_active,
        stats=stats,
        moves=tuple(last.spent),
        item=build.item if mon.item is None else mon.item,
        ability=build.ability,
        tera_type=details.tera,
        terastallized=details.tera,
    )


def _without_certainty(candidate: Candidate) -> Candidate:
    facts = candidate.facts
    if facts is None or not facts.fails:
        return candidate
    return replace(candidate, facts=replace(facts, fails="", blocked=facts.fails))
