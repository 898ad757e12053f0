"""Services go in temporary folders, and their managers are scripts that only take notes."""

import os
import plistlib
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from tests.support import systemd
from tests.support.daemon import VERSECUE, versecue
from versecue.daemon.cli.service import app
from versecue.daemon.home_lock import claim_home
from versecue.daemon.places import Places
from versecue.daemon.service import kinds, units
from versecue.engine.problems import Problem

AWKWARD = 'St Mary\'s "100%" & $HOME'
MANAGER = """#!/bin/sh
echo "${0##*/} $*" >> "$HOME/calls"
case "$*" in
  *${FAIL:-never}*) echo "No can do" >&2; exit 1;;
  *restart*|bootstrap*) : > "$HOME/active";;
  *--now*|bootout*) rm "$HOME/active";;
  *is-active*|print*) test -e "$HOME/active";;
esac
"""


@pytest.fixture
def computer(tmp_path, monkeypatch):
    programs = tmp_path / "bin"
    programs.mkdir()
    scripts = dict.fromkeys(["systemctl", "loginctl", "launchctl"], MANAGER)
    scripts["sudo"] = '#!/bin/sh\necho -n "sudo " >> "$HOME/calls"\nexec "$@"\n'
    for name, script in scripts.items():
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    for name in "install", "rm":
        (programs / name).symlink_to(shutil.which(name))
    for name in (*kinds.FOLDER_VARIABLES, "SUDO_USER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("VERSECUE_HOME", str(tmp_path / AWKWARD))
    monkeypatch.setattr(kinds, "SYSTEM_UNITS", tmp_path / "etc")
    monkeypatch.setattr(sys, "argv", [VERSECUE])
    monkeypatch.setattr(sys, "platform", "linux")
    return tmp_path


def service(*arguments):
    return CliRunner().invoke(app, ["service", *arguments], catch_exceptions=False).output


def calls(computer):
    return (computer / "calls").read_text().splitlines()


@pytest.mark.rig
@pytest.mark.parametrize("scope", ["--user", "--system"])
def test_the_printed_unit_passes_systemds_own_checks(tmp_path, scope):
    unit = tmp_path / "versecue.service"
    unit.write_text(versecue(tmp_path / AWKWARD, "service", "install", scope, "--print").stdout)
    checked = systemd.verify(unit, scope)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert f"ExecStart={VERSECUE} run" in unit.read_text()
    assert scope == "--user" or systemd.exposure(unit) <= 3.0
    assert not (tmp_path / AWKWARD).exists()


@pytest.mark.rig
def test_systemd_finds_a_program_in_an_awkward_folder_and_notices_a_misspelt_key(tmp_path):
    program = tmp_path / "100% $HOME é" / "versecue"
    program.parent.mkdir()
    program.symlink_to(VERSECUE)
    unit = tmp_path / "versecue.service"
    unit.write_text(units.system_unit(program, {}, "nobody", []).replace("User=nobody", "User=daemon"))
    assert systemd.verify(unit).returncode == 0
    unit.write_text(unit.read_text().replace("WatchdogSec", "WatchdogSek"))
    assert systemd.verify(unit).returncode != 0


@pytest.mark.parametrize("folder", ["/it's", "/line\nUser=root"])
def test_a_path_that_a_unit_cannot_hold_is_refused(folder):
    with pytest.raises(Problem):
        units.user_unit(Path(folder, "versecue"), {})


def test_a_user_unit_is_installed_started_and_removed(computer):
    unit = computer / ".config/systemd/user/versecue.service"
    assert "Installed and started" in service("install")
    assert r'''St Mary's \"100%%\" & $HOME"''' in unit.read_text()
    assert calls(computer)[1:] == [
        "systemctl --user daemon-reload",
        "systemctl --user enable versecue.service",
        "loginctl enable-linger",
        "systemctl --user restart versecue.service",
    ]
    with pytest.raises(Problem, match="does not answer"):
        service("status")
    assert "Removed" in service("uninstall")
    assert not unit.exists() and not (computer / "active").exists()
    assert "No systemd user unit" in service("uninstall")
    with pytest.raises(Problem, match="No systemd user unit"):
        service("status")


def test_a_system_unit_runs_as_its_installer_who_may_write_only_our_folders(computer, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 54321)
    (computer / AWKWARD).mkdir()
    (computer / AWKWARD / "config.toml").write_text('[text_files]\nfolder = "~/captions"')
    service("install", "--system")
    lines = (computer / "etc/versecue.service").read_text().splitlines()
    assert {"User=54321", f"ReadWritePaths=-{computer}/captions"} <= set(lines)
    assert (computer / ".cache/versecue").is_dir()
    assert calls(computer)[-1] == "sudo systemctl restart versecue.service"
    with pytest.raises(Problem, match="system unit is installed"):
        service("install", "--user")
    assert "Removed" in service("uninstall")
    assert not (computer / "etc/versecue.service").exists()


def test_a_launch_agent_is_a_valid_property_list_and_is_loaded(computer):
    assert "microphone" in service("install", "--launchd")
    path = computer / "Library/LaunchAgents/org.versecue.daemon.plist"
    agent = plistlib.loads(path.read_bytes())
    assert agent["ProgramArguments"] == [VERSECUE, "run"]
    assert agent["EnvironmentVariables"] == {"VERSECUE_HOME": str(computer / AWKWARD)}
    assert agent["KeepAlive"] and Path(agent["StandardErrorPath"]).parent.is_dir()
    assert calls(computer)[-1] == f"launchctl bootstrap gui/{os.getuid()} {path}"
    service("uninstall", "--launchd")
    assert not path.exists() and not (computer / "active").exists()


def test_the_status_of_a_running_service_passes_on_its_faults(computer):
    service("install")
    healths = {"obs": {"cause": "OBS is off.", "cure": "Open it."}, "osc": {"cause": "", "cure": ""}}
    with patch("versecue.daemon.cli.service.call", return_value={"integrations": healths}):
        first, *faults = service("status").splitlines()
    assert "installed and running" in first
    assert faults == ["obs: OBS is off. Open it."]


def test_print_changes_nothing(computer):
    assert "Type=notify" in service("install", "--print")
    assert "disable --now" in service("uninstall", "--print")
    assert os.listdir(computer) == ["bin"]


def test_a_start_that_fails_says_where_to_look(computer, monkeypatch):
    monkeypatch.setenv("FAIL", "restart")
    with pytest.raises(Problem, match=r"No can do.*journalctl --user -u versecue"):
        service("install")
    with pytest.raises(Problem, match="installed, but not running"):
        service("status")


def test_being_refused_a_start_at_boot_is_only_a_note(computer, monkeypatch):
    monkeypatch.setenv("FAIL", "linger")
    assert "sudo loginctl enable-linger" in service("install")
    assert (computer / "active").exists()


def test_nothing_is_installed_that_could_only_fail(computer, monkeypatch):
    with claim_home(Places.find()), pytest.raises(Problem, match="already running"):
        service("install")
    (computer / "bin/systemctl").unlink()
    with pytest.raises(Problem, match="has no systemctl"):
        service("install")
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("SUDO_USER", "volunteer")
    with pytest.raises(Problem, match="without sudo"):
        service("install")
    Places.find().settings_file.write_text("[http]\nprot = 1")
    with pytest.raises(Problem, match=r"http\.prot"):
        service("install")
    assert not (computer / ".config").exists()
