"""Our engine's narration, fed through the Showdown adapter, gives our own observation's facts."""

import pytest

from pokelog.arenas.showdown.adapter import builds
from support.narrated import both_observations, damage_ranges, differences


@pytest.mark.parametrize(("edition", "seed"), [("v1", 4), ("v1", 7), ("v2", 8), ("v3", 20)])
def test_the_public_facts_are_the_same(edition, seed, monkeypatch):
    monkeypatch.setattr(builds, "EVS", 0)  # as in v1, so that the stats are no guess
    compared = 0
    for ours, adapted in both_observations(edition, seed):
        assert differences(ours, adapted) == {}
        foes = ours.foe.active, adapted.foe.active
        if edition == "v1" and foes[0].possible_abilities == foes[1].possible_abilities:
            assert damage_ranges(ours).items() <= damage_ranges(adapted).items()
        for mine, theirs in zip(ours.candidates, adapted.candidates, strict=True):
            if theirs.facts and theirs.facts.fails:
                assert mine.facts.fails or mine.facts.blocked
        compared += 1
    assert compared > 20
