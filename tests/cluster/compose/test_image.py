"""The image by itself."""

from harness.play import Client, Game
from harness.shell import run
from harness.stack import Replica


def test_one_container_is_a_whole_server_that_is_not_root(image):
    options = ["--read-only", "--cap-drop=ALL", "--volume=/data", "--publish=127.0.0.1::7420"]
    server = Replica(run("docker", "run", "--detach", *options, "--env=LOREMESH_KEYS__ADMIN_FILE=admin-key", image))
    try:
        server.wait_until_healthy()
        assert run("docker", "top", server.container, "-o", "uid,pid").split()[2] == "65532"
        client = Client([server.url(7420)], run("docker", "exec", server.container, "loremesh", "keys", "first"))
        game = Game(client)
        game.play_turn()

        server.docker("stop", "--time=60")
        assert server.inspect()["State"]["ExitCode"] == 0
        server.docker("start")
        server.wait_until_healthy()
        client.gateways = [server.url(7420)]
        assert len(game.stored()) == 1
    finally:
        server.docker("rm", "--force", "--volumes")
