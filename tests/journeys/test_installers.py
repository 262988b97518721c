"""The .deb and the portable archive, unpacked somewhere new."""

import subprocess

from engine import __version__


def output_of(*command):
    return subprocess.check_output(command, text=True, timeout=120)


def test_the_deb_holds_a_working_command_and_menu_entry(application, tmp_path):
    (deb,) = application.parents[1].glob("*.deb")
    output_of("dpkg-deb", "--extract", deb, tmp_path)

    assert __version__ in output_of(tmp_path / "usr/bin/boundarylab", "--version")
    entry = tmp_path / "usr/share/applications/boundarylab.desktop"
    assert output_of("desktop-file-validate", entry) == ""


def test_the_archive_runs_where_it_is_unpacked(application, tmp_path):
    (archive,) = application.parents[1].glob("*.tar.gz")
    output_of("tar", "--extract", "--file", archive, "--directory", tmp_path)

    assert __version__ in output_of(tmp_path / "boundarylab/boundarylab", "--version")
