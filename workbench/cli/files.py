"""Commands that move tables in and out."""

import typer

commands = typer.Typer()
