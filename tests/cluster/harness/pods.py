"""Runs a pod's container as a process, with the arguments, variables and files that it would have.

Only places change: each port becomes a free one on the loopback, a Service's name becomes
localhost, a mount becomes a folder, and the database and Redis are the test's.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from .api import Json
from .shell import free_port


def component(thing: Json) -> str:
    return str(thing["metadata"]["labels"]["app.kubernetes.io/component"])


def selects(selector: dict[str, str], pod: Json) -> bool:
    return bool(selector.items() <= pod["metadata"]["labels"].items())


@dataclass
class Node:
    folder: Path
    namespace: str
    services: list[Json]
    # Pods, or the templates of pods.
    pods: list[Json]
    # Secrets and ConfigMaps by name.
    files: dict[str, dict[str, str]]
    # What stands in for a URL, by its scheme.
    stores: dict[str, str]
    ports: dict[tuple[str, int], int] = field(default_factory=lambda: defaultdict(free_port))

    def address(self, pod: Json, port: int) -> str:
        return f"127.0.0.1:{self.ports[component(pod), port]}"

    def command(self, pod: Json) -> tuple[list[str], dict[str, str]]:
        [container] = pod["spec"]["containers"]
        mounts = {mount["mountPath"]: self._mount(pod, mount["name"]) for mount in container.get("volumeMounts", [])}

        def moved(text: str) -> str:
            for path, folder in mounts.items():
                if text.startswith(f"{path}/"):
                    return f"{folder}{text.removeprefix(path)}"
            if text.startswith("0.0.0.0:"):
                return self.address(pod, int(text.removeprefix("0.0.0.0:")))
            if store := self.stores.get(text.partition("://")[0]):
                return store
            return re.sub(r"(?<=://)([\w.-]+):(\d+)", lambda url: self._resolve(url[1], int(url[2])), text)

        variables = {variable["name"]: moved(self._value(variable)) for variable in container["env"]}
        return [moved(argument) for argument in container["args"]], variables

    def _value(self, variable: Json) -> str:
        if source := variable.get("valueFrom"):
            return self.files[source["secretKeyRef"]["name"]][source["secretKeyRef"]["key"]]
        return str(variable.get("value", ""))

    def _mount(self, pod: Json, name: str) -> Path:
        [volume] = [volume for volume in pod["spec"]["volumes"] if volume["name"] == name]
        source: str = volume["secret"]["secretName"] if "secret" in volume else volume["configMap"]["name"]
        (self.folder / source).mkdir(exist_ok=True)
        for key, content in self.files[source].items():
            if not (self.folder / source / key).exists():
                (self.folder / source / key).write_text(content)
        return self.folder / source

    def _resolve(self, host: str, port: int) -> str:
        """Follows a Service to its pod's port. Any other host gets a port where nothing listens."""
        name = host.removesuffix(f".{self.namespace}.svc.cluster.local")
        for service in self.services:
            if service["metadata"]["name"] == name:
                [target] = [it["targetPort"] for it in service["spec"]["ports"] if it["port"] == port]
                [pod] = [pod for pod in self.pods if selects(service["spec"]["selector"], pod)]
                [number] = [it["containerPort"] for it in pod["spec"]["containers"][0]["ports"] if it["name"] == target]
                return f"localhost:{self.ports[component(pod), number]}"
        return f"127.0.0.1:{free_port()}"
