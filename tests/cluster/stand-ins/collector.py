"""Prints the name of each service that sends spans."""

import re
from concurrent.futures import ThreadPoolExecutor

import grpc


def export(request: bytes, _context: object) -> bytes:
    # The resource's attribute, as protobuf writes it: the key, four bytes of framing, the value.
    for name in re.findall(rb"service\.name\x12.\n.([a-z]+)", request, re.DOTALL):
        print(f"spans from {name.decode()}")
    return b""


handler: "grpc.RpcMethodHandler[bytes, bytes]" = grpc.unary_unary_rpc_method_handler(export)
server = grpc.server(
    ThreadPoolExecutor(1),
    [grpc.method_handlers_generic_handler("opentelemetry.proto.collector.trace.v1.TraceService", {"Export": handler})],
)
server.add_insecure_port("0.0.0.0:4317")
server.start()
server.wait_for_termination()
