"""A recorded game's turns, as the rules read them, from either arena."""

from collections.abc import Iterator

import attrs

from pokelog.analysis.taxonomy.rules import Turn
from pokelog.analysis.taxonomy.story import Story
from pokelog.arenas.engine.observe import observe
from pokelog.harness.agent import Choice
from pokelog.harness.observation import Observation
from pokelog.log.reader import GameRecord
from pokelog.log.replay import Replay
from pokelog.log.rooms import decisions_in, is_from_showdown, room_of, transcript_of

_Seen = tuple[int, Observation, Choice]  # with its step


def turns_of(record: GameRecord) -> list[Turn]:
    """Forced moves and fallbacks are not the player's, and are left out."""
    turns: dict[tuple[int, int], Turn] = {}
    if is_from_showdown(record):
        story = Story(transcript_of(record).lines)
        seen = [(d.step, d.observation, d.choice) for d in decisions_in(record) if d.choice]
        if room_of(record).seat is None:
            # A replay shows both players' turns, also those whose choice it never reveals.
            turns = {(n, seat): Turn(n, seat, story) for n in story.turns if n for seat in (0, 1)}
    else:
        replay = Replay(record)
        seen = list(_observed(replay))
        story = Story(() if replay.posed else replay.game.narration())
    for step, observation, choice in seen:
        key = (observation.turn, observation.seat)
        if observation.request == "move":
            turns.pop(key, None)  # a server may refuse a choice and ask again
            if choice.by == "agent":
                turns[key] = Turn(*key, story, step, observation, choice.action)
    return [
        attrs.evolve(turn, follows_own_choice=(number - 1, seat) in turns)
        for (number, seat), turn in sorted(turns.items())
    ]


def _observed(replay: Replay) -> Iterator[_Seen]:
    for index, step in replay:
        for seat, choice in enumerate(step.choices):
            if choice and choice.by == "agent":
                yield index, observe(replay.game, seat, replay.setup.told), choice
