"""Runs the examples of a page in order, in one folder, against a copy of examples/site.

```console                        Each `$ command` runs, and must print what is shown below it.
```python                         It runs. A ```text block straight after it is what it prints.
any other block                   Its `crawlproj` commands must parse.
<!-- file: NAME -->               The next block is written to that file instead.
<!-- exit: 3 -->                  The last `crawlproj` command of the next block exits with 3.
<!-- skip: REASON -->             The next block is only parsed.
<!-- needs: PROGRAM -->           The same, if that program is not installed.
<!-- edit: FILE | OLD | NEW -->   A text in a file is replaced.
<!-- run: COMMAND -->             A command runs that the reader need not see.

`python -m tests.manual PAGE` prints the real output of each example that differs.
"""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from tests.manual.blocks import commands_with_output, read_blocks
from tests.manual.samples import matches
from tests.manual.sites import Sites
from tests.manual.usage import check_commands
from tests.support.command import COMMAND, UNTHROTTLED, Crawler

PROJECT = Path(__file__).parents[2]
_SITE_TIME = 1714642200  # 2024-05-02 09:30 UTC, when the diary says that it was written
# The arguments of a plain `crawlproj` command, and the shell command that it is piped into.
_FORKABLE = re.compile(r"""crawlproj ((?:'[^']*'|"[^"$]*"|[^'"|&;<>$*])*)(?:\| (.*))?""")
_SYSTEM_PATH = re.compile(r"""(?:^|[\s"'=>])(?:/(?:dev|etc|home|opt|root|srv|tmp|usr|var)|~)/""")


def faults_of(markdown, folder):
    """A message for each example of the page that does not do what the page shows."""
    with closing(Sites(folder)) as sites, socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        session = _Session(folder, sites, proxy=f"http://127.0.0.1:{refusing.getsockname()[1]}")
        blocks = list(read_blocks(markdown))
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            try:
                session.perform(block, following)
            except (AssertionError, SyntaxError) as error:
                session.faults.append(f"line {block.line}: {error}")
        return session.faults


def _keep_to_the_folder(code):
    assert not _SYSTEM_PATH.search(code), "an example that runs must not name a system path"


def _can_run(block):
    return "skip" not in block.marks and bool(shutil.which(block.marks.get("needs", "sh")))


class _Session:
    def __init__(self, folder, sites, proxy):
        self.faults = []
        self._folder, self._sites = folder, sites
        self._crawler = Crawler(folder)
        # No request of an example can leave the machine: the proxy refuses every connection.
        self._crawler.environment |= {"http_proxy": proxy, "https_proxy": proxy}
        self._crawler.environment["no_proxy"] = "127.0.0.1"
        self._status = 0
        for file in shutil.copytree(PROJECT / "examples/site", folder / "site").rglob("*"):
            if file.is_file():
                self._write(file, file.read_bytes().decode("latin-1"), "latin-1")
                os.utime(file, (_SITE_TIME, _SITE_TIME))

    def perform(self, block, following):
        if "file" in block.marks:
            self._write(self._folder / block.marks["file"], block.text)
        elif block.kind == "edit":
            self._edit(*block.text.split(" | "))
        elif block.kind == "run":
            output = self._run(block.text)
            assert self._status == 0, output
        elif block.kind == "python":
            self._python(block, following)
        elif block.kind == "console" and _can_run(block):
            self._console(block)
        elif block.kind == "console":
            check_commands("\n".join(each for each, _ in commands_with_output(block.text)))
        elif block.kind != "text":
            check_commands(block.text)

    def _console(self, block):
        entries = list(commands_with_output(block.text))
        ours = [entry for entry in entries if entry[0].startswith("crawlproj ")] or entries
        for entry in entries:
            command, shown = entry
            self._compare(block, command, shown, self._run(command))
            expected = int(block.marks.get("exit", 0)) if entry is ours[-1] else 0
            if self._status != expected:
                self.faults.append(f"line {block.line}: {command}\nexits with {self._status}")

    def _python(self, block, following):
        compile(block.text, "the example", "exec")
        if _can_run(block):
            _keep_to_the_folder(block.text)
            output = self._finish(self._shell(shlex.join(["python", "-c", self._real(block.text)])))
            assert self._status == 0, output
            last_line = block.line + block.text.count("\n") + 1
            if following and following.kind == "text" and following.line <= last_line + 2:
                self._compare(block, "python", following.text, output)

    def _compare(self, block, command, shown, real):
        if not matches(shown, real):
            self.faults.append(f"line {block.line}: the real output is\n$ {command}\n{real}")

    def _run(self, command):
        _keep_to_the_folder(command)
        command = self._real(command).replace("$?", str(self._status))
        unthrottled = " ".join(f"-s {name}={value}" for name, value in UNTHROTTLED.items())
        command = re.sub(
            r"(?<=crawlproj )(crawl|explain|linkcheck) ", rf"\g<0>{unthrottled} ", command
        )
        if not (plain := _FORKABLE.fullmatch(command)):
            return self._finish(self._shell(command))
        process = self._crawler.popen([COMMAND, *shlex.split(plain[1], comments=True)])
        return self._finish(process, piped_into=plain[2])

    def _shell(self, command):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = self._crawler.environment | {"PATH": path}
        return subprocess.Popen(
            command,
            shell=True,
            cwd=self._folder,
            env=environment,
            encoding="utf-8",
            errors="replace",
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )

    def _finish(self, process, piped_into=None):
        """What the reader would see: the standard output, then the standard error."""
        try:
            stdout, stderr = process.communicate(timeout=120)
        finally:
            process.kill()
        self._status = process.returncode
        assert "Traceback" not in stderr, stderr
        if piped_into:
            stdout = "".join(self._shell(piped_into).communicate(stdout, timeout=120))
        return self._sites.to_shown(stdout + stderr).replace(str(self._folder), "/home/you")

    def _edit(self, name, old, new=""):
        file = self._folder / name
        raw = file.read_bytes()
        encoding = "cp932" if b"Shift_JIS" in raw else "utf-8"
        text, old = raw.decode(encoding), self._real(old)
        assert old in text, f"{name} does not hold {old!r}"
        self._write(file, text.replace(old, new), encoding)

    def _write(self, file, text, encoding="utf-8"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(self._real(text), encoding, newline="")

    def _real(self, text):
        return self._sites.to_real(text)
