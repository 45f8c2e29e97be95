"""Fails if the sdist or the wheel lacks a file that git tracks for it, or if the wheel holds anything else."""

import subprocess
import sys
import tarfile
import zipfile

PACKAGES = ("ladder/", "sources/", "scans/", "jobs/", "identity/", "api/")
ASSETS = ("templates/", "fixtures/demo/")

checkout, sdist_path, wheel_path = sys.argv[1:]
listing = ["git", "-C", checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
files = subprocess.check_output(listing, text=True).split("\0")
wanted = {name for name in files if name.startswith(PACKAGES)}
wanted |= {f"ladder/{name}" for name in files if name.startswith(ASSETS)}
with tarfile.open(sdist_path) as sdist, zipfile.ZipFile(wheel_path) as wheel:
    in_sdist = {name.partition("/")[2] for name in sdist.getnames()}
    in_wheel = {name for name in wheel.namelist() if ".dist-info/" not in name}
faults = {
    "The sdist lacks": {name for name in files if name.startswith(("deploy/", "docs/", "tests/"))} - in_sdist,
    "The wheel lacks": wanted - in_wheel,
    "The wheel should not hold": in_wheel - wanted,
}
if any(faults.values()):
    sys.exit("\n".join(f"{words} {name}" for words, names in faults.items() for name in sorted(names)))
print(f"The sdist has {len(in_sdist)} files, and the wheel {len(in_wheel)}.")
