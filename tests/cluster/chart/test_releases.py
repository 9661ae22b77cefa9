"""Installing, upgrading and uninstalling, against a real API server."""

import json
import re

import pytest
import yaml
from harness.kubernetes import CHART, VALUES
from harness.pods import component
from harness.shell import SERVICES, CommandError, run

KINDS = "deploy,sts,job,svc,sa,secret,hpa,pdb,netpol,ingress,podmonitor,prometheusrule"


def names(things):
    return {thing["metadata"]["name"] for thing in things}


def test_it_lints(values):
    assert "0 chart(s) failed" in run("helm", "lint", "--strict", CHART, "--values", values)


def test_install_upgrade_and_uninstall(namespace, values):
    namespace.helm("install", "tale", CHART, "--values", values)
    secrets, jobs = namespace.secrets(), names(namespace.get("jobs"))

    namespace.helm("upgrade", "tale", CHART, "--values", values, "--set=image.tag=next")
    assert namespace.secrets() == secrets
    deployments = {component(it): it["spec"]["template"]["spec"] for it in namespace.get("deployments")}
    assert all(deployments[service]["containers"][0]["image"].endswith(":next") for service in SERVICES)
    new_jobs = names(namespace.get("jobs"))
    assert len(new_jobs) == len(jobs) and not new_jobs & jobs

    namespace.helm("uninstall", "tale")
    assert names(namespace.get(KINDS)) == ({"tale-loremesh-postgres"} if values.stem == "defaults" else set())


def test_a_trial_becomes_production_and_rolls_back(namespace):
    namespace.helm("install", "tale", CHART)
    secrets = namespace.secrets()
    namespace.helm("upgrade", "tale", CHART, "--values", VALUES / "production.yaml")
    assert namespace.get("statefulsets") == []
    namespace.helm("rollback", "tale")
    assert namespace.secrets() == secrets


def test_a_reinstall_can_open_the_old_volume(namespace):
    namespace.helm("install", "tale", CHART)
    password = namespace.secrets()["tale-loremesh-postgres"]["password"]
    namespace.helm("uninstall", "tale")
    namespace.helm("install", "tale", CHART)
    assert namespace.secrets()["tale-loremesh-postgres"]["password"] == password


def test_the_notes_say_how_to_read_the_key(namespace):
    [command] = re.findall(r"kubectl (get secret .*)", namespace.helm("install", "tale", CHART))
    key = run("sh", "-c", f"kubectl --cache-dir=/dev/null {command}", env={"KUBECONFIG": str(namespace.config)})
    assert key == namespace.secrets()["tale-loremesh-secrets"]["admin-key"]


@pytest.mark.parametrize("release", ["a" * 53, "2026"])
def test_any_release_name_installs(namespace, release):
    namespace.helm("install", release, CHART)
    assert len(namespace.get("deployments")) == len(SERVICES) + 1


def test_every_pod_is_admitted_as_restricted(namespace):
    namespace.helm("install", "tale", CHART)
    pods = [it["spec"]["template"] for it in namespace.get("deploy,sts,job")]
    pods += [hook for hook in yaml.safe_load_all(namespace.helm("get", "hooks", "tale")) if hook["kind"] == "Pod"]

    def admit(pods):
        items = [
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": component(it)}, "spec": it["spec"]} for it in pods
        ]
        listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
        return namespace.kubectl("create", "--dry-run=server", "--output=name", "-f-", stdin=listed).split()

    # The StatefulSet's controller would add this.
    [postgres] = [pod for pod in pods if component(pod) == "postgres"]
    postgres["spec"]["volumes"].append({"name": "data", "persistentVolumeClaim": {"claimName": "data"}})
    assert set(admit(pods)) == {f"pod/{name}" for name in (*SERVICES, "postgres", "redis", "migrate", "test")}

    del postgres["spec"]["securityContext"]["runAsNonRoot"]
    with pytest.raises(CommandError, match="violates PodSecurity"):
        admit([postgres])
