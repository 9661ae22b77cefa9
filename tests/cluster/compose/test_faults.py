"""Faults under steady play. After each, every answered turn must be there exactly once."""

import time
from datetime import datetime

import pytest
from harness.play import Game, Told, playing
from harness.shell import SERVICES, eventually

# A turn calls all of these. It needs catalog only for a key, or when a cache is cold.
ON_EVERY_TURN = [service for service in SERVICES if service != "catalog"]


@pytest.fixture
def play(client):
    with playing(client) as play:
        yield play
        play.goes_on()
    for game in play.games:
        stored = game.stored()
        assert [Told.of(turn) for turn in stored] == game.answered
        assert [turn["number"] for turn in stored] == list(range(1, len(stored) + 1))
        assert {turn["swipeCount"] for turn in stored} == {1}
        assert client.call("GetGame", {"gameId": game.id})["game"]["turnCount"] == len(stored)


@pytest.mark.parametrize("service", SERVICES)
def test_a_killed_service_loses_no_turn(stack, client, play, service):
    [replica] = stack.replicas(service)
    replica.docker("kill")
    if service in ON_EVERY_TURN:
        eventually("a call to fail", lambda: client.failures)
    else:
        # Past the time for which the gateway remembers a key.
        time.sleep(8)
    replica.docker("start")
    replica.wait_until_healthy()
    client.gateways = [stack.url()]
    Game(client).play_turn()


@pytest.mark.parametrize("stop", ["stop", "kill"])
def test_restarting_postgres_loses_no_turn(stack, client, play, stop):
    [postgres] = stack.replicas("postgres")
    postgres.docker(stop)
    eventually("a call to fail", lambda: client.failures)
    postgres.docker("start")


@pytest.mark.parametrize(("lose", "restore", "layers"), [("stop", "start", ()), ("pause", "unpause", ("bedtime",))])
def test_losing_redis_fails_no_call(stack, client, play, lose, restore, layers):
    [redis] = stack.replicas("redis")
    redis.docker(lose)
    try:
        # No game has had these layers, so rules asks Redis for them.
        Game(client, layers).play_turn()
        play.goes_on(5)
    finally:
        redis.docker(restore)
    play.goes_on()
    assert not client.failures, "\n".join(client.failures)


@pytest.mark.parametrize("service", ["game", "rules"])
@pytest.mark.parametrize("how", ["unplugged", "frozen"])
def test_play_goes_on_round_a_replica_that_is_cut_off(stack, play, service, how):
    """Neither closes its connections. A frozen one also stays in DNS."""
    [replica] = stack.scale(service, 2)
    replica.wait_until_serving()
    if how == "frozen":
        replica.docker("pause")
    else:
        replica.docker("network", "disconnect", stack.network)
    try:
        play.goes_on(10)
    finally:
        if how == "frozen":
            replica.docker("unpause")
        else:
            replica.docker("network", "connect", f"--alias={service}", stack.network)

    # Once it is back, it can carry the games alone.
    [other] = [it for it in stack.replicas(service) if it != replica]
    other.docker("stop")
    other.docker("rm")


def test_a_rolling_restart_fails_no_call(stack, client, play):
    """As Kubernetes rolls: a new replica becomes ready, and then the old one gets SIGTERM."""
    for service in SERVICES:
        [old] = stack.replicas(service)
        [new] = stack.scale(service, 2)
        new.wait_until_healthy()
        if service == "gateway":
            # A load balancer's part: it sends no new call to a replica that is going.
            client.gateways = [new.url(7420)]
        old.docker("stop")
        assert old.inspect()["State"]["ExitCode"] == 0
        old.docker("rm")
        play.goes_on()
    assert not client.failures, "\n".join(client.failures)


@pytest.mark.parametrize("service", ["game", "world"])
def test_added_replicas_take_calls_within_ten_seconds(stack, client, play, service):
    added = stack.scale(service, 3)
    assert len(added) == 2
    for replica in added:
        started = datetime.fromisoformat(replica.inspect()["State"]["StartedAt"]).timestamp()
        replica.wait_until_serving()
        assert time.time() - started < 10
    assert not client.failures, "\n".join(client.failures)
