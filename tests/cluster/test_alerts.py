"""The alert rules, against promtool, the manual and what the binary exports."""

import re
from contextlib import ExitStack

import pytest
import yaml
from harness import api
from harness.kubernetes import CHART
from harness.play import Client, Game
from harness.shell import ROOT, eventually, free_port, run, running

ALERTS = CHART / "files/alerts.yml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
# Prometheus adds these as it scrapes.
TARGET_LABELS = {"job", "namespace", "component"}


def test_each_alert_fires_on_its_trouble():
    assert "SUCCESS" in run("promtool", "test", "rules", ROOT / "tests/cluster/alerts.test.yml")


def test_the_charts_copy_is_sound_and_keeps_to_its_namespace(tmp_path):
    options = ["--namespace=games", "--set=telemetry.prometheusRule.enabled=true", "-s=templates/monitoring.yaml"]
    spec = yaml.safe_load(run("helm", "template", "tale", CHART, *options))["spec"]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump(spec))
    assert f"{len(RULES)} rules found" in run("promtool", "check", "rules", tmp_path / "rules.yml")
    selectors = re.findall(r"\{.*?\}", "".join(rule["expr"] for rule in spec["groups"][0]["rules"]))
    assert selectors and all('namespace="games"' in selector for selector in selectors)


def test_the_manual_has_a_section_for_each_alert():
    sections = re.findall(r"^## (\w+)$", (ROOT / "docs/alerts.md").read_text(), re.MULTILINE)
    assert sections == [rule["alert"] for rule in RULES]


def test_the_codes_that_alerts_name_exist():
    named = {code for codes in re.findall(r'code=~?"(.*?)"', ALERTS.read_text()) for code in codes.split("|")}
    assert named and named <= set(re.findall(r"^\| `([\w-]+)`", (ROOT / "docs/errors.md").read_text(), re.MULTILINE))


@pytest.fixture
def metrics_pages(binary, tmp_path):
    """Of a server that has played a turn and failed a fetch, and of a gateway whose peers are all down."""
    with ExitStack() as processes:

        def serve(*arguments, **settings):
            address, metrics = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
            env = {f"LOREMESH_{key}": it for key, it in {"TELEMETRY__METRICS_LISTEN": metrics, **settings}.items()}
            log = tmp_path / f"{address}.log"
            processes.enter_context(running(binary, "serve", *arguments, "--listen", address, env=env, log=log))
            eventually("the server", lambda: api.get(f"http://{address}/healthz"))
            return f"http://{address}", f"http://{metrics}/metrics"

        nobody = f"127.0.0.1:{free_port()}"
        url, whole = serve(DATA=str(tmp_path), FETCH__TRUSTED_HOSTS="127.0.0.1")
        Game(Client([url], "")).play_turn()
        with pytest.raises(api.CallError):
            api.call(url, "", "AddIndex", {"url": f"https://{nobody}/"}, "loremesh.catalog.v1.PackageService")

        peers = {f"PEERS__{name}": f"http://{nobody}" for name in ("CATALOG", "RULES", "STORY", "WORLD", "GAME")}
        url, alone = serve("gateway", **peers)
        with pytest.raises(api.CallError, match="unavailable"):
            api.call(url, "", "ListGames", {})
        yield whole, alone


def test_the_binary_exports_every_metric_and_label_that_alerts_use(metrics_pages):
    def exported():
        return [sample for page in metrics_pages for sample in api.samples(page)]

    wanted = set(re.findall(r"loremesh_\w+", ALERTS.read_text()))
    eventually(f"all of {wanted}", lambda: wanted <= {name for name, _, _ in exported()}, seconds=60)

    samples = exported()
    for rule in RULES:
        names = re.findall(r"loremesh_\w+", rule["expr"])
        grouped = ", ".join(re.findall(r"by \((.*?)\)", rule["expr"]))
        used = {*re.findall(r"\w+", grouped), *re.findall(r'(\w+)(?:=~?|!=)"', rule["expr"])} - TARGET_LABELS
        assert used <= {label for name, labels, _ in samples if name in names for label in labels}, rule["alert"]
    assert any(labels.get("result") == "miss" for _, labels, _ in samples)
    for page in metrics_pages:
        run("promtool", "check", "metrics", stdin=api.get(page))
