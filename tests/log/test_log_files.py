import io
import random
import struct
import threading

import msgspec
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from pokelog.errors import Failure
from pokelog.harness.agent import Choice
from pokelog.log import frames
from pokelog.log.events import FORMAT, Step, Steps
from pokelog.log.reader import BadGame, GameRecord, Problem, read_file
from pokelog.log.writer import LogWriter
from support.results import game, write

GAMES = [game(seed=seed) for seed in range(9)]


def read(path):
    items = list(read_file(path))
    records = [item for item in items if isinstance(item, GameRecord)]
    return records, [item for item in items if isinstance(item, Problem)]


def finished(records):
    return {record.id: record.steps() for record in records if record.end}


def expected(games):
    return {events[-1].digest: [each.steps[0] for each in events[1:-1]] for events in games}


def frame_of(*events):
    return frames.pack(map(msgspec.msgpack.encode, events))


class Mixed:
    """A file with games in one batch, and others event by event and interleaved."""

    def __init__(self, folder):
        self.touches = []  # for each frame after the header: its end, and its games
        with LogWriter(folder) as writer:
            self.path = writer.path
            writer.write_games(GAMES[:3])
            self.wrote(0, 1, 2)
            numbers = {}
            for index in (3, 4, 5):
                numbers[index] = writer.start(GAMES[index][:1])
                self.wrote(index)
            for position in (1, 2, 3):
                for index, number in numbers.items():
                    writer.append(number, [GAMES[index][position]])
                    self.wrote(index)
            writer.write_games(GAMES[6:])
            self.wrote(6, 7, 8)
        self.data = self.path.read_bytes()
        self.header_end = next(frames.read_frames(io.BytesIO(self.data), 0, len(self.data))).end

    def wrote(self, *games):
        self.touches.append((self.path.stat().st_size, games))

    def read_as(self, data):
        self.path.unlink()  # overwriting makes some file systems sync
        self.path.write_bytes(data)
        return read(self.path)

    def games_in_frame_at(self, offset):
        if offset < self.header_end:
            return ()
        return next((games for end, games in self.touches if offset < end), ())


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return Mixed(tmp_path_factory.mktemp("mixed"))


def test_a_whole_file_gives_every_game_and_no_problem(mixed):
    records, problems = mixed.read_as(mixed.data)
    assert finished(records) == expected(GAMES)
    assert problems == []


def test_a_file_is_a_zstd_stream_of_length_prefixed_events_with_the_version_first(mixed):
    stream = zstandard.ZstdDecompressor().stream_reader(mixed.data, read_across_frames=True)
    content, events = io.BytesIO(stream.read()), []
    while prefix := content.read(4):
        events.append(msgspec.msgpack.decode(content.read(struct.unpack("<I", prefix)[0])))
    assert (events[0]["type"], events[0]["format"]) == ("header", FORMAT)
    assert events[-1] == {"type": "footer", "games": 9}
    assert [event["type"] for event in events].count("game_ended") == 9


def test_a_log_cut_at_any_byte_yields_every_game_whose_last_frame_is_whole(mixed):
    last_byte = {index: end for end, games in mixed.touches for index in games}
    for cut in range(len(mixed.data)):
        records, problems = mixed.read_as(mixed.data[:cut])
        whole = [GAMES[index] for index, end in last_byte.items() if end <= cut]
        assert finished(records) == expected(whole), cut
        assert not any(problem.is_loss for problem in problems), cut
        assert not any(record.damaged for record in records), cut


def test_a_changed_byte_costs_only_the_games_in_its_frame_and_is_reported(mixed):
    dice = random.Random(1)
    for offset in range(len(mixed.data)):
        data = bytearray(mixed.data)
        data[offset] ^= dice.randrange(1, 256)
        records, problems = mixed.read_as(data)
        got = finished(records)
        if got != expected(GAMES):  # a few bits of a frame's header mean nothing
            lost = mixed.games_in_frame_at(offset)
            assert got == expected(g for i, g in enumerate(GAMES) if i not in lost), offset
            assert [problem.kind for problem in problems] == ["damaged"], offset
            assert f"which lost {len(lost)} game" in problems[0].message
            assert problems[0].offset <= offset


@given(st.data())
def test_no_mangling_raises_or_yields_a_wrong_game(mixed, data):
    start = data.draw(st.integers(0, len(mixed.data)))
    end = data.draw(st.integers(start, len(mixed.data)))
    filler = data.draw(st.binary(max_size=40) | st.just(zstandard.FRAME_HEADER * 3))
    records, _ = mixed.read_as(mixed.data[:start] + filler + mixed.data[end:])
    assert finished(records).items() <= expected(GAMES).items()


def test_a_game_that_lost_a_frame_keeps_only_its_events_from_before_the_loss(mixed):
    second_step_end = mixed.touches[7][0]
    data = bytearray(mixed.data)
    data[second_step_end - 1] ^= 1
    records, _ = mixed.read_as(data)
    (hurt,) = (record for record in records if record.damaged)
    assert hurt.end is None
    assert hurt.steps() == list(GAMES[3][1].steps)


def test_space_allotted_but_never_written_is_a_torn_end(mixed):
    records, problems = mixed.read_as(mixed.data[: mixed.touches[-1][0]] + bytes(5000))
    assert finished(records) == expected(GAMES)
    assert [problem.kind for problem in problems] == ["torn"]


def test_logs_joined_into_one_file_give_the_games_of_both(tmp_path):
    joined = tmp_path / "joined.pklog"
    parts = [write(tmp_path, GAMES[:2]), write(tmp_path, GAMES[2:])]
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))
    records, problems = read(joined)
    assert (finished(records), problems) == (expected(GAMES), [])


def test_unknown_events_and_fields_are_passed_over(tmp_path):
    start, *steps, end = (msgspec.to_builtins(event) | {"game": 1} for event in GAMES[0])
    path = tmp_path / "future.pklog"
    path.write_bytes(
        frame_of({"type": "header", "format": FORMAT, "writer": "later", "new": 1})
        + frame_of({"type": "build_started", "build": 1}, start | {"new": [1]}, *steps)
        + frame_of({"type": "chat", "game": 1}, end | {"events": 4})
    )
    records, problems = read(path)
    assert (finished(records), problems) == (expected(GAMES[:1]), [])


@pytest.mark.parametrize(
    ("content", "kind", "says"),
    [
        (b"", "empty", "is empty"),
        (b"name,score\n1,2\n", "foreign", "not a pokelog log"),
        (zstandard.compress(b"some other zstd file"), "foreign", "not a pokelog log"),
        (frame_of({"type": "something else"}), "foreign", "not a pokelog log"),
        (frame_of({"type": "header", "format": 7, "writer": "pokelog 9"}), "newer", "format 7"),
    ],
)
def test_a_file_that_is_not_ours_to_read_is_named_for_what_it_is(tmp_path, content, kind, says):
    path = tmp_path / "odd.pklog"
    path.write_bytes(content)
    records, (problem,) = read(path)
    assert (records, problem.kind) == ([], kind)
    assert says in str(problem) and "odd.pklog" in str(problem)


@pytest.mark.parametrize(
    ("size", "says"), [(frames.MAX_FRAME_BYTES, "64 MB"), (frames.MAX_EVENT_BYTES + 1, "16 MB")]
)
def test_a_frame_or_event_past_the_limit_is_refused_and_the_rest_is_read(tmp_path, size, says):
    path = write(tmp_path, GAMES[:1])
    huge = zstandard.ZstdCompressor(write_checksum=True).compress(
        struct.pack("<I", size) + bytes(size)
    )
    path.write_bytes(path.read_bytes() + huge + write(tmp_path, GAMES[1:]).read_bytes())
    records, (problem,) = read(path)
    assert finished(records) == expected(GAMES)
    assert f"over the limit of {says}" in problem.message


def test_the_writer_refuses_an_event_that_no_reader_would_take(tmp_path):
    huge = Steps(steps=(Step((Choice("x" * frames.MAX_EVENT_BYTES), None), 0),))
    with LogWriter(tmp_path) as writer, pytest.raises(Failure, match="16 MB"):
        writer.start([GAMES[0][0], huge])


def test_an_event_of_the_wrong_shape_fails_only_when_it_is_needed(tmp_path):
    start, end = (msgspec.to_builtins(GAMES[0][n]) | {"game": 1, "events": 2} for n in (0, -1))
    path = write(tmp_path, GAMES[1:2])
    path.write_bytes(path.read_bytes() + frame_of(start, {"type": "steps", "game": 1}, end))
    (_, odd), _ = read(path)
    assert odd.end.winner == 0
    with pytest.raises(BadGame, match="unreadable steps event"):
        odd.steps()


def test_threads_share_a_writer(tmp_path):
    def play(events):
        number = writer.start(events[:1])
        for event in events[1:]:
            writer.append(number, [event])

    with LogWriter(tmp_path) as writer:
        threads = [threading.Thread(target=play, args=(events,)) for events in GAMES]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    records, problems = read(writer.path)
    assert (finished(records), problems) == (expected(GAMES), [])


def test_a_writer_that_wrote_nothing_leaves_no_file(tmp_path):
    with LogWriter(tmp_path):
        pass
    assert list(tmp_path.iterdir()) == []
