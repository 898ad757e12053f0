"""Static checks of a unit with the real systemd-analyze. No service manager runs."""

import os
import subprocess

from tests.support.rigs import require


def analyze(unit, *arguments):
    require("systemd-analyze")
    env = {**os.environ, "XDG_RUNTIME_DIR": str(unit.parent)}
    return subprocess.run(["systemd-analyze", *arguments, unit], env=env, text=True, capture_output=True)


def verify(unit, *scope):
    """Without --recursive-errors=no, a misspelt key only warns."""
    return analyze(unit, *scope, "verify", "--recursive-errors=no")


def exposure(unit):
    """From 0, locked down, to 10."""
    verdict = analyze(unit, "security", "--offline=true").stdout.strip().splitlines()[-1]
    return float(verdict.split(": ")[-1].split()[0])
