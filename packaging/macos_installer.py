"""Put the built .app in a disk image, beside a link to Applications."""

import platform
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from product import BUILD, COMMAND, DIST, NAME, OTHER_SUFFIXES, PROJECT_SUFFIX, VERSION

INFO_PLIST = {
    "CFBundleLocalizations": ["en", "zh-Hans"],
    "LSApplicationCategoryType": "public.app-category.education",
    "LSMinimumSystemVersion": "14.0",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeExtensions": [suffix.lstrip(".") for suffix in suffixes],
            "CFBundleTypeRole": role,
            "LSHandlerRank": rank,
        }
        for name, suffixes, role, rank in (
            (f"{NAME} project", (PROJECT_SUFFIX,), "Editor", "Owner"),
            ("Table or model", OTHER_SUFFIXES, "Viewer", "Alternate"),
        )
    ],
}


def make_disk_image(contents: Path) -> None:
    # ditto keeps the links and attributes that the signature covers.
    subprocess.run(["ditto", DIST / f"{NAME}.app", contents / f"{NAME}.app"], check=True)
    (contents / "Applications").symlink_to("/Applications")
    image = DIST / f"{COMMAND}-{VERSION}-macos-{platform.machine()}.dmg"
    subprocess.run(
        [
            "hdiutil",
            "create",
            "-ov",
            "-format",
            "UDZO",
            "-volname",
            NAME,
            "-srcfolder",
            contents,
            image,
        ],
        check=True,
    )


if __name__ == "__main__":
    with TemporaryDirectory(dir=BUILD) as staging:
        make_disk_image(Path(staging))
