"""Proofread a transcript in the browser. With no FILE, drop files on the page."""

import argparse
import os
import webbrowser
from functools import partial
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from asrfix.cli.inputs import add_input_options
from asrfix.cli.options import add_evidence_options, add_model_options, load_model
from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Input
from asrfix.formats.lines import LARGEST_FILE, check_encoding, open_input
from asrfix.formats.other_transcripts import read_other
from asrfix.web.app import address_of, create_app, create_server, listen, run_until_stopped
from asrfix.web.guard import Limits
from asrfix.web.review.routes import review_routes
from asrfix.web.review.store import Store
from asrfix.web.review.workspace import Workspace

_HOST, _PORT = "127.0.0.1", 8765


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a transcript or subtitles")
    add("--audio", type=Path, metavar="FILE", help="audio or video that the browser can play")
    add("--port", type=int, metavar="N", help=f"default: {_PORT}, or a free one")
    add("--no-browser", action="store_true", help="only print the page's address")
    add_input_options(parser)
    add_evidence_options(parser)
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.also and not options.file:
        raise AsrfixError("--also goes with a FILE")
    if options.audio:
        open_input(options.audio).close()
    reading = Input(options.file, options.format, options.field, check_encoding(options.encoding))
    store = Store()
    workspace = Workspace(
        store,
        partial(load_model, options),
        reading,
        options.audio,
        {"terms": options.terms, "references": options.reference},
        options.context,
        {str(path): read_other(path, reading) for path in options.also},
    )
    try:
        # With the same port and token, a page that was left open carries on after a restart.
        listener = listen(_HOST, _PORT if options.port is None else options.port)
    except AsrfixError:
        if options.port is not None:
            raise
        listener = listen(_HOST, 0)
    with listener:
        query = {"token": store.token} | ({"review": workspace.given} if workspace.given else {})
        address = f"{address_of(listener)}/?{urlencode(query)}"
        print(f"Review at {address}\nPress Ctrl-C to stop. Your decisions are kept.", flush=True)
        if not options.no_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        limits = Limits(LARGEST_FILE, 2 * LARGEST_FILE)
        server = create_server(create_app(review_routes(workspace)), listener, store.token, limits)
        # A paused player holds its connection open for ever.
        server.config.timeout_graceful_shutdown = 1
        run_until_stopped(server, listener)
    # All is stored, and an ordinary exit would wait for the model to finish its part.
    os._exit(0)
