"""Serve corrections over HTTP. Set ASRFIX_TOKEN to require that token of every client."""

import argparse
import os
import sys

from asrfix.cli.options import add_llm_options, add_model_options, llm_of, load_model
from asrfix.errors import AsrfixError
from asrfix.web.app import address_of, create_app, create_server, listen, run_until_stopped
from asrfix.web.guard import Limits, is_loopback
from asrfix.web.service import service_routes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="any but loopback needs a token (default: 127.0.0.1)")
    add("--port", type=int, default=8000, metavar="N", help="0 takes a free one (default: 8000)")
    add_llm_options(parser)
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    token = os.environ.get("ASRFIX_TOKEN", "").strip() or None
    if not (token or is_loopback(options.host)):
        raise AsrfixError(
            f"--host {options.host} is open to other machines; set ASRFIX_TOKEN to a secret, "
            "which clients send as `Authorization: Bearer SECRET`"
        )
    llm = llm_of(options)
    with listen(options.host, options.port) as listener:
        app = create_app(service_routes(load_model(options), llm))
        print(f"Serving at {address_of(listener)}; the API is described at /docs", file=sys.stderr)
        run_until_stopped(create_server(app, listener, token, Limits()), listener)
