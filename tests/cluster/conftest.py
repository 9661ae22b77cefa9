from pathlib import Path


def pytest_addoption(parser):
    parser.addoption("--compile", action="store_true", help="have the Dockerfile compile the one that it holds")
    parser.addoption("--cases", type=Path, help="a folder of acceptance cases, with their `run` script")
