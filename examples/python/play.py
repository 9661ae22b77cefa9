"""The full loop with the app's own model: each line of input is a turn of the sample adventure.

pip install -r requirements.txt && ./generate.sh generated
PYTHONPATH=generated python3 play.py 127.0.0.1:7420 http://127.0.0.1:8080/v1 MODEL
"""

import json
import os
import sys
import time
import urllib.request
import uuid
from collections.abc import Callable
from typing import TypeVar

import grpc
from loremesh.game.v1 import game_service_pb2_grpc
from loremesh.game.v1.game_pb2 import Turn
from loremesh.game.v1.lifecycle_pb2 import CreateGameRequest
from loremesh.game.v1.turns_pb2 import BeginTurnRequest, CancelTurnRequest, CommitTurnRequest

Request = TypeVar("Request")
Response = TypeVar("Response")
Chat = list[dict[str, str]]

KEY = [("authorization", f"Bearer {key}")] if (key := os.environ.get("LOREMESH_KEY")) else []
WORTH_RETRYING = {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.RESOURCE_EXHAUSTED}
REMEMBERED_MESSAGES = 40


def call(method: "grpc.UnaryUnaryMultiCallable[Request, Response]", request: Request) -> Response:
    """Sends the same request until it is answered. Its request id or turn token makes it apply once."""
    for pause in (0.2, 0.5, 1, 2, 4):
        try:
            return method(request, timeout=15, metadata=tuple(KEY))
        except grpc.RpcError as error:
            if error.code() not in WORTH_RETRYING:
                raise
            time.sleep(pause)
    return method(request, timeout=15, metadata=tuple(KEY))


def ask_model(url: str, model: str, messages: Chat) -> str:
    headers = {"content-type": "application/json"}
    if model_key := os.environ.get("MODEL_KEY"):
        headers["authorization"] = f"Bearer {model_key}"
    body = json.dumps({"model": model, "messages": messages}).encode()
    with urllib.request.urlopen(
        urllib.request.Request(f"{url}/chat/completions", body, headers), timeout=300
    ) as answer:
        return str(json.load(answer)["choices"][0]["message"]["content"])


class Table:
    def __init__(self, server: str, model: Callable[[Chat], str]) -> None:
        self.games = game_service_pb2_grpc.GameServiceStub(grpc.insecure_channel(server))
        self.model = model
        self.history: Chat = []
        new = CreateGameRequest(ruleset_id="sample/lantern-road", world_id="sample-world", request_id=new_id())
        self.game_id = call(self.games.CreateGame, new).game.id

    def play(self, message: str) -> Turn:
        # An exclusive draft keeps others from changing the game while the model writes.
        begin = BeginTurnRequest(game_id=self.game_id, message=message, exclusive=True, request_id=new_id())
        draft = call(self.games.BeginTurn, begin)
        standing = {"role": "system", "content": draft.prompt.standing}
        now = {"role": "user", "content": f"{message}\n\n{draft.prompt.turn}"}
        try:
            reply = self.model([standing, *self.history[-REMEMBERED_MESSAGES:], now])
        except BaseException:
            call(self.games.CancelTurn, CancelTurnRequest(game_id=self.game_id, turn_token=draft.turn_token))
            raise
        commit = CommitTurnRequest(game_id=self.game_id, turn_token=draft.turn_token, reply=reply)
        turn = call(self.games.CommitTurn, commit).turn
        # The model remembers its reply with each tag answered.
        self.history += [{"role": "user", "content": message}, {"role": "assistant", "content": turn.reply}]
        return turn


def new_id() -> str:
    return str(uuid.uuid4())


def main(server: str, model_url: str, model: str) -> None:
    table = Table(server, lambda messages: ask_model(model_url, model, messages))
    for line in sys.stdin:
        turn = table.play(line.strip())
        print(f"[{turn.number}] {turn.narration}\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
