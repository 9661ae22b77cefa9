import json
import uuid

import pytest
import yaml
from harness.kubernetes import CHART, VALUES, Namespace, api_server
from harness.shell import run


def operator_kind(kind):
    """Stands in for one of the Prometheus Operator's definitions, and checks nothing."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.monitoring.coreos.com"},
        "spec": {
            "group": "monitoring.coreos.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.fixture(scope="session")
def kubeconfig(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("kubernetes")) as config:
        default = Namespace(config, "default")
        for kind in ("PodMonitor", "PrometheusRule"):
            default.kubectl("create", "--filename=-", stdin=json.dumps(operator_kind(kind)))
        default.kubectl("wait", "crd", "--all", "--for=condition=Established")
        yield config


@pytest.fixture
def namespace(kubeconfig):
    """A new one, which admits only restricted pods."""
    made = Namespace(kubeconfig, f"test-{uuid.uuid4().hex[:8]}")
    metadata = {"name": made.name, "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}
    made.kubectl("create", "-f-", stdin=json.dumps({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}))
    return made


@pytest.fixture(params=sorted(VALUES.iterdir()), ids=lambda path: path.stem)
def values(request):
    return request.param


@pytest.fixture
def render():
    def rendered(*options, release="tale"):
        return [thing for thing in yaml.safe_load_all(run("helm", "template", release, CHART, *options)) if thing]

    return rendered
