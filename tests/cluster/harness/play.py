"""Steady play from retrying clients, who remember every turn that they were answered."""

import random
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from .api import CallError, Json, call
from .shell import eventually

# What docs/api.md tells a client to send again.
RETRIED = ("unavailable", "deadline_exceeded", "resource_exhausted")
RETRY_SECONDS = 240
LONGEST_PLAY_SECONDS = 1800
PROSE = "The road climbs between dry-stone walls, and the lamps of the vale go out one by one behind you. " * 7


class Told(NamedTuple):
    number: int
    message: str
    reply: str

    @classmethod
    def of(cls, turn: Json) -> "Told":
        return cls(turn["number"], turn["messages"][0]["text"], turn["reply"])


@dataclass
class Client:
    """Spreads its calls over `gateways`, as a load balancer would, and lists every try that failed."""

    gateways: list[str]
    key: str
    failures: list[str] = field(default_factory=list)

    def call(self, method: str, request: Json) -> Json:
        deadline = time.monotonic() + RETRY_SECONDS
        while True:
            try:
                return call(random.choice(self.gateways), self.key, method, request)
            except CallError as error:
                self.failures.append(f"{time.strftime('%X')} {error}")
                if error.code not in RETRIED or time.monotonic() > deadline:
                    raise
            time.sleep(0.5)


class Game:
    """The sample campaign, with a party of four."""

    def __init__(self, client: Client, layers: tuple[str, ...] = ("hard_winter",)) -> None:
        self.client = client
        self.answered: list[Told] = []
        request = {
            "rulesetId": "sample/lantern-road",
            "layers": layers,
            "worldId": "sample-world",
            "party": [{"name": name} for name in ("Ira", "Bo", "Cass", "Dov")],
            "requestId": str(uuid.uuid4()),
        }
        self.id = client.call("CreateGame", request)["game"]["id"]

    def play_turn(self) -> None:
        """The reply has a tag for each evaluator, so that no service is skipped."""
        place, step = ("Candlewick", -1) if len(self.answered) % 2 else ("Pennyford", 1)
        reply = (
            f'{PROSE}[skill_check: skill="Wayfind" dc="12"] [place: name="{place}"] {PROSE}'
            f'[sheet: who="Bo" op="track" track="chill" by="{step}"] [story: flag="kindness" add="{step}"]'
        )
        mark = str(uuid.uuid4())
        begun = self.client.call("BeginTurn", {"gameId": self.id, "message": mark, "requestId": mark})
        commit = {"gameId": self.id, "turnToken": begun["turnToken"], "reply": reply}
        self.answered.append(Told.of(self.client.call("CommitTurn", commit)["turn"]))

    def stored(self) -> list[Json]:
        """Oldest first."""
        turns: list[Json] = []
        token = ""
        while True:
            page = self.client.call("ListTurns", {"gameId": self.id, "pageToken": token})
            turns += page["turns"]
            if not (token := page["nextPageToken"]):
                return turns[::-1]


class Play:
    """Some games, each played by a thread of its own."""

    def __init__(self, client: Client, games: int, pause: float) -> None:
        self.games = [Game(client) for _ in range(games)]
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor(games)
        self._players = [self._pool.submit(self._play, game, pause) for game in self.games]

    def _play(self, game: Game, pause: float) -> None:
        deadline = time.monotonic() + LONGEST_PLAY_SECONDS
        while not self._stop.wait(pause) and time.monotonic() < deadline:
            game.play_turn()

    def turns(self) -> int:
        return sum(len(game.answered) for game in self.games)

    def goes_on(self, turns: int = 3) -> None:
        """Waits until every game has had that many more."""
        wanted = [(game, len(game.answered) + turns) for game in self.games]

        def is_there() -> bool:
            for player in self._players:
                if player.done():
                    player.result()
            return all(len(game.answered) >= count for game, count in wanted)

        eventually(f"{turns} more turns in every game", is_there, every=0.1)

    def stop(self) -> None:
        self._stop.set()
        self._pool.shutdown()
        for player in self._players:
            player.result()


@contextmanager
def playing(client: Client, games: int = 3, pause: float = 0.5) -> Iterator[Play]:
    play = Play(client, games, pause)
    try:
        play.goes_on(1)
        yield play
    finally:
        play.stop()
