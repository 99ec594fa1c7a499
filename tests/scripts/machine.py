"""Runs the shell scripts in a copy, on a PATH that holds only stand-ins for the system's tools."""

import re
import shutil
import subprocess
from pathlib import Path

SCRIPTS = Path(__file__).parents[2] / "scripts"
REAL_TOOLS = (
    "bash cat cmp cp dirname env grep ln mkdir mktemp nice nproc paste realpath rm sed "
    "sort touch tr"
)
EVERY_WORD = sorted(set(re.findall(r"[\w+.-]+", (SCRIPTS / "setup").read_text())))


class Machine:
    def __init__(self, folder):
        self.root = folder / "a checkout"
        self.bin = folder / "bin"
        self.log = folder / "log"
        shutil.copytree(SCRIPTS, self.root / "scripts")
        # Hides the real toolkit.
        cuda = self.root / "scripts/lib/cuda.sh"
        cuda.write_text(cuda.read_text().replace("/usr/local/cuda", "/nonexistent"))
        self.bin.mkdir()
        self.log.touch()
        for name in REAL_TOOLS.split():
            (self.bin / name).symlink_to(shutil.which(name))
        self.program("id", "echo 0")
        self.program("apt-cache", '[[ $2 == *-19 ]] && echo "Candidate: 19.1"')
        for name in ["apt-get", "cmake", self.root / ".deps/venv/bin/python"]:
            self.recorder(name)
        self.lacks()

    def program(self, name, body):
        path = self.bin / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/usr/bin/env bash\n{body}\n")
        path.chmod(0o755)

    def recorder(self, name):
        self.program(name, f'echo "${{0##*/}} $*" >>"{self.log}"')

    def lacks(self, *packages):
        rest = " ".join(f"installed:{name}" for name in EVERY_WORD if name not in packages)
        self.program("dpkg-query", f"echo '{rest} '")

    def has_gpu(self, driver, capability):
        self.program("nvidia-smi", f"[[ $1 == *driver* ]] && echo {driver} || echo {capability}")

    def has_nvcc(self, version, toolkit=None):
        answer = rf"release {version}, V\nsm_75\nsm_80\nsm_86\nsm_90\n"
        self.program(self.root / toolkit / "bin/nvcc" if toolkit else "nvcc", f"printf '{answer}'")

    def has_micromamba(self):
        self.program("micromamba", f'echo "micromamba $*" >>"{self.log}"; mkdir -p "$4"')

    def run(self, script, *arguments, status=0, **variables):
        """Returns what the script said, and the calls that it made."""
        self.log.write_text("")
        result = subprocess.run(
            [self.root / "scripts" / script, *arguments],
            env={"PATH": str(self.bin), **variables},
            cwd=self.bin,
            capture_output=True,
            text=True,
        )
        assert result.returncode == status, result.stderr
        return result.stderr, self.log.read_text()
