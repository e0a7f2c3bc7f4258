"""One recorded game on the terminal: its story, or one turn's decisions."""

import textwrap
from collections.abc import Iterable, Sequence

from pokelog.analysis.judge import Judgement
from pokelog.analysis.judgements import Judgements
from pokelog.analysis.tables import Cells
from pokelog.arenas.engine.observe import observe
from pokelog.cli.terminal import Terminal
from pokelog.errors import WrongCall
from pokelog.harness.agent import Choice
from pokelog.harness.observation import Observation
from pokelog.harness.prompts.brief import Brief
from pokelog.harness.prompts.history import History, Turn
from pokelog.log.attempts import LoggedAttempt, attempts_of
from pokelog.log.reader import GameRecord
from pokelog.log.replay import Replay
from pokelog.text import counted, one_line

SEATS = ("p1", "p2")


def outcome(record: GameRecord) -> str:
    if record.end is None:
        return "damaged" if record.damaged else "unfinished"
    return "draw" if record.end.winner is None else f"{SEATS[record.end.winner]} won"


def show_game(terminal: Terminal, record: GameRecord) -> None:
    turns = _story(Replay(record).finish().narration())
    _show_heading(terminal, record)
    for turn in turns:
        terminal.line()
        terminal.line(f"Turn {turn.number}" if turn.number else "Start", "bold")
        _show_events(terminal, turn.events)
    terminal.line()
    winner = record.end.winner if record.end else None
    ending = outcome(record) if winner is None else f"{_player(record, winner)} won"
    terminal.line(f"Result: {ending}", "bold")


def show_turn(terminal: Terminal, record: GameRecord, turn: int, judgements: Judgements) -> None:
    replay = Replay(record)
    attempts = attempts_of(record)
    asked: list[tuple[int, Observation, Choice | None]] = []
    last_turn = 0

    def collect(step: int, choices: Sequence[Choice | None], seats: Iterable[int]) -> None:
        nonlocal last_turn
        for seat in seats:
            last_turn = replay.game.turn
            if last_turn == turn:
                asked.append((step, observe(replay.game, seat, replay.setup.told), choices[seat]))

    for index, step in replay:
        collect(index, step.choices, (seat for seat in (0, 1) if step.choices[seat]))
    # An unfinished game stops at a question, perhaps with attempts to answer it.
    collect(len(replay.steps), (None, None), (seat for seat in (0, 1) if replay.game.legal(seat)))
    if not asked:
        raise WrongCall(f"Game {record.id} has no turn {turn}. Choose one from 1 to {last_turn}.")
    judged = judgements.of(record, {step for step, _, _ in asked})
    verdicts = {(each.step, each.seat): each.judgement for each in judged}

    _show_heading(terminal, record)
    terminal.line()
    terminal.line(f"Turn {turn} of {last_turn}", "bold")
    for index, observation, choice in asked:
        seat = observation.seat
        terminal.line()
        request = "sends in a Pokémon" if observation.request == "switch" else "to choose"
        terminal.line(f"{_player(record, seat)} {request}", "bold reverse")
        _show_decision(terminal, observation, choice, verdicts.get((index, seat)))
        own = [each for each in attempts if (each.step, each.seat) == (index, seat)]
        for number, attempt in enumerate(own, 1):
            _show_attempt(terminal, number, attempt)
    for told in _story(replay.game.narration()):
        if told.number == turn:
            terminal.line()
            terminal.line("What happened", "bold reverse")
            _show_events(terminal, told.events)
    if judged:
        terminal.line()
        terminal.prose(
            "Win % is the judge's value of an action, from what that player could see. One search "
            "picks the best action and another values it, so a regret can be a little below zero."
        )
        terminal.prose(str(judgements.info))


def _player(record: GameRecord, seat: int) -> str:
    return f"{SEATS[seat]} {one_line(record.start.players[seat].label)}"


def _show_heading(terminal: Terminal, record: GameRecord) -> None:
    start = record.start
    terminal.line(f"Game {record.id}: {_player(record, 0)} against {_player(record, 1)}", "bold")
    length = f" in {counted(record.end.turns, 'turn')}" if record.end else ""
    teams = one_line(" against ".join(dict.fromkeys(start.team_names)))
    terminal.prose(f"{outcome(record)}{length}; {start.pairing} pairing, {teams}; pin {start.pin}")


def _story(lines: Sequence[str]) -> list[Turn]:
    return History(lines, 0, owners=SEATS).recent(len(lines))


def _show_events(terminal: Terminal, events: Sequence[str]) -> None:
    """A line for each move or switch, with what followed from it."""
    lines: list[list[str]] = []
    for event in events:
        if not lines or any(verb in event for verb in (" came in", " could not move", " used ")):
            lines.append([])
        lines[-1].append(event)
    for line in lines:
        terminal.prose("; ".join(line), style="", indent=2)


def _show_decision(
    terminal: Terminal, observation: Observation, choice: Choice | None, verdict: Judgement | None
) -> None:
    brief = Brief(observation, facts=True, turns=0)
    terminal.prose(f"Field: {'; '.join(brief.field) or 'clear'}", style="")
    terminal.line("Its own team:")
    for line in brief.own_team:
        terminal.prose(line, style="", indent=2)
    hidden = observation.teams == "hidden"
    terminal.line("What it knows of the foe:" if hidden else "The foe, whose sets it knows:")
    for block in brief.foe_team:
        state, *ledger = block.splitlines()
        terminal.prose(state, style="", indent=2)
        for line in ledger if hidden else ():
            terminal.prose(line.strip(), indent=4)
    if brief.matchup:
        terminal.prose(f"{observation.own.active.name} now: {brief.matchup}", style="")
    if brief.assumptions:
        terminal.prose(f"Estimates assume: {'; '.join(brief.assumptions)}")
    terminal.line()
    terminal.table(_candidates(brief, choice, verdict))
    terminal.line(_verdict(observation, choice, verdict), "bold")


def _candidates(brief: Brief, choice: Choice | None, verdict: Judgement | None) -> Cells:
    probabilities = choice.probabilities if choice else None
    rows = []
    for candidate, text in zip(brief.observation.candidates, brief.actions.values(), strict=True):
        marks = ["chosen"] * (choice is not None and choice.action == candidate.id)
        marks += ["best"] * (verdict is not None and verdict.best == candidate.id)
        name, _, facts = text.partition("; ")
        row = {"": ", ".join(marks), "Action": f"{candidate.kind} {name}"}
        if verdict:
            row["Win %"] = f"{100 * verdict.values[candidate.id]:.1f}"
        if probabilities:
            row["Its odds"] = f"{probabilities.get(candidate.id, 0):.0%}"
        rows.append(row | {"Facts": facts})
    headings = list(rows[0])
    numeric = [heading in ("Win %", "Its odds") for heading in headings]
    return Cells("", headings, numeric, [[one_line(cell) for cell in row.values()] for row in rows])


def _verdict(observation: Observation, choice: Choice | None, verdict: Judgement | None) -> str:
    if choice is None:
        return "No choice was recorded."
    name = next(each.name for each in observation.candidates if each.id == choice.action)
    action = one_line(f"{name} ({choice.action})")
    text = {
        "agent": f"Chose {action}",
        "forced": f"Had no choice but {action}",
        "fallback": f"FALLBACK, not the agent's choice ({one_line(choice.reason)}): {action}",
    }[choice.by]
    if choice.confidence is not None:
        text += f", with confidence {choice.confidence:.2f}"
    if verdict:
        text += f"; regret {100 * verdict.regret(choice.action):.1f} points"
    return f"{text}."


def _show_attempt(terminal: Terminal, number: int, logged: LoggedAttempt) -> None:
    result = logged.attempt.outcome
    facts = [result.verdict, result.detail, f"served by {result.served}" * bool(result.served)]
    facts.append(f"{result.milliseconds:,} ms")
    if usage := result.usage:
        facts.append(f"{usage.input:,} tokens in, {usage.output:,} out")
    terminal.line()
    terminal.line(
        one_line(f"Attempt {number}, {result.model}: {'; '.join(filter(None, facts))}"), "bold"
    )
    reply = "Raw reply (cut off at 1 MB):" if result.cut else "Raw reply:"
    for title, text in (("Request:", logged.attempt.request), (reply, logged.attempt.reply)):
        terminal.line(title)
        # Indented, so that a model's text cannot pass for one of our lines.
        terminal.line(textwrap.indent(text or "(none)", "  | ", lambda _: True))
