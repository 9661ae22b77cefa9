"""Builds the real Dockerfile on stand-ins for the public images, so that nothing is pulled.

Docker keeps the stand-ins between runs. `docker rmi` one to have it made afresh.
"""

import hashlib
import platform
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from .shell import ROOT, CommandError, run, tool

RECIPES = ROOT / "tests/cluster/stand-ins"
BUILD_SECONDS = 3600


def exists(image: str) -> bool:
    return bool(run("docker", "images", "--quiet", image))


def mirror(release: str) -> str:
    """Where this machine's apt gets Debian from."""
    found = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", f"Codename: {release}").split()
    if not found:
        raise CommandError(f"apt knows no mirror of Debian {release}; run apt-get update")
    return found[0]


@cache
def debian() -> str:
    """This machine's release, so that a binary built here runs there."""
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    image = f"loremesh-stand-in/debian:{release}"
    if not exists(image):
        with tempfile.TemporaryDirectory() as folder:
            root, archive = Path(folder, "root"), Path(folder, "root.tar")
            run("debootstrap", "--variant=minbase", release, root, mirror(release), timeout=BUILD_SECONDS)
            # No package may start its server while it is being installed.
            (root / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
            (root / "usr/sbin/policy-rc.d").chmod(0o755)
            (root / "etc/dpkg/dpkg.cfg.d/unsafe-io").write_text("force-unsafe-io\n")
            run("tar", "-C", root, "--exclude=*.deb", "--exclude=./usr/share/locale/*", "-cf", archive, ".")
            run("docker", "import", "--change", "ENV DEBIAN_FRONTEND=noninteractive", archive, image)
    return image


def stand_in(name: str, files: Mapping[str, Path] | None = None, version: str = "") -> str:
    """Builds stand-ins/NAME.Dockerfile with `files` beside it, unless this recipe and version have been built."""
    recipe = sorted(RECIPES.glob(f"{name}[.-]*"))
    digest = hashlib.sha256(b"".join([debian().encode(), version.encode(), *map(Path.read_bytes, recipe)]))
    image = f"loremesh-stand-in/{name}:{digest.hexdigest()[:12]}"
    if not exists(image):
        with tempfile.TemporaryDirectory() as context:
            for target, source in {**{path.name: path for path in recipe}, **(files or {})}.items():
                Path(context, target).parent.mkdir(parents=True, exist_ok=True)
                run("cp", "--recursive", "--dereference", source, Path(context, target))
            options = ["--network=host", f"--build-arg=DEBIAN={debian()}", f"--file={context}/{name}.Dockerfile"]
            run("docker", "build", *options, "--tag", image, context, timeout=BUILD_SECONDS)
    return image


def prometheus() -> str:
    return stand_in("prometheus", {"prometheus": tool("prometheus")})


def rust() -> str:
    run("cargo", "fetch", "--locked", "--manifest-path", ROOT / "Cargo.toml")
    toolchain = Path(run("rustc", "--print", "sysroot"))
    registry = Path(run("sh", "-c", 'echo "${CARGO_HOME:-$HOME/.cargo}/registry"'))
    libraries = Path(run("rustc", "--print", "target-libdir")).parent
    parts = [toolchain / "bin/cargo", toolchain / "bin/rustc", libraries, *toolchain.glob("lib/*.so*")]
    files = {f"toolchain/{part.relative_to(toolchain)}": part for part in parts}
    files |= {f"registry/{part}": registry / part for part in ("index", "cache")}
    return stand_in("rust", files, version=run("rustc", "--version") + (ROOT / "Cargo.lock").read_text())


@contextmanager
def loremesh(binary: Path | None) -> Iterator[str]:
    """The project's image, round `binary`. With none it is compiled there, in the dev profile."""
    arguments = {"RUNTIME_IMAGE": stand_in("runtime")}
    if binary:
        arguments |= {"BUILD_IMAGE": debian(), "BINARY": "dist/loremesh"}
    else:
        arguments |= {"BUILD_IMAGE": rust(), "PROFILE": "dev"}
    with tempfile.TemporaryDirectory() as folder:
        # A copy of the checkout, so that the user's own dist/ is left alone.
        context = Path(folder, "context")
        shutil.copytree(ROOT, context, ignore=lambda at, _: [".git", "target", "dist"] if Path(at) == ROOT else [])
        if binary:
            (context / "dist").mkdir()
            run("strip", "-o", context / "dist/loremesh", binary)
        image = f"loremesh-test:{uuid.uuid4().hex[:12]}"
        build = ["docker", "build", "--force-rm", "--network=none"]
        build += [f"--build-arg={name}={value}" for name, value in arguments.items()]
        # The first stage gets a name too, so that it can be removed.
        run(*build, "--target=build", f"--tag={image}-build", context, timeout=BUILD_SECONDS)
        run(*build, f"--tag={image}", context, timeout=BUILD_SECONDS)
    try:
        yield image
    finally:
        run("docker", "rmi", image, f"{image}-build")
