"""Building, relatives, paths, cycles, skeletons, moral graphs, blocking and σ-separation.

dsepnb is given a `Graph` that has been used before, or the same `DiGraph` as networkx. Each peer's
own graph, and the undirected copy in which networkx lists paths, is built outside the timing.
"""

import random
from functools import partial
from itertools import combinations, islice, pairwise

import networkx as nx
import pyagrum

import dsepnb as ds
from benchmarks.harness import Race
from benchmarks.inputs import bif_files, random_edges, shapes
from dsepnb.directed import directed_paths

SIZE = 100_000
PATHS_LISTED = 1_000


def graphs(size):
    files = bif_files()
    yield "running example", ds.examples.running
    yield from ((name, ds.read_graph(files[name])) for name in ("alarm", "munin") if name in files)
    yield from shapes(size).items()


def both_forms(feature, name, job, G, digraph, peers, **options):
    """A race through a `Graph` and, where it is no different a graph, one through a `DiGraph`."""
    yield Race(f"{feature}, Graph", name, partial(job, G), peers, **options)
    if not G.bidirected:
        yield Race(f"{feature}, DiGraph", name, partial(job, digraph), peers, **options)


def relatives(name, G, digraph):
    first, last = G.vertices[0], G.vertices[-1]
    for ours, theirs, start in (
        (ds.ancestors, nx.ancestors, last),
        (ds.descendants, nx.descendants, first),
    ):
        yield from both_forms(
            ours.__name__,
            name,
            lambda form, ours=ours, start=start: ours(form, start),
            G,
            digraph,
            {"networkx": partial(theirs, digraph, start)},
            agree=lambda a, b, start=start: a - {start} == b,  # networkx always leaves it out
        )
    peers = {"networkx": lambda: set(digraph.predecessors(last))}
    yield from both_forms("parents", name, lambda form: ds.parents(form, last), G, digraph, peers)
    peers = {"networkx": partial(nx.is_directed_acyclic_graph, digraph)}
    yield Race("is_acyclic, DiGraph", name, partial(ds.is_acyclic, digraph), peers)


def building_and_cycles(name, G):
    edges = random.Random(0).sample(G.edges, len(G.edges))  # so that parents do not come first
    peers = {"networkx": partial(nx.DiGraph, edges)}
    agree = lambda ours, theirs: set(ours.edges) == set(theirs.edges)  # noqa: E731
    yield Race("Graph from pairs", name, partial(ds.Graph, edges), peers, agree)
    digraph = nx.DiGraph(edges)
    peers = {"networkx": partial(nx.is_directed_acyclic_graph, digraph)}
    yield Race("is_acyclic, DiGraph", f"{name}, shuffled", partial(ds.is_acyclic, digraph), peers)


def first_paths(find, x, y, G):
    return len(list(islice(find(G, x, y), PATHS_LISTED)))


def listings():
    cases = {
        "running example": ds.examples.running,
        "complete DAG 8": ds.Graph(combinations(range(8), 2)),
        "complete DAG 14": ds.Graph(combinations(range(14), 2)),
        "grid 16": shapes(16)["grid 16"],
        "chain 2,000": ds.Graph(pairwise(range(2_000))),  # networkx is quadratic in its length
    }
    for name, G in cases.items():
        digraph, ends = G.to_networkx(), (G.vertices[0], G.vertices[-1])
        for ours, searched in ((ds.paths, digraph.to_undirected()), (directed_paths, digraph)):
            peers = {"networkx": partial(first_paths, nx.all_simple_paths, *ends, searched)}
            job = partial(first_paths, ours, *ends)
            yield from both_forms(ours.__name__, name, job, G, digraph, peers)


def same_size(ours, theirs):
    return ours.size() == (theirs.size() if isinstance(theirs, nx.Graph) else theirs.sizeEdges())


def agrum_dag(G):
    dag = pyagrum.DAG()
    dag.addNodes(len(G))
    for tail, head in G.edges:
        dag.addArc(G.index[tail], G.index[head])
    return dag


def undirected(name, G):
    digraph = G.to_networkx()
    peers = {} if G.bidirected else {"networkx": partial(nx.Graph, digraph)}
    yield from both_forms("skeleton", name, ds.skeleton, G, digraph, peers, agree=same_size)
    if name.startswith(("star", "bidirected")):  # their moral graphs are complete
        return
    peers = {"networkx": partial(nx.moral_graph, digraph)}
    if ds.is_acyclic(G):
        peers["pyAgrum"] = agrum_dag(G).moralGraph
    yield from both_forms("moral_graph", name, ds.moral_graph, G, digraph, peers, agree=same_size)


def without_peers():
    for size in (SIZE // 10, SIZE):
        chain = ds.Graph(pairwise(range(size)))
        path = next(ds.paths(chain, 0, size - 1))
        yield Race("is_blocked", f"chain {size:,}", partial(ds.is_blocked, chain, path, size // 2))
        for name, edges in (
            ("cycle", list(pairwise([*range(size), 0]))),
            ("random cyclic", random_edges(size, "cyclic", 2)),
        ):
            G = ds.Graph(edges)
            query = G.vertices[0], G.vertices[-1], G.vertices[1:4]
            workload = f"{name} {size:,}"
            yield Race("sigma_separated", workload, partial(ds.sigma_separated, G, *query))
            yield Race(
                "Graph, then sigma_separated",
                workload,
                lambda edges=edges, query=query: ds.sigma_separated(ds.Graph(edges), *query),
            )


def races():
    for name, G in graphs(SIZE):
        digraph = nx.DiGraph()
        digraph.add_nodes_from(G.vertices)
        digraph.add_edges_from(G.edges)
        yield from relatives(name, G, digraph)
        yield from building_and_cycles(name, G)
    yield from listings()
    for name, G in graphs(SIZE // 10):
        yield from undirected(name, G)
    yield from without_peers()
