#!/usr/bin/env python3
"""Measures housegen beside its peers, on one machine and the same work, and prints a table. It runs on Linux.

street   needs `gltfpack` on the path, and `bpy` in the Python that --python names
runtime  builds benches/rapier
town     bakes 10,000 houses several times, and needs 15 GB of disk
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

BENCHES = Path(__file__).resolve().parent
STREET = BENCHES.parent / "plans" / "reference-street.json"
MODES = ("merged", "instanced")
# The peers make no light and no ground.
HOUSES_ALONE = ("--light", "none", "--ground", "none")


class Run(NamedTuple):
    seconds: float
    mebibytes: float


def run(*command):
    """A whole process. It must succeed."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if child.returncode:
            log.seek(0)
            sys.exit(f"{command[0]} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return Run(seconds, usage.ru_maxrss / 1024)


def timed(work, items, threads):
    """Seconds until all are done."""
    started = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, items))
    return time.perf_counter() - started


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.sync()
    return folder


def duration(seconds):
    scale, unit = next((own for own in [(1, "s"), (1e-3, "ms"), (1e-6, "µs")] if seconds >= own[0]), (1e-9, "ns"))
    return f"{seconds / scale:.3g} {unit}"


def row(work, ours, other, ratio, note=""):
    print(f"| {work} | {ours} | {other} | {ratio:.3g} | {note} |", flush=True)


def race(work, ours, peer, note=""):
    row(work, duration(ours), duration(peer), peer / ours, note)


def street(options, scratch):
    kit, finished, out = scratch / "kit.json", scratch / "finished", scratch / "out"
    run(options.housegen, "kit", "init", options.models, "--out", kit)
    run(options.housegen, "bake", STREET, "--kit", kit, "--out", finished, "--placements", *HOUSES_ALONE)
    cell = finished / "cells" / "0_0"

    def ours():
        return run(options.housegen, "bake", STREET, "--kit", kit, "--out", emptied(out), *HOUSES_ALONE).seconds

    def with_paintings():
        run(options.housegen, "bake", STREET.with_name("first-house.json"), "--kit", kit, "--out", emptied(out), *HOUSES_ALONE)
        return run(options.housegen, "bake", STREET, "--kit", kit, "--out", out, *HOUSES_ALONE).seconds

    def gltfpack(processes):
        emptied(out)
        pack = lambda share: run("gltfpack", "-i", cell / "lod0.glb", "-o", out / f"{share}.glb", "-si", share)
        return timed(pack, (1, 0.25, 0.0625), processes)

    def blender():
        return run(options.python, BENCHES / "blender.py", kit, cell / "placements.json", emptied(out)).seconds

    rounds = [(ours(), with_paintings(), gltfpack(1), gltfpack(3), blender()) for _ in range(max(options.runs, 5))]
    first, later, packed, packed_together, blended = map(median, zip(*rounds))
    for work, seconds in [("The street", first), ("The street with the kit's paintings kept", later)]:
        race(f"{work}, against Blender", seconds, blended, (out / "work.txt").read_text())
        race(f"{work}, against gltfpack", seconds, packed, "one level after another")
        race(f"{work}, against gltfpack", seconds, packed_together, "three processes at once")


def runtime(options, scratch):
    run(options.housegen, "bake", STREET, "--out", scratch / "street", *HOUSES_ALONE)
    command = ["cargo", "run", "--release", "--quiet", "--manifest-path", BENCHES / "rapier" / "Cargo.toml"]
    lines = subprocess.run([*command, "--", scratch / "street"], check=True, stdout=subprocess.PIPE, text=True).stdout
    for result in map(json.loads, lines.splitlines()):
        race(f"{result['work']}, against rapier3d", result["ours"], result["peer"], result["note"])


def write_like(baked, scratch):
    """Seconds to write and sync files of the same names and lengths, from memory, on two threads. It removes the bake first."""
    lengths = {path.relative_to(baked): path.stat().st_size for path in baked.rglob("*") if path.is_file()}
    content = memoryview((baked / max(lengths, key=lengths.get)).read_bytes())
    shutil.rmtree(baked)
    copy = emptied(scratch / "copy")

    def write(name):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(content[: lengths[name]])

    seconds = timed(write, lengths, 2) + run("sync").seconds
    shutil.rmtree(copy)
    return seconds, sum(lengths.values())


def town(options, scratch):
    large, small, out = options.houses, options.houses // 10, scratch / "out"
    plans = {houses: scratch / f"{houses}.json" for houses in (small, large)}
    for houses, file in plans.items():
        run(options.housegen, "plan", "--houses", houses, "--seed", 1, "--out", file)

    def bake(houses, mode, jobs=2):
        return run(options.housegen, "bake", plans[houses], "--out", emptied(out), "--mode", mode, "--jobs", jobs)

    def edit(more_storeys):
        whole = json.loads(plans[large].read_text(encoding="utf-8"))
        wings = (house["wings"][0] for house in whole["houses"][large // 2 :])
        next(wing for wing in wings if wing.get("storeys", 1) > 1)["storeys"] += more_storeys
        edited = scratch / "edited" / plans[large].name
        edited.parent.mkdir(exist_ok=True)
        edited.write_text(json.dumps(whole), encoding="utf-8")
        return run(options.housegen, "bake", edited, "--out", out, "--jobs", 2).seconds

    # Every round has one bake of each kind, so that a slow spell of the machine falls on all alike.
    bakes, synced, edits, written = defaultdict(list), [], [], []
    for _ in range(options.runs):
        for mode in MODES:
            bakes[mode, "few"].append(bake(small, mode))
            bakes[mode, "alone"].append(bake(large, mode, jobs=1))
            bakes[mode, "many"].append(bake(large, mode))
            if mode == "merged":
                synced.append(bakes[mode, "many"][-1].seconds + run("sync").seconds)
                edits += [edit(more_storeys) for more_storeys in (1, 2, 0)]
                seconds, size = write_like(out, scratch)
                written.append(seconds)
    typical = {kind: Run(*map(median, zip(*runs))) for kind, runs in bakes.items()}

    for mode in MODES:
        few, alone, many = (typical[mode, kind] for kind in ("few", "alone", "many"))
        work = f"{large:,} houses against {small:,}, {mode}"
        row(f"{work}: time", duration(many.seconds), duration(few.seconds), many.seconds / few.seconds)
        row(f"{work}: memory", f"{many.mebibytes:.0f} MiB", f"{few.mebibytes:.0f} MiB", many.mebibytes / few.mebibytes)
        race(f"Two cores against one, {mode}", many.seconds, alone.seconds)
    ours, plain = median(synced), median(written)
    row(f"{large:,} houses, against writing their bytes", duration(ours), duration(plain), ours / plain, f"{size / 1e9:.1f} GB")
    race("One plan edited, against the full bake", median(edits), typical["merged", "many"].seconds)


def main():
    groups = {"street": street, "runtime": runtime, "town": town}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="+", choices=groups)
    parser.add_argument("--housegen", default=BENCHES.parent / "target" / "release" / "housegen", help="a release build")
    parser.add_argument("--models", help="for `street`: the folder of a kit's glTF files")
    parser.add_argument("--python", default=sys.executable, help="for `street`: a Python that has bpy")
    parser.add_argument("--houses", type=int, default=10_000, help="for `town`")
    parser.add_argument("--runs", type=int, default=3, help="for each median; the street takes five or more")
    parser.add_argument("--scratch", help="a folder on the disk to measure")
    options = parser.parse_args()
    if not shutil.which(options.housegen):
        parser.error(f"{options.housegen} is not there; run `cargo build --release`")
    if "street" in options.groups and not (options.models and shutil.which("gltfpack")):
        parser.error("`street` needs --models, and gltfpack on the path")
    print("| work | housegen | other | ratio | note |\n|---|---|---|---|---|")
    for name in options.groups:
        with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
            groups[name](options, Path(scratch))


if __name__ == "__main__":
    main()
