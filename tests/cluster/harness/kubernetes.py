"""A real etcd and kube-apiserver. There is no kubelet and no controller, so no pod runs."""

import base64
import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .api import Json
from .shell import ROOT, Word, eventually, free_port, run, running

CHART = ROOT / "helm/loremesh"
VALUES = ROOT / "tests/cluster/chart/values"


@dataclass
class Namespace:
    config: Path
    name: str

    def _run(self, program: str, *arguments: Word, stdin: str = "") -> str:
        return run(program, "--kubeconfig", self.config, "--namespace", self.name, *arguments, stdin=stdin)

    def helm(self, *arguments: Word) -> str:
        return self._run("helm", *arguments)

    def kubectl(self, *arguments: Word, stdin: str = "") -> str:
        return self._run("kubectl", f"--cache-dir={self.config.parent}/cache", *arguments, stdin=stdin)

    def get(self, kinds: str) -> list[Json]:
        return list(json.loads(self.kubectl("get", kinds, "--output=json"))["items"])

    def secrets(self) -> dict[str, dict[str, str]]:
        """Decoded, and without Helm's own."""
        return {
            secret["metadata"]["name"]: {key: base64.b64decode(it).decode() for key, it in secret["data"].items()}
            for secret in self.get("secrets")
            if secret["type"] != "helm.sh/release.v1"
        }


@contextmanager
def api_server(folder: Path) -> Iterator[Path]:
    """Yields the path of its kubeconfig."""
    clients, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    url, token = f"https://127.0.0.1:{port}", secrets.token_hex(16)
    signing_key, tokens, config = folder / "accounts.key", folder / "tokens.csv", folder / "kubeconfig"
    run("openssl", "genrsa", "-out", signing_key, "2048")
    tokens.write_text(f"{token},admin,1,system:masters\n")
    cluster = {"server": url, "certificate-authority": str(folder / "certs/apiserver.crt")}
    config.touch(mode=0o600)
    config.write_text(
        json.dumps(
            {
                "clusters": [{"name": "test", "cluster": cluster}],
                "users": [{"name": "test", "user": {"token": token}}],
                "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
                "current-context": "test",
            }
        )
    )
    etcd = [
        f"--data-dir={folder}/etcd",
        f"--listen-client-urls={clients}",
        f"--advertise-client-urls={clients}",
        f"--listen-peer-urls={peers}",
        f"--initial-advertise-peer-urls={peers}",
        f"--initial-cluster=default={peers}",
    ]
    server = [
        f"--etcd-servers={clients}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={port}",
        "--endpoint-reconciler-type=none",
        f"--cert-dir={folder}/certs",
        f"--token-auth-file={tokens}",
        "--authorization-mode=RBAC",
        f"--service-account-issuer={url}",
        f"--service-account-key-file={signing_key}",
        f"--service-account-signing-key-file={signing_key}",
    ]
    with running("etcd", *etcd, log=folder / "etcd.log"), running("kube-apiserver", *server, log=folder / "api.log"):
        eventually("the API server", lambda: Namespace(config, "default").kubectl("get", "--raw=/readyz"), every=2)
        yield config
