"""How soon the built program shows its window, beside the same program run by Python.

xvfb-run -a -s -noreset python -m benchmarks.starting build/linux/tbmgui/tbmgui   (needs xdotool)
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

STARTS = 5
SHOWN = ["xdotool", "search", "--onlyvisible", "--name", "tbmgui"]


def seconds_to_window(command: list[str]) -> float:
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        program = subprocess.Popen(
            command, env=os.environ | {"XDG_CONFIG_HOME": home, "TMPDIR": home}
        )
        while subprocess.run(SHOWN, capture_output=True).returncode:
            if program.poll() is not None:
                sys.exit(f"{command[0]} ended without a window.")
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        program.kill()
        program.wait()
        time.sleep(0.3)  # for the X server to drop the window
    return seconds


if __name__ == "__main__":
    for name, command in {
        "built": sys.argv[1:],
        "Python": [sys.executable, "-m", "tbmgui"],
    }.items():
        times = [seconds_to_window(command) for _start in range(STARTS)]
        print(f"{name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
