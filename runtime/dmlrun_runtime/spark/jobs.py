"""Turns the graph into Spark jobs, and decides what the executors keep."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from itertools import chain, islice
from typing import Any

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.graph import BandNode, ancestry, held_nodes, unless_spilled
from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.banded.runner import Finish, Runner, lock, only_piece, plan_of
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.tasks import Missing, Plan, Shared
from dmlrun_runtime.spark import context, executor, settings
from dmlrun_runtime.spark.executor import Failure, Post

_TAG = "dmlrun"  # by which Ctrl-C cancels our jobs, and none of the caller's
_BANDS_SENT_TOGETHER = 4

totals: Counter[str] = Counter()  # of this process, for -stats


class Jobs(Runner):
    """The runner of one SparkContext."""

    latest: Jobs | None = None
    room = staticmethod(settings.room)
    scratch = staticmethod(executor.scratch)

    def __init__(self, spark: Any) -> None:
        super().__init__()
        self.spark = spark
        self._anchors: dict[int, Any] = {}
        self._spilled_keys: set[int] = set()
        self._sent = spark.accumulator(0)
        self._counted = 0
        self._is_one_process = spark.master.partition("[")[0] == "local"
        if not spark.getCheckpointDir() and (folder := spark.getConf().get("spark.checkpoint.dir")):
            spark.setCheckpointDir(folder)  # as Spark 4 does by itself
        if not self._is_one_process:  # until executors have come, Spark does not know their cores
            self._visit(1)

    @classmethod
    def running(cls) -> Jobs:
        with lock:
            spark = context.active() or context.start()
            if cls.latest is None or cls.latest.spark is not spark:
                cls.latest = cls(spark)
            return cls.latest

    @property
    def parallelism(self) -> int:
        return int(self.spark.defaultParallelism)

    def shared(self, value: Any, size: float) -> Shared:
        totals["broadcast"] += int(size)
        if size <= Sizes.inline:
            return Shared(deepcopy(value))  # a variable may outlast the run, and the caller then change an input
        with context.reported():
            return Shared(broadcast=self.spark.broadcast(value))

    def run(self, final: BandNode, finish: Finish = iter, rows: tuple[int, int] | None = None) -> list[Any]:
        """The first plan stops at spilled nodes, so nothing passes through the JVM.

        A task that lacks a band, as its executor is new, runs again with the whole lineage.
        """
        layout = final.layout
        first, stop = rows or (0, layout.rows)
        wanted = list(range(layout.partition_of(first), layout.partition_of(stop - 1) + 1))
        results: dict[int, list[Any]] = {}
        with lock, context.reported():
            for pruned in (True, False):
                plan, source = self._planned(final, pruned, (first, stop))
                task = partial(_listed, plan._replace(needed=self._needed(plan)), finish)
                totals["jobs" if pruned else "repeats"] += 1
                results |= self._finished(source.mapPartitionsWithIndex(task), wanted)
                errors = {at: each[-1].error for at, each in results.items() if each and type(each[-1]) is Failure}
                self._count_sent()
                if error := next((errors[at] for at in sorted(errors) if type(errors[at]) is not Missing), None):
                    raise error
                if not (wanted := sorted(errors)):
                    break
            totals["collected"] += int(_size_of([*results.values()]))
        return [result for _, each in sorted(results.items()) for result in each]

    def _finished(self, rdd: Any, partitions: list[int]) -> Any:
        self.spark.addJobTag(_TAG)
        try:
            return self.spark.runJob(rdd, iter, partitions)
        except KeyboardInterrupt:
            self.spark.cancelJobsWithTag(_TAG)
            raise
        finally:
            self.spark.removeJobTag(_TAG)

    def _planned(self, final: BandNode, pruned: bool, rows: tuple[int, int]) -> tuple[Plan, Any]:
        """The plan, and the RDD that its tasks read."""
        plan, inboxes = plan_of(final, pruned, rows)
        self._spilled_keys.update(step.key for step in plan.steps if step.spilled)
        source = self._anchor(final.layout.partitions)
        if inboxes:
            source = self.spark.union([source, *inboxes])  # of one partitioner, so each partition stays whole
        return plan, source

    def _needed(self, plan: Plan) -> frozenset[int]:
        nodes = ancestry(held_nodes(), unless_spilled)
        self._spilled_keys &= {node.key for node in nodes} | {step.key for step in plan.steps}
        return frozenset(self._spilled_keys)

    def clear_spills(self) -> None:
        """Frees the executors' disks."""
        if self._spilled_keys:
            self._spilled_keys.clear()
            self._visit(max(self._anchors))

    def _visit(self, partitions: int) -> None:
        self.run(BandNode(lambda span: None, [], BandLayout(tuple(range(partitions + 1)), 1), 0))

    def _anchor(self, partitions: int) -> Any:
        """An empty, cached RDD. Spark sends a partition's tasks to one executor, whose spill store has its rows."""
        if partitions not in self._anchors:
            records = self.spark.parallelize([partitions], 1).flatMap(executor.empty_records)
            self._anchors[partitions] = self._partitioned([records], partitions).cache()
        return self._anchors[partitions]

    def rdd_of(self, final: BandNode) -> Any:
        """An RDD of the node's results, which Spark computes whenever it needs them."""
        plan, source = self._planned(final, False, (0, final.layout.rows))
        return source.mapPartitionsWithIndex(partial(executor.run, plan, iter))

    def post(self, receiver: BandNode, sender: int = 0) -> Post:
        return Post(receiver.key, receiver.layout, sender, self._sent)

    def connect(self, receiver: BandNode, senders: Sequence[BandNode], finish: Finish = chain.from_iterable) -> None:
        with lock, context.reported():
            outboxes = []
            for number, sender in enumerate(senders):
                plan, source = self._planned(sender, False, (0, sender.layout.rows))
                task = partial(_sent, plan, finish, self.post(receiver, number))
                outboxes.append(source.mapPartitionsWithIndex(task))
            self.deliver(receiver, outboxes)
            receiver.senders = tuple(senders)
            receiver.depth = max([receiver.depth, *(each.depth + 1 for each in senders)])

    def load(self, receiver: BandNode, pieces: Iterator[tuple[int, Any]]) -> None:
        post = self.post(receiver)

        def outbox(load: list[tuple[int, Any]]) -> Any:
            """The pieces go as a broadcast, which only its one task fetches, and which the JVM can spill to disk."""
            sent = self.spark.broadcast(load)
            return self.spark.parallelize([0], 1).flatMap(lambda _: post.records((0, 0, *each) for each in sent.value))

        self.deliver(receiver, [*map(outbox, iter(lambda: [*islice(pieces, _BANDS_SENT_TOGETHER)], []))])

    def deliver(self, receiver: BandNode, outboxes: Sequence[Any]) -> None:
        """`outboxes` are RDDs of `Post.records`."""
        receiver.inbox = self._partitioned(outboxes, receiver.layout.partitions)
        totals["shuffles"] += 1

    def _partitioned(self, outboxes: Sequence[Any], partitions: int) -> Any:
        """Shuffles the records. `RDD.partitionBy` would hold up to 1,000 at a time, and pickle them again."""
        from pyspark import RDD
        from pyspark.serializers import NoOpSerializer

        jvm = self.spark._jvm
        for outbox in outboxes:
            outbox._bypass_serializer = True
        records = self.spark.union([RDD(outbox._jrdd, self.spark, NoOpSerializer()) for outbox in outboxes])
        pairs = jvm.PairwiseRDD(records._jrdd.rdd()).asJavaPairRDD().partitionBy(jvm.PythonPartitioner(partitions, 0))
        return RDD(jvm.PythonRDD.valueOfPair(pairs), self.spark, NoOpSerializer())

    def checkpoint(self, node: BandNode) -> None:
        """Hands its bands to Spark as a shuffle, and drops their operators from the graph.

        Spark forgets them too if it can never need them: with a checkpoint folder, or with no executor to lose.
        """
        with lock, context.reported():
            copy = BandNode(only_piece, [], node.layout, node.row_bytes)
            copy.key = node.key
            self.connect(copy, [BandNode(lambda span, band: [(span.start, band)], [node], node.layout, 0)])
            if self.spark.getCheckpointDir():
                copy.inbox.checkpoint()
            elif self._is_one_process:
                from pyspark import StorageLevel

                copy.inbox.persist(StorageLevel.DISK_ONLY).localCheckpoint()
            self.spill(copy)
            node.function, node.inputs, node.inbox, node.senders = only_piece, (), copy.inbox, ()
            node.depth, node.origin, node.spilled = 1, "", True
            totals["checkpoints"] += 1

    def _count_sent(self) -> None:
        totals["shuffled"] += self._sent.value - self._counted
        self._counted = self._sent.value


def _size_of(result: Any) -> float:
    if isinstance(result, list | tuple):
        return sum(map(_size_of, result))
    return bands.size_of(result) if len(getattr(result, "shape", ())) == 2 else getattr(result, "nbytes", 0)


def _listed(plan: Plan, finish: Finish, partition: int, records: Iterable[bytes]) -> list[tuple[int, list[Any]]]:
    return [(partition, list(executor.run(plan, finish, partition, records)))]


def _sent(plan: Plan, finish: Finish, post: Post, partition: int, records: Iterable[bytes]) -> Iterator[bytes]:
    def numbered(results: Iterator[Any]) -> Iterator[Any]:
        return ((partition, number, *piece) for number, piece in enumerate(finish(results)))

    return post.records(executor.run(plan, numbered, partition, records))
