"""A recorded game as a Showdown protocol log, and as Showdown's saved replay page."""

import html
import re

from pokelog.log.reader import GameRecord
from pokelog.log.replay import Replay
from pokelog.log.rooms import is_from_showdown, transcript_of
from pokelog.text import one_line

_RENDERER = "https://play.pokemonshowdown.com/js/replay-embed.js"

_PAGE = """\
<!DOCTYPE html>
<meta charset="utf-8" />
<!-- version 1 -->
<title>{title}</title>
<div class="wrapper replay-wrapper" style="max-width:1180px;margin:0 auto">
<input type="hidden" name="replayid" value="pokelog-{id}" />
<div class="battle"></div><div class="battle-log"></div>
<div class="replay-controls"></div><div class="replay-controls-2"></div>
<h1 style="font-weight:normal;text-align:center">{title}</h1>
<script type="text/plain" class="battle-log-data">{log}
</script>
</div>
<script src="{renderer}"></script>
"""


def player_names(record: GameRecord) -> list[str]:
    """The labels, without what would end a protocol field or open a tag."""
    names = [
        re.sub(r"[^\w .,=/:+()#@-]", "_", player.label).strip() or "_"
        for player in record.start.players
    ]
    if names[0] == names[1]:
        return [f"{name} (p{seat})" for seat, name in enumerate(names, 1)]
    return names


def protocol_lines(record: GameRecord) -> list[str]:
    """The whole game: ours with exact HP on both sides, Showdown's as it was heard."""
    names = player_names(record)
    players = [f"|player|p{seat}|{name}||" for seat, name in enumerate(names, 1)]
    if is_from_showdown(record):
        told = transcript_of(record)
        heard = [one_line(line) for line in told.lines if not line.startswith("|win|")]
        won = [] if told.winner is None else [f"|win|{names[told.winner]}"]
        return [f"|t:|{told.began}"] * bool(told.began) + players + heard + won
    replay = Replay(record)
    game = replay.finish()
    lines = [
        "|gametype|singles",
        *players,
        *(
            f"|teamsize|p{seat}|{len(team.picks)}"
            for seat, team in enumerate(replay.setup.teams, 1)
        ),
        "|gen|9",
        f"|tier|[Gen 9] pokelog {record.start.format}",
        f"|rule|Pin: {record.start.pin}",
        "|",
        "|start",
    ]
    lines += [line for line in game.narration() if not line.startswith(("|win", "|tie"))]
    if game.over:
        lines.append("|tie" if game.winner is None else f"|win|{names[game.winner]}")
    return lines


def replay_page(record: GameRecord, lines: list[str]) -> str:
    """Opened in a browser, it loads Showdown's renderer from Showdown's own site."""
    title = f"pokelog {record.start.format}: {' vs. '.join(player_names(record))}"
    log = "\n".join(lines).replace("/", "\\/")  # the renderer undoes this
    return _PAGE.format(title=html.escape(title), id=record.id, log=log, renderer=_RENDERER)
