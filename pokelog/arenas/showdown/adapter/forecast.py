"""The facts of each candidate, gathered over the builds that the foe is likely to have."""

import copy
import math
from collections.abc import Iterable
from typing import Final, Literal

import attrs

from pokelog.arenas.showdown.adapter import dex
from pokelog.arenas.showdown.adapter.attacks import Attack, aim
from pokelog.arenas.showdown.adapter.builds import EVS, likely_builds
from pokelog.arenas.showdown.adapter.damage import Strike, is_shielded, strike
from pokelog.arenas.showdown.adapter.failures import failure
from pokelog.arenas.showdown.adapter.fighters import Fighter, Scene, scene_for
from pokelog.arenas.showdown.adapter.lineup import (
    foe_after_entry,
    foe_fighter,
    scene_after_entry,
    without_attack,
)
from pokelog.arenas.showdown.adapter.sightings import Camp
from pokelog.harness.observation import Damage, Matchup, MoveFacts, Side, Threat

Order = Literal["faster", "slower", "tie", "unknown"]

_PROVISOS: Final = {
    "assurance": "Assurance's target is not hurt first",
    "avalanche": "Avalanche's user is not hit first",
    "ficklebeam": "Fickle Beam does not double",
    "futuresight": "Future Sight lands on this target",
    "lashout": "Lash Out's user has no stat lowered first",
    "payback": "Payback's user moves in Speed order",
}


class Forecast:
    """Both Pokémon in play must be of species that the Pokédex has."""

    def __init__(
        self, foe: Side, camp: Camp, scene: Scene, format_: str, guesses: Iterable[str]
    ) -> None:
        self._side, self._scene = foe, scene
        shown = self._shown = foe.active
        builds, self._are_dealt = likely_builds(camp.active, shown.ability, format_)
        plain = foe_fighter(foe, camp)
        self._foes = [attrs.evolve(plain, ability=b.ability, item=b.item) for b in builds]
        self._shares = [build.share for build in builds]
        self._foe_hp = _fitting(shown.hp_percent, plain.stats["hp"])
        # A claim of failure may rest on no guess, so it is tried on all that the foe could have.
        self._any_foe = [
            attrs.evolve(
                plain, ability=ability, item="leftovers" if shown.item is None else shown.item
            )
            for ability in shown.possible_abilities or (shown.ability or "",)
        ]
        name = f"the foe's {shown.name}"
        build = f"{name} is no Illusion, and has {EVS} EVs a stat and a neutral nature"
        self._guesses = [*guesses, build]
        hidden = " and ".join(w for w in ("ability", "item") if getattr(shown, w) is None)
        if hidden and self._are_dealt:
            self._guesses.append(f"{name} has a usual Random Battle {hidden}")
        elif hidden:
            self._guesses += [f"{name} holds no item"] * (shown.item is None)
            self._guesses += [f"{name} may have any of its abilities"] * (shown.ability is None)
        if foe.can_terastallize:
            self._guesses.append("the foe does not terastallize first")

    def after_entry(self, own: Fighter) -> "Forecast":
        """Once this Pokémon has come in, and its ability has acted."""
        later = copy.copy(self)
        later._scene = scene_after_entry(own, self._scene)
        later._foes = [foe_after_entry(own, foe) for foe in self._foes]
        return later

    def facts(self, own: Fighter, move_id: str) -> MoveFacts | None:
        move = dex.move(move_id)
        if not move.data:
            return None
        attacks = [aim(move, own, foe, self._scene) for foe in self._foes]
        chances = [attack.hit_chance() for attack in attacks]
        reason, is_certain = self._failure(own, move)
        return MoveFacts(
            hit_chance=self._mean(chances),
            hit_chance_is_estimate=len(set(chances)) > 1,
            priority=attacks[0].priority(),
            effectiveness=None if attacks[0].is_status else attacks[0].effectiveness(),
            damage=self._damage(attacks, self._foe_hp),
            fails=reason if is_certain else "",
            blocked="" if is_certain else reason,
        )

    def matchup(self, own: Fighter, moves: Iterable[str], hazards: float = 0.0) -> Matchup:
        dealt = [
            self._damage([aim(move, own, foe, self._scene) for foe in self._foes], self._foe_hp)
            for move in map(dex.move, moves)
            if move.info.category != "status"
        ]
        threats = []
        for known in self._shown.moves:
            if known.pp != 0 and known.move.category != "status":
                move = dex.move(known.move.id)
                attacks = [aim(move, foe, own, self._scene) for foe in self._foes]
                if damage := self._damage(attacks, range(own.hp, own.hp + 1)):
                    threats.append(Threat(known.move.id, attacks[0].effectiveness(), damage))
        return Matchup(
            speed=self._speed(own),
            speed_is_estimate=True,
            threats=tuple(threats),
            best_damage=max(filter(None, dealt), key=lambda d: d.low + d.high, default=None),
            hazard_damage=hazards,
            exposure=max(dex.type_effect(each, own.types) for each in self._shown.types),
        )

    def _speed(self, own: Fighter) -> Order:
        verdicts: set[Order] = set()
        for foe in self._foes:
            scene = scene_for(self._scene, own, foe)
            lead = own.speed(scene) - foe.speed(scene)
            lead = -lead if "trickroom" in scene.effects else lead
            verdicts.add("faster" if lead > 0 else "slower" if lead < 0 else "tie")
        return verdicts.pop() if len(verdicts) == 1 else "unknown"

    def _failure(self, own: Fighter, move: dex.Move) -> tuple[str, bool]:
        found = []
        for foe in self._any_foe:
            if (each := failure(aim(move, own, foe, self._scene))) is None:
                return "", False
            found.append(each)
        may_change_type = self._side.can_terastallize or any(
            foe.ability in ("protean", "libero") for foe in self._any_foe
        )
        is_certain = all(f.lasting and not (f.by_type and may_change_type) for f in found)
        agree = len({each.reason for each in found}) == 1
        return found[0].reason if agree else "it fails whichever ability the foe has", is_certain

    def _damage(self, attacks: list[Attack], target_hp: range) -> Damage | None:
        first = attacks[0]
        if first.is_status:
            return None
        strikes = []
        for attack in attacks:
            if (
                each := Strike(0, 0, 0.0) if failure(attack) else strike(attack, target_hp)
            ) is None:
                return None
            strikes.append(each)
        notes = [*self._guesses, *filter(None, [_PROVISOS.get(first.id)])]
        notes += ["a substitute takes the damage in its owner's place"] * first.meets_substitute
        notes += [f"{first.target.species.name} shrugs off the first hit"] * is_shielded(first)
        if first.id == "foulplay" and first.target in self._foes and self._may_lack_attack():
            feeble = attrs.evolve(first, target=without_attack(first.target))
            strikes += filter(None, [None if failure(feeble) else strike(feeble, target_hp)])
            notes.append("a foe with no physical move may have the least Attack")
        most = first.target.stats["hp"]
        # Rounded outwards, so that the range still holds every roll.
        return Damage(
            low=math.floor(1000 * min(each.low for each in strikes) / most) / 10,
            high=math.ceil(1000 * max(each.high for each in strikes) / most) / 10,
            knockout=self._mean([each.knockout for each in strikes[: len(attacks)]]),
            assumptions=tuple(notes),
        )

    def _may_lack_attack(self) -> bool:
        categories = [known.move.category for known in self._shown.moves]
        return self._are_dealt and "physical" not in categories

    def _mean(self, values: list[float]) -> float:
        return round(sum(v * share for v, share in zip(values, self._shares, strict=True)), 4)


def _fitting(percent: int, most: int) -> range:
    """The HP that Showdown would show as this percentage."""
    if percent >= 100:
        return range(most, most + 1)
    lowest = (percent - 1) * most // 100 + 1
    return range(lowest, max(lowest, most - 1 if percent == 99 else percent * most // 100) + 1)
