"""Pack the built application as a .deb and as a portable archive."""

import os
import platform
import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from product import APPLICATION, BUILD, COMMAND, DIST, ICON, VERSION

TEMPLATES = Path(__file__).with_name("linux")
DESKTOP_FILES = {
    "applications": TEMPLATES / "boundarylab.desktop",
    "mime/packages": TEMPLATES / "boundarylab.xml",
    "icons/hicolor/scalable/apps": ICON.with_suffix(".svg"),
    "pixmaps": ICON,
}
"""Each folder of /usr/share, with what goes in it."""


def make_deb(root: Path) -> None:
    home = root / "usr" / "lib" / COMMAND
    shutil.copytree(APPLICATION, home, symlinks=True, copy_function=os.link)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / COMMAND).symlink_to(f"../lib/{COMMAND}/{COMMAND}")
    for folder, file in DESKTOP_FILES.items():
        (root / "usr" / "share" / folder).mkdir(parents=True)
        shutil.copy(file, root / "usr" / "share" / folder)

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (
        (TEMPLATES / "control")
        .read_text(encoding="utf-8")
        .format(
            version=VERSION,
            architecture=architecture,
            kibibytes=sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
            glibc=platform.libc_ver()[1],  # The system libraries in the bundle may need all of it.
        )
    )
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN" / "control").write_text(control, encoding="utf-8")
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)  # Whatever the umask.
    subprocess.run(
        ["dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, DIST], check=True
    )


def make_archive() -> None:
    path = DIST / f"{COMMAND}-{VERSION}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=4) as archive:
        archive.add(APPLICATION, COMMAND, filter=_owned_by_root)


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    return member


if __name__ == "__main__":
    with TemporaryDirectory(dir=BUILD) as staging:
        make_deb(Path(staging))
    make_archive()
