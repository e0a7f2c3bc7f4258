import textwrap
from pathlib import Path

import pytest

from pokelog.errors import WrongCall
from pokelog.harness.agent import Agent
from pokelog.plugins import create

SOURCE = """
    from pathlib import Path
    from typing import Annotated, Literal

    import msgspec

    from pokelog.harness.agent import Agent

    class Tunable(Agent):
        def __init__(
            self,
            *,
            depth: int = 1,
            noise: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0,
            heat: float | None = None,
            facts: bool = True,
            effort: Literal["low", "high"] | None = None,
            url: str = "",
            book: Path | None = None,
        ):
            if depth > 9:
                raise ValueError("depth can be at most 9")
            self.options = dict(locals())

        def settings(self):
            return {}

        def choose(self, observation, context): ...

    class NoAgent: ...
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my agents.py"
    path.write_text(textwrap.dedent(SOURCE))
    return path


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("depth=3", 3),
        ("noise=.5", 0.5),
        ("noise=1", 1.0),
        ("heat=0.25", 0.25),
        ("facts=off", False),
        ("effort=low", "low"),
        ("url=http://localhost:1/v1?a=b", "http://localhost:1/v1?a=b"),
        ("book=openings.txt", Path("openings.txt")),
    ],
)
def test_options_take_the_constructors_types(file, option, value):
    got = create("agent", f"{file}:Tunable, {option}", Agent).instance.options[option.split("=")[0]]
    assert (got, type(got)) == (value, type(value))


@pytest.mark.parametrize(
    ("ending", "says"),
    [
        (":Tunable,dept=2", "Did you mean 'depth'"),
        (":Tunable,depth=deep", "cannot take depth=deep: expected int"),
        (":Tunable,depth=10", "depth can be at most 9"),
        (":Tunable,noise=2", "<= 1"),
        (":Tunable,heat=nan", "finite"),
        (":Tunable,effort=hihg", "Did you mean 'high'"),
        (":Tunable,depth=1,depth=2", "given twice"),
        (":Tunable,random", "is not an option"),
        (":Tunable,name=", "empty name"),
        (":Tunable,name=\udcff", "not UTF-8"),
        (":Tuneable", "Did you mean 'Tunable'"),
        (":NoAgent", "must be a subclass of pokelog.harness.agent.Agent"),
        ("", "Name the agent's class"),
        ("x.py:Tunable", "Cannot read"),
    ],
)
def test_a_mistaken_spec_names_cause_and_cure(file, ending, says):
    with pytest.raises(WrongCall, match=says):
        create("agent", f"{file}{ending}", Agent)


def test_the_label_is_the_spec_unless_one_is_given(file):
    assert create("agent", f"{file}:Tunable,depth=2", Agent).label == f"{file}:Tunable,depth=2"
    assert create("agent", f"{file}:Tunable,name=deep,depth=2", Agent).label == "deep"


def test_editing_a_file_makes_another_kind_but_moving_it_does_not(file, tmp_path):
    before = create("agent", f"{file}:Tunable", Agent).kind
    moved = tmp_path / "moved.py"
    moved.write_bytes(file.read_text().replace("\n", "\r\n").encode())
    assert create("agent", f"{moved}:Tunable", Agent).kind == before
    file.write_text(file.read_text().replace("at most 9", "9 at most"))
    assert create("agent", f"{file}:Tunable", Agent).kind != before


def test_a_file_that_raises_is_reported_with_its_line(tmp_path):
    path = tmp_path / "broken.py"
    path.write_text("\nimport no_such_module\n")
    with pytest.raises(WrongCall, match=r"no_such_module.*broken.py, line 2"):
        create("agent", f"{path}:Mine", Agent)


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(WrongCall, match="Did you mean 'heuristic'"):
        create("agent", "Heurestic,noise=0.1", Agent)
