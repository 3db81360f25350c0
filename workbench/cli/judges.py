"""Commands that run judges."""

import typer

commands = typer.Typer()
