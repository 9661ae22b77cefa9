"""The stack as `docker compose up` leaves it."""

import pytest
from harness import api
from harness.play import Game
from harness.shell import ROOT, SERVICES, run


def test_the_user_is_told_how_to_read_a_key_that_the_gateway_needs(stack):
    told = stack.replicas("welcome")[0].logs()
    key = stack.compose("exec", "-T", *told.splitlines()[-1].split("docker compose exec ")[1].split())

    assert "games" in api.call(stack.url(), key, "ListGames", {})
    with pytest.raises(api.CallError, match="unauthenticated"):
        api.call(stack.url(), "", "ListGames", {})
    assert key not in stack.compose("logs")


def test_the_sample_playtest_passes(binary, stack):
    playtest = ROOT / "examples/nine-lamps.playtest.json"
    assert "1 passed" in run(
        binary, "playtest", playtest, "--server", stack.url(), env={"LOREMESH_KEY": stack.admin_key()}
    )


def test_the_acceptance_cases_pass(pytestconfig, binary, stack):
    cases = pytestconfig.getoption("cases")
    if not cases:
        pytest.skip("no --cases")
    suites = [cases / f"{name}.cases.json" for name in (ROOT / ".ci/suites").read_text().split()]
    key = {"LOREMESH_KEY": stack.admin_key()}
    assert " 0 failed" in run(cases / "run", binary, *suites, "--server", stack.url(), env=key, timeout=1800)


def test_games_and_the_key_outlive_the_containers(stack, client):
    game = Game(client)
    game.play_turn()

    stack.compose("down")
    stack.up()
    client.gateways = [stack.url()]
    game.play_turn()
    assert [turn["number"] for turn in game.stored()] == [1, 2]
    assert all(stack.replicas(service)[0].inspect()["RestartCount"] == 0 for service in SERVICES)
