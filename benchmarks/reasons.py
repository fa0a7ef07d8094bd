"""Time for each query on shapes that the engine was not tuned to, with up to 5 conditioned.
ciflypy gets each bidirected edge as a hidden parent. No peer explains a verdict.
"""

from functools import partial

import networkx as nx
import numpy as np

import dsepnb as ds
from benchmarks.harness import Race, each
from benchmarks.inputs import bif_files, shapes
from benchmarks.separation import cifly_reach, queries_on


def graphs():
    files = bif_files()
    yield from ((name, ds.read_graph(files[name])) for name in ("alarm", "munin") if name in files)
    for size in 1_000, 10_000, 100_000:
        yield from shapes(size).items()


def races_on(name, G):
    spelt_out, queries = G.with_hidden_parents(), queries_on(G, "random")
    index, names, reach = spelt_out.index, spelt_out.vertices, cifly_reach(spelt_out)
    hidden = set(names[len(G) :])

    def separated(x, y, given):
        return index[y] not in reach(x, given)

    def connected(x, given):
        found = {names[number] for number in reach(x, given)}.difference([x], given)
        return found - hidden if hidden else found

    def table(given):
        kept = [index[vertex] for vertex in G if vertex not in given]
        rows = np.ones((len(kept), len(names)), bool)
        for row, number in zip(rows, kept, strict=True):
            row[reach(names[number], given)] = False
        return rows[:, kept]

    starts = [(x, given) for x, _, given in queries]
    for ours, theirs, asked in [
        (ds.d_separated, separated, queries),
        (ds.t_separated, separated, queries),
        (ds.d_connected, connected, starts),
    ]:
        job, peers = (
            partial(each, partial(ours, G), asked),
            {"ciflypy": partial(each, theirs, asked)},
        )
        yield Race(ours.__name__, name, job, peers, count=len(asked))
    if len(G) < 20_000 and name.startswith(("chain", "star", "bidirected")):  # networkx copes
        digraph = G.to_networkx()
        few = [(digraph, x, y, set(given)) for x, y, given in queries[:5]]
        job = partial(each, ds.d_separated, few)
        peers = {"networkx": partial(each, nx.is_d_separator, few)}
        yield Race("d_separated, DiGraph", name, job, peers, count=len(few))
    explain = partial(each, partial(ds.explain, G), queries)
    yield Race("explain", name, explain, count=len(queries))
    verify = partial(each, lambda why: why.verify(), [(why,) for why in explain()])
    yield Race("verify", name, verify, count=len(queries))
    if len(G) < 2_000:
        given = G.vertices[3:6]
        job, peers = partial(ds.separation_table, G, given), {"ciflypy": partial(table, given)}
        yield Race("separation_table", name, job, peers, agree=np.array_equal)


def races():
    for name, G in graphs():
        yield from races_on(name, G)
