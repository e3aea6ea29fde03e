"""The least that a back end for bands must supply: this runner keeps them in memory, and runs tasks in turn."""

import math
import tempfile
from collections import defaultdict
from functools import cache
from itertools import chain

from dmlrun_runtime.banded.back_end import BandedBackEnd
from dmlrun_runtime.banded.graph import BandNode
from dmlrun_runtime.banded.runner import Runner, only_piece, plan_of
from dmlrun_runtime.banded.tasks import BandTask, Shared


class Store(dict):
    def get(self, key, start):
        return super().get((key, start))

    def put(self, key, start, band):
        self[key, start] = band


class InProcess(Runner):
    parallelism = 3
    room = staticmethod(lambda: math.inf)
    scratch = staticmethod(tempfile.TemporaryFile)
    running = classmethod(cache(lambda cls: cls()))

    def __init__(self):
        super().__init__()
        self.store, self.jobs = Store(), 0

    def shared(self, value, size):
        return Shared(value)

    def run(self, final, finish=iter, rows=None):
        self.jobs += 1
        layout = final.layout
        first, stop = rows or (0, layout.rows)
        plan, inboxes = plan_of(final, False, (first, stop))
        received = {address: pieces for inbox in inboxes for address, pieces in inbox.items()}

        def results(partition):
            def pieces(key, start):
                return received.get((key, start)) or received.get((key, ~layout.bounds[partition]), ())

            return finish(BandTask(plan, partition, self.store, pieces).results())

        return [*chain(*map(results, range(layout.partition_of(first), layout.partition_of(stop - 1) + 1)))]

    def connect(self, receiver, senders, finish=chain.from_iterable):
        self.load(receiver, chain(*(self.run(sender, finish) for sender in senders)))

    def load(self, receiver, pieces):
        receiver.inbox = defaultdict(list)
        for start, piece in pieces:
            receiver.inbox[receiver.key, start].append(piece)

    def checkpoint(self, node):
        self.load(node, self.run(BandNode(lambda span, band: (span.start, band), [node], node.layout, 0)))
        node.function, node.inputs, node.depth, node.origin = only_piece, (), 1, ""


class InProcessBackEnd(BandedBackEnd):
    home = "SPARK"
    runner = InProcess
    to_python = staticmethod(lambda x: None)
