"""A pick is one Pokémon as its trainer built it; a team is up to six of them."""

import msgspec

from pokelog_engine.dex import DEX, LEVEL, STATS


class Spread(msgspec.Struct, frozen=True, rename={"def_": "def"}):
    """One number for each stat: EVs or IVs."""

    hp: int
    atk: int
    def_: int
    spa: int
    spd: int
    spe: int

    def values(self) -> tuple[int, ...]:
        return (self.hp, self.atk, self.def_, self.spa, self.spd, self.spe)

    def __reduce__(self) -> str | tuple[type["Spread"], tuple[int, ...]]:
        """The defaults stay themselves in another process, so that a pick still omits them."""
        if self is NO_EVS:
            return "NO_EVS"
        return "PERFECT_IVS" if self is PERFECT_IVS else (Spread, self.values())


NO_EVS = Spread(0, 0, 0, 0, 0, 0)
PERFECT_IVS = Spread(31, 31, 31, 31, 31, 31)


class Pick(msgspec.Struct, frozen=True, omit_defaults=True):
    """Ids are Showdown's. An empty field is the neutral default."""

    species: str
    moves: tuple[str, ...]
    ability: str = ""
    gender: str = ""
    item: str = ""
    nature: str = ""
    evs: Spread = NO_EVS
    ivs: Spread = PERFECT_IVS

    def completed(self) -> "Pick":
        """The same pick with its default ability and gender written out."""
        species = DEX.species[self.species]
        return msgspec.structs.replace(
            self,
            ability=self.ability or species.abilities[0],
            gender=self.gender or species.gender or "M",
        )

    def stats(self) -> dict[str, int]:
        """The six stats at level 50."""
        base = DEX.species[self.species].base_stats
        nature = DEX.natures[self.nature or "serious"]
        stats = {}
        for stat, ev, iv in zip(STATS, self.evs.values(), self.ivs.values(), strict=True):
            core = (2 * base[stat] + iv + ev // 4) * LEVEL // 100
            percent = 110 if stat == nature.plus else 90 if stat == nature.minus else 100
            stats[stat] = core + LEVEL + 10 if stat == "hp" else (core + 5) * percent // 100
        return stats


class Team(msgspec.Struct, frozen=True):
    name: str
    picks: tuple[Pick, ...]  # the first one leads
