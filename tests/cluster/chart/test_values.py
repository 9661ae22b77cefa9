"""What values render."""

import pytest
from harness.kubernetes import VALUES
from harness.pods import component, selects
from harness.shell import SERVICES, CommandError

ARROWS = {
    *(("gateway", service) for service in SERVICES if service != "gateway"),
    *(("game", service) for service in ("catalog", "rules", "story", "world")),
    *((service, "catalog") for service in ("rules", "story", "world")),
    *((client, "postgres") for client in ("catalog", "game", "migrate")),
    ("rules", "redis"),
    ("test", "gateway"),
}


def of_kind(kind, things):
    return {component(thing): thing["spec"] for thing in things if thing["kind"] == kind}


def test_the_network_policies_allow_just_the_mesh(render):
    things = render()
    policies = of_kind("NetworkPolicy", things)
    pods = [it["spec"]["template"] for it in things if "template" in it.get("spec", {})]
    pods += [it for it in things if it["kind"] == "Pod"]

    def allows(pod, direction, other, port):
        """Only rules that name pods count: the others are for DNS, clients and the outside."""
        policy = policies[component(pod)]
        assert selects(policy["podSelector"]["matchLabels"], pod)
        assert policy["policyTypes"] == ["Ingress", "Egress"]
        return any(
            {"port": port} in rule["ports"] and selects(peer["podSelector"]["matchLabels"], other)
            for rule in policy.get(direction, [])
            for peer in rule.get("to", rule.get("from", []))
            if "podSelector" in peer
        )

    ways = [
        (caller, callee, port["containerPort"])
        for caller in pods
        for callee in pods
        for port in callee["spec"]["containers"][0].get("ports", [])
    ]
    assert {(component(a), component(b)) for a, b, port in ways if allows(a, "egress", b, port)} == ARROWS
    assert {(component(a), component(b)) for a, b, port in ways if allows(b, "ingress", a, port)} == ARROWS


def test_each_service_reaches_only_its_own_part_of_the_outside(render):
    policies = of_kind("NetworkPolicy", render("--values", VALUES / "production.yaml"))
    ports = {
        name: {
            port["port"]
            for rule in policy["egress"]
            if "podSelector" not in rule.get("to", [{}])[0]
            for port in rule["ports"]
        }
        for name, policy in policies.items()
    }
    assert ports == {
        "gateway": {53, 4317},
        "catalog": {53, 4317, 6432, 443},
        "rules": {53, 4317, 6379},
        "story": {53, 4317},
        "world": {53, 4317},
        "game": {53, 4317, 6432, 8080},
        "migrate": {53, 6432},
        "test": {53},
    }


@pytest.mark.parametrize(
    ("url", "port"),
    [("postgres://me:1234@db:5433/x", 5433), ("postgresql://me:1234@db/x", 5432), ("postgres://[2001:db8::1]/x", 5432)],
)
def test_the_policy_takes_its_port_from_the_url(render, url, port):
    policy = of_kind("NetworkPolicy", render(f"--set-literal=database.url={url}"))["migrate"]
    assert policy["egress"][-1] == {"ports": [{"port": port}]}


def test_a_service_overrules_the_defaults_even_with_false_or_zero(render):
    things = render("--set=services.story.autoscaling.enabled=false,services.story.replicas=0")
    assert set(of_kind("HorizontalPodAutoscaler", things)) == set(SERVICES) - {"story"}
    deployments = of_kind("Deployment", things)
    assert deployments["story"]["replicas"] == 0
    assert "replicas" not in deployments["world"]


def test_a_url_stays_in_a_secret_and_a_new_one_makes_new_pods(render):
    first, second = (render(f"--set=database.url=postgres://me:{word}@db/x") for word in ("sesame", "other"))
    assert "sesame" not in str(first)
    before, after = of_kind("Deployment", first), of_kind("Deployment", second)
    assert {service for service in SERVICES if before[service] != after[service]} == {"catalog", "game"}


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ("services.gaem.replicas=3", "gaem"),
        ("defaults.replicas=-1", "replicas"),
        ("service.port=99999", "port"),
        ("database.url=mysql://db", "database/url"),
        ("ingress.enabled=true", "host"),
        ("database.url=postgres://db,database.existingSecret.name=mine", "not both"),
        ("services.game.autoscaling.minReplicas=9", "game: autoscaling.minReplicas"),
    ],
)
def test_a_wrong_value_is_named(render, wrong, named):
    with pytest.raises(CommandError) as refusal:
        render("--set", wrong)
    assert named in str(refusal.value).partition("\n")[2]
