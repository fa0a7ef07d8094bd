"""Relations, closures, open sets and splits.

A relation comes back as a matrix, and networkx's transitive closure as a graph. ciflypy has no
active relation, so it searches once from each vertex. Against a Graph, its own graph is built
beforehand; given a DiGraph, both libraries read it in the timed call. The cut graph in which
networkx looks for a closure is built beforehand. On an acyclic graph, networkx's antichains match
the open sets one for one, and it is spared turning them into sets.
"""

from functools import partial
from itertools import count, islice

import ciflypy
import networkx as nx

import dsepnb as ds
from benchmarks.harness import Race
from benchmarks.inputs import bif_files, random_edges, shapes
from benchmarks.separation import RULES, cifly_reach
from dsepnb.conditional import active, cut_graph
from dsepnb.relations import afterset, composition, transitive_closure
from dsepnb.splits import is_split, splits
from dsepnb.topology import open_sets


def graphs(*sizes):
    files = bif_files()
    found = {name: ds.read_graph(files[name]) for name in ("alarm", "munin") if name in files}
    for size in sizes:
        found |= shapes(size)
        found[f"cyclic {size:,}"] = ds.Graph(random_edges(size, "cyclic", 2))
    return found.items()


def both_ways(feature, name, G, ours, peers, **options):
    for kind, graph in ("Graph", G), ("DiGraph", G.to_networkx()):
        yield Race(f"{feature}, {kind}", name, partial(ours, graph), peers, **options)


def transitive_closures():
    for name, G in graphs(40, 400):
        peer = nx.transitive_closure_dag if ds.is_acyclic(G) else nx.transitive_closure
        peers = {"networkx": partial(peer, G.to_networkx())}
        agree = lambda ours, theirs: ours == set(theirs.edges)  # noqa: E731
        yield from both_ways("transitive closure", name, G, transitive_closure, peers, agree=agree)
    for name, G in shapes(2_500).items():
        closed = transitive_closure(G)
        yield Race("transitive closure, Graph", name, partial(transitive_closure, G))
        yield Race("composition of closures", name, partial(composition, closed.converse, closed))


def cifly_rows(digraph, starts, given):
    index = dict(zip(digraph, count()))
    edges = [(index[tail], index[head]) for tail, heads in digraph.adjacency() for head in heads]
    graph, Z = ciflypy.Graph({"-->": edges}, RULES), [index[v] for v in given]
    return [ciflypy.reach(graph, {"X": index[x], "Z": Z}, RULES) for x in starts]


def active_relation(name, G):
    W = list(G.vertices[3::20])
    spelt_out = G.with_hidden_parents()
    reach, outside = cifly_reach(spelt_out), G.in_order(set(G) - set(W))

    def agree(A, rows):
        reached = ({spelt_out.vertices[number] for number in row} for row in rows)
        pairs = zip(outside, reached, strict=True)
        return all((afterset(x, A) ^ row) <= {x, *W} for x, row in pairs)

    digraph = G.to_networkx()
    for kind, graph, peer in [
        ("Graph", G, lambda: [reach(x, W) for x in outside]),
        ("DiGraph", digraph, partial(cifly_rows, digraph, outside, W)),
    ]:
        ours = partial(active, graph, W)
        yield Race(f"active relation, {kind}", name, ours, {"ciflypy": peer}, agree=agree)


def closure_and_split(name, G):
    first, last, W = G.vertices[0], G.vertices[-1], [G.vertices[len(G) // 10]]
    cut = cut_graph(G, W).to_networkx()
    peers = {"networkx": lambda: nx.ancestors(cut, last)}

    def agree(ours, theirs):
        return ours == {last, *theirs}.intersection(G)

    ours = partial(ds.closure, vertices=last, given=W)
    yield from both_ways("closure", name, G, ours, peers, agree=agree)
    yield Race("is_split", name, partial(is_split, G, first, last, W, ()))


def first(most, listing, *arguments):
    return len(list(islice(listing(*arguments), most)))


def races():
    yield from transitive_closures()
    for name, G in graphs(100, 1_000):
        yield from active_relation(name, G)
        W = list(G.vertices[3:-1:3])
        listing = partial(first, 100, splits, G, G.vertices[0], G.vertices[-1], W)
        yield Race("first 100 splits", name, listing)
        if ds.is_acyclic(G) and not G.bidirected:
            peers = {"networkx": partial(first, 100, nx.antichains, G.to_networkx())}
            yield from both_ways(
                "first 100 open sets", name, G, partial(first, 100, open_sets), peers
            )
    for name, G in graphs(100_000):
        yield from closure_and_split(name, G)
