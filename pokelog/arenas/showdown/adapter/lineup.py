"""Makes fighters of the Pokémon in an observation: as they stand, terastallized, or sent in."""

from typing import Final

import attrs

from pokelog.arenas.showdown.adapter import dex
from pokelog.arenas.showdown.adapter.builds import usual_stats
from pokelog.arenas.showdown.adapter.fighters import Fighter, Scene
from pokelog.arenas.showdown.adapter.roster import natural_types, shape
from pokelog.arenas.showdown.adapter.sightings import Camp, Seen, Stay
from pokelog.harness.observation import Pokemon, Side

_SPIKES: Final = (0, 1 / 8, 1 / 6, 1 / 4)
_WEATHER_SETTERS: Final = {
    "drizzle": "raindance",
    "drought": "sunnyday",
    "orichalcumpulse": "sunnyday",
    "sandstream": "sandstorm",
    "snowwarning": "snowscape",
}
_TERRAIN_SETTERS: Final = {"hadronengine": "electricterrain"} | {
    f"{kind}surge": f"{kind}terrain" for kind in ("electric", "grassy", "misty", "psychic")
}
# What Intimidate does to the Attack of a Pokémon with each ability, where it does not lower it.
_UNDAUNTED: Final = (
    dict.fromkeys(("contrary", "defiant", "guarddog"), 1)
    | dict.fromkeys(
        ("clearbody", "fullmetalbody", "hypercutter", "innerfocus", "mirrorarmor", "oblivious"), 0
    )
    | dict.fromkeys(("owntempo", "scrappy", "whitesmoke"), 0)
)
_OGERPON_BOOSTS: Final = {
    "ogerpon": "spe",
    "ogerponcornerstone": "def",
    "ogerponhearthflame": "atk",
    "ogerponwellspring": "spd",
}


def own_fighter(pokemon: Pokemon, side: Side, camp: Camp) -> Fighter:
    assert pokemon.stats is not None and pokemon.hp is not None
    seen = next((m for m in camp.team.values() if m.details.species.id == pokemon.species), None)
    stay = camp.stay if pokemon.active else Stay()
    return _fighter(pokemon, side, seen, stay, pokemon.stats, pokemon.hp)


def foe_fighter(side: Side, camp: Camp) -> Fighter:
    """With no ability or item but those that it has shown."""
    pokemon = side.active
    stats = usual_stats(camp.stay.forme or dex.species(pokemon.species), pokemon.level)
    hp = max(1, stats["hp"] * pokemon.hp_percent // 100)
    return _fighter(pokemon, side, camp.active, camp.stay, stats, hp)


def _fighter(
    pokemon: Pokemon, side: Side, seen: Seen | None, stay: Stay, stats: dict[str, int], hp: int
) -> Fighter:
    species = dex.species(pokemon.species)
    if stay.copied:
        stats = stats | usual_stats(stay.copied.species, stay.copied.level) | {"hp": stats["hp"]}
    allies = [each for each in side.team if each is not pokemon]
    fainted = sum(not each.hp_percent for each in allies)
    return Fighter(
        species=shape(species, stay),
        level=pokemon.level,
        natural_types=natural_types(species, stay),
        tera=(pokemon.tera_type or "") * pokemon.terastallized,
        stats=stats,
        hp=hp,
        status=pokemon.status,
        ability=pokemon.ability or "",
        item=pokemon.item or "",
        conditions=side.conditions,
        boosts=stay.boosts,
        volatiles=tuple(stay.volatiles),
        has_moved=bool(stay.moves),
        has_changed_type=stay.types is not None,
        failed=stay.failed,
        lost_item=bool(seen and seen.lost_item and not (stay.before and stay.before.lost_item)),
        times_hit=seen.times_hit if seen else 0,
        fainted_allies=fainted,
        standing_allies=side.size - 1 - fainted,
        sleeping_allies=sum(each.status == "slp" for each in allies),
    )


def without_attack(foe: Fighter) -> Fighter:
    """With no Attack EVs or IVs, as Random Battles deal a set that has no use for them."""
    attack = 2 * foe.species.base_stats["atk"] * foe.level // 100 + 5
    return attrs.evolve(foe, stats=foe.stats | {"atk": attack})


def terastallized(own: Fighter, tera: str) -> Fighter:
    """Ogerpon and Terapagos change forme as they do it."""
    own = attrs.evolve(own, tera=tera)
    if stat := _OGERPON_BOOSTS.get(own.species.id):
        raised = {stat: min(6, own.boosts.get(stat, 0) + 1)}
        return attrs.evolve(own, ability="", boosts=own.boosts | raised)
    if own.species.id == "terapagosterastal":
        stellar = dex.species("terapagosstellar")
        stats = usual_stats(stellar, own.level) | {"hp": own.stats["hp"]}
        return attrs.evolve(own, species=stellar, stats=stats, ability="")
    return own


def sent_in(own: Fighter, scene: Scene, *, is_entering: bool) -> tuple[Fighter, float]:
    """After the hazards on its side, and the percentage of its HP that they take."""
    own = attrs.evolve(own, is_entering=is_entering)
    if own.item == "heavydutyboots":
        return own, 0.0
    hazards, most, grounded = own.conditions, own.stats["hp"], own.is_grounded(scene)
    taken = 0
    if own.ability != "magicguard":
        taken += int(most * dex.type_effect("rock", own.types) / 8) * ("stealthrock" in hazards)
        taken += int(most * _SPIKES[min(hazards.get("spikes", 0), 3)]) * grounded
    boosts = {"spe": -1} if grounded and "stickyweb" in hazards else {}
    return attrs.evolve(own, hp=max(1, own.hp - taken), boosts=boosts), round(100 * taken / most, 1)


def scene_after_entry(own: Fighter, scene: Scene) -> Scene:
    return attrs.evolve(
        scene,
        weather=_WEATHER_SETTERS.get(own.ability, scene.weather),
        terrain=_TERRAIN_SETTERS.get(own.ability, scene.terrain),
    )


def foe_after_entry(own: Fighter, foe: Fighter) -> Fighter:
    if own.ability != "intimidate" or "substitute" in foe.volatiles:
        return foe
    stage = foe.boosts.get("atk", 0) + _UNDAUNTED.get(foe.ability, -1)
    return attrs.evolve(foe, boosts=foe.boosts | {"atk": max(-6, min(6, stage))})
