"""Why a move would do nothing as things stand. A rule that is not here counts as no failure."""

from typing import Final

import attrs

from pokelog.arenas.showdown.adapter.attacks import Attack
from pokelog.harness.prompts.texts import name_of

_ABSORBED_BY: Final = {
    "electric": ("lightningrod", "motordrive", "voltabsorb"),
    "fire": ("flashfire", "wellbakedbody"),
    "grass": ("sapsipper",),
    "ground": ("eartheater",),
    "water": ("dryskin", "stormdrain", "waterabsorb"),
}
_PROOF_AGAINST: Final = {
    "bulletproof": "bullet",
    "magicbounce": "reflectable",
    "overcoat": "powder",
    "soundproof": "sound",
    "windrider": "wind",
}
_STOP_PRIORITY: Final = ("armortail", "dazzling", "queenlymajesty")
_STATUS_PROOF: Final = {  # types, then abilities
    "brn": ("fire", "thermalexchange", "waterbubble", "waterveil"),
    "par": ("electric", "limber"),
    "psn": ("poison", "steel", "immunity"),
    "tox": ("poison", "steel", "immunity"),
    "slp": ("insomnia", "sweetveil", "vitalspirit"),
}
_MOST_LAYERS: Final = {"spikes": 3, "toxicspikes": 2}
_HP_COSTS: Final = {
    "substitute": 1 / 4,
    "clangoroussoul": 0.33,
    "bellydrum": 1 / 2,
    "filletaway": 1 / 2,
    "shedtail": 1 / 2,
}
_NEEDED_TYPES: Final = {"doubleshock": "electric", "burnup": "fire"}
_HEAL_AND_MORE: Final = ("wish", "junglehealing", "lunarblessing")
_UNMET: Final = "its condition is not met"
_IN_EFFECT: Final = "it is already in effect"


@attrs.frozen
class Failure:
    reason: str
    lasting: bool = True  # false if a move of the foe that comes first could lift it
    by_type: bool = False  # the foe's Terastallization could lift it


def failure(attack: Attack) -> Failure | None:
    if found := _of_user(attack):
        return found
    info = attack.move.info
    if info.target == "foe_side" and attack.guard == "magicbounce":
        return _stopped(attack.guard)
    if info.target != "foe" or attack.id in ("curse", "futuresight"):
        return _already_so(attack) if attack.is_status else None
    return _immunity(attack) or (_of_status_move(attack) if attack.is_status else None)


def _stopped(by: str, *, lasting: bool = True) -> Failure:
    return Failure(f"its {name_of(by)} stops it", lasting)


def _of_user(attack: Attack) -> Failure | None:
    user, id_ = attack.user, attack.id
    if id_ == "sleeptalk" and user.status != "slp" and user.ability != "comatose":
        return Failure("the user is awake", lasting=False)
    if (
        (id_ in ("fakeout", "firstimpression") and user.has_moved)
        or (id_ in ("healingwish", "lunardance", "batonpass") and not user.standing_allies)
        or (id_ == "revivalblessing" and not user.fainted_allies)
        or (id_ in _NEEDED_TYPES and _NEEDED_TYPES[id_] not in user.types)
    ):
        return Failure(_UNMET)
    if (
        user.share_of_hp <= _HP_COSTS.get(id_, 0)
        or (id_ == "auroraveil" and attack.scene.weather != "snowscape")
        or (id_ == "poltergeist" and not attack.target.item)
    ):
        return Failure(_UNMET, lasting=False)
    return None


def _already_so(attack: Attack) -> Failure | None:
    info, user, scene = attack.move.info, attack.user, attack.scene
    side = (attack.target if info.target == "foe_side" else user).conditions
    if (
        side.get(info.side_condition, 0) >= _MOST_LAYERS.get(info.side_condition, 1)
        or info.volatile in user.volatiles
        or (info.weather and info.weather == scene.weather and "pivot" not in info.tags)
        or (info.terrain and info.terrain == scene.terrain)
    ):
        return Failure(_IN_EFFECT, lasting=False)
    if info.heals and user.share_of_hp == 1 and attack.id not in _HEAL_AND_MORE:
        return Failure("there is no HP to restore", lasting=False)
    sign = -1 if user.ability == "contrary" else 1
    stages = [user.boosts.get(stat, 0) * sign * by for stat, by in info.user_boosts.items()]
    ends = [6 * abs(by) for by in info.user_boosts.values()]
    if stages and stages == ends and "boosts" in attack.move.data and not info.volatile:
        return Failure("the stats can change no further", lasting=False)
    return None


def _immunity(attack: Attack) -> Failure | None:
    target, guard, scene, flags = attack.target, attack.guard, attack.scene, attack.move.flags
    charted = not attack.is_status or attack.id == "thunderwave"
    if (
        (charted and not attack.effectiveness())
        or ("grass" in target.types and ("powder" in flags or attack.id == "leechseed"))
        or ("dark" in target.types and attack.is_status and attack.user.ability == "prankster")
    ):
        # A Flying type that roosts first is hit by Ground moves.
        return Failure("it is immune", lasting=attack.type != "ground", by_type=True)
    if (
        guard in _ABSORBED_BY.get(attack.type, ())
        or _PROOF_AGAINST.get(guard) in flags
        or (guard == "goodasgold" and attack.is_status)
        or (guard in _STOP_PRIORITY and attack.priority() > 0)
    ):
        return _stopped(guard)
    quakes = charted and attack.type == "ground" and attack.id != "thousandarrows"
    if quakes and not target.is_pinned(scene):
        lifts = (guard, target.item, *target.volatiles)
        for lift in ("levitate", "airballoon", "magnetrise"):
            if lift in lifts:
                return _stopped(lift)
    if scene.terrain == "psychicterrain" and attack.priority() > 0 and target.is_grounded(scene):
        return Failure("Psychic Terrain stops it", lasting=False, by_type=True)
    return None


def _of_status_move(attack: Attack) -> Failure | None:
    info, target = attack.move.info, attack.target
    if attack.meets_substitute and attack.id != "defog":
        return Failure("its substitute stops it")
    if info.volatile in target.volatiles and not info.foe_boosts:
        return Failure(_IN_EFFECT, lasting=False)
    if "phaze" in info.tags and not target.standing_allies:
        return Failure(_UNMET)
    status = "slp" if attack.id == "yawn" else info.status
    return _of_status(attack, status) if status and not info.foe_boosts else None


def _of_status(attack: Attack, status: str) -> Failure | None:
    target, scene, proof = attack.target, attack.scene, _STATUS_PROOF.get(status, ())
    corrodes = attack.user.ability == "corrosion" and status in ("psn", "tox")
    if not corrodes and any(type_ in proof for type_ in target.types):
        return Failure("it is immune", by_type=True)
    if attack.guard in (*proof, "comatose", "purifyingsalt"):
        return _stopped(attack.guard)
    if target.status:
        return Failure("it already has a status", lasting=False)
    if scene.terrain == "mistyterrain" or (scene.terrain, status) == ("electricterrain", "slp"):
        stopped = Failure(f"{name_of(scene.terrain)} stops it", lasting=False, by_type=True)
        return stopped if target.is_grounded(scene) else None
    if status == "slp" and scene.has_sleep_clause and target.sleeping_allies:
        # Not if that sleep is Rest's, or Natural Cure has ended it unseen.
        return Failure("Sleep Clause forbids it", lasting=False)
    return None
