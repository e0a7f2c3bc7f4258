"""Runs the real command line."""

import json
import subprocess
import sys

from click.testing import CliRunner

from pokelog.cli.main import main


def pokelog(*arguments, code=0):
    """In this process. Colour is on, so that no escape code is stripped on its way out."""
    result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, color=True)
    assert result.exit_code == code, result.output
    return result


def pokelog_json(*arguments, code=0):
    return json.loads(pokelog(*arguments, "--format", "json", code=code).stdout)


def start_pokelog(*arguments, **options):
    """In a process of its own, for tests of signals and limits."""
    command = [sys.executable, "-P", "-m", "pokelog", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )
