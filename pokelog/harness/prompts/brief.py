"""The lines of text that a template arranges into a prompt."""

from functools import cached_property

import msgspec

from pokelog.harness import ledger
from pokelog.harness.observation import Candidate, Damage, Matchup, Observation, Pokemon, Side
from pokelog.harness.prompts import texts
from pokelog.harness.prompts.history import History
from pokelog.harness.validation import label_candidates
from pokelog_engine.editions import EDITIONS

# Part of every model agent's id. Raise it when this package or the facts put things differently.
WORDING = 1

_SPEED = {
    "faster": "faster than the foe",
    "slower": "slower than the foe",
    "tie": "as fast as the foe",
    "unknown": "unknown who is faster",
}


class Brief:
    """Each public attribute is a template's to use; docs/models.md lists them."""

    def __init__(self, observation: Observation, *, facts: bool, turns: int) -> None:
        self.observation = observation if facts else _without_facts(observation)
        self.edition = EDITIONS.get(observation.format)
        self.facts = facts
        self._turns = turns
        self._history = History(observation.history, observation.seat)

    @property
    def roster(self) -> list[str]:
        """The player's team, with nothing that changes during a game."""
        return [
            f"{pokemon.name} L{pokemon.level}: {ledger.stat_line(pokemon.stats or {})}; "
            + ", ".join(known.move.name for known in pokemon.moves)
            for pokemon in sorted(self.observation.own.team, key=lambda each: each.species)
        ]

    @cached_property
    def own_moves(self) -> dict[str, str]:
        moves = {
            known.move.id: known.move for each in self.observation.own.team for known in each.moves
        }
        return {moves[id_].name: texts.move_text(moves[id_]) for id_ in sorted(moves)}

    @property
    def glossary(self) -> dict[str, str]:
        """The other rules that bear on this decision, by name."""
        own, foe = self.observation.own, self.observation.foe
        living = [each for each in (*own.team, *foe.team) if each.hp_percent]
        moves = [known.move for each in foe.team if each.active for known in each.moves]
        moves += [each.move for each in self.observation.candidates if each.move]
        entries = {each.name: texts.move_text(each) for each in moves}
        abilities = [each.ability or "" for each in living]
        if foe.active.ability is None:
            abilities += foe.active.possible_abilities
        entries |= {texts.name_of(each): texts.ability_text(each) for each in abilities}
        items = [each.item or "" for each in living]
        entries |= {texts.name_of(each): texts.item_text(each) for each in items}
        field = self.observation.field
        conditions = [
            field.weather,
            field.terrain,
            *field.effects,
            *own.conditions,
            *foe.conditions,
        ]
        conditions += [*own.volatiles, *foe.volatiles, *(each.status for each in living)]
        for each in conditions:
            entries.setdefault(texts.condition_name(each), texts.condition_text(each))
        return {name: text for name, text in entries.items() if text and name not in self.own_moves}

    @property
    def field(self) -> list[str]:
        field, seat = self.observation.field, self.observation.seat
        effects = filter(None, (field.weather, field.terrain, *field.effects))
        lines = [self._condition(each) for each in effects]
        for owner, side, side_seat in (
            ("your", self.observation.own, seat),
            ("the foe's", self.observation.foe, 1 - seat),
        ):
            for condition, layers in side.conditions.items():
                named = self._condition(condition, side_seat)
                lines.append(f"on {owner} side: {f'{layers} layers of ' * (layers > 1)}{named}")
        return lines

    @property
    def own_team(self) -> list[str]:
        lines = []
        for slot, pokemon in enumerate(self.observation.own.team, 1):
            parts = self._state(pokemon, self.observation.own, self.observation.seat)
            if pokemon.hp_percent:
                parts.append(texts.name_of(pokemon.ability or ""))
                parts.append(texts.name_of(pokemon.item or ""))
                if pokemon.tera_type and self.observation.own.can_terastallize:
                    parts.append(f"Tera type {pokemon.tera_type.capitalize()}")
            lines.append(f"{slot}. {'; '.join(filter(None, parts))}")
        return lines

    @property
    def foe_team(self) -> list[str]:
        """Each known Pokémon, with its ledger on the lines below it."""
        foe, blocks = self.observation.foe, []
        for pokemon in foe.team:
            lines = ["; ".join(self._state(pokemon, foe, 1 - self.observation.seat))]
            entries = list(ledger.about(pokemon, self.observation.format))
            known = [f"{e.topic} {e.text}" for e in entries if e.certainty == "known"]
            unknown = [
                f"{e.topic} ({e.text})" if e.text else e.topic
                for e in entries
                if e.certainty == "unknown"
            ]
            lines += [f"known: {'; '.join(known)}"] * bool(known)
            lines += [f"unknown: {'; '.join(unknown)}"] * bool(unknown)
            lines += [f"{e.topic}: {e.text}" for e in entries if e.certainty == "estimated"]
            blocks.append("\n  ".join(lines))
        if unseen := foe.size - len(foe.team):
            blocks.append(f"{unseen} more, unknown")
        return blocks

    @property
    def history(self) -> list[str]:
        return [
            f"{f'Turn {turn.number}' if turn.number else 'Start'}: {'; '.join(turn.events)}"
            for turn in self._history.recent(self._turns)
        ]

    @property
    def matchup(self) -> str:
        """How the active Pokémon stands against the foe; empty without facts."""
        matchup = self.observation.matchup
        return "; ".join(self._matchup(matchup)) if matchup else ""

    @property
    def assumptions(self) -> list[str]:
        return ledger.assumptions(self.observation)

    @cached_property
    def actions(self) -> dict[str, str]:
        """Each legal action's label, and what is known about it."""
        labels = label_candidates(self.observation.candidates)
        return {label: "; ".join(self._action(each)) for label, each in labels.items()}

    def _condition(self, condition: str, seat: int | None = None, species: str = "") -> str:
        turn = self._history.since(condition, seat, species)
        since = "" if turn is None else f" since turn {turn}" if turn else " since the start"
        return texts.condition_name(condition) + since

    def _state(self, pokemon: Pokemon, side: Side, seat: int) -> list[str]:
        if not pokemon.hp_percent:
            return [pokemon.name, "fainted"]
        level = "" if self.edition else f" L{pokemon.level}"
        types = "/".join(each.capitalize() for each in pokemon.types)
        parts = [f"{pokemon.name}{level} ({types})", f"HP {pokemon.hp_percent}%"]
        if pokemon.terastallized:
            parts.append(f"terastallized to {(pokemon.tera_type or '').capitalize()}")
        if pokemon.status:
            parts.append(self._condition(pokemon.status, seat, pokemon.species))
        if pokemon.active:
            parts += ["IN PLAY", texts.stages(side.boosts)]
            parts += [self._condition(each, seat, pokemon.species) for each in side.volatiles]
        return list(filter(None, parts))

    def _action(self, candidate: Candidate) -> list[str]:
        parts = [candidate.name]
        if candidate.terastallize:
            parts.append("terastallizing first")
        if candidate.slot is not None and not self.observation.own.team[candidate.slot].hp_percent:
            return [*parts, "revives it with half its HP, and it stays on the bench"]
        if move := candidate.move:
            own = self.observation.own.active.moves
            parts += [f"PP {e.pp}" for e in own if e.move.id == move.id and e.pp is not None]
        if facts := candidate.facts:
            if facts.fails:
                return [*parts, f"will do nothing to this foe: {facts.fails}"]
            if facts.blocked:
                parts.append(f"will do nothing unless the foe's move changes this: {facts.blocked}")
            if facts.priority:
                parts.append(f"priority {facts.priority:+}")
            if facts.hit_chance is not None and facts.hit_chance < 1:
                guessed = " (estimate)" * facts.hit_chance_is_estimate
                parts.append(f"hits {_chance(facts.hit_chance)}{guessed}")
            if facts.effectiveness is not None:
                parts.append(f"effectiveness x{facts.effectiveness:g}")
            if facts.damage:
                parts.append(f"deals {_damage(facts.damage)}")
        if matchup := candidate.matchup:
            if matchup.hazard_damage:
                parts.append(f"hazards take {matchup.hazard_damage:.0f}%")
            parts += self._matchup(matchup)
            if matchup.best_damage:
                parts.append(f"its best move deals {_damage(matchup.best_damage)}")
        return parts

    def _matchup(self, matchup: Matchup) -> list[str]:
        guessed = matchup.speed_is_estimate and matchup.speed != "unknown"
        names = {each.move.id: each.move.name for each in self.observation.foe.active.moves}
        return [_SPEED[matchup.speed] + " (estimate)" * guessed] + [
            f"{names.get(each.move, each.move)} would deal it {_damage(each.damage)}"
            for each in matchup.threats
        ]


def _damage(damage: Damage) -> str:
    low, high = f"{damage.low:.0f}", f"{damage.high:.0f}"
    notes = [f"KO {_chance(damage.knockout)}"] * (damage.knockout > 0)
    notes += ["estimate"] * bool(damage.assumptions)
    span = f"{low}%" if low == high else f"{low}-{high}%"
    return f"{span} ({', '.join(notes)})" if notes else span


def _chance(chance: float) -> str:
    """Rounding never turns a doubt into a certainty."""
    percent = round(100 * chance)
    return f"{min(max(percent, 1), 99) if 0 < chance < 1 else percent}%"


def _without_facts(observation: Observation) -> Observation:
    replace = msgspec.structs.replace
    candidates = tuple(replace(each, facts=None, matchup=None) for each in observation.candidates)
    return replace(observation, candidates=candidates, matchup=None)
