import sys

from tests.support.command import write_files
from tests.support.server import page

# The libraries choose by sys.platform, so only our own imports are refused.
WITHOUT_UNIX = """
import builtins, importlib, pkgutil, sys
real = builtins.__import__

def without_unix(name, globals=None, *args, **kwargs):
    is_ours = (globals or {}).get("__name__", "").startswith("crawlproj")
    if is_ours and name in ("fcntl", "grp", "pwd", "resource", "termios"):
        raise ModuleNotFoundError(name)
    return real(name, globals, *args, **kwargs)

builtins.__import__ = without_unix
import crawlproj
for module in pkgutil.walk_packages(crawlproj.__path__, "crawlproj."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
sys.argv = ["wcheet", "-r", "--cache-out=cache.db", "index.html"]
crawlproj.commands.wcheet.main()
"""


def test_every_module_imports_and_wcheet_runs_without_the_modules_of_unix(crawl):
    write_files(crawl.folder, {"index.html": page("home", "a.html"), "a.html": page("a")})
    assert "a.html" in crawl.wait(crawl.popen([sys.executable, "-c", WITHOUT_UNIX])).stdout
