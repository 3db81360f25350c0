"""The thresholds command."""

import typer

commands = typer.Typer()
