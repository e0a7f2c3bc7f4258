"""Teams in Showdown's export form, which its teambuilder and pokelog both read."""

from collections.abc import Iterable

from pokelog_engine.dex import DEX
from pokelog_engine.teams.legality import STAT_NAMES
from pokelog_engine.teams.picks import NO_EVS, PERFECT_IVS, Pick, Spread, Team


def export_teams(teams: Iterable[Team]) -> str:
    """A backup: each team under a header with its name. The teams must be legal."""
    blocks = []
    for team in teams:
        blocks += [f"=== [gen9] {team.name} ===", *map(export_pick, team.picks)]
    return "\n\n".join(blocks) + "\n"


def export_pick(pick: Pick) -> str:
    pick = pick.completed()
    species = DEX.species[pick.species]
    gender = "" if species.gender else f" ({pick.gender})"
    item = f" @ {DEX.items[pick.item]}" if pick.item else ""
    lines = [species.name + gender + item, f"Ability: {DEX.abilities[pick.ability]}"]
    lines += _spread_line("EVs", pick.evs, NO_EVS)
    if pick.nature:
        lines.append(f"{DEX.natures[pick.nature].name} Nature")
    lines += _spread_line("IVs", pick.ivs, PERFECT_IVS)
    lines += [f"- {DEX.moves[move].name}" for move in pick.moves]
    return "\n".join(lines)


def _spread_line(label: str, spread: Spread, neutral: Spread) -> list[str]:
    stats = zip(STAT_NAMES.values(), spread.values(), neutral.values(), strict=True)
    terms = [f"{value} {stat}" for stat, value, usual in stats if value != usual]
    return [f"{label}: {' / '.join(terms)}"] if terms else []
