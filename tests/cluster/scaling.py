"""Measures the turns a second that one replica of the busiest service serves, and that three do.

    python3 tests/cluster/scaling.py target/release/loremesh

Each of its replicas is capped at the same small share of a CPU, so that one machine can stand for
several. The other services are not capped: they stand for services with replicas enough.
If the replicas use less than their cap, something else is the limit, such as a busy machine.
"""

import argparse
import os
import time
from pathlib import Path

from harness import images
from harness.play import Client, Play, playing
from harness.shell import SERVICES
from harness.stack import Replica, Stack, started

PERIOD_MICROSECONDS = 100_000


def cpu_seconds(replica: Replica) -> float:
    stat = Path(f"/proc/{replica.inspect()['State']['Pid']}/stat").read_text()
    user, system = stat.rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def turns_a_second(play: Play, seconds: float) -> float:
    turns, start = play.turns(), time.monotonic()
    time.sleep(seconds)
    return (play.turns() - turns) / (time.monotonic() - start)


def busiest_service(stack: Stack, play: Play) -> str:
    replicas = {service: stack.replicas(service)[0] for service in SERVICES}
    turns = play.turns()
    before = {service: cpu_seconds(replica) for service, replica in replicas.items()}
    time.sleep(8)
    spent = {service: cpu_seconds(replica) - before[service] for service, replica in replicas.items()}
    turns = play.turns() - turns
    print("CPU a turn, uncapped:", ", ".join(f"{name} {1000 * it / turns:.2f} ms" for name, it in spent.items()))
    return max(spent, key=lambda service: spent[service])


def capped_rate(stack: Stack, client: Client, service: str, count: int, options: argparse.Namespace) -> float:
    for replica in stack.scale(service, count):
        replica.wait_until_healthy()
    if service == "gateway":
        client.gateways = [replica.url(7420) for replica in stack.replicas(service)]
    quota = round(options.cpus * PERIOD_MICROSECONDS)
    with playing(client, options.games, pause=0) as play:
        for replica in stack.replicas(service):
            # Its caches are filled before it is slowed.
            replica.wait_until_serving(calls=20)
            replica.docker("update", f"--cpu-period={PERIOD_MICROSECONDS}", f"--cpu-quota={quota}")
        time.sleep(2)
        replicas = stack.replicas(service)
        before, start = sum(map(cpu_seconds, replicas)), time.monotonic()
        rate = turns_a_second(play, options.seconds)
        used = (sum(map(cpu_seconds, replicas)) - before) / (time.monotonic() - start) / count
    print(
        f"{count} of {service}: {rate:.1f} turns a second, each using {used:.3f} of its {options.cpus} CPU", flush=True
    )
    return rate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--cpus", type=float, default=0.08, help="each replica's cap (default: %(default)s)")
    parser.add_argument("--games", type=int, default=24, help="how many are played at once (default: %(default)s)")
    parser.add_argument("--seconds", type=float, default=20, help="of each measurement (default: %(default)s)")
    options = parser.parse_args()

    with images.loremesh(options.binary) as image, started(image) as stack:
        client = Client([stack.url()], stack.admin_key())
        with playing(client, games=4, pause=0) as play:
            service = busiest_service(stack, play)
        one, three = (capped_rate(stack, client, service, count, options) for count in (1, 3))
    print(f"three serve {three / one:.2f} times the turns of one; {len(client.failures)} calls failed")
    return 0 if three >= 2.5 * one else 1


if __name__ == "__main__":
    raise SystemExit(main())
