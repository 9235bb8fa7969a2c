"""Makes the environment that `./run` starts from. It needs only the standard library."""

import shutil
import subprocess
import sys

from farvox.launcher import ROOT, TOOLS, installing


def main() -> None:
    prefix, wanted = TOOLS / "launcher", ROOT / "pyproject.toml"
    installed = prefix / wanted.name
    with installing(prefix) as lock:
        if installed.exists() and installed.read_bytes() == wanted.read_bytes():
            return
        print(f"Installing the launcher in {prefix}", file=sys.stderr)
        if not installed.exists():
            # pip would take a package that it had half installed for a whole one.
            create = [sys.executable, "-m", "venv", "--clear", str(prefix)]
            subprocess.run(create, check=True, pass_fds=[lock])
        installed.unlink(missing_ok=True)
        install = [str(prefix / "bin/python"), "-m", "pip", "install", "--quiet", "--editable", str(ROOT)]
        subprocess.run(install, check=True, stdout=sys.stderr, pass_fds=[lock])
        shutil.copy(wanted, installed)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"Failed: {' '.join(error.cmd)}")
