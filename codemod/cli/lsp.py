"""`tf-migrate lsp`: the language server."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="the default, accepted because some editors pass it"
    )


def run(arguments: Namespace) -> int:
    from ..lsp.server import server

    server.start_io()
    return 0
