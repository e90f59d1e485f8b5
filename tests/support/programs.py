"""Outside programs that `make test-all` checks against. Run as a script, it installs them."""

import shutil
import subprocess
import sys
from pathlib import Path

from support.chromium import install_from_debian

# Each program's Debian package and its conda-forge package.
PACKAGES = {
    "Rscript": ("r-base-core", "r-base"),
    "nginx": ("nginx-light", "nginx"),
    "firefox": ("firefox-esr", "firefox"),
}
_CONDA = Path(sys.prefix) / "programs"


def find(program):
    folders = f"{_CONDA / program / 'bin'}:/usr/sbin"
    return shutil.which(program) or shutil.which(program, path=folders)


def ensure(program):
    debian, conda = PACKAGES[program]
    if not find(program) and not install_from_debian(debian) and shutil.which("micromamba"):
        subprocess.run(
            ["micromamba", "create", "-y", "-p", _CONDA / program, "-c", "conda-forge", conda]
        )
    if not find(program):
        sys.exit(f"These checks need {program}. Install it, put it on PATH, and try again.")
    return find(program)


if __name__ == "__main__":
    for name in PACKAGES:
        ensure(name)
