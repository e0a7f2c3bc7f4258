"""Our engine's games as a Showdown player would get them: the narration, and a request."""

import random
from collections import Counter

from pokelog.arenas.engine.observe import observe
from pokelog.arenas.showdown.adapter.observer import Observer
from pokelog.arenas.showdown.adapter.request import Member, Options, Request, Slot, Squad
from pokelog.harness.fallback import ladder
from pokelog_engine.game import Game
from pokelog_engine.teams.library import random_team

# The engine tells these too, though no line announces them or their end.
UNANNOUNCED = {"choicelock", "lockedmove", "stall", "defensecurl", "rollout", "furycutter"}
UNANNOUNCED |= {"lockon", "protect", "endure", "roost", "flinch", "focuspunch"}
SHOWN = ("species", "name", "level", "types", "base_stats", "hp_percent", "active", "gender")


def request_for(seen):
    members = tuple(
        Member(
            ident=f"p{seen.seat + 1}: {each.name}",
            details=f"{each.name}, L{each.level}, {each.gender}",
            condition=f"{each.hp}/{each.stats['hp']} {each.status}" if each.hp else "0 fnt",
            active=each.active,
            stats={stat: value for stat, value in each.stats.items() if stat != "hp"},
            moves=tuple(known.move.id for known in each.moves),
            item=each.item,
            ability=each.ability,
        )
        for each in seen.own.team
    )
    if seen.request == "switch":
        return Request(Squad(members), force_switch=(True,))
    moves = tuple(Slot(each.move.id) for each in seen.candidates if each.move)
    trapped = all(each.kind == "move" for each in seen.candidates)
    return Request(Squad(members), (Options(moves, trapped),))


def both_observations(edition, seed):
    """At each decision of a game, the engine's own observation and the adapter's."""
    teams = (random_team(edition, 2 * seed), random_team(edition, 2 * seed + 1))
    game, dice = Game(edition, teams, seed), random.Random(seed)
    observers = [Observer(edition, seat) for seat in (0, 1)]
    while not game.over:
        choices = [None, None]
        for seat in filter(game.legal, (0, 1)):
            ours = observe(game, seat, "hidden")
            yield ours, observers[seat].observe(ours.history, ours.turn, request_for(ours))
            pick = dice.choice(ours.candidates) if dice.random() < 0.6 else ladder(ours)
            choices[seat] = pick.id
        game.step(tuple(choices))


def differences(ours, adapted, tally=None):
    """Each public fact that differs. `tally` counts them, and what only the engine knows."""
    tally = Counter() if tally is None else tally
    pairs = {"field": (ours.field, adapted.field)}
    pairs["candidates"] = tuple([each.id for each in o.candidates] for o in (ours, adapted))
    for name in ("own", "foe"):
        a, b = getattr(ours, name), getattr(adapted, name)
        pairs[f"{name} side"] = tuple((s.size, len(s.team), s.conditions) for s in (a, b))
        if a.active.hp_percent:
            pairs[f"{name} boosts"] = (a.boosts, b.boosts)
            pairs[f"{name} last move"] = (a.last_move, b.last_move)
            pairs[f"{name} volatiles"] = tuple(set(s.volatiles) - UNANNOUNCED for s in (a, b))
        for x, y in zip(a.team, b.team, strict=False):
            pairs |= {f"{name} {x.species} {f}": (getattr(x, f), getattr(y, f)) for f in SHOWN}
            if not x.hp_percent:
                continue
            pp = tuple({known.move.id: known.pp for known in m.moves} for m in (x, y))
            pairs |= {
                f"{name} {x.species} moves": pp,
                f"{name} {x.species} status": (x.status, y.status),
            }
            for fact in ("ability", "item"):
                known, adapters = getattr(x, fact), getattr(y, fact)
                # The engine also knows what its edition bans, and infers a little more.
                if adapters is None and known is not None:
                    tally[f"{fact} known to the engine alone"] += (
                        ours.format != "v1" or fact != "item"
                    )
                    adapters = known if fact == "item" or known in y.possible_abilities else None
                pairs[f"{name} {x.species} {fact}"] = (known, adapters)
    for x, y in zip(ours.candidates, adapted.candidates, strict=False):
        if x.facts and y.facts:
            pairs[f"{x.id} data"] = (x.move, y.move)
            pairs[f"{x.id} priority"] = (x.facts.priority, y.facts.priority)
            if x.facts.effectiveness is not None:
                pairs[f"{x.id} effectiveness"] = (x.facts.effectiveness, y.facts.effectiveness)
        elif x.matchup:
            pairs[f"{x.id} hazards"] = (x.matchup.hazard_damage, y.matchup.hazard_damage)
    tally["facts"] += len(pairs)
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def damage_ranges(seen):
    """Of each move that works. Compare them only where the foe can hide nothing but an ability."""
    facts = {each.id: each.facts for each in seen.candidates if each.facts}
    return {
        id_: (f.damage.low, f.damage.high) for id_, f in facts.items() if f.damage and f.damage.high
    }
