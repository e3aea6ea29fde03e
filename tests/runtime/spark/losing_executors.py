"""Runs a script on a session of the caller's with separate executor processes, and kills one of them twice.

It is a program of its own, as a process can have only one session. It prints what the script printed, as JSON.
"""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

from pyspark.sql import SparkSession

import dmlrun
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.spark import jobs


def executor_of_this_task(_):
    """A Python worker is forked by a daemon, which the executor has started."""
    return [int(Path(f"/proc/{os.getppid()}/stat").read_text().rpartition(")")[2].split()[1])]


class Killer(list):
    def write(self, text):
        self.append(text)
        if text.startswith("kill"):
            while (
                len(executors := set(spark.parallelize(range(8), 8).mapPartitions(executor_of_this_task).collect())) < 2
            ):
                time.sleep(0.5)
            killed.append(victim := min(executors))
            threading.Timer(0.1 * ("soon" in text), os.kill, (victim, signal.SIGKILL)).start()


if __name__ == "__main__":
    builder = SparkSession.builder.master("local-cluster[2,1,512]")
    for key, value in json.loads(sys.argv[2]).items():
        builder = builder.config(key, value)
    spark, killed = builder.getOrCreate().sparkContext, []
    Sizes.small, Sizes.lineage = 0, 12
    with contextlib.redirect_stdout(Killer()) as printed:
        dmlrun.run(sys.argv[1], exec="spark")
    print(
        json.dumps(
            {
                "printed": "".join(printed),
                "killed": killed,
                "totals": jobs.totals,
                "master": jobs.Jobs.latest.spark.master,
            }
        )
    )
